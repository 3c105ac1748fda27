#pragma once

#include "cases/Inputs.h"
#include "cases/Workers.h"

/// A study's table and its sheets.
namespace pvmcp {

/// A row for each case, and a column for each number or text. `originals` give the columns' order and units.
std::string tableOf(const std::vector<CaseReport>& cases, const std::vector<NamedResult>& originals);
/// One sheet for each figure, and a plot of the results against a swept input, unless they are up to date.
/// Gives their paths.
Strings drawSheets(const Study& study, const std::vector<CaseReport>& cases, const std::vector<NamedResult>& originals,
                   const Sweep& sweep, Workers& workers, const std::function<void()>& whileWaiting);
/// The same table for people: the headings, then a row for each case, with rounded values.
std::vector<Strings> tableInWords(const std::vector<CaseReport>& cases,
                                  const std::map<std::string, std::string>& units);

/// Takes the answer of `post.convergence` for each column.
Strings linesOfConvergence(const JsonValue& convergence);

/// "run_07: lift 12.1 → 13.4", for each case whose values differ from the run before.
Strings linesOfMovedValues(const std::vector<CaseReport>& cases);

/// "run_07 failed: …", for each case that needs attention. Cases with the same words share a line.
Strings linesNeedingAttention(const std::vector<CaseReport>& cases);

} // namespace pvmcp
