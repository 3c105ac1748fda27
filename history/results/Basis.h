#pragma once

#include "history/results/NamedResult.h"
#include "scene/Scene.h"

/// Which parts of a scene feed a result, and whether they have been edited since.
namespace pvmcp {

/// Adds these sources or views with all that they depend on, and the files that those read. For no `roots`, it adds
/// every source. What the basis has already stays as it is.
void addToBasis(ResultBasis& basis, FileStamps& stamps, const Scene& scene, const std::vector<ProxyKey>& roots);
double timeOf(const Scene& scene);
/// The stamps of a reader's files. A cleaned copy stands for its original.
FileStamps dataFilesOf(const ProxyRecord& reader);

/// "Slice1.SliceType was edited", and so on. What has been deleted counts as unchanged.
Strings editsSince(const ResultBasis& basis, const Scene& scene);

} // namespace pvmcp
