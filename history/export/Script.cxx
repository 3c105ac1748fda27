#include "common/ParaViewPrograms.h"
#include "history/export/Formats.h"
#include "history/export/Replay.h"
#include "scene/PatchAsPython.h"
#include "scene/PythonText.h"

namespace pvmcp {
namespace {

bool usesPost(const std::string& code) {
  return anyOf(tokenizePython(code), [](const PythonToken& token) {
    // The code of a step that failed is in a string.
    return token.text == "post" || token.text == "paraview_post" ||
           (token.kind == PythonToken::String && contains(token.text, "post."));
  });
}

} // namespace

Exported toScript(History& history, const Selection& selection) {
  ReplayWriter writer(history);
  std::string folder;
  for (const StepId id : lastTaskOf(history, selection.line)) {
    const Step step = history.step(id);
    writer.add(step);
    folder = folder.empty() ? step.edit().folder : folder;
  }
  writer.addEditsUpTo(selection.snapshot);
  writer.pinCameras();

  std::string head =
      pythonComment(fmt::format("Recorded with ParaView {} on {}. Run it with pvpython.", selection.recording.paraview,
                                localTime(selection.recording.startedMs, "%Y-%m-%d")));
  if (!folder.empty())
    head += pythonComment("It ran in the folder " + folder);
  for (const Strings& remarks : {writer.remarks(), describeCleanedCopies(selection)})
    for (const std::string& remark : remarks)
      head += pythonComment(remark);
  head += "\nimport paraview\nfrom paraview import simple\nfrom paraview.simple import *\n\n" +
          pythonComment("Helpers for what was not done by code") + patchAsPythonPreamble() + soundDefaultsAsPython() +
          "Interact = simple.Interact = lambda *_, **__: None\n";
  if (usesPost(writer.body()))
    head += "\n" + pythonComment("Where paraview_post is, unless it is installed for this ParaView") +
            "__import__('sys').path.append(" +
            pythonLiteral((installationFolder() / PVMCP_LIBRARY_FOLDER / "python").string()) +
            ")\nimport paraview_post as post\n";
  return {head + writer.body(), std::nullopt, writer.remarks()};
}

} // namespace pvmcp
