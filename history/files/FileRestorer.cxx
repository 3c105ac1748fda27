#include "history/files/FileRestorer.h"

#include "common/Files.h"
#include "history/Compression.h"
#include "history/files/FileVersions.h"

namespace pvmcp {
namespace {

constexpr std::int64_t kMostMegabytesEverRead = 900; // The first release knew files up to this size by their content.

/// The length of the common suffix of two paths. After a folder is renamed, it tells apart files of equal size and
/// time.
std::ptrdiff_t commonSuffixLength(const fs::path& a, const fs::path& b) {
  return std::mismatch(a.native().rbegin(), a.native().rend(), b.native().rbegin(), b.native().rend()).first -
         a.native().rbegin();
}

class FileRestorer {
public:
  FileRestorer(FileVersions& record, const std::vector<FileMove>& moves) : record_(record) {
    for (const FileMove& move : moves)
      add(move);
  }

  void add(const FileMove& move) {
    auto rows = record_.database().query("SELECT path, content_before, mode_before, time_before, content_after,"
                                         " mode_after, time_after FROM files WHERE step = ?1 AND ?2 IN ('', path)",
                                         move.step, move.onlyPath);
    while (rows.next()) {
      FileVersion from{rows.id<Hash>(1), rows.integer(2), rows.integer(3)};
      FileVersion to{rows.id<Hash>(4), rows.integer(5), rows.integer(6)};
      seen_.emplace(from.time, std::pair(rows.text(0), from.content));
      seen_.emplace(to.time, std::pair(rows.text(0), to.content));
      if (move.direction == Direction::Backward)
        std::swap(from, to);
      if (!move.onlyPath.empty())
        from.content = FileVersion::kUnknown;
      plans_.try_emplace(rows.text(0), Plan{from}).first->second.wanted = to;
    }
  }

  SkippedFiles run() {
    forEachOpenPlan(false, &FileRestorer::check);
    forEachOpenPlan(false, &FileRestorer::make);
    forEachOpenPlan(true, &FileRestorer::remove); // Folders are removed after their contents.
    forEachOpenPlan(false, &FileRestorer::make);  // Now the files whose paths were taken by folders can be made.
    forEachOpenPlan(true, &FileRestorer::finishFolder);
    return skipped_;
  }

  Strings preview() {
    forEachOpenPlan(false, &FileRestorer::check);
    Strings lines;
    for (const auto& [path, plan] : plans_)
      if (!plan.isDone)
        lines.push_back((plan.wanted.exists() ? "put back " : "remove ") + path.string());
    for (const SkippedFile& file : skipped_)
      lines.push_back(fmt::format("leave {} alone: {}", file.path, file.reason));
    return lines;
  }

private:
  struct Plan {
    FileVersion expected;
    FileVersion wanted;
    bool isDone = false;
  };

  void forEachOpenPlan(bool backwards, void (FileRestorer::*act)(const fs::path&, Plan&)) {
    const auto attempt = [&](std::pair<const fs::path, Plan>& entry) {
      auto& [path, plan] = entry;
      try {
        if (!plan.isDone)
          (this->*act)(path, plan);
      } catch (const std::runtime_error& error) {
        plan.isDone = true;
        unplaced_.insert(plan.wanted.content);
        skipped_.push_back({path.string(), error.what()});
      }
    };
    if (backwards)
      std::for_each(plans_.rbegin(), plans_.rend(), attempt);
    else
      std::for_each(plans_.begin(), plans_.end(), attempt);
  }

  void check(const fs::path& path, Plan& plan) {
    plan.isDone = plan.wanted.isAt(path, record_.mostBytes(kMostMegabytesEverRead));
    if (plan.isDone)
      return;
    if (record_.isSwitchedOff())
      throw std::runtime_error("keeping file versions is switched off");
    if (plan.expected.content != FileVersion::kUnknown &&
        !plan.expected.isAt(path, record_.mostBytes(kMostMegabytesEverRead)))
      throw std::runtime_error("it was changed since by someone else");
    if (!plan.wanted.exists() && fs::is_regular_file(fs::symlink_status(path)))
      leaving_.emplace(FileVersion::at(path, 0).content, path);
  }

  void keepOrRefuse(const fs::path& path) {
    if (!record_.keep(path))
      throw std::runtime_error("it is too large to keep, so this could not be undone");
  }

  /// Finds the wanted file among those that are to be removed, which means that it was renamed. Empty if there is none.
  fs::path takeRenamed(const fs::path& path, const FileVersion& wanted) {
    const auto [first, last] = leaving_.equal_range(wanted.content);
    const auto best = std::max_element(first, last, [&](const auto& a, const auto& b) {
      return commonSuffixLength(a.second, path) < commonSuffixLength(b.second, path);
    });
    return best == last ? fs::path() : leaving_.extract(best).mapped();
  }

