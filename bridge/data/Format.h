#pragma once

#include "common/Files.h"
#include "common/Json.h"
#include "common/Text.h"

namespace pvmcp {

/// What a file's first bytes say that it is.
struct Format {
  enum class Kind { Unknown, Table, TecplotText, Other };

  Kind kind = Kind::Unknown;
  std::string extension; ///< The one that such files have, if that is certain.
  std::string advice;    ///< What to do with it if no reader takes it.
  bool isData = true;    ///< False if none could.
};

Format recogniseFormat(const fs::path& file, std::string_view head);

/// What to tell whoever gives a raw volume without its size and type, or with wrong ones. "" if they fit the file.
std::string faultOfRawVolume(const fs::path& file, std::uintmax_t bytes, const JsonValue& properties);

} // namespace pvmcp
