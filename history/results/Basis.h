#pragma once

#include "history/results/NamedResult.h"
#include "scene/Scene.h"

/// Which parts of a scene feed a result, and whether they have been edited since.
namespace pvmcp {

/// Adds the files that these sources or views depend on, or for no `roots`, those of every source. Sources count as
/// measured, so it adds them too, with their inputs. What the basis has already stays as it is.
void addToBasis(ResultBasis& basis, FileStamps& stamps, const Scene& scene, const std::vector<ProxyKey>& roots);
double timeOf(const Scene& scene);
/// The stamps of a reader's files. A cleaned copy stands for its original.
FileStamps dataFilesOf(const ProxyRecord& reader);

/// "Slice1.SliceType was edited", and so on. `then` is the scene that the result's step left, if that is
/// known. What has been deleted counts as unchanged.
Strings editsBetween(const ResultBasis& basis, const Scene* then, const Scene& now);

} // namespace pvmcp
