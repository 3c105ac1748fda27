#include "scene/Snapshot.h"

namespace pvmcp {

Snapshot Snapshot::ofScript(const std::string& script) {
  const JsonValue record{{"type", "smstate"}, {"script", script}};
  auto records = std::make_shared<Scene>();
  records->setStored(Scene::kSessionKey, std::make_shared<const StoredRecord>(dump(record), hashOf("smstate")));
  return fromRecords(records);
}

Snapshot Snapshot::unshared() const {
  if (!records_)
    return {};
  auto copy = std::make_shared<Scene>();
  for (const auto& [key, record] : records_->records())
    copy->setStored(key, std::make_shared<const StoredRecord>(record->text(), record->kind()));
  return fromRecords(copy);
}

Snapshot Snapshot::fromRecords(ScenePtr records) {
  Snapshot snapshot(std::move(records));
  if (const RecordPtr first = snapshot.records_->stored(Scene::kSessionKey);
      first && first->kind() == hashOf("smstate"))
    snapshot.script_ = textOf(JsonValue::parse(first->text()), "script");
  return snapshot;
}

} // namespace pvmcp
