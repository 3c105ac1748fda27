#include "common/Text.h"
#include "server/mcp/McpServer.h"

#include <cstdlib>

/// Any lines give only valid JSON, one message a line.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace pvmcp;
  const Tool echo{{{"name", "echo"}}, [](ToolCall& call) {
                    call.reportProgress("working");
                    return textResult(dump(call.arguments));
                  }};
  McpServer server({{echo}}, [](const std::string& line) {
    if (contains(line, "\n") || !JsonValue::accept(line))
      std::abort();
  });
  for (const std::string& line : split({reinterpret_cast<const char*>(data), size}, '\n'))
    server.receive(line);
  return 0;
}
