#include "scene/Snapshot.h"

namespace pvmcp {

Snapshot Snapshot::ofScript(const std::string& script) {
  const JsonValue record{{"type", "smstate"}, {"script", script}};
  auto records = std::make_shared<Scene>();
  records->setStored(Scene::kSessionKey, std::make_shared<const StoredRecord>(dump(record), hashOf("smstate")));
  return fromRecords(records);
}

Snapshot Snapshot::fromRecords(ScenePtr records) {
  Snapshot snapshot(std::move(records));
  if (const RecordPtr first = snapshot.records_->stored(Scene::kSessionKey);
      first && first->kind() == hashOf("smstate"))
    snapshot.script_ = textOf(JsonValue::parse(first->text()), "script");
  return snapshot;
}

} // namespace pvmcp
