#include "bridge/wire/Protocol.h"

#include <cstdlib>

/// Any bytes, in any pieces, give messages that can be sent again, or a WireError.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  const std::size_t piece = size % 61 + 1;
  pvmcp::FrameDecoder decoder;
  try {
    for (std::size_t at = 0; at < size; at += piece) {
      decoder.append(bytes.substr(at, piece));
      while (const auto message = decoder.next()) {
        pvmcp::FrameDecoder again;
        again.append(pvmcp::encodeFrame(*message));
        if (again.next() != message)
          std::abort();
      }
    }
  } catch (const pvmcp::WireError&) {
    return 0;
  }
  return 0;
}
