#include "scene/Viewpoint.h"

#include "common/Text.h"

#include <algorithm>

namespace pvmcp {

bool isViewpoint(const std::string& property) {
  return (startsWith(property, "Camera") && !contains(property, "Manipulators")) || property == "CenterOfRotation" ||
         endsWith(property, "AxisRangeMinimum") || endsWith(property, "AxisRangeMaximum");
}

ScenePtr withLaterViewpoints(const Scene& target, const Scene& earlier, const Scene& now) {
  auto result = std::make_shared<Scene>(target);
  for (const ProxyKey key : now.session().views) {
    const Properties& present = now.proxy(key).properties;
    const bool hasMoved = std::any_of(present.begin(), present.end(), [&](const auto& property) {
      return isViewpoint(property.first) && property.second.values != earlier.proxy(key).values(property.first);
    });
    if (!hasMoved || !target.has(key))
      continue;
    ProxyRecord view = target.proxy(key);
    for (const auto& [name, property] : present)
      if (isViewpoint(name))
        view.properties[name] = property;
    result->set(key, std::move(view));
  }
  return result;
}

} // namespace pvmcp
