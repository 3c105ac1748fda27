#pragma once

#include "engine/Definitions.h"
#include "engine/Proxies.h"
#include "engine/ReaderFiles.h"
#include "engine/Repeatability.h"
#include "engine/ViewSizes.h"
#include "history/State.h"

class vtkSMSettingsProxy;

namespace pvmcp {

/// Writes the records of docs/storage.md from live proxies.
class Recorder {
public:
  Recorder(const Host& host, ServerFiles& files, std::function<Key(vtkSMProxy*)> keyOf)
      : host_(host), keyOf_(std::move(keyOf)), readerFiles_(files), viewSizes_(host) {}

  /// All but the `names` and the `run`.
  Json record(vtkSMProxy* proxy);
  Json scene() const;
  Json values(vtkSMProxy* proxy, vtkSMProperty* property);

  /// False for what ParaView's caches dictate.
  static bool isRecorded(const std::string& property);

  ReaderFiles& readerFiles() { return readerFiles_; }
  Repeatability& repeatability() { return repeatability_; }
  ViewSizes& viewSizes() { return viewSizes_; }

private:
  Json reference(const Port& port) const;
  void recordProperty(vtkSMProxy* proxy, const std::string& name, vtkSMProperty* property, Json& record);
  void recordLayout(vtkSMProxy* proxy, Json& record) const;
  Json links() const;

  const Host& host_;
  std::function<Key(vtkSMProxy*)> keyOf_;
  Definitions definitions_;
  ReaderFiles readerFiles_;
  Repeatability repeatability_;
  ViewSizes viewSizes_;
};

vtkSMSettingsProxy* palette();
/// "5.13.2".
std::string paraViewVersion();

} // namespace pvmcp
