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
    spec.result = "`ok`";
    spec.failureCode = "HISTORY_ERROR";
    spec.parameters.add("recording", recording).required();
    spec.parameters.add("name", name).required();
  }

  JsonValue run(History& history) const {
    history.nameRecording(recording, shortened(firstLine(name), 200));
    return {{"ok", true}};
  }
};

} // namespace

Command makeNameRecording() {
  return defineCommand<NameRecording>();
}

} // namespace pvmcp::commands
