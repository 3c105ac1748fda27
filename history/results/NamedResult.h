#pragma once

#include "common/JsonFields.h"
#include "history/Finding.h"
#include "history/StepId.h"
#include "scene/Record.h"

namespace pvmcp {

/// A filter that was measured for a result, or a part of one, as it was then.
struct ResultInput {
  ProxyKey key = ProxyKey::None;
  Hash settings = Hash::None;

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("key", self.key);
    visit("settings", self.settings);
  }
};

/// What a result came from. Its state is worked out from this whenever it is shown.
struct ResultBasis {
  std::vector<ResultInput> inputs;
  std::optional<double> time; ///< If its data has time steps.
  Strings files;              ///< Their stamps are with its step's results.
  Strings serverFiles;        ///< Those of them that are on a remote server.
  std::string doubt;          ///< What fed it and cannot be checked.

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("inputs", self.inputs);
    visit("time", self.time);
    visit("files", self.files);
    visit("server_files", self.serverFiles);
    visit("doubt", self.doubt);
  }
};

/// A value that a step has named, or a figure or a table that it has saved.
struct NamedResult {
  std::string name;
  JsonValue value; ///< A number, a list of numbers, a text, or an object of numbers or of columns.
  std::string unit;
  std::string path;
  Hash content = Hash::None;
  std::string thumbnail;          ///< A JPEG, in base64.
  JsonValue question;             ///< For a measurement, the parameters of `post.measure` other than its sources.
  std::vector<ProxyKey> measured; ///< Its source, and the one that it subtracts.
  std::optional<double> dataTime; ///< The time step that was measured.
  std::string place;              ///< Where and when the measurements behind it were taken, in words.
  Caveats caveats;                ///< Those of the same measurements.
  JsonValue solverValue;          ///< As in the answer of the one measurement behind it.
  std::map<std::string, std::string> cases;               ///< By the name of each case that was measured, what it is.
  std::vector<std::pair<std::string, std::string>> facts; ///< What else helps to check it, each under a heading.
  Strings questions;                                      ///< By these, a refresh finds the same measurements.
  std::string code;                                       ///< The statements that computed it.
  std::vector<Strings> rows;                              ///< The start of a table that is in a file.
  JsonValue newSketch;                                    ///< Until it is stored as `sketch`.
  /// These three are among the history's pictures: its place, the outline of its model, and a PNG of a figure.
  Hash sketch = Hash::None;
  Hash model = Hash::None;
  Hash copy = Hash::None;
  std::optional<double> uncertainty;
  StepId renews = StepId::None; ///< After a refresh, the step that first gave it.
  ResultBasis basis;

  bool isFile() const { return !path.empty(); }
  bool isFigure() const;
  /// A later value of its task with the same identity replaces it, and so does any later file.
  const std::string& identity() const { return isFile() ? path : name; }

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("name", self.name);
    visit("value", self.value, kAlways);
    visit("unit", self.unit);
    visit("path", self.path);
    visit("content", self.content);
    visit("thumbnail", self.thumbnail);
    visit("question", self.question);
    visit("measured", self.measured);
    visit("data_time", self.dataTime);
    visit("place", self.place);
    visit("caveats", self.caveats);
    visit("solver_value", self.solverValue);
    visit("cases", self.cases);
    visit("facts", self.facts);
    visit("questions", self.questions);
    visit("code", self.code);
    visit("rows", self.rows);
    visit("new_sketch", self.newSketch);
    visit("sketch", self.sketch);
    visit("model", self.model);
    visit("copy", self.copy);
    visit("uncertainty", self.uncertainty);
    visit("renews", self.renews);
    visit(kInline, self.basis);
  }
};

/// A piece of an answer: Markdown, or a reference to a result.
struct AnswerPart {
  std::string text;   ///< For a reference, a figure's caption.
  std::string result; ///< Its identity.
  std::string index;  ///< Chooses a part of its value.
  std::string format; ///< Such as ".2f".

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("text", self.text);
    visit("result", self.result);
    visit("index", self.index);
    visit("format", self.format);
  }
};
using Answer = std::vector<AnswerPart>;

/// What a step found, and what later results need to know of it.
struct StepResults {
  std::vector<NamedResult> named;
  FileStamps inputs;       ///< The files of those results, as they were read.
  FileStamps readByPython; ///< In this step, other than Python's own.
  std::string unseenInput; ///< "it ran a program".
  Answer answer;

  template <typename Self, typename Visit>
  static void fields(Self& self, Visit visit) {
    visit("results", self.named);
    visit("result_files", self.inputs);
    visit("read", self.readByPython);
    visit("unseen_input", self.unseenInput);
    visit("answer", self.answer);
  }
};

enum class ResultState { Current, SceneChanged, DataChanged, Unknown };
constexpr auto wordsOf(ResultState) {
  return std::array{"current", "scene_changed", "data_changed", "unknown"};
}

/// Whether it is an object of columns.
bool isTable(const JsonValue& value);
bool isFigureFile(const std::string& path);
bool isTableFile(const std::string& path);
/// "12.5 N", "[1, 0, 0] m/s", "mean 3, max 7", "a table of 40 rows: x, y".
std::string valueInWords(const JsonValue& value, const std::string& unit = "");
/// The same with its error bar, if it has one: "5.57 ± 0.03 N".
std::string valueInWords(const NamedResult& result);
/// "run_1: cylinder, 24 faces, t = 129 (last)", or "".
std::string placeInWords(const NamedResult& result);
/// Those of its basis, without the patterns.
Strings dataFilesOf(const NamedResult& result);
/// The texts of its caveats that could change a conclusion.
Strings doubtsOf(const NamedResult& result);
/// "lift = 12.5 N", or the name of a file.
std::string inWords(const NamedResult& result);

/// The headings and the first rows of a result that is a table, in words. None for any other result.
std::vector<Strings> rowsOf(const NamedResult& result);

} // namespace pvmcp
