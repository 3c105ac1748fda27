#include "bridge/commands/CodeOptions.h"
#include "bridge/commands/Command.h"
#include "data/FirstLook.h"
#include "data/Opening.h"

namespace pvmcp::commands {
namespace {

/// Follows one attempt's step: once the file is read, it gives the code that corrects it, and then that which shows it.
class Reading {
public:
  Reading(const Opening& opening, const Attempt& attempt, Inspector& inspector, bool isAlone)
      : opening_(opening), attempt_(attempt), inspector_(inspector), isAlone_(isAlone) {}

  std::string nextCode() {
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

  bool hasData() const {
    const JsonValue& outputs = member(source_, "outputs");
    return std::any_of(outputs.begin(), outputs.end(), [](const JsonValue& output) {
      return output.value("points", 0.0) + output.value("cells", 0.0) + output.value("rows", 0.0) > 0 ||
             output.contains("arrays");
    });
  }

  /// Fails a read that is empty, or that is known to be wrong.
  void check(Outcome& outcome) {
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

  const JsonValue& source() const { return source_; }

private:
  const JsonValue& output() const { return source_.at("outputs").at(0); }

  /// What is said of the reader's properties stays, though a correcting filter may now have its name.
  void describeAgain() {
    const JsonValue now = inspector_.summarise(opening_.name);
    for (const char* part : {"id", "outputs", "representation"})
      source_[part] = member(now, part);
    source_["outputs"][0].update(survey_.facts);
    if (startsWith(attempt_.reader, "post."))
      source_["properties"] = JsonValue::object(); // They are scripts.
  }

  const Opening& opening_;
  const Attempt& attempt_;
  Inspector& inspector_;
  bool isAlone_;
  bool isSurveyed_ = false;
  JsonValue source_;
  Survey survey_;
};

struct OpenData {
  OpenRequest wanted;
  CodeOptions options;

  void describe(CommandSpec& spec) {
    spec.name = "open_data";
    spec.effect = Effect::Edits;
    spec.tool = "open_data";
    spec.toolDescription = "Open a data file, table, case folder, image stack or numbered series with the right "
                           "reader, as the variable `reader`, and describe it.";
    options.onError = OnError::Rollback;
    spec.parameters.add("path", wanted.paths, "A file or folder, or a pattern with * for a series.").required();
    spec.parameters.add("series", wanted.isSeries, "Open the file together with its numbered siblings.");
    spec.parameters.add("show", wanted.shows, "Show it in the render view. Default: yes, except for tables.");
    spec.parameters.add("decimal", wanted.decimal, "A table's decimal mark.");
    spec.parameters.add("reader", wanted.reader, "Such as one of a reply's other_readers. Default: chosen by content.");
    spec.parameters.add("properties", wanted.properties, "The reader's, by their names in Python.");
    options.declare(spec.parameters);
    spec.propose = [this](Proposal& proposal, History&, Timeline&) {
      options.propose(proposal, "");
      proposal.title = "Open " + listed(wanted.paths, 3);
    };
  }

  OpenResult run(const Request& request, StepRunner& steps, DataFiles& files, Inspector& inspector, Notices& notices,
                 CodeRunner& runner) const {
    const Opening opening = planOpening(wanted, files, inspector.sourceNames());
    std::optional<OpenResult> first;
    Strings failedGuesses;
    for (const Attempt& attempt : opening.attempts) {
      if (!readsInSeparateProcess(attempt, runner, failedGuesses))
        continue;
      CodeRun run = options.appliedTo({attempt.code, "Open " + opening.name});
      Reading reading(opening, attempt, inspector, inspector.sourceNames().empty());
      bool gaveNothing = false;
      std::string code = attempt.code;
      run.nextCode = [&] {
        std::string next = reading.nextCode();
        code += next;
        return next;
      };
      run.check = [&](Outcome& outcome) {
        reading.check(outcome);
        gaveNothing = !reading.hasData();
      };
      OpenResult result{steps.execute(request, run)};
      result.code = code;
      result.source = result.ok ? reading.source() : JsonValue();
      for (const std::string& note : result.ok ? attempt.corrections.notes : Strings())
        notices.add(note);
      result.reader = attempt.reader;
      std::remove_copy(opening.readers.begin(), opening.readers.end(), std::back_inserter(result.otherReaders),
                       attempt.reader);
      if (!first || result.ok)
        first = result;
      gaveNothing = gaveNothing || startsWith(result.error, Outcome::kThrown);
      if (!gaveNothing || (run.onError == OnError::Keep && !run.trial))
        break;
      if (opening.attempts.size() > 1)
        notices.add(fmt::format("{} gave nothing (step {}).", attempt.reader, result.step));
    }
    if (!first)
      throw std::invalid_argument(fmt::format(
          "the readers for {} are only guesses, and failed in another process: {}. If you know its format, name a "
          "reader; else describe its arrays in an XDMF file",
          opening.name, join(failedGuesses, "; ")));
    if (!failedGuesses.empty())
      notices.add("Tried in another process: " + join(failedGuesses, "; ") + ".");
    for (const std::string& note : opening.notes)
      notices.add(note);
    return *first;
  }

  static bool readsInSeparateProcess(const Attempt& attempt, CodeRunner& runner, Strings& failures) {
    std::string fault;
    if (attempt.isGuess)
      runner.runStoppably([&](const std::function<void()>& pause) { fault = faultOfGuess(attempt, pause); });
    if (!fault.empty())
      failures.push_back(attempt.reader + " " + fault);
    return fault.empty();
  }
};

} // namespace

Command makeOpenData() {
  return defineCommand<OpenData>();
}

} // namespace pvmcp::commands
