#pragma once

#include "bridge/session/Engine.h"

namespace pvmcp {

inline JsonValue toJson(const Picture& picture) {
  return {{"format", picture.format},
          {"image_data", toBase64(picture.bytes)},
          {"width", picture.width},
          {"height", picture.height},
          {"view", picture.view}};
}

} // namespace pvmcp
