#include "history/Overview.h"

namespace pvmcp {

StepId lastSceneStep(History& history, RecordingId recording) {
  return history.database().id<StepId>("SELECT id FROM steps WHERE recording = ? AND kind != ? AND status != 'running'"
                                       " AND json_extract(details, '$.trial') IS NULL ORDER BY id DESC",
                                       recording, StepKind::Query);
}

Overview overviewOf(History& history, const Recording& recording) {
  Overview overview{recording, recording.name, history.find(lastSceneStep(history, recording.id))};
  Database& database = history.database();
  for (const char* first : {"SELECT min(id) FROM steps WHERE recording = ? AND request != 0",
                            "SELECT id FROM steps WHERE recording = ? ORDER BY kind, id"})
    if (const auto step = history.find(overview.name.empty() ? database.id<StepId>(first, recording.id) : StepId::None))
      overview.name = step->effects.request.empty() ? step->heading() : firstLine(step->effects.request);
  if (!overview.last)
    return overview;
  overview.picture =
      database.id<Hash>("SELECT picture FROM steps WHERE recording = ? AND id <= ? AND kind != ?"
                        " AND picture != 0 AND json_extract(details, '$.trial') IS NULL ORDER BY id DESC",
                        recording.id, overview.last->id, StepKind::Query);
  const Step& last = *overview.last;
  if (const ScenePtr scene = history.snapshots().load(last.after == Hash::None ? last.before : last.after).scene()) {
    for (const auto& [path, stamp] : filesOf(*scene))
      overview.dataFiles.push_back(path);
    for (const ProxyKey key : scene->proxies())
      overview.hasSources = overview.hasSources || scene->proxy(key).kind() == ProxyKind::Source;
  }
  return overview;
}

} // namespace pvmcp
