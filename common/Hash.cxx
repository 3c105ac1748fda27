#include "common/Hash.h"

#include <xxhash.h>

namespace pvmcp {

Hash hashOf(std::string_view bytes) {
  const auto hash = static_cast<Hash>(XXH3_64bits(bytes.data(), bytes.size()));
  return hash == Hash::None ? Hash{1} : hash;
}

} // namespace pvmcp
