#include "engine/Proxies.h"

#include "scene/RecordJson.h"

#include <vtkPVDataInformation.h>
#include <vtkPVXMLElement.h>
#include <vtkSMArraySelectionDomain.h>
#include <vtkSMDoubleVectorProperty.h>
#include <vtkSMEnumerationDomain.h>
#include <vtkSMFileListDomain.h>
#include <vtkSMIdTypeVectorProperty.h>
#include <vtkSMInputProperty.h>
#include <vtkSMIntVectorProperty.h>
#include <vtkSMOutputPort.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMPropertyIterator.h>
#include <vtkSMProxyIterator.h>
#include <vtkSMProxyManager.h>
#include <vtkSMProxySelectionModel.h>
#include <vtkSMSession.h>
#include <vtkSMSessionProxyManager.h>
#include <vtkSMSourceProxy.h>
#include <vtkSMStringVectorProperty.h>
#include <vtkSmartPointer.h>

#include <cctype>
#include <cmath>

namespace pvmcp {
namespace {

Element exactly(double value) {
  if (std::isfinite(value))
    return {value};
  return {std::string(std::isnan(value) ? "nan" : value > 0 ? "inf" : "-inf")};
}

/// Not its subclasses, whose entries follow the data without a word to the property's owner.
vtkSMEnumerationDomain* fixedEnumeration(vtkSMProperty* property) {
  auto* domain = property->IsA("vtkSMIntVectorProperty") ? property->FindDomain<vtkSMEnumerationDomain>() : nullptr;
  return domain && orEmpty(domain->GetClassName()) == "vtkSMEnumerationDomain" ? domain : nullptr;
}

template <typename Number, typename VectorProperty>
void setNumbers(VectorProperty* property, const Values& values) {
  std::vector<Number> numbers;
  for (const Element& element : values) {
    if (const auto* integer = std::get_if<std::int64_t>(&element.value))
      numbers.push_back(static_cast<Number>(*integer));
    else
      numbers.push_back(
          static_cast<Number>(element.text() ? std::stod(*element.text()) : std::get<double>(element.value)));
  }
  property->SetElements(numbers.data(), static_cast<unsigned>(numbers.size()));
}

} // namespace

vtkSMSessionProxyManager& proxyManager() {
  vtkSMSessionProxyManager* manager = vtkSMProxyManager::GetProxyManager()->GetActiveSessionProxyManager();
  if (!manager)
    throw std::runtime_error("ParaView is not connected to a server");
  return *manager;
}

ParaViewVersion paraViewVersion() {
  return ParaViewVersion(fmt::format("{}.{}.{}", vtkSMProxyManager::GetVersionMajor(),
                                     vtkSMProxyManager::GetVersionMinor(), vtkSMProxyManager::GetVersionPatch()));
}

std::string orEmpty(const char* text) {
  return text ? text : "";
}

std::vector<Named> registered(ProxyKind kind) {
  std::vector<Named> found;
  vtkNew<vtkSMProxyIterator> entry;
  entry->SetSessionProxyManager(&proxyManager());
  entry->SetModeToOneGroup();
  for (entry->Begin(groupOf(kind)); !entry->IsAtEnd(); entry->Next())
    found.push_back({entry->GetKey(), entry->GetProxy()});
  std::sort(found.begin(), found.end(),
            [](const Named& a, const Named& b) { return a.proxy->GetGlobalID() < b.proxy->GetGlobalID(); });
  return found;
}

Strings namesOf(const std::vector<Named>& proxies) {
  return mapped(proxies, &Named::name);
}

std::string nameIn(ProxyKind kind, vtkSMProxy* proxy) {
  return proxy ? orEmpty(proxyManager().GetProxyName(groupOf(kind), proxy)) : "";
}

vtkSMProxy* proxyWithId(unsigned long id) {
  return vtkSMProxy::SafeDownCast(proxyManager().GetSession()->GetRemoteObject(static_cast<vtkTypeUInt32>(id)));
}

vtkSMProxy* findSource(const std::string& name) {
  const std::vector<Named> sources = registered(ProxyKind::Source);
  for (const auto& [sourceName, proxy] : sources)
    if (name.empty() ? proxy == active("ActiveSources").proxy
                     : name == sourceName || name == proxy->GetGlobalIDAsString())
      return proxy;
  const Strings similar = closest(name, namesOf(sources));
  throw std::invalid_argument(
      (name.empty() ? "no source is active" : "there is no source '" + shortened(name, 80) + "'") +
      (sources.empty() ? "; the pipeline is empty"
                       : "; choose from " + listed(similar.empty() ? namesOf(sources) : similar, 20)));
}

Port asPort(vtkSMProxy* proxy) {
  auto* port = vtkSMOutputPort::SafeDownCast(proxy);
  return port ? Port{port->GetSourceProxy(), static_cast<unsigned>(port->GetPortIndex())} : Port{proxy, 0};
}

Port active(const char* model) {
  vtkSMProxySelectionModel* selection = proxyManager().GetSelectionModel(model);
  return asPort(selection ? selection->GetCurrentProxy() : nullptr);
}

Port inputOf(vtkSMProxy* proxy) {
  auto* input = vtkSMInputProperty::SafeDownCast(proxy->GetProperty("Input"));
  return input && input->GetNumberOfProxies() > 0 ? Port{input->GetProxy(0), input->GetOutputPortForConnection(0)}
                                                  : Port{};
}

bool dependsOn(vtkSMProxy* proxy, vtkSMProxy* upstream) {
  for (unsigned i = 0; proxy != upstream && i < proxy->GetNumberOfProducers(); ++i)
    if (proxy->GetProducerProperty(i)->IsA("vtkSMInputProperty") && dependsOn(proxy->GetProducerProxy(i), upstream))
      return true;
  return proxy == upstream;
}

std::vector<vtkSMProxy*> proxiesIn(vtkSMProxy* proxy, const char* property) {
  std::vector<vtkSMProxy*> found;
  auto* holder = vtkSMProxyProperty::SafeDownCast(proxy->GetProperty(property));
  for (unsigned i = 0; holder && i < holder->GetNumberOfProxies(); ++i)
    if (holder->GetProxy(i))
      found.push_back(holder->GetProxy(i));
  return found;
}

vtkObject* localObject(vtkSMProxy* proxy) {
  const bool isHere = (proxy->GetLocation() & proxy->GetSession()->GetProcessRoles()) != 0;
  return isHere ? vtkObject::SafeDownCast(proxy->GetClientSideObject()) : nullptr;
}

bool needsUpdate(vtkSMProxy* proxy) {
  struct Access : vtkSMProxy { // ParaView offers no getter.
    static bool read(vtkSMProxy* proxy) { return proxy->*&Access::NeedsUpdate; }
  };
  return Access::read(proxy);
}

vtkPVDataInformation* computedData(const Port& port) {
  auto* source = vtkSMSourceProxy::SafeDownCast(port.proxy);
  if (!source || !source->GetOutputPortsCreated() || port.index >= source->GetNumberOfOutputPorts() ||
      needsUpdate(source))
    return nullptr;
  return source->GetDataInformation(port.index);
}

std::string pythonName(const std::string& label) {
  std::string name = label;
  eraseIf(name, [](unsigned char c) { return c != '_' && (c >= 0x80 || !std::isalnum(c)); });
  return name.empty() || std::isalpha(static_cast<unsigned char>(name[0])) ? name : "a" + name;
}

std::string pythonName(vtkSMProxy* proxy, const std::string& key) {
  // A sub-proxy's property goes by the name under which it is exposed.
  vtkSMProperty* own = proxy->GetProperty(key.c_str(), 1);
  return pythonName(own && own->GetXMLLabel() ? own->GetXMLLabel() : key);
}

void forEachProperty(vtkSMProxy* proxy, const std::function<void(const std::string&, vtkSMProperty*)>& visit) {
  const auto entry = vtk::TakeSmartPointer(proxy->NewPropertyIterator());
  for (entry->Begin(); !entry->IsAtEnd(); entry->Next()) {
    vtkSMProperty* property = entry->GetProperty();
    if (property && !property->GetInformationOnly() && !property->GetIsInternal() &&
        (property->IsA("vtkSMVectorProperty") || property->IsA("vtkSMProxyProperty")))
      visit(entry->GetKey(), property);
  }
}

Values valuesOf(vtkSMProperty* property) {
  Values values;
  if (auto* doubles = vtkSMDoubleVectorProperty::SafeDownCast(property)) {
    for (unsigned i = 0; i < doubles->GetNumberOfElements(); ++i)
      values.push_back(exactly(doubles->GetElement(i)));
  } else if (auto* integers = vtkSMIntVectorProperty::SafeDownCast(property)) {
    for (unsigned i = 0; i < integers->GetNumberOfElements(); ++i)
      values.push_back({std::int64_t{integers->GetElement(i)}});
  } else if (auto* ids = vtkSMIdTypeVectorProperty::SafeDownCast(property)) {
    for (unsigned i = 0; i < ids->GetNumberOfElements(); ++i)
      values.push_back({std::int64_t{ids->GetElement(i)}});
  } else if (auto* strings = vtkSMStringVectorProperty::SafeDownCast(property)) {
    for (unsigned i = 0; i < strings->GetNumberOfElements(); ++i)
      values.push_back({orEmpty(strings->GetElement(i))});
  }
  return values;
}

JsonValue elementsOf(vtkSMProperty* property) {
  return valuesOf(property);
}

void setValues(vtkSMProperty* property, const Values& values) {
  if (values.empty()) {
    vtkSMVectorProperty::SafeDownCast(property)->SetNumberOfElements(0);
  } else if (auto* doubles = vtkSMDoubleVectorProperty::SafeDownCast(property)) {
    setNumbers<double>(doubles, values);
  } else if (auto* integers = vtkSMIntVectorProperty::SafeDownCast(property)) {
    setNumbers<int>(integers, values);
  } else if (auto* ids = vtkSMIdTypeVectorProperty::SafeDownCast(property)) {
    setNumbers<vtkIdType>(ids, values);
  } else if (auto* strings = vtkSMStringVectorProperty::SafeDownCast(property)) {
    Strings texts;
    for (const Element& element : values)
      texts.push_back(std::get<std::string>(element.value));
    strings->SetElements(texts);
  }
}

double numberIn(vtkSMProxy* proxy, const char* property, double fallback, unsigned index) {
  const vtkSMPropertyHelper values(proxy, property, true);
  return proxy->GetProperty(property) && index < values.GetNumberOfElements() ? values.GetAsDouble(index) : fallback;
}

std::string textIn(vtkSMProxy* proxy, const char* property, unsigned index) {
  auto* strings = vtkSMStringVectorProperty::SafeDownCast(proxy->GetProperty(property));
  return strings && index < strings->GetNumberOfElements() ? orEmpty(strings->GetElement(index)) : "";
}

std::vector<double> numbersIn(vtkSMProxy* proxy, const char* property) {
  return proxy->GetProperty(property) ? vtkSMPropertyHelper(proxy, property).GetDoubleArray() : std::vector<double>();
}

std::string enumerationWord(vtkSMProperty* property) {
  auto* integers = vtkSMIntVectorProperty::SafeDownCast(property);
  auto* domain = integers && integers->GetNumberOfElements() == 1 ? fixedEnumeration(property) : nullptr;
  return domain ? orEmpty(domain->GetEntryTextForValue(integers->GetElement(0))) : "";
}

Strings allowedWords(vtkSMProperty* property) {
  Strings allowed;
  if (auto* domain = fixedEnumeration(property))
    for (unsigned i = 0; i < domain->GetNumberOfEntries(); ++i)
      allowed.push_back(domain->GetEntryText(i));
  if (auto* domain = property->FindDomain<vtkSMStringListDomain>();
      domain && !domain->IsA("vtkSMArrayListDomain") && !domain->IsA("vtkSMFileListDomain"))
    for (unsigned i = 0; i < domain->GetNumberOfStrings(); ++i)
      allowed.push_back(domain->GetString(i));
  return allowed;
}

bool holdsChecklist(vtkSMProperty* property) {
  auto* strings = vtkSMStringVectorProperty::SafeDownCast(property);
  return strings && strings->GetNumberOfElements() % 2 == 0 &&
         (property->FindDomain<vtkSMArraySelectionDomain>() || orEmpty(property->GetXMLName()) == "SeriesVisibility");
}

Strings filesIn(vtkSMProperty* property) {
  Strings files;
  auto* strings = vtkSMStringVectorProperty::SafeDownCast(property);
  if (!strings || !property->FindDomain<vtkSMFileListDomain>() ||
      (property->GetHints() && property->GetHints()->FindNestedElementByName("AcceptAnyFile")))
    return files;
  for (unsigned i = 0; i < strings->GetNumberOfElements(); ++i)
    if (std::string file = orEmpty(strings->GetElement(i)); !file.empty() && isUtf8(file))
      files.push_back(std::move(file));
  return files;
}

std::array<double, 3> tripleIn(vtkSMProxy* proxy, const char* property) {
  return {numberIn(proxy, property, 1, 0), numberIn(proxy, property, 1, 1), numberIn(proxy, property, 1, 2)};
}

} // namespace pvmcp
