#include "ui/history/StepActions.h"

#include "bridge/wire/Protocol.h"
#include "common/Files.h"
#include "ui/recipes/RecipeDialogs.h"
#include "ui/review/StepDialogs.h"
#include "ui/widgets/Widgets.h"

#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QMenu>
#include <QMessageBox>
#include <QProgressDialog>
#include <QThread>

namespace pvmcp {

StepActions::StepActions(BridgeModel& bridge, QWidget* parent) : QObject(parent), bridge_(bridge), parent_(parent) {}

void StepActions::guarded(const std::function<void()>& action) {
  try {
    action();
  } catch (const std::exception& error) {
    tell(parent_, tr("That could not be done."), toQt(error.what()));
  }
}

void StepActions::run(const std::string& command, const JsonValue& params) {
  bridge_.submit(command, params, this, [this](const JsonValue& reply) { guarded([&] { resultOf(reply); }); });
}

void StepActions::move(const std::string& command, const JsonValue& params) {
  bridge_.submit(command, params, this,
                 [=](const JsonValue& reply) { guarded([&] { showMoveResult(command, params, resultOf(reply)); }); });
}

void StepActions::showMoveResult(const std::string& command, JsonValue params, const JsonValue& result) {
  if (result.contains("code")) {
    params["run_code"] = true;
    ask(parent_, tr("This scene came in a bundle, and would run code. Run it?"),
        toQt(headAndTail(join(result["code"], "\n"), 1500)), tr("Run and Restore"), [=] { move(command, params); })
        ->setDetailedText(toQt(join(result["code"], "\n")));
  } else if (result.contains("missing_files")) {
    const Strings missing = result["missing_files"];
    askText(parent_, tr("A Data File Is Missing"),
            tr("Nothing was restored, because this file is missing. Where is it now?"), toQt(missing[0]),
            [=](const std::string& place) mutable {
              const fs::path old = missing[0];
              params["relocate"][old] = place;
              if (missing.size() > 1 &&
                  old.filename() == fs::path(place).filename()) // The others have likely gone with it.
                params["relocate"][old.parent_path()] = fs::path(place).parent_path();
              move(command, params);
            });
  } else if (result.contains("missing_plugins") && params.value("load_plugins", false) == false) {
    Strings plugins;
    for (const JsonValue& plugin : result["missing_plugins"])
      plugins.push_back(textOf(plugin, "name") + ", from " + textOf(plugin, "path"));
    params["load_plugins"] = true;
    ask(parent_, tr("This scene needs plugins that are not loaded. Load them?"), toQt(join(plugins, "\n")),
        tr("Load and Restore"), [=] { move(command, params); });
  } else if (result.contains("missing_plugins")) {
    params["accept_inexact"] = true;
    ask(parent_, tr("A plugin could not be loaded."), tr("The scene can be restored without what the plugin provides."),
        tr("Restore Anyway"), [=] { move(command, params); });
  } else if (result.contains("mismatches")) {
    params["accept_inexact"] = true;
    ask(parent_, tr("The restore failed, and the pipeline is as it was."), toQt(listed(result["mismatches"], 8)),
        tr("Restore Anyway"), [=] { move(command, params); });
  } else if (result["ok"] != true) {
    tell(parent_, result.contains("conflicts") ? tr("Nothing was changed.") : tr("The restore failed."),
         toQt(textOf(result, "error")));
  } else {
    Strings remarks = result["notices"];
    for (const std::string& remark : remarksOf(bridge_.history().step(result["entry_id"])))
      remarks.push_back(remark);
    if (!remarks.empty())
      tell(parent_, result["exact"] == true ? tr("Restored, with remarks.") : tr("Restored, but not exactly."),
           toQt(shortened(join(remarks, "\n"), 1500)));
  }
}

void StepActions::askToRestore(StepId id, const std::string& when) {
  auto* files = new QCheckBox(tr("Also put back the files that those steps wrote"));
  ask(parent_,
      (when == "before" ? tr("Restore pipeline to before step #%1?") : tr("Restore pipeline to after step #%1?"))
          .arg(numberOf(id)),
      tr("The later steps leave the current line, and are kept as a branch that you can return to. Undo takes this "
         "restore back."),
      tr("Restore"),
      [=] {
        move("restore_snapshot", {{"entry_id", id}, {"when", when}, {"files", files->isChecked()}});
      })
      ->setCheckBox(files);
}

void StepActions::askToMerge(const std::string& command, JsonValue params, const QString& verb) {
  JsonValue trial = params;
  trial.update({{"dry_run", true}, {"run_code", true}});
  bridge_.submit(command, trial, this, [=, params = std::move(params)](const JsonValue& reply) {
    guarded([&] {
      const JsonValue result = resultOf(reply);
      if (result["ok"] != true)
        return showMoveResult(command, params, result);
      ask(parent_, tr("This would change the scene as follows. Undo takes it back."),
          toQt(join(textsOf(abridged(result["changes"], 15)), "\n")), verb, [=] { move(command, params); });
    });
  });
}

void StepActions::askToImport() {
  askFile(parent_, tr("Import a Bundle"), {}, [this](const std::string& file) {
    bridge_.submit("import", {{"path", file}}, this, [this](const JsonValue& reply) {
      guarded([&] {
        const JsonValue result = resultOf(reply);
        tell(parent_,
             tr("%1 of the bundle's %2 steps were new.")
                 .arg(result["new_steps"].get<int>())
                 .arg(result["steps"].get<int>()),
             tr("Its recording is listed under Filter > Recording."));
      });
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

void StepActions::showRecipes() {
  guarded([&] { (new RecipeManager(bridge_, parent_))->open(); });
}

void StepActions::editAndRun(const Step& step) {
  askCode(parent_, toQt(step.code), [this, arguments = step.edit().arguments](const std::string& code) {
    run("execute_python", {{"code", code}, {"arguments", arguments}});
  });
}

void StepActions::addSingleStepActions(QMenu& menu, const Step& step) {
  const StepId id = step.id;
  const auto add = [&](const QString& text, bool isEnabled, const std::function<void()>& action) {
    menu.addAction(text, this, action)->setEnabled(isEnabled);
  };
  const bool hasCode = !step.code.empty();
  add(tr("Restore to Before…"), step.before != Hash::None, [=] { askToRestore(id, "before"); });
  add(tr("Restore to After…"), step.before != Hash::None && step.status != StepStatus::Crashed,
      [=] { askToRestore(id, "after"); });
  const bool hasEdits = step.kind() == StepKind::Edit && step.before != step.after && step.after != Hash::None;
  if (bridge_.timeline().isOnLine(id)) {
    add(tr("Revert This Step…"), hasEdits, [=] { askToMerge("revert_step", {{"entry_id", id}}, tr("Revert")); });
    add(tr("Revert All by Agents from Here…"), true, [=] {
      askToMerge("revert_step", {{"entry_id", id}, {"and_later", true}}, tr("Revert"));
    });
  } else {
    add(tr("Apply to the Scene…"), hasEdits, [=] { askToMerge("apply_step", {{"entry_id", id}}, tr("Apply")); });
  }
  if (step.edit().trial)
    add(tr("Show Variants…"), true, [=] {
      guarded([&] {
        showVariants(parent_, bridge_.history(), step, [this](StepId chosen) {
          move("apply_step", {{"entry_id", chosen}});
        });
      });
    });
  menu.addSeparator();
  add(tr("Copy Code"), hasCode, [=] { copyCode(id); });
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
  fillExportMenu(*menu.addMenu(tr("Export up to Here")), {"", RecordingId::None, id});
  add(tr("Delete…"), true, [=] {
    ask(parent_, tr("Delete step #%1?").arg(numberOf(id)),
        tr("Its text and pictures are removed from the disk for good. The pipeline stays as it is, and the other steps "
           "stay restorable."),
        tr("Delete"), [=] {
          run("delete_history", {{"entry_id", id}});
        });
  });
}

void StepActions::fillStepMenu(QMenu& menu, const std::vector<StepId>& steps) {
  if (steps.size() == 1)
    guarded([&] { addSingleStepActions(menu, bridge_.history().step(steps[0])); });
  menu.addSeparator();
  menu.addAction(
          steps.size() == 2 ? tr("Compare") : tr("Compare (select two steps)"), this,
          [=] {
            bridge_.submit("compare_steps", {{"from", steps[0]}, {"to", steps[1]}}, this, [=](const JsonValue& reply) {
              guarded([&] {
                showComparison(parent_, bridge_.history(), steps[0], steps[1], textsOf(resultOf(reply)["changes"]));
              });
            });
          })
      ->setEnabled(steps.size() == 2);
  menu.addAction(tr("Save as Recipe…"), this,
                 [=] {
                   guarded(
                       [&] { (new RecipeEditor(bridge_, draftRecipe(bridge_.history(), steps), parent_))->open(); });
                 })
      ->setEnabled(!steps.empty());
}

void StepActions::fillExportMenu(QMenu& menu, const ExportRequest& what) {
  const std::array<std::pair<std::string, QString>, 7> formats{{{"html", tr("Report (html)…")},
                                                                {"script", tr("Script of the Scene, Verified (py)…")},
                                                                {"bundle", tr("Bundle for Another Machine…")},
                                                                {"py", tr("Script of the Steps (py)…")},
                                                                {"pvsm", tr("State File (pvsm)…")},
                                                                {"smstate", tr("Script of the State (smstate)…")},
                                                                {"json", tr("Whole Record (json)…")}}};
  for (const auto& [format, text] : formats) {
    ExportRequest request = what;
    request.format = format;
    request.verifies = true;
    menu.addAction(text, this, [=] {
      const bool isPython = request.format == "script" || request.format == "smstate";
      askFile(parent_, tr("Export"), toQt("paraview-history." + (isPython ? "py" : request.format)),
              [=](const std::string& file) {
                if (request.format != "bundle")
                  return exportTo(request, file);
                askText(parent_, tr("Bundle"), tr("Include data files up to this many megabytes in all:"), "100",
                        [=](const std::string& size) {
                          ExportRequest sized = request;
                          sized.dataMegabytes = qBound(0, toQt(size).toInt(), 700);
                          guarded([&] { exportTo(sized, file); });
                        });
              });
    });
  }
}

void StepActions::exportTo(const ExportRequest& request, const std::string& file) {
  bridge_.controller().recordIdleChanges();
  const fs::path folder = bridge_.history().database().path().parent_path();
  if (folder.empty()) // A history in memory has no second connection to offer.
    return replaceFile(file, exportHistory(bridge_.history(), request).content);

  auto* progress = new QProgressDialog(tr("Exporting…"), {}, 0, 0, parent_);
  progress->setMinimumDuration(300);
  progress->setValue(0);
  const auto fault = std::make_shared<std::string>();
  const auto exported = std::make_shared<Exported>();
  QThread* worker = QThread::create([=] {
    try {
      History history(folder);
      *exported = exportHistory(history, request);
      replaceFile(file, exported->content);
    } catch (const std::exception& error) {
      *fault = error.what();
    }
  });
  connect(worker, &QThread::finished, worker, &QObject::deleteLater);
  connect(worker, &QThread::finished, this, [=] {
    delete progress;
    if (!fault->empty())
      tell(parent_, tr("The export failed."), toQt(*fault));
    else if (exported->isVerified || !exported->remarks.empty())
      tell(parent_,
           exported->isVerified == true    ? tr("The script is verified.")
           : exported->isVerified == false ? tr("The script is written, but its scene differs.")
                                           : tr("Exported, with remarks."),
           exported->remarks.empty() ? tr("A fresh pvpython ran it, and gave the same scene, data and picture.")
                                     : toQt(headAndTail(join(exported->remarks, "\n"), 1500)));
  });
  worker->start();
}

} // namespace pvmcp
