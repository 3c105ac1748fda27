#include "bridge/HistoryCommands.h"

#include "bridge/wire/Params.h"
#include "bridge/wire/Protocol.h"
#include "history/Retention.h"

#include <algorithm>

namespace pvmcp {
namespace {

void catchUp(Session& session, Json& result) {
  if (session.timeline().isFollowingScene())
    session.tryStoring(result, [&] { session.timeline().catchUp(); });
}

bool isOnLine(Session& session, Id id) {
  return std::binary_search(session.timeline().line().begin(), session.timeline().line().end(), id);
}

StatePtr stateAt(Session& session, const Step& step) {
  Step holder = step;
  while (holder.kind == StepKind::Look && holder.parent != 0)
    holder = session.history().step(holder.parent);
  StatePtr state = session.history().states().load(holder.after);
  if (!state || !state->script().empty())
    throw std::invalid_argument("step " + std::to_string(step.id) + " has no native snapshot after it to compare");
  return state;
}

} // namespace

Json getHistory(Session& session, const Request& request) {
  const Params params(request.params);
  const bool wantsAll = params.choice("scope", {"line", "all"}) == "all";
  const StepFilter filter{params.text("query", ""), params.text("client", ""), params.text("source", ""),
                          params.flag("errors"), params.flag("bookmarks")};
  const auto limit = static_cast<std::size_t>(params.integer("limit", 1, Params::kLargest, Params::kLargest));
  const Id beforeId = params.integer("before_id", 1, Params::kLargest, Params::kLargest);
  const Id only = params.integer("entry_id", 1, Params::kLargest, 0);
  const bool preview = params.flag("preview");
  Json result;
  catchUp(session, result);

  std::vector<Id> ids;
  if (only != 0)
    ids = {only};
  else if (!wantsAll && filter.isEmpty())
    ids = session.timeline().line();
  else
    for (const StepOutline& step : session.history().outline(0, filter))
      if (wantsAll || isOnLine(session, step.id))
        ids.push_back(step.id);
  ids.erase(std::lower_bound(ids.begin(), ids.end(), beforeId), ids.end());

  Json entries = Json::array();
  std::size_t bytes = 0;
  for (auto id = ids.rbegin(); id != ids.rend() && entries.size() < limit; ++id) {
    const std::optional<Step> step = only != 0 ? session.history().step(*id) : session.history().find(*id);
    if (!step)
      continue; // Another ParaView's retention took it.
    Json entry = toJson(*step, preview);
    entry["on_line"] = isOnLine(session, *id);
    bytes += dump(entry).size();
    if (bytes > limits::kFrameBytes * 9 / 10 && !entries.empty())
      break;
    entries.push_back(std::move(entry));
  }
  std::reverse(entries.begin(), entries.end());
  result.update({{"total", ids.size()},
                 {"more", entries.size() < ids.size()},
                 {"head", session.timeline().head()},
                 {"recording", session.timeline().recording()}});
  result["history"] = std::move(entries);
  return result;
}

Json listBranches(Session& session, const Request& request) {
  const bool wantsAll = Params(request.params).choice("scope", {"recording", "all"}) == "all";
  Json result{{"branches", Json::array()}, {"head", session.timeline().head()}};
  catchUp(session, result);
  std::vector<Id> tips = session.history().tips(wantsAll ? 0 : session.timeline().recording());
  // After a restore into an earlier recording, the line starts there.
  if (const std::vector<Id>& line = session.timeline().line(); !wantsAll && !line.empty())
    if (const Id first = session.history().step(line.front()).recording; first != session.timeline().recording()) {
      const std::vector<Id> earlier = session.history().tips(first);
      tips.insert(tips.begin(), earlier.begin(), earlier.end());
    }
  for (const Id tip : tips) {
    std::vector<Id> own = session.history().line(tip);
    own.erase(std::remove_if(own.begin(), own.end(), [&](Id id) { return isOnLine(session, id); }), own.end());
    const auto lastEdit = std::find_if(own.rbegin(), own.rend(),
                                       [&](Id id) { return session.history().step(id).kind == StepKind::Edit; });
    if (lastEdit == own.rend())
      continue;
    const Step step = session.history().step(*lastEdit);
    result["branches"].push_back({{"entry_id", step.id},
                                  {"title", step.heading()},
                                  {"recording", step.recording},
                                  {"steps", own.size()},
                                  {"forks_after", session.history().step(own.front()).parent}});
  }
  return result;
}

Json compareSteps(Session& session, const Request& request) {
  const Params params(request.params);
  const Step from = session.history().step(params.integer("from", 1, Params::kLargest));
  const Step to = session.history().step(params.integer("to", 1, Params::kLargest));
  return {{"changes", toJson(describeChanges(*stateAt(session, from), *stateAt(session, to)), 2000)}};
}

Json annotateStep(Session& session, const Request& request) {
  const Params params(request.params);
  const Step step = session.history().step(params.integer("entry_id", 1, Params::kLargest));
  const std::string title = shortened(firstLine(params.text("title", step.title)), 200);
  const std::string note = shortened(params.text("note", step.note), 4000);
  const bool bookmarked = params.flag("bookmarked", step.bookmarked || params.has("note"));
  session.history().rename(step.id, title);
  session.history().bookmark(step.id, bookmarked, note);
  return {{"ok", true}};
}

Json deleteFromHistory(Session& session, const Request& request) {
  const Params params(request.params);
  if (const Id recording = params.integer("recording", 1, Params::kLargest, 0); recording != 0) {
    if (recording == session.timeline().recording())
      session.timeline().startRecording();
    deleteRecording(session.history(), recording);
  } else
    deleteStep(session.history(), params.integer("entry_id", 1, Params::kLargest));
  session.timeline().reload();
  return {{"ok", true}};
}

} // namespace pvmcp
