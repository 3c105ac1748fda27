#include "bridge/commands/Command.h"
#include "bridge/session/Notices.h"
#include "bridge/session/Timeline.h"
#include "bridge/wire/Protocol.h"
#include "common/Files.h"
#include "history/Blame.h"

namespace pvmcp::commands {

enum class HistoryScope { Line, All };
constexpr auto wordsOf(HistoryScope) {
  return std::array{"line", "all"};
}

struct GetHistory {
  HistoryScope scope = HistoryScope::Line;
  StepFilter filter;
  std::optional<std::size_t> limit;
  std::optional<StepId> before;
  std::optional<StepId> only;
  bool preview = false;
  std::string property;
  std::string file;

  void describe(CommandSpec& spec) {
    spec.name = "get_history";
    spec.effect = Effect::Reads;
    spec.parameters.add("scope", scope);
    spec.parameters.add("query", filter.text, "Words in titles, code, output or changes.");
    spec.parameters.add("client", filter.author);
    spec.parameters.add("source", filter.source, "Only steps that changed this source.");
    spec.parameters.add("errors", filter.errorsOnly, "Only failed steps.");
    spec.parameters.add("bookmarks", filter.bookmarksOnly);
    spec.parameters.add("limit", limit).within(1);
    spec.parameters.add("before_id", before);
    spec.parameters.add("entry_id", only);
    spec.parameters.add("preview", preview);
    spec.parameters.add("property", property, "Only the step that set this, such as 'Clip1 display.Opacity'.");
    spec.parameters.add("file", file, "Only the steps that wrote this file's content.");
  }

  HistoryResult run(History& history, Timeline& timeline, Notices& notices) const {
    notices.tryStoring([&] { timeline.recordManualEditsIfCheap(); });
    std::vector<StepId> ids = matchingSteps(history, timeline);
    if (before)
      ids.erase(std::lower_bound(ids.begin(), ids.end(), *before), ids.end());

    std::vector<HistoryEntry> entries;
    std::size_t bytes = 0;
    for (auto id = ids.rbegin(); id != ids.rend() && entries.size() < limit.value_or(ids.size()); ++id) {
      const std::optional<Step> step = only ? history.step(*id) : history.find(*id);
      if (!step)
        continue; // Another ParaView's retention took it.
      HistoryEntry entry = preview ? previewOf(*step) : entryOf(*step);
      entry.isOnLine = timeline.isOnLine(*id);
      bytes += dump(entry).size();
      if (bytes > limits::kFrameBytes * 9 / 10 && !entries.empty())
        break;
      entries.push_back(std::move(entry));
    }
    std::reverse(entries.begin(), entries.end());

    const bool hasMore = entries.size() < ids.size();
    return {std::move(entries), ids.size(), hasMore, timeline.head(), timeline.recording()};
  }

  std::vector<StepId> matchingSteps(History& history, const Timeline& timeline) const {
    if (only)
      return {*only};
    if (!file.empty())
      return writersOf(history, expandUser(file));
    if (!property.empty()) {
      const StepId setter = lastToSet(history, timeline.line(), property);
      return setter == StepId::None ? std::vector<StepId>() : std::vector{setter};
    }
    if (scope == HistoryScope::Line && filter.isEmpty())
      return timeline.line();
    std::vector<StepId> ids;
    for (const StepOutline& step : history.outline(RecordingId::None, filter))
      if (scope == HistoryScope::All || timeline.isOnLine(step.id))
        ids.push_back(step.id);
    return ids;
  }
};

CommandMaker makeGetHistory = defineCommand<GetHistory>;

} // namespace pvmcp::commands
