#include "bridge/commands/Command.h"
#include "history/History.h"

namespace pvmcp::commands {

struct NameRecording {
  RecordingId recording = RecordingId::None;
  std::string name;

  void describe(CommandSpec& spec) {
    spec.name = "name_recording";
    spec.effect = Effect::Annotates;
    spec.parameters.add("recording", recording).required();
    spec.parameters.add("name", name).required();
  }

  Done run(History& history) const {
    history.nameRecording(recording, shortened(firstLine(name), 200));
    return {};
  }
};

CommandMaker makeNameRecording = defineCommand<NameRecording>;

} // namespace pvmcp::commands
