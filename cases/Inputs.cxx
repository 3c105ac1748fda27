#include "cases/Inputs.h"

#include <regex>

namespace pvmcp {
namespace {

/// By case. It is null for a case that does not tell, such as one that has failed.
using Column = std::vector<JsonValue>;
using Columns = std::map<std::string, Column>;

constexpr double kLeastRefinement = 1.1; // Of the count of cells. Meshes that were only made anew differ by less.

std::map<JsonValue, std::size_t> countsIn(const Column& column) {
  std::map<JsonValue, std::size_t> counts;
  for (const JsonValue& value : column)
    if (!value.is_null())
      ++counts[value];
  return counts;
}

/// A vector becomes its components, which keep its name if only one of them differs.
void addIfItDiffers(Columns& columns, const std::string& name, const Column& column) {
  const auto counts = countsIn(column);
  if (counts.size() < 2)
    return;
  if (!counts.begin()->first.is_array()) {
    columns[name] = column;
    return;
  }
  Columns components;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    Column parts;
    for (const JsonValue& value : column)
      parts.push_back(value.is_array() && axis < value.size() ? value[axis] : JsonValue());
    if (countsIn(parts).size() > 1)
      components[name + "_" + "xyz"[axis]] = parts;
  }
  for (const auto& [longName, parts] : components)
    columns[components.size() == 1 ? name : longName] = parts;
}

Columns differingSettings(const std::vector<CaseReport>& cases) {
  Columns all;
  for (std::size_t row = 0; row < cases.size(); ++row)
    for (const auto& [name, value] : cases[row].settings.items())
      all.try_emplace(name, cases.size()).first->second[row] = value;
  Columns differing;
  for (const auto& [name, column] : all)
    addIfItDiffers(differing, name, column);
  return differing;
}

/// Each is named by the letters before it, as in aoa_5 or Re100-U0.15. All names must have the same form.
Columns numbersInNames(const std::vector<CaseReport>& cases) {
  static const std::regex number(R"(([A-Za-z]*)(?:[_=](-)|[-_=]?)(\d+(?:\.\d+)?(?:e-?\d+)?))");
  Columns all;
  std::set<std::string> forms;
  for (std::size_t row = 0; row < cases.size(); ++row) {
    const std::string name = shortened(cases[row].subject.name, 200);
    forms.insert(std::regex_replace(name, number, "$1#"));
    for (std::sregex_iterator match(name.begin(), name.end(), number), end; match != end; ++match) {
      std::string label = match->str(1).empty() ? "number" : match->str(1);
      while (!all.try_emplace(label, cases.size()).first->second[row].is_null())
        label += "'";
      all[label][row] = JsonValue::parse(
          match->str(2) + std::regex_replace(match->str(3), std::regex("^0+(?=\\d)"), ""), nullptr, false);
    }
  }
  Columns differing;
  for (const auto& [label, column] : forms.size() == 1 ? all : Columns())
    addIfItDiffers(differing, label, column);
  return differing;
}

/// The one case that has another value than all the others, of which there are at least two.
std::optional<std::size_t> oddOneIn(const Column& column) {
  const auto counts = countsIn(column);
  for (const auto& [value, count] : counts)
    if (counts.size() == 2 && count == 1 && counts.begin()->second + counts.rbegin()->second > 2)
      return static_cast<std::size_t>(std::find(column.begin(), column.end(), value) - column.begin());
  return std::nullopt;
}

/// Whether each value of the first goes with one of the second, as a reference speed does with the inlet's.
bool decides(const Column& first, const Column& second) {
  std::map<JsonValue, JsonValue> partners;
  for (std::size_t row = 0; row < first.size(); ++row)
    if (!first[row].is_null() && !second[row].is_null() &&
        partners.try_emplace(first[row], second[row]).first->second != second[row])
      return false;
  return true;
}

bool isRefinement(const Columns& swept) {
  const auto follows = [](const auto& column) { return column.first == "cells" || column.first == "deltaT"; };
  if (swept.count("cells") == 0 || !allOf(swept, follows))
    return false;
  const auto counts = countsIn(swept.at("cells"));
  const auto isSlight = [](const auto& a, const auto& b) {
    return b.first.template get<double>() < kLeastRefinement * a.first.template get<double>();
  };
  return std::adjacent_find(counts.begin(), counts.end(), isSlight) == counts.end();
}

void doubtOddOne(CaseReport& one, const std::string& name, const Column& column, std::size_t row) {
  const JsonValue usual =
      *findIf(column, [&](const JsonValue& value) { return !value.is_null() && value != column[row]; });
  const std::string text =
      fmt::format("its {} is {}, while all other cases have {}", name, valueInWords(column[row]), valueInWords(usual));
  one.caveats.push_back({"odd_setting", Severity::Doubt, text});
  if (one.status == CaseStatus::Ok)
    std::tie(one.status, one.error) = std::pair(CaseStatus::Unchecked, text);
  else
    one.hints.push_back(text);
}

} // namespace

Sweep findInputs(std::vector<CaseReport>& cases) {
  Columns swept;
  Columns others;
  for (const auto& [name, column] : differingSettings(cases))
    (oddOneIn(column) ? others : swept)[name] = column;
  const bool hasOneShape = allOf(cases, &CaseReport::hasOriginalsBounds);
  const bool isMeshStudy = hasOneShape && isRefinement(swept);
  if (!isMeshStudy)
    others.insert(swept.extract("cells")); // Then it follows from another input, such as a shape.
  if (swept.empty())
    swept = numbersInNames(cases);
  for (const auto& [name, column] : swept.empty() ? Columns() : others)
    if (const std::optional<std::size_t> row = oddOneIn(column); row && name != "cells" && name != "dimension")
      doubtOddOne(cases[*row], name, column, *row);

  // The inputs with the most values come first.
  std::vector<std::pair<std::string, Column>> ranked(swept.begin(), swept.end());
  std::stable_sort(ranked.begin(), ranked.end(), [](const auto& a, const auto& b) {
    return std::pair(countsIn(a.second).size(), a.first == "cells") >
           std::pair(countsIn(b.second).size(), b.first == "cells");
  });
  Sweep sweep;
  const auto follows = [&](const auto& other) { return decides(ranked[0].second, other.second); };
  if (!ranked.empty() && countsIn(ranked[0].second).begin()->first.is_number() && allOf(ranked, follows))
    sweep.input = ranked[0].first;
  for (std::size_t row = 0; row < cases.size(); ++row) {
    if (isMeshStudy && cases[row].settings.contains("dimension"))
      sweep.dimension = cases[row].settings["dimension"];
    for (const Columns* columns : {&swept, &others})
      for (const auto& [name, column] : *columns)
        cases[row].inputs[name] = column[row];
  }
  const auto keyOf = [&](const CaseReport& one) {
    std::vector<std::pair<bool, JsonValue>> key;
    key.reserve(ranked.size());
    for (const auto& [name, column] : ranked)
      key.emplace_back(one.inputs[name].is_null(), one.inputs[name]);
    return key;
  };
  std::stable_sort(cases.begin(), cases.end(),
                   [&](const CaseReport& a, const CaseReport& b) { return keyOf(a) < keyOf(b); });
  return sweep;
}

} // namespace pvmcp
