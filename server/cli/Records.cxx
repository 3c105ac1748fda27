#include "common/Files.h"
#include "history/Blame.h"
#include "history/HistoryEntry.h"
#include "history/export/Bundle.h"
#include "server/cli/Subcommands.h"

#include <algorithm>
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

} // namespace

std::string printable(std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](unsigned char c) { return c < 0x20 || c == 0x7F; }, ' ');
  return text;
}

int exportCommand(const ExportRequest& request, const std::string& output) {
  History history(existingHistory());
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
