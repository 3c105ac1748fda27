#include "cases/StudyRun.h"

#include "cases/CasePaths.h"
#include "cases/OwnFiles.h"
#include "cases/Slurm.h"
#include "cases/StudyOutput.h"
#include "history/files/LocalFiles.h"

#include <deque>

namespace pvmcp {
namespace {

/// Beyond this much of a case, a file that has its old size and time is not read.
constexpr std::int64_t kBytesAlwaysHashed = 16 << 20;

struct Stopped {};
struct ControlFailed {
  std::string fault;
};

fs::path lockOf(const fs::path& studyFolder) {
  return studyFolder / ".running";
}

ColorRanges united(ColorRanges ranges, const ColorRanges& others) {
  for (const auto& [key, other] : others) {
    auto& range = ranges.try_emplace(key, other).first->second;
    range = {std::min(range[0], other[0]), std::max(range[1], other[1])};
  }
  return ranges;
}

bool isUnchanged(const std::string& path, const std::optional<Fingerprint>& then, LocalFiles& files,
                 std::int64_t& bytesToRead) {
  std::optional<Fingerprint> now = files.fingerprint(path, bytesToRead);
  if (!then || !now)
    return !then && !now;
  if (std::int64_t all = now->size + 1; !then->isSameFileAs(*now) && then->size == now->size)
    now = files.fingerprint(path, all); // It may only have been copied.
  return fs::is_directory(path) || (now && then->isSameFileAs(*now));
}

class StudyRunner {
public:
  StudyRunner(const Study& study, const StudyOptions& options, const Progress& progress)
      : study_(study), options_(options), progress_(progress), workers_(study, options) {
    const fs::path program = fs::canonical(pvpythonFor(options));
    software_ = hashOf(fmt::format("{} {} {}", study.bringUpToDate(), program.string(),
                                   platform::statusOf(program).value_or(platform::FileStatus()).seconds));
    task_ = readFile(study.taskFile());
    views_ = readFileIfThere(study.viewsFile());
  }

  StudyReport run() {
    try {
      plan();
      runWaitingJobs("");
      shareColorRanges();
      runWaitingJobs("shared colors, ");
      finish();
    } catch (const Stopped&) {
      report_.wasStopped = true;
      report_.error = fmt::format("It was stopped after {} of {} runs. Running it again does the rest.", done_, total_);
    } catch (const ControlFailed& failure) {
      report_.error =
          fmt::format("The original case, {}, does not give its recorded results again, so the others would "
                      "not be right either: {}. The task is {}.",
                      study_.like, failure.fault, study_.taskFile().string());
    }
    return std::move(report_);
  }

private:
  struct Entry {
    CaseJob job;
    std::optional<CaseRecord> record; ///< Nothing until it is up to date.
    std::vector<NamedResult> earlier;
    bool isCached = false;
    bool isAbsent = false; ///< It has a record, and its data is not on this machine.
  };

  /// The first release kept no list of a case's files, so its record and the task tell which they are.
  void claim(const fs::path& folder, const std::optional<CaseRecord>& record) const {
    if (!record || record->job.key == Hash::None) {
      if (fs::exists(CaseRecord::fileIn(folder)))
        throw std::runtime_error("the study did not make " + CaseRecord::fileIn(folder).string() + "; move it away");
      return;
    }
    Strings names{"case.json", "log.txt"};
    for (const NamedResult& result : record->results)
      if (result.isFile())
        append(names, {result.path, previewOf(result.path).string()});
    for (const std::string& written : study_.writtenByTask)
      names.push_back(fs::path(written).filename().string());
    adoptFiles(folder, names);
  }

  Entry entryFor(const Case& subject, const fs::path& folder, bool isControl) {
    const JsonValue settings{isControl ? JsonValue() : JsonValue{study_.time, study_.rename}, study_.allowsEffects};
    Entry entry{{subject,
                 folder.string(),
                 hashOf(task_ + views_ + dump(settings)),
                 isControl,
                 {},
                 listingOf(subject.path),
                 software_}};
    std::optional<CaseRecord> record = CaseRecord::load(folder);
    if (!hasOwnFiles(folder))
      claim(folder, record);
    if (!record)
      return entry;
    entry.earlier = record->results;
    entry.isAbsent = !fs::exists(subject.path) && record->error.empty();
    FileStamps inputs;
    for (const auto& [path, stamp] : record->inputs)
      inputs[study_.locate(path, record->madeIn)] = stamp;
    record->inputs = inputs;
    const bool isSameCase = study_.locate(record->job.subject.path, record->madeIn) == subject.path;
    record->job.subject = subject;
    record->job.folder = entry.job.folder;
    entry.isCached =
        isSameCase && record->job.key == entry.job.key && (entry.isAbsent || isUpToDate(*record, entry.job));
    entry.isAbsent = entry.isAbsent && entry.isCached;
    if (entry.isCached)
      entry.record = std::move(record);
    return entry;
  }

