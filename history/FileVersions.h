#pragma once

#include "common/Text.h"
#include "history/Database.h"
#include "history/Step.h"

#include <map>

namespace pvmcp {

/// Remembers the files that steps write, with what they held before, and can put that back.
class FileVersions {
public:
  struct Limits {
    std::int64_t versions = 0;  ///< Kept for each file. 0 switches the feature off.
    std::int64_t megabytes = 0; ///< A larger file is listed, but its content is not kept.
  };

  explicit FileVersions(Database& database) : database_(database) {}
  void setLimits(Limits limits) { limits_ = limits; }

  void beginStep(Id step) { step_ = step; }
  /// Call it before the running step writes `path`. With `family`, it also watches what ParaView's writers
  /// put beside a file: numbered siblings, and a folder of pieces.
  void willWrite(const std::filesystem::path& path, bool family);
  /// Records which watched files did change, as [{path, action, kept}].
  Json finishStep();

  /// Undoes the writes of the `leaving` steps and redoes those of the `entering` ones, both oldest first.
  /// Gives those that it left alone, as [{path, reason}]. Its own writes count for the running step.
  Json move(const std::vector<Id>& leaving, const std::vector<Id>& entering);
  /// After `finishStep`: undoes that step's writes, and forgets that it made them. Gives the same as `move`.
  Json revert();

private:
  struct Watched {
    Hash content = 0;
    bool kept = true;
  };

  void watch(const std::filesystem::path& path);
  bool isTooLarge(const std::filesystem::path& path) const;
  Hash fingerprint(const std::filesystem::path& path) const;
  /// Gives the reason why not, or "".
  std::string putBack(const std::string& path, Hash expected, Hash wanted);

  Database& database_;
  Limits limits_;
  Id step_ = 0;
  std::map<std::filesystem::path, Watched> watched_;
  std::vector<std::filesystem::path> families_;
};

} // namespace pvmcp
