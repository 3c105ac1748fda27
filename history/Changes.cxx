#include "history/Changes.h"

#include "history/StateNames.h"

#include <algorithm>
#include <cctype>
#include <locale>
#include <set>
#include <sstream>

namespace pvmcp {
namespace {

constexpr std::size_t kMostValuesShown = 6;
constexpr std::size_t kMostValuesKept = 32;

bool isOneOf(const std::string& text, std::initializer_list<const char*> options) {
  return std::find(options.begin(), options.end(), text) != options.end();
}

bool isViewpoint(const std::string& property) {
  return (startsWith(property, "Camera") && !contains(property, "Manipulators")) || property == "CenterOfRotation" ||
         endsWith(property, "AxisRangeMinimum") || endsWith(property, "AxisRangeMaximum");
}

/// Properties that only echo other changes, or that ParaView writes by itself as it draws.
bool isBookkeeping(const std::string& property) {
  return isOneOf(property, {"Representations", "ViewModules", "Cues", "KeyFrames", "AdditionalLights", "ViewTime",
                            "ScalarRangeInitialized", "TransferFunction2D", "ScalarOpacityFunction", "LookupTable",
                            "ComponentTitle", "DataRangeMin", "DataRangeMax", "InteractionMode"});
}

/// A property's values as a person would write them: names for proxies and enumerations, no list for one.
Json readable(StateNames& names, Key key, const std::string& property) {
  const Json& record = names.record(key);
  if (const Json& word = member(member(record, "enums"), property); !word.is_null())
    return word;
  Json values = Json::array();
  for (const Json& value : member(member(record, "props"), property)) {
    if (values.size() == kMostValuesKept) {
      values.push_back("…");
      break;
    }
    if (value.contains("ref")) {
      const Key target = value["ref"];
      values.push_back(names.group(target) == "helpers" ? textOf(names.record(target), "type") : names.label(target));
    } else {
      values.push_back(value.is_string() ? Json(shortened(value.get<std::string>(), 200)) : value);
    }
  }
  // An array selection is (index, port, connection, association, name), and only the name tells anything.
  const bool selectsArray = values.size() == 5 && values[0].is_string() && values[0].get<std::string>().size() <= 1;
  return values.size() == 1 || selectsArray ? values.back() : values;
}

std::string inWords(const Json& value) {
  if (value.is_number()) {
    std::ostringstream text;
    text.imbue(std::locale::classic());
    text.precision(value.is_number_integer() ? 18 : 6);
    text << value.get<double>();
    return text.str();
  }
  if (value.is_string())
    return value == "" ? "none" : shortened(replaced(value, "\n", "⏎"), 60);
  if (!value.is_array() || value.empty())
    return value.empty() ? "none" : shortened(dump(value), 60);
  Strings parts;
  for (const Json& part : value)
    parts.push_back(parts.size() < kMostValuesShown ? inWords(part) : "…");
  parts.resize(std::min(parts.size(), kMostValuesShown + 1));
  return "[" + join(parts, ", ") + "]";
}

class Describer {
public:
  Describer(const State& before, const State& after) : before_(before), after_(after) {}

  void describe(Key key) {
    if (key == keys::kScene)
      describeScene();
    else if (before_.record(key).is_null())
      describeArrival(key, after_, true);
    else if (after_.record(key).is_null())
      describeArrival(key, before_, false);
    else if (key != keys::kTimeKeeper)
      describeEdit(key);
  }

  Changes take() { return std::move(changes_); }

private:
  Change& add(StateNames& names, Key key, const std::string& kind, const std::string& text) {
    changes_.push_back({kind, names.label(key), text, names.source(key), "", {}, {}, key});
    return changes_.back();
  }

  bool differs(Key key, const char* part) {
    return member(before_.record(key), part) != member(after_.record(key), part);
  }

  void describeScene() {
    const Json& oldLinks = member(before_.record(keys::kScene), "links");
    const Json& newLinks = member(after_.record(keys::kScene), "links");
    for (const auto& [name, link] : newLinks.items())
      if (member(oldLinks, name) != link)
        add(after_, keys::kScene, "added", "linked " + name).subject = name;
    for (const auto& [name, link] : oldLinks.items())
      if (!newLinks.contains(name))
        add(before_, keys::kScene, "removed", "removed the link " + name).subject = name;

    for (const char* model : {"ActiveSources", "ActiveView"}) {
      const Json& current = member(member(after_.record(keys::kScene), model), "current");
      if (differs(keys::kScene, model) && current.contains("ref") && !before_.record(current["ref"]).is_null())
        add(after_, current["ref"], "active", "made " + after_.label(current["ref"]) + " active").source.clear();
    }
  }

  void describeVisibility(StateNames& names, Key key, bool visible) {
    const bool isDisplay = names.group(key) == "representations";
    const bool severalViews = member(names.record(keys::kScene), "views").size() > 1;
    add(names, key, visible ? "shown" : "hidden",
        (visible ? "showed " : "hid ") + (isDisplay ? names.source(key) : names.label(key)) +
            (isDisplay && severalViews ? " in " + names.view(key) : ""));
  }

  void describeArrival(Key key, StateNames& names, bool arrived) {
    const std::string group = names.group(key);
    if (keys::isFixed(key))
      return;
    if (isOneOf(group, {"sources", "views", "layouts", "extractors", "additional_lights", "animation"})) {
      const std::string verb = arrived ? "added" : "removed";
      add(names, key, verb, verb + " " + names.label(key));
    } else if (isOneOf(group, {"representations", "scalar_bars"}) &&
               member(member(names.record(key), "props"), "Visibility") == Json{1}) {
      const bool leftWithItsSource = !arrived && after_.record(before_.target(key, "Input")).is_null();
      if (!leftWithItsSource && !names.view(key).empty())
        describeVisibility(names, key, arrived);
    }
  }

