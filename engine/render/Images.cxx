#include "engine/render/Images.h"

#include "common/Files.h"

#include <vtkImageData.h>
#include <vtkImageReader2.h>
#include <vtkImageReader2Factory.h>
#include <vtkImageResize.h>
#include <vtkImageShrink3D.h>
#include <vtkJPEGWriter.h>
#include <vtkPNGWriter.h>
#include <vtkTextProperty.h>
#include <vtkTextRenderer.h>
#include <vtkUnsignedCharArray.h>
#include <vtkVersionMacros.h>
#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 6, 0)
#include <vtkMemoryResourceStream.h>
#endif

#include <cmath>
#include <cstring>

namespace pvmcp {
namespace {

using Image = vtkSmartPointer<vtkImageData>;

constexpr int kLabelHeight = 20;
constexpr int kGap = 2;
constexpr Rgb kSheetColor{32, 32, 32};

Image toImage(const Raster& raster) {
  auto image = Image::New();
  image->SetDimensions(raster.width, raster.height, 1);
  image->AllocateScalars(VTK_UNSIGNED_CHAR, 3);
  std::memcpy(image->GetScalarPointer(), raster.pixels.data(), raster.pixels.size());
  return image;
}

Raster filled(int width, int height, const Rgb& color) {
  Raster raster{width, height, {}};
  std::string row;
  for (int x = 0; x < width; ++x)
    row.append(color.begin(), color.end());
  for (int y = 0; y < height; ++y)
    raster.pixels += row;
  return raster;
}

void paste(Raster& onto, const Raster& part, int left, int bottom) {
  const std::size_t bytes = part.offsetOf(std::min(part.width, onto.width - left), 0);
  for (int y = 0; y < std::min(part.height, onto.height - bottom); ++y)
    std::memcpy(&onto.pixels[onto.offsetOf(left, bottom + y)], part.at(0, y), bytes);
}

template <typename Channel, typename Backdrop>
Raster flattened(vtkImageData* image, Backdrop backdrop) {
  constexpr int kShift = 8 * (sizeof(Channel) - 1);
  Raster raster{image->GetDimensions()[0], image->GetDimensions()[1], {}};
  const int channels = image->GetNumberOfScalarComponents();
  const auto* pixel = static_cast<const Channel*>(image->GetScalarPointer());
  if (channels == 3 && kShift == 0)
    return {raster.width, raster.height, {reinterpret_cast<const char*>(pixel), raster.offsetOf(0, raster.height)}};
  for (int y = 0; y < raster.height; ++y)
    for (int x = 0; x < raster.width; ++x, pixel += channels) {
      const int alpha = channels % 2 == 0 ? pixel[channels - 1] >> kShift : 255;
      for (int c = 0; c < 3; ++c)
        raster.pixels +=
            static_cast<char>(((pixel[channels < 3 ? 0 : c] >> kShift) * alpha + backdrop(x, y) * (255 - alpha)) / 255);
    }
  return raster;
}

Raster lettered(const std::string& text) {
  vtkNew<vtkTextProperty> font;
  font->SetFontSize(14);
  vtkNew<vtkImageData> image;
  if (text.empty() ||
      !vtkTextRenderer::GetInstance()->RenderString(font, text, image, nullptr, 72, vtkTextRenderer::FreeType))
    return {};
  return flattened<unsigned char>(image, [](int, int) { return kSheetColor[0]; });
}

template <typename Writer>
std::string encoded(Writer* writer, const Image& image) {
  writer->SetInputData(image);
  writer->WriteToMemoryOn();
  writer->Write();
  vtkUnsignedCharArray* bytes = writer->GetResult();
  return {reinterpret_cast<const char*>(bytes->GetPointer(0)), static_cast<std::size_t>(bytes->GetNumberOfValues())};
}

std::string toJpeg(const Image& image) {
  vtkNew<vtkJPEGWriter> writer;
  writer->SetQuality(85);
  writer->ProgressiveOff(); // A progressive JPEG takes the panel three times as long to read.
  return encoded(writer.Get(), image);
}

} // namespace

Raster toRaster(vtkImageData* image) {
  if (!image || image->GetNumberOfPoints() == 0 || image->GetNumberOfScalarComponents() > 4)
    return {};
  const int square = std::max(8, image->GetDimensions()[0] / 64);
  const auto checkers = [square](int x, int y) { return (x / square + y / square) % 2 == 0 ? 190 : 160; };
  return image->GetScalarType() == VTK_UNSIGNED_CHAR    ? flattened<unsigned char>(image, checkers)
         : image->GetScalarType() == VTK_UNSIGNED_SHORT ? flattened<unsigned short>(image, checkers)
                                                        : Raster();
}

Raster readRaster(const Tile& tile) {
  // Asked about a file, the factory would try every reader, and the one for TGA complains of all other formats.
  const std::string extension = tile.file.empty() ? ".png" : lowerCase(fs::path(tile.file).extension().string());
  const auto reader = vtk::TakeSmartPointer(vtkImageReader2Factory::CreateImageReader2FromExtension(extension.c_str()));
  if (!reader)
    return {};
  if (tile.file.empty()) {
#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 6, 0)
    vtkNew<vtkMemoryResourceStream> stream;
    stream->SetBuffer(tile.png.data(), tile.png.size());
    reader->SetStream(stream);
#else
    reader->SetMemoryBuffer(tile.png.data());
    reader->SetMemoryBufferLength(static_cast<vtkIdType>(tile.png.size()));
#endif
  } else if (reader->CanReadFile(tile.file.c_str()) != 0) {
    reader->SetFileName(tile.file.c_str());
  } else {
    return {};
  }
  reader->Update();
  return toRaster(reader->GetOutput());
}

Raster fitted(const Raster& raster, int width, int height) {
  const double scale = std::min(static_cast<double>(width) / raster.width, static_cast<double>(height) / raster.height);
  if (scale == 1)
    return raster;
  const auto scaled = [scale](int side) { return std::max(1, static_cast<int>(std::lround(side * scale))); };
  vtkNew<vtkImageResize> resize;
  resize->SetInputData(toImage(raster));
  resize->SetOutputDimensions(scaled(raster.width), scaled(raster.height), 1);
  resize->Update();
  return toRaster(resize->GetOutput());
}

Raster shrunk(const Raster& raster, int width, int height) {
  return fitted(raster, std::min(width, raster.width), std::min(height, raster.height));
}

Raster padded(const Raster& raster, int width, int height, const Rgb& color) {
  Raster whole = filled(width, height, color);
  paste(whole, raster, (width - raster.width) / 2, (height - raster.height) / 2);
  return whole;
}

Raster sheetOf(const std::vector<LabelledRaster>& tiles, int width, int height) {
  const int count = static_cast<int>(tiles.size());
  const int columns = static_cast<int>(std::ceil(std::sqrt(count)));
  const int rows = (count + columns - 1) / columns;
  std::vector<Raster> copies;
  int cellWidth = 0;
  int cellHeight = 0;
  for (const LabelledRaster& tile : tiles) {
    copies.push_back(
        shrunk(tile.raster, std::max(1, width / columns - kGap), std::max(1, height / rows - kLabelHeight)));
    cellWidth = std::max(cellWidth, copies.back().width + kGap);
    cellHeight = std::max(cellHeight, copies.back().height + kLabelHeight);
  }
  Raster sheet = filled(columns * cellWidth, rows * cellHeight, kSheetColor);
  for (int i = 0; i < count; ++i) {
    Raster cell = filled(cellWidth, cellHeight, kSheetColor);
    paste(cell, lettered(tiles[i].label), kGap, cellHeight - kLabelHeight + kGap);
    paste(cell, copies[i], kGap / 2, 0);
    paste(sheet, cell, i % columns * cellWidth, (rows - 1 - i / columns) * cellHeight);
  }
  return shrunk(sheet, width, height);
}

std::string toThumbnail(const Raster& raster) {
  // By whole factors, which is quick enough for every step.
  const int factor = (std::max(raster.width, raster.height) - 1) / kThumbnailSide + 1;
  vtkNew<vtkImageShrink3D> shrink;
  shrink->SetInputData(toImage(raster));
  shrink->SetShrinkFactors(std::min(factor, raster.width), std::min(factor, raster.height), 1);
  shrink->Update();
  return toJpeg(shrink->GetOutput());
}

Picture encode(Raster raster, std::size_t maxBytes) {
  Picture picture{encoded(vtkNew<vtkPNGWriter>().Get(), toImage(raster)), "png"};
  while (picture.bytes.size() > maxBytes) {
    if (std::exchange(picture.format, "jpeg") == "jpeg")
      raster = fitted(raster, raster.width * 3 / 4, raster.height * 3 / 4);
    picture.bytes = toJpeg(toImage(raster));
  }
  picture.width = raster.width;
  picture.height = raster.height;
  return picture;
}

} // namespace pvmcp
