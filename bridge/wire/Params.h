#pragma once

#include "common/Json.h"
#include "common/Text.h"

#include <limits>
#include <optional>

namespace pvmcp {

/// Typed access to a request's parameters. Null counts as absent, and without a fallback a parameter is
/// required. Each call throws std::invalid_argument with the parameter's name and what it must be.
class Params {
public:
  static constexpr std::int64_t kLargest = std::numeric_limits<std::int64_t>::max();

  explicit Params(const Json& values) : values_(values) {}

  bool has(const std::string& name) const { return !member(values_, name).is_null(); }
  std::string text(const std::string& name, const std::optional<std::string>& fallback = {}) const;
  /// Falls back on the first choice.
  std::string choice(const std::string& name, const Strings& choices) const;
  std::int64_t integer(const std::string& name, std::int64_t least, std::int64_t most,
                       std::optional<std::int64_t> fallback = {}) const;
  /// 0 where absent.
  double positiveNumber(const std::string& name) const;
  bool flag(const std::string& name, bool fallback = false) const;
  /// Empty where absent.
  Json object(const std::string& name) const;
  /// One string or a list of them.
  Strings texts(const std::string& name) const;

private:
  [[noreturn]] void refuse(const std::string& name, const std::string& expected) const;

  const Json& values_;
};

} // namespace pvmcp
