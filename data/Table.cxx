#include "data/Table.h"

#include "data/Cells.h"
#include "data/TableLayout.h"

#include <algorithm>
#include <functional>
#include <stdexcept>

namespace pvmcp {
namespace {

constexpr std::size_t kMostRemarks = 3;

/// What the cells of one column are, if the decimal mark is a point (0) or a comma (1).
struct ColumnFacts {
  bool isEmpty = true;
  std::array<std::size_t, 2> numbers{};
  std::array<std::string, 2> firstText; ///< "'abc' on line 7".
};

/// Two passes over the rows: one to learn what the columns hold, and one to write them.
class TableCleaner {
public:
  TableCleaner(std::string bytes, DecimalMark decimal)
      : text_(decodedTable(std::move(bytes), repairs_)), layout_(findLayout(text_, repairs_, remarks_)),
        decimal_(decimal), facts_(layout_.names.size()) {}

  CleanTable clean() {
    if (layout_.delimiter != ',')
      repairs_.insert(layout_.delimiter == '\t'  ? "tabs"
                      : layout_.delimiter == ' ' ? "spaces"
                                                 : fmt::format("'{}' as separator", layout_.delimiter));
    forEachRow([this](const Row& row) { learn(row); });
    if (rows_ == 0)
      throw std::invalid_argument("it has no rows of data");
    isFirstPass_ = false;
    mark_ = chooseDecimalMark();
    csv_.reserve(text_.size() + text_.size() / 16);
    writeHeader();
    forEachRow([this](const Row& row) { write(row); });
    return {std::move(csv_), {repairs_.begin(), repairs_.end()}, std::move(remarks_)};
  }

private:
  /// Visits the rows of data, each with one cell for each name.
  void forEachRow(const std::function<void(const Row&)>& visit) {
    RowReader reader(text_, layout_.delimiter, repairs_);
    for (Row row; reader.next(row);) {
      if (reader.isInQuote())
        row.refuse("opens a quote that never closes");
      if (row.isComment && (row.line < layout_.firstLine || !isDataDespiteItsMark(row, layout_))) {
        repairs_.insert("comment lines left out");
      } else if (row.line >= layout_.firstLine && !leavesOut(row)) {
        fitToColumns(row);
        visit(row);
      }
    }
  }

  bool isNumeric(std::size_t column) const {
    return column < layout_.columns.size() && layout_.columns[column].isNumeric;
  }

  bool leavesOut(const Row& row) {
    if (isNumeric(0) && isNumber(row.cells[0]))
      return false;
    if (row.cells == layout_.header) {
      repairs_.insert("a header that comes again, as after a restart, left out");
      return true;
    }
    const bool mayBeTotals =
        contains(" total totals sum mean average ", " " + lowerCase(row.cells[0]) + " ") && !row.cells[0].empty();
    bool hasText = false;
    bool fitsAColumn = false;
    bool areUnits = row.line <= layout_.firstLine + 1;
    bool hasUnit = false;
    bool areDashes = true;
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      const std::string& cell = row.cells[i];
      hasText = hasText || !isMissing(cell);
      fitsAColumn = fitsAColumn || isValue(cell) || (!isMissing(cell) && !isNumeric(i) && i < layout_.columns.size());
      hasUnit = hasUnit || (isNumeric(i) && isUnit(cell));
      areDashes = areDashes && (cell.empty() || cell == "-");
      areUnits = areUnits && (!isNumeric(i) || isUnit(cell) || isMissing(cell));
    }
    areUnits = areUnits && (hasUnit || areDashes);
    const bool cannotBeData = areUnits || row.text == "```" || (mayBeTotals && isNumeric(0)) ||
                              (hasText && !fitsAColumn && layout_.columns.size() > 1);
    const bool isInDoubt = mayBeTotals || (row.cells.size() == 1 && layout_.columns.size() > 1);
    if (isFirstPass_ && cannotBeData && ++rowsLeftOut_ <= kMostRemarks)
      repairs_.insert(fmt::format("the {} on line {} left out: {}",
                                  areUnits      ? "units"
                                  : mayBeTotals ? "totals"
                                                : "text",
                                  row.line, shortened(row.text, 60)));
    else if (isFirstPass_ && cannotBeData)
      repairs_.insert("more such lines left out");
    else if (isFirstPass_ && isInDoubt && remarks_.size() < kMostRemarks)
      remarks_.push_back(fmt::format("line {} is kept, though it may be {}: {}", row.line,
                                     mayBeTotals ? "totals" : "a note", shortened(row.text, 60)));
    return cannotBeData;
  }

  void fitToColumns(Row& row) {
    const std::size_t width = layout_.columns.size();
    while (row.cells.size() > width && row.cells.back().empty())
      row.cells.pop_back();
    if (row.cells.size() > width)
      row.refuse(fmt::format(
          "has {} where the header has {}; quote the values that hold the separator, or save with semicolons",
          counted(row.cells.size(), "value"), width));
    if (row.cells.size() < width)
      repairs_.insert("short rows filled up");
    row.cells.resize(width);
    if (width == layout_.names.size())
      return;
    repairs_.insert("vectors split into their components");
    Strings cells;
    for (std::size_t i = 0; i < width; ++i) {
      const std::size_t count = layout_.columns[i].components;
      const Strings parts =
          count == 1 || isMissing(row.cells[i]) ? Strings(count, row.cells[i]) : componentsOf(row.cells[i]);
      if (parts.size() != count)
        row.refuse(
            fmt::format("has '{}' where others have a vector of {} numbers", shortened(row.cells[i], 60), count));
      cells.insert(cells.end(), parts.begin(), parts.end());
    }
    row.cells = std::move(cells);
  }

