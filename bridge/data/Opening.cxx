#include "bridge/data/Opening.h"

#include "bridge/data/Cells.h"
#include "bridge/data/Folders.h"
#include "bridge/data/Format.h"
#include "bridge/data/Series.h"
#include "common/platform/Platform.h"
#include "history/files/Pieces.h"
#include "scene/PythonText.h"

#include <fstream>

namespace pvmcp {
namespace {

constexpr std::uintmax_t kLargestCheckedText = 512U << 20U;
constexpr std::size_t kHeadBytes = 1U << 16U;
constexpr std::size_t kMostAttempts = 3;

bool hasExtension(const fs::path& file, std::string_view extensions) {
  return file.has_extension() && contains(extensions, lowerCase(file.extension().string()) + " ");
}

std::string headOf(const fs::path& file) {
  std::string head(kHeadBytes, '\0');
  head.resize(static_cast<std::size_t>(std::ifstream(file, std::ios::binary).read(head.data(), kHeadBytes).gcount()));
  return head;
}

/// It stays for later restores.
std::string keepCopy(const fs::path& name, const std::string& content) {
  const fs::path folder = homeFolder() / "tables" / std::to_string(static_cast<std::uint64_t>(hashOf(content)));
  platform::makePrivateFolder(folder);
  if (!fs::exists(folder / name))
    platform::writePrivateFile(folder / name, content);
  return (folder / name).string();
}

/// Visits the words of a text, and puts what comes back in their place.
template <typename Respell>
std::string respelt(const std::string& text, Respell respell) {
  std::string result;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t end = std::min(text.find_first_of(" ,\t\r\n", at), text.size());
    (result += respell(text.substr(at, end - at))) += text.substr(end, 1);
    at = end + 1;
  }
  return result;
}

class Planner {
public:
  Planner(const OpenRequest& request, DataFiles& server)
      : request_(request), server_(server), isLocal_(server.isLocal()) {}

  Opening plan(const Strings& taken) {
    for (const std::string& path : request_.paths)
      addFiles(path);
    first_ = files_.front();
    const fs::path foam = foamCaseOf(first_);
    const std::string name = first_.filename() == "controlDict" ? foam.filename().string() : nameOfSeries(files_);
    opening_.name = name;
    for (int number = 2; std::count(taken.begin(), taken.end(), opening_.name) != 0; ++number)
      opening_.name = fmt::format("{} ({})", name, number);

    if (!foam.empty() && !request_.properties.contains("CaseType"))
      properties_ = propertiesOfFoamCase(server_, foam, opening_.notes);
    if (isLocal_ && foam.empty() && fs::is_regular_file(first_))
      format_ = recogniseFormat(first_, head_ = headOf(first_));
    checkCompanions();
    const std::vector<ReaderNames> readers = chooseReaders(!foam.empty());
    prepareFiles(readers[0].function);
    for (const ReaderNames& reader : readers)
      if (opening_.attempts.size() < kMostAttempts)
        opening_.attempts.push_back({reader.function, codeWith(reader)});
    return std::move(opening_);
  }

private:
  [[noreturn]] void refuse(const std::string& fault) const {
    throw std::invalid_argument(first_.string() + ": " + fault);
  }

  void addFiles(const std::string& path) {
    Strings files = filesMeantBy(server_, path, false, opening_.notes);
    if (files.size() == 1 && !server_.listFolder(files[0]).empty())
      files = filesMeantBy(server_, entryOfFolder(server_, files[0]), false, opening_.notes);
    else if (request_.isSeries)
      files = filesMeantBy(server_, path, true, opening_.notes);
    files_.insert(files_.end(), files.begin(), files.end());
  }

  void checkCompanions() {
    Strings missing;
    std::size_t count = 0;
    for (const std::string& file : isLocal_&& foamCaseOf(first_).empty() ? files_ : Strings())
      for (const fs::path& piece : piecesOf(file))
        if (++count; !fs::exists(piece))
          missing.push_back(piece.string());
    if (missing.empty())
      return;
    // The index of a run that goes on may be ahead of its files. Other readers fail, and some crash.
    if (!hasExtension(first_, ".pvd .series ") || missing.size() == count)
      refuse("it needs " + listed(missing, 5) + (missing.size() == 1 ? ", which is missing" : ", which are missing"));
    opening_.warnings.push_back(
        fmt::format("{} of the files that {} lists are missing, so some of its times will fail: {}.", missing.size(),
                    opening_.name, listed(missing, 5)));
  }

  std::vector<ReaderNames> chooseReaders(bool isFoam) {
    // Text with the extension of a format, such as .obj, can look much like a table.
    const bool isText = format_.kind == Format::Kind::Table || format_.kind == Format::Kind::Unknown;
    std::vector<ReaderNames> readers = isFoam ? std::vector{server_.readerNamed("OpenFOAMReader")}
                                              : server_.readersFor(first_.string(), format_.extension);
    if ((isText && hasExtension(first_, ".csv .tsv .txt .tab ")) ||
        (format_.kind == Format::Kind::Table && (readers.empty() || hasExtension(first_, ".dat .out .log .plt .xy "))))
      readers.insert(readers.begin(), server_.readerNamed("CSVReader"));
    const auto prefer = [&](const char* function) {
      std::stable_partition(readers.begin(), readers.end(),
                            [&](const ReaderNames& reader) { return reader.function == function; });
    };
    if (!contains(head_, {"\xAF\x87\x03\x00", 4}) && !contains(head_, {"\x87\xAF\x00\x03", 4})) // The tag of a GeoTIFF.
      prefer("TIFFSeriesReader"); // GDAL's reads one page.
    if (!readers.empty() && startsWith(readers[0].function, "NetCDFCAM") && !contains(head_, "ncol") &&
        !contains(head_, "UGRID"))
      prefer("NetCDFReader"); // CAM's says that it takes any file.
    for (const ReaderNames& reader : readers)
      if (std::count(opening_.readers.begin(), opening_.readers.end(), reader.function) == 0)
        opening_.readers.push_back(reader.function);

    if (!request_.reader.empty())
      return {server_.readerNamed(request_.reader)};
    if (!format_.isData || (readers.empty() && !format_.advice.empty()))
      refuse(format_.advice);
    if (readers.empty())
      throw std::invalid_argument(server_.explainUnreadable(first_.string()));
    // Properties are one reader's, and no other reads a table or a raw volume as it is meant.
    if (!request_.properties.empty() || readers[0].function == "CSVReader" || readers[0].function == "ImageReader")
      readers.resize(1);
    return readers;
  }

