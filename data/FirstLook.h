#pragma once

#include "common/Json.h"

namespace pvmcp {

/// Python that shows `reader` so that its first picture tells something: values with a legend, a 2D case face on, and
/// an image volume by a slice. `output` is as `open_data` describes it. Unless the source `isAlone` in the pipeline,
/// the camera keeps its direction, and color maps that are in use keep their ranges or grow.
std::string codeForFirstLook(const JsonValue& output, bool isAlone);

} // namespace pvmcp
