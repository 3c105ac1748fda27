#pragma once

#include <cstdint>

namespace pvmcp {

/// Never reused.
enum class StepId : std::int64_t { None };
enum class RecordingId : std::int64_t { None };
/// When the request was first passed, in milliseconds.
enum class RequestKey : std::int64_t { None };

} // namespace pvmcp
