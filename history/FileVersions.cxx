#include "history/FileVersions.h"

#include "common/Files.h"

#include <algorithm>

namespace pvmcp {
namespace {

/// What a step that never ended left in a file.
constexpr Hash kUnknownContent = -1;

/// For "a/out.pvd": "a/out_3.vtu", "a/out.0001.png" and all in "a/out/".
std::vector<fs::path> relativesOf(const fs::path& path) {
  std::vector<fs::path> found;
  std::error_code unreadable;
  const std::string stem = path.stem().string();
  for (const auto& entry : fs::directory_iterator(path.parent_path(), unreadable)) {
    const std::string name = entry.path().stem().string();
    const std::string rest = name.substr(std::min(stem.size(), name.size()));
    if (startsWith(name, stem) && !rest.empty() && rest.find_first_not_of("._0123456789") == std::string::npos)
      found.push_back(entry.path());
  }
  for (const auto& entry : fs::directory_iterator(path.parent_path() / stem, unreadable))
    if (startsWith(entry.path().filename().string(), stem))
      found.push_back(entry.path());
  return found;
}

} // namespace

bool FileVersions::isTooLarge(const fs::path& path) const {
  return fs::file_size(path) > static_cast<std::uintmax_t>(limits_.megabytes) << 20U;
}

Hash FileVersions::fingerprint(const fs::path& path) const {
  if (!fs::is_regular_file(path))
    return 0;
  if (isTooLarge(path))
    return hashOf(std::to_string(fs::file_size(path)) + "@" +
                  std::to_string(fs::last_write_time(path).time_since_epoch().count()));
  return hashOf(readFile(path));
}

void FileVersions::willWrite(const fs::path& path, bool family) {
  std::error_code invalid;
  const fs::path file = fs::weakly_canonical(fs::absolute(path, invalid), invalid);
  if (limits_.versions == 0 || invalid)
    return;
  watch(file);
  if (family) {
    families_.push_back(file);
    for (const fs::path& relative : relativesOf(file))
      watch(relative);
  }
}

void FileVersions::watch(const fs::path& path) {
  if (watched_.count(path) != 0 || (fs::exists(path) && !fs::is_regular_file(path)))
    return;
  const Hash content = fingerprint(path);
  Watched& watched = watched_[path] = {content, content == 0};
  // Stored at once, because the step may not live to its end.
  database_.run("INSERT OR IGNORE INTO files VALUES(?, ?, ?, ?)", step_, path.string(), content, kUnknownContent);
  if (content == 0 || isTooLarge(path))
    return;
  database_.run("INSERT OR REPLACE INTO contents VALUES(?, ?, ?)", path.string(), content, Blob{pack(readFile(path))});
  watched.kept = true;
}

Json FileVersions::finishStep() {
  for (const fs::path& family : std::exchange(families_, {}))
    for (const fs::path& relative : relativesOf(family))
      watched_.try_emplace(relative);

  Json written = Json::array();
  for (const auto& [path, before] : std::exchange(watched_, {})) {
    const Hash after = fingerprint(path);
    if (after != before.content) {
      database_.run("INSERT OR REPLACE INTO files VALUES(?, ?, ?, ?)", step_, path.string(), before.content, after);
      const char* action = before.content == 0 ? "created" : after == 0 ? "deleted" : "overwritten";
      written.push_back({{"path", path.string()}, {"action", action}, {"kept", before.kept}});
    } else {
      database_.run("DELETE FROM files WHERE step = ? AND path = ?", step_, path.string());
    }
    database_.run("DELETE FROM contents WHERE path = ?1 AND rowid NOT IN"
                  " (SELECT rowid FROM contents WHERE path = ?1 ORDER BY rowid DESC LIMIT ?2)",
                  path.string(), limits_.versions);
  }
  return written;
}

Json FileVersions::move(const std::vector<Id>& leaving, const std::vector<Id>& entering) {
  struct Plan {
    Hash expected;
    Hash wanted;
  };
  std::map<std::string, Plan> plans;
  const auto add = [&](Id step, int from, int to) {
    for (auto rows = database_.query("SELECT path, content_before, content_after FROM files WHERE step = ?", step);
         rows.next();)
      plans.try_emplace(rows.text(0), Plan{rows.integer(from), 0}).first->second.wanted = rows.integer(to);
  };
  std::for_each(leaving.rbegin(), leaving.rend(), [&](Id step) { add(step, 2, 1); });
  for (const Id step : entering)
    add(step, 1, 2);

  Json skipped = Json::array();
  for (const auto& [path, plan] : plans) {
    std::string reason;
    try {
      if (fingerprint(path) == plan.wanted)
        continue;
      reason = putBack(path, plan.expected, plan.wanted);
    } catch (const std::runtime_error& error) {
      reason = error.what();
    }
    if (!reason.empty())
      skipped.push_back({{"path", path}, {"reason", reason}});
  }
  return skipped;
}

Json FileVersions::revert() {
  Json skipped = move({step_}, {});
  watched_.clear();
  database_.run("DELETE FROM files WHERE step = ?", step_);
  return skipped;
}

std::string FileVersions::putBack(const std::string& path, Hash expected, Hash wanted) {
  if (limits_.versions == 0)
    return "keeping file versions is switched off";
  if (expected != kUnknownContent && fingerprint(path) != expected)
    return "it was changed since by someone else";
  std::string content;
  if (wanted != 0) {
    auto row = database_.query("SELECT data FROM contents WHERE path = ? AND id = ?", path, wanted);
    if (!row.next())
      return "that version was not kept (too large, or too old)";
    content = unpack(row.text(0));
  }
  watch(path);
  if (!watched_[path].kept)
    return "it is too large to keep, so this could not be undone";
  if (wanted == 0) {
    fs::remove(path);
  } else {
    fs::create_directories(fs::path(path).parent_path());
    writeFile(path, content);
  }
  return "";
}

} // namespace pvmcp
