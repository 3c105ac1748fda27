#include "bridge/commands/Command.h"
#include "bridge/session/Notices.h"
#include "bridge/session/Timeline.h"

namespace pvmcp::commands {

enum class BranchScope { Recording, All };
constexpr auto wordsOf(BranchScope) {
  return std::array{"recording", "all"};
}

struct ListBranches {
  BranchScope scope = BranchScope::Recording;

  void describe(CommandSpec& spec) {
    spec.name = "list_branches";
    spec.effect = Effect::Reads;
    spec.parameters.add("scope", scope);
  }

  BranchesResult run(History& history, Timeline& timeline, Notices& notices) const {
    notices.tryStoring([&] { timeline.recordManualEditsIfCheap(); });
    std::vector<BranchesResult::Branch> branches;
    for (const StepId tip : tipsOf(history, timeline)) {
      std::vector<StepId> own = history.line(tip);
      eraseIf(own, [&](StepId id) { return timeline.isOnLine(id); });
      const auto lastEdit =
          std::find_if(own.rbegin(), own.rend(), [&](StepId id) { return history.step(id).kind() == StepKind::Edit; });
      if (lastEdit == own.rend() || history.step(*lastEdit).edit().trial)
        continue;
      const Step step = history.step(*lastEdit);
      branches.push_back({step.id, step.heading(), step.recording, own.size(), history.step(own.front()).parent});
    }
    return {branches, timeline.head()};
  }

  std::vector<StepId> tipsOf(History& history, const Timeline& timeline) const {
    if (scope == BranchScope::All)
      return history.tips(RecordingId::None);
    // After a restore into an earlier recording, the line starts there.
    const RecordingId first =
        timeline.line().empty() ? timeline.recording() : history.step(timeline.line().front()).recording;
    std::vector<StepId> tips = first == timeline.recording() ? std::vector<StepId>() : history.tips(first);
    const std::vector<StepId> own = history.tips(timeline.recording());
    append(tips, own);
    return tips;
  }
};

CommandMaker makeListBranches = defineCommand<ListBranches>;

} // namespace pvmcp::commands
