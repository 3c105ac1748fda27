#include "engine/SceneRestorer.h"

#include "engine/Rebuilder.h"
#include "engine/StateUpgrade.h"
#include "engine/Tracker.h"
#include "history/StateNames.h"
#include "history/files/Pieces.h"

#include <vtkSMViewProxy.h>

namespace pvmcp {
namespace {

class SceneRestorer {
public:
  SceneRestorer(Tracker& tracker, Host& host, ServerFiles& files) : tracker_(tracker), host_(host), files_(files) {}

  Restoration restore(const State& recorded, const RestoreOptions& options) {
    result_.missingPlugins = provideDefinitions(recorded, options.loadsPlugins);
    if (!result_.missingPlugins.empty() && !options.acceptsInexact)
      return result_;
    const UpgradedState upgraded = upgradeState(recorded, host_.hasWindow());
    const State& target = *upgraded.state;
    result_.lost = upgraded.lost;
    checkFiles(target);
    if (!result_.missingFiles.empty())
      return result_;

    try {
      result_.mismatches = reach(target);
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
  Strings reach(const State& target) {
    const Host::Scope notPainted = host_.holdPainting();
    Strings remaining = rebuild(tracker_, host_, target);
    for (const auto& [key, isOutdated] : outdated_)
      if (vtkSMProxy* reader = tracker_.proxy(key))
        tracker_.recorder().readerFiles().reloadIfNeeded(reader, isOutdated);
    // Filters and the window answer with edits of their own: a range, a size, a panel's idea of a value.
    for (int round = 0; round < 2; ++round) {
      updateViews();
      host_.settle();
      remaining = mismatches(target, *tracker_.capture());
      if (remaining.empty() || round == 1)
        break;
      rebuild(tracker_, host_, target);
    }
    return remaining;
  }

  void checkFiles(const State& target) {
    StateNames names(target);
    files_.forget();
    for (const Key key : keysWithFiles(target)) {
      const Json& recorded = member(names.record(key), "files");
      const Json live = start_->json(key);
      Strings paths;
      for (const auto& [path, stamp] : recorded.items())
        paths.push_back(path);
      bool& isOutdated = outdated_[key];
      Strings faults;
      for (const auto& [path, now] : files_.stamps(paths)) {
        const std::optional<FileStamp> then = fileStampFromJson(recorded[path]);
        const Json& held = member(member(live, "files"), path);
        if (then && !now && member(live, "props") != names.record(key)["props"])
          result_.missingFiles.push_back(path);
        else if (const std::string difference = describeDifference(then, now); !difference.empty())
          faults.push_back(path + " " + difference + (now && then ? " since it was read" : ""));
        else if (then && mayHavePieces(path) && !(then->pieces && now->pieces))
          faults.push_back("the pieces of " + path + " could not be checked");
        else if (!held.is_null() && !describeDifference(fileStampFromJson(held), now).empty())
          isOutdated = true;
      }
      if (!faults.empty())
        result_.lost.push_back("the data of " + names.label(key) + ": " + listed(faults, 3));
    }
  }

  /// A source that is only among a property's choices, such as a stream tracer's other seeds, gives nothing.
  static bool isInUse(StateNames& names, Key key) {
    if (names.group(key) != "helpers")
      return true;
    const Json& name = names.record(key)["names"][0];
    return names.target(name["owner"], name["name"]) == key;
  }

  void checkOutputs(const State& target) {
    const StatePtr reached = tracker_.capture();
    StateNames wanted(target);
    StateNames got(*reached);
    for (const Key key : differingKeys(target, *reached)) {
      vtkSMProxy* proxy = tracker_.proxy(key);
      const Json& run = member(wanted.record(key), "run");
      if (member(got.record(key), "camera").contains("Pane0") &&
          !member(wanted.record(key), "camera").contains("Pane0"))
        result_.lost.push_back("the cameras of the panes of " + got.label(key) + ", which were not recorded");
      if (!proxy || wanted.record(key).is_null() || run == 0 || !isInUse(wanted, key))
        continue;
      std::string reason =
          run == member(got.record(key), "run") ? "" : tracker_.recorder().repeatability().obstacle(proxy);
      if (reason.empty() && Repeatability::isRandom(proxy) &&
          member(wanted.record(key), "seed") != member(got.record(key), "seed"))
        reason = "it draws random numbers, and their seed was not recorded";
      if (!reason.empty())
        result_.lost.push_back("the data of " + wanted.label(key) + ": " + reason);
    }
  }

  Tracker& tracker_;
  Host& host_;
  ServerFiles& files_;
  const StatePtr start_ = tracker_.capture();
  std::map<Key, bool> outdated_; ///< For each reader: whether it holds other data than its files do.
  Restoration result_;
};

} // namespace

void updateViews() {
  for (const Named& view : registered("views"))
    if (auto* proxy = vtkSMViewProxy::SafeDownCast(view.proxy))
      proxy->Update();
}

Restoration restoreScene(Tracker& tracker, Host& host, ServerFiles& files, const State& target,
                         const RestoreOptions& options) {
  return SceneRestorer(tracker, host, files).restore(target, options);
}

} // namespace pvmcp
