#include "engine/inspect/Readers.h"

#include "common/Files.h"
#include "engine/Proxies.h"
#include "engine/StringLists.h"

#include <vtkPVProxyDefinitionIterator.h>
#include <vtkPVXMLElement.h>
#include <vtkSMCoreUtilities.h>
#include <vtkSMProxy.h>
#include <vtkSMProxyDefinitionManager.h>
#include <vtkSMProxyManager.h>
#include <vtkSMReaderFactory.h>
#include <vtkSMSessionProxyManager.h>

namespace pvmcp {
namespace {

struct ReaderDefinition {
  std::string type;
  std::string function;
  Strings extensions;
};

std::vector<ReaderDefinition> readerDefinitions() {
  std::vector<ReaderDefinition> found;
  const auto entry =
      vtk::TakeSmartPointer(proxyManager().GetProxyDefinitionManager()->NewSingleGroupIterator("sources"));
  for (entry->GoToFirstItem(); !entry->IsDoneWithTraversal(); entry->GoToNextItem()) {
    vtkPVXMLElement* hints = entry->GetProxyHints();
    vtkPVXMLElement* factory = hints ? hints->FindNestedElementByName("ReaderFactory") : nullptr;
    const std::string function =
        pythonName(entry->GetProxyDefinition()->GetAttributeOrDefault("label", entry->GetProxyName()));
    if (factory || endsWith(function, "Reader"))
      found.push_back(
          {entry->GetProxyName(), function, split(factory ? factory->GetAttributeOrEmpty("extensions") : "", ' ')});
  }
  return found;
}

/// Its file property is "" if it has none.
ReaderNames namesOfReader(const std::string& type) {
  vtkSMProxy* reader = proxyManager().GetPrototypeProxy("sources", type.c_str());
  const char* property = reader ? vtkSMCoreUtilities::GetFileNameProperty(reader) : nullptr;
  return property ? ReaderNames{pythonName(orEmpty(reader->GetXMLLabel())), pythonName(reader, property)}
                  : ReaderNames();
}

std::string extensionOf(const std::string& path) {
  return replaced(fs::path(path).extension().string(), ".", "");
}

} // namespace

std::vector<ReaderNames> findReaders(const std::string& path, const std::string& extension) {
  vtkSMReaderFactory* factory = vtkSMProxyManager::GetProxyManager()->GetReaderFactory();
  if (factory->GetNumberOfRegisteredPrototypes() == 0)
    factory->UpdateAvailableReaders();
  Strings types;
  // Merely asked about an XML file, the reader of .vtk files misreads the next few.
  const bool mayAsk = extensionOf(path) != "vtk" || extension.empty() || extension == "vtk";
  const Strings takers = stringsIn(mayAsk ? factory->GetReaders(path.c_str(), proxyManager().GetSession()) : nullptr);
  for (std::size_t i = 1; i < takers.size(); i += 3) // Each has a group, a type and a description.
    types.push_back(takers[i]);

  // The factory goes by the extension, and minds its case.
  const std::string own = extensionOf(path);
  const std::string meant = !extension.empty() ? extension : own != lowerCase(own) ? lowerCase(own) : "";
  Strings fitting;
  for (const ReaderDefinition& reader : meant.empty() ? std::vector<ReaderDefinition>() : readerDefinitions())
    if (std::count(reader.extensions.begin(), reader.extensions.end(), meant) != 0 && !startsWith(reader.type, "VisIt"))
      fitting.push_back(reader.type);
  if (std::find_first_of(types.begin(), types.end(), fitting.begin(), fitting.end()) == types.end() &&
      !endsWith(path, ".series") && (types.empty() || meant != lowerCase(own)))
    types.insert(types.begin(), fitting.begin(), fitting.end());

  // Most of VisIt's say that they take any file with their extension.
  std::stable_partition(types.begin(), types.end(), [](const std::string& type) { return !startsWith(type, "VisIt"); });
  std::vector<ReaderNames> readers;
  for (const std::string& type : types)
    if (ReaderNames names = namesOfReader(type); !names.fileProperty.empty())
      readers.push_back(std::move(names));
  return readers;
}

ReaderNames findReaderNamed(const std::string& name) {
  Strings functions;
  for (const ReaderDefinition& reader : readerDefinitions()) {
    if (reader.function == name || reader.type == name)
      if (ReaderNames names = namesOfReader(reader.type); !names.fileProperty.empty())
        return names;
    functions.push_back(reader.function);
  }
  const Strings similar = closest(name, functions);
  throw std::invalid_argument(
      "there is no reader '" + shortened(name, 80) + "'; " +
      (similar.empty() ? "search_docs finds them" : "did you mean " + join(similar, " or ") + "?"));
}

std::string explainUnreadableFile(const std::string& path) {
  const std::string extension = extensionOf(path);
  Strings known;
  for (const ReaderDefinition& reader : readerDefinitions())
    known.insert(known.end(), reader.extensions.begin(), reader.extensions.end());
  if (!extension.empty() && std::count(known.begin(), known.end(), extension) != 0)
    return path + " is damaged, or is not what its extension says: no reader of ." + extension +
           " files accepts it. If you know its format, name a reader";
  const Strings similar = closest(extension, known);
  return "no reader takes " + path + (similar.empty() ? "" : "; similar extensions: " + join(similar, ", ")) +
         ". If you know its format, find its reader with search_docs and name it; else load the plugin that reads it, "
         "or convert it to .vtu or .csv";
}

} // namespace pvmcp
