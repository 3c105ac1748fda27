#pragma once

#include "bridge/session/Engine.h"
#include "engine/findings/Coloring.h"

namespace pvmcp {

/// The questions about data that `paraview_post` answers where the data is.
class Measurer {
public:
  using Python = std::function<JsonValue(const std::string& function, const JsonValue& arguments)>;

  explicit Measurer(Python python) : python_(std::move(python)) {}

  JsonValue statistics(const DataQuery& query) const;
  JsonValue measure(const DataQuery& query) const;
  std::string fingerprintOfPoints(const Port& port) const;
  std::vector<double> percentiles(const ColoredArray& array) const;
  JsonValue selections() const;

  /// An agent reads pixels off the picture that it was given.
  void notePicture(const Picture& picture);

private:
  std::array<int, 2> pixelOfView(vtkSMProxy* view, const std::vector<double>& pixel) const;

  Python python_;
  std::map<std::string, std::array<int, 2>> pictureSizes_; ///< By the view's name.
};

} // namespace pvmcp
