#pragma once

#include "history/results/ResultList.h"

namespace pvmcp {

struct ExportRequest {
  std::string format;                        ///< One of `exportFormats()`.
  RecordingId recording = RecordingId::None; ///< None: the newest running one, else the latest.
  StepId step = StepId::None;                ///< End the line with this step instead of the head.
  bool before = false;                       ///< With `step`: end just before it.
  bool verifies = false;                     ///< For `script`: have a fresh pvpython run it, and compare.
  std::int64_t dataMegabytes = 0;            ///< For `bundle`: include data files up to this size in all.
  bool runsImportedCode = false;             ///< Making `script` or `smstate` runs the code in the scene.
  struct Live {
    StepId head;
    Snapshot snapshot;
  };
  std::optional<Live> live;                   ///< From a ParaView: where it is now, which no step may have recorded.
  std::function<void()> whileWaiting = [] {}; ///< Called often while a pvpython works. It may throw to end that.
};

struct Exported {
  std::string content;
  std::optional<bool> isVerified; ///< If that was asked for.
  Strings remarks;                ///< What differs, or may.
};

/// Thrown for an export that would run code from a bundle, unless the request agrees to that.
struct ImportedCode : std::invalid_argument {
  explicit ImportedCode(const std::string& lines)
      : std::invalid_argument("this work came in a bundle, and the export would run the code below. Read it, and pass "
                              "run_code (--run-code) to go on.\n" +
                              lines),
        code(lines) {}
  std::string code;
};

Strings exportFormats();

/// Throws std::invalid_argument for what cannot be exported, and says why.
Exported exportHistory(History& history, const ExportRequest& request);

ResultsByRequest resultsOf(History& history, const ExportRequest& request);
/// The recording with this id, or for None the newest running one, else the latest.
Recording chooseRecording(History& history, RecordingId id);

} // namespace pvmcp
