#include "cases/Study.h"

#include "cases/OwnFiles.h"
#include "common/ParaViewPrograms.h"

namespace pvmcp {

Study Study::load(const fs::path& folder) {
  const fs::path file = folder / "study.json";
  if (!fs::exists(file))
    throw std::invalid_argument(folder.string() + " is no study: it has no study.json. run_cases makes one");
  Study study;
  try {
    const JsonValue json = JsonValue::parse(readFile(file));
    if (!json.contains("recorded_task") || !json.contains("made_in"))
      throw std::invalid_argument(file.string() + " was not made by run_cases, so its folder cannot hold a study");
    if (member(json, "format") != kStudyFormat && member(json, "format") != 1)
      throw std::invalid_argument(fmt::format("{} has format {}; this version reads up to format {}", file.string(),
                                              dump(member(json, "format")), kStudyFormat));
    json.get_to(study);
  } catch (const JsonValue::exception& error) {
    throw std::invalid_argument(file.string() + " is damaged: " + error.what());
  }
  study.folder = folder;
  study.like = study.locate(study.like, study.madeIn);
  study.workingFolder = study.locate(study.workingFolder, study.madeIn);
  for (Case& one : study.cases)
    one.path = study.locate(one.path, study.madeIn);
  for (std::string& path : study.shared)
    path = study.locate(path, study.madeIn);
  for (auto& [path, stamp] : std::exchange(study.recordedInputs, {}))
    study.recordedInputs[study.locate(path, study.madeIn)] = std::move(stamp);
  study.madeIn = folder.string();
  return study;
}

void Study::save() const {
  replaceFile(folder / "study.json", dump(*this, 1) + "\n");
}

Hash Study::bringUpToDate() const {
  const std::string oldImport = "from paraview_mcp_bridge.case import chosen_time, open_data, skip_draft\n";
  for (const fs::path& file : {taskFile(), viewsFile()}) {
    const std::string old = replaced(readFileIfThere(file), "\r\n", "\n");
    std::string code = replaced(old, "paraview_mcp_bridge.replay import", "paraview_post.study.replay import");
    if (const std::size_t name = code.find("CASE = Path("); name != std::string::npos && contains(code, oldImport)) {
      const std::size_t line = code.rfind('\n', name) + 1;
      code = replaced(code, oldImport, "");
      code.insert(code.find('\n', name) + 1, linesToBeginTask(code.substr(line, name + 4 - line)));
    }
    if (code != old)
      replaceKeepingEdits(file, code, Hash::None);
  }
  const fs::path library = installationFolder() / PVMCP_LIBRARY_FOLDER / "python";
  std::map<fs::path, std::string> modules;
  for (const auto& entry : fs::recursive_directory_iterator(library / "paraview_post"))
    if (entry.path().extension() == ".py")
      modules[entry.path().lexically_relative(library)] = readFile(entry.path());
  std::string all;
  for (const auto& [name, code] : modules) {
    all += code;
    if (const fs::path copy = folder / "lib" / name; !fs::exists(copy) || readFile(copy) != code) {
      fs::create_directories(copy.parent_path());
      replaceFile(copy, code);
    }
  }
  return hashOf(all);
}

std::string linesToBeginTask(const std::string& variable) {
  return fmt::format("__import__('sys').path.insert(0, str(Path(__file__).parent / 'lib'))\n"
                     "from paraview_post.study.case import begin, chosen_time, open_data, skip_draft\n"
                     "{0}, OUT = begin(__file__, {0})\n",
                     variable);
}

void replaceKeepingEdits(const fs::path& file, const std::string& code, Hash asWritten) {
  if (const std::string old = readFileIfThere(file); !old.empty() && old != code && hashOf(old) != asWritten) {
    fs::path kept = fs::path(file).replace_extension("previous.py");
    for (int number = 2; fs::exists(kept) && readFile(kept) != old; ++number)
      kept = fs::path(file).replace_extension(fmt::format("previous-{}.py", number));
    replaceFile(kept, old);
  }
  replaceFile(file, code);
}

fs::path Study::folderOf(const Case& one) const {
  std::string name = one.name;
  std::replace_if(
      name.begin(), name.end(),
      [](unsigned char c) { return c < 0x20 || contains(R"(/\:*?"<>|)", std::string(1, static_cast<char>(c))); }, '_');
  // Two names must not share a folder.
  const bool isChanged = name != one.name || name.find_first_not_of('.') == std::string::npos;
  return folder / "cases" / (isChanged ? fmt::format("{}-{:04x}", name, numberOf(hashOf(one.name)) & 0xFFFF) : name);
}

std::string Study::locate(const std::string& path, const std::string& then) const {
  if (then == folder.string() || path.empty())
    return path;
  const fs::path beside = (folder / fs::path(path).lexically_relative(then)).lexically_normal();
  std::error_code unreachable;
  return fs::exists(beside, unreachable) ? (beside.has_filename() ? beside : beside.parent_path()).string() : path;
}

std::optional<CaseRecord> CaseRecord::load(const fs::path& folder) {
  try {
    const std::string text = readFileIfThere(fileIn(folder));
    if (text.empty())
      return std::nullopt;
    JsonValue json = JsonValue::parse(text);
    // The first release kept only the texts of caveats. They count as doubts until the case has run again.
    for (std::size_t i = 0; i < member(json, "caveats").size(); ++i)
      if (JsonValue& caveat = json["caveats"][i]; caveat.is_string()) {
        caveat = Caveat{withoutNumbers(caveat.get<std::string>()), Severity::Doubt, caveat};
        json["retry"] = true;
      }
    return json.get<CaseRecord>();
  } catch (const JsonValue::exception&) {
    return std::nullopt;
  }
}

void CaseRecord::publishWith(const fs::path& draft) const {
  writeFile(fileIn(draft), dump(*this, 1) + "\n");
  publishDraftOf(job.folder);
}

void recordFailure(const CaseJob& job, const std::string& error) {
  CaseRecord record{job};
  record.isWorthRetrying = true;
  record.error = error;
  record.publishWith(makeDraftOf(job.folder));
}

fs::path previewOf(const fs::path& figure) {
  const fs::path preview = figure.parent_path() / ("." + figure.filename().string() + ".png");
  const std::string extension = lowerCase(figure.extension().string()) + " ";
  return contains(".png .jpg .jpeg .tif .tiff .bmp .gif ", extension) ? figure : preview;
}

} // namespace pvmcp
