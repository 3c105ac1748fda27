#include "scene/Verification.h"

#include "scene/Patch.h"
#include "scene/SceneNames.h"

namespace pvmcp {
namespace {

/// Describes how one record still differs from the wanted one.
class Verifier {
public:
  Verifier(const Patch& remaining, ProxyKey key, Strings& found)
      : actual_(remaining.before()), wanted_(remaining.after()), key_(key), found_(found) {}

  void operator()(const Properties& actual, const Properties& wanted) {
    for (const auto& [name, got, goal] : editsBetween(actual, wanted)) {
      if (!goal || (!got && name != "ViewSize") || roleOf(wanted_.proxy(key_).kind(), name) == PropertyRole::Computed)
        continue;
      const std::string subject = label() + "." + pythonNameOf(wanted_.proxy(key_), name);
      if (!got || got->values != goal->values)
        found_.push_back(fmt::format("{} is {}, not {}", subject, inWords(readableValue(actual_, key_, name)),
                                     inWords(readableValue(wanted_, key_, name))));
      if (got && got->paletteColor != goal->paletteColor)
        found_.push_back(subject + " differs in following the palette");
      if (got && got->choices != goal->choices)
        found_.push_back(subject + " differs in its choices");
    }
  }

  void operator()(const ProxyDefinition& actual, const ProxyDefinition& wanted) {
    if (actual.type != wanted.type) // A plugin may well have come from elsewhere.
      differsIn("type");
  }

  void operator()(const CameraExtras& actual, const CameraExtras& wanted) {
    const bool predatesPanes = wanted.empty() && actual.count("Pane0") != 0;
    if (!predatesPanes)
      differsIn("camera");
  }

  void operator()(const ProxyNames&, const ProxyNames&) {
    if (!keys::isFixed(key_))
      differsIn("names");
  }

  void operator()(const ActiveObjects& actual, const ActiveObjects& wanted) {
    for (const auto& model : editsBetween(actual, wanted))
      differsIn(model.name);
  }

  void operator()(const ExtraXml&, const ExtraXml&) { differsIn("values"); }
  void operator()(const Annotations&, const Annotations&) { differsIn("annotations"); }
  void operator()(const Layout&, const Layout&) { differsIn("cells"); }
  void operator()(const Selections&, const Selections&) { differsIn("selections"); }
  void operator()(Applied, Applied) { differsIn("Apply state"); }
  void operator()(const Links&, const Links&) { differsIn("links"); }

  // No further rebuilding could mend these, so a restore reports them as lost instead.
  void operator()(const FileStamps&, const FileStamps&) {}
  void operator()(const OutputIdentity&, const OutputIdentity&) {}

private:
  std::string label() const { return key_ == Scene::kSessionKey ? "scene" : labelOf(wanted_, key_); }
  void differsIn(const std::string& part) { found_.push_back(label() + " differs in its " + part); }

  const Scene& actual_;
  const Scene& wanted_;
  ProxyKey key_;
  Strings& found_;
};

} // namespace

Strings mismatches(const Scene& wanted, const Scene& actual) {
  const Patch remaining(actual, wanted);
  Strings found;
  remaining.visitSession(Verifier(remaining, Scene::kSessionKey, found));
  for (const ProxyKey key : remaining.proxies()) {
    if (actual.has(key) && wanted.has(key))
      remaining.visitProxy(key, Verifier(remaining, key, found));
    else if (!keys::isFixed(key))
      found.push_back(wanted.has(key) ? labelOf(wanted, key) + " is missing" : labelOf(actual, key) + " is left over");
  }
  return found;
}

} // namespace pvmcp
