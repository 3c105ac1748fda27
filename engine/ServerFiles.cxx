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

constexpr std::int64_t kBytesReadForAReader = 64 << 20;
constexpr std::size_t kMostFilesRemembered = 100'000;
/// A file that is younger may still change without its time showing it.
constexpr std::int64_t kSettledSeconds = 2;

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
  std::int64_t nothing = 0;
  return fingerprint(path, nothing).has_value();
}

std::optional<Fingerprint> ServerFiles::fingerprint(const std::string& path, std::int64_t& bytesToRead) {
  if (!areLocal()) {
    const Listing& listing = remoteListing(fs::path(path).parent_path().generic_string());
    const auto entry = listing.find(fs::path(path).filename().string());
    return entry == listing.end() ? std::nullopt : std::optional(entry->second);
  }
  const std::optional<platform::FileStatus> status = platform::statusOf(path);
  if (!status)
    return std::nullopt;
  Fingerprint print{status->size, status->seconds, status->nanoseconds};
  if (!status->isReadableFile || print.size >= bytesToRead)
    return print;
  bytesToRead -= print.size;
  if (const auto known = read_.find(path); known != read_.end() && known->second.isSameFileAs(print))
    return known->second;
  print.content = hashOf(readFile(path));
  if (read_.size() >= kMostFilesRemembered)
    read_.clear();
  if (nowMs() / 1000 - print.seconds > kSettledSeconds)
    read_[path] = print;
  return print;
}

/// By their paths from the file's folder.
std::optional<Strings> ServerFiles::piecesOn(const std::string& path) {
  const fs::path folder = fs::path(path).parent_path();
  Strings names;
  if (areLocal() || !mayHavePieces(path)) {
    for (const fs::path& piece : piecesOf(path))
      names.push_back(piece.lexically_proximate(folder).string());
    return names;
  }
  // A server's file cannot be read from here, but ParaView's own writers put the pieces in a folder of its name.
  const std::string stem = fs::path(path).stem().string();
  for (const std::string& name : list((folder / stem).generic_string()))
    names.push_back(stem + "/" + name);
  return names.empty() ? std::nullopt : std::optional(names);
}

std::map<std::string, std::optional<FileStamp>> ServerFiles::stamps(const Strings& paths) {
  std::int64_t bytesToRead = kBytesReadForAReader;
  std::map<std::string, std::optional<FileStamp>> stamps;
  for (const std::string& path : paths) {
    std::optional<FileStamp>& stamp = stamps[path];
    if (const std::optional<Fingerprint> print = fingerprint(path, bytesToRead))
      stamp = FileStamp{*print};
    if (const std::optional<Strings> pieces = stamp ? piecesOn(path) : std::nullopt) {
      stamp->pieces.emplace();
      for (const std::string& name : *pieces)
        (*stamp->pieces)[name] = fingerprint((fs::path(path).parent_path() / name).generic_string(), bytesToRead);
    }
  }
  return stamps;
}

FileStamps ServerFiles::currentStamps(const FileStamps& earlier) {
  std::int64_t bytesToRead = kBytesReadForAReader;
  FileStamps stamps = earlier;
  for (auto& [path, stamp] : stamps) {
    const std::optional<Fingerprint> print = fingerprint(path, bytesToRead);
    stamp = print ? std::optional(FileStamp{*print, stamp ? stamp->pieces : std::nullopt}) : std::nullopt;
    if (stamp && stamp->pieces)
      for (auto& [name, piece] : *stamp->pieces)
        piece = fingerprint((fs::path(path).parent_path() / name).generic_string(), bytesToRead);
  }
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
