#include "data/Cleaning.h"

#include "common/Files.h"
#include "common/platform/Platform.h"
#include "data/Cells.h"
#include "history/files/CleanedCopies.h"

namespace pvmcp {
namespace {

/// The file's content, and what a copy must remember of it.
std::pair<std::string, Original> readOriginal(const std::string& path, const std::string& decimal) {
  const platform::FileStatus status = platform::statusOf(path).value_or(platform::FileStatus());
  std::string text = readFile(path);
  const FileStamp stamp{{status.size, status.seconds, status.nanoseconds, hashOf(text)}};
  return {std::move(text), Original{path, toJson(stamp), decimal}};
}

ReadableText cleanedTable(const std::string& path, DecimalMark decimal, bool isAlwaysCopied) {
  auto [text, original] = readOriginal(path, wordFor(decimal));
  CleanTable table;
  try {
    table = cleanTable(std::move(text), decimal);
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument(path + ": " + error.what());
  }
  const std::string name = fs::path(path).filename().replace_extension(".csv").string();
  return {table.repairs.empty() && !isAlwaysCopied ? path : keepCleanedCopy(name, table.csv, original), table.repairs,
          table.remarks, contains(table.csv, "#")};
}

} // namespace

ReadableText readableTable(const std::string& path, DecimalMark decimal) {
  return cleanedTable(path, decimal, false);
}

// The reader stops at the D of 3.0D+02, and takes it for 3.
ReadableText readableTecplot(const std::string& path) {
  const auto [text, original] = readOriginal(path, "");
  ReadableText readable{path};
  std::string mended;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t end = std::min(text.find_first_of(" ,\t\r\n", at), text.size());
    const std::string word = text.substr(at, end - at);
    if (readable.remarks.empty() && lacksExponentLetter(word))
      readable.remarks.push_back(describeMissingExponentLetter(word));
    (mended += withoutFortranExponent(word)) += text.substr(end, 1);
    at = end + 1;
  }
  if (mended != text) {
    readable.path = keepCleanedCopy(fs::path(path).filename().string(), mended, original);
    readable.repairs = {"Fortran's exponents"};
  }
  return readable;
}

std::string cleanedAgain(const std::string& path) {
  const std::optional<Original> original = originalOf(path);
  if (!original)
    return path;
  const std::optional<DecimalMark> decimal = fromWord<DecimalMark>(original->decimal);
  return (decimal ? cleanedTable(original->path, *decimal, true) : readableTecplot(original->path)).path;
}

} // namespace pvmcp
