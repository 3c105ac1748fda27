#include "server/mcp/Replies.h"

#include "history/OutsideEffects.h"
#include "server/mcp/McpServer.h"

namespace pvmcp {
namespace {

/// The files of a series in some code, as ["a_1.vtu", … 98 more, "a_100.vtu"].
std::string withListsSummedUp(std::string code) {
  const std::size_t start = code.find("[\"");
  const std::size_t end = code.find("\"]", start);
  const Strings items =
      end == std::string::npos ? Strings() : split(replaced(code.substr(start, end - start), "\", \"", "\n"), '\n');
  return items.size() > 3
             ? code.replace(start, end - start,
                            fmt::format("{}\", … {} more, \"{}", items.front(), items.size() - 2, items.back()))
             : code;
}

/// Sections of text, each with its own share of the room, so that a flood of output hides no error.
class Reply {
public:
  Reply& add(const std::string& heading, const std::string& text, std::size_t room = 2000) {
    if (!text.empty())
      text_ += (text_.empty() ? "" : "\n") + heading +
               headAndTail(endsWith(text, "\n") ? text.substr(0, text.size() - 1) : text, room);
    return *this;
  }

  Reply& addList(const std::string& heading, const Strings& items, std::size_t room = 2000) {
    return add(heading + (items.size() > 1 ? "\n- " : " "), join(items, "\n- "), room);
  }

  Reply& addEffects(const JsonValue& result) {
    const auto effects = result.get<StepEffects>();
    Strings messages;
    for (const Message& message : effects.messages)
      messages.push_back(message.inWords());
    Strings files = summedUp(effects.files);
    files.insert(files.end(), effects.filesTakenBack.begin(), effects.filesTakenBack.end());
    for (const SkippedFile& file : effects.filesSkipped)
      files.push_back("left alone " + file.path + ": " + file.reason);
    Strings others;
    for (const JsonValue& effect : member(result, "effects"))
      if (effect["kind"] != wordFor(EffectKind::File))
        others.push_back(effect["text"]);
    const char* heading = result.contains("kept")         ? "It would change: "
                          : member(result, "ok") == false ? "Left behind: "
                                                          : "Changes: ";
    return addList("Not restored:", effects.notRestored)
        .add(heading, listed(textsOf(effects.changes), 25))
        .addList("Files:", files, 1000)
        .addList("Beyond the scene:", others, 1000)
        .addList("VTK:", messages)
        .addList("Hint:", result.value("hints", Strings()), 4000);
  }

