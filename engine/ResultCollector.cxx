#include "engine/ResultCollector.h"

#include "common/Files.h"
#include "history/files/Patterns.h"
#include "history/results/Basis.h"

namespace pvmcp {
namespace {

constexpr std::size_t kMostMarks = 5000;
constexpr std::size_t kMostFiles = 20'000; // In one step.

/// Whether the time has a say in one of these proxies; for none, in any source.
bool dependsOnTime(const std::vector<vtkSMProxy*>& proxies) {
  for (const Named& source : registered(ProxyKind::Source)) {
    const auto isFed = [&](vtkSMProxy* proxy) {
      return nameIn(ProxyKind::Source, proxy).empty() || dependsOn(proxy, source.proxy);
    };
    if ((!numbersIn(source.proxy, "TimestepValues").empty() || !numbersIn(source.proxy, "TimeRange").empty()) &&
        (proxies.empty() || anyOf(proxies, isFed)))
      return true;
  }
  return false;
}

} // namespace

std::int64_t ResultCollector::mark(const std::vector<unsigned>& ids) {
  Mark mark{tracker_.capture()};
  std::vector<vtkSMProxy*> proxies;
  for (const unsigned id : ids)
    if (vtkSMProxy* proxy = proxyWithId(id)) {
      proxies.push_back(proxy);
      mark.roots.push_back(tracker_.keyAt(proxy));
    }
  mark.hasTimeSteps = dependsOnTime(proxies);
  mark.isOnServer = !ServerFiles::areLocal();
  if (marks_.empty() || marks_.rbegin()->second != mark)
    marks_.emplace(marks_.empty() ? 1 : marks_.rbegin()->first + 1, std::move(mark));
  if (marks_.size() > kMostMarks)
    marks_.erase(marks_.begin());
  return marks_.rbegin()->first;
}

void ResultCollector::noteOpened(const std::string& path, bool isForWriting) {
  if (isForWriting && written_.size() < kMostFiles)
    written_.push_back(path);
  if (isForWriting || read_.count(path) != 0 || read_.size() >= kMostFiles)
    return;
  try {
    const std::optional<Fingerprint> print = files_.fingerprint(path, bytesToRead_);
    read_[path] = print ? std::optional(FileStamp{*print}) : std::nullopt;
  } catch (const std::system_error&) {
    read_[path] = FileStamp(); // Python is about to fail on it too. This stamp matches no file.
  }
}

std::optional<double> ResultCollector::timeBehind(const JsonValue& groups) const {
  std::vector<const Mark*> atOneTime;
  bool hasLoopOverTime = false;
  for (const JsonValue& group : groups) {
    std::map<double, const Mark*> byTime;
    for (const std::int64_t number : group)
      if (const Mark* mark = findIn(marks_, number); mark && mark->hasTimeSteps)
        byTime.emplace(timeOf(*mark->scene), mark);
    hasLoopOverTime = hasLoopOverTime || byTime.size() > 1;
    if (byTime.size() == 1)
      atOneTime.push_back(byTime.begin()->second);
  }
  // A loop chooses its own times. The time at which it was left only counts if a source or a view was then used.
  for (const Mark* mark : atOneTime)
    if (!hasLoopOverTime || !mark->roots.empty())
      return timeOf(*mark->scene);
  return std::nullopt;
}

FoundResult ResultCollector::resultFrom(const JsonValue& description) {
  FoundResult found{description.get<NamedResult>()};
  found.isComputed = description.value("computed", false);
  found.suppliers = description.value("suppliers", std::vector<StepId>());
  ResultBasis& basis = found.result.basis;
  if (!found.result.question.contains("time")) // A measurement that names its time does not follow the scene's.
    basis.time = timeBehind(member(description, "marks"));
  std::vector<std::int64_t> numbers;
  for (const JsonValue& group : member(description, "marks"))
    append(numbers, group.get<std::vector<std::int64_t>>());
  for (const std::int64_t number : numbers) {
    const Mark* mark = findIn(marks_, number);
    if (!mark) {
      basis.doubt = "the scene from which its variables were computed is no longer known";
      continue;
    }
    addToBasis(basis, found.stamps, *mark->scene, mark->roots);
    if (mark->isOnServer)
      basis.serverFiles = basis.files;
    if (!found.result.question.empty())
      found.result.measured = mark->roots;
  }
  return found;
}

FoundResults ResultCollector::takeResults(const JsonValue& found) {
  FoundResults results;
  std::set<std::string> paths;
  for (const JsonValue& description : member(found, "results"))
    if (const std::string path = textOf(description, "path");
        path.empty() || ((isFigureFile(path) || isTableFile(path)) && paths.insert(path).second && fs::exists(path)))
      results.push_back(resultFrom(description));
  for (const std::string& path : found.contains("origin") ? written_ : Strings())
    if ((isFigureFile(path) || isTableFile(path)) && paths.insert(path).second && fs::exists(path)) {
      JsonValue description = found["origin"];
      description.update({{"name", fs::path(path).filename().string()}, {"path", path}});
      description["marks"].push_back(JsonValue::array({mark({})}));
      results.push_back(resultFrom(description));
    }
  return results;
}

FileStamps ResultCollector::takeFilesRead() {
  for (const std::string& path : std::exchange(written_, {}))
    read_.erase(path);
  for (auto entry = read_.begin(); entry != read_.end();) {
    // A pattern is matched only now, so that the step's own files are no news. A file that is gone was a temporary one.
    if (startsWith(entry->first, kPatternMark))
      entry->second = files_.stamp(entry->first, bytesToRead_);
    const bool isGone = entry->second && !entry->second->pieces && !platform::statusOf(entry->first);
    entry = isGone ? read_.erase(entry) : std::next(entry);
  }
  bytesToRead_ = LocalFiles::kBytesReadForAReader;
  return std::exchange(read_, {});
}

} // namespace pvmcp
