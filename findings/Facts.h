#pragma once

#include "findings/Pixels.h"
#include "findings/Words.h"
#include "history/Finding.h"

/// All that the rules know about a view. The engine gathers it from ParaView, and unit tests make it up.
namespace pvmcp {

struct Bounds {
  std::array<double, 6> limits{1, -1, 1, -1, 1, -1}; ///< In VTK's order. These stand for no data.

  bool isValid() const { return limits[0] <= limits[1]; }
  Vector center() const;
  double diagonal() const;
  bool contains(const Vector& point) const;
  /// Allows for rounding, so that a slice lies within its input.
  bool encloses(const Bounds& inner) const;
  bool intersects(const Bounds& other) const;
  std::string words() const { return boundsInWords(limits.data()); }
};

struct CameraFacts {
  Vector position{0, 0, 1};
  Vector focalPoint{};
  Vector viewUp{0, 1, 0};
  bool isParallel = false;
  std::optional<Range> lockedClippingRange; ///< Only while LockBounds keeps ParaView from fitting it.
};

/// Glyphs or tubes: shapes drawn at each point or line of some data, in a size that one property sets.
struct MarkFacts {
  bool areTubes = false;
  Subject owner;
  std::string property;
  double setting = 1;     ///< The value of that property.
  double largestSize = 0; ///< In the world.
  double dataDiagonal = 0;
  std::int64_t count = 0; ///< Of the data's points, or for tubes its lines.
};

/// The point cloud from which a StreamTracer starts.
struct SeedFacts {
  std::string tracer;
  Subject cloud;
  double count = 0;
  double radius = 0;
  std::int64_t linesTraced = 0;
  Bounds dataBounds;
};

/// A volume whose opacity comes from the values that color it.
struct VolumeFacts {
  Range opacities{};       ///< The least and the most that its values get.
  double unitDistance = 1; ///< The depth over which such an opacity is reached.
};

struct ColorMapFacts {
  Subject subject;   ///< The same for all displays that share the map.
  std::string array; ///< The one after which ParaView named it.
  Range range{0, 1};
  bool isLogarithmic = false;
  unsigned id = 0;
  bool hasOutOfRangeColors = false;
};

/// A source as a render view shows it.
struct DisplayFacts {
  std::string name; ///< Of the source.
  Subject display;
  std::string codeToHide;
  std::string representation = "Surface";
  unsigned id = 0; ///< Of the display. Names need not be unique.
  double opacity = 1;
  Color solidColor{1, 1, 1};
  std::int64_t points = 0;
  std::int64_t cells = 0;
  bool isEmpty = false;
  std::optional<Finding> whyEmpty; ///< About the first source upstream that gave nothing.
  Strings replacedInputs;          ///< The sources that ParaView's Apply button would have hidden on the way to it.

  Bounds bounds;                ///< In the world.
  PixelBox box;                 ///< Those bounds on screen. Not valid if they are behind the camera.
  Range depth{};                ///< Their least and greatest distance along the line of sight.
  double pixelLength = 1;       ///< The length in the world that one pixel covers, at its middle.
  std::optional<Vector> normal; ///< If it lies in one plane.

  std::string array; ///< The one that colors it, or "".
  bool isCellArray = false;
  bool lacksColorMap = false;       ///< It is to be colored through a map, and has none.
  std::optional<ColorMapFacts> map; ///< Also one that is left from an earlier coloring.
  std::optional<Range> values;      ///< Of the array, if the map takes it as numbers and not as categories.
  std::string codeToDropInvalid;    ///< Not empty if it has points that a probe found outside its data, which hold 0.
  bool changesWithTime = false;
  std::map<double, Range> valuesByTime; ///< At the times that have been drawn.
  /// The array's 101 percentiles, from 0 to 100. This takes a pass over the data.
  std::function<std::vector<double>()> percentiles;

  std::optional<VolumeFacts> volume;
  std::string arrayChoices;         ///< For a volume without an array: a sentence that lists them.
  std::string codeToColorByAnArray; ///< Likewise; "" if it has none.
  std::optional<MarkFacts> marks;
  std::vector<SeedFacts> seeds; ///< Of the stream tracers that it comes from.

  bool isVolume() const { return representation == "Volume"; }
};
using Displays = std::vector<const DisplayFacts*>;

/// A legend, a text or the labels of the axes grid.
struct TextFacts {
  Subject subject;
  PixelBox box;                                      ///< Not valid if the view has not been drawn.
  std::vector<std::pair<std::string, Color>> colors; ///< By property.
  double fontSize = 0;
  double fontPixels = 0;     ///< How high its smallest font is drawn.
  Strings missingCharacters; ///< Those of its text that its font lacks.

  struct Legend {
    ColorMapFacts map;
    std::vector<double> colorPoints;
    double length = 0; ///< As a share of the view.
    std::string codeToHide;
  };
  std::optional<Legend> legend;
};

struct ViewFacts {
  Subject view;
  bool isOnlyView = true;
  PixelBox viewport;
  Color background{};
  CameraFacts camera;
  std::vector<DisplayFacts> displays; ///< The visible ones, oldest first.
  std::vector<TextFacts> texts;
  std::optional<TextFacts> axesGrid; ///< Its box is the data's on screen, and its colors are those of drawn labels.
  bool isAlongAnAxis = false;        ///< Whether the camera looks along one.
  bool hasPlainBackground = true;    ///< One opaque color.
  bool isEnlarged = false;           ///< Whether the frame is a file that was saved larger than its view.
  bool hasOrientationAxes = false;
  Raster frame; ///< Empty if the view could not be drawn.
  /// Draws the view off screen without some displays. Null if that is impossible or too slow.
  std::function<Raster(const Displays& hidden)> renderWithout;

  bool isOnScreen(const DisplayFacts& shown) const { return shown.box.overlap(viewport).isValid(); }
  /// Where texts and the orientation axes are drawn over the data.
  std::vector<PixelBox> overlays() const;
  Finding finding(const std::string& rule, std::string subject, std::string text, std::string mend,
                  std::string cause = {}) const;
};

/// A source as a chart plots it.
struct PlotFacts {
  struct Axis {
    std::string side; ///< "Left" or "Bottom".
    Range range{};    ///< The one that was set for it.
    Strings columns;
    Range values{};
  };

  std::string name; ///< Of the source.
  Subject display;
  Subject view;
  Strings availableSeries;
  Strings plottedSeries;
  std::vector<Axis> fixedAxes; ///< Those that do not follow the data.
};

} // namespace pvmcp