  bool isUpToDate(const CaseRecord& record, const CaseJob& job) {
    if (record.isWorthRetrying || !record.unseenInput.empty() || record.job.listing != job.listing ||
        record.job.software != job.software)
      return false;
    std::int64_t bytesToRead = kBytesAlwaysHashed;
    for (const auto& [path, stamp] : record.inputs) {
      if (!isUnchanged(path, stamp ? std::optional(stamp->file) : std::nullopt, files_, bytesToRead))
        return false;
      if (stamp && stamp->pieces)
        for (const auto& [name, piece] : *stamp->pieces)
          if (!isUnchanged((fs::path(path).parent_path() / name).string(), piece, files_, bytesToRead))
            return false;
    }
    return allOf(record.results, [&](const NamedResult& result) {
      return !result.isFile() || fs::exists(fs::path(record.job.folder) / result.path);
    });
  }

  void plan() {
    control_ = entryFor({"the original", study_.like}, study_.folder / "control", true);
    if (!control_.record && !fs::exists(study_.like))
      throw std::runtime_error("the original case, " + study_.like +
                               ", is missing; set `like` in study.json to where it is");
    control_.record ? checkControl() : waiting_.push_back(&control_);
    entries_.reserve(study_.cases.size());
    for (const Case& one : study_.cases) {
      pause();
      entries_.push_back(entryFor(one, study_.folderOf(one), false));
    }
    // The ends of a sweep tend to span its colors, so with the last case first, few figures are drawn twice.
    for (std::size_t i = 0; i < entries_.size(); ++i)
      if (Entry& entry = entries_[(i + entries_.size() - 1) % entries_.size()]; !entry.record)
        waiting_.push_back(&entry);
    widenRanges();
  }

  void checkControl() {
    const CaseRecord& control = control_.record.value();
    const std::string fault = faultOfControl(study_, control);
    if (control_.isAbsent)
      report_.remarks.emplace_back("The original case is not on this machine. It gave its recorded results earlier.");
    if (fault.empty())
      return;
    const std::string excuse = control.error.empty() ? whyTheOriginalMayDiffer() : "";
    if (excuse.empty())
      throw ControlFailed{fault};
    report_.remarks.push_back(fmt::format("The original differs from the recording, since {}: {}.", excuse, fault));
  }

  std::string whyTheOriginalMayDiffer() {
    if (study_.recordedViews == Hash::None)
      return "an earlier release recorded it, and its task or its data may have changed";
    if (hashOf(task_) != study_.recordedTask || hashOf(views_) != study_.recordedViews)
      return "task.py or views.py has been edited";
    const FileStamps& then = study_.recordedInputs;
    for (const auto& [path, now] : files_.currentStamps(then))
      if (const std::string difference = describeDifference(then.at(path), now); !difference.empty())
        return "its data has changed (" + path + " " + difference + ")";
    return "";
  }

  CaseReport reportOf(const Entry& entry) const {
    return judgeCase(study_, entry.record.value(), control_.record.value());
  }

  bool isGood(const Entry& entry) const {
    return entry.record && control_.record && reportOf(entry).status == CaseStatus::Ok;
  }

  void widenRanges() {
    for (const Entry& entry : entries_)
      if (isGood(entry))
        ranges_ = united(ranges_, entry.record->ownRanges);
  }

  void shareColorRanges() {
    for (Entry& entry : entries_) {
      if (!isGood(entry) || entry.isAbsent)
        continue;
      const CaseRecord& record = *entry.record;
      const ColorRanges drawn = united(record.ownRanges, record.job.ranges);
      if (anyOf(record.ownRanges, [&](const auto& own) { return drawn.at(own.first) != ranges_.at(own.first); }))
        waiting_.push_back(&entry);
    }
  }

  void pause() const {
    if (progress_.mustStop())
      throw Stopped();
  }

