#include "engine/findings/Gathering.h"

#include "engine/inspect/Phrases.h"
#include "engine/render/Placement.h"

#include <vtk3DWidgetRepresentation.h>
#include <vtkContext2DScalarBarActor.h>
#include <vtkRenderWindow.h>
#include <vtkSMNewWidgetRepresentationProxy.h>
#include <vtkSMViewProxy.h>
#include <vtkScalarBarRepresentation.h>
#include <vtkTextProperty.h>
#include <vtkTextRenderer.h>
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

/// VTK's built-in fonts draw nothing for a character that they lack. Mathtext and font files are not judged.
Strings missingCharactersIn(const std::string& text, vtkSMProxy* proxy, const std::string& prefix) {
  Strings missing;
  if (contains(text, "$") || !proxy->GetProperty((prefix + "FontFamily").c_str()) ||
      !textIn(proxy, (prefix + "FontFile").c_str()).empty())
    return missing;
  for (std::size_t at = 0, length = 1; at < text.size(); at += length) {
    for (length = 1; at + length < text.size() && (text[at + length] & 0xC0) == 0x80;)
      ++length;
    const std::string character = text.substr(at, length);
    if (length == 1 || !isUtf8(character) || holds(missing, character))
      continue;
    vtkNew<vtkTextProperty> font;
    font->SetFontFamilyAsString(
        enumerationWord(proxy->GetProperty((prefix + "FontFamily").c_str())) == "Times" ? "Times" : "Arial");
    std::array<int, 4> box{};
    if (vtkTextRenderer::GetInstance()->GetBoundingBox(font, character, box.data(), 72, vtkTextRenderer::FreeType) &&
        box[1] - box[0] <= 1)
      missing.push_back(character);
  }
  return missing;
}

/// Of the axes x, y and z, those along which the data extends on screen, and which are to be labelled.
Strings labelledAxes(vtkSMProxy* grid, const ViewFacts& facts) {
  Strings axes;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const bool isAlongSight =
        facts.isAlongAnAxis && facts.camera.isParallel &&
        std::abs(facts.camera.position[axis] - facts.camera.focalPoint[axis]) >
            std::abs(facts.camera.position[(axis + 1) % 3] - facts.camera.focalPoint[(axis + 1) % 3]) +
                std::abs(facts.camera.position[(axis + 2) % 3] - facts.camera.focalPoint[(axis + 2) % 3]);
    const bool extends = anyOf(facts.displays, [axis](const DisplayFacts& shown) {
      return shown.bounds.limits[2 * axis + 1] - shown.bounds.limits[2 * axis] > 1e-6 * shown.bounds.diagonal();
    });
    const unsigned bothEdges = 0b1001U << axis;
    if (extends && !isAlongSight && (static_cast<unsigned>(numberIn(grid, "AxesToLabel", 63)) & bothEdges) != 0)
      axes.emplace_back(1, "XYZ"[axis]);
  }
  return axes;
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
  const bool isFirst = legend == *findIf(all, [&](vtkSMProxy* other) {
                         return !inputOf(other).proxy && proxiesIn(other, "LookupTable") == map;
                       });
  return isFirst && !codeFor(map[0]).empty() ? codeToSet(legend, "Visibility", 0)
                                             : fmt::format("{}.Representations[{}].Visibility = 0", codeFor(view),
                                                           std::find(all.begin(), all.end(), legend) - all.begin());
}

TextFacts factsOfAxesGrid(vtkSMProxy* grid, const ViewFacts& facts) {
  PixelBox box;
  for (const DisplayFacts& shown : facts.displays)
    box = shown.box.isValid() ? box.joined(shown.box) : box;
  TextFacts text = factsOfText(grid, "the axes grid of " + facts.view.name, box, {});
  for (const std::string& axis : labelledAxes(grid, facts)) {
    const std::string title = textIn(grid, (axis + "Title").c_str());
    for (const std::string& part : trimmed(title).empty() ? Strings{"LabelColor"} : Strings{"LabelColor", "TitleColor"})
      text.colors.emplace_back(axis + part, tripleIn(grid, (axis + part).c_str()));
    append(text.missingCharacters, missingCharactersIn(title, grid, axis + "Title"));
    text.fontPixels = numberIn(grid, (axis + "LabelFontSize").c_str());
  }
  return text;
}

} // namespace

void addTextFacts(vtkSMProxy* view, bool isDrawn, ViewFacts& facts) {
  vtkRenderWindow* window = vtkSMViewProxy::SafeDownCast(view)->GetRenderWindow();
  const double pixelsPerPoint = window->GetDPI() / 72.0;
  const int tiles = std::max(window->GetTileScale()[0], window->GetTileScale()[1]); // The axes grid ignores these.
  facts.isEnlarged = tiles > 1;
  for (vtkSMProxy* display : displaysIn(view)) {
    if (showsData(display))
      continue;
    vtkSMProxy* source = inputOf(display).proxy;
    TextFacts& text = facts.texts.emplace_back(
        factsOfText(display, subjectOf(source), isDrawn ? boxOfText(display, facts.viewport) : PixelBox(), {"Color"}));
    text.fontPixels = text.fontSize * pixelsPerPoint * tiles;
    text.missingCharacters = missingCharactersIn(textIn(source, "Text"), display, "");
  }
  for (vtkSMProxy* legend : proxiesIn(view, "Representations")) {
    const std::vector<vtkSMProxy*> maps = proxiesIn(legend, "LookupTable");
    if (numberIn(legend, "Visibility") == 0 || nameIn(ProxyKind::Legend, legend).empty() || maps.empty())
      continue;
    const std::string title = textIn(legend, "Title");
    TextFacts& text = facts.texts.emplace_back(
        factsOfText(legend, "the " + subjectOf(legend), isDrawn ? boxOfLegend(legend, facts.viewport) : PixelBox(),
                    title.empty() ? Strings{"LabelColor"} : Strings{"LabelColor", "TitleColor"}));
    text.legend = {factsOfMap(maps[0]), numbersIn(maps[0], "RGBPoints"), numberIn(legend, "ScalarBarLength"),
                   codeToHideLegend(view, legend)};
    text.fontPixels = numberIn(legend, "LabelFontSize") * pixelsPerPoint * tiles;
    text.missingCharacters = missingCharactersIn(title + textIn(legend, "ComponentTitle"), legend, "Title");
  }
  for (vtkSMProxy* grid : proxiesIn(view, "AxesGrid"))
    if (numberIn(grid, "Visibility") != 0 && isDrawn)
      facts.axesGrid.emplace(factsOfAxesGrid(grid, facts)).fontPixels *= pixelsPerPoint;
}

} // namespace pvmcp
