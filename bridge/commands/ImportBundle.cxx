#include "bridge/commands/Command.h"
#include "common/Files.h"
#include "history/export/Bundle.h"

namespace pvmcp::commands {

struct ImportResult : Done {
  ImportedBundle imported;

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("ok", self.ok);
    visit(kInline, self.imported);
  }
};

struct ImportBundle {
  std::string path;

  void describe(CommandSpec& spec) {
    spec.name = "import";
    spec.effect = Effect::Annotates;
    spec.parameters.add("path", path).required();
  }

  ImportResult run(History& history) const { return {{}, importBundle(history, expandUser(path))}; }
};

CommandMaker makeImportBundle = defineCommand<ImportBundle>;

} // namespace pvmcp::commands
