#include "bridge/commands/Command.h"

#include "CommandList.h"

namespace pvmcp {

const std::vector<Command>& allCommands() {
  static const std::vector<Command> commands = listCommands();
  return commands;
}

const Command* findCommand(const std::string& name) {
  for (const Command& command : allCommands())
    if (command.spec.name == name)
      return &command;
  return nullptr;
}

} // namespace pvmcp
