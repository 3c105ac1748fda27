#pragma once

// All that differs between versions of ParaView's C++. CMake puts it first in each file that sees ParaView.
// Python's differences are in compat.py, and the SDK's in cmake/FindParaViewSDK.cmake.

#include "common/Json.h"

// Since 5.13, VTK's headers mention its own copy of nlohmann_json, renamed by a macro. The copy has kept
// its include guards, so after ours it declares nothing. We call none of the functions concerned.
namespace vtknlohmann {
using namespace ::nlohmann;
}
