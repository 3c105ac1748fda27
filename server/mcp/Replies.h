#pragma once

#include "bridge/commands/CasesResult.h"
#include "bridge/session/Results.h"

/// The results of commands, as compact text within the limits of MCP hosts.
namespace pvmcp {

constexpr std::size_t kTextBytes = 21'000;   ///< Leaves room for notices within 25 KB.
constexpr std::size_t kImageBytes = 500'000; ///< Under 700 KB as base64.
constexpr int kImageSide = 2000;

/// Each takes the wire's result, which converts itself.
JsonValue presentStep(const OpenResult& result);
JsonValue presentMove(const MoveResult& result);
JsonValue presentVariants(const VariantsResult& result);
JsonValue presentPicture(const ScreenshotResult& result);
JsonValue presentHistory(const HistoryResult& result);
JsonValue presentEntry(const HistoryResult& result);
JsonValue presentBranches(const BranchesResult& result);
JsonValue presentChanges(const ComparisonResult& result);
JsonValue presentSearch(const SearchResult& result);
JsonValue presentResults(const ResultListing& result);
JsonValue presentCases(const CasesResult& result);
JsonValue presentMeasurement(JsonValue result);
JsonValue presentPipeline(JsonValue result);
JsonValue presentData(const JsonValue& result);

} // namespace pvmcp
