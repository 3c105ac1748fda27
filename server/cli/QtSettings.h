#pragma once

#include <optional>
#include <string>

namespace pvmcp {

/// These read and change one string in the text of a file that QSettings keeps, in Qt 5 or 6. All are in UTF-8.
std::optional<std::string> qtSetting(const std::string& file, const std::string& section, const std::string& key);
std::string withQtSetting(std::string file, const std::string& section, const std::string& key,
                          const std::string& value);

} // namespace pvmcp
