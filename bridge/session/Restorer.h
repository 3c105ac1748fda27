#pragma once

#include "bridge/session/Notices.h"
#include "bridge/session/Proposal.h"
#include "bridge/session/Results.h"
#include "bridge/session/Timeline.h"
#include "history/files/FileRestorer.h"

namespace pvmcp {

/// What every restore, undo and redo may be asked for.
struct MoveOptions {
  bool putsFilesBack = false;
  std::map<std::string, std::string> relocations;
  RestoreOptions restore;
  bool runsImportedCode = false;
  bool keepsCamera = false; ///< For undo and redo.

  void declare(Parameters& parameters);
  void propose(Proposal& proposal) const;
};

/// A refusal, if the snapshot is from a bundle and would run code that no one has agreed to.
std::optional<MoveResult> refusalOfImportedCode(const Step& step, const Snapshot& target, const Snapshot& now,
                                                bool isAgreed);

enum class Moment { Before, After };
constexpr auto wordsOf(Moment) {
  return std::array{"before", "after"};
}

/// Describes what a restore with the `files` option would do to the files on disk.
Strings filesThatRestoringChanges(History& history, const Timeline& timeline, const Step& step, Moment moment);

/// Takes the pipeline to other places in the history. A refusal leaves the pipeline as it was.
class Restorer {
public:
  Restorer(CodeRunner& python, Snapshotter& snapshotter, History& history, Timeline& timeline, Notices& notices)
      : python_(python), snapshotter_(snapshotter), history_(history), timeline_(timeline), notices_(notices) {}

  MoveResult restore(const Request& request, StepId id, Moment moment, const MoveOptions& options);
  /// Undoes or redoes.
  MoveResult travel(const Request& request, Direction direction, std::size_t count, const MoveOptions& options);

private:
  class Move;

  CodeRunner& python_;
  Snapshotter& snapshotter_;
  History& history_;
  Timeline& timeline_;
  Notices& notices_;
};

} // namespace pvmcp
