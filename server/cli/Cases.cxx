#include "cases/CasePaths.h"
#include "cases/Slurm.h"
#include "cases/StudyOutput.h"
#include "server/cli/Subcommands.h"

#include <iostream>

namespace pvmcp {
namespace {

/// In a log, each state gets a line of its own.
void drawProgressBar(const std::string& task, double fraction) {
  constexpr std::size_t kWidth = 24;
  const bool isLive = platform::writesErrorsToTerminal();
  std::cerr << fmt::format("{}[{:<{}}] {}{}", isLive ? "\r\033[K" : "",
                           std::string(static_cast<std::size_t>(fraction * kWidth), '#'), kWidth, printable(task),
                           isLive && fraction < 1 ? "" : "\n");
}

void printTable(const std::vector<Strings>& rows) {
  std::vector<std::size_t> widths(rows[0].size());
  for (const Strings& row : rows)
    for (std::size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], row[column].size());
  for (const Strings& row : rows) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column)
      line += fmt::format("{:{}}  ", printable(row[column]), widths[column]);
    std::cout << trimmed(line) << '\n';
  }
}

} // namespace

int casesCommand(const CasesRequest& request) {
  Study study = Study::load(plainPath(request.study));
  if (!request.arrayTask.empty()) {
    runArrayTask(study, request.options, request.arrayTask);
    return 0;
  }
  platform::catchTermination();
  const Strings leftOut = addCases(study, request.cases);
  requireFitFolder(study);
  study.save();
  const StudyReport report = runStudy(study, request.options, {drawProgressBar, platform::terminationRequested});
  if (!report.error.empty())
    throw std::runtime_error(report.error);

  printTable(tableInWords(report.cases, report.units));
  std::cout << '\n' << report.summary() << '\n';
  for (const auto& [heading, lines] : {std::pair("", linesNeedingAttention(report.cases)),
                                       {"Moved in ", linesOfMovedValues(report.cases)},
                                       {"", linesOfConvergence(report.convergence)},
                                       {"", report.remarks},
                                       {"", leftOut},
                                       {"Table: ", {report.table}},
                                       {"Sheet: ", report.sheets}})
    for (const std::string& line : lines)
      std::cout << heading << printable(line) << '\n';
  const auto hasFailed = [](const CaseReport& one) { return one.status == CaseStatus::Failed; };
  return anyOf(report.cases, hasFailed) ? 1 : 0;
}

} // namespace pvmcp
