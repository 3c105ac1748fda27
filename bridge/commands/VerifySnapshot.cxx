#include "bridge/commands/Command.h"
#include "bridge/session/Engine.h"

namespace pvmcp::commands {

struct SnapshotCheck : Done {
  std::size_t proxies = 0;
  JsonValue differences; ///< Between the incremental snapshot and a whole one.

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("ok", self.ok, kAlways);
    visit("proxies", self.proxies);
    visit("differences", self.differences, kAlways);
  }
};

struct VerifySnapshot {
  void describe(CommandSpec& spec) {
    spec.name = "verify_snapshot";
    spec.effect = Effect::Reads;
    spec.failureCode = "PIPELINE_ERROR";
  }

  SnapshotCheck run(Snapshotter& snapshotter) const {
    const ScenePtr incremental = snapshotter.capture();
    const ScenePtr whole = snapshotter.captureAfresh();
    const auto asStored = [](const RecordPtr& record) {
      return record ? JsonValue::parse(record->text()) : JsonValue();
    };
    JsonValue differences = JsonValue::array();
    for (const ProxyKey key : differingKeys(*incremental, *whole))
      differences.push_back({whole->proxy(key).definition.type,
                             JsonValue::diff(asStored(incremental->stored(key)), asStored(whole->stored(key)))});
    return {{differences.empty()}, whole->records().size(), differences};
  }
};

CommandMaker makeVerifySnapshot = defineCommand<VerifySnapshot>;

} // namespace pvmcp::commands
