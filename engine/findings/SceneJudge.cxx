#include "engine/findings/SceneJudge.h"

#include "engine/findings/Annotations.h"
#include "engine/findings/Charts.h"
#include "engine/inspect/Decorators.h"
#include "engine/render/Placement.h"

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

} // namespace

SceneJudge::SceneJudge(Host& host, Frames& frames, ColorRangeJudge::Percentiles percentiles)
    : host_(host), frames_(frames), visibility_(frames), colors_(std::move(percentiles)) {
  frames_.drawnByCode = [this](vtkSMViewProxy* view) { colors_.noteRanges(view); };
}

void SceneJudge::noteAssignment(vtkSMProxy* proxy, const std::string& property) {
  (assigned_.find(proxy) ? *assigned_.find(proxy) : assigned_.add(proxy)).insert(property);
  judged_.clear();
}

void SceneJudge::judgeSettings() {
  assigned_.forEach([&](vtkSMProxy* proxy, std::set<std::string>& properties) {
    for (const std::string& property : std::exchange(properties, {})) {
      // One that has had its effect is forgotten, so that switching it off later is no fault.
      const std::optional<Obstacle> obstacle = obstacleTo(proxy, property);
      if (!obstacle || codeFor(proxy).empty() || proxy->GetProperty(property.c_str())->IsValueDefault())
        continue;
      properties.insert(property);
      // ParaView has moved the thing itself since, and sends no value again that has not changed.
      const std::string again = property == "Position" ? "; " + codeFor(proxy) + ".UpdateProperty('Position', 1)" : "";
      findings_.push_back(findingAbout(
          proxy, proxy, "idle " + property,
          fmt::format(
              "{}.{} has no effect while {} is {}.{}", subjectOf(proxy), pythonName(proxy, property),
              pythonName(proxy, obstacle->property), valueInWords(proxy, obstacle->property),
              obstacle->remedy.is_null() ? "" : mend(codeToSet(proxy, obstacle->property, obstacle->remedy) + again))));
    }
  });
}

void SceneJudge::judgeView(vtkSMProxy* view) {
  if (displaysIn(view).empty()) {
    const std::vector<Named> sources = registered(ProxyKind::Source);
    Finding& finding = findings_.emplace_back(findingAbout(
        view, view, "nothing",
        subjectOf(view) +
            (sources.empty()
                 ? " shows nothing: the pipeline is empty."
                 : " shows nothing. A source is invisible until it is shown; there are " + listed(namesOf(sources), 6) +
                       "." +
                       mend("Show(" + codeFor(sources.back().proxy) + viewArgument(view) + ")" +
                            (view->GetProperty("CameraPosition") ? "; " + codeFor(view) + ".ResetCamera()" : "")))));
    finding.explainsBlankFrame = true;
    finding.needsAnOnlooker =
        sources.empty() || !frames_.wasDrawnByCode(view) || registered(ProxyKind::View).size() > 1;
  } else if (host_.hasWindow() && !vtkSMViewLayoutProxy::FindLayout(vtkSMViewProxy::SafeDownCast(view)) &&
             orEmpty(view->GetXMLName()) != "SpreadSheetView") {
    findings_.push_back(findingAbout(
        view, view, "no layout",
        subjectOf(view) + " is in no layout, so the analyst cannot see it, and a picture of it may be noise." +
            mend("AssignViewToLayout(" + codeFor(view) + ")")));
    findings_.back().explainsBlankFrame = true;
  }
  if (view->IsA("vtkSMContextViewProxy"))
    judgeChart(view, findings_);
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
  const Host::Scope untouched = frames_.keepCurrent();
  std::deque<Stage> stages;
  std::vector<ColorRangeJudge::Use> seen;
  for (const Named& view : registered(ProxyKind::View)) {
    if (vtkSMViewProxy::SafeDownCast(view.proxy)->GetNeedsUpdate())
      continue;
    judgeView(view.proxy);
    if (!startsWith(orEmpty(view.proxy->GetXMLName()), "RenderView"))
      continue;
    const Stage& stage = stages.emplace_back(view.proxy, frames_.read(view.proxy));
    colors_.noteRanges(view.proxy);
    for (const Shown* thing : visibility_.judge(stage, findings_))
      seen.push_back({&stage, thing});
    judgeAnnotations(stage, findings_);
  }
  colors_.judge(seen, findings_);
  judgeSettings();
  judged_ = stamps();
  return findings_;
}

} // namespace pvmcp
