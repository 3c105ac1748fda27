#include "ui/history/StepActions.h"

#include "common/Files.h"
#include "history/export/Bundle.h"
#include "ui/review/Dialogs.h"
#include "ui/widgets/Widgets.h"

#include <QApplication>
#include <QClipboard>
#include <QMenu>
#include <QMessageBox>

namespace pvmcp {

StepActions::StepActions(BridgeModel& bridge, QWidget* parent) : QObject(parent), bridge_(bridge), parent_(parent) {}

void StepActions::guarded(const std::function<void()>& action) {
  showingFailure(parent_, action);
}

void StepActions::run(const std::string& command, const JsonValue& params) {
  bridge_.run(command, params, parent_);
}

void StepActions::move(const std::string& command, const JsonValue& params) {
  bridge_.run(command, params, parent_, [=](const MoveResult& result) { showMoveResult(command, params, result); });
}

void StepActions::showMoveResult(const std::string& command, JsonValue params, const MoveResult& result) {
  const MoveDetails details = result.move.value_or(MoveDetails());
  const auto again = [=](const char* flag) {
    return [=, params = params]() mutable {
      params[flag] = true;
      move(command, params);
    };
  };
  if (const std::string code = join(result.importedCode, "\n"); !code.empty()) {
    askToRunCode(parent_, code, tr("Run and Restore"), again("run_code"));
  } else if (const Strings missing = details.missingFiles; !missing.empty()) {
    askText(parent_, tr("A Data File Is Missing"),
            tr("Nothing was restored, because this file is missing. Where is it now?"), toQt(missing[0]),
            [=](const std::string& place) mutable {
              const fs::path old = missing[0];
              JsonValue& moves = params["relocate"];
              moves[old.string()] = place;
              // The others have likely gone with it.
              if (missing.size() > 1 && old.filename() == fs::path(place).filename())
                moves[old.parent_path().string()] = fs::path(place).parent_path().string();
              move(command, params);
            });
  } else if (!details.missingPlugins.empty() && !params.contains("load_plugins")) {
    Strings plugins;
    for (const Plugin& plugin : details.missingPlugins)
      plugins.push_back(plugin.name + ", from " + plugin.path);
    ask(parent_, tr("This scene needs plugins that are not loaded. Load them?"), toQt(join(plugins, "\n")),
        tr("Load and Restore"), again("load_plugins"));
  } else if (!details.missingPlugins.empty()) {
    ask(parent_, tr("A plugin could not be loaded."), tr("The scene can be restored without what the plugin provides."),
        tr("Restore Anyway"), again("accept_inexact"));
  } else if (!details.mismatches.empty()) {
    ask(parent_, tr("The restore failed, and the pipeline is as it was."), toQt(listed(details.mismatches, 8)),
        tr("Restore Anyway"), again("accept_inexact"));
  } else if (!result.ok) {
    tell(parent_, result.conflicts ? tr("Nothing was changed.") : tr("The restore failed."), toQt(result.error));
  } else {
    Q_EMIT bridge_.moved();
    Strings remarks = result.notices;
    append(remarks, remarksOf(bridge_.history().step(result.step)));
    if (!remarks.empty())
      tell(parent_, result.effects.isExact == true ? tr("Restored, with remarks.") : tr("Restored, but not exactly."),
           toQt(shortened(join(remarks, "\n"), 1500)));
  }
}

void StepActions::askToRestore(StepId first, StepId last, Moment chosen) {
  guarded([&] {
    // A request may begin or end with steps that only looked, and so have no scene.
    History& history = bridge_.history();
    std::vector<StepId> edits;
    const Step start = history.step(first);
    for (const StepOutline& step : first == last ? std::vector<StepOutline>() : history.outline(start.recording))
      if (step.id >= first && step.id <= last && step.kind != StepKind::Query &&
          step.request == start.effects.requestKey)
        edits.push_back(step.id);
    auto* dialog = new RestoreDialog(bridge_, history.step(edits.empty() ? first : edits.front()),
                                     history.step(edits.empty() ? last : edits.back()), chosen, parent_);
    connect(dialog, &QDialog::accepted, this, [this, dialog] { move("restore_snapshot", dialog->parameters()); });
    showDialog(dialog);
  });
}

void StepActions::askToMerge(const std::string& command, JsonValue params, const QString& verb) {
  JsonValue trial = params;
  trial["dry_run"] = true;
  if (command == "apply_step") // A dry run runs no code, so it need not ask.
    trial["run_code"] = true;
  bridge_.run(command, trial, parent_, [=, params = std::move(params)](const MoveResult& result) {
    if (!result.ok)
      return showMoveResult(command, params, result);
    QString text = toQt(join(textsOf(abridged(result.effects.changes, 15)), "\n"));
    if (const std::string losses = join(result.effects.notRestored, "\n"); !losses.empty())
      text += "\n\n" + tr("It would not be exact:") + "\n" + toQt(shortened(losses, 1500));
    ask(parent_, tr("This would change the scene as follows. Undo takes it back."), text, verb,
        [=] { move(command, params); });
  });
}

void StepActions::askToImport() {
  askFile(parent_, tr("Import a Bundle"), {}, [this](const std::string& file) {
    bridge_.run("import", {{"path", file}}, parent_, [this](const ImportedBundle& result) {
      tell(parent_, tr("%1 of the bundle's %2 steps were new.").arg(result.newSteps).arg(result.steps),
           tr("Its recording is listed under Recordings."));
    });
  });
}

void StepActions::copyCode(StepId id) {
  guarded([&] {
    const Step step = bridge_.history().step(id);
    QApplication::clipboard()->setText(toQt(step.code.empty() ? step.heading() : step.code));
  });
}

void StepActions::takeCheckpoint() {
  askText(parent_, tr("Take Checkpoint"), tr("A name for the scene as it is now:"), {},
          [this](const std::string& name) {
            run("checkpoint", {{"name", name.empty() ? "Checkpoint" : name}});
          });
}

void StepActions::askToDeleteRecording(RecordingId recording) {
  ask(parent_, tr("Delete recording %1?").arg(numberOf(recording)),
      tr("All its steps and pictures, bookmarked ones too, are removed from the disk for good."), tr("Delete"), [=] {
        run("delete_history", {{"recording", recording}});
      });
}

void StepActions::editAndRun(const Step& step) {
  askCode(parent_, toQt(step.code), [this, arguments = step.edit().arguments](const std::string& code) {
    run("execute_python", {{"code", code}, {"arguments", arguments}});
  });
}

void StepActions::addCommonActions(QMenu& menu, const Step& step) {
  const StepId id = step.id;
  const auto add = [&](const QString& text, const QString& tip, bool isEnabled, const std::function<void()>& action) {
    addItem(menu, text, tip, action)->setEnabled(isEnabled);
  };
  const bool hasEdits = step.kind() == StepKind::Edit && step.before != step.after && step.after != Hash::None;
  add(tr("Restore…"), tr("Return to the scene as it was before or after this step"), step.before != Hash::None,
      [=] { askToRestore(id, id, Moment::Before); });
  if (bridge_.timeline().isOnLine(id))
    add(tr("Revert This Step…"), tr("Take back this step alone, and keep all later ones"), hasEdits, [=] {
      askToMerge("revert_step", {{"entry_id", id}}, tr("Revert"));
    });
  else
    add(tr("Apply to the Scene…"), tr("Make this step's edits in the scene as it is now"), hasEdits, [=] {
      askToMerge("apply_step", {{"entry_id", id}}, tr("Apply"));
    });
  if (step.edit().trial)
    add(tr("Show Variants…"), tr("See all that the agent tried here, side by side"), true, [=] {
      guarded([&] {
        showVariants(parent_, bridge_.history(), step, [this](StepId chosen) {
          move("apply_step", {{"entry_id", chosen}});
        });
      });
    });
  add(tr("Copy Code"), {}, !step.code.empty(), [=] { copyCode(id); });
}

void StepActions::addRareActions(QMenu& menu, const Step& step) {
  const StepId id = step.id;
  const auto add = [&](const QString& text, bool isEnabled, const std::function<void()>& action) {
    menu.addAction(text, this, action)->setEnabled(isEnabled);
  };
  const bool hasCode = !step.code.empty();
  if (bridge_.timeline().isOnLine(id))
    addItem(menu, tr("Revert All by Agents from Here…"),
            tr("Take back the agents' steps from this one on, and keep yours"), [=] {
              askToMerge("revert_step", {{"entry_id", id}, {"and_later", true}}, tr("Revert"));
            });
  if (!step.effects.files.empty())
    fillFileMenu(*menu.addMenu(tr("Put Back One File")), step);
  add(tr("Run Again"), hasCode, [=] {
    run("execute_python", {{"code", step.code}, {"arguments", step.edit().arguments}});
  });
  add(tr("Edit and Run…"), hasCode, [=] { editAndRun(step); });
  menu.addSeparator();
  add(tr("Rename…"), true, [=] {
    askText(parent_, tr("Rename Step"), tr("Title:"), toQt(step.heading()), [=](const std::string& title) {
      run("annotate", {{"entry_id", id}, {"title", title}});
    });
  });
  add(step.bookmarked ? tr("Edit Note…") : tr("Bookmark…"), true, [=] {
    askText(parent_, tr("Bookmark Step"), tr("Note (optional):"), toQt(step.note), [=](const std::string& note) {
      run("annotate", {{"entry_id", id}, {"note", note}});
    });
  });
  if (step.bookmarked)
    add(tr("Remove Bookmark"), true, [=] { run("annotate", {{"entry_id", id}, {"bookmarked", false}, {"note", ""}}); });
  fillExportMenu(*menu.addMenu(tr("Export up to Here")), parent_, bridge_, {"", RecordingId::None, id});
  add(tr("Delete…"), true, [=] {
    ask(parent_, tr("Delete step #%1?").arg(numberOf(id)),
        tr("Its text and pictures are removed from the disk for good. The pipeline stays as it is, and the other steps "
           "stay restorable. Reports say that a step was deleted here."),
        tr("Delete"), [=] {
          run("delete_history", {{"entry_id", id}});
        });
  });
}

void StepActions::fillFileMenu(QMenu& menu, const Step& step) {
  menu.setStyleSheet("QMenu { menu-scrollable: 1; }");
  for (const WrittenFile& file : step.effects.files) {
    const JsonValue params{{"entry_id", step.id}, {"path", file.path}};
    const QString question = file.action == "created" ? tr("Remove %1, which step #%2 created?")
                                                      : tr("Put back %1 as it was before step #%2?");
    const auto putBack = [=] {
      bridge_.run(kRestoreFile, params, parent_, [this](const JsonValue& result) {
        if (result["ok"] != true)
          tell(parent_, tr("Nothing was changed."), toQt(textOf(result, "error")));
      });
    };
    menu.addAction(menuText(fs::path(file.path).filename().string()), this,
                   [=, id = step.id] {
                     ask(parent_, question.arg(toQt(file.path), QString::number(numberOf(id))),
                         tr("The scene stays as it is. Undo takes this back."), tr("Put Back"), putBack);
                   })
        ->setEnabled(file.isKept);
  }
}

void StepActions::fillRequestMenu(QMenu& menu, StepId first, StepId last) {
  addItem(menu, tr("Restore…"), tr("Return to the scene as it was before or after this request"),
          [=] { askToRestore(first, last, Moment::Before); });
  addItem(menu, tr("Revert the Whole Request…"), tr("Take back its steps, and keep all later ones"), [=] {
    askToMerge("revert_step", {{"entry_id", first}, {"whole_request", true}}, tr("Revert"));
  });
}

void StepActions::fillStepMenu(QMenu& menu, const std::vector<StepId>& steps) {
  QMenu* rare = &menu;
  if (steps.size() == 1)
    guarded([&] {
      const Step step = bridge_.history().step(steps[0]);
      addCommonActions(menu, step);
      addRareActions(*(rare = menu.addMenu(tr("More"))), step);
    });
  if (steps.size() == 2)
    menu.addAction(tr("Compare"), this, [=] {
      bridge_.run("compare_steps", {{"from", steps[0]}, {"to", steps[1]}}, parent_,
                  [=](const ComparisonResult& result) {
                    showComparison(parent_, bridge_.history(), steps[0], steps[1], textsOf(result.changes));
                  });
    });
  addItem(*rare, tr("Save as Recipe…"), tr("Keep these steps under a name, to run them again on other data"), [=] {
    guarded([&] { editRecipe(parent_, bridge_, draftRecipe(bridge_.history(), steps)); });
  })->setEnabled(!steps.empty());
}

} // namespace pvmcp
