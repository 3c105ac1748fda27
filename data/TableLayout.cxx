#include "data/TableLayout.h"

#include "data/Cells.h"

#include <algorithm>
#include <map>
#include <stdexcept>

namespace pvmcp {
namespace {

constexpr std::size_t kRowsSampled = 500;

using Rows = std::vector<Row>;

struct Sample {
  Rows rows;
  Rows comments;

  Sample(std::string_view text, char delimiter) {
    Repairs ignored;
    RowReader reader(text, delimiter, ignored);
    for (Row row; rows.size() < kRowsSampled && reader.next(row);)
      if (!row.isComment || comments.size() < 10 * kRowsSampled)
        (row.isComment ? comments : rows).push_back(row);
  }
};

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

bool hasValue(const Row& row) {
  return std::any_of(row.cells.begin(), row.cells.end(), isValue);
}

/// As in "0.1<tab>1 2 3", where a tab only sets groups apart.
bool hasSpacedNumbers(const Row& row) {
  const Strings parts = cellsOf(row.text, ' ');
  return !std::all_of(row.cells.begin(), row.cells.end(), isValue) && parts.size() > row.cells.size() &&
         std::all_of(parts.begin(), parts.end(), isValue);
}

char chooseDelimiter(std::string_view text) {
  char best = ',';
  std::size_t bestRows = 0;
  // On a tie the comma loses, since it may be a decimal mark. Spaces count only where nothing else does.
  for (const char candidate : {'\t', ';', '|', ',', ' '}) {
    const Rows rows = Sample(text.substr(0, 1U << 20U), candidate).rows;
    const auto [width, count] = usualWidth(rows);
    if (width < 2 || 2 * count < rows.size() || count <= bestRows ||
        (candidate == '\t' && hasSpacedNumbers(rows[rows.size() / 2])))
      continue;
    const auto endsInValue = [](const Row& row) { return isValue(row.cells.back()); };
    if (candidate != ' ' ||
        (bestRows == 0 && std::any_of(rows.begin() + (rows.size() > 1 ? 1 : 0), rows.end(), endsInValue))) {
      best = candidate;
      bestRows = count;
    }
  }
  return best;
}

/// The header, or the first row of data: whatever is above is a title.
Rows::const_iterator findTop(const Rows& rows) {
  const std::size_t width = usualWidth(rows).first;
  std::size_t fullest = 0;
  for (const Row& row : rows)
    fullest = std::max(fullest, row.cells.size() == width ? row.filled() : 0);
  auto top = std::find_if(rows.begin(), rows.end(), [&](const Row& row) {
    return (row.filled() + 1 >= fullest && row.filled() >= std::min<std::size_t>(fullest, 2)) ||
           (row.cells.size() == width && hasValue(row));
  });
  const auto data =
      std::find_if(top, rows.end(), [&](const Row& row) { return row.cells.size() == width && hasValue(row); });
  for (auto row = top; data != rows.end() && row != data; ++row)
    if (row->filled() > top->filled() || (fullest == 1 && row + 1 == data))
      top = row;
  return top;
}

/// Whether it has numbers where the next row has, other than years or a count, which can well be names.
bool looksLikeData(const Row& row, const Row* next) {
  if (!hasValue(row) || std::all_of(row.cells.begin(), row.cells.end(),
                                    [](const std::string& cell) { return isValue(cell) || isMissing(cell); }))
    return hasValue(row);
  Strings numbers;
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    if (!next || i >= next->cells.size() ||
        (isValue(row.cells[i]) != isValue(next->cells[i]) && !isMissing(row.cells[i]) && !isMissing(next->cells[i])))
      return false;
    if (isValue(row.cells[i]))
      numbers.push_back(row.cells[i]);
  }
  const auto isYear = [](const std::string& number) {
    return number.size() == 4 && (startsWith(number, "19") || startsWith(number, "20")) && !contains(number, ".");
  };
  const bool isCount =
      numbers.size() > 1 && ((numbers[0] == "0" && numbers[1] == "1") || (numbers[0] == "1" && numbers[1] == "2"));
  return !isCount && !std::all_of(numbers.begin(), numbers.end(), isYear);
}

/// The first way to split a line that gives one of these numbers of names. None if no way does.
Strings namesIn(std::string_view line, char delimiter, std::size_t columns, std::size_t components) {
  Strings withUnits; // "T (K)" is one name.
  for (const std::string& word : cellsOf(line, ' '))
    if (!withUnits.empty() && isUnit(word) && contains("([", word.substr(0, 1)))
      withUnits.back() += " " + word;
    else
      withUnits.push_back(word);
  Strings padded = cellsOf(replaced(std::string(line), "  ", "\t"), '\t');
  padded.erase(std::remove(padded.begin(), padded.end(), ""), padded.end());
  for (const Strings& names : {cellsOf(line, delimiter), cellsOf(line, ' '), withUnits, padded, cellsOf(line, ',')})
    if (names.size() == columns || names.size() == components)
      return names;
  return {};
}

std::string withoutMark(const Row& comment, char delimiter) {
  const std::string text = trimmed(comment.text);
  const bool isPartOfAName = text.size() > 1 && delimiter != ' ' &&
                             (text[1] == delimiter || (text[0] == '%' && text[1] != ' ' && text[1] != '%'));
  return isPartOfAName ? text : trimmed(text.substr(std::min(text.find_first_not_of("#%"), text.size())));
}

Strings namesInComments(const Rows& comments, const TableLayout& layout, std::size_t components) {
  Strings lines;
  for (auto comment = comments.rbegin(); comment != comments.rend() && lines.size() < 2; ++comment)
    if (const std::string text = withoutMark(*comment, layout.delimiter);
        comment->line < layout.firstLine && !words(text).empty())
      lines.push_back(text);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    Strings names = namesIn(lines[i], layout.delimiter, layout.columns.size(), components);
    const bool areUnits = i + 1 < lines.size() && std::all_of(names.begin(), names.end(), [](const std::string& name) {
                            return isUnit(name) && name.size() > 2;
                          });
    if (names.empty() || areUnits || contains(lines[i], " : ") || contains(lines[i], " = ") ||
        std::all_of(names.begin(), names.end(), isValue))
      continue;
    if (i == 1 && names.size() > 1 && isNumber(names[1]) &&
        words(lines[0]).size() == 1) { // OpenFOAM's "Probe 0 1" over "Time".
      for (std::size_t k = 1; k < names.size(); ++k)
        names[k] = names[0] + " " + names[k];
      names[0] = lines[0];
    }
    return names;
  }
  return {};
}

