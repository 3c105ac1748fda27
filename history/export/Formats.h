#pragma once

#include "common/Files.h"
#include "history/History.h"
#include "history/export/Export.h"

namespace pvmcp {

/// What is exported: a line, and the snapshot at its end, if any.
struct Selection {
  Recording recording;
  std::vector<StepId> line;
  Snapshot snapshot;
  std::function<void()> whileWaiting;
};

/// Those of its recording, and those of earlier ones that its line runs through. Oldest first.
std::vector<StepId> stepsOf(History& history, const Selection& selection);
/// The recordings that its line runs through, and its own. Work that was continued is reviewed as one.
std::set<RecordingId> recordingsOf(History& history, const Selection& selection);
ResultsByRequest resultsOf(History& history, const Selection& selection);
/// For each cleaned copy that the scene reads: "… is a cleaned copy of /data/run.csv".
Strings describeCleanedCopies(const Selection& selection);

Exported toScript(History& history, const Selection& selection);
Exported toSceneScript(History& history, const Selection& selection, bool verifies);
Exported toBundle(History& history, const Selection& selection, std::int64_t dataMegabytes);
std::string toReport(History& history, const Selection& selection);
std::string stepsOfReport(History& history, const Selection& selection, const std::vector<Step>& steps);

} // namespace pvmcp