  void make(const fs::path& path, Plan& plan) {
    const FileVersion& wanted = plan.wanted;
    const bool isFolderNow = fs::is_directory(fs::symlink_status(path));
    if (wanted.isFolder() && !isFolderNow) {
      keepOrRefuse(path);
      fs::remove(path);
      fs::create_directories(path);
    }
    if (!wanted.exists() || wanted.isFolder() || isFolderNow)
      return;
    if (FileVersion{wanted.content}.isAt(path, record_.mostBytes(kMostMegabytesEverRead))) {
      record_.keep(path); // Only its mode changes.
    } else if (const fs::path renamed = takeRenamed(path, wanted); !renamed.empty()) {
      keepOrRefuse(path);
      record_.noteMove(renamed, path);
      fs::create_directories(path.parent_path());
      fs::rename(renamed, path);
      plans_.at(renamed).isDone = true;
    } else if (const fs::path copy = keptCopy(path, wanted); !copy.empty()) {
      keepOrRefuse(path);
      fs::create_directories(path.parent_path());
      copyWhole(copy, path);
    } else {
      const std::string bytes = keptBytes(path, wanted);
      keepOrRefuse(path);
      wanted.write(path, bytes);
    }
    wanted.applyModeAndTime(path);
    plan.isDone = true;
  }

  std::optional<std::string> stored(const fs::path& path, Hash content) {
    auto row = record_.database().query("SELECT data FROM contents WHERE path = ? AND id = ?", path.string(), content);
    return row.next() ? std::optional(unpack(row.text(0))) : std::nullopt;
  }

  /// A file that was renamed unread was kept under its new name, if a later step changed it there.
  std::vector<std::pair<fs::path, Hash>> laterNames(const fs::path& path, const FileVersion& wanted) const {
    std::vector<std::pair<fs::path, Hash>> names;
    auto longestTail = static_cast<std::ptrdiff_t>(path.filename().native().size()) - 1;
    for (auto [other, last] = seen_.equal_range(wanted.time); other != last; ++other) {
      names.push_back(other->second);
      longestTail =
          std::max(longestTail, names.back().first == path ? 0 : commonSuffixLength(names.back().first, path));
    }
    return filtered(names, [&](const auto& name) { return commonSuffixLength(name.first, path) == longestTail; });
  }

  /// Empty unless that version is kept as a plain copy.
  fs::path keptCopy(const fs::path& path, const FileVersion& wanted) const {
    fs::path copy = largeCopyOf(record_.database(), path.string(), wanted.content);
    for (const auto& [place, content] : laterNames(path, wanted))
      if (!fs::exists(copy))
        copy = largeCopyOf(record_.database(), place.string(), wanted.content);
    return fs::exists(copy) ? copy : fs::path();
  }

  std::string keptBytes(const fs::path& path, const FileVersion& wanted) {
    std::optional<std::string> bytes = stored(path, wanted.content);
    for (const auto& [place, content] : laterNames(path, wanted))
      if (auto kept = bytes ? std::nullopt : stored(place, content);
          kept && FileVersion::unreadContent(kept->size(), wanted.time) == wanted.content)
        bytes = std::move(kept);
    if (!bytes)
      throw std::runtime_error("that version was not kept (too large, or too old)");
    return *bytes;
  }

  void remove(const fs::path& path, Plan& plan) {
    if (plan.wanted.isFolder())
      return;
    const bool isFolderNow = fs::is_directory(fs::symlink_status(path));
    if (isFolderNow && !fs::is_empty(path))
      throw std::runtime_error("it holds other files");
    if (!isFolderNow && unplaced_.count(FileVersion::at(path, 0).content) != 0)
      throw std::runtime_error("it is the only copy of a file that could not be put back");
    keepOrRefuse(path);
    fs::remove(path);
    plan.isDone = !plan.wanted.exists();
  }

  void finishFolder(const fs::path& path, Plan& plan) {
    record_.keep(path);
    plan.wanted.applyModeAndTime(path);
  }

  FileVersions& record_;
  std::map<fs::path, Plan> plans_;
  std::multimap<Hash, fs::path> leaving_;                       ///< By size and time.
  std::multimap<std::int64_t, std::pair<fs::path, Hash>> seen_; ///< Every version in the moves, by its time.
  std::set<Hash> unplaced_;
  SkippedFiles skipped_;
};

} // namespace

SkippedFiles putFilesBack(FileVersions& record, const std::vector<FileMove>& moves) {
  return FileRestorer(record, moves).run();
}

Strings previewPuttingBack(FileVersions& record, const std::vector<FileMove>& moves) {
  return FileRestorer(record, moves).preview();
}

} // namespace pvmcp
