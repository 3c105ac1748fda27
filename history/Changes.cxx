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
                            "ComponentTitle", "DataRangeMin", "DataRangeMax", "InteractionMode", "StickyVisible"});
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

/// "old → new". Long lists start where they differ.
std::string contrast(Json from, Json to) {
  if (from.is_array() && to.is_array()) {
    const auto same = std::mismatch(from.begin(), from.end(), to.begin(), to.end()).first - from.begin();
    for (Json* list : {&from, &to})
      if (static_cast<std::size_t>(same) >= kMostValuesShown)
        *list->erase(list->begin(), list->begin() + same - 1) = "…";
  }
  return inWords(from) == inWords(to) ? "changed" : inWords(from) + " → " + inWords(to);
}

/// A chart's settings by series. The Properties panel reorders and respells them whenever it shows them.
std::map<std::string, Json> bySeries(const Json& values, std::size_t stride) {
  std::map<std::string, Json> settings;
  for (std::size_t at = 0; at + stride <= values.size(); at += stride) {
    Json parts;
    for (std::size_t i = 1; i < stride; ++i) {
      const Json number =
          Json::parse(values[at + i].is_string() ? values[at + i].get<std::string>() : "", nullptr, false);
      parts.push_back(number.is_number() ? number : values[at + i]);
    }
    settings[inWords(values[at])] = stride == 2 ? parts[0] : parts;
  }
  return settings;
}

Json seriesShown(const Json& visibility) {
  Json names = Json::array();
  for (const auto& [series, visible] : bySeries(visibility, 2))
    if (visible != 0)
      names.push_back(series);
  return names;
}

/// The points of a colour or opacity map are (value, three numbers) each.
Json rangeOf(const Json& points) {
  return points.size() < 4 ? Json::array() : Json{points[0], points[points.size() - 4]};
}

bool differOnlyInRange(const Json& a, const Json& b) {
  for (std::size_t i = 0; i < a.size() && a.size() == b.size(); ++i)
    if (i % 4 != 0 && a[i] != b[i])
      return false;
  return a.size() == b.size() && rangeOf(a) != rangeOf(b);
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
    else if ((before_.group(key) == "sources") != (after_.group(key) == "sources"))
      describeOrphan(key);
    else if (key != keys::kTimeKeeper)
      describeEdit(key);
  }

  Changes take() {
    // An opacity map follows its colour map's range.
    for (Change& rescale : opacityRescales_)
      if (std::none_of(changes_.begin(), changes_.end(), [&](const Change& other) {
            return other.property == rescale.property && other.to == rescale.to;
          }))
        changes_.push_back(std::move(rescale));
    return std::move(changes_);
  }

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
      const Json& former = member(member(before_.record(keys::kScene), model), "current");
      if (differs(keys::kScene, model) && current.contains("ref") && !before_.record(current["ref"]).is_null())
        add(after_, current["ref"], "active", "made " + after_.label(current["ref"]) + " active").source.clear();
      else if (current.is_null() && former.contains("ref") && !after_.record(former["ref"]).is_null())
        add(after_, former["ref"], "active", "made " + after_.label(former["ref"]) + " inactive").source.clear();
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

  /// A source that is deleted lives on for as long as a filter reads from it.
  void describeOrphan(Key key) {
    if (after_.group(key) == "sources")
      add(after_, key, "added", "added " + after_.label(key));
    else
      add(before_, key, "removed", "removed " + before_.label(key) + ", which is still in use as an input");
  }

  void describeEdit(Key key) {
    const std::string label = after_.label(key);
    const std::string group = after_.group(key);
    if (isOneOf(group, {"sources", "views", "layouts", "extractors"}) && before_.label(key) != label)
      add(after_, key, "renamed", "renamed " + before_.label(key) + " to " + label);
    if (differs(key, "cells") || differs(key, "maximized"))
      add(after_, key, "changed", "rearranged " + label);
    if (differs(key, "selections"))
      add(after_, key, "changed",
          (after_.record(key).contains("selections") ? "selected in " : "cleared the selection in ") + label);
    if (differs(key, "unapplied"))
      add(after_, key, "changed", (after_.record(key).contains("unapplied") ? "unapplied " : "applied ") + label);
    if (differs(key, "annotations"))
      add(after_, key, "changed", "annotated " + label);

    if (differs(key, "xml"))
      add(after_, key, "changed", "changed the values of " + label);
    if (differs(key, "run") && contains(textOf(after_.record(key), "type"), "TrivialProducer"))
      add(after_, key, "changed", "replaced the data of " + label);
    if (const Json& size = member(member(after_.record(key), "props"), "ViewSize");
        !size.is_null() && !member(before_.record(key), "props").contains("ViewSize"))
      add(after_, key, "changed", "resized " + label + " to " + inWords(size));

    bool moved = differs(key, "camera");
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
      else if (group == "representations" && startsWith(name, "Series") && values.size() > 1)
        describeSeries(key, name, old, values);
      else if (name == "RGBPoints" || (name == "Points" && group == "piecewise_functions"))
        describeMap(key, name, old, values);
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

  void describeSeries(Key key, const std::string& name, const Json& old, const Json& values) {
    if (name == "SeriesVisibility") {
      if (seriesShown(old) != seriesShown(values))
        addValues(key, name, seriesShown(old), seriesShown(values));
      return;
    }
    const std::size_t stride = name == "SeriesColor" ? 4 : 2;
    std::map<std::string, Json> former = bySeries(old, stride);
    for (const auto& [series, setting] : bySeries(values, stride))
      if (former[series] != setting)
        addValues(key, name + "[" + series + "]", former[series], setting);
  }

  void describeMap(Key key, const std::string& name, const Json& old, const Json& points) {
    const bool isColourMap = name == "RGBPoints";
    if (differOnlyInRange(old, points)) {
      Change& change = addValues(key, "range", rangeOf(old), rangeOf(points));
      change.text = "rescaled " + change.subject + " " + inWords(change.from) + " → " + inWords(change.to);
      if (!isColourMap) {
        opacityRescales_.push_back(std::move(change));
        changes_.pop_back();
      }
    } else if (Change& change = describeProperty(key, name); isColourMap) {
      change.text = "recoloured " + change.subject + " over " + inWords(rangeOf(points));
    }
  }

  Change& describeProperty(Key key, const std::string& name) {
    return addValues(key, after_.property(key, name), readable(before_, key, name), readable(after_, key, name));
  }

  Change& addValues(Key key, const std::string& property, const Json& from, const Json& to) {
    Change& change = add(after_, key, "changed", "");
    change.property = property;
    change.from = from;
    change.to = to;
    change.text = change.subject + "." + property + " " + contrast(from, to);
    return change;
  }

  StateNames before_;
  StateNames after_;
  Changes changes_;
  Changes opacityRescales_;
};

