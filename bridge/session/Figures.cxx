#include "bridge/session/Figures.h"

#include "common/Files.h"

namespace pvmcp {
namespace {

constexpr std::size_t kMostImages = 2;
constexpr std::size_t kMostTiles = 9;
constexpr std::size_t kFewestFrames = 3;

bool isPictureFile(const std::string& path) {
  const std::string extension = lowerCase(fs::path(path).extension().string());
  return !extension.empty() && contains(" .png .jpg .jpeg .tif .tiff .bmp ", " " + extension + " ") && fs::exists(path);
}

/// Files that differ in their numbers alone are the frames of one figure.
std::vector<Figure> figuresAmong(const std::set<std::string>& written) {
  Strings paths = filtered(Strings(written.begin(), written.end()), isPictureFile);
  std::sort(paths.begin(), paths.end(), [](const std::string& a, const std::string& b) {
    return std::pair(a.size(), a) < std::pair(b.size(), b); // frame_9 before frame_10.
  });
  std::vector<Figure> figures;
  for (const std::vector<std::size_t>& group : groupsAlike(paths))
    for (const std::size_t i : group) {
      if (i == group[0] || group.size() < kFewestFrames)
        figures.push_back({paths[i]});
      figures.back().tiles.push_back({fs::path(paths[i]).filename().string(), paths[i]});
    }
  return figures;
}

/// The first, the last, and others evenly between.
std::vector<Tile> sampled(const std::vector<Tile>& tiles, std::size_t most) {
  if (tiles.size() <= most)
    return tiles;
  std::vector<Tile> chosen;
  for (std::size_t i = 0; i < most; ++i)
    chosen.push_back(tiles[i * (tiles.size() - 1) / std::max<std::size_t>(most - 1, 1)]);
  return chosen;
}

} // namespace

EncodedImage encoded(const Picture& picture) {
  return {picture.format, toBase64(picture.bytes),
          picture.width,  picture.height,
          picture.view,   picture.viewSize[0] > 0 ? std::optional(picture.viewSize) : std::nullopt};
}

std::vector<EncodedImage> imagesOf(const std::set<std::string>& files, const std::vector<Figure>& others,
                                   Renderer& renderer) {
  std::vector<Figure> figures = figuresAmong(files);
  append(figures, others);
  const auto isSheet = [](const Figure& figure) { return figure.tiles.size() > 1; };
  if (figures.size() > kMostImages || std::count_if(figures.begin(), figures.end(), isSheet) > 1) {
    Figure sheet;
    for (const Figure& figure : figures)
      append(sheet.tiles, sampled(figure.tiles, std::max<std::size_t>(kMostTiles / figures.size(), 1)));
    figures = {sheet};
  }

  std::vector<EncodedImage> images;
  for (const Figure& figure : figures)
    if (const std::optional<Picture> copy = renderer.reproduce(sampled(figure.tiles, kMostTiles))) {
      images.push_back(encoded(*copy));
      images.back().path = figure.path;
      images.back().frames = figure.tiles.size() > 1 ? figure.tiles.size() : 0;
    }
  return images;
}

} // namespace pvmcp
