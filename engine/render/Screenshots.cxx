#include "engine/render/Screenshots.h"

#include "common/ScopeExit.h"
#include "engine/Proxies.h"
#include "engine/render/Images.h"
#include "engine/render/Placement.h"

#include <vtkCamera.h>
#include <vtkImageData.h>
#include <vtkRenderer.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMRenderViewProxy.h>
#include <vtkSMViewLayoutProxy.h>
#include <vtkVector.h>

#include <cmath>

namespace pvmcp {
namespace {

constexpr int kCopySide = 640;
constexpr int kSheetSide = 1000;
constexpr std::size_t kCopyBytes = 100'000;
constexpr int kMostMagnification = 8;

Named findTarget(const std::string& name) {
  std::vector<Named> targets = registered(ProxyKind::View);
  if (targets.empty())
    throw std::runtime_error("there is no view; make one with CreateRenderView()");
  vtkSMProxy* view = active("ActiveView").proxy ? active("ActiveView").proxy : targets.front().proxy;
  vtkSMProxy* layout = vtkSMViewLayoutProxy::FindLayout(vtkSMViewProxy::SafeDownCast(view));
  for (const Named& entry : registered(ProxyKind::Layout))
    targets.push_back(entry);
  for (const Named& target : targets)
    if (name.empty()       ? target.proxy == view
        : name == "layout" ? target.proxy == (layout ? layout : view)
                           : name == target.name)
      return target;
  throw std::invalid_argument("there is no view '" + shortened(name, 80) + "'; choose from " +
                              join(namesOf(targets), ", ") + ", layout, window");
}

std::vector<vtkSmartPointer<vtkSMProxy>> visibleWidgets(const std::vector<vtkSMViewProxy*>& views) {
  std::vector<vtkSmartPointer<vtkSMProxy>> found;
  for (vtkSMViewProxy* view : views)
    for (vtkSMProxy* widget : proxiesIn(view, "HiddenRepresentations"))
      if (widget->IsA("vtkSMNewWidgetRepresentationProxyAbstract") &&
          vtkSMPropertyHelper(widget, "Visibility", true).GetAsInt() != 0)
        found.emplace_back(widget);
  return found;
}

void showWidgets(const std::vector<vtkSmartPointer<vtkSMProxy>>& widgets, bool visible) {
  for (vtkSMProxy* widget : widgets) {
    vtkSMPropertyHelper(widget, "Visibility").Set(visible ? 1 : 0);
    vtkSMPropertyHelper(widget, "Enabled", true).Set(visible ? 1 : 0);
    widget->UpdateVTKObjects();
  }
}

Raster capture(Frames& frames, vtkSMProxy* viewOrLayout, const std::array<int, 2>& size,
               const ScreenshotRequest& wanted) {
  // Magnifying by n takes n² renders, so a small remaining enlargement is done by interpolation.
  const double scale = std::min(1.0 * wanted.width / std::max(size[0], 1), 1.0 * wanted.height / std::max(size[1], 1));
  const int magnification = std::clamp(static_cast<int>(scale + 0.6), 1, kMostMagnification);
  if (auto* layout = vtkSMViewLayoutProxy::SafeDownCast(viewOrLayout))
    return toRaster(vtk::TakeSmartPointer(layout->CaptureWindow(magnification)));
  Raster frame = magnification == 1 ? frames.read(viewOrLayout) : Raster();
  return frame.empty()
             ? toRaster(vtk::TakeSmartPointer(vtkSMViewProxy::SafeDownCast(viewOrLayout)->CaptureWindow(magnification)))
             : frame;
}

Raster fromSixSides(Frames& frames, const Named& target, const ScreenshotRequest& wanted) {
  auto* view = vtkSMRenderViewProxy::SafeDownCast(target.proxy);
  if (!view)
    throw std::invalid_argument("'angles' needs a render view, which " + target.name + " is not");
  if (!frames.isCurrent(view))
    view->StillRender();
  vtkCamera* camera = view->GetActiveCamera();
  vtkNew<vtkCamera> original;
  original->DeepCopy(camera);
  const ScopeExit putBack([&] {
    camera->DeepCopy(original);
    camera->Modified();
  });
  vtkBoundingBox bounds;
  for (vtkSMProxy* display : displaysIn(view))
    bounds.AddBox(worldBoundsOf(display));
  std::array<double, 6> limits{-1, 1, -1, 1, -1, 1};
  if (bounds.IsValid())
    bounds.GetBounds(limits.data());

  std::vector<LabelledRaster> tiles;
  for (const int sign : {1, -1})
    for (const int axis : {0, 1, 2}) {
      std::array<double, 3> position{};
      position[axis] = sign;
      camera->SetFocalPoint(0, 0, 0);
      camera->SetPosition(position.data());
      camera->SetViewUp(0, axis == 2 ? 1 : 0, axis == 2 ? 0 : 1);
      camera->SetViewAngle(30);
      view->GetRenderer()->ResetCamera(limits.data());
      tiles.push_back({fmt::format("from {}{}", sign > 0 ? '+' : '-', "XYZ"[axis]), frames.renderWithout(view)});
      if (tiles.back().raster.empty())
        return {};
    }
  return sheetOf(tiles, wanted.width, wanted.height);
}

Rgb marginColor(const Raster& raster, vtkSMViewProxy* view) {
  const unsigned char* corner = raster.at(0, raster.height - 1);
  Rgb color{corner[0], corner[1], corner[2]};
  if (auto* renderView = vtkSMRenderViewProxy::SafeDownCast(view))
    for (int c = 0; c < 3; ++c)
      color[c] = static_cast<unsigned char>(std::lround(255 * renderView->GetRenderer()->GetBackground()[c]));
  return color;
}

Picture pictureOf(const Raster& raster, const std::string& name, const ScreenshotRequest& wanted) {
  Picture picture = encode(raster, wanted.maxBytes);
  picture.view = name;
  picture.preview = toThumbnail(raster);
  return picture;
}

} // namespace

Picture takeScreenshot(Host& host, Frames& frames, const ScreenshotRequest& wanted) {
  if (wanted.view == "window") {
    const Raster window = host.grab(nullptr);
    if (window.empty())
      throw std::runtime_error("this ParaView has no window");
    return pictureOf(shrunk(window, wanted.width, wanted.height), "the window", wanted);
  }

  const Named target = findTarget(wanted.view);
  auto* layout = vtkSMViewLayoutProxy::SafeDownCast(target.proxy);
  auto* view = vtkSMViewProxy::SafeDownCast(target.proxy);
  const std::vector<vtkSMViewProxy*> views = layout ? layout->GetViews() : std::vector{view};
  if (views.empty())
    throw std::runtime_error(target.name + " holds no view");
  const Host::Scope revealed = host.reveal(target.proxy);
  if (view && orEmpty(view->GetXMLName()) == "SpreadSheetView") {
    const Raster table = host.grab(view);
    if (table.empty())
      throw std::runtime_error(
          "a spreadsheet has no picture outside a layout of ParaView's window; read its data with code");
    return pictureOf(shrunk(table, wanted.width, wanted.height), target.name, wanted);
  }

  const Host::Scope untouched = frames.ignoreEdits();
  const auto widgets = wanted.widgets ? std::vector<vtkSmartPointer<vtkSMProxy>>() : visibleWidgets(views);
  showWidgets(widgets, false);
  const ScopeExit putBack([&] {
    showWidgets(widgets, true);
    for (vtkSMViewProxy* shown : widgets.empty() ? std::vector<vtkSMViewProxy*>() : views)
      shown->Update(); // No filter runs, and a view that waits for an update is not judged.
  });
  if (!widgets.empty())
    frames.noteEdit();
  std::array<int, 2> size{};
  if (layout)
    size = {layout->GetSize()[0], layout->GetSize()[1]};
  else
    vtkSMPropertyHelper(view, "ViewSize").Get(size.data(), 2);

  Raster raster = wanted.angles ? fromSixSides(frames, target, wanted) : capture(frames, target.proxy, size, wanted);
  if (raster.empty())
    throw std::runtime_error(target.name + " gave no picture");
  if (!wanted.angles)
    raster = fitted(raster, wanted.width, wanted.height);
  if (wanted.isPadded)
    raster = padded(raster, wanted.width, wanted.height, marginColor(raster, wanted.angles ? nullptr : views[0]));
  Picture picture = pictureOf(raster, target.name, wanted);
  picture.viewSize = wanted.angles ? std::array{0, 0} : size;
  for (vtkSMViewProxy* shown : views)
    picture.views.push_back(nameIn(ProxyKind::View, shown));
  return picture;
}

std::string takeThumbnail(Host& host, Frames& frames) {
  auto* view = vtkSMViewProxy::SafeDownCast(active("ActiveView").proxy);
  if (!view || view->GetNeedsUpdate())
    return "";
  const Raster raster = orEmpty(view->GetXMLName()) == "SpreadSheetView" ? host.grab(view) : frames.read(view);
  return raster.empty() ? "" : toThumbnail(raster);
}

std::optional<Picture> reproduceTiles(const std::vector<Tile>& tiles) {
  std::vector<LabelledRaster> copies;
  for (const Tile& tile : tiles)
    if (const Raster raster = readRaster(tile); !raster.empty())
      copies.push_back(
          {tile.label, tile.isSheet ? shrunk(raster, kSheetSide, kSheetSide) : shrunk(raster, kCopySide, kCopySide)});
  if (copies.empty())
    return std::nullopt;
  Picture picture = encode(tiles.size() == 1 ? copies[0].raster : sheetOf(copies, kSheetSide, kSheetSide), kCopyBytes);
  if (tiles.size() == 1)
    picture.preview = toThumbnail(shrunk(copies[0].raster, kThumbnailSide, kThumbnailSide));
  return picture;
}

} // namespace pvmcp
