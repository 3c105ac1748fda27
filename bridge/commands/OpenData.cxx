#include "bridge/commands/CodeOptions.h"
#include "bridge/commands/Command.h"
#include "data/Opening.h"

namespace pvmcp::commands {
namespace {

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
      bool gaveNothing = false;
      JsonValue source;
      run.check = [&](Outcome& outcome) {
        source = inspector.summarise(opening.name);
        gaveNothing = !checkRead(opening, attempt, source, outcome);
      };
      OpenResult result{steps.execute(request, run), attempt.code};
      result.source = result.ok ? source : JsonValue();
      result.reader = attempt.reader;
      std::remove_copy(opening.readers.begin(), opening.readers.end(), std::back_inserter(result.otherReaders),
                       attempt.reader);
      if (!first || result.ok)
        first = result;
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
    if (!attempt.trialCode.empty())
      runner.runStoppably([&](const std::function<void()>& pause) { fault = faultOfGuess(attempt, pause); });
    if (!fault.empty())
      failures.push_back(attempt.reader + " " + fault);
    return fault.empty();
  }

  /// ParaView 5.13 does not mask them when it is asked to, and no version knows those that a file does not declare.
  static void noteFillValues(const JsonValue& arrays, Strings& hints) {
    for (const JsonValue& group : arrays)
      for (const auto& [name, range] : group.items())
        for (const JsonValue& end : range)
          if (range.is_array() && end.is_number() && std::abs(end.get<double>()) >= 1e19)
            hints.push_back(fmt::format("{} reaches {}, which looks like a fill value that is not masked. It would "
                                        "count in statistics and colors; a Threshold takes it out.",
                                        name, dump(end)));
  }

  /// Fails a read that is empty or that the reader says went wrong. Gives whether there is any data.
  static bool checkRead(const Opening& opening, const Attempt& attempt, const JsonValue& source, Outcome& outcome) {
    const auto hasData = [](const JsonValue& output) {
      return output.value("points", 0.0) + output.value("cells", 0.0) + output.value("rows", 0.0) > 0 ||
             output.contains("arrays");
    };
    const JsonValue& outputs = member(source, "outputs");
    const auto error = std::find_if(outcome.messages.begin(), outcome.messages.end(), [](const Message& message) {
      return message.level == "error" || startsWith(message.text, "Error reading");
    });
    const std::string complaint = error == outcome.messages.end() ? "" : " It said: " + firstLine(error->text);
    if (std::none_of(outputs.begin(), outputs.end(), hasData)) {
      outcome.error = fmt::format("{} found no data in {}.{}", attempt.reader, opening.name, complaint);
      outcome.hints.push_back(source.contains("not_loaded")
                                  ? "These can be asked for in properties: " + dump(source["not_loaded"])
                                  : "The file may be empty, cut short, or meant for another reader.");
      return false;
    }
    if (!complaint.empty()) {
      outcome.error = fmt::format("{} read {} only in part, or wrongly.{}", attempt.reader, opening.name, complaint);
      outcome.hints.push_back(trimmed(opening.suspicion + " With on_error 'keep', what was read stays."));
    } else if (!outcome.messages.empty()) {
      outcome.hints.emplace_back("The reader complained, so what it gave may not be all that the file holds.");
    }
    if (attempt.reader == "NetCDFReader")
      noteFillValues(member(outputs[0], "arrays"), outcome.hints);
    outcome.hints.insert(outcome.hints.end(), opening.warnings.begin(), opening.warnings.end());
    return true;
  }
};

} // namespace

Command makeOpenData() {
  return defineCommand<OpenData>();
}

} // namespace pvmcp::commands
