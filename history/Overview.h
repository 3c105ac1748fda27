#pragma once

#include "history/History.h"

namespace pvmcp {

/// What tells a recording from the others.
struct Overview {
  Recording recording;
  std::string name;          ///< The analyst's, else its first request, else its first title.
  std::optional<Step> last;  ///< The step that left its last scene.
  Hash picture = Hash::None; ///< The last that was taken.
  Strings dataFiles;         ///< That its last scene reads.
  bool hasSources = false;
};

Overview overviewOf(History& history, const Recording& recording);
/// The step that left the last scene of a recording: after a restore, that is not the last of its line.
StepId lastSceneStep(History& history, RecordingId recording);

} // namespace pvmcp
