#pragma once

#include "engine/Proxies.h"
#include "engine/snapshot/Definitions.h"
#include "engine/snapshot/ReaderFiles.h"
#include "engine/snapshot/Repeatability.h"
#include "engine/snapshot/ViewSizes.h"
#include "scene/Record.h"

class vtkSMSettingsProxy;

namespace pvmcp {

/// Makes records of live proxies.
class Recorder {
public:
  Recorder(const Host& host, ServerFiles& files, std::function<ProxyKey(vtkSMProxy*)> keyOf)
      : host_(host), keyOf_(std::move(keyOf)), readerFiles_(files), viewSizes_(host) {}

  /// Records everything but `names` and `output.run`, which the Tracker fills in.
  ProxyRecord record(vtkSMProxy* proxy);
  SessionRecord session() const;
  Values values(vtkSMProxy* proxy, vtkSMProperty* property);

  /// False for CacheKey and UseCache, which ParaView sets for its own caching.
  static bool isRecorded(const std::string& property);

  ReaderFiles& readerFiles() { return readerFiles_; }
  Repeatability& repeatability() { return repeatability_; }
  ViewSizes& viewSizes() { return viewSizes_; }

private:
  Reference reference(const Port& port) const;
  Property recordProperty(vtkSMProxy* proxy, const std::string& name, vtkSMProperty* property);
  Layout recordLayout(vtkSMProxy* proxy) const;
  Links links() const;

  const Host& host_;
  std::function<ProxyKey(vtkSMProxy*)> keyOf_;
  Definitions definitions_;
  ReaderFiles readerFiles_;
  Repeatability repeatability_;
  ViewSizes viewSizes_;
};

vtkSMSettingsProxy* palette();

} // namespace pvmcp
