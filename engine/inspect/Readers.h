#pragma once

#include "bridge/session/Engine.h"

namespace pvmcp {

/// As the members of DataFiles.
std::vector<ReaderNames> findReaders(const std::string& path, const std::string& extension);
ReaderNames findReaderNamed(const std::string& name);
std::string explainUnreadableFile(const std::string& path);

} // namespace pvmcp
