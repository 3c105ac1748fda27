#pragma once

#include "common/Text.h"

#include <map>

namespace pvmcp {

/// As `paraview.simple` calls them.
struct ReaderNames {
  std::string function;
  std::string fileProperty;
};

struct NetCdfVariable {
  std::string name;
  bool isReal = true; ///< False if it is stored as whole numbers.
  Strings dimensions;
  /// Its attributes.
  std::map<std::string, std::string> texts;
  std::map<std::string, std::vector<double>> numbers;
};

/// The files and the readers of the data server.
class DataFiles {
public:
  virtual ~DataFiles() = default;

  /// Whether it sees this process's files.
  virtual bool isLocal() = 0;
  virtual bool fileExists(const std::string& path) = 0;
  virtual Strings listFolder(const std::string& folder) = 0;
  /// Those that take the file, ParaView's own choice first. With an extension, those for such files come before them.
  virtual std::vector<ReaderNames> readersFor(const std::string& path, const std::string& extension) = 0;
  /// Throws std::invalid_argument, with similar names, if there is none.
  virtual ReaderNames readerNamed(const std::string& name) = 0;
  /// Of a file of this process's. None if it is no NetCDF file.
  virtual std::vector<NetCdfVariable> netCdfVariables(const std::string& path) = 0;
  /// Why no reader takes a file, and what to do.
  virtual std::string explainUnreadable(const std::string& path) = 0;
};

} // namespace pvmcp
