#pragma once

#include "common/Text.h"
#include "history/files/LocalFiles.h"

namespace pvmcp {

/// The files that readers see: ours, or those of a remote data server.
class ServerFiles {
public:
  static bool areLocal();
  /// Where a name leads now. A server's names stay as they are, since its working folder does.
  static std::string placeOf(const std::string& name);

  bool exists(const std::string& path);
  /// For the files of one reader; nothing for one that is missing. The first 64 MB of them are read.
  std::map<std::string, std::optional<FileStamp>> stamps(const Strings& paths);
  /// The same files and pieces as they are now. It looks for no new pieces, which keeps it cheap.
  FileStamps currentStamps(const FileStamps& earlier);
  Strings list(const std::string& folder);
  /// A server's folder is fetched once for all its files, until this is called.
  void forget() { listings_.clear(); }

private:
  using Listing = std::map<std::string, Fingerprint>;

  const Listing& remoteListing(const std::string& folder);
  std::optional<Fingerprint> remoteFingerprint(const std::string& path);
  std::optional<FileStamp> remoteStamp(const std::string& path);

  std::map<std::string, Listing> listings_;
  LocalFiles local_;
};

} // namespace pvmcp
