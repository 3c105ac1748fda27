#include "bridge/data/Table.h"

#include "common/platform/Platform.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <stdexcept>
#include <utility>

namespace pvmcp {
namespace {

struct Row {
  std::size_t line;
  Strings cells;

  std::size_t filled() const {
    return cells.size() - static_cast<std::size_t>(std::count(cells.begin(), cells.end(), ""));
  }
};
using Rows = std::vector<Row>;
using Repairs = std::set<std::string>;

[[noreturn]] void refuse(const Row& row, const std::string& fault) {
  throw std::invalid_argument(fmt::format("line {} {}", row.line, fault));
}

std::string decoded(std::string bytes, Repairs& repairs) {
  if (!isUtf8(bytes)) {
    const std::string encoding =
        startsWith(bytes, "\xFF\xFE") || startsWith(bytes, "\xFE\xFF") ? "UTF-16" : "Windows-1252";
    std::optional<std::string> text = platform::toUtf8(std::move(bytes), encoding);
    if (!text)
      throw std::invalid_argument("it is text neither in UTF-8 nor in " + encoding + "; save it as CSV in UTF-8");
    repairs.insert("not UTF-8, so read as " + encoding);
    bytes = std::move(*text);
  }
  if (contains(bytes, {"\0", 1}))
    throw std::invalid_argument("it holds binary data, not a text table; save it as CSV");
  const auto substitute = [&](std::string_view from, std::string_view to, const char* repair) {
    if (contains(bytes, from))
      repairs.insert(repair);
    bytes = replaced(std::move(bytes), from, to);
  };
  substitute("\uFEFF", "", "a byte order mark");
  substitute("\r\n", "\n", "line ends");
  substitute("\r", "\n", "line ends");
  substitute("\x1A", "", "an end-of-file mark");
  substitute("\u00A0", " ", "no-break spaces");
  substitute("\u202F", " ", "no-break spaces");
  substitute("\u2212", "-", "typographic minus signs");
  return bytes;
}

Rows parse(std::string_view text, char delimiter, Repairs& repairs) {
  Rows rows;
  Row row{1, {}};
  std::string cell;
  std::size_t line = 1;
  bool quoted = false;
  for (std::size_t at = 0; at <= text.size(); ++at) {
    const char c = at < text.size() ? text[at] : '\n';
    line += c == '\n' ? 1 : 0;
    if (c == '"' && quoted && text.substr(at + 1, 1) == "\"") {
      cell += text[++at];
    } else if (c == '"' && (quoted || trimmed(cell).empty())) {
      quoted = !quoted;
    } else if ((quoted && at < text.size()) || (c != delimiter && c != '\n')) {
      cell += c;
    } else {
      if (delimiter != ' ' || !cell.empty())
        row.cells.push_back(trimmed(cell));
      if (!cell.empty() && row.cells.back() != cell)
        repairs.insert("padding");
      cell.clear();
      if (c != '\n')
        continue;
      if (row.filled() > 0)
        rows.push_back(std::move(row));
      else if (at < text.size())
        repairs.insert("empty rows");
      row = {line, {}};
    }
  }
  if (quoted)
    repairs.insert("an unclosed quote");
  return rows;
}

/// The most common number of cells in a row, and how many rows have it.
std::pair<std::size_t, std::size_t> usualWidth(const Rows& rows) {
  std::map<std::size_t, std::size_t> counts;
  for (const Row& row : rows)
    ++counts[row.cells.size()];
  std::pair<std::size_t, std::size_t> best{0, 0};
  for (const auto& count : counts)
    best = count.second >= best.second || best.first == 1 ? std::pair<std::size_t, std::size_t>(count) : best;
  return best;
}

bool isPlainNumber(const std::string& text) {
  std::string_view rest = text;
  const auto skip = [&](std::string_view characters, std::size_t most) {
    const std::size_t count = std::min({rest.find_first_not_of(characters), rest.size(), most});
    rest.remove_prefix(count);
    return count;
  };
  const auto skipDigits = [&] { return skip("0123456789", rest.size()); };
  skip("+-", 1);
  if (const std::string word = lowerCase(std::string(rest)); word == "nan" || word == "inf" || word == "infinity")
    return true;
  std::size_t digits = skipDigits();
  if (skip(".", 1) != 0)
    digits += skipDigits();
  if (skip("eE", 1) != 0) {
    skip("+-", 1);
    if (skipDigits() == 0)
      return false;
  }
  return digits != 0 && rest.empty();
}

/// The number in plain form, if that is what the text is where `mark` is the decimal mark.
std::optional<std::string> asNumber(const std::string& text, char mark) {
  const std::size_t wholeEnd = std::min(text.find_first_of({mark, 'e', 'E'}), text.size());
  const std::string groupMarks = mark == '.' ? ", '" : ". '";
  std::string plain;
  std::optional<std::size_t> lastGroup;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (at >= wholeEnd || !contains(groupMarks, text.substr(at, 1))) {
      if (text[at] == '.' && mark != '.')
        return std::nullopt;
      plain += text[at] == mark ? '.' : text[at];
      continue;
    }
    const std::string lead = text.substr(0, at).substr(std::min(text.find_first_not_of("+-"), at));
    if (lastGroup ? at - *lastGroup != 4 : lead.empty() || lead.size() > 3 || lead[0] == '0')
      return std::nullopt;
    lastGroup = at;
  }
  return (!lastGroup || wholeEnd - *lastGroup == 4) && isPlainNumber(plain) ? std::optional(plain) : std::nullopt;
}

bool isNumber(const std::string& text) {
  return asNumber(text, '.') || asNumber(text, ',');
}

bool isMissing(const std::string& text) {
  return text.empty() ||
         contains(" na n/a #n/a #div/0! #value! #num! #ref! #name? null none - – — ? ", " " + lowerCase(text) + " ");
}

char chooseDelimiter(std::string_view text) {
  char best = ',';
  std::size_t bestRows = 0;
  // On a tie the comma loses, since it may be a decimal mark. Spaces count only where nothing else does.
  for (const char candidate : {'\t', ';', '|', ',', ' '}) {
    Repairs ignored;
    const Rows rows = parse(text.substr(0, 1U << 16U), candidate, ignored);
    const auto [width, count] = usualWidth(rows);
    const bool isOneColumn =
        candidate == ' ' && std::all_of(rows.begin() + (rows.empty() ? 0 : 1), rows.end(),
                                        [](const Row& row) { return !isNumber(row.cells.back()); });
    if (width > 1 && 2 * count >= rows.size() && count > bestRows &&
        (candidate != ' ' || (bestRows == 0 && !isOneColumn))) {
      best = candidate;
      bestRows = count;
    }
  }
  return best;
}

/// Drops comments, and the titles and notes around the table. Leaves the header first, and no ragged row.
void isolateTable(Rows& rows, Repairs& repairs) {
  std::size_t width = usualWidth(rows).first;
  std::size_t fullest = 0;
  for (const Row& row : rows)
    fullest = std::max(fullest, row.cells.size() == width ? row.filled() : 0);
  const auto hasNumber = [](const Row& row) { return std::any_of(row.cells.begin(), row.cells.end(), isNumber); };
  const auto isFull = [&](const Row& row) {
    return row.filled() + 1 >= fullest && row.filled() >= std::min<std::size_t>(fullest, 2);
  };

  auto header = std::find_if(rows.begin(), rows.end(), isFull);
  const auto data =
      std::find_if(header, rows.end(), [&](const Row& row) { return row.filled() >= fullest && hasNumber(row); });
  for (auto row = header; data != rows.end() && row != data; ++row)
    if (row->filled() > header->filled() || (fullest == 1 && row + 1 == data))
      header = row;
  if (header != rows.begin())
    repairs.insert(counted(static_cast<std::size_t>(header - rows.begin()), "line") + " above the header left out");
  rows.erase(rows.begin(), header);
  if (rows.size() < 2)
    throw std::invalid_argument("it has no rows of data");

  const auto comments = std::remove_if(rows.begin() + 1, rows.end(),
                                       [&](const Row& row) { return startsWith(row.cells[0], "#") && !isFull(row); });
  if (comments != rows.end())
    repairs.insert("comment lines left out");
  rows.erase(comments, rows.end());
  while (rows.size() > 2 && fullest > 1 && rows.back().filled() == 1 && !hasNumber(rows.back())) {
    repairs.insert(fmt::format("the note on line {} left out", rows.back().line));
    rows.pop_back();
  }

  width = rows[0].cells.size();
  for (Row& row : rows) {
    while (row.cells.size() > width && row.cells.back().empty())
      row.cells.pop_back();
    if (row.cells.size() > width)
      refuse(row,
             fmt::format(
                 "has {} where the header has {}; quote the values that hold the separator, or save with semicolons",
                 counted(row.cells.size(), "value"), width));
    if (row.cells.size() < width)
      repairs.insert("short rows filled up");
    row.cells.resize(width);
  }
}

void dropUnitsAndTotals(Rows& rows, Repairs& repairs) {
  if (rows.size() > 3 && contains(" total totals sum ", " " + lowerCase(rows.back().cells[0]) + " ")) {
    repairs.insert(fmt::format("the totals on line {} left out", rows.back().line));
    rows.pop_back();
  }
  if (rows.size() < 3 || rows[1].cells.size() < 2 || std::any_of(rows[1].cells.begin(), rows[1].cells.end(), isNumber))
    return;
  const Strings& units = rows[1].cells;
  bool areUnits = std::all_of(units.begin(), units.end(), isMissing);
  for (std::size_t column = 0; column < units.size(); ++column)
    areUnits = areUnits || (!isMissing(units[column]) && isNumber(rows[2].cells[column]));
  if (areUnits) {
    repairs.insert(fmt::format("the units on line {} left out: {}", rows[1].line, listed(units, 12)));
    rows.erase(rows.begin() + 1);
  }
}

char chooseDecimalMark(const Rows& rows, char delimiter) {
  const Row* point = nullptr;
  const Row* comma = nullptr;
  std::optional<std::pair<const Row*, std::string>> ambiguous;
  for (const Row& row : rows)
    for (const std::string& cell : row.cells) {
      const auto withPoint = asNumber(cell, '.');
      const auto withComma = asNumber(cell, ',');
      point = withPoint && !withComma ? &row : point;
      comma = withComma && !withPoint ? &row : comma;
      // Among commas and tabs, "1.234" is what programs write.
      if (withPoint && withComma && withPoint != withComma && !ambiguous && (contains(cell, ",") || delimiter == ';'))
        ambiguous = {&row, cell};
    }
  if (point && comma)
    refuse(*comma,
           fmt::format("has a decimal comma, and line {} a decimal point; set decimal to point or comma", point->line));
  if (!point && !comma && ambiguous)
    refuse(*ambiguous->first, "has " + ambiguous->second +
                                  ", which may hold a decimal mark or a thousands mark; set decimal to point or comma");
  return comma ? ',' : '.';
}

void cleanColumn(Rows& rows, std::size_t column, char mark, Repairs& repairs) {
  std::size_t numbers = 0;
  const Row* odd = nullptr;
  for (auto row = rows.begin() + 1; row != rows.end(); ++row) {
    if (asNumber(row->cells[column], mark))
      ++numbers;
    else if (!isMissing(row->cells[column]) && !odd)
      odd = &*row;
  }
  if (odd && 2 * numbers >= rows.size())
    repairs.insert(fmt::format("column {} is text because of '{}' on line {}", rows[0].cells[column],
                               shortened(odd->cells[column], 30), odd->line));
  if (odd)
    return;
  for (auto row = rows.begin() + 1; row != rows.end(); ++row) {
    const std::string number = asNumber(row->cells[column], mark).value_or("nan");
    if (number != row->cells[column])
      repairs.insert(number == "nan" ? "missing values are NaN" : mark == ',' ? "decimal commas" : "thousands marks");
    row->cells[column] = number;
  }
}

std::string toCsv(const Rows& rows, const std::vector<std::size_t>& columns, Repairs& repairs) {
  std::string csv;
  for (const Row& row : rows) {
    for (const std::size_t column : columns) {
      // ParaView's reader knows no escape for a quote or a line end in a cell.
      const std::string cell = replaced(replaced(row.cells[column], "\"", "'"), "\n", " ");
      if (cell != row.cells[column])
        repairs.insert("quotes and line ends in cells replaced");
      csv += contains(cell, ",") ? '"' + cell + '"' : cell;
      csv += column == columns.back() ? '\n' : ',';
    }
  }
  return csv;
}

} // namespace

