#pragma once

#include "cases/Study.h"
#include "history/files/Patterns.h"

/// Finding cases, naming them, and telling which files are a case's own.
namespace pvmcp {

bool isWithin(const std::string& path, const std::string& folderOrFile);

/// Adds those that the study lacks, each under the shortest end of its path that tells it from the others.
/// Gives a remark on what it has left out. Throws std::invalid_argument for a pattern that matches nothing, and for too
/// many cases.
Strings addCases(Study& study, const Strings& patterns);
/// The case that the task was recorded for, from the files that it read. Throws std::invalid_argument if unclear.
std::string findOriginal(const Strings& filesRead, const std::vector<Case>& cases);

/// A pattern for the cases in a folder that the analyst has chosen: its subfolders, or its files of the task's kind.
std::string patternForCasesIn(const std::string& folder, const Strings& filesRead);
/// The case itself if it is a folder, else the folder that holds it.
fs::path homeOf(const std::string& casePath);
/// Pairs of what the original and the case are called: by their files, their stems and their folders.
std::vector<std::pair<std::string, std::string>> counterpartNames(const std::string& like, const std::string& casePath);
/// Changes with any file in a case that is a folder, or in an OpenFOAM case.
Hash listingOf(const std::string& casePath);

} // namespace pvmcp
