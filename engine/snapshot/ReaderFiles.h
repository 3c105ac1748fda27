#pragma once

#include "engine/ProxyTable.h"
#include "engine/RegistrationWatcher.h"
#include "engine/ServerFiles.h"
#include "scene/Record.h"

namespace pvmcp {

/// Knows which files each reader means, whatever the working folder has become, and what they were like when it
/// last read them.
class ReaderFiles {
public:
  explicit ReaderFiles(ServerFiles& files);

  /// Hears of a reader that has read again.
  std::function<void(vtkSMProxy*)> didRead;

  /// The absolute path that a file name stood for when it was set on the proxy.
  std::string placeOf(vtkSMProxy* proxy, const std::string& name);
  /// The stamp of each of the reader's files, by absolute path.
  FileStamps stampsOf(vtkSMProxy* proxy);
  /// For each file that differs from what the reader holds: "/data/a.vtu has changed".
  Strings changesSinceRead(vtkSMProxy* proxy);
  /// Makes it read its files again.
  void reload(vtkSMProxy* proxy);
  /// Makes it read its files again, from their places, if they now lead elsewhere or if `isOutdated`.
  void reloadIfNeeded(vtkSMProxy* proxy, bool isOutdated);

private:
  struct Reader {
    std::optional<Observation> observation;
    std::map<std::string, std::string> places;
    FileStamps stamps;
    vtkMTimeType outputTime = 0;
    std::optional<std::int64_t> readAtMs; ///< If it has read since it was stamped.
  };

  Reader& readerOf(vtkSMProxy* proxy);
  void noteNames(vtkSMProxy* proxy, Reader& reader);
  void noteUpdate(vtkSMProxy* proxy, Reader& reader);

  ServerFiles& files_;
  ProxyTable<Reader> readers_;
  RegistrationWatcher registrations_;
};

} // namespace pvmcp
