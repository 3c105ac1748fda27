#pragma once

#include "history/Step.h"

namespace pvmcp {

class FileVersions;

enum class Direction { Backward, Forward };

/// One step's writes, to be undone or done again.
struct FileMove {
  StepId step;
  Direction direction;
  std::string onlyPath; ///< If given, just this file, whatever it holds now.
};

/// Leaves the files as the moves, in their order, would. `record` keeps what that replaces, so that it can be
/// undone in turn. Gives the files that it left alone.
SkippedFiles putFilesBack(FileVersions& record, const std::vector<FileMove>& moves);
/// What that would do, without doing it: "remove /out/a.png".
Strings previewPuttingBack(FileVersions& record, const std::vector<FileMove>& moves);

} // namespace pvmcp
