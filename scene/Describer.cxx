#include "scene/Describer.h"

#include "scene/RecordJson.h"
#include "scene/SceneNames.h"

namespace pvmcp {
namespace {

constexpr std::size_t kMostSeriesListed = 3;

/// A chart's settings by series. The Properties panel reorders and respells them whenever it shows them.
std::map<std::string, JsonValue> bySeries(const JsonValue& values, std::size_t stride) {
  std::map<std::string, JsonValue> settings;
  for (std::size_t at = 0; at + stride <= values.size(); at += stride) {
    JsonValue parts;
    for (std::size_t i = 1; i < stride; ++i) {
      const JsonValue number =
          JsonValue::parse(values[at + i].is_string() ? values[at + i].get<std::string>() : "", nullptr, false);
      parts.push_back(number.is_number() ? number : values[at + i]);
    }
    settings[inWords(values[at])] = stride == 2 ? parts[0] : parts;
  }
  return settings;
}

/// The points of a color or opacity map are (value, three numbers) each.
JsonValue rangeOf(const JsonValue& points) {
  return points.size() < 4 ? JsonValue::array() : JsonValue{points[0], points[points.size() - 4]};
}

bool differOnlyInRange(const JsonValue& a, const JsonValue& b) {
  for (std::size_t i = 0; i < a.size() && a.size() == b.size(); ++i)
    if (i % 4 != 0 && a[i] != b[i])
      return false;
  return a.size() == b.size() && rangeOf(a) != rangeOf(b);
}

class Describer {
public:
  Describer(const Patch& patch, const DescriptionContext& context)
      : patch_(patch), context_(context), before_(patch.before()), after_(patch.after()) {}

  Changes describe() {
    patch_.visitSession(*this);
    for (const ProxyKey key : patch_.proxies())
      describeProxy(key);
    // An opacity map follows its color map's range.
    for (Change& rescale : opacityRescales_)
      if (!anyOf(changes_,
                 [&](const Change& other) { return other.property == rescale.property && other.to == rescale.to; }))
        changes_.push_back(std::move(rescale));
    return std::move(changes_);
  }

  void operator()(const Links& before, const Links& after) {
    for (const auto& link : editsBetween(before, after))
      changes_.push_back({link.after ? ChangeKind::Added : ChangeKind::Removed, link.name,
                          (link.after ? "linked " : "removed the link ") + link.name});
  }

  void operator()(const ActiveObjects& before, const ActiveObjects& after) {
    for (const auto& model : editsBetween(before, after)) {
      const ProxyKey current = model.after ? model.after->current.key : ProxyKey::None;
      const ProxyKey former = model.before ? model.before->current.key : ProxyKey::None;
      const bool hasCurrent = current != ProxyKey::None;
      key_ = hasCurrent ? current : former;
      if (hasCurrent ? before_.has(current) : after_.has(former))
        add(after_, ChangeKind::Active, "made " + label() + (hasCurrent ? " active" : " inactive")).source.clear();
    }
  }

  void operator()(const Properties& before, const Properties& after) {
    for (const auto& [name, old, now] : editsBetween(before, after)) {
      if (now && !old && name == "ViewSize")
        describeProperty(name).text = "resized " + label() + " to " + inWords(now->values);
      if (old && now && old->values != now->values && !isEditByParaView(patch_, key_, name))
        describeValues(name, old->values, now->values);
    }
  }

  void operator()(const ProxyNames&, const ProxyNames&) {
    if (const std::string former = labelOf(before_, key_); isNamedByUser(kind()) && former != label()) {
      add(after_, ChangeKind::Renamed, "renamed " + former + " to " + label());
      // The rename is listed first, since the other changes use the new name.
      std::rotate(changes_.begin() + firstOfProxy_, changes_.end() - 1, changes_.end());
    }
  }

  void operator()(const ExtraXml&, const ExtraXml&) { addEdit("changed the values of " + label()); }
  void operator()(const Annotations&, const Annotations&) { addEdit("annotated " + label()); }
  void operator()(const CameraExtras&, const CameraExtras&) { hasCameraMoved_ = true; }
  void operator()(const Layout&, const Layout&) { addEdit("rearranged " + label()); }
  void operator()(Applied, Applied after) {
    addEdit((after == Applied::Yes ? "applied " : "unapplied ") + label()).isOfApplying = true;
  }

  void operator()(const Selections&, const Selections& after) {
    addEdit((after.empty() ? "cleared the selection in " : "selected in ") + label()).isOfSelection = true;
  }

  void operator()(const OutputIdentity& before, const OutputIdentity& after) {
    if (before.run != after.run && contains(after_.proxy(key_).definition.type, "TrivialProducer"))
      addEdit("replaced the data of " + label());
  }

  // These are not described, since a plugin's path or a file's stamp changes without anyone editing the scene.
  void operator()(const ProxyDefinition&, const ProxyDefinition&) {}
  void operator()(const FileStamps&, const FileStamps&) {}

private:
  std::string label() const { return labelOf(after_, key_); }
  ProxyKind kind() const { return after_.proxy(key_).kind(); }