  void prepareFiles(const std::string& reader) {
    if (const std::string fault =
            reader == "ImageReader"
                ? faultOfRawVolume(first_, isLocal_ ? fs::file_size(first_) : 0, request_.properties)
                : "";
        !fault.empty())
      refuse(fault);
    // Whoever says how to split a table wants it read as it is.
    const bool isTable = reader == "CSVReader" && !request_.properties.contains("FieldDelimiterCharacters") &&
                         !request_.properties.contains("HaveHeaders");
    if (isTable && !isLocal_)
      opening_.notes.emplace_back("A table on a remote server is not checked or cleaned; look at its columns.");
    for (std::string& file : files_) {
      if (!isLocal_ || !(isTable || format_.kind == Format::Kind::TecplotText))
        break;
      if (fs::file_size(file) > kLargestCheckedText)
        opening_.warnings.push_back(file + " is too large to check, and is read as it is.");
      else
        file = isTable ? readableTable(file) : readableTecplot(file);
    }
    if (format_.extension == "vtk" && contains(head_, "ASCII"))
      opening_.suspicion = "Its text may hold nan, inf or a Fortran exponent, which this reader cannot parse; write it "
                           "as BINARY, or as XML (.vtu, .vti).";
    if (reader == "ImageReader" && !request_.properties.contains("DataByteOrder"))
      properties_["DataByteOrder"] = "LittleEndian";
  }

  void noteCopy(const std::string& path, const Strings& repairs) {
    if (++copies_ <= 3)
      opening_.notes.push_back(path + " is read through a cleaned copy (" + join(repairs, "; ") +
                               "). Open it again if it changes.");
  }

  std::string readableTable(const std::string& path) {
    CleanTable table;
    try {
      table = cleanTable(readFile(path), request_.decimal);
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument(path + ": " + error.what());
    }
    if (!table.remarks.empty() && opening_.notes.size() < 6)
      opening_.notes.push_back(path + ": " + join(table.remarks, "; ") + ".");
    hasHashes_ = hasHashes_ || contains(table.csv, "#");
    if (table.repairs.empty())
      return path;
    noteCopy(path, table.repairs);
    return keepCopy(fs::path(path).filename().replace_extension(".csv"), table.csv);
  }

  /// The reader stops at the D of 3.0D+02, and takes it for 3.
  std::string readableTecplot(const std::string& path) {
    const std::string text = readFile(path);
    const std::string mended = respelt(text, withoutFortranExponent);
    if (mended == text)
      return path;
    noteCopy(path, {"Fortran's exponents"});
    return keepCopy(fs::path(path).filename(), mended);
  }

  std::string codeWith(const ReaderNames& reader) const {
    JsonValue properties = properties_;
    if (reader.function == "NetCDFReader")
      properties["ReplaceFillValueWithNan"] = 1;
    properties.update(request_.properties);
    std::string code =
        fmt::format("reader = {}(registrationName={}, {}={}", reader.function, pythonLiteral(opening_.name),
                    reader.fileProperty, pythonLiteral(files_.size() == 1 ? JsonValue(files_[0]) : JsonValue(files_)));
    // ParaView overrules an argument that equals the default, so lists are assigned afterwards. The rest decide what
    // the reader finds in the file.
    std::string assigned;
    for (const auto& [name, value] : properties.items()) {
      if (!isPythonName(name))
        throw std::invalid_argument("'" + shortened(name, 60) + "' is not the name of a property");
      const std::string literal = pythonLiteral(value.is_boolean() ? JsonValue(value == true ? 1 : 0) : value);
      const bool isChoice = value.is_array() && (value.empty() || value[0].is_string());
      (isChoice ? assigned : code) +=
          isChoice ? fmt::format("reader.{} = {}\n", name, literal) : fmt::format(", {}={}", name, literal);
    }
    code += ")\n" + assigned;
    if (hasHashes_)
      code += "if hasattr(reader, 'CommentCharacters'):\n    reader.CommentCharacters = ''\n";
    code += "GetAnimationScene().UpdateAnimationUsingDataTimeSteps()\nreader.UpdatePipeline(GetTimeKeeper().Time)\n";
    if (request_.shows.value_or(reader.function != "CSVReader"))
      code += "display = Show(reader, GetActiveViewOrCreate('RenderView'))\nResetCamera()\n";
    return code;
  }

  const OpenRequest& request_;
  DataFiles& server_;
  const bool isLocal_;
  Strings files_;
  fs::path first_;
  std::string head_;
  Format format_;
  JsonValue properties_ = JsonValue::object();
  bool hasHashes_ = false; ///< Since 6.0, the reader takes one for the start of a comment, wherever it is.
  int copies_ = 0;
  Opening opening_;
};

} // namespace

Opening planOpening(const OpenRequest& request, DataFiles& server, const Strings& taken) {
  return Planner(request, server).plan(taken);
}

} // namespace pvmcp
