#include "bridge/commands/CodeOptions.h"
#include "bridge/commands/Command.h"

namespace pvmcp::commands {

enum class DecimalMark { Auto, Point, Comma };
constexpr auto wordsOf(DecimalMark) {
  return std::array{"auto", "point", "comma"};
}

/// `paraview_post.open` takes the same parameters, and does the work.
struct OpenData {
  Strings paths;
  bool isSeries = false;
  std::optional<bool> shows;
  DecimalMark decimal = DecimalMark::Auto;
  std::string reader;
  JsonValue properties = JsonValue::object();
  CodeOptions options;

  void describe(CommandSpec& spec) {
    spec.name = "open_data";
    spec.effect = Effect::Edits;
    spec.tool = "open_data";
    spec.toolDescription = "Open a file, table, case or series as `reader`, and describe it. In code: post.open(path).";
    options.onError = OnError::Rollback;
    spec.parameters.add("path", paths, "A file or folder, or a pattern with * for a series.").required();
    spec.parameters.add("series", isSeries, "With its numbered siblings.");
    spec.parameters.add("show", shows, "Default: yes, but no table.");
    spec.parameters.add("decimal", decimal, "A table's decimal mark.");
    spec.parameters.add("reader", reader, "One of other_readers.");
    spec.parameters.add("properties", properties, "The reader's, by their names in Python.");
    options.declare(spec.parameters);
    spec.propose = [this](Proposal& proposal, History&, Timeline&) {
      options.propose(proposal, "");
      proposal.title = "Open " + listed(paths, 3);
    };
  }

  OpenResult run(const Request& request, StepRunner& steps, CodeRunner& runner) const {
    const OpeningCode opening = runner.prepareOpening({{"paths", paths},
                                                       {"series", isSeries},
                                                       {"show", shows ? JsonValue(*shows) : JsonValue()},
                                                       {"decimal", wordFor(decimal)},
                                                       {"reader", reader},
                                                       {"properties", properties}});
    OpenResult result{steps.execute(request, options.appliedTo({opening.code, "Open " + opening.name}))};
    result.code = opening.code;
    result.only = result.opened.empty() ? OpenedSource{{}, opening.reader} : std::exchange(result.opened, {}).front();
    return result;
  }
};

CommandMaker makeOpenData = defineCommand<OpenData>;

} // namespace pvmcp::commands
