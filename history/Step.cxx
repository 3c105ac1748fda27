#include "history/Step.h"

#include "common/Text.h"
#include "history/Changes.h"

namespace pvmcp {

std::string Step::heading() const {
  const std::string line = title.empty() ? shortened(firstLine(code), 120) : title;
  return line.empty() ? command : line;
}

Strings remarksOf(const Step& step) {
  Strings remarks;
  for (const Json& message : member(step.details, "messages"))
    remarks.push_back(textOf(message, "level") + ": " + textOf(message, "text") +
                      (message["count"] > 1 ? " (×" + dump(message["count"]) + ")" : ""));
  for (const Json& hint : member(step.details, "hints"))
    remarks.push_back(hint);
  for (const Json& loss : member(step.details, "not_restored"))
    remarks.push_back("Not restored: " + loss.get<std::string>());
  for (const Json& file : member(step.details, "files_skipped"))
    remarks.push_back("Left " + textOf(file, "path") + " alone: " + textOf(file, "reason"));
  if (step.details.contains("no_snapshot"))
    remarks.push_back(step.details["no_snapshot"]);
  if (step.details.contains("rolled_back"))
    remarks.emplace_back("The step was rolled back.");
  return remarks;
}

Strings writtenFilesOf(const Step& step) {
  Strings files;
  for (const Json& file : member(step.details, "files"))
    files.push_back(textOf(file, "action") + " " + textOf(file, "path") +
                    (file["kept"] == true ? "" : " (earlier content not kept)"));
  return files;
}

Json toJson(const Step& step, bool preview) {
  const auto cut = [&](const std::string& text) { return preview ? shortened(text, 160) : text; };
  Json entry{{"id", step.id},
             {"recording", step.recording},
             {"parent", step.parent},
             {"command", step.command},
             {"title", step.heading()},
             {"client", step.author},
             {"code", cut(step.code)},
             {"result", {{"stdout", cut(step.out)}, {"error", step.error.empty() ? Json() : Json(cut(step.error))}}},
             {"status", step.status},
             {"timestamp", localTime(step.startedMs, "%H:%M:%S")},
             {"time_ms", step.startedMs},
             {"duration_ms", step.durationMs},
             {"has_snapshot", step.before != 0}};
  setIfAny(entry["result"], "stderr", cut(step.err));
  setIfAny(entry, "note", step.note);
  if (step.bookmarked)
    entry["bookmarked"] = true;
  if (step.warned)
    entry["warned"] = true;
  if (preview)
    setIfAny(entry, "summary", listed(textsOf(member(step.details, "changes")), 3));
  else
    entry.update(step.details);
  return entry;
}

} // namespace pvmcp
