#include "data/Formats.h"

#include "data/TableLayout.h"
#include "scene/PythonText.h"

#include <algorithm>
#include <fstream>

namespace pvmcp {
namespace {

using namespace std::string_view_literals;
using Content = FileFormat::Content;
using Test = std::function<bool(const FileHead&)>;

Test starts(std::string_view mark) {
  return [mark](const FileHead& head) { return startsWith(head.bytes, mark); };
}

Test holds(std::string_view mark) {
  return [mark](const FileHead& head) { return contains(head.bytes, mark); };
}

Test named(std::string_view extensions) {
  return [extensions](const FileHead& head) { return head.hasExtension(extensions); };
}

Test operator&(const Test& a, const Test& b) {
  return [a, b](const FileHead& head) { return a(head) && b(head); };
}

Test operator|(const Test& a, const Test& b) {
  return [a, b](const FileHead& head) { return a(head) || b(head); };
}

Test vtkXml(const std::string& type) {
  return [attribute = " type=\"" + type + "\""](const FileHead& head) {
    const std::size_t tag = head.bytes.find("<VTKFile");
    return tag != std::string::npos &&
           contains(replaced(head.bytes.substr(tag, head.bytes.find('>', tag) - tag), "'", "\""), attribute);
  };
}

bool isTecplotText(const FileHead& head) {
  const Strings lines = split(lowerCase(head.bytes), '\n');
  return std::any_of(lines.begin(), lines.end(), [](const std::string& line) {
    return startsWith(trimmed(line), "zone") && words(line)[0] == "zone" && contains(line, "=");
  });
}

FileFormat compressed(std::string_view mark, const std::string& module) {
  return {starts(mark), Content::Other, "", "",
          "it is compressed. Unpack it with `import " + module + ", shutil; shutil.copyfileobj(" + module +
              ".open({file}), open({stem}, 'wb'))`, and open what that gives"};
}

std::vector<FileFormat> listFormats() {
  constexpr Content kOther = Content::Other;
  const Test isRemote = [](const FileHead& head) { return head.bytes.empty(); };
  const Test isTiff = starts("II*\0"sv) | starts("MM\0*"sv);
  const Test isHdf5 = starts("\x89HDF");
  const Test isNetCdfOrHdf5 = starts("CDF") | isHdf5;
  const std::string netCdfAdvice =
      "it is NetCDF or HDF5. Try the reader NetCDFReader, or describe its arrays in an XDMF file";
  return {
      {starts("# vtk DataFile") & holds("ASCII"), kOther, "vtk", "", "",
       "Its text may hold nan, inf or a Fortran exponent, which this reader cannot parse; write it as BINARY, or as "
       "XML (.vtu, .vti)."},
      {starts("# vtk DataFile"), kOther, "vtk"},
      {starts("#!TDV"), kOther, "plt"},
      {starts("ply\n"), kOther, "ply"},
      {starts("\x89PNG"), kOther, "png"},
      {starts("\xFF\xD8\xFF"), kOther, "jpg"},
      // GDAL's reader knows where a GeoTIFF lies, but reads only one page of any other TIFF.
      {isTiff & (holds("\xAF\x87\x03\x00"sv) | holds("\x87\xAF\x00\x03"sv)), kOther, "tif"},
      {isTiff, kOther, "tif", "TIFFSeriesReader"},
      {isRemote & named(".tif .tiff"), kOther, "", "TIFFSeriesReader"},
      compressed("\x1F\x8B", "gzip"),
      compressed("BZh9", "bz2"),
      compressed("\3757zXZ", "lzma"),
      {starts("PK\x03\x04") & holds("[Content_Types].xml"), kOther, "", "",
       "it is a spreadsheet or another office document; save it as CSV"},
      {starts("PK\x03\x04"), kOther, "", "",
       "it is compressed. Unpack it with `import shutil; shutil.unpack_archive({file}, {folder}, 'zip')`, and open "
       "what that gives"},
      {holds("<ServerManagerState") | named(".pvsm"), Content::NoData, "", "",
       "it is a ParaView state, not data. Run `LoadState({file})`, which adds its sources and replaces the views"},
      {starts("$MeshFormat"), Content::NoData, "", "",
       "it is a Gmsh mesh. Run `LoadDistributedPlugin('GmshIO')` if this ParaView has that plugin, and open it with "
       "the reader GmshReader; else save it from Gmsh as .vtk"},
      {vtkXml("UnstructuredGrid"), kOther, "vtu"},
      {vtkXml("PolyData"), kOther, "vtp"},
      {vtkXml("ImageData"), kOther, "vti"},
      {vtkXml("RectilinearGrid"), kOther, "vtr"},
      {vtkXml("StructuredGrid"), kOther, "vts"},
      {vtkXml("Table"), kOther, "vtt"},
      {vtkXml("PUnstructuredGrid"), kOther, "pvtu"},
      {vtkXml("PPolyData"), kOther, "pvtp"},
      {vtkXml("PImageData"), kOther, "pvti"},
      {vtkXml("PRectilinearGrid"), kOther, "pvtr"},
      {vtkXml("PStructuredGrid"), kOther, "pvts"},
      {vtkXml("PTable"), kOther, "pvtt"},
      {vtkXml("Collection"), kOther, "pvd"},
      {vtkXml("vtkMultiBlockDataSet"), kOther, "vtm"},
      {holds("<VTKFile")},
      {holds("<Xdmf"), kOther, "xdmf"},
      {isHdf5 & holds("VTKHDF"), kOther, "hdf", "VTKHDFReader"},
      // The readers for special grids say that they take any NetCDF file, so they come first only for those grids.
      {isNetCdfOrHdf5 & (holds("ncol") | holds("UGRID")), kOther, "", "", netCdfAdvice},
      {isNetCdfOrHdf5 | (isRemote & named(".nc .ncdf")), kOther, "", "NetCDFReader", netCdfAdvice},
      {isTecplotText, Content::TecplotText, "tec"},
      {[](const FileHead& head) { return looksLikeTable(head.bytes); }, Content::Table},
      {[](const FileHead&) { return true; }, Content::Unknown},
  };
}

} // namespace

bool FileHead::hasExtension(std::string_view extensions) const {
  const Strings choices = split(extensions, ' ');
  return std::count(choices.begin(), choices.end(), lowerCase(path.extension().string())) != 0;
}

std::string FileFormat::adviceFor(const fs::path& file) const {
  return fmt::format(fmt::runtime(advice), fmt::arg("file", pythonLiteral(file.string())),
                     fmt::arg("folder", pythonLiteral(file.parent_path().string())),
                     fmt::arg("stem", pythonLiteral(fs::path(file).replace_extension().string())));
}

FileHead headOf(const fs::path& file) {
  constexpr std::streamsize kHeadBytes = 1 << 16;
  std::string bytes(kHeadBytes, '\0');
  bytes.resize(static_cast<std::size_t>(std::ifstream(file, std::ios::binary).read(bytes.data(), kHeadBytes).gcount()));
  return {file, std::move(bytes)};
}

const FileFormat& recogniseFormat(const FileHead& head) {
  static const std::vector<FileFormat> formats = listFormats();
  return *std::find_if(formats.begin(), formats.end(), [&](const FileFormat& format) { return format.matches(head); });
}

} // namespace pvmcp
