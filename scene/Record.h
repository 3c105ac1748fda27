#pragma once

#include "scene/FileStamp.h"
#include "scene/Vocabulary.h"

/// What is recorded of a scene. Each part of a record has a type of its own, and is listed in the record's `parts`.
/// Whatever derives from a patch has an overload for each, so it does not compile while it skips one.
namespace pvmcp {

/// What kind of proxy it is and, unless that is ParaView's own, where the kind comes from.
struct ProxyDefinition {
  std::string group;
  std::string type;
  std::string plugin;
  std::string pluginPath;
  std::string customFilterXml;

  auto tied() const { return std::tie(group, type, plugin, pluginPath, customFilterXml); }
};

/// What a proxy saves beyond its properties, such as a comparative view's values.
struct ExtraXml {
  std::string text;

  auto tied() const { return std::tie(text); }
};

/// The proxies that a property chooses from, such as a clip's plane and box.
struct Choices {
  std::string domain;
  std::vector<Reference> proxies;

  auto tied() const { return std::tie(domain, proxies); }
};

struct Property {
  Values values;
  Choices choices;
  std::string paletteColor; ///< The palette color that the property is linked to.
  std::string pythonName;   ///< Its name in Python, if that differs from its XML name.
  std::string word;         ///< For the value of an enumeration.
  bool isCustom = false;    ///< Off its default.

  auto tied() const { return std::tie(values, choices, paletteColor, pythonName, word, isCustom); }
};
using Properties = std::map<std::string, Property>;

using Annotations = std::map<std::string, std::string>;
/// What a render view's cameras hold beyond its properties.
using CameraExtras = std::map<std::string, std::vector<double>>;

/// One registration.
struct ProxyName {
  std::string group; ///< "helpers" for a proxy that serves its owner.
  std::string name;
  ProxyKey owner = ProxyKey::None; ///< Of a helper or a separate color map.
  int rank = 0;                    ///< Among sources of the same name.

  /// The group and name under which ParaView registers the proxy. They may contain the owner's id.
  std::pair<std::string, std::string> registration(const std::string& ownerId) const;
  auto tied() const { return std::tie(group, name, owner, rank); }
};
using ProxyNames = std::vector<ProxyName>;

struct LayoutCell {
  int direction = 0; ///< Of its split; 0 for none.
  double fraction = 0.5;
  Reference view;

  auto tied() const { return std::tie(direction, fraction, view); }
};

struct Layout {
  std::vector<LayoutCell> cells;
  std::optional<int> maximized;

  auto tied() const { return std::tie(cells, maximized); }
};

/// By output port.
using Selections = std::map<unsigned, Reference>;

enum class Applied { Yes, NotYet };

/// The files that a reader reads, as they were when it last did. One that was missing has no stamp.
using FileStamps = std::map<std::string, std::optional<FileStamp>>;
void to_json(JsonValue& json, const FileStamps& files);
void from_json(const JsonValue& json, FileStamps& files);

/// What decides a source's output besides its properties.
struct OutputIdentity {
  int seed = 0; ///< Of a random source.
  /// Identifies the current output of a source that is not repeatable; 0 while it has none.
  std::optional<std::int64_t> run;

  auto tied() const { return std::tie(seed, run); }
};

/// One proxy at one moment.
struct ProxyRecord {
  ProxyDefinition definition;
  ExtraXml xml;
  Properties properties;
  Annotations annotations;
  CameraExtras camera;
  ProxyNames names;
  Layout layout;
  Selections selections;
  Applied applied = Applied::Yes;
  FileStamps files;
  OutputIdentity output;

  /// In the order in which a proxy must be given them.
  static constexpr auto parts() {
    using R = ProxyRecord;
    return std::tuple(&R::definition, &R::xml, &R::properties, &R::annotations, &R::camera, &R::names, &R::layout,
                      &R::selections, &R::applied, &R::files, &R::output);
  }

  ProxyKind kind() const { return kindOfGroup(group()); }
  /// Those of its first registration, or "".
  const std::string& group() const;
  const std::string& name() const;
  /// Empty if there is no such property.
  const Values& values(const std::string& property) const;
  bool isOn(const std::string& property) const { return values(property) == Values{{std::int64_t{1}}}; }
  /// The array that colors a display, or "".
  std::string coloredBy() const;
  /// What a property points at first.
  Reference target(const std::string& property) const;
  /// All that it points at.
  std::vector<Reference> targets(const std::string& property) const;
  /// Every proxy that it mentions, but for its owners.
  std::vector<ProxyKey> references() const;
  std::vector<ProxyKey> owners() const;
  /// Makes each reference and owner that of another proxy.
  void replaceKeys(const std::function<ProxyKey(ProxyKey)>& replacement);
  /// Takes the references to those proxies out.
  void dropReferences(const std::function<bool(ProxyKey)>& isGone);
};

struct LinkEnd {
  Reference proxy;
  bool isInput = false;
  std::optional<std::string> property;

  auto tied() const { return std::tie(proxy, isInput, property); }
};

struct Link {
  std::string className;
  std::vector<LinkEnd> ends;
  std::optional<bool> convertsToIndices; ///< For a link between selections.

  auto tied() const { return std::tie(className, ends, convertsToIndices); }
};
using Links = std::map<std::string, Link>;

struct ActiveObject {
  Reference current;
  std::vector<Reference> selected; ///< Only where there are several.

  auto tied() const { return std::tie(current, selected); }
};
/// By the name of ParaView's selection model.
using ActiveObjects = std::map<std::string, ActiveObject>;
constexpr std::array<const char*, 2> kSelectionModels{"ActiveView", "ActiveSources"};

/// What belongs to no proxy.
struct SessionRecord {
  Links links;
  ActiveObjects active;
  /// No patch changes these two: a scene keeps its version, and the list of views follows from its proxies.
  std::string paraview;
  std::vector<ProxyKey> views;

  static constexpr auto parts() { return std::tuple(&SessionRecord::links, &SessionRecord::active); }

  std::vector<ProxyKey> references() const;
  void dropReferences(const std::function<bool(ProxyKey)>& isGone);
  auto tied() const { return std::tie(links, active, paraview, views); }
};

} // namespace pvmcp
