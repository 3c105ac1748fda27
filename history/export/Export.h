#pragma once

#include "history/History.h"

namespace pvmcp {

struct ExportRequest {
  std::string format;                        ///< One of `exportFormats()`.
  RecordingId recording = RecordingId::None; ///< None: the newest running one, else the latest.
  StepId step = StepId::None;                ///< End the line with this step instead of the head.
  bool before = false;                       ///< With `step`: end just before it.
};

Strings exportFormats();

/// The content of the file. Throws std::invalid_argument for what cannot be exported, and says why.
std::string exportHistory(History& history, const ExportRequest& request);

/// The recording with this id, or for None the newest running one, else the latest.
Recording chooseRecording(History& history, RecordingId id);

} // namespace pvmcp
