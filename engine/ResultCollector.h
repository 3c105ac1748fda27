#pragma once

#include "bridge/session/Engine.h"
#include "engine/snapshot/Tracker.h"

namespace pvmcp {

/// Turns what results.py reports into results that know their part of the scene, and their files.
class ResultCollector {
public:
  explicit ResultCollector(Tracker& tracker) : tracker_(tracker) {}

  /// As `host.mark_scene`.
  std::int64_t mark(const std::vector<unsigned>& ids);
  /// As StepListener's. A file is fingerprinted as it is opened.
  void noteOpened(const std::string& path, bool isForWriting);

  const Strings& filesWritten() const { return written_; }

  /// Also makes a result of each figure or table that Python has written by itself.
  FoundResults takeResults(const JsonValue& found);
  /// Those that Python has read and not written, since the last call.
  FileStamps takeFilesRead();

private:
  struct Mark {
    ScenePtr scene;
    std::vector<ProxyKey> roots;
    bool hasTimeSteps = false;
    bool isOnServer = false;

    auto tied() const { return std::tuple(scene->id(), roots, hasTimeSteps, isOnServer); }
  };

  /// `groups` has the marks of each statement that fed a result.
  std::optional<double> timeBehind(const JsonValue& groups) const;
  FoundResult resultFrom(const JsonValue& description);

  Tracker& tracker_;
  LocalFiles files_;
  std::map<std::int64_t, Mark> marks_;
  FileStamps read_;
  Strings written_;
  std::int64_t bytesToRead_ = LocalFiles::kBytesReadForAReader;
};

} // namespace pvmcp
