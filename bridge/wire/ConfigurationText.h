#pragma once

#include "common/Json.h"

namespace pvmcp {

/// These read and change the table `section`.`name` in another program's configuration. They edit its text, since
/// writing the parsed file back would lose its comments. An entry that is missing is empty.
/// They throw std::invalid_argument, with the cause, for text that they cannot read or change without loss.
nlohmann::ordered_json jsonEntry(const std::string& text, const std::string& section, const std::string& name);
std::string withJsonEntry(std::string text, const std::string& section, const std::string& name,
                          const nlohmann::ordered_json& entry);
nlohmann::ordered_json tomlEntry(const std::string& text, const std::string& section, const std::string& name);
std::string withTomlEntry(const std::string& text, const std::string& section, const std::string& name,
                          const nlohmann::ordered_json& entry);

} // namespace pvmcp
