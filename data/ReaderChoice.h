#pragma once

#include "data/DataFiles.h"
#include "data/Formats.h"

namespace pvmcp {

/// The readers that may read a file, the likeliest first, each once.
std::vector<ReaderNames> rankReaders(DataFiles& server, const FileHead& head);

/// Whether nothing but an extension that many formats share speaks for this reader.
bool isGuess(const ReaderNames& reader, const FileHead& head);

} // namespace pvmcp
