#include "data/ReaderChoice.h"

#include <algorithm>

namespace pvmcp {

std::vector<ReaderNames> rankReaders(DataFiles& server, const FileHead& head) {
  using Content = FileFormat::Content;
  const FileFormat& format = recogniseFormat(head);
  std::vector<ReaderNames> offered = server.readersFor(head.path.string(), format.extension);

  // Text with the extension of a format, such as .obj, can look much like a table.
  const bool mayBeTable = format.content == Content::Table || format.content == Content::Unknown;
  if ((mayBeTable && head.hasExtension(".csv .tsv .txt .tab")) ||
      (format.content == Content::Table && (offered.empty() || head.hasExtension(".dat .out .log .plt .xy"))))
    offered.insert(offered.begin(), server.readerNamed("CSVReader"));

  // ParaView 6.1 offers EAMDataReader first for any NetCDF file, without looking into it.
  const auto rankOf = [&](const ReaderNames& reader) {
    return reader.function == format.reader ? 0 : reader.function == "EAMDataReader" ? 2 : 1;
  };
  std::stable_sort(offered.begin(), offered.end(),
                   [&](const ReaderNames& a, const ReaderNames& b) { return rankOf(a) < rankOf(b); });

  std::vector<ReaderNames> readers;
  for (const ReaderNames& reader : offered)
    if (std::none_of(readers.begin(), readers.end(),
                     [&](const ReaderNames& other) { return other.function == reader.function; }))
      readers.push_back(reader);
  return readers;
}

bool isGuess(const ReaderNames& reader, const FileHead& head) {
  // Most of VisIt's readers say that they take any file with their extension.
  return startsWith(reader.function, "VisIt") ||
         (head.hasExtension(".h5 .hdf .hdf5 .he5") && reader.function != recogniseFormat(head).reader);
}

} // namespace pvmcp
