#pragma once

#include "common/Json.h"

#include <functional>
#include <memory>

namespace pvmcp {

/// The embedded package `paraview_mcp_bridge`, imported once. It keeps Python's headers to itself, because
/// VTK's redefine the functions that take the GIL. Main thread only: that thread holds the GIL throughout.
class PythonBridge {
public:
  /// What the package may call.
  struct Callbacks {
    std::function<Json(const std::string& type, const Json& params)> command; ///< Gives the reply.
    std::function<bool()> tick;                                               ///< Gives whether to stop.
    std::function<void(const std::string& path, bool family)> willWrite;
  };

  /// The interpreter must be running. Throws std::runtime_error if the package cannot be imported.
  explicit PythonBridge(Callbacks callbacks);
  ~PythonBridge();

  /// Calls a function of `paraview_mcp_bridge.services` with keyword arguments. A ValueError comes back as
  /// std::invalid_argument, and any other exception as std::runtime_error.
  Json call(const std::string& function, const Json& arguments = Json::object());

private:
  struct Internals;
  std::unique_ptr<Internals> internals_;
};

} // namespace pvmcp
