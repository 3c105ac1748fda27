#include "ui/review/Exports.h"

#include "common/Files.h"
#include "ui/widgets/Widgets.h"

#include <QMenu>
#include <QProgressDialog>
#include <QThread>

namespace pvmcp {
namespace {

void exportTo(QWidget* parent, BridgeModel& bridge, const ExportRequest& request, const std::string& file) {
  bridge.controller().recordIdleChanges();
  const fs::path folder = bridge.history().database().path().parent_path();
  if (folder.empty()) // A history in memory has no second connection to offer.
    return replaceFile(file, exportHistory(bridge.history(), request).content);

  auto* progress = new QProgressDialog(QObject::tr("Exporting…"), {}, 0, 0, parent);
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
  QObject::connect(worker, &QThread::finished, worker, &QObject::deleteLater);
  QObject::connect(worker, &QThread::finished, parent, [=] {
    delete progress;
    if (!fault->empty())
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

ExportRequest withLiveFindings(BridgeModel& bridge, ExportRequest request) {
  bridge.controller().recordIdleChanges();
  FindingReporter& findings = bridge.controller().findings();
  if (request.format == "html" && request.step == StepId::None && request.recording == bridge.timeline().recording() &&
      findings.isOn())
    request.findings = findings.holding();
  return request;
}

void askToExport(QWidget* parent, BridgeModel& bridge, const ExportRequest& request) {
  const bool isPython = request.format == "script" || request.format == "smstate";
  askFile(parent, QObject::tr("Export"), toQt("paraview-history." + (isPython ? "py" : request.format)),
          [=, &bridge](const std::string& file) {
            if (request.format != "bundle")
              return exportTo(parent, bridge, withLiveFindings(bridge, request), file);
            askText(parent, QObject::tr("Bundle"), QObject::tr("Include data files up to this many megabytes in all:"),
                    "100", [=, &bridge](const std::string& size) {
                      ExportRequest sized = request;
                      sized.dataMegabytes = qBound(0, toQt(size).toInt(), 700);
                      showingFailure(parent, [&] { exportTo(parent, bridge, sized, file); });
                    });
          });
}

void fillExportMenu(QMenu& menu, QWidget* parent, BridgeModel& bridge, const ExportRequest& what) {
  const std::array<std::pair<std::string, QString>, 7> formats{
      {{"html", QObject::tr("Report (html)…")},
       {"script", QObject::tr("Script of the Scene, Verified (py)…")},
       {"bundle", QObject::tr("Bundle for Another Machine…")},
       {"py", QObject::tr("Script of the Steps (py)…")},
       {"pvsm", QObject::tr("State File (pvsm)…")},
       {"smstate", QObject::tr("Script of the State (smstate)…")},
       {"json", QObject::tr("Whole Record (json)…")}}};
  for (const auto& [format, text] : formats) {
    ExportRequest request = what;
    request.format = format;
    request.verifies = true;
    menu.addAction(text, parent, [=, &bridge] { askToExport(parent, bridge, request); });
  }
}

} // namespace pvmcp
