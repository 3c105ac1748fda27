#include "bridge/wire/Protocol.h"
#include "scene/PythonText.h"
#include "tests/unit/Support.h"

#include <rapidcheck.h>

// RapidCheck takes its seed from here when it first runs.
[[maybe_unused]] const int kSeeded = setenv("RC_PARAMS", "seed=1", 0);

namespace pvmcp {
namespace {

TEST(Properties, FramesSurviveAnyCutting) {
  EXPECT_TRUE(rc::check([](const std::vector<std::string>& texts, unsigned char cut) {
    std::string stream;
    for (const std::string& text : texts)
      stream += encodeFrame({{"text", toBase64(text)}});
    FrameDecoder decoder;
    Strings received;
    for (std::size_t at = 0; at < stream.size(); at += cut + 1U) {
      decoder.append(stream.substr(at, cut + 1U));
      while (const std::optional<JsonValue> message = decoder.next())
        received.push_back(fromBase64(textOf(*message, "text")));
    }
    return received == texts;
  }));
}

TEST(Properties, TokensAddUpAndCutsKeepCharactersWhole) {
  EXPECT_TRUE(rc::check([](const std::string& text, unsigned char size) {
    std::string joined;
    for (const PythonToken& token : tokenizePython(text))
      joined += token.text;
    const std::string valid = dump(text + "é€😀" + text);
    return joined == text && isUtf8(shortened(valid, size)) && isUtf8(headAndTail(valid, size));
  }));
}

} // namespace
} // namespace pvmcp
