#include "bridge/guidance/Examples.h"

#include "SessionResources.h"
#include "common/Text.h"

namespace pvmcp {
namespace {

std::vector<Example> readExamples(std::string_view markdown) {
  std::vector<Example> examples;
  bool isInCode = false;
  for (const std::string& line : split(markdown, '\n')) {
    if (startsWith(line, "```"))
      isInCode = !isInCode;
    else if (isInCode)
      examples.back().code += line + "\n";
    else if (startsWith(line, "## "))
      examples.push_back({line.substr(3)});
    else if (!examples.empty() && !line.empty())
      examples.back().text += (examples.back().text.empty() ? "" : " ") + line;
  }
  return examples;
}

} // namespace

const std::vector<Example>& workedExamples() {
  static const std::vector<Example> examples = readExamples(resources::sessionFiles().at("examples.md"));
  return examples;
}

} // namespace pvmcp
