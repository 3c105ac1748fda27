#pragma once

#include "bridge/wire/Parameters.h"
#include "common/JsonFields.h"

namespace pvmcp {

class History;
class Timeline;
struct Proposal;

/// What a command does. Who may send it, whether it awaits approval, and a tool's annotations follow from that.
enum class Effect {
  Inspects,    ///< Reads the scene, and is logged as a read-only step.
  Reads,       ///< Reads the history or the like, and is not logged.
  Annotates,   ///< Changes something, but not the scene.
  Edits,       ///< Runs code.
  Restores,    ///< Takes the scene elsewhere.
  AnalystOnly, ///< Deletes from the history, or changes recipes.
};

constexpr bool isReadOnly(Effect effect) {
  return effect == Effect::Inspects || effect == Effect::Reads;
}

/// All that is known of a command without running it. Validation, its MCP tool, its request for approval and its row
/// in docs/protocol.md come from this.
struct CommandSpec {
  std::string name;
  Effect effect = Effect::Reads;
  std::vector<Field> result; ///< They come from the struct that `run` returns.
  std::string failureCode;   ///< For an exception that is no fault of the request. By default, its effect's.
  std::string tool;          ///< The name under which agents get it through MCP, if they do.
  std::string toolDescription;
  Parameters parameters;
  /// Fills in what the analyst reads before approving it. The parameters are set by then.
  std::function<void(Proposal&, History&, Timeline&)> propose = [](Proposal&, History&, Timeline&) {};
  bool ignoresData = false; ///< For a command whose effect suggests otherwise.

  std::string editsWith; ///< A flag that makes a request's effect `Edits`.

  Effect effectOf(const JsonValue& params) const {
    return !editsWith.empty() && member(params, editsWith) == true ? Effect::Edits : effect;
  }
  /// Whether its reply must tell of data files that have changed since they were read.
  bool usesData() const {
    return !ignoresData && (effect == Effect::Inspects || effect == Effect::Edits || effect == Effect::Restores);
  }
};

/// A struct with `describe(CommandSpec&)`, its members set from a request. Throws as Parameters::read does.
template <typename Definition>
Definition withArguments(const JsonValue& arguments) {
  Definition definition;
  CommandSpec spec;
  definition.describe(spec);
  spec.parameters.read(arguments);
  return definition;
}

} // namespace pvmcp
