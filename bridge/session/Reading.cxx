#include "bridge/session/Reading.h"

#include "data/FirstLook.h"

#include <algorithm>
#include <utility>

namespace pvmcp {

std::string Reading::nextCode() {
  if (source_.is_null()) {
    source_ = inspector_.summarise(opening_.name);
    if (std::string code = hasData() ? codeToCorrect(attempt_.corrections, output()) : ""; !code.empty()) {
      source_["corrected"] = "It is a filter after the reader, which is named '" + opening_.name + " (as stored)'.";
      return code;
    }
  }
  if (std::exchange(isSurveyed_, true) || !hasData())
    return "";
  survey_ = inspector_.survey(opening_.name);
  describeAgain();
  return attempt_.shows ? codeForFirstLook(output(), isAlone_) : "";
}

bool Reading::hasData() const {
  const JsonValue& outputs = member(source_, "outputs");
  return std::any_of(outputs.begin(), outputs.end(), [](const JsonValue& output) {
    return output.value("points", 0.0) + output.value("cells", 0.0) + output.value("rows", 0.0) > 0 ||
           output.contains("arrays");
  });
}

void Reading::check(Outcome& outcome) {
  const auto error = std::find_if(outcome.messages.begin(), outcome.messages.end(), [](const Message& message) {
    return message.level == "error" || startsWith(message.text, "Error reading");
  });
  const std::string complaint = error == outcome.messages.end() ? "" : " It said: " + firstLine(error->text);
  if (!attempt_.corrections.misreading.empty()) {
    outcome.error = fmt::format("{} cannot be read: {}.", opening_.name, attempt_.corrections.misreading);
  } else if (!hasData()) {
    outcome.error = fmt::format("{} found no data in {}.{}", attempt_.reader, opening_.name, complaint);
    outcome.hints.push_back(source_.contains("not_loaded")
                                ? "These can be asked for in properties: " + dump(source_["not_loaded"])
                                : "The file may be empty, cut short, or meant for another reader.");
  } else if (!complaint.empty()) {
    outcome.error = fmt::format("{} read {} only in part, or wrongly.{}", attempt_.reader, opening_.name, complaint);
    outcome.hints.push_back(trimmed(opening_.suspicion + " With on_error 'keep', what was read stays."));
  } else if (!outcome.messages.empty()) {
    outcome.hints.emplace_back("The reader complained, so what it gave may not be all that the file holds.");
  }
  if (outcome.error.empty())
    describeAgain();
  append(outcome.hints, survey_.hints);
  append(outcome.hints, opening_.warnings);
}

void Reading::describeAgain() {
  const JsonValue now = inspector_.summarise(opening_.name);
  for (const char* part : {"id", "outputs", "representation"})
    source_[part] = member(now, part);
  source_["outputs"][0].update(survey_.facts);
  if (startsWith(attempt_.reader, "post."))
    source_["properties"] = JsonValue::object(); // They are scripts.
}

} // namespace pvmcp
