#include "engine/inspect/Decorators.h"

#include "engine/Proxies.h"

#include <vtkPVXMLElement.h>
#include <vtkPVXMLParser.h>
#include <vtkSMEnumerationDomain.h>
#include <vtkSMPropertyGroup.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMProxy.h>
#include <vtkSMProxyListDomain.h>
#include <vtkSMProxyProperty.h>
#include <vtkSMSessionProxyManager.h>
#include <vtkVariant.h>

namespace pvmcp {
namespace {

using Verdict = std::optional<Obstacle>;

/// What is just as true, but that ParaView's definitions leave unsaid.
constexpr const char* kFurtherRules = R"(<Rules>
  <Rule name="EdgeColor"><PropertyWidgetDecorator type="GenericDecorator" property="Representation" value="Surface With Edges"/></Rule>
  <Rule name="DiffuseColor"><PropertyWidgetDecorator type="GenericDecorator" property="ColorArrayName" index="4" value=""/></Rule>
  <Rule name="Position"><PropertyWidgetDecorator type="GenericDecorator" property="WindowLocation" value="0"/></Rule>
</Rules>)";

/// These decide only what the mouse or an editor may do.
bool isAboutEditing(const std::string& property) {
  return property == "AutoOrient" || startsWith(property, "Using");
}

/// A rule's spelling of a value, as Python takes it.
JsonValue pythonValue(vtkSMProperty* property, const std::string& value) {
  if (auto* choices = property->FindDomain<vtkSMProxyListDomain>())
    for (unsigned i = 0; i < choices->GetNumberOfProxies(); ++i)
      if (orEmpty(choices->GetProxy(i)->GetXMLName()) == value)
        return orEmpty(choices->GetProxy(i)->GetXMLLabel());
  if (property->IsA("vtkSMProxyProperty"))
    return nullptr;
  if (property->IsA("vtkSMStringVectorProperty"))
    return elementsOf(property).size() == 5 ? JsonValue{"POINTS", value} : JsonValue(value);
  auto* words = property->FindDomain<vtkSMEnumerationDomain>();
  const int number = vtkVariant(value.c_str()).ToInt();
  return words && words->GetEntryTextForValue(number) ? JsonValue(words->GetEntryTextForValue(number))
                                                      : JsonValue(number);
}

Verdict judgeMatch(vtkSMProxy* proxy, const std::string& name, int index, const Strings& wanted, bool isInverse) {
  vtkSMProperty* property = proxy->GetProperty(name.c_str());
  if (!property || isAboutEditing(name) || wanted.empty())
    return {};
  const vtkSMPropertyHelper helper(property);
  const std::vector<vtkSMProxy*> held = proxiesIn(proxy, name.c_str());
  const std::string value =
      property->IsA("vtkSMProxyProperty") ? (held.empty() ? "null" : orEmpty(held[0]->GetXMLName()))
      : static_cast<unsigned>(index) < helper.GetNumberOfElements() ? helper.GetAsVariant(index).ToString()
                                                                    : "null";
  if ((holds(wanted, value)) != isInverse)
    return {};
  if (!isInverse)
    return Obstacle{name, pythonValue(property, wanted[0])};
  if (property->FindDomain("vtkSMBooleanDomain"))
    return Obstacle{name, value == "0" ? 1 : 0};
  return Obstacle{name, name == "Representation" ? JsonValue("Surface") : JsonValue()};
}

Verdict judgeRule(vtkSMProxy* proxy, vtkPVXMLElement* rule);

Verdict judgeAll(vtkSMProxy* proxy, vtkPVXMLElement* parent) {
  const bool needsOnlyOne = parent && parent->GetAttributeOrEmpty("type") == std::string("or");
  Verdict first;
  for (unsigned i = 0; parent && i < parent->GetNumberOfNestedElements(); ++i) {
    const Verdict verdict = judgeRule(proxy, parent->GetNestedElement(i));
    if (!verdict && needsOnlyOne)
      return {};
    first = first ? first : verdict;
  }
  return first;
}

Verdict judgeRule(vtkSMProxy* proxy, vtkPVXMLElement* rule) {
  const std::string type = orEmpty(rule->GetAttribute("type"));
  if (orEmpty(rule->GetName()) == "Expression" || type == "CompositeDecorator")
    return judgeAll(proxy, rule);
  int index = 0;
  if (type == "GenericDecorator" && !rule->GetAttribute("number_of_components")) {
    rule->GetScalarAttribute("index", &index);
    const Strings wanted = rule->GetAttribute("value") ? Strings{rule->GetAttribute("value")}
                                                       : split(rule->GetAttributeOrEmpty("values"), ' ');
    return judgeMatch(proxy, rule->GetAttributeOrEmpty("property"), index, wanted,
                      orEmpty(rule->GetAttribute("inverse")) == "1");
  }
  vtkPVXMLElement* condition = rule->FindNestedElementByName("Property");
  if (!condition || (type != "EnableWidgetDecorator" && type != "ShowWidgetDecorator"))
    return {};
  condition->GetScalarAttribute("index", &index);
  const std::string function = condition->GetAttributeOrDefault("function", "boolean");
  return startsWith(function, "boolean")
             ? judgeMatch(proxy, condition->GetAttributeOrEmpty("name"), index, {"0"}, function == "boolean")
             : Verdict();
}

} // namespace

std::optional<Obstacle> obstacleTo(vtkSMProxy* proxy, const std::string& name) {
  vtkSMProperty* property = proxy->GetProperty(name.c_str());
  if (!property)
    return {};
  // One in several groups has a place in the panel if any of them is shown.
  Verdict ofGroups;
  for (std::size_t i = 0; i < proxy->GetNumberOfPropertyGroups(); ++i) {
    vtkSMPropertyGroup* group = proxy->GetPropertyGroup(i);
    bool isMember = false;
    for (unsigned k = 0; k < group->GetNumberOfProperties(); ++k)
      isMember = isMember || group->GetProperty(k) == property;
    if (isMember && !(ofGroups = judgeAll(proxy, group->GetHints())))
      break;
  }
  static const vtkSmartPointer<vtkPVXMLElement> further = vtkPVXMLParser::ParseXML(kFurtherRules);
  Verdict verdict = ofGroups ? ofGroups : judgeAll(proxy, property->GetHints());
  for (unsigned i = 0; i < further->GetNumberOfNestedElements() && !verdict; ++i)
    if (further->GetNestedElement(i)->GetAttributeOrEmpty("name") == name)
      verdict = judgeAll(proxy, further->GetNestedElement(i));
  return verdict;
}

} // namespace pvmcp
