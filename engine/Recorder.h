#pragma once

#include "engine/Host.h"
#include "engine/Proxies.h"
#include "history/State.h"

class vtkSMSettingsProxy;

namespace pvmcp {

/// Writes the records of docs/storage.md from live proxies.
class Recorder {
public:
  Recorder(const Host& host, std::function<Key(vtkSMProxy*)> keyOf) : host_(host), keyOf_(std::move(keyOf)) {}

  /// All but the `names`. The `files` come without stamps.
  Json record(vtkSMProxy* proxy) const;
  Json scene() const;
  Json values(vtkSMProperty* property) const;

  /// False for what the window or ParaView's caches dictate.
  bool isRecorded(const std::string& property) const;

private:
  Json reference(const Port& port) const;
  void recordProperty(vtkSMProxy* proxy, const std::string& name, vtkSMProperty* property, Json& record) const;
  void recordLayout(vtkSMProxy* proxy, Json& record) const;
  Json links() const;

  const Host& host_;
  std::function<Key(vtkSMProxy*)> keyOf_;
};

vtkSMSettingsProxy* palette();
/// "5.13.2".
std::string paraViewVersion();
/// Whether the proxy hands out data that no property describes.
bool holdsDataInMemory(vtkSMProxy* proxy);

} // namespace pvmcp
