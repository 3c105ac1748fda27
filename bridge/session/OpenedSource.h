#pragma once

#include "common/JsonFields.h"

namespace pvmcp {

/// What `post.open` has made.
struct OpenedSource {
  JsonValue source; ///< As `inspect_pipeline` has it, with what the file says beyond that.
  std::string reader;
  Strings otherReaders;

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("source", self.source);
    visit("reader", self.reader);
    visit("other_readers", self.otherReaders, kAlways);
  }
};

} // namespace pvmcp