/// "U" gives U_x, U_y, U_z, and "forces(pressure viscous)" gives forces_pressure_x and so on.
Strings namesOfComponents(const std::string& name, std::size_t count) {
  if (count == 1 || name.empty())
    return Strings(count, name);
  const std::size_t open = std::min(name.find('('), name.size());
  Strings vectors;
  for (const std::string& part : words(name.substr(open)))
    vectors.push_back(name.substr(0, open) + "_" + part);
  if (3 * vectors.size() != count || count == 3)
    vectors = {name};
  Strings names;
  for (std::size_t i = 0; i < count; ++i)
    names.push_back(count <= 3 * vectors.size() ? vectors[i / 3] + "_" + "xyz"[i % 3] : fmt::format("{}_{}", name, i));
  return names;
}

std::vector<TableLayout::Column> describeColumns(Rows::const_iterator first, Rows::const_iterator last,
                                                 std::size_t width) {
  std::vector<TableLayout::Column> columns(width);
  for (std::size_t i = 0; i < width; ++i) {
    int balance = 0;
    bool hasNumber = false;
    for (auto row = first; row != last; ++row)
      if (i < row->cells.size() && !isMissing(row->cells[i]) && hasValue(*row)) {
        balance += isValue(row->cells[i]) ? 1 : -1;
        hasNumber = hasNumber || isValue(row->cells[i]);
        columns[i].components = std::max(columns[i].components, componentsOf(row->cells[i]).size());
      }
    columns[i].isNumeric = hasNumber && balance >= 0;
  }
  return columns;
}

} // namespace