  void describeEdit(Key key) {
    const std::string label = after_.label(key);
    const std::string group = after_.group(key);
    if (isOneOf(group, {"sources", "views", "layouts", "extractors"}) && before_.label(key) != label)
      add(after_, key, "renamed", "renamed " + before_.label(key) + " to " + label);
    if (differs(key, "cells") || differs(key, "maximized"))
      add(after_, key, "changed", "rearranged " + label);
    if (differs(key, "selections"))
      add(after_, key, "changed", "changed the selection on " + label);
    if (differs(key, "unapplied"))
      add(after_, key, "changed", (after_.record(key).contains("unapplied") ? "unapplied " : "applied ") + label);
    if (differs(key, "annotations"))
      add(after_, key, "changed", "annotated " + label);

    bool moved = false;
    for (const auto& [name, values] : member(after_.record(key), "props").items()) {
      const Json& old = member(member(before_.record(key), "props"), name);
      const bool followsPalette =
          member(after_.record(key), "palette").contains(name) && member(before_.record(key), "palette").contains(name);
      if (old.is_null() || old == values || isBookkeeping(name) || followsPalette || isPlacedByParaView(key, name))
        continue;
      if (group == "views" && isViewpoint(name))
        moved = true;
      else if (name == "Visibility" && isOneOf(group, {"representations", "scalar_bars"}))
        describeVisibility(after_, key, values == Json{1});
      else
        describeProperty(key, name);
    }
    if (moved)
      add(after_, key, "camera", "moved the camera of " + label);
  }

  bool isPlacedByParaView(Key key, const std::string& property) {
    return property == "Position" && member(member(after_.record(key), "props"), "WindowLocation").size() == 1 &&
           after_.record(key)["props"]["WindowLocation"] != Json{0};
  }

  void describeProperty(Key key, const std::string& name) {
    Change& change = add(after_, key, "changed", "");
    change.property = after_.property(key, name);
    change.from = readable(before_, key, name);
    change.to = readable(after_, key, name);
    const std::string from = inWords(change.from);
    const std::string to = inWords(change.to);
    change.text = change.subject + "." + change.property + " " + (from == to ? "changed" : from + " → " + to);
  }

  StateNames before_;
  StateNames after_;
  Changes changes_;
};

int rankOf(const Change& change) {
  if (change.kind == "added" || change.kind == "removed")
    return 0;
  return change.isIncidental() ? 3 : change.source.empty() ? 2 : 1;
}

} // namespace

Changes describeChanges(const State& before, const State& after) {
  Describer describer(before, after);
  for (const Key key : differingKeys(before, after))
    describer.describe(key);
  Changes changes = describer.take();
  std::stable_sort(changes.begin(), changes.end(),
                   [](const Change& a, const Change& b) { return rankOf(a) < rankOf(b); });
  return changes;
}

Strings mismatches(const State& wanted, const State& actual) {
  StateNames goal(wanted);
  StateNames result(actual);
  Strings found;
  for (const Key key : differingKeys(wanted, actual)) {
    const Json& a = goal.record(key);
    const Json& b = result.record(key);
    if (a.is_null() || b.is_null()) {
      if (!keys::isFixed(key))
        found.push_back(a.is_null() ? result.label(key) + " is left over" : goal.label(key) + " is missing");
      continue;
    }
    for (const auto& [name, values] : member(a, "props").items())
      if (const Json& got = member(member(b, "props"), name); !got.is_null() && got != values)
        found.push_back(goal.label(key) + "." + goal.property(key, name) + " is " +
                        inWords(readable(result, key, name)) + ", not " + inWords(readable(goal, key, name)));
    for (const char* part : {"names", "choices", "cells", "maximized", "selections", "palette", "annotations", "links",
                             "ActiveSources", "ActiveView"})
      if (member(a, part) != member(b, part) && !(keys::isFixed(key) && part == std::string("names")))
        found.push_back(goal.label(key) + " differs in its " + part);
  }
  return found;
}

Json toJson(const Changes& changes, std::size_t most) {
  Json list = Json::array();
  for (const Change& change : changes) {
    if (list.size() == most) {
      list.push_back({{"kind", "more"}, {"text", "and " + counted(changes.size() - most, "more change")}});
      break;
    }
    list.push_back({{"kind", change.kind}, {"subject", change.subject}, {"text", change.text}});
    if (!change.property.empty())
      list.back().update({{"property", change.property}, {"old", change.from}, {"new", change.to}});
  }
  return list;
}

Strings textsOf(const Json& changes) {
  Strings texts;
  for (const Json& change : changes)
    texts.push_back(textOf(change, "text"));
  return texts;
}

std::string titleFor(const Changes& changes) {
  if (changes.empty())
    return "";
  const auto editsSubject = [&](const Change& change) {
    return change.kind == "changed" && change.subject == changes.front().subject;
  };
  if (changes.size() > 1 && std::all_of(changes.begin(), changes.end(), editsSubject))
    return "Edited " + changes.front().subject + " (" + std::to_string(changes.size()) + " properties)";
  std::string title = changes.front().text;
  if (changes.front().property.empty())
    title[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(title[0])));
  return changes.size() == 1 ? title : title + " (+" + std::to_string(changes.size() - 1) + ")";
}

} // namespace pvmcp
