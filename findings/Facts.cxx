#include "findings/Facts.h"

#include <cmath>

namespace pvmcp {
namespace {

template <typename Predicate>
bool holdsOnEachAxis(Predicate holds) {
  return holds(0, 1) && holds(2, 3) && holds(4, 5);
}

} // namespace

Vector Bounds::center() const {
  return {(limits[0] + limits[1]) / 2, (limits[2] + limits[3]) / 2, (limits[4] + limits[5]) / 2};
}

double Bounds::diagonal() const {
  return isValid() ? std::hypot(limits[1] - limits[0], limits[3] - limits[2], limits[5] - limits[4]) : 0;
}

bool Bounds::contains(const Vector& point) const {
  return holdsOnEachAxis(
      [&](int low, int high) { return limits[low] <= point[low / 2] && point[low / 2] <= limits[high]; });
}

bool Bounds::encloses(const Bounds& inner) const {
  const double slack = 1e-4 * diagonal();
  return holdsOnEachAxis([&](int low, int high) {
    return limits[low] - slack <= inner.limits[low] && inner.limits[high] <= limits[high] + slack;
  });
}

bool Bounds::intersects(const Bounds& other) const {
  return holdsOnEachAxis(
      [&](int low, int high) { return limits[low] <= other.limits[high] && other.limits[low] <= limits[high]; });
}

std::vector<PixelBox> ViewFacts::overlays() const {
  std::vector<PixelBox> boxes;
  boxes.reserve(texts.size() + 1);
  for (const TextFacts& text : texts)
    boxes.push_back(text.box.grown(2));
  if (hasOrientationAxes)
    boxes.push_back({0, 0, viewport.width() / 4, viewport.height() / 4});
  return boxes;
}

Finding ViewFacts::finding(const std::string& rule, std::string subject, std::string text, std::string mend,
                           std::string cause) const {
  return {rule, std::move(subject), std::move(text), std::move(mend), std::move(cause), view.name};
}

} // namespace pvmcp
