#pragma once

namespace pvmcp {

class Database;

constexpr int kFormatVersion = 3;

/// Creates the tables, or brings them up to date. Throws HistoryError, having changed nothing, for a
/// database that is damaged or of a newer format.
void prepareSchema(Database& database, bool isShared);

} // namespace pvmcp
