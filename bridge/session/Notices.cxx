#include "bridge/session/Notices.h"

#include "history/Database.h"

namespace pvmcp {

void Notices::tryStoring(const std::function<void()>& store) {
  try {
    store();
  } catch (const HistoryError& error) {
    reportUnsaved(error.what());
  } catch (const std::system_error& error) {
    add(fmt::format("A file's version could not be kept: {}", error.what()));
  }
}

void Notices::reportUnsaved(const std::string& cause) {
  if (cause.empty())
    return;
  add("The history could not be written: " + cause);
  historyFailed_(texts_.back());
}

} // namespace pvmcp
