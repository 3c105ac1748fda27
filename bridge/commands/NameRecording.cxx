#include "bridge/commands/Command.h"
#include "history/History.h"

namespace pvmcp::commands {
namespace {

struct NameRecording {
  RecordingId recording = RecordingId::None;
  std::string name;

  void describe(CommandSpec& spec) {
    spec.name = "name_recording";
    spec.effect = Effect::Annotates;
    spec.failureCode = "HISTORY_ERROR";
    spec.parameters.add("recording", recording).required();
    spec.parameters.add("name", name).required();
  }

  Done run(History& history) const {
    history.nameRecording(recording, shortened(firstLine(name), 200));
    return {};
  }
};

} // namespace

Command makeNameRecording() {
  return defineCommand<NameRecording>();
}

} // namespace pvmcp::commands
