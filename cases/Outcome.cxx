#include "cases/Outcome.h"

#include "cases/CasePaths.h"
#include "history/files/LocalFiles.h"

namespace pvmcp {
namespace {

constexpr std::int64_t kBytesHashedForACase = std::int64_t{4} << 30U;
constexpr std::size_t kComparedOfAMessage = 100;

/// VTK's errors raise nothing, and leave a filter with no data or a part of it.
void noteMessages(CaseRecord& record, const JsonValue& outcome, const Strings& knownErrors) {
  const auto unreadable = outcome.at("unreadable").get<Strings>();
  bool hasReportedError = false;
  for (const JsonValue& message : outcome.at("messages")) {
    const std::string text = textOf(message, "text");
    const auto isSame = [start = withoutNumbers(text).substr(0, kComparedOfAMessage)](const std::string& known) {
      return startsWith(known, start);
    };
    if (std::any_of(knownErrors.begin(), knownErrors.end(), isSame))
      continue;
    if (message.at("is_error") == false)
      record.caveats.push_back({"reader_warning", Severity::Doubt, "ParaView warned: " + text});
    // A reader's complaint often lacks the file's name, and what the code raised next is only its consequence.
    else if (!std::exchange(hasReportedError, true))
      record.error = unreadable.empty()
                         ? "ParaView reported: " + text + (record.error.empty() ? "" : " Then: " + record.error)
                         : fmt::format("{} could not be read. ParaView reported: {}", listed(unreadable, 3), text);
  }
}

void noteInputs(CaseRecord& record, const JsonValue& outcome, std::int64_t startedMs) {
  LocalFiles files;
  std::int64_t bytesToRead = kBytesHashedForACase;
  for (const std::string& path : outcome.at("read").get<Strings>()) {
    const std::optional<FileStamp>& stamp = record.inputs[path] = files.stamp(path, bytesToRead);
    if (stamp && stamp->file.seconds * 1000 + stamp->file.nanoseconds.value_or(0) / 1'000'000 > startedMs &&
        stamp->file.seconds * 1000 <= nowMs()) {
      record.isWorthRetrying = true;
      record.unseenInput = path + " changed while it ran";
    }
  }
  if (listingOf(record.job.subject.path) != record.job.listing) {
    record.isWorthRetrying = true;
    record.unseenInput = "its folder changed while it ran";
  }
}

} // namespace

JsonValue instructionsFor(const Study& study, const CaseJob& job, const fs::path& draft) {
  const fs::path original = homeOf(study.like);
  const fs::path folder = !study.like.empty() && isWithin(study.workingFolder, original.string())
                              ? homeOf(job.subject.path) / fs::path(study.workingFolder).lexically_relative(original)
                              : fs::path(study.workingFolder);
  const bool hasFigures =
      std::any_of(study.recorded.begin(), study.recorded.end(), std::mem_fn(&NamedResult::isFigure));
  JsonValue questions = JsonValue::object();
  for (const NamedResult& result : study.recorded)
    questions[result.name] = result.questions;
  return {{"questions", questions},
          {"study", study.folder.string()},
          {"like", study.like},
          {"path", job.subject.path},
          {"out", draft.string()},
          {"working_folder", (fs::is_directory(folder) ? folder : draft).string()},
          {"allow_effects", study.allowsEffects},
          {"written_by_task", study.writtenByTask},
          {"rename", study.rename},
          {"time", job.isControl ? JsonValue() : study.time},
          {"ranges", job.ranges},
          {"has_figures", hasFigures},
          {"names", counterpartNames(study.like, job.subject.path)}};
}

void recordOutcome(const Study& study, const CaseJob& job, const fs::path& draft, const JsonValue& outcome,
                   std::int64_t startedMs) {
  CaseRecord record = outcome;
  record.job = job;
  record.madeIn = study.folder.string();
  record.seconds = static_cast<double>(nowMs() - startedMs) / 1000;
  record.unseenInput = record.unseenInput.empty() ? study.unseenInput : record.unseenInput;
  for (NamedResult& result : std::exchange(record.results, {})) {
    if (result.isFile() && !result.isFigure() && !isTableFile(result.path))
      continue;
    result.path = result.isFile() ? fs::path(result.path).lexically_relative(draft).string() : "";
    record.results.push_back(std::move(result));
  }
  noteMessages(record, outcome, study.knownErrors);
  noteInputs(record, outcome, startedMs);
  try {
    record.publishWith(draft);
  } catch (const std::runtime_error& error) {
    recordFailure(job, error.what());
  }
}

} // namespace pvmcp
