#pragma once

#include "common/Json.h"
#include "data/DataFiles.h"
#include "data/Formats.h"

namespace pvmcp {

/// What a file's header means, and its reader would leave out or get wrong.
struct Corrections {
  JsonValue properties = JsonValue::object(); ///< For the reader.
  std::string setup;                          ///< Python that runs before the reader reads.
  std::string code;                           ///< Python that puts filters after it.
  JsonValue plainFills = JsonValue::object(); ///< By array: fill values that most versions of the reader mask.
  Strings notes;
  std::string misreading; ///< Why the reader gives wrong values, which nothing corrects.
};

/// `given` are the properties that the caller has chosen, which are respected.
Corrections correctionsFor(const std::string& reader, const FileHead& head, const JsonValue& given, DataFiles& server);

/// Python for those, and for what shows only once the file is read. `output` is as the inspection describes it.
std::string codeToCorrect(const Corrections& corrections, const JsonValue& output);

} // namespace pvmcp
