#include "ExportResources.h"
#include "history/export/Formats.h"
#include "scene/Change.h"
#include "scene/PythonText.h"

#include <array>
#include <set>

namespace pvmcp {
namespace {

std::string tag(const std::string& name, const std::string& style, const std::string& markup) {
  return "<" + name + (style.empty() ? "" : " class=\"" + style + "\"") + ">" + markup + "</" + name + ">";
}

std::string highlighted(const std::string& code) {
  constexpr std::array<const char*, 6> styles{"", "", "keyword", "number", "string", "comment"};
  std::string markup;
  for (const PythonToken& token : tokenizePython(code))
    markup += *styles.at(token.kind) ? tag("span", styles.at(token.kind), escapeMarkup(token.text))
                                     : escapeMarkup(token.text);
  return markup;
}

std::string bullets(const Strings& items) {
  std::string markup;
  for (const std::string& item : items)
    markup += tag("li", "", escapeMarkup(item));
  return markup.empty() ? "" : tag("ul", "", markup);
}

std::string block(const std::string& style, const std::string& text) {
  return text.empty() ? "" : tag("pre", style, escapeMarkup(headAndTail(text, 20'000)));
}

std::string section(const std::string& heading, const std::string& markup) {
  return markup.empty() ? "" : tag("h3", "", heading) + markup;
}

std::string article(const Step& step, const std::string& picture) {
  const std::string traceback = step.edit().traceback;
  const std::string facts = step.author + " · " + localTime(step.startedMs, "%H:%M:%S") + " · " +
                            formatDuration(step.durationMs) + (step.failed() ? " · " + wordFor(step.status) : "") +
                            (step.bookmarked ? " · ★ " + step.note : "");
  std::string text =
      tag("h2", "", tag("span", "id", fmt::format("#{}", step.id)) + " " + escapeMarkup(step.heading())) +
      tag("p", "facts", escapeMarkup(facts));
  text += section("Code", step.code.empty() ? "" : tag("pre", "", highlighted(step.code)));
  text += section("Changes", bullets(textsOf(step.effects.changes)));
  text += section("Output", block("", step.out + step.err + step.edit().value));
  text += section("Error", block("error", traceback.empty() ? step.error : traceback));
  text += section("Messages", bullets(remarksOf(step)));
  text += section("Files written", bullets(writtenFilesOf(step)));
  const std::string image = picture.empty() ? ""
                                            : "<img alt=\"The view after this step\" src=\"data:image/" +
                                                  std::string(startsWith(picture, "\x89PNG") ? "png" : "jpeg") +
                                                  ";base64," + toBase64(picture) + "\">";
  return tag("article", step.failed() ? "failed" : "", tag("div", "", text) + image) + "\n";
}

} // namespace

std::string toReport(History& history, const Selection& selection) {
  std::string steps;
  std::set<std::string> files;
  std::size_t shown = 0;
  std::size_t failed = 0;
  Hash lastPicture = Hash::None;
  const auto addFiles = [&](const Snapshot& snapshot) {
    for (const auto& [path, stamp] : snapshot.scene() ? filesOf(*snapshot.scene()) : FileStamps())
      files.insert(path);
  };
  for (const StepId id : selection.line) {
    const Step step = history.step(id);
    if (step.kind() == StepKind::Query && step.picture == Hash::None)
      continue;
    const bool isNewPicture = step.picture != Hash::None && std::exchange(lastPicture, step.picture) != step.picture;
    steps += article(step, isNewPicture ? history.picture(step.picture) : "");
    ++shown;
    failed += step.failed() ? 1 : 0;
    if (!step.touched.empty())
      addFiles(history.snapshots().load(step.after));
  }
  addFiles(selection.snapshot);

  const std::string summary =
      fmt::format("ParaView {} · {} · {}, {} failed", selection.recording.paraview,
                  localTime(selection.recording.startedMs, "%Y-%m-%d %H:%M"), counted(shown, "step"), failed);
  const std::string heading =
      tag("p", "facts", escapeMarkup(summary)) + section("Data files", bullets({files.begin(), files.end()}));
  return replaced(replaced(std::string(resources::exportFile("report.html")), "<!--summary-->", heading),
                  "<!--steps-->", steps);
}

} // namespace pvmcp
