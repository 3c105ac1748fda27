#include "data/Opening.h"

#include "common/ParaViewPrograms.h"
#include "data/Cleaning.h"
#include "data/Folders.h"
#include "data/RawVolume.h"
#include "data/ReaderChoice.h"
#include "data/Series.h"
#include "history/files/Pieces.h"
#include "scene/PythonText.h"

#include <algorithm>

namespace pvmcp {
namespace {

constexpr std::uintmax_t kLargestCheckedText = 512U << 20U;
constexpr std::size_t kMostAttempts = 3;
constexpr const char* kNiftiReader = "post.corrections.read_nifti";

class Planner {
public:
  Planner(const OpenRequest& request, DataFiles& server)
      : request_(request), server_(server), isLocal_(server.isLocal()) {}

  Opening plan(const Strings& taken) {
    for (const std::string& path : request_.paths)
      addFiles(path);
    first_ = files_.front();
    const fs::path foam = foamCaseOf(first_);
    const std::string name = !request_.name.empty() ? request_.name
                             : foam.empty()         ? nameOfSeries(files_)
                                                    : foam.filename().string();
    opening_.name = name;
    for (int number = 2; std::count(taken.begin(), taken.end(), opening_.name) != 0; ++number)
      opening_.name = fmt::format("{} ({})", name, number);

    if (!foam.empty() && !request_.properties.contains("CaseType"))
      properties_ = propertiesOfFoamCase(server_, foam, opening_.notes);
    if (!foam.empty()) {
      append(opening_.notes, notesOnFoamCase(server_, foam));
      append(opening_.warnings, warningsAboutFoamCase(server_, foam));
    }
    head_ = isLocal_ && foam.empty() && fs::is_regular_file(first_) ? headOf(first_) : FileHead{first_};
    format_ = recogniseFormat(head_);
    opening_.suspicion = format_.suspicion;
    checkCompanions();
    const std::vector<ReaderNames> readers = chooseReaders(!foam.empty());
    prepareFiles(readers[0].function);
    for (const ReaderNames& reader : readers) {
      const bool mustBeTried =
          isLocal_ && request_.reader.empty() && (!opening_.attempts.empty() || isGuess(reader, head_));
      const Corrections corrections = correctionsFor(reader.function, head_, request_.properties, server_);
      opening_.attempts.push_back({reader.function, codeToRead(reader, corrections), corrections,
                                   request_.shows.value_or(reader.function != "CSVReader"), mustBeTried});
    }
    return std::move(opening_);
  }

private:
  [[noreturn]] void refuse(const std::string& fault) const {
    throw std::invalid_argument(first_.string() + ": " + fault);
  }

  void addFiles(const std::string& path) {
    Strings files = filesMeantBy(server_, path, false, opening_.notes);
    if (files.size() == 1 && isDicomFolder(server_, files[0]))
      isDicomFolder_ = true;
    else if (files.size() == 1 && !server_.listFolder(files[0]).empty())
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
    if (!head_.hasExtension(".pvd .series") || missing.size() == count)
      refuse("it needs " + listed(missing, 5) + (missing.size() == 1 ? ", which is missing" : ", which are missing"));
    opening_.warnings.push_back(
        fmt::format("{} of the files that {} lists are missing, so some of its times will fail: {}.", missing.size(),
                    opening_.name, listed(missing, 5)));
  }

  std::vector<ReaderNames> offeredReaders(bool isFoam) {
    if (isFoam || isDicomFolder_)
      return {server_.readerNamed(isFoam ? "OpenFOAMReader" : "DICOMReaderdirectory")};
    if (const std::string name = lowerCase(first_.filename().string());
        endsWith(name, ".nii") || endsWith(name, ".nii.gz"))
      return {{kNiftiReader, "FileName"}};
    return rankReaders(server_, head_);
  }

  std::vector<ReaderNames> chooseReaders(bool isFoam) {
    std::vector<ReaderNames> readers = offeredReaders(isFoam);
    for (const ReaderNames& reader : readers)
      opening_.readers.push_back(reader.function);

    if (!request_.reader.empty())
      return {server_.readerNamed(request_.reader)};
    if (format_.content == FileFormat::Content::NoData || (readers.empty() && !format_.advice.empty()))
      refuse(format_.adviceFor(first_));
    if (readers.empty())
      throw std::invalid_argument(server_.explainUnreadable(first_.string()));
    // Properties are one reader's, and no other reads a table or a raw volume as it is meant.
    const bool isOnlyChoice =
        !request_.properties.empty() || readers[0].function == "CSVReader" || readers[0].function == "ImageReader";
    readers.resize(std::min(readers.size(), isOnlyChoice ? 1 : kMostAttempts));
    return readers;
  }

