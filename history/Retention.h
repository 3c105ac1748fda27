#pragma once

#include "history/History.h"

/// All that takes something out of the history. What goes is overwritten on disk, not only unlinked.
namespace pvmcp {

/// Its children take its place on the line, and stay restorable.
/// Throws std::invalid_argument if the step still runs.
void deleteStep(History& history, StepId id);

/// Throws std::invalid_argument if a ParaView is still recording it.
void deleteRecording(History& history, RecordingId id);

constexpr std::int64_t kMsPerDay = 86'400'000;

/// 0 means no limit.
struct RetentionLimits {
  std::int64_t days = 0;
  std::int64_t megabytes = 0;
};

/// Clears ended recordings, oldest first, until the limits hold; and if they still do not, the oldest steps of
/// the recording `own`. Bookmarked steps stay. Gives whether it cleared anything.
bool applyRetention(History& history, const RetentionLimits& limits, RecordingId own = RecordingId::None,
                    std::int64_t now = nowMs());

} // namespace pvmcp
