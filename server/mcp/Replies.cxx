#include "server/mcp/Replies.h"

#include "history/StepPayload.h"
#include "server/mcp/McpServer.h"

namespace pvmcp {
namespace {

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
    Strings files;
    for (const WrittenFile& file : effects.files)
      files.push_back(file.action + " " + file.path);
    for (const SkippedFile& file : effects.filesSkipped)
      files.push_back("left alone " + file.path + ": " + file.reason);
    const char* heading = member(result, "ok") == false ? "Left behind: " : "Changes: ";
    return addList("Not restored:", effects.notRestored)
        .add(heading, listed(textsOf(effects.changes), 25))
        .addList("Files:", files, 1000)
        .addList("VTK:", messages)
        .addList("Hint:", result.value("hints", Strings()), 3000);
  }

  JsonValue finish(bool isError = false) const { return textResult(headAndTail(text_, kTextBytes), isError); }

private:
  std::string text_;
};

JsonValue imageOf(const JsonValue& picture) {
  return {{"type", "image"}, {"data", picture["image_data"]}, {"mimeType", "image/" + textOf(picture, "format")}};
}

std::string historyLine(const JsonValue& entry) {
  std::string line = "#" + dump(entry["id"]) + " " + textOf(entry, "timestamp") + " " + textOf(entry, "client") + " " +
                     textOf(entry, "status") + (entry["on_line"] == true ? "" : " (off the line)") +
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
  const char* rollback = !result.contains("rolled_back")    ? ""
                         : member(result, "exact") == false ? " and was rolled back, but NOT wholly"
                                                            : " and was rolled back";
  Reply reply;
  reply.add("Step ", dump(result["entry_id"]) + (failed ? " failed" : " ok") + rollback +
                         (wasStopped || (failed && traceback.empty()) ? ": " + textOf(result, "error") : "."));
  reply.add("Ran:\n", textOf(result, "code"), 1000)
      .add("Output:\n", textOf(result, "stdout"), 10'000)
      .add("Stderr:\n", textOf(result, "stderr"))
      .add("Value: ", textOf(result, "value"), 4000)
      .add("", traceback, 3000)
      .addEffects(result);
  if (result.contains("source"))
    reply.add("Source: ", dump(result["source"]), 12'000);
  JsonValue answer = reply.finish(failed);
  if (result.contains("screenshot"))
    answer["content"].push_back(imageOf(result["screenshot"]));
  return answer;
}

JsonValue presentMove(const JsonValue& result) {
  if (result["ok"] != true)
    return Reply().add("Not done: ", textOf(result, "error"), 4000).finish(true);
  return Reply()
      .add("", textOf(result, "title") + (member(result, "exact") == true ? " (exact). " : " (NOT exact). ") +
                   "This is step " + dump(result["entry_id"]) + ".")
      .addEffects(result)
      .add("Variables as they were then: ", listed(result.value("rebound_variables", Strings()), 40))
      .add("Variables dropped: ", listed(result.value("dropped_variables", Strings()), 40))
      .finish();
}

JsonValue presentPicture(const JsonValue& result) {
  JsonValue answer = textResult(textOf(result, "view") + ", " + dump(result["width"]) + " × " + dump(result["height"]));
  answer["content"].insert(answer["content"].begin(), imageOf(result));
  return answer;
}

JsonValue presentEntry(const JsonValue& result) {
  const JsonValue& entry = result["history"][0];
  return Reply()
      .add("", historyLine(entry))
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
