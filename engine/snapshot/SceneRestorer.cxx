#include "engine/snapshot/SceneRestorer.h"

#include "engine/snapshot/Rebuilder.h"
#include "engine/snapshot/SceneUpgrade.h"
#include "engine/snapshot/Tracker.h"
#include "history/files/Pieces.h"
#include "scene/SceneNames.h"
#include "scene/Verification.h"

#include <vtkSMViewProxy.h>

namespace pvmcp {
namespace {

class SceneRestorer {
public:
  SceneRestorer(Tracker& tracker, Host& host, ServerFiles& files) : tracker_(tracker), host_(host), files_(files) {}

  Restoration restore(const Scene& recorded, const RestoreOptions& options) {
    result_.missingPlugins = provideDefinitions(recorded, options.loadsPlugins);
    if (!result_.missingPlugins.empty() && !options.acceptsInexact)
      return result_;
    const UpgradedScene upgraded = upgradeScene(recorded, host_.hasWindow());
    const Scene& target = *upgraded.scene;
    result_.lost = upgraded.lost;
    checkFiles(target);
    if (!result_.missingFiles.empty())
      return result_;

    try {
      result_.mismatches = reach(target, options.runsFilters);
      if (result_.mismatches.empty() || options.acceptsInexact || upgraded.isFromAnotherVersion) {
        checkOutputs(target);
        result_.isDone = true;
        return result_;
      }
    } catch (const std::exception& error) {
      result_.mismatches = {error.what()};
    }
    outdated_.clear();
    if (const Strings remaining = reach(*start_); !remaining.empty())
      throw std::runtime_error("the restore failed (" + listed(result_.mismatches, 3) + "), and going back left " +
                               listed(remaining, 3) + "; the state before the attempt is kept in the history");
    return result_;
  }

private:
  Strings reach(const Scene& target, bool runsFilters = true) {
    const Host::Scope notPainted = host_.holdPainting();
    Strings remaining = rebuild(tracker_, host_, target);
    for (const auto& [key, isOutdated] : outdated_)
      if (vtkSMProxy* reader = tracker_.proxy(key))
        tracker_.recorder().readerFiles().reloadIfNeeded(reader, isOutdated);
    // Filters and the GUI react by editing properties, such as a range or a view size. A second round corrects that.
    for (int round = 0; round < 2; ++round) {
      if (runsFilters)
        updateViews();
      host_.finishPendingUpdates();
      remaining = mismatches(target, *tracker_.capture());
      if (remaining.empty() || round == 1)
        break;
      rebuild(tracker_, host_, target);
    }
    return remaining;
  }

  void checkFiles(const Scene& target) {
    files_.forget();
    for (const ProxyKey key : target.readers()) {
      const ProxyRecord& wanted = target.proxy(key);
      const ProxyRecord& live = start_->proxy(key);
      Strings paths;
      for (const auto& [path, stamp] : wanted.files)
        paths.push_back(path);
      bool& isOutdated = outdated_[key];
      Strings faults;
      for (const auto& [path, now] : files_.stamps(paths)) {
        const std::optional<FileStamp>& then = wanted.files.at(path);
        const std::optional<FileStamp>* held = findIn(live.files, path);
        if (then && !now && live.properties != wanted.properties)
          result_.missingFiles.push_back(path);
        else if (const std::string difference = describeDifference(then, now); !difference.empty())
          faults.push_back(path + " " + difference + (now && then ? " since it was read" : ""));
        else if (then && now && mayHavePieces(path) && !(then->pieces && now->pieces))
          faults.push_back("the pieces of " + path + " could not be checked");
        else if (held && *held && !describeDifference(*held, now).empty())
          isOutdated = true;
      }
      if (!faults.empty())
        result_.lost.push_back("the data of " + labelOf(target, key) + ": " + listed(faults, 3));
    }
  }

  static std::pair<Values, Values> printedRangeOf(const ProxyRecord& legend) {
    const Values on{{std::int64_t{1}}};
    if (legend.values("DrawDataRange") != on || legend.values("Visibility") != on)
      return {};
    return {legend.values("DataRangeMin"), legend.values("DataRangeMax")};
  }

  void checkOutputs(const Scene& target) {
    const ScenePtr reached = tracker_.capture();
    const Patch remaining(*reached, target);
    for (const ProxyKey key : remaining.proxies()) {
      vtkSMProxy* proxy = tracker_.proxy(key);
      const ProxyRecord& wanted = target.proxy(key);
      const ProxyRecord& got = reached->proxy(key);
      if (got.camera.count("Pane0") > wanted.camera.count("Pane0"))
        result_.lost.push_back("the cameras of the panes of " + labelOf(*reached, key) + ", which were not recorded");
      if (printedRangeOf(got) != printedRangeOf(wanted))
        result_.lost.push_back("the data range that " + labelOf(target, key) +
                               " prints, which ParaView works out anew");
      if (!proxy || !target.has(key) || wanted.output.run == 0 || !isInUse(target, key))
        continue;
      std::string reason =
          wanted.output.run == got.output.run ? "" : tracker_.recorder().repeatability().obstacle(proxy);
      if (reason.empty() && Repeatability::isRandom(proxy) && wanted.output.seed != got.output.seed)
        reason = "it draws random numbers, and their seed was not recorded";
      if (!reason.empty())
        result_.lost.push_back("the data of " + labelOf(target, key) + ": " + reason);
    }
  }

  Tracker& tracker_;
  Host& host_;
  ServerFiles& files_;
  const ScenePtr start_ = tracker_.capture();
  std::map<ProxyKey, bool> outdated_; ///< For each reader: whether it holds other data than its files do.
  Restoration result_;
};

} // namespace

void updateViews() {
  for (const Named& view : registered(ProxyKind::View))
    if (auto* proxy = vtkSMViewProxy::SafeDownCast(view.proxy))
      proxy->Update();
}

Restoration restoreScene(Tracker& tracker, Host& host, ServerFiles& files, const Scene& target,
                         const RestoreOptions& options) {
  return SceneRestorer(tracker, host, files).restore(target, options);
}

} // namespace pvmcp
