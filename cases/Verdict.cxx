#include "cases/Verdict.h"

#include "cases/CasePaths.h"

namespace pvmcp {
namespace {

/// Threads add in any order, so the last digits of a sum may differ from run to run.
constexpr double kRelativeTolerance = 1e-6;
constexpr double kNoiseBesideLargest = 1e-12;
constexpr double kSignOfDivergence = 1e9;
constexpr std::array kDoubtsAboutARun{"not_converged", "diverged", "initial_condition", "unfinished_time"};

double magnitudeOf(const JsonValue& value) {
  double largest = value.is_number() ? std::abs(value.get<double>()) : 0;
  if (value.is_structured())
    for (const JsonValue& part : value)
      largest = std::max(largest, magnitudeOf(part));
  return largest;
}

bool areClose(const JsonValue& a, const JsonValue& b, double tolerance) {
  if (a.is_number() && b.is_number())
    return std::abs(a.get<double>() - b.get<double>()) <= tolerance;
  if (!a.is_structured() || a.type() != b.type() || a.size() != b.size())
    return a == b;
  return std::equal(a.begin(), a.end(), b.begin(),
                    [&](const JsonValue& x, const JsonValue& y) { return areClose(x, y, tolerance); });
}

bool isFinite(const JsonValue& value) {
  if (value.is_structured())
    return allOf(value, isFinite);
  return !value.is_null() && value != "nan" && value != "inf" && value != "-inf";
}

const NamedResult* resultNamed(const std::vector<NamedResult>& results, const std::string& name) {
  const auto found = findIf(results, [&](const NamedResult& one) { return one.name == name; });
  return found == results.end() ? nullptr : &*found;
}

/// With the pieces, and without those that were looked for and missing.
std::set<std::string> filesReadBy(const CaseRecord& record) {
  std::set<std::string> files;
  for (const auto& [path, stamp] : record.inputs) {
    if (stamp)
      files.insert(path);
    if (stamp && stamp->pieces)
      for (const auto& [name, piece] : *stamp->pieces)
        files.insert((fs::path(path).parent_path() / name).lexically_normal().string());
  }
  return files;
}

class CaseJudge {
public:
  CaseJudge(const Study& study, const CaseRecord& record, const CaseRecord& control)
      : study_(study), record_(record), control_(control), report_{record.job.subject} {}

  CaseReport run() {
    if (!record_.error.empty()) {
      fail(record_.error);
      report_.hints = record_.hints;
      return report_;
    }
    report_.settings = record_.settings.is_object() ? record_.settings : JsonValue::object();
    report_.timeShown = record_.timeShown;
    report_.hasOriginalsBounds = !boundsDiffer();
    checkFiles();
    takeResults();
    takeHints();
    if (!record_.unseenInput.empty())
      doubt("what it read cannot be checked: " + record_.unseenInput);
    for (const auto& [name, line] : record_.typedNames)
      for (const auto& [old, now] : counterpartNames(study_.like, record_.job.subject.path))
        if (name == old)
          doubt(fmt::format(
              "line {} of task.py looks up '{}', the original's name, also for this case. Read what differs "
              "from the case's own files",
              line, name));
    if (!record_.typedPositions.empty() && boundsDiffer())
      report_.hints.push_back(
          fmt::format("Its bounds are {} and the original's {}, and these were typed for the original: {}",
                      valueInWords(record_.bounds), valueInWords(control_.bounds), listed(record_.typedPositions, 4)));
    if (record_.timeSteps > 1 && record_.timeSteps != control_.timeSteps && study_.time.is_null())
      report_.hints.push_back(
          fmt::format("It has {} time steps and the original {}. `time` chooses one, such as 'last'.",
                      record_.timeSteps, control_.timeSteps < 2 ? "has one" : std::to_string(control_.timeSteps)));
    if (report_.status == CaseStatus::Failed)
      report_.results = JsonValue::object();
    return report_;
  }

private:
  void fail(const std::string& why) {
    if (std::exchange(report_.status, CaseStatus::Failed) != CaseStatus::Failed)
      report_.error = why;
  }

  void doubt(const std::string& why) {
    if (report_.status == CaseStatus::Ok)
      std::tie(report_.status, report_.error) = std::pair(CaseStatus::Unchecked, why);
  }

  /// The case that a file lies in, or in whose folder, or that it is named after, as cfg_run1.py is; else "".
  std::string otherOwnerOf(const std::string& file) const {
    const std::string& own = record_.job.subject.path;
    const auto belongsTo = [&](const std::string& path) {
      const fs::path home = fs::path(path).parent_path();
      const bool hasOwnFolder = fs::path(path).filename() == fs::path(own).filename() && isFileCase_;
      return path != own &&
             (isWithin(file, path) || (hasOwnFolder && isWithin(file, home.string()) && !isWithin(own, home.string())));
    };
    const auto isNamedAfterOriginal = [&](const std::pair<std::string, std::string>& names) {
      const fs::path sibling =
          fs::path(file).replace_filename(replaced(fs::path(file).filename().string(), names.first, names.second));
      return sibling != file && contains(fs::path(file).stem().string(), names.first) &&
             !contains(fs::path(file).stem().string(), names.second) && fs::exists(sibling);
    };
    if (belongsTo(study_.like) || anyOf(counterpartNames(study_.like, own), isNamedAfterOriginal))
      return "the original";
    const auto other = findIf(study_.cases, [&](const Case& one) { return belongsTo(one.path); });
    return other == study_.cases.end() ? "" : other->name;
  }

