#pragma once

#include "engine/ProxyTable.h"
#include "engine/RegistrationWatcher.h"

#include <list>

namespace pvmcp {

/// Tells which sources give the same output for the same properties, and makes the random ones do so: those draw
/// from generators that the whole process shares, so each gets a seed of its own, which is set as it starts to run.
class Repeatability {
public:
  Repeatability();

  /// Gives the first name in a Python script that uses random numbers, the clock or outside input; else "".
  std::function<std::string(const std::string&)> unrepeatableNameIn = [](const std::string&) { return ""; };

  /// 0 if it has none.
  int seedOf(vtkSMProxy* proxy);
  void setSeed(vtkSMProxy* proxy, int seed);

  /// Why running it again may give another output, or "". Seeded sources have no such reason.
  std::string obstacle(vtkSMProxy* proxy);
  /// Whether its properties, as they are, make it draw random numbers.
  static bool isRandom(vtkSMProxy* proxy);

private:
  struct SeededSource {
    int seed = 0;
    int resumeWith = 0;
    int depth = 0; ///< A filter starts once for a whole data set, and again for each block.
    std::list<Observation> runs;
  };

  void seed(vtkSMProxy* proxy);

  ProxyTable<SeededSource> seeded_;
  RegistrationWatcher registrations_;
};

/// Whether the proxy hands out data that no property describes.
bool holdsDataInMemory(vtkSMProxy* proxy);

} // namespace pvmcp
