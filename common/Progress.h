#pragma once

#include <functional>
#include <string>

namespace pvmcp {

/// How work in the background tells of itself. It is called on that work's thread.
struct Progress {
  std::function<void(const std::string& task, double fraction)> report = [](const std::string&, double) {};
  std::function<bool()> mustStop = [] { return false; };
};

} // namespace pvmcp
