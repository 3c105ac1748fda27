#include "engine/findings/SceneJudge.h"

#include "engine/findings/Gathering.h"
#include "engine/inspect/Decorators.h"
#include "engine/inspect/Diagnosis.h"
#include "engine/inspect/Phrases.h"
#include "engine/render/Images.h"
#include "engine/render/Placement.h"

#include <vtkPVDataInformation.h>
#include <vtkRenderWindow.h>
#include <vtkSMViewLayoutProxy.h>
#include <vtkSMViewProxy.h>

#include <deque>

namespace pvmcp {
namespace {

std::string valueInWords(vtkSMProxy* proxy, const std::string& key) {
  vtkSMProperty* property = proxy->GetProperty(key.c_str());
  const std::vector<vtkSMProxy*> held = proxiesIn(proxy, key.c_str());
  const JsonValue values = elementsOf(property);
  return !held.empty()                        ? dump(orEmpty(held[0]->GetXMLLabel()))
         : !enumerationWord(property).empty() ? dump(enumerationWord(property))
         : values.empty()                     ? "not set"
                                              : dump(values.back());
}

bool isRenderView(vtkSMProxy* view) {
  return startsWith(orEmpty(view->GetXMLName()), "RenderView");
}

} // namespace

SceneJudge::SceneJudge(Host& host, Frames& frames, Coloring::Percentiles percentiles)
    : host_(host), frames_(frames), coloring_(std::move(percentiles)) {
  frames_.drawnByCode = [this](vtkSMViewProxy* view) { coloring_.noteRanges(view); };
}

void SceneJudge::noteAssignment(vtkSMProxy* proxy, const std::string& property) {
  assigned_.findOrAdd(proxy).insert(property);
  judged_.clear();
}

void SceneJudge::noteSourcesAsSeen() {
  const std::vector<Named> sources = registered(ProxyKind::Source);
  lastOldSource_ = sources.empty() ? 0 : sources.back().proxy->GetGlobalID();
}

void SceneJudge::watchSaving(vtkSMProxy* view) {
  savings_.erase(view);
  if (!isRenderView(view))
    return;
  Saving& saving = savings_[view];
  saving.observation.emplace(view, std::initializer_list<unsigned long>{vtkCommand::EndEvent},
                             [this, view, &saving](unsigned long, void*) {
                               vtkRenderWindow* window = vtkSMViewProxy::SafeDownCast(view)->GetRenderWindow();
                               // Each tile has the same texts, and has a camera of its own. The first render has the
                               // whole picture's camera.
                               const PixelBox viewport{0, 0, 1.0 * window->GetSize()[0], 1.0 * window->GetSize()[1]};
                               if (window->GetSwapBuffers() && saving.facts) // This one is for the screen.
                                 return;
                               if (window->GetTileScale()[0] * window->GetTileScale()[1] == 1 || !saving.facts)
                                 saving.facts = factsOfRenderView(view, viewport, coloring_);
                               ViewFacts& facts = *saving.facts;
                               const double scale = viewport.width() / facts.viewport.width();
                               for (DisplayFacts& shown : facts.displays)
                                 shown.box = {scale * shown.box.left, scale * shown.box.bottom, scale * shown.box.right,
                                              scale * shown.box.top};
                               facts.viewport = viewport;
                               facts.texts.clear();
                               addTextFacts(view, true, facts);
                               saving.isTransparent = vtkSMViewProxy::GetTransparentBackground();
                             });
}

Findings SceneJudge::judgeSaved(vtkSMProxy* view, const std::string& file) {
  auto saving = savings_.extract(view);
  Findings findings;
  if (saving && saving.mapped().facts && !file.empty()) {
    saving.mapped().observation.reset();
    ViewFacts& facts = *saving.mapped().facts;
    // A layout's file holds other views too, and a movie cannot be read. There only sizes and places are judged.
    if (Raster frame = saving.mapped().isTransparent ? Raster() : readRaster({"", file});
        frame.width == facts.viewport.width() && frame.height == facts.viewport.height())
      facts.frame = std::move(frame);
    findings = judgeSavedAnnotations(facts);
  }
  saving = {};
  if (!displaysIn(view).empty())
    noteSourcesAsSeen();
  bool hasColorFinding = false;
  for (const Finding& finding : judge())
    if (finding.view == subjectOf(view) && !isAboutText(finding.code) && finding.code != "idle_setting") {
      findings.push_back(finding);
      hasColorFinding = hasColorFinding || finding.code == "color_range" || finding.code == "wrong_map";
    }
  if (isRenderView(view) && !hasColorFinding && !vtkSMViewProxy::SafeDownCast(view)->GetNeedsUpdate())
    append(findings, judgeSavedColorMaps(factsOfRenderView(view, PixelBox{0, 0, 1, 1}, coloring_)));
  return findings;
}

void SceneJudge::judgeSettings() {
  assigned_.forEach([&](vtkSMProxy* proxy, std::set<std::string>& properties) {
    for (const std::string& property : std::exchange(properties, {})) {
      // One that has had its effect is forgotten, so that switching it off later is no fault.
      const std::optional<Obstacle> obstacle = obstacleTo(proxy, property);
      if (!obstacle || codeFor(proxy).empty() || proxy->GetProperty(property.c_str())->IsValueDefault())
        continue;
      properties.insert(property);
      // ParaView has since placed the legend itself, and does not send the unchanged Position again unless forced.
      const std::string resend = property == "Position" ? "; " + codeFor(proxy) + ".UpdateProperty('Position', 1)" : "";
      const std::string subject = subjectOf(proxy) + "." + pythonName(proxy, property);
      findings_.push_back(
          {"idle_setting", subject,
           fmt::format("{} has no effect while {} is {}.", subject, pythonName(proxy, obstacle->property),
                       valueInWords(proxy, obstacle->property)),
           obstacle->remedy.is_null() ? "" : codeToSet(proxy, obstacle->property, obstacle->remedy) + resend, "",
           nameIn(ProxyKind::View, proxy)});
    }
  });
}

void SceneJudge::judgeView(vtkSMProxy* view) {
  const std::string name = subjectOf(view);
  if (displaysIn(view).empty()) {
    const std::vector<Named> sources = registered(ProxyKind::Source);
    Finding finding{"nothing_shown", name, name + " shows nothing: the pipeline is empty.", "", "", name, true};
    if (!sources.empty()) {
      finding.text = name + " shows nothing. A source is invisible until it is shown; there are " +
                     listed(namesOf(sources), 6) + ".";
      finding.mend = "Show(" + codeFor(sources.back().proxy) + viewArgument(view) + ")" +
                     (view->GetProperty("CameraPosition") ? "; " + codeFor(view) + ".ResetCamera()" : "");
    }
    // Code that draws a view after making a source meant to see it. Code that only hides or deletes is cleaning up.
    finding.reportOnlyOnScreenshot = sources.empty() || sources.back().proxy->GetGlobalID() <= lastOldSource_ ||
                                     !frames_.wasDrawnByCode(view) || registered(ProxyKind::View).size() > 1;
    findings_.push_back(std::move(finding));
  } else if (host_.hasWindow() && !vtkSMViewLayoutProxy::FindLayout(vtkSMViewProxy::SafeDownCast(view)) &&
             orEmpty(view->GetXMLName()) != "SpreadSheetView") {
    findings_.push_back({"no_layout", name,
                         name + " is in no layout, so the analyst cannot see it, and a picture of it may be noise.",
                         "AssignViewToLayout(" + codeFor(view) + ")", "", name, true});
  }
}

void SceneJudge::judgeChart(vtkSMProxy* chart) {
  const std::vector<vtkSMProxy*> displays = displaysIn(chart);
  for (vtkSMProxy* display : displays) {
    std::optional<Finding> finding = explainEmptiness(inputOf(display).proxy, subjectOf(chart));
    if (!finding)
      finding = judgePlot(factsOfPlot(chart, display));
    if (finding) {
      finding->explainsBlankFrame = displays.size() == 1;
      findings_.push_back(std::move(*finding));
    }
  }
}

CoverCache& SceneJudge::coversIn(vtkSMProxy* view) {
  JsonValue arrangement = frames_.stampOf(view).second;
  for (vtkSMProxy* display : displaysIn(view))
    if (vtkPVDataInformation* data = showsData(display) ? computedData(inputOf(display)) : nullptr)
      arrangement.push_back({display->GetGlobalID(), subjectOf(display), data->GetNumberOfPoints(), data->GetMTime(),
                             boundsInWords(worldBoundsOf(display)), textIn(display, "Representation"),
                             numberIn(display, "Opacity", 1) >= 1, textIn(display, "ColorArrayName", 4),
                             numberIn(display, "BackfaceRepresentation"), numbersIn(display, "DiffuseColor"),
                             numberIn(display, "PointSize"), numberIn(display, "LineWidth"),
                             elementsOf(display->GetProperty("BlockSelectors"))});
  KnownCovers& known = covers_.findOrAdd(view);
  if (std::string text = dump(arrangement); text != known.arrangement)
    known = {std::move(text)};
  return known.covers;
}

std::vector<Frames::Stamp> SceneJudge::stamps() {
  std::vector<Frames::Stamp> all{{}};
  for (const Named& view : registered(ProxyKind::View)) {
    all.push_back(frames_.stampOf(view.proxy));
    all.back().second.push_back(frames_.isCurrent(view.proxy) ? 1 : 0);
  }
  return all;
}

Findings SceneJudge::judge() {
  if (judged_ == stamps())
    return findings_;
  judged_.clear();
  findings_.clear();
  frames_.drawAll();
  const Host::Scope untouched = frames_.ignoreEdits();
  std::deque<ViewFacts> views;
  std::vector<DisplayInView> visible;
  for (const Named& view : registered(ProxyKind::View)) {
    if (vtkSMViewProxy::SafeDownCast(view.proxy)->GetNeedsUpdate())
      continue;
    judgeView(view.proxy);
    if (view.proxy->IsA("vtkSMContextViewProxy"))
      judgeChart(view.proxy);
    if (!isRenderView(view.proxy))
      continue;
    const ViewFacts& facts = views.emplace_back(factsOfRenderView(view.proxy, frames_, coloring_));
    for (const DisplayFacts* shown : judgeVisibility(facts, coversIn(view.proxy), findings_))
      visible.push_back({&facts, shown});
    append(findings_, judgeAnnotations(facts));
  }
  append(findings_, judgeColorMaps(visible));
  judgeSettings();
  judged_ = stamps();
  return findings_;
}

} // namespace pvmcp