int rankOf(const Change& change) {
  if (change.kind == "added" || change.kind == "removed")
    return 0;
  return change.isIncidental() ? 3 : change.source.empty() ? 2 : 1;
}

/// "added A, removed A" would read as though there were no A now.
void foldReplacements(Changes& changes) {
  std::multimap<std::string, Change*> added;
  for (Change& change : changes)
    if (change.kind == "added")
      added.emplace(change.subject, &change);
  for (Change& change : changes)
    if (const auto namesake = added.find(change.subject); change.kind == "removed" && namesake != added.end()) {
      namesake->second->text = "replaced " + change.subject;
      added.erase(namesake);
      change.kind.clear();
    }
  changes.erase(std::remove_if(changes.begin(), changes.end(), [](const Change& c) { return c.kind.empty(); }),
                changes.end());
}

} // namespace

Changes describeChanges(const State& before, const State& after) {
  Describer describer(before, after);
  for (const Key key : differingKeys(before, after))
    describer.describe(key);
  Changes changes = describer.take();
  foldReplacements(changes);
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
      if (const Json& got = member(member(b, "props"), name); (!got.is_null() || name == "ViewSize") && got != values)
        found.push_back(goal.label(key) + "." + goal.property(key, name) + " is " +
                        inWords(readable(result, key, name)) + ", not " + inWords(readable(goal, key, name)));
    for (const auto& [name, values] : member(a, "props").items())
      if (member(b, "props").contains(name) && member(member(a, "palette"), name) != member(member(b, "palette"), name))
        found.push_back(goal.label(key) + "." + goal.property(key, name) + " differs in following the palette");
    const bool predatesPanes = !a.contains("camera") && member(b, "camera").contains("Pane0");
    for (const std::string part : {"names", "choices", "cells", "maximized", "selections", "annotations", "links",
                                   "ActiveSources", "ActiveView", "xml", "camera"})
      if (member(a, part) != member(b, part) && !(keys::isFixed(key) && part == "names") &&
          !(predatesPanes && part == "camera"))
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
  if (!startsWith(title, changes.front().subject))
    title[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(title[0])));
  return changes.size() == 1 ? title : title + " (+" + std::to_string(changes.size() - 1) + ")";
}

} // namespace pvmcp
