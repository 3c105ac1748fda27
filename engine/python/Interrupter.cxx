#include "engine/python/Interrupter.h"

#include "engine/Proxies.h"
#include "engine/ServerFiles.h"

#include <vtkAlgorithm.h>
#include <vtkPVProgressHandler.h>
#include <vtkSMProperty.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMProxy.h>
#include <vtkSMSession.h>
#include <vtkSMSessionProxyManager.h>

namespace pvmcp {
namespace {

constexpr std::chrono::milliseconds kServiceInterval{80};

void hideDownstream(vtkSMProxy* source, Strings& hidden) {
  for (const Named& display : registered(ProxyKind::Display)) {
    vtkSMPropertyHelper visibility(display.proxy, "Visibility", true);
    if (visibility.GetAsInt() != 0 && dependsOn(display.proxy, source)) {
      visibility.Set(0);
      display.proxy->UpdateVTKObjects();
      hidden.push_back(nameIn(ProxyKind::Source, inputOf(display.proxy).proxy));
    }
  }
}

} // namespace

Interrupter::Interrupter(Activity& activity, Host& host)
    : activity_(activity), host_(host), registrations_([this](ProxyKind kind, vtkSMProxy* proxy) {
        if (kind == ProxyKind::Source || kind == ProxyKind::Animation)
          watch(proxy);
      }) {}

void Interrupter::watch(vtkSMProxy* proxy) {
  watched_.remove_if([](const Observation& observation) { return !observation.subject(); });
  vtkObject* object = localObject(proxy);
  if (!object || !(object->IsA("vtkAlgorithm") || proxy->IsA("vtkSMAnimationSceneProxy")))
    return;
  const auto stopIfAsked = [this, object, owner = vtkWeakPointer<vtkSMProxy>(proxy)](unsigned long, void*) {
    if (std::this_thread::get_id() != mainThread_ || !owner || activity_.stop() == Activity::Stop::No)
      return;
    if (auto* algorithm = vtkAlgorithm::SafeDownCast(object))
      algorithm->SetAbortExecuteAndUpdateTime();
    else
      owner->InvokeCommand("Stop");
    addOnce(stopped_, owner);
  };
  watched_.emplace_back(
      object, std::initializer_list<unsigned long>{vtkCommand::ProgressEvent, vtkCommand::AnimationCueTickEvent},
      stopIfAsked);
}

void Interrupter::beginStep() {
  lastService_ = std::chrono::steady_clock::now();
  vtkPVProgressHandler* handler = proxyManager().GetSession()->GetProgressHandler();
  // With a remote server, a repaint could send a request in the middle of another one and corrupt both.
  const bool mayServiceWindow = ServerFiles::areLocal();
  progress_.emplace(handler, std::initializer_list<unsigned long>{vtkCommand::ProgressEvent},
                    [this, handler, mayServiceWindow](unsigned long, void*) {
                      activity_.setProgress(orEmpty(handler->GetLastProgressText()),
                                            handler->GetLastProgress() / 100.0);
                      if (mayServiceWindow && std::this_thread::get_id() == mainThread_)
                        tick();
                    });
}

std::optional<Strings> Interrupter::endStep(Aborted aborted) {
  progress_.reset();
  Strings hidden;
  for (vtkSMProxy* proxy : stopped_) {
    if (auto* algorithm = proxy ? vtkAlgorithm::SafeDownCast(localObject(proxy)) : nullptr) {
      algorithm->SetAbortExecute(0);
      algorithm->Modified();
      proxy->MarkModified(proxy);
      if (aborted == Aborted::AreHidden)
        hideDownstream(proxy, hidden);
    }
  }
  return std::exchange(stopped_, {}).empty() ? std::nullopt : std::optional(hidden);
}

bool Interrupter::tick() {
  if (std::chrono::steady_clock::now() - lastService_ >= kServiceInterval) {
    host_.serviceWindow();
    lastService_ = std::chrono::steady_clock::now();
    if (activity_.stop() == Activity::Stop::No)
      activity_.onTurn();
  }
  return activity_.stop() != Activity::Stop::No;
}

} // namespace pvmcp
