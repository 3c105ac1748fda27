#include "bridge/commands/Command.h"
#include "bridge/session/Engine.h"

namespace pvmcp::commands {
namespace {

struct VerifySnapshot {
  void describe(CommandSpec& spec) {
    spec.name = "verify_snapshot";
    spec.effect = Effect::Reads;
    spec.result = "`ok`, `differences` between the incremental snapshot and a whole one";
  }

  JsonValue run(Snapshotter& snapshotter) const {
    const ScenePtr incremental = snapshotter.capture();
    const ScenePtr whole = snapshotter.captureAfresh();
    const auto asStored = [](const RecordPtr& record) {
      return record ? JsonValue::parse(record->text()) : JsonValue();
    };
    JsonValue differences = JsonValue::array();
    for (const ProxyKey key : differingKeys(*incremental, *whole))
      differences.push_back({whole->proxy(key).definition.type,
                             JsonValue::diff(asStored(incremental->stored(key)), asStored(whole->stored(key)))});
    return {{"ok", differences.empty()}, {"proxies", whole->records().size()}, {"differences", differences}};
  }
};

} // namespace

Command makeVerifySnapshot() {
  return defineCommand<VerifySnapshot>();
}

} // namespace pvmcp::commands
