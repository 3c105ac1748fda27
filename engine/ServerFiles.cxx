#include "engine/ServerFiles.h"

#include "common/Files.h"
#include "engine/Proxies.h"

#include <vtkCollection.h>
#include <vtkNew.h>
#include <vtkPVFileInformation.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMProxy.h>
#include <vtkSMSession.h>
#include <vtkSMSessionProxyManager.h>
#include <vtksys/SystemTools.hxx>

namespace pvmcp {
namespace {

void collect(vtkPVFileInformation* folder, Json& listing) {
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

const Json& ServerFiles::remoteListing(const std::string& folder) {
  const auto [listing, isNew] = listings_.try_emplace(folder, Json::object());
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

Json ServerFiles::stamp(const std::string& path) {
  if (!areLocal())
    return member(remoteListing(fs::path(path).parent_path()), fs::path(path).filename().string());
  vtksys::SystemTools::Stat_t status;
  return vtksys::SystemTools::Stat(path, &status) == 0 ? Json{status.st_size, status.st_mtime} : Json();
}

Strings ServerFiles::list(const std::string& folder) {
  Strings names;
  std::error_code absent;
  if (areLocal())
    for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, absent))
      names.push_back(entry.path().filename());
  else
    for (const auto& [name, stamp] : remoteListing(folder).items())
      names.push_back(name);
  std::sort(names.begin(), names.end());
  return names;
}

} // namespace pvmcp
