#include "cases/CaseLiterals.h"

#include "cases/CasePaths.h"
#include "common/platform/Platform.h"
#include "scene/PythonText.h"

#include <regex>

namespace pvmcp {
namespace {

/// A text of the original's, and the field of an f-string that gives it for any case.
using Replacement = std::pair<std::string, std::string>;

bool isWordPart(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) || c == '_' || c == '-' || static_cast<unsigned char>(c) >= 0x80;
}

/// A name such as "mean" or "p" may stand in a string for something else. One such as "run_07" hardly does.
bool isDistinctive(const std::string& name) {
  const auto has = [&](auto test) { return std::any_of(name.begin() + 1, name.end(), test); };
  return name.size() > 2 && std::any_of(name.begin(), name.end(), [](unsigned char c) { return std::isalpha(c); }) &&
         has([](unsigned char c) { return !std::islower(c); });
}

class Rewriter {
public:
  Rewriter(const OriginalCase& original, const std::string& variable) : original_(original) {
    const fs::path path = original.path;
    const auto field = [&](const char* part) { return "{" + variable + part + "}"; };
    addPath(path, field(""));
    names_.emplace_back(path.filename().string(), field(".name"));
    if (original.isFolder)
      return;
    addPath(path.parent_path() / path.stem(), field(".parent") + "/" + field(".stem"));
    // Solvers name their output after their input: sim-1.i gives sim-1_out.e.
    if (const std::string stem = path.stem().string(), input = stem.substr(0, stem.rfind('_'));
        input != stem && isDistinctive(input))
      addPath(path.parent_path() / input, field(".parent") + "/" + field(".stem.rpartition(\"_\")[0]"));
    folders_ = paths_.size();
    addPath(path.parent_path(), field(".parent"));
    names_.emplace_back(path.stem().string(), field(".stem"));
    names_.emplace_back(path.parent_path().filename().string(), field(".parent.name"));
  }

  std::string rewritten(std::string_view token) const {
    const std::size_t quote = token.find_first_of("'\"");
    const std::string prefix = lowerCase(token.substr(0, quote));
    const std::string mark(token.substr(quote, startsWith(token.substr(quote), std::string(3, token[quote])) ? 3 : 1));
    if (contains(prefix, "b") || token.size() < quote + 2 * mark.size() || contains(token, "\n") ||
        contains(token, "\\n"))
      return std::string(token); // Several lines are likely to be a script, in which a path would not stay text.
    const std::string text(token.substr(quote + mark.size(), token.size() - quote - 2 * mark.size()));
    const std::string escaped = contains(prefix, "f") ? text : replaced(replaced(text, "{", "{{"), "}", "}}");
    std::string changed = withFields(escaped);
    if (mark[0] == '"') // Before Python 3.12, a field cannot hold its string's own quote.
      changed = replaced(changed, "rpartition(\"_\")", "rpartition('_')");
    return changed == escaped ? std::string(token) : (contains(prefix, "r") ? "rf" : "f") + mark + changed + mark;
  }

private:
  /// With forward slashes, which Python code can use on any system.
  void addPath(const fs::path& path, const std::string& field) {
    const std::string relative = path.lexically_relative(original_.workingFolder).generic_string();
    const std::string home = platform::userFolder().string();
    paths_.emplace_back(path.generic_string(), field);
    if (!relative.empty() && relative != "." && (contains(relative, "/") || isDistinctive(relative)))
      paths_.emplace_back(relative, field);
    else if (!relative.empty() && relative != ".")
      paths_.emplace_back(relative + "/", field + "/");
    paths_.emplace_back("./" + relative, field);
    if (isWithin(path.string(), home))
      paths_.emplace_back("~" + path.generic_string().substr(home.size()), field);
  }

  bool isShared(const std::string& text) const {
    const std::string path = plainPath((fs::path(original_.workingFolder) / expandUser(text)).string());
    return std::any_of(original_.shared.begin(), original_.shared.end(),
                       [&](const std::string& shared) { return isWithin(path, shared); });
  }

  std::string withFields(const std::string& text) const {
    if (text.empty() || isShared(text))
      return text;
    for (std::size_t i = 0; i < paths_.size(); ++i) {
      const auto& [path, field] = paths_[i];
      const char next = text.size() > path.size() ? text[path.size()] : '/';
      const bool isStem = i < folders_ && contains(field, ".stem");
      if (startsWith(text, path) &&
          (isStem ? next == '.' || next == '_' || next == '/' : next == '/' || endsWith(path, "/")))
        return field + withNames(text.substr(path.size()), true);
    }
    return startsWith(text, "/") ? text : withNames(text, false);
  }

