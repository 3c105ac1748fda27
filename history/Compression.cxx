#include "history/Compression.h"

#include "history/Database.h"

#include <zstd.h>

#include <memory>

namespace pvmcp {
namespace {

constexpr int kLevel = 3;
constexpr unsigned long long kLargestContent = 1ULL << 31U;

std::size_t checked(std::size_t result) {
  if (ZSTD_isError(result))
    throw HistoryError(std::string("stored data is damaged: ") + ZSTD_getErrorName(result));
  return result;
}

} // namespace

std::string pack(std::string_view bytes, std::string_view base) {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  std::string packed(ZSTD_compressBound(bytes.size()), '\0');
  packed.resize(checked(ZSTD_compress_usingDict(context.get(), packed.data(), packed.size(), bytes.data(), bytes.size(),
                                                base.data(), base.size(), kLevel)));
  return packed;
}

std::uint64_t unpackedSize(std::string_view packed) {
  return ZSTD_getFrameContentSize(packed.data(), packed.size());
}

std::string unpack(std::string_view packed, std::string_view base) {
  const unsigned long long size = ZSTD_getFrameContentSize(packed.data(), packed.size());
  if (size > kLargestContent)
    throw HistoryError("stored data is damaged: its size cannot be read");
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  std::string bytes(size, '\0');
  checked(ZSTD_decompress_usingDict(context.get(), bytes.data(), bytes.size(), packed.data(), packed.size(),
                                    base.data(), base.size()));
  return bytes;
}

} // namespace pvmcp
