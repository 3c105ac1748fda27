#pragma once

#include "common/platform/Platform.h"

#include <cerrno>
#include <system_error>

namespace pvmcp::platform {

[[noreturn]] inline void fail(const std::string& action, int code = errno) {
  throw std::system_error(code, std::generic_category(), action);
}

FileIdentity identityOfDescriptor(int descriptor);
/// Linux and macOS each have their own.
fs::path ownExecutable();

} // namespace pvmcp::platform
