#include "engine/render/Frames.h"

#include "common/platform/Display.h"
#include "engine/Proxies.h"

#include <vtkCamera.h>
#include <vtkClientServerStream.h>
#include <vtkPVRenderView.h>
#include <vtkRenderWindow.h>
#include <vtkSMProxyManager.h>
#include <vtkSMRenderViewProxy.h>
#include <vtkSMSession.h>
#include <vtkUnsignedCharArray.h>

namespace pvmcp {
namespace {

/// The render window of a render view or a chart view. Null for others, such as comparative views and spreadsheets.
vtkRenderWindow* windowOf(vtkSMProxy* view) {
  const bool hasOne = view->IsA("vtkSMRenderViewProxy") || view->IsA("vtkSMContextViewProxy");
  return hasOne ? vtkSMViewProxy::SafeDownCast(view)->GetRenderWindow() : nullptr;
}

Raster readPixels(vtkRenderWindow* window, bool isOnScreen) {
  Raster raster{window->GetSize()[0], window->GetSize()[1], {}};
  vtkNew<vtkUnsignedCharArray> bytes;
  if (raster.width < 2 || raster.height < 2 ||
      window->GetPixelData(0, 0, raster.width - 1, raster.height - 1, isOnScreen, bytes, 0) != VTK_OK)
    return {};
  raster.pixels.assign(reinterpret_cast<const char*>(bytes->GetPointer(0)), raster.offsetOf(0, raster.height));
  return raster;
}

/// The Find Data panel sets its helper's input anew whenever the active source has new data.
bool mayChangeAPicture(unsigned long event, void* data) {
  return event != vtkCommand::PropertyModifiedEvent ||
         orEmpty(static_cast<vtkSMProxyManager::ModifiedPropertyInformation*>(data)->Proxy->GetXMLName()) !=
             "FindDataHelper";
}

/// Calls a method directly on the proxy's VTK objects in the given processes, bypassing its properties.
template <typename... Arguments>
void callObjects(vtkSMProxy* proxy, vtkTypeUInt32 processes, const char* method, Arguments... arguments) {
  vtkClientServerStream stream;
  ((stream << vtkClientServerStream::Invoke << VTKOBJECT(proxy) << method) << ... << arguments)
      << vtkClientServerStream::End;
  proxy->GetSession()->ExecuteStream(processes, stream);
}

} // namespace

Frames::Frames(Host& host)
    : host_(host),
      proxies_(vtkSMProxyManager::GetProxyManager(),
               {vtkCommand::PropertyModifiedEvent, vtkCommand::RegisterEvent, vtkCommand::UnRegisterEvent},
               [this](unsigned long event, void* data) { edits_ += mayChangeAPicture(event, data) ? 1 : 0; }),
      registrations_([this](ProxyKind kind, vtkSMProxy* proxy) {
        if (kind == ProxyKind::View && windowOf(proxy) && !views_.find(proxy))
          watch(vtkSMViewProxy::SafeDownCast(proxy));
      }) {}

void Frames::watch(vtkSMViewProxy* view) {
  Watched& watched = views_.add(view);
  const auto noteFrame = [this, view, &watched](unsigned long event, void* isInteractive) {
    if (event == vtkCommand::UpdateDataEvent) {
      ++edits_; // New data need not come with a new property.
      return;
    }
    vtkRenderWindow* window = view->GetRenderWindow();
    const bool isFinal = !watched.wasTiled && !(isInteractive && *static_cast<int*>(isInteractive) != 0);
    watched.wasTiled = window->GetTileScale()[0] * window->GetTileScale()[1] > 1;
    if (window->GetSwapBuffers()) // A capture leaves the screen as it was.
      watched.drawn = isFinal ? stampOf(view) : Stamp();
    watched.wasDrawnByCode = watched.wasDrawnByCode || isCodeRunning_;
    if (isCodeRunning_ && drawnByCode)
      drawnByCode(view);
  };
  watched.observation.emplace(
      view, std::initializer_list<unsigned long>{vtkCommand::EndEvent, vtkCommand::UpdateDataEvent}, noteFrame);
}

Host::Scope Frames::whileCodeRuns() {
  views_.forEach([](vtkSMProxy* view, Watched& watched) {
    watched.wasDrawnByCode = false;
    watched.time = numberIn(view, "ViewTime");
  });
  isCodeRunning_ = true;
  return {nullptr, [this](void*) { isCodeRunning_ = false; }};
}

bool Frames::wasDrawnByCode(vtkSMProxy* view) {
  // A new time draws every view, whether or not the code meant to see it.
  const Watched* watched = views_.find(view);
  return watched && watched->wasDrawnByCode && watched->time == numberIn(view, "ViewTime");
}

Frames::Stamp Frames::stampOf(vtkSMProxy* view) const {
  std::vector<double> numbers;
  if (vtkRenderWindow* window = windowOf(view))
    numbers.assign(window->GetSize(), window->GetSize() + 2);
  // Code can move the camera without touching a property.
  if (auto* renderView = vtkSMRenderViewProxy::SafeDownCast(view)) {
    vtkCamera* camera = renderView->GetActiveCamera();
    for (const double* vector : {camera->GetPosition(), camera->GetFocalPoint(), camera->GetViewUp()})
      numbers.insert(numbers.end(), vector, vector + 3);
    numbers.insert(numbers.end(),
                   {camera->GetViewAngle(), camera->GetParallelScale(), 1.0 * camera->GetParallelProjection(),
                    camera->GetWindowCenter()[0], camera->GetWindowCenter()[1]});
    if (numberIn(view, "LockBounds") != 0) // Otherwise it follows from the rest.
      numbers.insert(numbers.end(), camera->GetClippingRange(), camera->GetClippingRange() + 2);
  }
  return {edits_, numbers};
}

bool Frames::isCurrent(vtkSMProxy* view) {
  const Watched* watched = views_.find(view);
  return watched && !vtkSMViewProxy::SafeDownCast(view)->GetNeedsUpdate() && watched->drawn == stampOf(view);
}

bool Frames::canDraw(vtkSMViewProxy* view) const {
  // Without a display, a first render aborts any ParaView that lacks EGL and OSMesa.
  return !view->GetNeedsUpdate() && host_.isOnScreen(view) &&
         (platform::hasDisplay() || !view->GetRenderWindow()->GetNeverRendered());
}

void Frames::drawAll() {
  // Rendering a view edits properties. Those edits must not mark the other views as out of date.
  std::vector<Host::Scope> kept;
  kept.push_back(ignoreEdits());
  for (const Named& entry : registered(ProxyKind::View)) {
    auto* view = vtkSMViewProxy::SafeDownCast(entry.proxy);
    // A linked view may have drawn it meanwhile.
    if (const Watched* watched = views_.find(view); watched && !isCurrent(view) && canDraw(view)) {
      if (watched->wasTiled)
        view->StillRender();
      view->StillRender();
    }
    kept.push_back(ignoreEdits());
  }
}

Host::Scope Frames::ignoreEdits() {
  std::vector<vtkWeakPointer<vtkSMProxy>> current;
  for (const Named& view : registered(ProxyKind::View))
    if (isCurrent(view.proxy))
      current.emplace_back(view.proxy);
  return {nullptr, [this, current](void*) {
            for (vtkSMProxy* view : current)
              if (Watched* watched = views_.find(view))
                watched->drawn.first = edits_;
          }};
}

Raster Frames::read(vtkSMProxy* view) {
  return isCurrent(view) && host_.isOnScreen(view) ? readPixels(windowOf(view), true) : Raster();
}

Raster Frames::renderWithout(vtkSMProxy* view, const std::vector<vtkSMProxy*>& hidden) {
  const Host::Scope notPainted = host_.holdPainting();
  vtkRenderWindow* window = windowOf(view);
  const vtkTypeBool swaps = window->GetSwapBuffers();
  window->SwapBuffersOff();
  for (vtkSMProxy* display : hidden)
    callObjects(display, display->GetLocation(), "SetVisibility", 0);
  callObjects(view, vtkPVRenderView::SafeDownCast(view->GetClientSideObject())->GetStillRenderProcesses(),
              "StillRender");
  Raster raster = readPixels(window, false);
  for (vtkSMProxy* display : hidden)
    callObjects(display, display->GetLocation(), "SetVisibility", 1);
  window->SetSwapBuffers(swaps);
  return raster;
}

} // namespace pvmcp
