#pragma once

#include "common/Files.h"
#include "common/Text.h"

#include <functional>

namespace pvmcp {

/// What can be known of a file without a reader.
struct FileHead {
  fs::path path;
  std::string bytes; ///< The first 64 KB. Empty for a file on a server.

  /// `extensions` are like ".csv .tsv".
  bool hasExtension(std::string_view extensions) const;
};

/// One row of the table of formats.
struct FileFormat {
  enum class Content { Unknown, Table, TecplotText, Other, NoData };

  std::function<bool(const FileHead&)> matches;
  Content content = Content::Other;
  std::string extension; ///< The one that such files usually have. Its readers are tried, whatever the file's own is.
  std::string reader;    ///< The one to try first, if it takes the file.
  std::string advice;    ///< For when no reader takes it. `{file}`, `{folder}` and `{stem}` stand for paths in Python.
  std::string suspicion; ///< What in such a file may trip its reader.

  std::string adviceFor(const fs::path& file) const;
};

FileHead headOf(const fs::path& file);

/// The first row that matches. The last matches any file.
const FileFormat& recogniseFormat(const FileHead& head);

} // namespace pvmcp
