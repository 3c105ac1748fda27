#include "bridge/commands/Command.h"
#include "common/Files.h"
#include "history/export/Bundle.h"

namespace pvmcp::commands {
namespace {

struct ImportBundle {
  std::string path;

  void describe(CommandSpec& spec) {
    spec.name = "import";
    spec.effect = Effect::Annotates;
    spec.result = "`ok`, `recording`, `head`, `steps`, `new_steps`, `missing_files`";
    spec.failureCode = "HISTORY_ERROR";
    spec.parameters.add("path", path).required();
  }

  JsonValue run(History& history) const {
    const ImportedBundle imported = importBundle(history, expandUser(path));
    return {{"ok", true},
            {"recording", imported.recording},
            {"head", imported.head},
            {"steps", imported.steps},
            {"new_steps", imported.newSteps},
            {"missing_files", imported.missingFiles}};
  }
};

} // namespace

Command makeImportBundle() {
  return defineCommand<ImportBundle>();
}

} // namespace pvmcp::commands
