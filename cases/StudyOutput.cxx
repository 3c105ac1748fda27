#include "cases/StudyOutput.h"

#include "cases/OwnFiles.h"

#include <regex>

namespace pvmcp {
namespace {

constexpr std::size_t kMostComponents = 9;
constexpr std::size_t kMostOnASheet = 200;

using Cells = std::vector<std::pair<std::string, JsonValue>>;

/// A longer list or a table has no place in a row, and stays in the case's case.json.
void addCells(Cells& cells, const std::string& name, const JsonValue& value) {
  if (value.is_object())
    for (const auto& [key, part] : value.items())
      addCells(cells, name + "_" + key, part);
  else if (!value.is_array())
    cells.emplace_back(name, value);
  else if (value.size() <= kMostComponents)
    for (std::size_t i = 0; i < value.size(); ++i)
      addCells(cells,
               name + "_" + (value.size() == 3 && value[i].is_number() ? std::string(1, "xyz"[i]) : std::to_string(i)),
               value[i]);
}

/// An apostrophe keeps a spreadsheet from taking text for a formula, a number or a date.
std::string textCell(const std::string& text) {
  static const std::regex converted(
      R"(^\s*([-+=@\t]|[\d.,:/ %-]+$|[\d.]+e[-+]?\d+$|(true|false)$|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[- ]?\d+$))",
      std::regex::icase);
  const std::string cell = (std::regex_search(shortened(text, 100), converted) ? "'" : "") + text;
  return cell.find_first_of(",;\"\r\n") == std::string::npos ? cell : '"' + replaced(cell, "\"", "\"\"") + '"';
}

std::string cellOf(const JsonValue& value) {
  return value.is_string()    ? textCell(value)
         : value.is_boolean() ? dump(value == true ? 1 : 0)
         : value.is_null()    ? ""
                              : dump(value);
}

struct TableColumn {
  std::string name;
  std::string unit;
  std::vector<JsonValue> cells;
  std::string result; ///< The one that it is a value of, if any.
};

/// The inputs, then the results. A name that is taken gets a number, and a result's own comes before an input's.
std::vector<TableColumn> columnsOf(const std::vector<CaseReport>& cases, const std::vector<NamedResult>& originals,
                                   bool withInputs) {
  std::vector<TableColumn> columns;
  std::set<std::string> taken{"case", "status", "note"};
  const auto add = [&](const std::string& name, const std::string& unit, const auto& valueOf,
                       const std::string& result) {
    std::map<std::string, std::size_t> places;
    for (std::size_t row = 0; row < cases.size(); ++row) {
      Cells cells;
      if (const JsonValue value = valueOf(cases[row]); !value.is_null())
        addCells(cells, name, value);
      for (const auto& [cellName, value] : cells) {
        if (places.try_emplace(cellName, columns.size()).second) {
          std::string free = cellName;
          for (int number = 2; !taken.insert(free).second; ++number)
            free = fmt::format("{} ({})", cellName, number);
          columns.push_back({free, unit, std::vector<JsonValue>(cases.size()), result});
        }
        columns[places[cellName]].cells[row] = value;
      }
    }
  };
  for (const NamedResult& one : originals) {
    const auto errorOf = [&](const CaseReport& report) {
      const double* error = report.results.contains(one.name) ? findIn(report.uncertainties, one.name) : nullptr;
      return error ? JsonValue(*error) : JsonValue();
    };
    if (!one.isFile())
      add(
          one.name, one.unit, [&](const CaseReport& report) { return member(report.results, one.name.c_str()); },
          one.name);
    add(one.name + "_uncertainty", one.unit, errorOf, "");
  }
  const auto results = static_cast<std::ptrdiff_t>(columns.size());
  const JsonValue inputs = withInputs && !cases.empty() ? cases[0].inputs : JsonValue::object();
  for (const auto& input : inputs.items())
    add(
        input.key(), "", [&](const CaseReport& report) { return member(report.inputs, input.key().c_str()); }, "");
  std::rotate(columns.begin(), columns.begin() + results, columns.end());
  return columns;
}

/// As `paraview_post.study.trends` takes them. Null if there is nothing to plot.
JsonValue trendsOf(const std::vector<CaseReport>& cases, const std::vector<NamedResult>& originals,
                   const Sweep& sweep) {
  JsonValue columns = JsonValue::array();
  for (const TableColumn& column :
       sweep.input.empty() ? std::vector<TableColumn>() : columnsOf(cases, originals, false)) {
    JsonValue rows = JsonValue::array();
    for (std::size_t row = 0; row < cases.size(); ++row)
      if (const double* error = findIn(cases[row].uncertainties, column.result);
          column.cells[row].is_number() && cases[row].inputs[sweep.input].is_number())
        rows.push_back({cases[row].inputs[sweep.input], column.cells[row], error ? *error : 0,
                        cases[row].status == CaseStatus::Ok});
    if (rows.size() > 2 && !column.result.empty())
      columns.push_back({{"name", column.name}, {"unit", column.unit}, {"rows", rows}});
  }
  const JsonValue dimension = sweep.dimension ? JsonValue(*sweep.dimension) : JsonValue();
  return columns.empty() ? JsonValue()
                         : JsonValue{{"input", sweep.input}, {"columns", columns}, {"dimension", dimension}};
}

} // namespace

std::string tableOf(const std::vector<CaseReport>& cases, const std::vector<NamedResult>& originals) {
  const std::vector<TableColumn> columns = columnsOf(cases, originals, true);
  Strings headings{"case"};
  for (const TableColumn& column : columns)
    headings.push_back(textCell(column.unit.empty() ? column.name : column.name + " [" + column.unit + "]"));
  std::string table = join(headings, ",") + ",status,note\n";
  for (std::size_t row = 0; row < cases.size(); ++row) {
    table += textCell(cases[row].subject.name);
    for (const TableColumn& column : columns)
      table += "," + cellOf(column.cells[row]);
    table += fmt::format(",{},{}\n", wordFor(cases[row].status),
                         textCell(replaced(trimmed(cases[row].error + " " + join(cases[row].hints, " ")), "\n", " ")));
  }
  // Excel reads UTF-8 only after a byte order mark.
  const bool isAscii = allOf(table, [](unsigned char byte) { return byte < 0x80; });
  return (isAscii ? "" : "\xEF\xBB\xBF") + table;
}

Strings drawSheets(const Study& study, const std::vector<CaseReport>& cases, const std::vector<NamedResult>& originals,
                   const Sweep& sweep, Workers& workers, const std::function<void()>& whileWaiting) {
  const fs::path folder = study.folder / "sheets";
  const std::size_t count = std::min(cases.size(), kMostOnASheet);
  Strings sheets;
  JsonValue tilesByName = JsonValue::object();
  std::string versions;
  for (const NamedResult& figure : originals) {
    JsonValue tiles = JsonValue::array();
    bool hasPicture = false;
    for (std::size_t i = 0; i < count && figure.isFigure(); ++i) {
      const CaseReport& one = cases[i * (cases.size() - 1) / std::max<std::size_t>(count - 1, 1)];
      const std::string file = textOf(one.results, figure.name);
      const auto status = file.empty() ? std::nullopt : platform::statusOf(previewOf(file));
      const std::string time = one.timeShown ? fmt::format(", t = {:g}", *one.timeShown) : "";
      tiles.push_back({one.subject.name + time + (one.status == CaseStatus::Ok ? "" : " (" + wordFor(one.status) + ")"),
                       status ? previewOf(file).string() : ""});
      versions += status ? fmt::format("{}.{} ", status->seconds, status->nanoseconds) : "";
      hasPicture = hasPicture || status;
    }
    if (!hasPicture)
      continue;
    const std::string name =
        endsWith(figure.name, ".png") && figure.name != "trends.png" ? figure.name : figure.name + ".png";
    sheets.push_back((folder / name).string());
    tilesByName[name] = tiles;
  }
  const JsonValue trends = trendsOf(cases, originals, sweep);
  if (!trends.is_null())
    sheets.push_back((folder / "trends.png").string());
  const std::string key = fmt::to_string(hashOf(dump(tilesByName) + dump(trends) + versions));
  const auto exists = [](const std::string& sheet) { return fs::exists(sheet); };
  if (readFileIfThere(folder / ".drawn") == key && allOf(sheets, exists))
    return sheets;
  if (sheets.empty() && !fs::exists(folder))
    return sheets;
  const fs::path draft = makeDraftOf(folder);
  Strings names{".drawn"};
  JsonValue request{{"sheets", JsonValue::object()}, {"trends", trends}, {"folder", draft.string()}};
  for (const auto& [name, tiles] : tilesByName.items()) {
    names.push_back(name);
    request["sheets"][(draft / name).string()] = tiles;
  }
  if (!hasOwnFiles(folder) && fs::exists(folder / ".drawn"))
    adoptFiles(folder, names);
  if (!sheets.empty())
    workers.draw(request, whileWaiting);
  writeFile(draft / ".drawn", key);
  publishDraftOf(folder);
  return sheets;
}

std::vector<Strings> tableInWords(const std::vector<CaseReport>& cases,
                                  const std::map<std::string, std::string>& units) {
  std::vector<Strings> rows{{"case"}};
  const JsonValue inputs = cases.empty() ? JsonValue::object() : cases[0].inputs;
  for (const auto& input : inputs.items())
    rows[0].push_back(input.key());
  for (const auto& [name, unit] : units)
    rows[0].push_back(unit.empty() ? name : name + " [" + unit + "]");
  rows[0].emplace_back("status");
  for (const CaseReport& one : cases) {
    Strings& row = rows.emplace_back(Strings{one.subject.name});
    for (const JsonValue& value : one.inputs)
      row.push_back(value.is_null() ? "" : shortened(valueInWords(value), 200));
    for (const auto& [name, unit] : units) {
      NamedResult result{name, member(one.results, name.c_str())};
      if (const double* error = findIn(one.uncertainties, name))
        result.uncertainty = *error;
      row.push_back(one.results.contains(name) ? shortened(valueInWords(result), 200) : "");
    }
    row.push_back(wordFor(one.status));
  }
  return rows;
}

Strings linesOfConvergence(const JsonValue& convergence) {
  Strings lines;
  for (const auto& [name, found] : convergence.items()) {
    std::string line = fmt::format("{} is {} with the mesh", name,
                                   replaced(textOf(found, "verdict"), "too_few", "not known to converge"));
    if (found["order"].is_number())
      line += fmt::format(", at the order {:.2f}, towards {:.6g}", found["order"].get<double>(),
                          found["extrapolated"].get<double>());
    if (found["uncertainty"].is_number())
      line += fmt::format("; the finest has the error ± {:.2g}", found["uncertainty"].get<double>());
    lines.push_back(trimmed(line + ". " + join(found["hints"].get<Strings>(), " ")));
  }
  return lines;
}

Strings linesOfMovedValues(const std::vector<CaseReport>& cases) {
  Strings lines;
  for (const CaseReport& one : cases)
    if (!one.moved.empty())
      lines.push_back(one.subject.name + ": " + listed(one.moved, 6));
  return lines;
}

Strings linesNeedingAttention(const std::vector<CaseReport>& cases) {
  Strings texts;
  Strings names;
  for (const CaseStatus status : {CaseStatus::Failed, CaseStatus::Unchecked, CaseStatus::Ok})
    for (const CaseReport& one : cases) {
      if (one.status != status || !one.needsAttention())
        continue;
      names.push_back(one.subject.name);
      texts.push_back(trimmed((status == CaseStatus::Ok
                                   ? ""
                                   : wordFor(status) + ": " + one.error + (endsWith(one.error, ".") ? " " : ". ")) +
                              join(one.hints, " ")));
    }
  Strings lines;
  for (const std::vector<std::size_t>& group : groupsAlike(texts)) {
    Strings others;
    for (std::size_t i = 1; i < group.size(); ++i)
      others.push_back(names[group[i]]);
    lines.push_back(names[group[0]] + ": " + shortened(texts[group[0]], 700) +
                    (others.empty() ? "" : " Likewise " + listed(others, 12) + "."));
  }
  return lines;
}

} // namespace pvmcp
