#pragma once

#include "history/State.h"

namespace pvmcp {

/// Says what people call the proxies of a state. It parses only the records that it is asked about.
class StateNames {
public:
  explicit StateNames(const State& state) : state_(state) {}

  /// The record, or null.
  const Json& record(Key key);
  /// The group that the proxy is registered in ("sources", "views", "helpers"…), or "".
  std::string group(Key key);
  /// "Clip1", "Clip1 display", "Clip1.ClipType", "Temp colour map".
  std::string label(Key key);
  /// The name of the source that the proxy is, shows or serves; else "".
  std::string source(Key key);
  /// The name of the view that holds a representation; else "".
  std::string view(Key representation);
  /// The name that Python uses for a property.
  std::string property(Key key, const std::string& name);
  /// The proxy that a property points at first, or the scene's key.
  Key target(Key key, const std::string& property);

private:
  const Json& registration(Key key);

  const State& state_;
  std::map<Key, Json> parsed_;
};

} // namespace pvmcp