  void checkFiles() {
    const std::string& own = record_.job.subject.path;
    const std::set<std::string> files = filesReadBy(record_);
    const std::set<std::string> ofControl = filesReadBy(control_);
    const auto isShared = [&](const std::string& file) {
      return anyOf(study_.shared, [&](const std::string& one) { return isWithin(file, one); });
    };
    for (const std::string& file : files) {
      if (isWithin(file, own) || isShared(file))
        continue;
      if (const std::string owner = otherOwnerOf(file); !owner.empty())
        fail(fmt::format("it read {}, which is {}'s. Pass it in `shared` if that is meant", file, owner));
      else if (own != study_.like && ofControl.count(file) != 0 && !endsWith(file, ".py"))
        doubt("it read " + file +
              ", as the original did. Pass it in `shared` if it holds for all cases; else have the code make its name "
              "from the case's path");
    }
    if (!anyOf(files, [&](const std::string& file) { return isWithin(file, own); }))
      fail(fmt::format("it read nothing of {}{}. Write the original's path out in the task's code", own,
                       files.empty() ? "" : ", but " + listed({files.begin(), files.end()}, 3)));
  }

  /// A result may be named after its case.
  const NamedResult* counterpartOf(const NamedResult& original) const {
    const NamedResult* found = resultNamed(record_.results, original.name);
    for (const auto& [old, now] : counterpartNames(study_.like, record_.job.subject.path))
      found = found ? found : resultNamed(record_.results, replaced(original.name, old, now));
    return found;
  }

  void takeResults() {
    std::set<const NamedResult*> taken;
    const auto take = [&](const std::string& name, const NamedResult& result) {
      if (result.uncertainty && taken.count(&result) == 0)
        report_.uncertainties[name] = *result.uncertainty;
      if (taken.insert(&result).second)
        report_.results[name] =
            result.isFile() ? JsonValue((fs::path(record_.job.folder) / result.path).string()) : result.value;
    };
    for (const NamedResult& original : control_.results) {
      const NamedResult* result = counterpartOf(original);
      if (!result) {
        original.isFile() ? doubt("it did not save " + original.name) : fail("it gave no " + original.name);
        continue;
      }
      take(original.name, *result);
      if (result->unit != original.unit)
        fail(fmt::format("{} is in '{}', and its column in '{}'", result->name, result->unit, original.unit));
      if (!result->isFile() && !isFinite(result->value) &&
          (isFinite(original.value) || !original.value.is_structured()))
        fail(fmt::format("{} is not finite: {}", result->name, shortened(valueInWords(result->value), 100)));
      if (magnitudeOf(result->value) > kSignOfDivergence * std::max(1.0, magnitudeOf(original.value)))
        doubt(fmt::format("it may have diverged: {}, and the original has {}", shortened(inWords(*result), 100),
                          shortened(valueInWords(original.value), 100)));
    }
    for (const NamedResult& result : record_.results)
      take(result.name, result);
  }

  /// What holds for the original too is no news about this case.
  void takeHints() {
    const auto isNews = [](const std::string& text, const Strings& known) {
      return !anyOf(known, [&](const std::string& other) {
        return withoutNumbers(replaced(other, "-", "")) == withoutNumbers(replaced(text, "-", ""));
      });
    };
    for (const std::string& hint : record_.hints)
      if (isNews(hint, control_.hints) || record_.job.subject.path == study_.like)
        report_.hints.push_back(hint);
    for (const Caveat& caveat : record_.caveats) {
      const auto isAlike = [&](const Caveat& other) { return other.code == caveat.code; };
      const bool isAboutItsRun = holds(kDoubtsAboutARun, caveat.code);
      if (!isAboutItsRun && anyOf(control_.caveats, isAlike))
        continue;
      if (caveat.code == "missing_time")
        fail(caveat.text);
      else if (caveat.code == "missing_values")
        fail("its data is not finite: " + caveat.text);
      else if (caveat.severity == Severity::Doubt && report_.status == CaseStatus::Ok)
        doubt(caveat.text);
      else
        report_.hints.push_back(caveat.text);
    }
    report_.caveats = record_.caveats;
  }

  bool boundsDiffer() const {
    constexpr double kShareOfSize = 0.01;
    const std::vector<double>& original = control_.bounds;
    return original.size() == 6 && record_.bounds.size() == 6 &&
           !areClose(record_.bounds, original,
                     kShareOfSize *
                         std::hypot(original[1] - original[0], original[3] - original[2], original[5] - original[4]));
  }

  const Study& study_;
  const CaseRecord& record_;
  const CaseRecord& control_;
  CaseReport report_;
  bool isFileCase_ = !fs::is_directory(record_.job.subject.path);
};

} // namespace

Strings movedValues(const std::vector<NamedResult>& before, const std::vector<NamedResult>& after) {
  double largest = 0;
  for (const NamedResult& old : before)
    largest = std::max(largest, magnitudeOf(old.value));
  Strings moved;
  for (const NamedResult& old : before)
    if (const NamedResult* now = resultNamed(after, old.name);
        now &&
        !areClose(old.value, now->value, kRelativeTolerance * magnitudeOf(old.value) + kNoiseBesideLargest * largest))
      moved.push_back(fmt::format("{} {} → {}", old.name, shortened(valueInWords(old.value), 100),
                                  shortened(valueInWords(now->value, now->unit), 100)));
  return moved;
}

std::string faultOfControl(const Study& study, const CaseRecord& control) {
  if (!control.error.empty())
    return "it failed: " + control.error;
  Strings faults = movedValues(study.recorded, control.results);
  for (const NamedResult& recorded : study.recorded)
    if (!resultNamed(control.results, recorded.name))
      faults.push_back("it gave no " + recorded.name);
  return listed(faults, 6);
}

CaseReport judgeCase(const Study& study, const CaseRecord& record, const CaseRecord& control) {
  return CaseJudge(study, record, control).run();
}

} // namespace pvmcp