  JsonValue finish(bool isError = false) const { return textResult(headAndTail(text_, kTextBytes), isError); }

private:
  std::string text_;
};

JsonValue imageOf(const JsonValue& picture) {
  return {{"type", "image"}, {"data", picture["image_data"]}, {"mimeType", "image/" + textOf(picture, "format")}};
}

std::string captionOf(const JsonValue& picture) {
  const int width = picture["width"];
  const int height = picture["height"];
  const std::string caption = fmt::format("{}, {} × {}", textOf(picture, "view"), width, height);
  const auto view = picture.value("view_size", std::array{width, height});
  const bool hasMargins = std::abs(view[0] * height - view[1] * width) > 2 * (view[0] + view[1]);
  return hasMargins ? fmt::format("{} (the view is {} × {}; the margins are not part of it)", caption, view[0], view[1])
                    : caption;
}

std::string historyLine(const JsonValue& entry) {
  std::string line = "#" + dump(entry["id"]) + " " + textOf(entry, "timestamp") + " " + textOf(entry, "client") + " " +
                     textOf(entry, "status") +
                     (entry["on_line"] == true  ? ""
                      : entry.contains("trial") ? " (a trial)"
                                                : " (off the line)") +
                     (entry.contains("bookmarked") ? " ★" : "") + ": " + textOf(entry, "title");
  for (const std::string& text :
       {firstLine(textOf(entry, "code")), textOf(entry, "summary"), firstLine(textOf(entry["result"], "stdout")),
        firstLine(textOf(entry["result"], "error")), textOf(entry, "note")})
    if (!text.empty() && lowerCase(text) != lowerCase(textOf(entry, "title")))
      line += " | " + shortened(text, 120);
  return line;
}

} // namespace

JsonValue presentStep(const JsonValue& result) {
  const bool failed = result["ok"] != true;
  const std::string traceback = textOf(result, "traceback");
  const bool wasStopped = failed && result["status"] != "error";
  const char* rollback = result.contains("kept")
                             ? (member(result, "exact") == true ? " as a trial, and was taken back"
                                                                : " as a trial, but was NOT wholly taken back")
                         : !result.contains("rolled_back")  ? ""
                         : member(result, "exact") == false ? " and was rolled back, but NOT wholly"
                                                            : " and was rolled back";
  Reply reply;
  reply.add("Step ", dump(result["entry_id"]) + (failed ? " failed" : " ok") + rollback +
                         (wasStopped || (failed && traceback.empty()) ? ": " + textOf(result, "error") : "."));
  reply.add("Ran:\n", withListsSummedUp(textOf(result, "code")), 1500)
      .add("Output:\n", textOf(result, "stdout"), 10'000)
      .add("Stderr:\n", textOf(result, "stderr"))
      .add("Value: ", textOf(result, "value"), 4000)
      .add("", traceback, 3000)
      .addEffects(result);
  if (result.contains("source"))
    reply.add("Source: ", dump(result["source"]), 12'000);
  reply.add("Other readers: ", listed(result.value("other_readers", Strings()), 12));
  JsonValue pictures = result.value("images", JsonValue::array());
  Strings captions;
  for (const JsonValue& picture : pictures)
    captions.push_back((picture.contains("frames") ? "a sheet of " : "") + picture.value("path", "the step's figure"));
  if (result.contains("screenshot")) {
    pictures.push_back(result["screenshot"]);
    captions.push_back(captionOf(pictures.back()));
  }
  JsonValue answer = reply.add("Pictures: ", join(captions, "; ")).finish(failed);
  for (const JsonValue& picture : pictures)
    answer["content"].push_back(imageOf(picture));
  return answer;
}

JsonValue presentMove(const JsonValue& result) {
  if (result["ok"] != true)
    return Reply().add("Not done: ", textOf(result, "error"), 4000).finish(true);
  if (result.contains("dry_run"))
    return Reply()
        .add("No conflict. It would change: ", listed(textsOf(result["changes"]), 40))
        .addList("It would not be exact:", result.value("not_restored", Strings()))
        .finish();
  return Reply()
      .add("", textOf(result, "title") + (member(result, "exact") == true ? " (exact). " : " (NOT exact). ") +
                   "This is step " + dump(result["entry_id"]) + ".")
      .addEffects(result)
      .add("Variables as they were then: ", listed(result.value("rebound_variables", Strings()), 40))
      .add("Variables dropped: ", listed(result.value("dropped_variables", Strings()), 40))
      .finish();
}

JsonValue presentVariants(const JsonValue& result) {
  Reply reply;
  reply.add("", result["exact"] == true ? "The scene is as it was." : "The variants were NOT wholly taken back.")
      .addList("Not restored:", foldedAlike(result.value("not_restored", Strings())));
  bool hasAnyWorked = false;
  for (const JsonValue& variant : result["variants"]) {
    hasAnyWorked = hasAnyWorked || variant["ok"] == true;
    Strings parts{variant["ok"] == true ? "ok" : "failed: " + textOf(variant, "error")};
    for (const Message& message : variant.value("messages", Messages()))
      parts.push_back(message.inWords());
    for (const JsonValue& hint : variant["hints"])
      parts.push_back(hint);
    if (variant.contains("files_taken_back"))
      parts.push_back("Its files were taken back: " + listed(variant["files_taken_back"], 3));
    if (variant.contains("stdout"))
      parts.push_back("Output: " + trimmed(textOf(variant, "stdout")));
    reply.add(fmt::format("Step {}, {}: ", dump(variant["entry_id"]), shortened(dump(variant["value"]), 80)),
              join(parts, ". "), 1200);
  }
  JsonValue answer = reply.addList("Hint:", result.value("hints", Strings())).finish(!hasAnyWorked);
  if (result.contains("screenshot"))
    answer["content"].push_back(imageOf(result["screenshot"]));
  return answer;
}

JsonValue presentPicture(const JsonValue& result) {
  JsonValue answer =
      Reply().add("", captionOf(result)).addList("Hint:", result.value("hints", Strings()), 4000).finish();
  answer["content"].insert(answer["content"].begin(), imageOf(result));
  return answer;
}

JsonValue presentEntry(const JsonValue& result) {
  const JsonValue& entry = result["history"][0];
  return Reply()
      .add("", historyLine(entry))
      .add("Request: ", textOf(entry, "request"))
      .add("Code:\n", textOf(entry, "code"), 8000)
      .add("Output:\n", textOf(entry["result"], "stdout"), 5000)
      .add("Value: ", textOf(entry, "value"))
      .add("", textOf(entry, "traceback"))
      .addEffects(entry)
      .finish();
}

JsonValue presentHistory(const JsonValue& result) {
  const JsonValue& entries = result["history"];
  Strings lines;
  for (const JsonValue& entry : entries)
    lines.push_back(historyLine(entry));
  if (result["more"] == true)
    lines.insert(lines.begin(),
                 fmt::format("({} earlier: pass before_id {})", result["total"].get<std::size_t>() - entries.size(),
                             dump(entries[0]["id"])));
  return Reply().add("", lines.empty() ? "No steps." : join(lines, "\n"), kTextBytes).finish();
}

JsonValue presentBranches(const JsonValue& result) {
  Strings lines;
  for (const JsonValue& branch : result["branches"])
    lines.push_back("ends with #" + dump(branch["entry_id"]) + " (" + textOf(branch, "title") + "), " +
                    counted(branch["steps"], "step") + " after #" + dump(branch["forks_after"]));
  return lines.empty()
             ? textResult("No abandoned branches.")
             : Reply().addList("Restore to after a branch's last step to return to it:", lines, kTextBytes).finish();
}

JsonValue presentChanges(const JsonValue& result) {
  return Reply()
      .add("", result["changes"].empty() ? "No differences." : join(textsOf(result["changes"]), "\n"), kTextBytes)
      .finish();
}

JsonValue presentSearch(const JsonValue& result) {
  Reply reply;
  for (const JsonValue& entry : result["results"]) {
    const std::string heading = textOf(entry, "name") + " (" + textOf(entry, "kind") + "): ";
    if (entry["kind"] == "recipe")
      reply.add(heading, textOf(entry, "summary") + " [" + (entry["verified"] == true ? "verified, " : "") +
                             dump(entry["successes"]) + " of " + dump(entry["runs"]) +
                             " runs succeeded] run_recipe takes " + dump(entry["parameters"]));
    else
      reply.add(heading, entry.value("details", textOf(entry, "summary") + " "), 9000);
  }
  return reply.add("", result["results"].empty() ? "Nothing found; try other words." : "").finish();
}

JsonValue presentData(const JsonValue& result) {
  JsonValue data = result;
  data.erase("entry_id");
  return Reply().add("", dump(data), kTextBytes).finish();
}

} // namespace pvmcp