bool isDataDespiteItsMark(const Row& row, const TableLayout& layout) {
  const std::string text = trimmed(row.text);
  return layout.delimiter != ' ' && row.cells.size() == layout.columns.size() && row.cells.size() > 1 &&
         text[1] != ' ' &&
         (isMissing(row.cells[0]) || (!layout.columns[0].isNumeric && (hasValue(row) || row.line > layout.firstLine)));
}

TableLayout findLayout(std::string_view text, Repairs& repairs, Strings& remarks) {
  TableLayout layout;
  layout.delimiter = chooseDelimiter(text);
  Sample sample(text, layout.delimiter);
  // Under a header, "#1,2.5" is a row.
  for (const Row& row : sample.comments)
    if (layout.delimiter != ' ' && !sample.rows.empty() && row.line > sample.rows[0].line && hasValue(row) &&
        trimmed(row.text)[1] != ' ')
      sample.rows.insert(
          std::find_if(sample.rows.begin(), sample.rows.end(), [&](const Row& other) { return other.line > row.line; }),
          row);
  const Rows& rows = sample.rows;
  if (rows.empty())
    throw std::invalid_argument(sample.comments.empty() ? "it is empty" : "it has no rows of data");
  const auto top = findTop(rows);
  if (top != rows.begin())
    repairs.insert(counted(static_cast<std::size_t>(top - rows.begin()), "line") + " above the header left out");

  const bool hasHeader = !looksLikeData(*top, top + 1 == rows.end() ? nullptr : &top[1]);
  const auto first = top + (hasHeader ? 1 : 0);
  if (first == rows.end())
    throw std::invalid_argument("it has no rows of data");
  if (hasValue(*top) && !std::all_of(top->cells.begin(), top->cells.end(),
                                     [](const std::string& cell) { return isValue(cell) || isMissing(cell); }))
    remarks.push_back(fmt::format("line {} has both text and numbers, and is taken for {}", top->line,
                                  hasHeader ? "the header" : "data"));
  layout.firstLine = hasHeader ? top->line + 1 : top->line;
  layout.header = hasHeader ? top->cells : Strings();

  const std::size_t usual = usualWidth({first, rows.end()}).first;
  layout.columns = describeColumns(first, rows.end(), usual);
  std::size_t components = 0;
  for (const TableLayout::Column& column : layout.columns)
    components += column.components;
  Strings names = !hasHeader ? namesInComments(sample.comments, layout, components)
                  : layout.delimiter == ' ' || components != usual
                      ? namesIn(top->text, layout.delimiter, usual, components)
                      : Strings();
  if (hasHeader && names.empty()) { // Rows may be shorter than it, but not longer.
    names = top->cells;
    layout.columns = describeColumns(first, rows.end(), names.size());
  }
  if (!hasHeader)
    repairs.insert(names.empty() ? "no header, so the columns are numbered" : "the names are taken from a comment");
  names.resize(std::max(names.size(), layout.columns.size()));
  if (names.size() > layout.columns.size())
    layout.names = names;
  for (std::size_t i = 0; names.size() == layout.columns.size() && i < names.size(); ++i)
    for (std::string& name : namesOfComponents(names[i], layout.columns[i].components))
      layout.names.push_back(std::move(name));
  return layout;
}

bool looksLikeTable(std::string_view head) {
  if (contains(head, {"\0", 1}))
    return false;
  const Rows rows = Sample(head, chooseDelimiter(head)).rows;
  const std::size_t width = usualWidth(rows).first;
  const auto isRow = [&](const Row& row) { return row.cells.size() == width && hasValue(row); };
  return !rows.empty() && 2 * static_cast<std::size_t>(std::count_if(rows.begin(), rows.end(), isRow)) >= rows.size();
}

} // namespace pvmcp
