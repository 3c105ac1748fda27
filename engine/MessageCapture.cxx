#include "engine/MessageCapture.h"

#include <vtkLogger.h>
#include <vtkObjectFactory.h>
#include <vtkOutputWindow.h>
#include <vtkSmartPointer.h>

#include <iostream>
#include <mutex>

namespace pvmcp {
namespace {

constexpr std::size_t kMostMessages = 20;
constexpr std::size_t kLongestMessage = 1500;
constexpr std::size_t kMostPrinted = 256U << 10U;
constexpr const char* kLoggerId = "paraview-mcp";

/// Without the source file, the addresses and the dump of a request, which tell an agent nothing.
std::string tidied(std::string text) {
  for (const char* lead : {"ERROR: In ", "Warning: In ", "Generic Warning: In "})
    if (startsWith(text, lead))
      text.erase(0, text.find('\n') + 1);
  if (const std::string level = "\ncritical: "; startsWith(text, "critical: In ") && contains(text, level))
    text.erase(0, text.find(level) + level.size());
  if (const std::size_t dump = text.find(" for request: vtkInformation"); dump != std::string::npos)
    text.erase(dump);
  for (auto at = text.find("(0x"); at != std::string::npos && text.find(')', at) - at < 20; at = text.find("(0x", at))
    text.erase(at, text.find(')', at) - at + 1);
  return headAndTail(replaced(trimmed(text), " : ", ": "), kLongestMessage);
}

/// ParaView passes on Qt's messages with these prefixes. They are about its own widgets, and no step can mend them.
bool isRemarkOfQt(const std::string& text) {
  return startsWith(text, "debug: In ") || startsWith(text, "info: In ") || startsWith(text, "warning: In ");
}

} // namespace

class CapturingWindow : public vtkOutputWindow {
public:
  static CapturingWindow* New() { VTK_STANDARD_NEW_BODY(CapturingWindow); }

  void DisplayText(const char* text) override {
    const std::lock_guard lock(mutex);
    if (isRemarkOfQt(text))
      std::cerr << text;
    else if (GetCurrentMessageType() == MESSAGE_TYPE_TEXT || GetCurrentMessageType() == MESSAGE_TYPE_DEBUG)
      printed.append(printed.size() < kMostPrinted ? text : "");
    else if (const std::string message = tidied(text); message != std::exchange(lastLogged, ""))
      add(GetCurrentMessageType() == MESSAGE_TYPE_ERROR, message);
  }

  /// VTK's macros log a message and then display it; vtkLog only logs it.
  void log(const vtkLogger::Message& message) {
    const std::lock_guard lock(mutex);
    add(message.verbosity <= vtkLogger::VERBOSITY_ERROR, lastLogged = tidied(message.message));
  }

  std::mutex mutex;
  Messages messages;
  std::string printed;

private:
  void add(bool isError, std::string text) {
    const auto find = [&] {
      const std::string shape = withoutNumbers(text);
      return findIf(messages, [&](const Message& m) { return withoutNumbers(m.text) == shape; });
    };
    if (find() == messages.end() && messages.size() >= kMostMessages)
      text = "(further messages, left out)";
    if (const auto known = find(); known != messages.end())
      ++known->count;
    else if (!text.empty())
      messages.push_back({isError ? "error" : "warning", text});
  }

  std::string lastLogged;
};

struct MessageCapture::Internals {
  vtkSmartPointer<vtkOutputWindow> previous = vtkOutputWindow::GetInstance();
  vtkSmartPointer<CapturingWindow> window = vtkSmartPointer<CapturingWindow>::New();

  /// The logger keeps every callback that it is given, so an outer capture's must go first.
  static void sendMessagesTo(vtkOutputWindow* target) {
    const auto log = [](void* window, const vtkLogger::Message& message) {
      static_cast<CapturingWindow*>(window)->log(message);
    };
    if (dynamic_cast<CapturingWindow*>(vtkOutputWindow::GetInstance()))
      vtkLogger::RemoveCallback(kLoggerId);
    vtkOutputWindow::SetInstance(target);
    if (auto* capturing = dynamic_cast<CapturingWindow*>(target))
      vtkLogger::AddCallback(kLoggerId, log, capturing, vtkLogger::VERBOSITY_WARNING);
  }
};

MessageCapture::MessageCapture() : internals_(std::make_unique<Internals>()) {
  Internals::sendMessagesTo(internals_->window);
}

MessageCapture::~MessageCapture() {
  vtkOutputWindow::SetInstance(internals_->window); // A step's code may have put in another.
  Internals::sendMessagesTo(internals_->previous);
}

Messages MessageCapture::messages() const {
  const std::lock_guard lock(internals_->window->mutex);
  return internals_->window->messages;
}

std::string MessageCapture::printed() const {
  const std::lock_guard lock(internals_->window->mutex);
  return internals_->window->printed;
}

} // namespace pvmcp
