#include "engine/snapshot/ReaderFiles.h"

#include "common/Files.h"
#include "engine/Proxies.h"
#include "history/files/CleanedCopies.h"

#include <vtkAlgorithm.h>
#include <vtkDataObject.h>
#include <vtkPVDataRepresentation.h>
#include <vtkSMProperty.h>
#include <vtkSMSourceProxy.h>

namespace pvmcp {
namespace {

Strings namedFiles(vtkSMProxy* proxy) {
  Strings names;
  forEachProperty(proxy, [&](const std::string&, vtkSMProperty* property) {
    for (std::string& name : filesIn(property))
      names.push_back(std::move(name));
  });
  return names;
}

void replaceFileNames(vtkSMProxy* proxy, const std::function<std::string(const std::string&)>& replacement) {
  forEachProperty(proxy, [&](const std::string&, vtkSMProperty* property) {
    if (filesIn(property).empty())
      return;
    Values names = valuesOf(property);
    for (Element& name : names)
      name.value = replacement(*name.text());
    setValues(property, names);
  });
  proxy->UpdateVTKObjects();
}

/// After a reader has failed, its proxy still counts as out of date, and so ParaView tells its displays of no
/// further edit. They would show the old data for good.
void markDisplaysOutOfDate(vtkSMProxy* source) {
  for (unsigned i = 0; i < source->GetNumberOfConsumers(); ++i) {
    vtkSMProxy* consumer = source->GetConsumerProxy(i);
    vtkSMProperty* input = source->GetConsumerProperty(i);
    if (!consumer || !input || !input->IsA("vtkSMInputProperty"))
      continue;
    if (!consumer->IsA("vtkSMRepresentationProxy")) {
      markDisplaysOutOfDate(consumer);
    } else if (auto* display = vtkPVDataRepresentation::SafeDownCast(localObject(consumer))) {
      display->MarkModified();
      consumer->MarkModified(consumer);
    }
  }
}

/// The stamp of the data that the reader holds. A file that was modified after the read keeps its earlier stamp.
FileStamp asRead(FileStamp now, const FileStamp& earlier, std::int64_t readAtMs) {
  const auto isNewer = [&](const Fingerprint& print) {
    return print.seconds * 1000 + print.nanoseconds.value_or(0) / 1'000'000 > readAtMs;
  };
  if (isNewer(now.file))
    return earlier;
  if (now.pieces && earlier.pieces)
    for (const auto& [name, then] : *earlier.pieces)
      if (const auto piece = now.pieces->find(name);
          piece != now.pieces->end() && (!piece->second || isNewer(*piece->second)))
        piece->second = then;
  return now;
}

} // namespace

ReaderFiles::ReaderFiles(ServerFiles& files)
    : files_(files), registrations_([this](ProxyKind kind, vtkSMProxy* proxy) {
        if ((kind == ProxyKind::Source || kind == ProxyKind::Texture) && !namedFiles(proxy).empty())
          readerOf(proxy);
      }) {}

ReaderFiles::Reader& ReaderFiles::readerOf(vtkSMProxy* proxy) {
  if (Reader* known = readers_.find(proxy))
    return *known;
  Reader& reader = readers_.add(proxy);
  const auto listen = [this, proxy, &reader](unsigned long event, void* data) {
    if (event == vtkCommand::UpdateDataEvent)
      noteUpdate(proxy, reader);
    else if (event == vtkCommand::ModifiedEvent && data && needsUpdate(proxy) && ServerFiles::areLocal())
      markDisplaysOutOfDate(proxy);
    else if (event == vtkCommand::PropertyModifiedEvent && data &&
             !filesIn(proxy->GetProperty(static_cast<const char*>(data))).empty())
      noteNames(proxy, reader);
  };
  reader.observation.emplace(proxy,
                             std::initializer_list<unsigned long>{vtkCommand::PropertyModifiedEvent,
                                                                  vtkCommand::ModifiedEvent,
                                                                  vtkCommand::UpdateDataEvent},
                             listen);
  noteNames(proxy, reader);
  return reader;
}

void ReaderFiles::noteNames(vtkSMProxy* proxy, Reader& reader) {
  reader.places.clear();
  Strings places;
  for (const std::string& name : namedFiles(proxy))
    places.push_back(reader.places[name] = ServerFiles::placeOf(name));
  files_.forget();
  reader.stamps = files_.stamps(places);
  reader.readAtMs.reset();
}

void ReaderFiles::noteUpdate(vtkSMProxy* proxy, Reader& reader) {
  auto* algorithm = proxy->IsA("vtkSMRepresentationProxy") ? nullptr : vtkAlgorithm::SafeDownCast(localObject(proxy));
  vtkDataObject* output =
      algorithm && algorithm->GetNumberOfOutputPorts() > 0 ? algorithm->GetOutputDataObject(0) : nullptr;
  if (!output || std::exchange(reader.outputTime, output->GetUpdateTime()) == output->GetUpdateTime())
    return;
  // Only the time is noted. Files are stamped later, since an animation gets here for each frame.
  reader.readAtMs = nowMs();
  if (didRead)
    didRead(proxy);
}

std::string ReaderFiles::placeOf(vtkSMProxy* proxy, const std::string& name) {
  const Reader& reader = readerOf(proxy);
  const auto place = reader.places.find(name);
  return place == reader.places.end() ? name : place->second;
}

FileStamps ReaderFiles::stampsOf(vtkSMProxy* proxy) {
  Reader& reader = readerOf(proxy);
  if (const std::optional<std::int64_t> readAtMs = std::exchange(reader.readAtMs, std::nullopt)) {
    Strings places;
    for (const std::string& name : namedFiles(proxy))
      places.push_back(placeOf(proxy, name));
    for (auto& [place, now] : files_.stamps(places))
      if (std::optional<FileStamp>& stamp = reader.stamps[place]; now)
        stamp = stamp ? asRead(*now, *stamp, *readAtMs) : now;
  }
  return reader.stamps;
}

Strings ReaderFiles::changesSinceRead(vtkSMProxy* proxy) {
  const Reader* reader = readers_.find(proxy);
  if (!reader)
    return {};
  FileStamps asRead;
  for (const auto& [path, stamp] : stampsOf(proxy)) {
    // A reader that has not run yet cannot hold old data, unless it reads a cleaned copy that was made earlier.
    if (const std::optional<Original> original = originalOf(path))
      asRead[original->path] = fileStampFromJson(original->stamp);
    else if (reader->outputTime != 0 || (!ServerFiles::areLocal() && !needsUpdate(proxy)))
      asRead[path] = stamp;
  }
  Strings changes;
  for (const auto& [path, now] : files_.currentStamps(asRead))
    if (const std::string difference = describeDifference(asRead[path], now); !difference.empty() && asRead[path])
      changes.push_back(path + " " + difference);
  return changes;
}

void ReaderFiles::reload(vtkSMProxy* proxy) {
  if (readers_.find(proxy))
    reloadIfNeeded(proxy, true);
}

void ReaderFiles::reloadIfNeeded(vtkSMProxy* proxy, bool isOutdated) {
  Reader& reader = readerOf(proxy);
  const std::map<std::string, std::string> places = reader.places;
  const bool hasRetargetedLink =
      anyOf(places, [](const auto& place) { return ServerFiles::placeOf(place.first) != place.second; });
  if (!hasRetargetedLink && !isOutdated)
    return;
  replaceFileNames(proxy, [&](const std::string& name) { return places.count(name) != 0 ? places.at(name) : name; });
  // The VTK objects are recreated, since the reader's own reload command may keep cached data.
  if (auto* source = vtkSMSourceProxy::SafeDownCast(proxy); source && !proxy->IsA("vtkSMRepresentationProxy")) {
    source->RecreateVTKObjects();
    source->UpdatePipelineInformation();
  }
  noteNames(proxy, reader);
  if (didRead)
    didRead(proxy);
}

} // namespace pvmcp
