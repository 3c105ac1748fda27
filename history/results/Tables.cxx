#include "history/results/Tables.h"

#include "common/Files.h"

#include <fstream>

namespace pvmcp {
namespace {

constexpr std::size_t kMostRowsShown = 30;
constexpr std::size_t kMostColumnsShown = 20;

std::vector<Strings> rowsOfFile(const fs::path& path, char separator) {
  std::string text(std::size_t{1} << 16U, '\0');
  text.resize(static_cast<std::size_t>(std::ifstream(path).read(text.data(), std::streamsize{1} << 16U).gcount()));
  std::vector<Strings> rows{{""}};
  bool isQuoted = false;
  for (std::size_t at = startsWith(text, "\xEF\xBB\xBF") ? 3 : 0; at < text.size(); ++at) {
    if (text[at] == '"' && !(isQuoted && text[at + 1] == '"'))
      isQuoted = !isQuoted;
    else if (text[at] == '\n' && !isQuoted)
      rows.push_back({""});
    else if (text[at] == separator && !isQuoted)
      rows.back().emplace_back();
    else if (text[at] != '\r')
      rows.back().back() += text[text[at] == '"' ? ++at : at];
  }
  if (rows.back() == Strings{""})
    rows.pop_back();
  for (Strings& row : rows)
    for (std::string& cell : row) {
      const JsonValue number = JsonValue::parse(cell, nullptr, false);
      cell = number.is_number_float() ? valueInWords(number) : shortened(cell, 200);
    }
  return rows;
}

} // namespace

std::vector<Strings> rowsOf(const NamedResult& result) {
  if (!result.rows.empty())
    return result.rows;
  std::vector<Strings> rows;
  if (const std::string kind = lowerCase(fs::path(result.path).extension().string()); kind == ".csv" || kind == ".tsv")
    rows = rowsOfFile(result.path, kind == ".csv" ? ',' : '\t');
  if (isTable(result.value))
    for (const auto& [name, column] : result.value.items()) {
      rows.resize(1 + std::min(column.size(), kMostRowsShown + 1));
      for (std::size_t row = 0; row < rows.size(); ++row)
        rows[row].push_back(row == 0 ? name : shortened(valueInWords(column[row - 1]), 200));
    }
  if (rows.size() > 1 + kMostRowsShown) {
    rows.resize(1 + kMostRowsShown);
    rows.push_back({"…"});
  }
  for (Strings& row : rows)
    if (row.size() > kMostColumnsShown)
      *row.erase(row.begin() + kMostColumnsShown, row.end() - 1) = "…";
  return rows;
}

} // namespace pvmcp
