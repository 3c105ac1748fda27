#include "bridge/commands/Command.h"
#include "bridge/guidance/Briefing.h"
#include "bridge/session/Notices.h"
#include "bridge/session/Proposal.h"
#include "bridge/session/Timeline.h"

namespace pvmcp::commands {

struct Note {
  std::string text;
  StepId about = StepId::None;

  void describe(CommandSpec& spec) {
    spec.name = kNote;
    spec.effect = Effect::AnalystOnly;
    spec.parameters.add("text", text).required();
    spec.parameters.add("entry_id", about);
  }

  Done run(const Request& request, Timeline& timeline, History& history, Inspector& inspector, Notices& notices,
           Briefing& briefing) const {
    constexpr std::size_t kLongestNote = 2000;
    if (trimmed(text).empty() || text.size() > kLongestNote)
      throw std::invalid_argument(fmt::format("a note has 1 to {} bytes", kLongestNote));
    Strings context;
    if (about != StepId::None)
      context.push_back("About " + stepInWords(history, about) + ".");
    if (const JsonValue selections = inspector.selections(); !selections.empty())
      context.push_back("Selected in the view: " + shortened(dump(selections), 800));

    const Snapshot now = timeline.recordManualEdits().snapshot;
    StepTransaction transaction(timeline, request, replaced(trimmed(text), "\n", " "), now);
    Step& step = transaction.step();
    step.out = join(context, "\n");
    notices.reportUnsaved(transaction.commit(now, {}));
    briefing.post(step.id, trimmed(fmt::format("The analyst writes: “{}” {}", step.title, join(context, " "))));
    return {true, step.id};
  }
};

CommandMaker makeNote = defineCommand<Note>;

} // namespace pvmcp::commands
