#include "scene/PatchAsPython.h"

#include "SceneResources.h"
#include "common/Text.h"
#include "scene/PythonText.h"
#include "scene/RecordJson.h"
#include "scene/SceneNames.h"

namespace pvmcp {
namespace {

std::string replayCall(const std::string& function, const Strings& arguments) {
  return "replay." + function + "(" + join(arguments, ", ") + ")";
}

constexpr std::size_t kLongestCall = 100;

/// The elements as `paraview.simple` takes them in an assignment, or "" if it takes them in some other form.
std::string plainValueOf(const Property& property) {
  const Values& values = property.values;
  const auto isNumber = [](const Element& element) { return !element.text() && !element.reference(); };
  if (!property.word.empty())
    return dump(property.word);
  if (values.empty() || !allOf(values, isNumber))
    return "";
  return values.size() == 1 ? pythonLiteral(values[0]) : pythonLiteral(values);
}

bool haveTheSameRange(const Values& points, const Values& others) {
  return points.size() >= 4 && others.size() >= 4 && points[0] == others[0] &&
         points[points.size() - 4] == others[others.size() - 4];
}

class PythonWriter {
public:
  explicit PythonWriter(const Patch& patch) : patch_(patch), before_(patch.before()), after_(patch.after()) {}

  std::string write() {
    for (const ProxyKey key : patch_.updateOrder()) {
      key_ = key;
      patch_.visitProxy(key, *this);
    }
    patch_.visitSession(*this);
    for (const ProxyKey key : patch_.removalOrder()) {
      key_ = key;
      for (const ProxyName& name : before_.proxy(key).names)
        act("unregister", place(name));
    }
    // Everything is looked up first, while the names are still those of the old scene.
    return lookups_ + body_;
  }

  void operator()(const ProxyDefinition&, const ProxyDefinition& definition) {
    if (!patch_.adds(key_))
      return;
    if (!definition.plugin.empty())
      lookups_ += pythonComment(definition.type + " needs the plugin " + definition.pluginPath + " to be loaded.");
    if (!definition.customFilterXml.empty())
      lookups_ +=
          replayCall("define", {dump(definition.group), dump(definition.type), dump(definition.customFilterXml)}) +
          "\n";
  }

  void operator()(const ExtraXml&, const ExtraXml& xml) {
    // The input is set first, since loading the XML may depend on it.
    if (const Reference input = after_.proxy(key_).target("Input"))
      act("edit", "{\"Input\": [" + literal(input) + "]}");
    act("load_xml", dump(xml.text));
  }

  void operator()(const Properties& before, const Properties& after) {
    Strings edits;
    for (const auto& [name, old, now] : editsBetween(before, after)) {
      if (!now)
        continue;
      if (!now->choices.proxies.empty() && (!old || old->choices != now->choices))
        act("add_choices", join({dump(name), dump(now->choices.domain), listOf(now->choices.proxies)}, ", "));
      const bool differs = patch_.adds(key_) ? now->isCustom : !old || old->values != now->values;
      const bool followsPalette = !now->paletteColor.empty() && (!old || !old->paletteColor.empty());
      if (differs && !followsPalette && !(old && !patch_.adds(key_) && writeSimply(name, *old, *now)))
        edits.push_back(dump(name) + ": " + listOf(now->values));
    }
    if (const std::string line = join(edits, ", "); !edits.empty() || patch_.adds(key_))
      act("edit", line.size() < kLongestCall ? "{" + line + "}" : "{\n    " + join(edits, ",\n    ") + "}");
  }

  void operator()(const ProxyNames& before, const ProxyNames& after) {
    if (keys::isFixed(key_))
      return;
    for (const ProxyName& name : after)
      act("register", place(name));
    for (const ProxyName& name : before)
      if (!anyOf(after, [&](const ProxyName& kept) { return kept.group == name.group && kept.name == name.name; }))
        act("unregister", place(name));
  }

  void operator()(const Layout&, const Layout& layout) {
    act("set_cells", listOf(layout.cells) + ", " + (layout.maximized ? std::to_string(*layout.maximized) : "None"));
  }

  void operator()(const Selections&, const Selections& selections) {
    Strings entries;
    for (const auto& [port, selection] : selections)
      entries.push_back(fmt::format("{}: {}", port, literal(selection)));
    act("set_selections", "{" + join(entries, ", ") + "}");
  }

