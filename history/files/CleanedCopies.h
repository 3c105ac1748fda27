#pragma once

#include "common/JsonFields.h"
#include "scene/FileStamp.h"

#include <filesystem>

/// A text file that needs repairs is read through a cleaned copy in the home folder. The copy stays for later restores.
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

/// A copy of a server's file is on that server, and its original is noted here all the same.
std::filesystem::path folderOfCopies();

/// Takes what `Plan.keep_copy` in `paraview_post` knows of a copy.
void noteCleanedCopy(const JsonValue& copy);

bool isCleanedCopy(const std::string& path);

/// Nothing for any other file, and for a copy that an earlier release made.
std::optional<Original> originalOf(const std::string& path);

} // namespace pvmcp
