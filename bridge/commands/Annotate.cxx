#include "bridge/commands/Command.h"
#include "history/History.h"

namespace pvmcp::commands {

struct Annotate {
  StepId id = StepId::None;
  std::optional<std::string> title;
  std::optional<std::string> note;
  std::optional<bool> bookmarked;

  void describe(CommandSpec& spec) {
    spec.name = "annotate";
    spec.effect = Effect::Annotates;
    spec.parameters.add("entry_id", id).required();
    spec.parameters.add("title", title);
    spec.parameters.add("note", note);
    spec.parameters.add("bookmarked", bookmarked);
  }

  Done run(History& history) const {
    const Step step = history.step(id);
    history.rename(id, shortened(firstLine(title.value_or(step.title)), 200));
    history.bookmark(id, bookmarked.value_or(step.bookmarked || note), shortened(note.value_or(step.note), 4000));
    return {};
  }
};

CommandMaker makeAnnotate = defineCommand<Annotate>;

} // namespace pvmcp::commands
