#include "engine/ServerFiles.h"

#include "common/Files.h"
#include "common/platform/Platform.h"
#include "engine/Proxies.h"
#include "history/files/Pieces.h"

#include <vtkCollection.h>
#include <vtkNew.h>
#include <vtkPVFileInformation.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMProxy.h>
#include <vtkSMSession.h>
#include <vtkSMSessionProxyManager.h>

namespace pvmcp {
namespace {

void collect(vtkPVFileInformation* folder, std::map<std::string, Fingerprint>& listing) {
  for (int i = 0; i < folder->GetContents()->GetNumberOfItems(); ++i) {
    auto* entry = vtkPVFileInformation::SafeDownCast(folder->GetContents()->GetItemAsObject(i));
    if (vtkPVFileInformation::IsGroup(entry->GetType()))
      collect(entry, listing);
    else
      listing[entry->GetName()] = {entry->GetSize(), entry->GetModificationTime()};
  }
}

} // namespace

bool ServerFiles::areLocal() {
  return !proxyManager().GetSession()->IsA("vtkSMSessionClient");
}

std::string ServerFiles::placeOf(const std::string& name) {
  std::error_code absent;
  if (fs::path(name).is_absolute() || !areLocal() || !fs::exists(name, absent))
    return name;
  return (fs::canonical(fs::absolute(name).parent_path()) / fs::path(name).filename()).string();
}

const ServerFiles::Listing& ServerFiles::remoteListing(const std::string& folder) {
  const auto [listing, isNew] = listings_.try_emplace(folder);
  if (isNew) {
    const auto helper = vtk::TakeSmartPointer(proxyManager().NewProxy("misc", "FileInformationHelper"));
    vtkSMPropertyHelper(helper, "Path").Set(folder.empty() ? "." : folder.c_str());
    vtkSMPropertyHelper(helper, "DirectoryListing").Set(1);
    vtkSMPropertyHelper(helper, "ReadDetailedFileInformation").Set(1);
    helper->UpdateVTKObjects();
    vtkNew<vtkPVFileInformation> information;
    helper->GatherInformation(information);
    collect(information, listing->second);
  }
  return listing->second;
}

bool ServerFiles::exists(const std::string& path) {
  return areLocal() ? platform::statusOf(path).has_value() : remoteFingerprint(path).has_value();
}

std::optional<Fingerprint> ServerFiles::remoteFingerprint(const std::string& path) {
  const Fingerprint* print =
      findIn(remoteListing(fs::path(path).parent_path().generic_string()), fs::path(path).filename().string());
  return print ? std::optional(*print) : std::nullopt;
}

std::optional<FileStamp> ServerFiles::remoteStamp(const std::string& path) {
  const std::optional<Fingerprint> print = remoteFingerprint(path);
  if (!print)
    return std::nullopt;
  // A server's file cannot be read from here, but ParaView's own writers put the pieces in a folder of its name.
  const fs::path folder = fs::path(path).parent_path() / fs::path(path).stem();
  std::map<std::string, std::optional<Fingerprint>> pieces;
  for (const auto& [name, piece] : mayHavePieces(path) ? remoteListing(folder.generic_string()) : Listing())
    pieces[folder.filename().string() + "/" + name] = piece;
  return FileStamp{*print, mayHavePieces(path) && pieces.empty() ? std::nullopt : std::optional(pieces)};
}

std::map<std::string, std::optional<FileStamp>> ServerFiles::stamps(const Strings& paths) {
  std::int64_t bytesToRead = LocalFiles::kBytesReadForAReader;
  FileStamps stamps;
  for (const std::string& path : paths)
    stamps[path] = areLocal() ? local_.stamp(path, bytesToRead) : remoteStamp(path);
  return stamps;
}

FileStamps ServerFiles::currentStamps(const FileStamps& earlier) {
  if (areLocal())
    return local_.currentStamps(earlier);
  FileStamps stamps;
  for (const auto& [path, stamp] : earlier)
    stamps[path] = remoteStamp(path);
  return stamps;
}

Strings ServerFiles::list(const std::string& folder) {
  Strings names;
  std::error_code absent;
  if (areLocal())
    for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, absent))
      names.push_back(entry.path().filename().string());
  else
    for (const auto& [name, stamp] : remoteListing(folder))
      names.push_back(name);
  std::sort(names.begin(), names.end());
  return names;
}

} // namespace pvmcp
