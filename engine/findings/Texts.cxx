#include "engine/findings/Gathering.h"

#include "engine/inspect/Phrases.h"
#include "engine/render/Placement.h"

#include <vtk3DWidgetRepresentation.h>
#include <vtkContext2DScalarBarActor.h>
#include <vtkSMNewWidgetRepresentationProxy.h>
#include <vtkScalarBarRepresentation.h>
#include <vtkTextSourceRepresentation.h>

namespace pvmcp {
namespace {

PixelBox boxOfLegend(vtkSMProxy* legend, const PixelBox& viewport) {
  auto* widget = vtkSMNewWidgetRepresentationProxy::SafeDownCast(legend);
  auto* border =
      widget ? vtkScalarBarRepresentation::SafeDownCast(localObject(widget->GetRepresentationProxy())) : nullptr;
  auto* bar = border ? vtkContext2DScalarBarActor::SafeDownCast(border->GetScalarBarActor()) : nullptr;
  if (!bar)
    return {};
  const vtkRectf box = bar->GetBoundingRect();
  const double left = border->GetPosition()[0] * viewport.width() + box.GetX();
  const double bottom = border->GetPosition()[1] * viewport.height() + box.GetY();
  return {left, bottom, left + box.GetWidth(), bottom + box.GetHeight()};
}

PixelBox boxOfText(vtkSMProxy* display, const PixelBox& viewport) {
  auto* text = vtkTextSourceRepresentation::SafeDownCast(localObject(display));
  auto* border = text && text->GetTextWidgetRepresentation()
                     ? vtkBorderRepresentation::SafeDownCast(text->GetTextWidgetRepresentation()->GetRepresentation())
                     : nullptr;
  vtkSMProxy* source = inputOf(display).proxy;
  const bool isBlank = source->GetProperty("Text") && trimmed(textIn(source, "Text")).empty();
  if (!border || isBlank || numberIn(display, "TextPropMode") != 0)
    return {};
  const double left = border->GetPosition()[0] * viewport.width();
  const double bottom = border->GetPosition()[1] * viewport.height();
  return {left, bottom, left + border->GetPosition2()[0] * viewport.width(),
          bottom + border->GetPosition2()[1] * viewport.height()};
}

TextFacts factsOfText(vtkSMProxy* proxy, std::string name, const PixelBox& box, const Strings& colorProperties) {
  TextFacts text{{std::move(name), codeFor(proxy)}, box};
  for (const std::string& property : colorProperties)
    text.colors.emplace_back(property, tripleIn(proxy, property.c_str()));
  text.fontSize = numberIn(proxy, proxy->GetProperty("FontSize") ? "FontSize" : "TitleFontSize");
  return text;
}

/// GetScalarBar finds only a map's first legend, so any other is reached by its position in the view.
std::string codeToHideLegend(vtkSMProxy* view, vtkSMProxy* legend) {
  const std::vector<vtkSMProxy*> all = proxiesIn(view, "Representations");
  const std::vector<vtkSMProxy*> map = proxiesIn(legend, "LookupTable");
  const bool isFirst = legend == *std::find_if(all.begin(), all.end(), [&](vtkSMProxy* other) {
                         return !inputOf(other).proxy && proxiesIn(other, "LookupTable") == map;
                       });
  return isFirst && !codeFor(map[0]).empty() ? codeToSet(legend, "Visibility", 0)
                                             : fmt::format("{}.Representations[{}].Visibility = 0", codeFor(view),
                                                           std::find(all.begin(), all.end(), legend) - all.begin());
}

} // namespace

void addTextFacts(vtkSMProxy* view, ViewFacts& facts) {
  const bool isDrawn = !facts.frame.empty();
  for (vtkSMProxy* display : displaysIn(view))
    if (!showsData(display))
      facts.texts.push_back(factsOfText(display, subjectOf(inputOf(display).proxy),
                                        isDrawn ? boxOfText(display, facts.viewport) : PixelBox(), {"Color"}));
  for (vtkSMProxy* legend : proxiesIn(view, "Representations")) {
    const std::vector<vtkSMProxy*> maps = proxiesIn(legend, "LookupTable");
    if (numberIn(legend, "Visibility") == 0 || nameIn(ProxyKind::Legend, legend).empty() || maps.empty())
      continue;
    facts.texts.push_back(
        factsOfText(legend, "the " + subjectOf(legend), isDrawn ? boxOfLegend(legend, facts.viewport) : PixelBox(),
                    textIn(legend, "Title").empty() ? Strings{"LabelColor"} : Strings{"LabelColor", "TitleColor"}));
    facts.texts.back().legend = {factsOfMap(maps[0]), numbersIn(maps[0], "RGBPoints"),
                                 numberIn(legend, "ScalarBarLength"), codeToHideLegend(view, legend)};
  }
  // The grid's labels lie around the data, so the bottom rows of the frame stand for what is behind them.
  for (vtkSMProxy* axes : proxiesIn(view, "AxesGrid"))
    if (numberIn(axes, "Visibility") != 0 && isDrawn)
      facts.axesGrid =
          factsOfText(axes, "the axes grid of " + facts.view.name, {0, 0, facts.viewport.right, 3},
                      {"XLabelColor", "YLabelColor", "ZLabelColor", "XTitleColor", "YTitleColor", "ZTitleColor"});
}

} // namespace pvmcp
