#pragma once

#include <string>
#include <vector>

namespace pvmcp {

struct Example {
  std::string title;
  std::string text;
  std::string code;
};

/// Those of docs/examples.md.
const std::vector<Example>& workedExamples();

} // namespace pvmcp
