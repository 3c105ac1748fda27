#include "bridge/commands/CodeOptions.h"
#include "bridge/commands/Command.h"
#include "bridge/data/Opening.h"

namespace pvmcp::commands {
namespace {

struct OpenData {
  OpenRequest wanted;
  CodeOptions options;

  void describe(CommandSpec& spec) {
    spec.name = "open_data";
    spec.effect = Effect::Edits;
    spec.result = "*step*, `code`, `source`";
    spec.tool = "open_data";
    spec.toolDescription =
        "Open a data file, table or numbered series with the right reader, as the variable `reader`, and describe it.";
    options.onError = OnError::Rollback;
    spec.parameters.add("path", wanted.paths, "A file, or a pattern with * for a series.").required();
    spec.parameters.add("series", wanted.isSeries, "Open the file together with its numbered siblings.");
    spec.parameters.add("show", wanted.shows, "Show it in the render view. Default: yes, except for tables.");
    spec.parameters.add("decimal", wanted.decimal, "A table's decimal mark.");
    options.declare(spec.parameters);
  }

  JsonValue run(const Request& request, StepRunner& steps, DataFiles& files, Inspector& inspector,
                Notices& notices) const {
    const Opening opening = planOpening(wanted, files, inspector.sourceNames());
    JsonValue result = steps.execute(request, options.appliedTo({opening.code, "Open " + opening.name}));
    for (const std::string& note : opening.notes)
      notices.add(note);
    if (result["ok"] == true)
      result["source"] = inspector.summarise(opening.name);
    result["code"] = opening.code;
    return result;
  }
};

} // namespace

Command makeOpenData() {
  return defineCommand<OpenData>();
}

} // namespace pvmcp::commands