  void operator()(const Annotations&, const Annotations& after) { act("set_annotations", pythonLiteral(after)); }
  void operator()(const CameraExtras&, const CameraExtras& after) { act("set_camera", pythonLiteral(after)); }

  void operator()(const OutputIdentity& before, const OutputIdentity& after) {
    if (patch_.adds(key_) && (after.run || after.seed != before.seed))
      body_ += pythonComment(labelOf(after_, key_) + " may give other data than it did when this was recorded.");
  }

  // A script has no Apply button, and reads the files as it finds them.
  void operator()(Applied, Applied) {}
  void operator()(const FileStamps&, const FileStamps&) {}

  void operator()(const Links& before, const Links& after) {
    for (const auto& link : editsBetween(before, after)) {
      if (link.before)
        body_ += replayCall("unlink", {dump(link.name)}) + "\n";
      if (link.after)
        body_ += replayCall("link", {dump(link.name), dump(link.after->className), listOf(link.after->ends)}) + "\n";
    }
  }

  void operator()(const ActiveObjects& before, const ActiveObjects& after) {
    for (const auto& model : editsBetween(before, after))
      body_ += replayCall("activate", {dump(model.name), model.after ? literal(model.after->current) : "None"}) + "\n";
  }

private:
  void act(const std::string& function, const std::string& arguments) {
    body_ += replayCall(function, {variable(key_), arguments}) + "\n";
  }

  /// Writes an edit to an existing proxy as a person would, and gives whether it could.
  bool writeSimply(const std::string& name, const Property& old, const Property& now) {
    const ProxyRecord& record = after_.proxy(key_);
    if (name == "Representations" || name == "TimeSources") {
      act("hold",
          join({dump(name), listOf(onlyIn(old.values, now.values)), listOf(onlyIn(now.values, old.values))}, ", "));
      return true;
    }
    const std::string wrapper = wrapperOf(key_);
    const std::string value = plainValueOf(now);
    if (wrapper.empty() || value.empty() || isEditByParaView(patch_, key_, name))
      return false;
    if (name == "RGBPoints" && haveTheSameRange(old.values, now.values))
      body_ += replayCall("recolor", {wrapper, value}) + "\n";
    else
      body_ += fmt::format("{}.{} = {}\n", wrapper, pythonNameOf(record, name), value);
    return true;
  }

  static Values onlyIn(const Values& values, const Values& others) {
    Values only = filtered(values, [&](const Element& value) { return !holds(others, value); });
    return only;
  }

  /// An expression for what `paraview.simple` gives for a proxy of the old scene, or "".
  std::string wrapperOf(ProxyKey key) const {
    const ProxyRecord& record = before_.proxy(key);
    if (key == keys::kAnimation)
      return "GetAnimationScene()";
    if (record.names.size() != 1 || record.names[0].rank != 0 || after_.proxy(key).names != record.names)
      return "";
    const ProxyKey owner = record.names[0].owner;
    const Reference input = record.target("Input");
    switch (record.kind()) {
    case ProxyKind::Source:
      return replayCall("source", {dump(record.name())});
    case ProxyKind::View:
      return replayCall("view", {dump(record.name())});
    case ProxyKind::Helper:
      return !isInUse(before_, key) || !isInUse(after_, key) || wrapperOf(owner).empty()
                 ? ""
                 : wrapperOf(owner) + "." + pythonNameOf(before_.proxy(owner), record.name());
    case ProxyKind::Display:
      return input.port != 0 || wrapperOf(input.key).empty() || viewNameOf(before_, key).empty()
                 ? ""
                 : fmt::format("GetRepresentation({}, replay.view({}))", wrapperOf(input.key),
                               dump(viewNameOf(before_, key)));
    case ProxyKind::ColorMap:
      return owner != ProxyKey::None
                 ? ""
                 : "GetColorTransferFunction(" + dump(record.name().substr(0, record.name().rfind('.'))) + ")";
    default:
      return "";
    }
  }