  void prepareFiles(const std::string& reader) {
    properties_.update(request_.properties);
    if (reader == "ImageReader") {
      properties_ = withDataExtent(properties_);
      properties_.emplace("DataByteOrder", "LittleEndian");
      if (const std::string fault = faultOfRawVolume(first_, isLocal_ ? fs::file_size(first_) : 0, properties_);
          !fault.empty())
        refuse(fault);
    }
    // Whoever says how to split a table wants it read as it is.
    const bool isTable = reader == "CSVReader" && !properties_.contains("FieldDelimiterCharacters") &&
                         !properties_.contains("HaveHeaders");
    if (isTable && !isLocal_)
      opening_.notes.emplace_back("A table on a remote server is not checked or cleaned; look at its columns.");
    if (isLocal_ && (isTable || format_.content == FileFormat::Content::TecplotText))
      for (std::string& file : files_)
        file = readablePathOf(file, isTable);
  }

  std::string readablePathOf(const std::string& file, bool isTable) {
    if (fs::file_size(file) > kLargestCheckedText) {
      opening_.warnings.push_back(file + " is too large to check, and is read as it is.");
      return file;
    }
    const ReadableText readable = isTable ? readableTable(file, request_.decimal) : readableTecplot(file);
    if (!readable.remarks.empty() && opening_.notes.size() < 6)
      opening_.notes.push_back(file + ": " + join(readable.remarks, "; ") + ".");
    if (!readable.repairs.empty() && ++copies_ <= 3)
      opening_.notes.push_back(file + " is read through a cleaned copy (" + join(readable.repairs, "; ") + ").");
    hasHashes_ = hasHashes_ || readable.hasHashes;
    return readable.path;
  }

  std::string codeToRead(const ReaderNames& reader, const Corrections& corrections) const {
    JsonValue properties = corrections.properties;
    properties.update(properties_);
    std::string assigned;
    if (reader.function == "ImageReader") {
      assigned = codeToSetExtent(properties["DataExtent"]);
      properties.erase("DataExtent");
    }
    std::string code =
        fmt::format("reader = {}(registrationName={}, {}={}", reader.function, pythonLiteral(opening_.name),
                    reader.fileProperty, pythonLiteral(files_.size() == 1 ? JsonValue(files_[0]) : JsonValue(files_)));
    // ParaView overrules an argument that equals the default, so lists are assigned afterwards. The rest decide what
    // the reader finds in the file.
    for (const auto& [name, value] : properties.items()) {
      if (!isPythonName(name))
        throw std::invalid_argument("'" + shortened(name, 60) + "' is not the name of a property");
      const std::string literal = pythonLiteral(value.is_boolean() ? JsonValue(value == true ? 1 : 0) : value);
      if (value.is_array() && (value.empty() || value[0].is_string()))
        assigned += fmt::format("reader.{} = {}\n", name, literal);
      else
        code += fmt::format(", {}={}", name, literal);
    }
    code += ")\n" + assigned + corrections.setup;
    if (hasHashes_)
      code += "if hasattr(reader, 'CommentCharacters'):\n    reader.CommentCharacters = ''\n";
    return code +
           "GetAnimationScene().UpdateAnimationUsingDataTimeSteps()\nreader.UpdatePipeline(GetTimeKeeper().Time)\n";
  }

  const OpenRequest& request_;
  DataFiles& server_;
  const bool isLocal_;
  Strings files_;
  fs::path first_;
  FileHead head_;
  FileFormat format_;
  JsonValue properties_ = JsonValue::object();
  bool hasHashes_ = false;
  bool isDicomFolder_ = false;
  int copies_ = 0;
  Opening opening_;
};

} // namespace

Opening planOpening(const OpenRequest& request, DataFiles& server, const Strings& taken) {
  return Planner(request, server).plan(taken);
}

std::string faultOfGuess(const Attempt& attempt, const std::function<void()>& whileWaiting) {
  const ScratchFolder folder;
  // A reader that pvpython lacks comes from a plugin, which someone has loaded for such files.
  writeFile(folder / "guess.py",
            fmt::format("from paraview.simple import *\n"
                        "if {} in globals():\n    exec({})\n    data = reader.GetDataInformation()\n"
                        "    assert data.GetNumberOfPoints() + data.GetNumberOfCells() + data.GetNumberOfRows()\n"
                        "open({}, 'w').close()\n",
                        pythonLiteral(attempt.reader), pythonLiteral(attempt.code),
                        pythonLiteral((folder / "worked").string())));
  const std::string log = runPvpython(folder / "guess.py", {}, whileWaiting);
  return fs::exists(folder / "worked") ? "" : contains(log, "Traceback") ? "found no data" : "crashed";
}

} // namespace pvmcp