  void learn(const Row& row) {
    ++rows_;
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      const std::string& cell = row.cells[i];
      const std::array readings{asNumber(cell, '.'), asNumber(cell, ',')};
      facts_[i].isEmpty = facts_[i].isEmpty && cell.empty();
      for (const std::size_t mark : {0, 1}) {
        facts_[i].numbers[mark] += readings[mark] ? 1 : 0;
        if (readings[mark] && !readings[1 - mark])
          lineWithMark_[mark] = row.line;
        if (!readings[mark] && facts_[i].firstText[mark].empty() && !isMissing(cell))
          facts_[i].firstText[mark] = fmt::format("'{}' on line {}", shortened(cell, 30), row.line);
      }
      // Among commas and tabs, "1.234" is what programs write.
      if (readings[0] && readings[1] && readings[0] != readings[1] && ambiguous_.empty() &&
          (contains(cell, ",") || layout_.delimiter == ';'))
        ambiguous_ = fmt::format("line {} has {}", row.line, cell);
    }
  }

  char chooseDecimalMark() const {
    const auto [point, comma] = lineWithMark_;
    if (decimal_ != DecimalMark::Auto)
      return decimal_ == DecimalMark::Comma ? ',' : '.';
    if (point != 0 && comma != 0)
      throw std::invalid_argument(fmt::format(
          "line {} has a decimal comma, and line {} a decimal point; set decimal to point or comma", comma, point));
    if (point == 0 && comma == 0 && !ambiguous_.empty())
      throw std::invalid_argument(ambiguous_ +
                                  ", which may hold a decimal mark or a thousands mark; set decimal to point or comma");
    return comma != 0 ? ',' : '.';
  }

  const std::string& firstTextIn(std::size_t column) const { return facts_[column].firstText[mark_ == ',' ? 1 : 0]; }

  void writeHeader() {
    std::set<std::string> taken;
    for (std::size_t i = 0; i < facts_.size(); ++i) {
      std::string name = layout_.names[i];
      if (name.empty() && facts_[i].isEmpty) {
        repairs_.insert("empty columns left out");
        continue;
      }
      if (name.empty() || !taken.insert(name).second) {
        name = fmt::format("{} {}", name.empty() ? "Column" : name, i + 1);
        if (!layout_.header.empty())
          repairs_.insert("columns without a name of their own are numbered");
      }
      if (!firstTextIn(i).empty() && 2 * facts_[i].numbers[mark_ == ',' ? 1 : 0] > rows_)
        remarks_.push_back(fmt::format("column {} is text because of {}", name, firstTextIn(i)));
      kept_.push_back(i);
      writeText(name);
    }
    csv_.back() = '\n';
  }

  void write(const Row& row) {
    for (const std::size_t i : kept_) {
      const std::string& cell = row.cells[i];
      if (!firstTextIn(i).empty()) {
        writeText(cell);
        continue;
      }
      const std::string number = asNumber(cell, mark_).value_or("nan");
      if (number != cell && lacksExponentLetter(cell) && columnsWithBareExponents_.insert(i).second &&
          columnsWithBareExponents_.size() <= kMostRemarks)
        remarks_.push_back(fmt::format("on line {}, {}", row.line, describeMissingExponentLetter(cell)));
      if (number != cell)
        repairs_.insert(isMissing(cell) ? "missing values are NaN"
                        : mark_ == ','  ? "decimal commas"
                                        : "plus signs, thousands marks or Fortran's exponents");
      (csv_ += number) += ',';
    }
    csv_.back() = '\n';
  }

  /// ParaView's reader does not know CSV's doubled quotes and quoted line ends, but it knows escapes.
  void writeText(const std::string& text) {
    const std::string cell = replaced(replaced(replaced(text, "\\", "\\\\"), "\"", "\\\""), "\n", "\\n");
    if (cell != text)
      repairs_.insert("quotes, backslashes or line ends in cells escaped");
    (csv_ += contains(cell, ",") ? '"' + cell + '"' : cell) += ',';
  }

  Repairs repairs_;
  Strings remarks_;
  const std::string text_;
  const TableLayout layout_;
  const DecimalMark decimal_;
  std::vector<ColumnFacts> facts_;
  bool isFirstPass_ = true;
  std::size_t rows_ = 0;
  std::size_t rowsLeftOut_ = 0;
  std::array<std::size_t, 2> lineWithMark_{};
  std::string ambiguous_;
  char mark_ = '.';
  std::vector<std::size_t> kept_;
  std::set<std::size_t> columnsWithBareExponents_;
  std::string csv_;
};

} // namespace

CleanTable cleanTable(std::string bytes, DecimalMark decimal) {
  return TableCleaner(std::move(bytes), decimal).clean();
}

} // namespace pvmcp
