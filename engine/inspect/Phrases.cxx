#include "engine/inspect/Phrases.h"

#include <vtkSMProperty.h>
#include <vtkSMProxy.h>

namespace pvmcp {
namespace {

/// The registered proxy that has this one in a property, and the property's name.
std::pair<vtkSMProxy*, std::string> holderOf(vtkSMProxy* proxy) {
  for (unsigned i = 0; i < proxy->GetNumberOfConsumers(); ++i) {
    vtkSMProxy* holder = proxy->GetConsumerProxy(i) ? proxy->GetConsumerProxy(i)->GetTrueParentProxy() : nullptr;
    const char* key =
        holder && proxy->GetConsumerProperty(i) ? holder->GetPropertyName(proxy->GetConsumerProperty(i)) : nullptr;
    if (key &&
        !(nameIn(ProxyKind::Source, holder) + nameIn(ProxyKind::View, holder) + nameIn(ProxyKind::Display, holder))
             .empty())
      return {holder, key};
  }
  return {};
}

vtkSMProxy* mapOfLegend(vtkSMProxy* proxy) {
  const std::vector<vtkSMProxy*> maps = proxiesIn(proxy, "LookupTable");
  return maps.empty() || nameIn(ProxyKind::Legend, proxy).empty() ? nullptr : maps[0];
}

} // namespace

std::string arrayOfMap(vtkSMProxy* map) {
  const std::string name = nameIn(ProxyKind::ColorMap, map);
  const std::size_t start = startsWith(name, "Separate_") ? name.find('_', name.find('_') + 1) + 1 : 0;
  return name.substr(start, name.rfind('.') - start);
}

std::string subjectOf(vtkSMProxy* proxy) {
  if (std::string name = nameIn(ProxyKind::Source, proxy) + nameIn(ProxyKind::View, proxy); !name.empty())
    return name;
  if (!nameIn(ProxyKind::ColorMap, proxy).empty())
    return arrayOfMap(proxy) + " color map";
  if (vtkSMProxy* map = mapOfLegend(proxy))
    return arrayOfMap(map) + " legend";
  if (proxy->IsA("vtkSMRepresentationProxy") && inputOf(proxy).proxy)
    return subjectOf(inputOf(proxy).proxy) + " display";
  const auto [holder, key] = holderOf(proxy);
  return holder ? subjectOf(holder) + "." + pythonName(holder, key) : orEmpty(proxy->GetXMLName());
}

std::string codeFor(vtkSMProxy* proxy) {
  if (const std::string name = nameIn(ProxyKind::Source, proxy); !name.empty())
    return "FindSource(" + pythonString(name) + ")";
  if (const std::string name = nameIn(ProxyKind::View, proxy); !name.empty())
    return "FindView(" + pythonString(name) + ")";
  if (const std::string name = nameIn(ProxyKind::ColorMap, proxy); !name.empty() && !startsWith(name, "Separate_"))
    return "GetColorTransferFunction(" + pythonString(arrayOfMap(proxy)) + ")";
  const auto [holder, key] = holderOf(proxy);
  if (!holder)
    return "";
  if (vtkSMProxy* map = mapOfLegend(proxy))
    return "GetScalarBar(" + codeFor(map) + ", " + codeFor(holder) + ")";
  if (const Port input = inputOf(proxy); key == "Representations" && input.proxy) {
    const std::string source =
        input.index == 0 ? codeFor(input.proxy) : fmt::format("OutputPort({}, {})", codeFor(input.proxy), input.index);
    return "GetDisplayProperties(" + source + viewArgument(holder) + ")";
  }
  return codeFor(holder) + "." + pythonName(holder, key);
}

Subject subjectFor(vtkSMProxy* proxy) {
  return {subjectOf(proxy), codeFor(proxy)};
}

std::string codeToSet(vtkSMProxy* proxy, const std::string& property, const JsonValue& value) {
  return subjectFor(proxy).set(pythonName(proxy, property), value);
}

std::string viewArgument(vtkSMProxy* view) {
  return registered(ProxyKind::View).size() > 1 || active("ActiveView").proxy != view ? ", " + codeFor(view) : "";
}

std::string boundsInWords(const vtkBoundingBox& bounds) {
  std::array<double, 6> limits{};
  bounds.GetBounds(limits.data());
  return boundsInWords(limits.data());
}

} // namespace pvmcp
