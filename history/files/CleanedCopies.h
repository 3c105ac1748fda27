#pragma once

#include "common/JsonFields.h"
#include "scene/FileStamp.h"

/// A table that needs repairs is read through a cleaned copy in the home folder. The copy stays for later restores.
namespace pvmcp {

/// What a cleaned copy was made from, and how.
struct Original {
  std::string path;
  JsonValue stamp;     ///< A FileStamp of the file as it was then.
  std::string decimal; ///< The decimal mark that was asked for.

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("path", self.path);
    visit("stamp", self.stamp);
    visit("decimal", self.decimal);
  }
};

/// Gives the copy's path.
std::string keepCleanedCopy(const std::string& name, const std::string& content, const Original& original);

bool isCleanedCopy(const std::string& path);

/// Nothing for any other file, and for a copy that an earlier release made.
std::optional<Original> originalOf(const std::string& path);

} // namespace pvmcp