  void runWaitingJobs(const std::string& phase) {
    done_ = 0;
    total_ = waiting_.size();
    std::map<std::string, Entry*> running;
    const auto tell = [&](const std::string& news) {
      progress_.report(fmt::format("{}{} of {}{}", phase, done_, counted(total_, "run"), news),
                       static_cast<double>(done_) / static_cast<double>(total_));
    };
    const auto next = [&]() -> std::optional<CaseJob> {
      if (waiting_.empty())
        return std::nullopt;
      Entry& entry = *(running[waiting_.front()->job.folder] = waiting_.front());
      waiting_.pop_front();
      entry.job.ranges = &entry == &control_ ? ColorRanges() : ranges_;
      return entry.job;
    };
    const auto ended = [&](const CaseJob& job) {
      Entry& entry = *running.extract(job.folder).mapped();
      if (!(entry.record = CaseRecord::load(job.folder)))
        throw std::runtime_error("the record of " + job.subject.name + " cannot be read in " + job.folder);
      ++done_;
      tell(": " + job.subject.name + (entry.record->error.empty() ? "" : " failed"));
      if (&entry == &control_) {
        checkControl();
        widenRanges();
      } else if (isGood(entry)) {
        ranges_ = united(ranges_, entry.record->ownRanges);
      }
    };
    if (total_ > 0)
      tell("");
    const auto whileWaiting = [this] { pause(); };
    options_.slurm ? runOnSlurm(study_, options_, next, ended, whileWaiting) : workers_.run(next, ended, whileWaiting);
  }

  void finish() {
    for (const Entry& entry : entries_) {
      CaseReport& one = report_.cases.emplace_back(reportOf(entry));
      one.isCached = entry.isCached;
      one.moved = entry.isCached ? Strings() : movedValues(entry.earlier, entry.record.value().results);
      if (entry.isAbsent && one.status == CaseStatus::Ok)
        std::tie(one.status, one.error) = std::pair(
            CaseStatus::Unchecked, one.subject.path + " is missing, and these values are from an earlier run");
      report_.inputs.insert(entry.record.value().inputs.begin(), entry.record.value().inputs.end());
    }
    const std::vector<NamedResult>& originals = control_.record.value().results;
    for (const NamedResult& original : originals)
      if (!original.isFile())
        report_.units[original.name] = original.unit;
    const Sweep sweep = findInputs(report_.cases);
    report_.table = study_.tableFile().string();
    replaceFile(report_.table, tableOf(report_.cases, originals));
    try {
      report_.sheets = drawSheets(study_, report_.cases, originals, sweep, workers_, [this] { pause(); });
      if (const std::string found = readFileIfThere(study_.folder / "sheets/convergence.json"); !found.empty())
        report_.convergence = JsonValue::parse(found);
    } catch (const std::runtime_error& error) {
      report_.remarks.push_back("The sheets could not be drawn: " + std::string(error.what()));
    }
  }

  const Study& study_;
  const StudyOptions& options_;
  const Progress& progress_;
  Workers workers_;
  std::string task_;
  std::string views_;
  Hash software_ = Hash::None;
  LocalFiles files_;
  Entry control_;
  std::vector<Entry> entries_;
  std::deque<Entry*> waiting_;
  ColorRanges ranges_; ///< Of the good cases so far.
  std::size_t done_ = 0;
  std::size_t total_ = 0;
  StudyReport report_;
};

} // namespace

std::string StudyReport::summary() const {
  Strings counts;
  for (const CaseStatus status : {CaseStatus::Ok, CaseStatus::Unchecked, CaseStatus::Failed})
    if (const auto count =
            std::count_if(cases.begin(), cases.end(), [&](const CaseReport& one) { return one.status == status; }))
      counts.push_back(fmt::format("{} {}", count, wordFor(status)));
  const auto cached = std::count_if(cases.begin(), cases.end(), std::mem_fn(&CaseReport::isCached));
  return fmt::format("{}: {}.{}", counted(cases.size(), "case"), join(counts, ", "),
                     cached == 0 ? "" : fmt::format(" {} unchanged since the last run.", cached));
}

void requireFitFolder(const Study& study) {
  if (platform::ProcessLock::isHeld(lockOf(study.folder)))
    throw std::invalid_argument("the study in " + study.folder.string() + " is running already");
  const fs::path folder = fs::weakly_canonical(study.folder);
  const Strings filled{"cases", "control", "sheets", "slurm", "lib", "by-hand"};
  for (const Case& one : study.cases) {
    const std::string data = fs::weakly_canonical(one.path).string();
    const auto holdsData = [&](const std::string& name) { return isWithin(data, (folder / name).string()); };
    if (isWithin(folder.string(), data) || anyOf(filled, holdsData))
      throw std::invalid_argument("the study would be written among the data of " + one.path +
                                  "; move that data, or choose another output");
  }
  if (fs::exists(folder / "study.json")) {
    Study::load(study.folder); // It refuses someone else's file of that name.
    return;
  }
  Strings names{"task.py", "task.previous.py", "views.py", "table.csv"};
  append(names, filled);
  for (const std::string& name : names)
    if (fs::exists(folder / name))
      throw std::invalid_argument((study.folder / name).string() +
                                  " exists, and is of no study; choose another output");
}

StudyReport runStudy(const Study& study, const StudyOptions& options, const Progress& progress) {
  requireFitFolder(study);
  const platform::ProcessLock lock(lockOf(study.folder));
  return StudyRunner(study, options, progress).run();
}

} // namespace pvmcp
