#pragma once

#include "common/Json.h"
#include "common/ParaViewVersion.h"
#include "common/Text.h"
#include "findings/Words.h"
#include "scene/Vocabulary.h"

class vtkObject;
class vtkPVDataInformation;
class vtkSMProperty;
class vtkSMProxy;
class vtkSMSessionProxyManager;

/// Small questions to the server manager, none of which changes the scene or runs a filter.
namespace pvmcp {

struct Named {
  std::string name;
  vtkSMProxy* proxy;
};

struct Port {
  vtkSMProxy* proxy = nullptr;
  unsigned index = 0;
};

/// Throws std::runtime_error while ParaView has no session.
vtkSMSessionProxyManager& proxyManager();
ParaViewVersion paraViewVersion();

std::string orEmpty(const char* text);

/// In the order of their making.
std::vector<Named> registered(ProxyKind kind);
Strings namesOf(const std::vector<Named>& proxies);
/// "" unless the proxy is registered as that kind.
std::string nameIn(ProxyKind kind, vtkSMProxy* proxy);
/// Null if no proxy has this global id.
vtkSMProxy* proxyWithId(unsigned long id);
/// By name or id; the active one for "". Throws std::invalid_argument, with the choices.
vtkSMProxy* findSource(const std::string& name);
/// The current item of "ActiveSources" or "ActiveView".
Port active(const char* model);
/// An output port as its source and index; any other proxy as itself.
Port asPort(vtkSMProxy* proxy);
/// What the first input is connected to.
Port inputOf(vtkSMProxy* proxy);
/// Whether the proxy is `upstream`, or reads from it through any number of filters.
bool dependsOn(vtkSMProxy* proxy, vtkSMProxy* upstream);
/// The proxies in a property; none if there is no such property.
std::vector<vtkSMProxy*> proxiesIn(vtkSMProxy* proxy, const char* property);
/// Null where the proxy's object is in another process.
vtkObject* localObject(vtkSMProxy* proxy);
/// Whether its output is missing or out of date.
bool needsUpdate(vtkSMProxy* proxy);
/// Null unless the output has been computed.
vtkPVDataInformation* computedData(const Port& port);

/// As `paraview.simple` spells a label.
std::string pythonName(const std::string& label);
std::string pythonName(vtkSMProxy* proxy, const std::string& key);

/// Visits the properties that hold state: not information, commands or internals.
void forEachProperty(vtkSMProxy* proxy, const std::function<void(const std::string&, vtkSMProperty*)>& visit);

/// The elements of a vector property, exactly.
Values valuesOf(vtkSMProperty* property);
void setValues(vtkSMProperty* property, const Values& values);
/// The same, for a reply.
JsonValue elementsOf(vtkSMProperty* property);
/// One element of a property, or the fallback where there is none.
double numberIn(vtkSMProxy* proxy, const char* property, double fallback = 0, unsigned index = 0);
std::string textIn(vtkSMProxy* proxy, const char* property, unsigned index = 0);
/// A color, a point or a direction.
std::array<double, 3> tripleIn(vtkSMProxy* proxy, const char* property);
/// All its numbers; none if there is no such property.
std::vector<double> numbersIn(vtkSMProxy* proxy, const char* property);
/// The word for an enumeration's value, or "".
std::string enumerationWord(vtkSMProperty* property);
/// All that an enumeration or a fixed list of strings allows.
Strings allowedWords(vtkSMProperty* property);
/// Whether its elements are pairs of a name and "0" or "1", as for a reader's arrays or a chart's series.
bool holdsChecklist(vtkSMProperty* property);
/// The files that a property reads.
Strings filesIn(vtkSMProperty* property);

} // namespace pvmcp
