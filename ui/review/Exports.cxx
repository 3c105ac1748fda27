#include "ui/review/Dialogs.h"

#include "common/Files.h"
#include "ui/widgets/Widgets.h"

#include <QMenu>
#include <QProgressDialog>
#include <QThread>

namespace pvmcp {
namespace {

struct ExportCancelled {};

void exportTo(QWidget* parent, BridgeModel& bridge, ExportRequest request, const std::string& file) {
  bridge.controller().recordIdleChanges();
  if (Timeline& timeline = bridge.timeline(); request.format != "bundle" && request.step == StepId::None &&
                                              request.recording == timeline.recording() &&
                                              timeline.canSeeManualEdits() && !bridge.controller().queue().isRunning())
    request.live = {timeline.head(), timeline.capture().snapshot.unshared()};
  const fs::path folder = bridge.history().database().path().parent_path();
  if (folder.empty()) // A history in memory has no second connection to offer.
    return replaceFile(file, exportHistory(bridge.history(), request).content);

  auto* progress = new QProgressDialog(request.format == "script" ? QObject::tr("Running the script, to check it…")
                                                                  : QObject::tr("Exporting…"),
                                       QObject::tr("Cancel"), 0, 0, parent);
  progress->setObjectName("ParaViewMCPExporting");
  const auto isCancelled = std::make_shared<std::atomic<bool>>(false);
  QObject::connect(progress, &QProgressDialog::canceled, [isCancelled] { *isCancelled = true; });
  request.whileWaiting = [isCancelled] {
    if (*isCancelled)
      throw ExportCancelled();
  };
  progress->setMinimumDuration(300);
  progress->setValue(0);
  const auto fault = std::make_shared<std::string>();
  const auto importedCode = std::make_shared<std::string>();
  const auto exported = std::make_shared<Exported>();
  QThread* worker = QThread::create([=] {
    try {
      History history(folder);
      *exported = exportHistory(history, request);
      request.whileWaiting();
      replaceFile(file, exported->content);
    } catch (const ExportCancelled&) {
      *exported = {};
    } catch (const ImportedCode& refusal) {
      *importedCode = refusal.code;
    } catch (const std::exception& error) {
      *fault = error.what();
    }
  });
  QObject::connect(worker, &QThread::finished, worker, &QObject::deleteLater);
  QObject::connect(worker, &QThread::finished, parent, [=, &bridge] {
    delete progress;
    ExportRequest agreed = request;
    agreed.runsImportedCode = true;
    if (!importedCode->empty())
      askToRunCode(parent, *importedCode, QObject::tr("Run and Export"),
                   [=, &bridge] { exportTo(parent, bridge, agreed, file); });
    else if (!fault->empty())
      tell(parent, QObject::tr("The export failed."), toQt(*fault));
    else if (exported->isVerified || !exported->remarks.empty())
      tell(parent,
           exported->isVerified == true    ? QObject::tr("The script is verified.")
           : exported->isVerified == false ? QObject::tr("The script is written, but its scene differs.")
                                           : QObject::tr("Exported, with remarks."),
           exported->remarks.empty()
               ? QObject::tr("A fresh pvpython ran it, and gave the same scene, data and picture.")
               : toQt(headAndTail(join(exported->remarks, "\n"), 1500)));
  });
  worker->start();
}

} // namespace

void askToExport(QWidget* parent, BridgeModel& bridge, const ExportRequest& request) {
  const bool isPython = request.format == "script" || request.format == "smstate";
  askFile(parent, QObject::tr("Export"), toQt("paraview-history." + (isPython ? "py" : request.format)),
          [=, &bridge](const std::string& file) {
            if (request.format != "bundle")
              return exportTo(parent, bridge, request, file);
            askText(parent, QObject::tr("Bundle"), QObject::tr("Include data files up to this many megabytes in all:"),
                    "100", [=, &bridge](const std::string& size) {
                      ExportRequest sized = request;
                      sized.dataMegabytes = qBound(0, toQt(size).toInt(), 700);
                      showingFailure(parent, [&] { exportTo(parent, bridge, sized, file); });
                    });
          });
}

void fillExportMenu(QMenu& menu, QWidget* parent, BridgeModel& bridge, const ExportRequest& what) {
  const auto add = [&](QMenu& to, const char* format, const QString& text, const QString& tip) {
    ExportRequest request = what;
    request.format = format;
    request.verifies = true;
    addItem(to, text, tip, [=, &bridge] { askToExport(parent, bridge, request); });
  };
  add(menu, "html", QObject::tr("Report for a Colleague…"),
      QObject::tr("One web page with the answers, their evidence and every step"));
  add(menu, "py", QObject::tr("Python Script That Repeats the Work…"),
      QObject::tr("The steps' own code, for pvpython. It makes the numbers and the figures again"));
  add(menu, "bundle", QObject::tr("Everything, for Another Machine…"),
      QObject::tr("A bundle: one file with the history and the data, to import there"));
  QMenu& others = *menu.addMenu(QObject::tr("Other Formats"));
  add(others, "script", QObject::tr("Short Script of the Final Scene…"),
      QObject::tr("Python without the detours, which is run once to check it"));
  add(others, "pvsm", QObject::tr("ParaView State File (.pvsm)…"), QObject::tr("As File > Save State writes it"));
  add(others, "smstate", QObject::tr("Python State File (.py)…"), QObject::tr("As File > Save State writes it"));
  add(others, "json", QObject::tr("History as JSON…"), QObject::tr("Every step and scene, for other programs"));
}

} // namespace pvmcp
