#pragma once

#include "bridge/session/OpenedSource.h"
#include "history/StepPayload.h"

namespace pvmcp {

/// What runner.py reports of a step's code.
struct PythonRun {
  /// A proxy's id, a property, and whether its value changed.
  using Assignment = std::tuple<unsigned, std::string, bool>;

  struct Picture {
    std::string path;
    std::vector<std::pair<std::string, std::string>> tiles; ///< A label, and a PNG in base64.

    template <typename Self, typename Visit>
    static void fields(Self& self, Visit visit) {
      visit("path", self.path);
      visit("tiles", self.tiles);
    }
  };

  std::string out;
  std::string err;
  std::string error;
  std::string traceback;
  std::string value;
  Strings variables;
  bool interrupted = false;
  std::vector<Assignment> assigned;
  Strings untracked;
  std::vector<StepId> needs;
  Strings picturedViews;
  std::vector<Picture> figures;
  Strings hints;
  Strings notices;
  std::vector<OpenedSource> opened;
  Findings findings;
  JsonValue found; ///< For ResultCollector.
  std::string unseenInput;

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("stdout", self.out);
    visit("stderr", self.err);
    visit("error", self.error);
    visit("traceback", self.traceback);
    visit("value", self.value);
    visit("variables", self.variables);
    visit("interrupted", self.interrupted);
    visit("assigned", self.assigned);
    visit("untracked", self.untracked);
    visit("needs", self.needs);
    visit("pictured_views", self.picturedViews);
    visit("figures", self.figures);
    visit("hints", self.hints);
    visit("notices", self.notices);
    visit("opened", self.opened);
    visit("findings", self.findings);
    visit("found", self.found);
    visit("unseen_input", self.unseenInput);
  }
};

} // namespace pvmcp
