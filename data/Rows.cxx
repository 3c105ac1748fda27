#include "data/Rows.h"

#include "common/platform/Platform.h"
#include "data/Cells.h"

#include <algorithm>
#include <stdexcept>

namespace pvmcp {

std::string decodedTable(std::string bytes, Repairs& repairs) {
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
    if (!contains(bytes, from))
      return;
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

std::size_t Row::filled() const {
  return cells.size() - static_cast<std::size_t>(std::count(cells.begin(), cells.end(), ""));
}

void Row::refuse(const std::string& fault) const {
  throw std::invalid_argument(fmt::format("line {} {}", line, fault));
}

/// Just past the parenthesis that closes the one at `start` on the same line; `start` if none does.
std::size_t RowReader::endOfVector(std::size_t start) const {
  int depth = 0;
  for (std::size_t at = start; at < text_.size() && text_[at] != '\n'; ++at)
    if ((depth += text_[at] == '(' ? 1 : text_[at] == ')' ? -1 : 0) == 0)
      return delimiter_ == ' ' || !componentsOf(std::string(text_.substr(start, at + 1 - start))).empty() ? at + 1
                                                                                                          : start;
  return start;
}

void RowReader::readLine(Row& row) {
  const std::size_t start = at_;
  const std::size_t first = std::min(text_.find_first_not_of(" \t", at_), text_.size() - 1);
  row.line = line_;
  row.isComment = text_[first] == '#' || text_[first] == '%';
  row.cells.clear();
  std::string cell;
  for (bool hasEnded = false; !hasEnded; ++at_) {
    const char c = at_ < text_.size() ? text_[at_] : '\n';
    line_ += c == '\n' ? 1 : 0;
    isInQuote_ = isInQuote_ && !(c == '\n' && row.isComment);
    if (c == '"' && isInQuote_ && text_.substr(at_ + 1, 1) == "\"") {
      cell += text_[++at_];
    } else if (c == '"' && (isInQuote_ || trimmed(cell).empty())) {
      isInQuote_ = !isInQuote_;
    } else if (const std::size_t end = c == '(' && !isInQuote_ ? endOfVector(at_) : at_; end > at_) {
      cell += text_.substr(at_, end - at_);
      at_ = end - 1;
    } else if ((isInQuote_ && at_ < text_.size()) ||
               (c != delimiter_ && c != '\n' && (c != '\t' || delimiter_ != ' '))) {
      cell += c;
    } else {
      if (delimiter_ != ' ' || !cell.empty())
        row.cells.push_back(trimmed(cell));
      if (!cell.empty() && row.cells.back().size() != cell.size())
        repairs_.insert("padding");
      cell.clear();
      hasEnded = c == '\n';
    }
  }
  row.text = text_.substr(start, at_ - 1 - start);
}

bool RowReader::next(Row& row) {
  while (at_ < text_.size()) {
    readLine(row);
    if (row.filled() > 0)
      return true;
    repairs_.insert("empty rows");
  }
  return false;
}

Strings cellsOf(std::string_view line, char delimiter) {
  Repairs ignored;
  Row row;
  return RowReader(line, delimiter, ignored).next(row) ? row.cells : Strings();
}

} // namespace pvmcp
