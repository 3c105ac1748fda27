#include "engine/render/Screenshots.h"

#include "common/ScopeExit.h"
#include "engine/Proxies.h"

#include <vtkImageData.h>
#include <vtkImageExtractComponents.h>
#include <vtkImageResize.h>
#include <vtkJPEGWriter.h>
#include <vtkNew.h>
#include <vtkPNGWriter.h>
#include <vtkRenderWindow.h>
#include <vtkSMParaViewPipelineController.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMSaveScreenshotProxy.h>
#include <vtkSMSessionProxyManager.h>
#include <vtkSMViewLayoutProxy.h>
#include <vtkSMViewProxy.h>
#include <vtkUnsignedCharArray.h>

#include <cstring>

namespace pvmcp {
namespace {

using Image = vtkSmartPointer<vtkImageData>;

constexpr int kPreviewSide = 480;

Image toImage(const Raster& raster) {
  if (raster.pixels.empty())
    return nullptr;
  auto image = Image::New();
  image->SetDimensions(raster.width, raster.height, 1);
  image->AllocateScalars(VTK_UNSIGNED_CHAR, 3);
  std::memcpy(image->GetScalarPointer(), raster.pixels.data(), raster.pixels.size());
  return image;
}

Image fitted(const Image& image, int width, int height) {
  const int* size = image->GetDimensions();
  const double scale = std::min(static_cast<double>(width) / size[0], static_cast<double>(height) / size[1]);
  if (scale >= 1)
    return image;
  vtkNew<vtkImageResize> resize;
  resize->SetInputData(image);
  resize->SetOutputDimensions(std::max(1, static_cast<int>(size[0] * scale)),
                              std::max(1, static_cast<int>(size[1] * scale)), 1);
  resize->Update();
  return resize->GetOutput();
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
  vtkNew<vtkImageExtractComponents> opaque;
  opaque->SetInputData(image);
  opaque->SetComponents(0, 1, 2);
  opaque->Update();
  vtkNew<vtkJPEGWriter> writer;
  writer->SetQuality(85);
  writer->ProgressiveOff(); // That would take the panel three times as long to read.
  return encoded(writer.Get(), opaque->GetOutput());
}

Picture encode(Image image, const std::string& view, std::size_t maxBytes) {
  Picture picture{encoded(vtkNew<vtkPNGWriter>().Get(), image),     "png", 0, 0, view,
                  toJpeg(fitted(image, kPreviewSide, kPreviewSide))};
  while (picture.bytes.size() > maxBytes) {
    if (std::exchange(picture.format, "jpeg") == "jpeg")
      image = fitted(image, image->GetDimensions()[0] * 3 / 4, image->GetDimensions()[1] * 3 / 4);
    picture.bytes = toJpeg(image);
  }
  picture.width = image->GetDimensions()[0];
  picture.height = image->GetDimensions()[1];
  return picture;
}

Named findTarget(const std::string& name) {
  std::vector<Named> targets = registered("views");
  if (targets.empty())
    throw std::runtime_error("there is no view; make one with CreateRenderView()");
  vtkSMProxy* view = active("ActiveView").proxy ? active("ActiveView").proxy : targets.front().proxy;
  vtkSMProxy* layout = vtkSMViewLayoutProxy::FindLayout(vtkSMViewProxy::SafeDownCast(view));
  for (const Named& entry : registered("layouts"))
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

Image render(vtkSMViewProxy* view, vtkSMViewLayoutProxy* layout, const ScreenshotRequest& wanted) {
  const auto options =
      vtk::TakeSmartPointer(vtkSMSaveScreenshotProxy::SafeDownCast(proxyManager().NewProxy("misc", "SaveScreenshot")));
  vtkNew<vtkSMParaViewPipelineController> controller;
  controller->PreInitializeProxy(options);
  vtkSMPropertyHelper(options, "View").Set(view);
  vtkSMPropertyHelper(options, "Layout").Set(layout);
  vtkSMPropertyHelper(options, "SaveAllViews").Set(layout ? 1 : 0);
  controller->PostInitializeProxy(options);
  const std::array<int, 2> size{wanted.width, wanted.height};
  vtkSMPropertyHelper(options, "ImageResolution").Set(size.data(), 2);
  vtkSMPropertyHelper(options, "TransparentBackground").Set(0);
  vtkSMPropertyHelper(options, "OverrideColorPalette").Set("");
  return options->CaptureImage();
}

} // namespace

Picture takeScreenshot(Host& host, const ScreenshotRequest& wanted) {
  if (wanted.view == "window") {
    const Image window = toImage(host.grab(nullptr));
    if (!window)
      throw std::runtime_error("this ParaView has no window");
    return encode(fitted(window, wanted.width, wanted.height), "the window", wanted.maxBytes);
  }

  const Named target = findTarget(wanted.view);
  auto* layout = vtkSMViewLayoutProxy::SafeDownCast(target.proxy);
  auto* view = vtkSMViewProxy::SafeDownCast(target.proxy);
  const std::vector<vtkSMViewProxy*> views = layout ? layout->GetViews() : std::vector{view};
  if (views.empty())
    throw std::runtime_error(target.name + " holds no view");
  const Host::Scope revealed = host.reveal(target.proxy);
  if (view && orEmpty(view->GetXMLName()) == "SpreadSheetView") {
    const Image table = toImage(host.grab(view));
    if (!table)
      throw std::runtime_error(
          "a spreadsheet has no picture outside a layout of ParaView's window; read its data with code");
    return encode(fitted(table, wanted.width, wanted.height), target.name, wanted.maxBytes);
  }

  const auto widgets = wanted.widgets ? std::vector<vtkSmartPointer<vtkSMProxy>>() : visibleWidgets(views);
  showWidgets(widgets, false);
  const ScopeExit putBack([&] { showWidgets(widgets, true); });
  const Image image = render(view, layout, wanted);
  if (!image || image->GetNumberOfPoints() == 0)
    throw std::runtime_error(target.name + " gave no picture");
  return encode(image, target.name, wanted.maxBytes);
}

std::string takeThumbnail(Host& host) {
  auto* view = vtkSMViewProxy::SafeDownCast(active("ActiveView").proxy);
  if (!view || view->GetNeedsUpdate())
    return "";
  const Image image = toImage(host.grab(view));
  return image ? toJpeg(fitted(image, kPreviewSide, kPreviewSide)) : "";
}

} // namespace pvmcp