  Change& add(const Scene& scene, ChangeKind how, const std::string& text) {
    Change& change = changes_.emplace_back(Change{how, labelOf(scene, key_), text});
    change.source = sourceNameOf(scene, key_);
    change.key = key_;
    return change;
  }

  Change& addEdit(const std::string& text) { return add(after_, ChangeKind::Changed, text); }

  void describeProxy(ProxyKey key) {
    key_ = key;
    firstOfProxy_ = static_cast<std::ptrdiff_t>(changes_.size());
    const bool wasSource = before_.proxy(key).kind() == ProxyKind::Source;
    if (patch_.adds(key) || patch_.removes(key))
      describeArrival(patch_.adds(key));
    else if (!wasSource && kind() == ProxyKind::Source)
      add(after_, ChangeKind::Added, "added " + label());
    else if (wasSource &&
             kind() != ProxyKind::Source) // A deleted source lives on for as long as a filter reads from it.
      add(before_, ChangeKind::Removed, "removed " + labelOf(before_, key) + ", which is still in use as an input");
    else
      patch_.visitProxy(key, *this);
    if (patch_.adds(key) && !keys::isFixed(key))
      describeFirstValues();
    if (isMap(kind()))
      noteAssignedPartsOfMap();
    if (std::exchange(hasCameraMoved_, false))
      add(after_, ChangeKind::Camera, "moved the camera of " + label()).isAssigned = isAssigned("CameraPosition");
  }

  /// A preset sets several properties, and may move the range without being asked to.
  void noteAssignedPartsOfMap() {
    for (auto change = changes_.begin() + firstOfProxy_; change != changes_.end(); ++change) {
      const bool hasMovedRange =
          rangeOf(before_.proxy(key_).values("RGBPoints")) != rangeOf(after_.proxy(key_).values("RGBPoints"));
      const bool tellsOfRange = change->property == "range" || (change->property == "RGBPoints" && hasMovedRange);
      change->isAssigned = change->isAssigned || isAssigned(tellsOfRange ? "range" : "shape");
    }
  }

  bool isAssigned(const std::string& property) const { return context_.assignments.count({key_, property}) != 0; }

  void describeVisibility(const Scene& scene, bool visible) {
    const bool isDisplay = scene.proxy(key_).kind() == ProxyKind::Display;
    add(scene, visible ? ChangeKind::Shown : ChangeKind::Hidden,
        (visible ? "showed " : "hid ") + (isDisplay ? sourceNameOf(scene, key_) : labelOf(scene, key_)) +
            (isDisplay && scene.session().views.size() > 1 ? " in " + viewNameOf(scene, key_) : ""))
        .isAssigned = isAssigned("Visibility");
  }

  void describeArrival(bool arrived) {
    const Scene& scene = arrived ? after_ : before_;
    const ProxyRecord& record = scene.proxy(key_);
    if (keys::isFixed(key_))
      return;
    if (isNamedByUser(record.kind()) || record.kind() == ProxyKind::Light || record.kind() == ProxyKind::Animation) {
      const ChangeKind how = arrived ? ChangeKind::Added : ChangeKind::Removed;
      add(scene, how, wordFor(how) + " " + labelOf(scene, key_));
    } else if (isDrawnInView(record.kind()) && record.isOn("Visibility")) {
      const Reference input = record.target("Input");
      const bool leftWithItsSource = !arrived && input && !after_.has(input.key);
      if (!leftWithItsSource && !viewNameOf(scene, key_).empty())
        describeVisibility(scene, arrived);
    }
  }

  /// Showing a source makes a map for its first array, although the same step may go on to color it by another.
  bool isInUse() const {
    return anyOf(after_.proxies(), [&](ProxyKey key) {
      const ProxyRecord& display = after_.proxy(key);
      return display.target("LookupTable").key == key_ && display.isOn("Visibility") && !display.coloredBy().empty();
    });
  }

  void describeFirstValues() {
    const ProxyRecord& record = after_.proxy(key_);
    const auto addSet = [&](const std::string& property, const JsonValue& value, const std::string& text) {
      Change& change = add(after_, ChangeKind::Set, text);
      change.property = property;
      change.to = value;
      return &change;
    };
    if (kind() == ProxyKind::ColorMap && (isInUse() || isAssigned("range") || isAssigned("shape"))) {
      const Values& points = record.values("RGBPoints");
      const std::string preset = context_.presetOf(points);
      addSet("range", rangeOf(points),
             label() + (preset.empty() ? "" : " is " + preset) + " over " + inWords(rangeOf(points)));
    }
    for (const auto& [name, property] : record.properties) {
      const bool isChosen = isAssigned(name) || (name == "ColorArrayName" && kind() == ProxyKind::Display);
      const PropertyRole role = roleOf(kind(), name);
      if (!isChosen || (role != PropertyRole::Setting && role != PropertyRole::MapChoice) || name == "Input" ||
          name == "Visibility" || name == "KeyFrames")
        continue;
      const std::string alias = pythonNameOf(record, name);
      if (const JsonValue value = readableValue(after_, key_, name); value != "" && !value.empty())
        addSet(alias, value, label() + "." + alias + " = " + inWords(value))->isAssigned = isAssigned(name);
    }
  }

