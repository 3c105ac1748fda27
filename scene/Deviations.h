#pragma once

#include "common/Text.h"
#include "scene/Patch.h"

/// These checks decide whether a merge is reported as exact. They only compare scenes.
namespace pvmcp {

/// Each of the patch's edits that `merged` does not have: "the camera of RenderView1 stays where it is".
Strings editsMissingFrom(const Scene& merged, const Patch& patch);

/// ParaView fits a new filter's defaults and a map's range to the data, and a merge does not fit them again. This
/// names what `fitting` has set up on data that `dataEdit` changes.
Strings settingsFittedToOtherData(const Scene& merged, const Patch& dataEdit, const Patch& fitting);

} // namespace pvmcp
