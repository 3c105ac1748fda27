#pragma once

#include "common/platform/Platform.h"

#include <system_error>

#include <winsock2.h> // Before windows.h, which would bring its forerunner.

#include <windows.h>

namespace pvmcp::platform {

constexpr DWORD kLongestPath = 32768;

[[noreturn]] inline void fail(const std::string& action, DWORD code = GetLastError()) {
  throw std::system_error(static_cast<int>(code), std::system_category(), action);
}

using Handle = std::unique_ptr<void, decltype(&CloseHandle)>;

/// Null for either of the values that mean failure.
inline Handle own(HANDLE handle = nullptr) {
  return {handle == INVALID_HANDLE_VALUE ? nullptr : handle, CloseHandle};
}

std::wstring toWide(std::string_view text);
std::string fromWide(std::wstring_view text);
/// The security identifier of a process's user, as text; "" if we may not see it.
std::wstring userOf(HANDLE process);

} // namespace pvmcp::platform