  std::string variable(ProxyKey key) {
    if (const std::string* known = findIn(variables_, key))
      return *known;
    const ProxyDefinition& definition = after_.proxy(key).definition;
    const std::string value = keys::isFixed(key) || before_.has(key)
                                  ? address(key)
                                  : replayCall("create", {dump(definition.group), dump(definition.type)});
    std::string name = "_" + lowerCase(join(words(labelOf(after_.has(key) ? after_ : before_, key)), "_"));
    const auto isTaken = [&](const auto& other) { return other.second == name; };
    if (anyOf(name, [](unsigned char byte) { return byte >= 0x80; }))
      name = "_proxy";
    while (anyOf(variables_, isTaken))
      name += fmt::format("_{}", variables_.size());
    lookups_ += name + " = " + value + "\n";
    return variables_[key] = name;
  }

  /// An expression that finds a proxy of the old scene, by what stays the same from run to run.
  std::string address(ProxyKey key) {
    const ProxyRecord& record = (before_.has(key) ? before_ : after_).proxy(key);
    if (keys::isFixed(key))
      return replayCall("only", {dump(record.group()), dump(record.definition.type)});
    if (isDrawnInView(record.kind())) {
      const std::string link = record.kind() == ProxyKind::Legend ? "LookupTable" : "Input";
      if (const std::string view = viewNameOf(before_, key); !view.empty() && record.target(link))
        return replayCall("shown", {dump(view), dump(link), literal(record.target(link))});
    }
    if (record.names.empty())
      return addressByHolder(key);
    Strings arguments{place(record.names[0]), dump(record.definition.type)};
    if (record.names[0].rank != 0)
      arguments.push_back(std::to_string(record.names[0].rank));
    return replayCall("find", arguments);
  }

  std::string addressByHolder(ProxyKey key) {
    for (const ProxyKey holder : before_.proxies()) {
      for (const auto& [name, property] : before_.proxy(holder).properties)
        for (std::size_t i = 0; i < property.values.size(); ++i)
          if (const Reference* held = property.values[i].reference(); held && held->key == key)
            return fmt::format("{}.GetProperty({}).GetProxy({})", variable(holder), dump(name), i);
      for (const auto& [port, selection] : before_.proxy(holder).selections)
        if (selection.key == key)
          return fmt::format("{}.GetSelectionInput({})", variable(holder), port);
    }
    throw std::invalid_argument("a script cannot reach " + labelOf(before_, key) + ", which nothing holds");
  }

  std::string place(const ProxyName& name) {
    return fmt::format("({}, {}, {})", dump(name.group), dump(name.name),
                       name.owner == ProxyKey::None ? "None" : variable(name.owner));
  }

  std::string literal(const Reference& reference) {
    return reference ? fmt::format("({}, {})", variable(reference.key), reference.port) : "None";
  }

  std::string literal(const Element& element) {
    if (const std::string* text = element.text(); text && !isUtf8(*text))
      return replayCall("decode", {dump(toBase64(*text))});
    return element.reference() ? literal(*element.reference()) : pythonLiteral(element);
  }

  std::string literal(const LayoutCell& cell) {
    return fmt::format("({}, {}, {})", cell.direction, pythonLiteral(cell.fraction), literal(cell.view));
  }

  std::string literal(const LinkEnd& end) {
    return fmt::format("({}, {}, {})", variable(end.proxy.key), end.property ? dump(*end.property) : "None",
                       pythonLiteral(end.isInput));
  }

  template <typename Item>
  std::string listOf(const std::vector<Item>& items) {
    Strings parts;
    for (const Item& item : items)
      parts.push_back(literal(item));
    return "[" + join(parts, ", ") + "]";
  }

  const Patch& patch_;
  const Scene& before_;
  const Scene& after_;
  ProxyKey key_ = ProxyKey::None; ///< The proxy that is being written.
  std::map<ProxyKey, std::string> variables_;
  std::string lookups_;
  std::string body_;
};

} // namespace

std::string patchAsPython(const Patch& patch) {
  return PythonWriter(patch).write();
}

std::string patchAsPythonPreamble() {
  // On one line each, so that a reader soon comes to what matters.
  return "exec(" + pythonLiteral(std::string(resources::sceneFiles().at("replay.py"))) + ")\n";
}

std::string soundDefaultsAsPython() {
  return "exec(" +
         pythonLiteral(std::string(resources::sceneFiles().at("defaults.py")) +
                       "servermanager.ParaViewPipelineController.PostInitializeProxy = finish_with_sound_defaults\n") +
         ", {})\n";
}

} // namespace pvmcp
