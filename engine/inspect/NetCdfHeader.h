#pragma once

#include "data/DataFiles.h"

namespace pvmcp {

/// What ParaView's reader does not tell. None if the NetCDF library cannot open the file.
std::vector<NetCdfVariable> readNetCdfHeader(const std::string& path);

} // namespace pvmcp
