#include "bridge/session/Results.h"
#include "bridge/wire/WireClient.h"
#include "common/Files.h"
#include "history/Blame.h"
#include "history/HistoryEntry.h"
#include "history/Overview.h"
#include "history/export/Bundle.h"
#include "server/cli/Subcommands.h"

#include <iostream>

namespace pvmcp {
namespace {

fs::path existingHistory() {
  fs::path folder = History::folderIn(homeFolder());
  if (!fs::exists(folder / "history.db"))
    throw std::runtime_error("nothing has been recorded in " + folder.string());
  return folder;
}

void listRecordings(History& history) {
  for (const Recording& recording : history.recordings())
    std::cout << fmt::format("{:5}  {}  ParaView {}  {}{}\n", recording.id, localTime(recording.startedMs, "%F %T"),
                             recording.paraview, counted(static_cast<std::size_t>(recording.steps), "step"),
                             recording.live ? "  running" : "");
}

/// Gives the recording that has the new results. Where no ParaView runs it, one without a window continues it.
RecordingId refresh(History& history, const Recording& recording, bool runsImportedCode) {
  const ScratchFolder scratch;
  std::optional<LaunchedParaView> own;
  if (!recording.live) {
    LaunchOptions options{0, true};
    options.log = scratch / "log";
    own.emplace(options);
  }
  for (const Instance& instance :
       own ? std::vector{own->waitUntilListening(std::chrono::minutes(3))} : runningInstances()) {
    WireClient client(instance, "export", platform::randomHex(8));
    const RecordingId its = client.call("get_history", {{"limit", 1}}, true).at("recording");
    if (!own && its != recording.id)
      continue;
    const JsonValue scene{{"entry_id", lastSceneStep(history, recording.id)},
                          {"when", "after"},
                          {"accept_inexact", true},
                          {"run_code", runsImportedCode}};
    if (const MoveResult restored = own ? client.call("restore_snapshot", scene, true) : JsonValue();
        own && !restored.ok)
      throw std::runtime_error("the scene could not be restored: " + restored.error);
    const ResultListing listing = client.call(kGetResults, {{"refresh", true}, {"run_code", runsImportedCode}}, true);
    if (!listing.importedCode.empty())
      throw ImportedCode(listing.importedCode);
    for (const ListedResult& one : listing.results)
      if (one.oldValue || one.needsAttention())
        std::cerr << printable(inWords(one)) << '\n';
    for (const std::string& hint : listing.hints)
      std::cerr << printable(hint) << '\n';
    return its;
  }
  throw std::runtime_error("the ParaView that runs this recording is not listening");
}

} // namespace

std::string printable(std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](unsigned char c) { return c < 0x20 || c == 0x7F; }, ' ');
  return text;
}

int exportCommand(ExportRequest request, const std::string& output, bool refreshes) {
  History history(existingHistory());
  const auto isOutdated = [](const auto& one) { return anyOf(one.second.results, &ListedResult::needsAttention); };
  if (const ResultsByRequest all = refreshes ? resultsOf(history, request) : ResultsByRequest(); anyOf(all, isOutdated))
    request.recording = refresh(history, chooseRecording(history, request.recording), request.runsImportedCode);
  const Exported exported = exportHistory(history, request);
  if (output == "-")
    std::cout << exported.content;
  else
    replaceFile(output, exported.content);
  for (const std::string& remark : exported.remarks)
    std::cerr << printable(remark) << '\n';
  if (exported.isVerified)
    std::cerr << (*exported.isVerified ? "verified\n" : "not verified\n");
  return exported.isVerified == false ? 1 : 0;
}

int importCommand(const fs::path& file) {
  History history(History::folderIn(homeFolder()));
  const ImportedBundle imported = importBundle(history, file);
  std::cout << fmt::format("Recording {} has its {}, of which {} are new. Its line ends with step {}.\n",
                           imported.recording, counted(imported.steps, "step"), imported.newSteps, imported.head);
  for (const std::string& path : imported.missingFiles)
    std::cout << "A restore will ask where this is: " << printable(path) << '\n';
  return 0;
}

int historyCommand(const HistoryListing& listing) {
  History history(existingHistory());
  if (listing.recordings) {
    listRecordings(history);
    return 0;
  }
  std::vector<StepId> steps = listing.file.empty() ? std::vector<StepId>() : writersOf(history, listing.file);
  if (listing.file.empty())
    for (const StepOutline& step : history.outline(
             listing.all ? RecordingId::None : chooseRecording(history, listing.recording).id, listing.filter))
      steps.push_back(step.id);
  steps.erase(steps.begin(), steps.end() - static_cast<std::ptrdiff_t>(std::min(listing.limit, steps.size())));
  for (const StepId id : steps) {
    const Step step = history.step(id);
    if (listing.json)
      std::cout << dump(entryOf(step)) << '\n';
    else
      std::cout << fmt::format("{:6}  {}  {:10}{:13}{}{}\n", step.id, localTime(step.startedMs, "%F %T"),
                               wordFor(step.status), printable(step.author + " "), printable(step.heading()),
                               step.error.empty() ? ""
                                                  : "  [" + printable(shortened(firstLine(step.error), 100)) + "]");
  }
  return steps.empty() && (!listing.filter.isEmpty() || !listing.file.empty()) ? 1 : 0; // As grep does.
}

} // namespace pvmcp