  /// Within the case's own folder, any file that is named after it counts.
  std::string withNames(std::string text, bool isInCase) const {
    for (const auto& [name, field] : names_)
      for (std::size_t at = isInCase || isDistinctive(name) ? text.find(name) : std::string::npos;
           at != std::string::npos; at = text.find(name, at + 1)) {
        const char before = at == 0 ? ' ' : text[at - 1];
        const char after = at + name.size() < text.size() ? text[at + name.size()] : ' ';
        const bool isInField = std::count(text.begin(), text.begin() + static_cast<std::ptrdiff_t>(at), '{') >
                               std::count(text.begin(), text.begin() + static_cast<std::ptrdiff_t>(at), '}');
        if (!name.empty() && !isInField && !isWordPart(before) && before != '.' && !isWordPart(after) &&
            !(isInCase && at == 0)) {
          text.replace(at, name.size(), field);
          at += field.size() - 1;
        }
      }
    return text;
  }

  const OriginalCase& original_;
  std::vector<Replacement> paths_;
  std::size_t folders_ = 0; ///< Where those of the case's parent folder start.
  std::vector<Replacement> names_;
};

/// Calls `change` with each line that is short enough for a regular expression, which recurses.
std::string withLinesChanged(const std::string& code, const std::function<std::string(const std::string&)>& change) {
  constexpr std::size_t kLongestLine = 2000;
  std::string result;
  for (std::size_t at = 0; at < code.size();) {
    const std::string line = code.substr(at, std::min(code.find('\n', at), code.size() - 1) + 1 - at);
    result += line.size() < kLongestLine && !startsWith(trimmed(line), "#") ? change(line) : line;
    at += line.size();
  }
  return result;
}

} // namespace

std::string withCaseVariable(const std::string& code, const OriginalCase& original, const std::string& variable) {
  const Rewriter rewriter(original, variable);
  std::string result;
  for (const PythonToken& token : tokenizePython(code))
    result += token.kind == PythonToken::String ? rewriter.rewritten(token.text) : std::string(token.text);
  return result;
}

std::string withChosenTime(const std::string& code, double recordedTime) {
  static const std::regex setting(
      R"(((?:\.(?:AnimationTime|ViewTime|Time) *= *)|(?:UpdatePipeline\((?:time *= *)?))(\d[\d.]*(?:e-?\d+)?)(?= *(?:[;),#\r\n]|$)))");
  return withLinesChanged(code, [&](std::string line) {
    for (std::smatch match; std::regex_search(line, match, setting) && std::atof(match.str(2).c_str()) == recordedTime;)
      line = match.prefix().str() + match.str(1) + "chosen_time(" + match.str(2) + ")" + match.suffix().str();
    return line;
  });
}

std::string withoutSavingFigures(const std::string& code) {
  static const std::regex saving(R"((^\s*|; *)(SaveScreenshot|SaveAnimation|post\.figure)\()");
  return withLinesChanged(code,
                          [](const std::string& line) { return std::regex_replace(line, saving, "$1skip_draft("); });
}

Strings typedPositionsIn(const std::string& code) {
  static const std::regex position(
      R"(\b(Origin|Center|Point[12]|Camera(Position|FocalPoint|ParallelScale)|Set(Position|FocalPoint|ParallelScale))"
      R"(|point|line|plane|box)("?: *| *= *|(?=\())([\[(][-+\d.e, \[\]]*[\])]|\d[\d.]*(?= *[;,)\n])))");
  Strings found;
  int number = 0;
  for (const std::string& line : split(replaced(code, "\n", " \n"), '\n')) {
    ++number;
    withLinesChanged(line + "\n", [&](const std::string& text) {
      for (std::sregex_iterator match(text.begin(), text.end(), position), end; match != end; ++match)
        found.push_back(fmt::format("{} (line {})", shortened(replaced(match->str(), "\"", ""), 60), number));
      return text;
    });
  }
  return found;
}

std::string withCaseAtTop(const std::string& task, const std::string& casePath) {
  constexpr std::string_view kAssignment = "CASE = Path(";
  const std::size_t start = task.find(kAssignment);
  if (start == std::string::npos)
    throw std::invalid_argument("task.py lacks its line `CASE = Path(\"…\")`, which each case replaces");
  return task.substr(0, start + kAssignment.size()) + dump(casePath) + ")" +
         task.substr(std::min(task.find('\n', start), task.size()));
}

std::string essenceOf(const std::string& task) {
  const std::string anonymous = replaced(withCaseAtTop(task, ""), "\r\n", "\n");
  std::string essence;
  for (const PythonToken& token : tokenizePython(anonymous))
    if (token.kind != PythonToken::Comment && !(token.text == "\n" && endsWith(essence, "\n")))
      essence += token.text;
  return essence;
}

} // namespace pvmcp
