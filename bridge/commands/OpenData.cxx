#include "bridge/commands/CodeOptions.h"
#include "bridge/commands/Command.h"
#include "bridge/session/Reading.h"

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
    const Opening opening = planOpening(wanted, files, options.startsTask ? Strings() : inspector.sourceNames());
    std::optional<OpenResult> first;
    Strings failedGuesses;
    for (const Attempt& attempt : opening.attempts) {
      if (!readsInSeparateProcess(attempt, runner, failedGuesses))
        continue;
      CodeRun run = options.appliedTo({attempt.code, "Open " + opening.name});
      Reading reading(opening, attempt, inspector, options.startsTask || inspector.sourceNames().empty());
      bool gaveNothing = false;
      std::string code = attempt.code;
      OpenRequest again = wanted;
      again.name = opening.name;
      again.reader = &attempt == &opening.attempts.front() ? wanted.reader : attempt.reader;
      run.opened = again;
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
