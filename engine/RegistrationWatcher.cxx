#include "engine/RegistrationWatcher.h"

#include "engine/Proxies.h"

#include <vtkSMProxyIterator.h>
#include <vtkSMProxyManager.h>

namespace pvmcp {

RegistrationWatcher::RegistrationWatcher(const std::function<void(ProxyKind, vtkSMProxy*)>& listener)
    : observation_(vtkSMProxyManager::GetProxyManager(), {vtkCommand::RegisterEvent},
                   [listener](unsigned long, void* data) {
                     const auto* registration = static_cast<vtkSMProxyManager::RegisteredProxyInformation*>(data);
                     if (const std::string group = orEmpty(registration->GroupName);
                         registration->Proxy && !endsWith(group, "_prototypes"))
                       listener(kindOfGroup(group), registration->Proxy);
                   }) {
  vtkNew<vtkSMProxyIterator> entry;
  entry->SetSessionProxyManager(&proxyManager());
  entry->SetModeToAll();
  for (entry->Begin(); !entry->IsAtEnd(); entry->Next())
    if (!endsWith(entry->GetGroup(), "_prototypes"))
      listener(kindOfGroup(entry->GetGroup()), entry->GetProxy());
}

} // namespace pvmcp
