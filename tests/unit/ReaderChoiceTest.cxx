#include "data/ReaderChoice.h"
#include "tests/unit/Support.h"

namespace pvmcp {
namespace {

/// Offers readers by extension, as ParaView does.
class ReadersByExtension : public DataFiles {
public:
  bool isLocal() override { return true; }
  bool fileExists(const std::string&) override { return true; }
  Strings listFolder(const std::string&) override { return {}; }
  ReaderNames readerNamed(const std::string& name) override { return {name, "FileName"}; }
  std::vector<NetCdfVariable> netCdfVariables(const std::string&) override { return {}; }
  std::string explainUnreadable(const std::string&) override { return {}; }

  std::vector<ReaderNames> readersFor(const std::string& path, const std::string& extension) override {
    static const std::map<std::string, Strings> known{{".vtu", {"XMLUnstructuredGridReader"}},
                                                      {".vtk", {"LegacyVTKReader"}},
                                                      {".obj", {"WavefrontOBJReader"}},
                                                      {".dat", {"TecplotReader"}},
                                                      {".h5", {"VisItChomboReader"}},
                                                      {".hdf", {"VTKHDFReader"}},
                                                      {".nc", {"EAMDataReader", "NetCDFCAMReader", "NetCDFReader"}}};
    std::vector<ReaderNames> readers;
    for (const std::string& ending : {"." + extension, fs::path(path).extension().string()})
      for (const std::string& name : known.count(ending) != 0 ? known.at(ending) : Strings())
        readers.push_back(readerNamed(name));
    return readers;
  }
};

Strings readersOf(const FileHead& head) {
  ReadersByExtension server;
  Strings names;
  for (const ReaderNames& reader : rankReaders(server, head))
    names.push_back(reader.function);
  return names;
}

constexpr const char* kGridXml = "<VTKFile type='UnstructuredGrid'>";
constexpr const char* kColumns = "1 2 3\n4 5 6\n7 8 9\n";

TEST(ReaderChoice, ContentOutranksTheExtension) {
  EXPECT_EQ(readersOf({"mesh.vtk", kGridXml}), (Strings{"XMLUnstructuredGridReader", "LegacyVTKReader"}));
}

TEST(ReaderChoice, ContentIsEnoughWithoutAnExtension) {
  EXPECT_EQ(readersOf({"mesh", kGridXml}), Strings{"XMLUnstructuredGridReader"});
}

TEST(ReaderChoice, ListsAReaderOnce) {
  EXPECT_EQ(readersOf({"mesh.vtu", kGridXml}), Strings{"XMLUnstructuredGridReader"});
}

TEST(ReaderChoice, ColumnsInADatFileAreATable) {
  EXPECT_EQ(readersOf({"forces.dat", kColumns}).at(0), "CSVReader");
}

TEST(ReaderChoice, ColumnsInAnObjFileAreNoTable) {
  EXPECT_EQ(readersOf({"wing.obj", kColumns}), Strings{"WavefrontOBJReader"});
}

TEST(ReaderChoice, PlainNetCdfComesBeforeTheReadersOfSpecialGrids) {
  EXPECT_EQ(readersOf({"sst.nc", "CDF\x01"}), (Strings{"NetCDFReader", "NetCDFCAMReader", "EAMDataReader"}));
}

TEST(ReaderChoice, VtkHdfIsKnownUnderAnyExtension) {
  const FileHead head{"run.h5", "\x89HDF VTKHDF"};
  EXPECT_EQ(readersOf(head).at(0), "VTKHDFReader");
  EXPECT_FALSE(isGuess({"VTKHDFReader"}, head));
}

TEST(ReaderChoice, AnyReaderForAnUnknownHdf5FileIsAGuess) {
  EXPECT_TRUE(isGuess({"VTKHDFReader"}, {"run.hdf", "\x89HDF"}));
}

} // namespace
} // namespace pvmcp
