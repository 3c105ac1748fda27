#pragma once

#include "engine/Host.h"
#include "scene/Record.h"

class vtkSMProperty;

namespace pvmcp {

class Tracker;

/// Applies a record to a live proxy. A patch calls one overload for each part, with the old and the wanted value.
class ProxyEditor {
public:
  ProxyEditor(Tracker& tracker, Host& host, vtkSMProxy* proxy, const ProxyRecord& wanted)
      : tracker_(tracker), host_(host), proxy_(proxy), wanted_(wanted) {}

  void operator()(const ExtraXml&, const ExtraXml& xml);
  void operator()(const Properties& before, const Properties& after);
  void operator()(const Annotations&, const Annotations& annotations);
  void operator()(const CameraExtras&, const CameraExtras& camera);
  void operator()(const ProxyNames& before, const ProxyNames& after);
  void operator()(const Layout&, const Layout& layout);
  void operator()(const Selections&, const Selections& selections);
  void operator()(Applied, Applied applied);
  // A proxy gets its kind and its seed as it is made. Files and outputs are SceneRestorer's to check.
  void operator()(const ProxyDefinition&, const ProxyDefinition&) {}
  void operator()(const FileStamps&, const FileStamps&) {}
  void operator()(const OutputIdentity&, const OutputIdentity&) {}

private:
  void setProperties();
  void addChoices(vtkSMProperty* property, const Choices& choices) const;
  void setReferences(vtkSMProperty* property, const Values& references) const;
  void linkToPalette(const std::string& property, const std::string& color) const;

  Tracker& tracker_;
  Host& host_;
  vtkSMProxy* proxy_;
  const ProxyRecord& wanted_;
};

} // namespace pvmcp
