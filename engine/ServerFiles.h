#pragma once

#include "common/Json.h"
#include "common/Text.h"

#include <map>

namespace pvmcp {

/// The files that readers see: ours, or those of a remote data server.
class ServerFiles {
public:
  static bool areLocal();

  /// [size, time], or null if it is missing.
  Json stamp(const std::string& path);
  Strings list(const std::string& folder);
  /// A server's folder is fetched once for all its files, until this is called.
  void forget() { listings_.clear(); }

private:
  const Json& remoteListing(const std::string& folder);

  std::map<std::string, Json> listings_;
};

} // namespace pvmcp
