#pragma once

#include "bridge/session/Engine.h"
#include "findings/Raster.h"

class vtkImageData;

namespace pvmcp {

/// Empty unless it has 8 or 16 bits a channel. What is transparent gets a checkerboard behind it.
Raster toRaster(vtkImageData* image);
Raster readRaster(const Tile& tile);

/// As large as fits, in its own proportions.
Raster fitted(const Raster& raster, int width, int height);
/// The same, but never enlarged.
Raster shrunk(const Raster& raster, int width, int height);
Raster padded(const Raster& raster, int width, int height, const Rgb& color);

struct LabelledRaster {
  std::string label;
  Raster raster;
};
/// A grid of at most this size.
Raster sheetOf(const std::vector<LabelledRaster>& tiles, int width, int height);

constexpr int kThumbnailSide = 480;
std::string toThumbnail(const Raster& raster);
/// As PNG if that fits, else as JPEG, and smaller if need be.
Picture encode(Raster raster, std::size_t maxBytes);

} // namespace pvmcp
