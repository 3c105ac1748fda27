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

} // namespace

std::string tableOf(const std::vector<CaseReport>& cases, const std::vector<NamedResult>& originals) {
  Strings columns;
  Strings headings{"case"};
  std::vector<std::map<std::string, JsonValue>> rows(cases.size());
  for (const NamedResult& original : originals)
    for (std::size_t row = 0; row < cases.size() && !original.isFile(); ++row) {
      Cells cells;
      if (cases[row].results.contains(original.name))
        addCells(cells, original.name, cases[row].results[original.name]);
      for (const auto& [name, value] : cells) {
        if (std::count(columns.begin(), columns.end(), name) == 0) {
          columns.push_back(name);
          headings.push_back(textCell(original.unit.empty() ? name : name + " [" + original.unit + "]"));
        }
        rows[row][name] = value;
      }
    }
  std::string table = join(headings, ",") + ",status,note\n";
  for (std::size_t row = 0; row < cases.size(); ++row) {
    table += textCell(cases[row].subject.name);
    for (const std::string& name : columns)
      table += "," + cellOf(rows[row][name]);
    table += fmt::format(",{},{}\n", wordFor(cases[row].status),
                         textCell(replaced(trimmed(cases[row].error + " " + join(cases[row].hints, " ")), "\n", " ")));
  }
  // Excel reads UTF-8 only after a byte order mark.
  const bool isAscii = std::all_of(table.begin(), table.end(), [](unsigned char byte) { return byte < 0x80; });
  return (isAscii ? "" : "\xEF\xBB\xBF") + table;
}

Strings drawSheets(const Study& study, const std::vector<CaseReport>& cases, const std::vector<NamedResult>& originals,
                   Workers& workers, const std::function<void()>& whileWaiting) {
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
      tiles.push_back({one.subject.name + (one.status == CaseStatus::Ok ? "" : " (" + wordFor(one.status) + ")"),
                       status ? previewOf(file).string() : ""});
      versions += status ? fmt::format("{}.{} ", status->seconds, status->nanoseconds) : "";
      hasPicture = hasPicture || status;
    }
    if (!hasPicture)
      continue;
    const std::string name = endsWith(figure.name, ".png") ? figure.name : figure.name + ".png";
    sheets.push_back((folder / name).string());
    tilesByName[name] = tiles;
  }
  const std::string key = fmt::to_string(hashOf(dump(tilesByName) + versions));
  const auto exists = [](const std::string& sheet) { return fs::exists(sheet); };
  if (readFileIfThere(folder / ".drawn") == key && std::all_of(sheets.begin(), sheets.end(), exists))
    return sheets;
  if (sheets.empty() && !fs::exists(folder))
    return sheets;
  const fs::path draft = makeDraftOf(folder);
  Strings names{".drawn"};
  JsonValue request{{"sheets", JsonValue::object()}};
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
  for (const auto& [name, unit] : units)
    rows[0].push_back(unit.empty() ? name : name + " [" + unit + "]");
  rows[0].emplace_back("status");
  for (const CaseReport& one : cases) {
    Strings& row = rows.emplace_back(Strings{one.subject.name});
    for (const auto& [name, unit] : units)
      row.push_back(one.results.contains(name) ? shortened(valueInWords(one.results[name]), 200) : "");
    row.push_back(wordFor(one.status));
  }
  return rows;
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
