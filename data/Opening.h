#pragma once

#include "common/JsonFields.h"
#include "data/Corrections.h"
#include "data/Table.h"

namespace pvmcp {

struct OpenRequest {
  Strings paths;         ///< Files, or patterns with *.
  bool isSeries = false; ///< Each comes with its numbered siblings.
  std::optional<bool> shows;
  DecimalMark decimal = DecimalMark::Auto;
  std::string reader; ///< "" to choose one.
  JsonValue properties = JsonValue::object();
  std::string name; ///< Of the source; "" to name it after the file.

  /// By the names of `open_data`'s parameters.
  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("path", self.paths);
    visit("series", self.isSeries);
    visit("show", self.shows);
    visit("decimal", self.decimal);
    visit("reader", self.reader);
    visit("properties", self.properties);
    visit("name", self.name);
  }
};

/// Python that reads some data, so that opening it is a step like any other.
struct Attempt {
  std::string reader;
  std::string code;
  Corrections corrections;
  bool shows = true;
  bool isGuess = false; ///< Then it is tried in another process first.
};

struct Opening {
  std::vector<Attempt> attempts; ///< The likeliest first.
  Strings readers;               ///< All that say they take it.
  std::string name;              ///< Of the source that it makes.
  std::string suspicion;         ///< What in the file may trip a reader.
  Strings notes;
  Strings warnings; ///< Why what is read will not be all.
};

/// `taken` are the names of the sources that there are. Throws std::invalid_argument, naming the cause, for a file
/// that is missing, of no known format, or an ambiguous table.
Opening planOpening(const OpenRequest& request, DataFiles& server, const Strings& taken);

/// A wrong reader can crash ParaView, also at the next file. So a guess first runs in a pvpython of its own. This
/// gives how it failed there, or "".
std::string faultOfGuess(const Attempt& attempt, const std::function<void()>& whileWaiting);

} // namespace pvmcp
