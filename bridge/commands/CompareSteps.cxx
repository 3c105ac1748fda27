#include "bridge/commands/Command.h"
#include "bridge/session/Timeline.h"
#include "history/History.h"

namespace pvmcp::commands {

struct CompareSteps {
  StepId from = StepId::None;
  StepId to = StepId::None;

  void describe(CommandSpec& spec) {
    spec.name = "compare_steps";
    spec.effect = Effect::Reads;
    spec.tool = "compare_steps";
    spec.toolDescription = "List the differences between the scenes after two steps.";
    spec.parameters.add("from", from).required();
    spec.parameters.add("to", to).required();
  }

  ComparisonResult run(History& history, Timeline& timeline) const {
    const ScenePtr first = sceneAfter(history, from);
    const ScenePtr second = sceneAfter(history, to);
    return {abridged(timeline.describe({*first, *second}), 2000)};
  }

  static ScenePtr sceneAfter(History& history, StepId id) {
    Step holder = history.step(id);
    while (holder.kind() == StepKind::Query && holder.parent != StepId::None)
      holder = history.step(holder.parent);
    ScenePtr scene = history.snapshots().load(holder.after).scene();
    if (!scene)
      throw std::invalid_argument(fmt::format("step {} has no native snapshot after it to compare", id));
    return scene;
  }
};

CommandMaker makeCompareSteps = defineCommand<CompareSteps>;

} // namespace pvmcp::commands