CleanTable cleanTable(std::string bytes, DecimalMark decimal) {
  Repairs repairs;
  const std::string text = decoded(std::move(bytes), repairs);
  const char delimiter = chooseDelimiter(text);
  if (delimiter != ',')
    repairs.insert(delimiter == '\t'  ? "tabs"
                   : delimiter == ' ' ? "spaces"
                                      : std::string("'") + delimiter + "' as separator");
  Rows rows = parse(text, delimiter, repairs);
  if (rows.empty())
    throw std::invalid_argument("it is empty");
  if (repairs.count("an unclosed quote") != 0)
    refuse(rows.back(), "opens a quote that never closes");
  isolateTable(rows, repairs);
  dropUnitsAndTotals(rows, repairs);

  const char mark = decimal == DecimalMark::Auto    ? chooseDecimalMark(rows, delimiter)
                    : decimal == DecimalMark::Comma ? ','
                                                    : '.';
  const Strings first = rows[0].cells;
  if (std::all_of(first.begin(), first.end(), [](const std::string& cell) { return cell.empty() || isNumber(cell); })) {
    repairs.insert("no header, so the columns are numbered");
    rows.insert(rows.begin(), {0, Strings(first.size())});
  }
  std::vector<std::size_t> columns;
  std::set<std::string> names;
  for (std::size_t column = 0; column < first.size(); ++column) {
    if (std::all_of(rows.begin(), rows.end(), [&](const Row& row) { return row.cells[column].empty(); })) {
      repairs.insert("empty columns left out");
      continue;
    }
    std::string& name = rows[0].cells[column];
    if (name.empty() || !names.insert(name).second) {
      name = fmt::format("{} {}", name.empty() ? "Column" : name, column + 1);
      repairs.insert("columns without a name of their own are numbered");
    }
    cleanColumn(rows, column, mark, repairs);
    columns.push_back(column);
  }
  std::string csv = toCsv(rows, columns, repairs);
  return {std::move(csv), {repairs.begin(), repairs.end()}};
}

} // namespace pvmcp
