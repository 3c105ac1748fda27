#include "bridge/guidance/Synonyms.h"

#include <map>

namespace pvmcp {
namespace {

struct Synonym {
  const char* asked;   ///< Words, in the singular.
  const char* written; ///< Phrases, with commas between them.
};

constexpr Synonym kSynonyms[] = {
    // What is measured.
    {"aerodynamic hydrodynamic downforce cl cd cm resistance buoyancy reaction", "lift,drag"},
    {"pitching yawing rolling overturning", "moment"},
    {"load", "open,reader,force"},
    {"massflow flowrate throughput discharge inflow outflow leakage conservation continuity", "flow rate"},
    {"head", "pressure drop"},
    {"yield yielding tresca failure plastic utilization", "von mises"},
    {"porosity void holdup wetted burnt flooded lesion tumor tumour percentage share", "fraction"},
    {"thermocouple sensor gauge station monitor buoy sample", "probe"},
    {"sum overall budget inventory", "integral,total"},
    {"integrate integrated", "integral"},
    {"max largest hottest highest biggest strongest fastest worst hotspot extreme extrema", "maximum,peak"},
    {"min smallest coldest lowest slowest weakest", "minimum"},
    {"avg average averaged", "mean"},
    {"mean", "average"},
    {"climatology climatological", "time averaged"},
    {"std stddev deviation variance quantile quartile distribution skewness", "statistics,histogram"},
    {"nan inf infinite invalid", "nan,missing values"},
    {"rmse mae residual discrepancy delta diff anomaly bias baseline versus vs changed", "difference"},
    {"refinement richardson gci", "grid convergence"},
    {"psd fourier spectral period periodic harmonic", "spectrum,frequency"},
    {"track evolution trend timeseries progress", "history,time series"},
    {"transient unsteady temporal", "time"},
    {"timestep snapshot", "time step"},
    {"interface waterline penetration depth height", "free surface,front"},
    {"lambda2 swirl swirling eddy", "vortex"},
    {"cf wss yplus", "wall shear stress"},
    {"simulation ensemble", "runs"},
    {"every each many multiple several loop doe parametric", "batch"},
    {"above below exceed exceeding over greater hotter", "threshold"},
    // Filters and files.
    {"isosurface isoline iso", "contour"},
    {"cut", "slice,clip"},
    {"section", "slice"},
    {"crop half cutaway trim", "clip"},
    {"streamline", "stream,tracer"},
    {"pathline", "particle,path"},
    {"arrow quiver", "glyph"},
    {"displacement", "vector"},
    {"deform deflection", "warp,deformed"},
    {"formula expression derive derived", "calculator"},
    {"vorticity derivative curl", "gradient"},
    {"disconnected island piece blob droplet bubble", "connectivity,connected"},
    {"mirror symmetry", "reflect,reflection"},
    {"rotate translate", "transform"},
    {"simplify coarsen", "decimate"},
    {"downsample subsample subset", "extract,mask"},
    {"combine merge join", "append,merge"},
    {"triangulate", "delaunay"},
    {"regular uniform voxelize", "image"},
    {"interpolate regrid remap", "resample"},
    {"revolve axisymmetric", "rotational"},
    {"node nodal vertex vertices", "point"},
    {"element", "cell"},
    {"patch zone part", "block"},
    {"import", "open,reader"},
    {"read", "reader"},
    {"write", "save,writer"},
    {"export", "save"},
    {"spreadsheet excel xyz", "csv,table"},
    // What is shown.
    {"colour", "color"},
    {"colormap palette viridis jet rainbow diverging", "color,preset"},
    {"legend colorbar colourbar", "scalar bar,legend"},
    {"bottom corner reposition", "place,move"},
    {"picture png", "screenshot"},
    {"movie video gif mp4", "animation"},
    {"manuscript article latex print", "publication"},
    {"subplot multipanel", "panels"},
    {"zoom", "camera"},
    {"rendering", "representation"},
    {"transparent translucent", "opacity"},
    {"final latest", "last"},
    {"limit", "range"},
    {"lock constant", "fixed"},
    {"thick thicker thin thinner", "width"},
    {"triad", "orientation axes"},
};

} // namespace

Strings synonymsOf(const std::string& word) {
  static const std::map<std::string, Strings> table = [] {
    std::map<std::string, Strings> others;
    for (const Synonym& synonym : kSynonyms)
      for (const std::string& asked : split(synonym.asked, ' '))
        for (const std::string& form : {asked, asked + "s", asked + "es"})
          append(others[form], split(synonym.written, ','));
    return others;
  }();
  const auto found = table.find(word);
  return found == table.end() ? Strings() : found->second;
}

} // namespace pvmcp