  void describeValues(const std::string& name, const Values& old, const Values& values) {
    if (roleOf(kind(), name) == PropertyRole::Camera)
      hasCameraMoved_ = true;
    else if (name == "Visibility" && isDrawnInView(kind()))
      describeVisibility(after_, after_.proxy(key_).isOn(name));
    else if (kind() == ProxyKind::Display && startsWith(name, "Series") && values.size() > 1)
      describeSeries(name, old, values);
    else if (roleOf(kind(), name) == PropertyRole::MapPoints)
      describeMap(name, old, values);
    else
      describeProperty(name).isAssigned = isAssigned(name);
  }

  void describeSeries(const std::string& name, const JsonValue& old, const JsonValue& values) {
    if (name == "SeriesVisibility") {
      if (readableValue(before_, key_, name) != readableValue(after_, key_, name))
        describeProperty(name);
      return;
    }
    const std::size_t stride = name == "SeriesColor" ? 4 : 2;
    std::map<std::string, JsonValue> former = bySeries(old, stride);
    Strings changed;
    const std::map<std::string, JsonValue> settings = bySeries(values, stride);
    for (const auto& [series, setting] : settings)
      if (former[series] != setting)
        changed.push_back(series);
    if (changed.size() > kMostSeriesListed)
      addEdit(fmt::format("{}.{} changed for {} series", label(), name, changed.size()));
    else
      for (const std::string& series : changed)
        addValues(name + "[" + series + "]", former[series], settings.at(series));
  }

  void describeMap(const std::string& name, const JsonValue& old, const JsonValue& points) {
    const bool isColorMap = name == "RGBPoints";
    if (differOnlyInRange(old, points)) {
      Change& change = addValues("range", rangeOf(old), rangeOf(points));
      change.text = "rescaled " + change.subject + " " + inWords(rangeOf(old)) + " → " + inWords(rangeOf(points));
      if (!isColorMap) {
        opacityRescales_.push_back(std::move(change));
        changes_.pop_back();
      }
    } else if (Change& change = describeProperty(name); isColorMap) {
      change.text = "recolored " + change.subject + " over " + inWords(rangeOf(points));
      const std::string former = context_.presetOf(before_.proxy(key_).values(name));
      if (const std::string preset = context_.presetOf(after_.proxy(key_).values(name));
          !preset.empty() && preset != former) {
        addValues("preset", former, preset);
        // The preset is listed first, since it causes the other changes, such as that of the color space.
        std::rotate(changes_.begin() + firstOfProxy_, changes_.end() - 1, changes_.end());
      }
    }
  }

  Change& describeProperty(const std::string& name) {
    return addValues(pythonNameOf(after_.proxy(key_), name), readableValue(before_, key_, name),
                     readableValue(after_, key_, name));
  }

  Change& addValues(const std::string& property, const JsonValue& from, const JsonValue& to) {
    Change& change = addEdit(label() + "." + property + " " + contrast(from, to));
    change.property = property;
    change.from = from;
    change.to = to;
    return change;
  }

  const Patch& patch_;
  const DescriptionContext& context_;
  const Scene& before_;
  const Scene& after_;
  ProxyKey key_ = ProxyKey::None; ///< The proxy that is being described.
  std::ptrdiff_t firstOfProxy_ = 0;
  bool hasCameraMoved_ = false;
  Changes changes_;
  Changes opacityRescales_;
};

int rankOf(const Change& change) {
  if (change.kind == ChangeKind::Added || change.kind == ChangeKind::Removed || change.isOfApplying)
    return 0;
  return change.isIncidental() ? 4 : change.kind == ChangeKind::Set ? 3 : change.source.empty() ? 2 : 1;
}

/// "added A, removed A" would read as though there were no A now.
void foldReplacements(Changes& changes) {
  std::multimap<std::string, Change*> added;
  for (Change& change : changes)
    if (change.kind == ChangeKind::Added)
      added.emplace(change.subject, &change);
  for (Change& change : changes)
    if (const auto namesake = added.find(change.subject);
        change.kind == ChangeKind::Removed && namesake != added.end()) {
      namesake->second->text = "replaced " + change.subject;
      added.erase(namesake);
      change.text.clear();
    }
  eraseIf(changes, [](const Change& c) { return c.text.empty(); });
}

} // namespace

Changes describeChanges(const Patch& patch, const DescriptionContext& context) {
  Changes changes = Describer(patch, context).describe();
  foldReplacements(changes);
  std::stable_sort(changes.begin(), changes.end(),
                   [](const Change& a, const Change& b) { return rankOf(a) < rankOf(b); });
  return changes;
}

} // namespace pvmcp
