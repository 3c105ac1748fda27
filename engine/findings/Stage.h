#pragma once

#include "bridge/session/Engine.h"
#include "engine/findings/Pixels.h"
#include "engine/inspect/Phrases.h"

class vtkCamera;

namespace pvmcp {

/// A source as a render view shows it.
struct Shown {
  vtkSMProxy* display = nullptr;
  Port source;
  std::string name;
  vtkPVDataInformation* data = nullptr;
  std::string representation;
  vtkBoundingBox bounds; ///< In the world.
  PixelBox box;          ///< Of those bounds. Not valid if they are behind the camera.
  double nearest = 0;    ///< Along the line of sight.
  double farthest = 0;

  bool isVolume() const { return representation == "Volume"; }
  double opacity() const { return isVolume() ? 1 : numberIn(display, "Opacity", 1); }
  /// The array that colors it, or "".
  std::string array() const { return textIn(display, "ColorArrayName", 4); }
};

/// A legend or a text.
struct Lettering {
  vtkSMProxy* proxy = nullptr;
  std::string name;
  PixelBox box; ///< Not valid if the view has not been drawn.
  bool isLegend = false;
};

/// What is known of a render view without drawing it again.
struct Stage {
  Stage(vtkSMProxy* renderView, Raster lastFrame);

  vtkSMProxy* view;
  std::string name;
  Raster frame; ///< Empty if it could not be drawn.
  vtkCamera* camera;
  PixelBox viewport;
  Color background{};
  std::vector<Shown> shown;
  std::vector<Lettering> lettering;

  bool isOnScreen(const Shown& thing) const { return thing.box.overlap(viewport).isValid(); }
  /// The length in the world that one pixel covers, in the middle of something.
  double pixelLength(const Shown& thing) const;
  /// What is drawn over the data: the lettering and the orientation axes.
  std::vector<PixelBox> overlays() const;
};

/// `fault` names its kind, and holds the setting that causes it, so that a mend that fails is told of again.
Finding findingAbout(vtkSMProxy* proxy, vtkSMProxy* view, const std::string& fault, std::string text);

Color colorIn(vtkSMProxy* proxy, const char* property);
/// Black or white, whichever stands out.
JsonValue colorAgainst(const Color& background);
std::string colorInWords(const Color& color);

} // namespace pvmcp
