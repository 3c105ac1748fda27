#include "history/results/Basis.h"

#include "history/files/CleanedCopies.h"
#include "scene/Patch.h"
#include "scene/RecordJson.h"
#include "scene/SceneNames.h"

namespace pvmcp {
namespace {

/// Whether a property has a say in the data or the picture.
bool bearsOnResults(const Scene& scene, ProxyKey key, const std::string& property) {
  return !isEditByParaView({scene, scene}, key, property) && property != "ViewSize" && property != "ViewTime" &&
         property != "CenterOfRotation" && property != "InteractionMode";
}

/// A reader's paths are left out, so that data which has moved with a bundle still counts. Its stamps cover those.
Hash settingsOf(const Scene& scene, ProxyKey key) {
  const ProxyRecord& record = scene.proxy(key);
  JsonValue settings{record.xml.text, record.camera, record.output.seed};
  for (const auto& [name, property] : record.properties) {
    const std::string* text = property.values.empty() ? nullptr : property.values[0].text();
    if (bearsOnResults(scene, key, name) && !(text && record.files.count(*text) != 0))
      settings.push_back({name, property.values});
  }
  return hashOf(dump(settings));
}

/// For a view, also what it draws. Hidden displays, and maps that color nothing, have no say.
std::vector<ProxyKey> partsFeeding(const Scene& scene, ProxyKey key) {
  const ProxyRecord& record = scene.proxy(key);
  std::vector<ProxyKey> parts;
  for (const auto& [name, property] : record.properties)
    for (const Reference& target : record.targets(name)) {
      const ProxyRecord& part = scene.proxy(target.key);
      const bool isIdle = (isDrawnInView(part.kind()) && !part.isOn("Visibility")) ||
                          (record.kind() == ProxyKind::Display && isMap(part.kind()) && record.coloredBy().empty());
      if (!isIdle && scene.has(target.key) && !keys::isFixed(target.key))
        parts.push_back(target.key);
    }
  if (record.kind() == ProxyKind::View && scene.has(keys::kPalette))
    parts.push_back(keys::kPalette);
  return parts;
}

bool isPartOfAFilter(const Scene& scene, ProxyKey key) {
  const ProxyKind kind = scene.proxy(key).kind();
  return kind != ProxyKind::View && !isDrawnInView(kind) && !isMap(kind) && !keys::isFixed(key);
}

bool hasInput(const ResultBasis& basis, ProxyKey key) {
  return anyOf(basis.inputs, [&](const ResultInput& one) { return one.key == key; });
}

/// The paths of `dataFilesOf`, without copying stamps that may have thousands of pieces.
Strings dataPathsOf(const ProxyRecord& reader) {
  Strings paths;
  for (const auto& [path, stamp] : reader.files)
    paths.push_back(originalOf(path).value_or(Original{path}).path);
  return paths;
}

} // namespace

FileStamps dataFilesOf(const ProxyRecord& reader) {
  FileStamps files;
  for (const auto& [path, stamp] : reader.files)
    if (const std::optional<Original> original = originalOf(path))
      files[original->path] = fileStampFromJson(original->stamp);
    else
      files[path] = stamp;
  return files;
}

double timeOf(const Scene& scene) {
  const Values& time = scene.proxy(keys::kTimeKeeper).values("Time");
  const double* number = time.empty() ? nullptr : std::get_if<double>(&time[0].value);
  return number ? *number : 0;
}

void addToBasis(ResultBasis& basis, FileStamps& stamps, const Scene& scene, const std::vector<ProxyKey>& roots) {
  std::vector<ProxyKey> waiting = roots;
  for (const ProxyKey key : roots.empty() ? scene.proxies() : roots)
    if (roots.empty() && scene.proxy(key).kind() == ProxyKind::Source &&
        scene.proxy(key).definition.type != "TextSource")
      waiting.push_back(key);
  const bool isMeasured = !roots.empty() && scene.proxy(roots[0]).kind() == ProxyKind::Source;
  std::set<ProxyKey> seen;
  std::set<std::string> files(basis.files.begin(), basis.files.end());
  while (!waiting.empty()) {
    const ProxyKey key = waiting.back();
    waiting.pop_back();
    if (!scene.has(key) || !seen.insert(key).second)
      continue;
    const ProxyRecord& record = scene.proxy(key);
    if (isMeasured && !hasInput(basis, key))
      basis.inputs.push_back({key, settingsOf(scene, key)});
    if (record.output.run && basis.doubt.empty())
      basis.doubt = "the data of " + labelOf(scene, key) + " does not follow from its properties";
    const Strings paths = dataPathsOf(record);
    if (anyOf(paths, [&](const std::string& path) { return stamps.count(path) == 0; }))
      stamps.merge(dataFilesOf(record));
    files.insert(paths.begin(), paths.end());
    append(waiting, partsFeeding(scene, key));
  }
  basis.files.assign(files.begin(), files.end());
}

Strings editsBetween(const ResultBasis& basis, const Scene* then, const Scene& now) {
  Strings edits;
  for (const ResultInput& input : basis.inputs) {
    // The first release also listed the views and displays of a figure.
    if ((then && !then->has(input.key)) || !now.has(input.key) || !isPartOfAFilter(now, input.key))
      continue;
    const Strings paths = dataPathsOf(now.proxy(input.key));
    const auto isKnown = [&](const std::string& path) {
      return std::binary_search(basis.files.begin(), basis.files.end(), path);
    };
    if (!(then && paths == dataPathsOf(then->proxy(input.key))) && !allOf(paths, isKnown))
      edits.push_back(labelOf(now, input.key) + " reads another file");
    else if (const Hash settings = settingsOf(now, input.key);
             settings != input.settings && !(then && settings == settingsOf(*then, input.key)))
      edits.push_back(labelOf(now, input.key) + " was edited");
  }
  return edits;
}

} // namespace pvmcp
