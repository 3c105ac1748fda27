#include "bridge/session/Figures.h"

#include "common/Files.h"

#include <set>

namespace pvmcp {
namespace {

constexpr std::size_t kMostImages = 4;
constexpr std::size_t kMostTiles = 9;
constexpr std::size_t kFewestFrames = 3;

bool isPictureFile(const std::string& path) {
  const std::string extension = lowerCase(fs::path(path).extension().string());
  return !extension.empty() && contains(" .png .jpg .jpeg .tif .tiff .bmp ", " " + extension + " ") && fs::exists(path);
}

/// Files that differ in their numbers alone are the frames of one figure.
std::vector<Figure> figuresAmong(const WrittenFiles& files, const std::vector<SavedFigure>& saved) {
  std::set<std::string> written;
  for (const WrittenFile& file : files)
    written.insert(file.path);
  // A figure that was saved again with the same content is not among the changed files.
  for (const SavedFigure& figure : saved)
    written.insert(fs::weakly_canonical(figure.path).string());
  Strings paths;
  std::copy_if(written.begin(), written.end(), std::back_inserter(paths), isPictureFile);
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
std::vector<Tile> sampled(const std::vector<Tile>& tiles) {
  if (tiles.size() <= kMostTiles)
    return tiles;
  std::vector<Tile> chosen;
  for (std::size_t i = 0; i < kMostTiles; ++i)
    chosen.push_back(tiles[i * (tiles.size() - 1) / (kMostTiles - 1)]);
  return chosen;
}

} // namespace

EncodedImage encoded(const Picture& picture) {
  return {picture.format, toBase64(picture.bytes),
          picture.width,  picture.height,
          picture.view,   picture.viewSize[0] > 0 ? std::optional(picture.viewSize) : std::nullopt};
}

std::vector<EncodedImage> imagesOf(const WrittenFiles& files, const std::vector<SavedFigure>& saved,
                                   const std::vector<Figure>& others, Renderer& renderer) {
  std::vector<Figure> figures = figuresAmong(files, saved);
  figures.insert(figures.end(), others.begin(), others.end());
  for (; figures.size() > kMostImages; figures.pop_back()) { // The last sheet takes the rest.
    Figure& last = figures[figures.size() - 2];
    last.path.clear();
    last.tiles.insert(last.tiles.end(), figures.back().tiles.begin(), figures.back().tiles.end());
  }
  std::vector<EncodedImage> images;
  for (const Figure& figure : figures)
    if (const std::optional<Picture> copy = renderer.reproduce(sampled(figure.tiles))) {
      images.push_back(encoded(*copy));
      images.back().path = figure.path;
      images.back().frames = figure.tiles.size() > 1 ? figure.tiles.size() : 0;
    }
  return images;
}

} // namespace pvmcp
