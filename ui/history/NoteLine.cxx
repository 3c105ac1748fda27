#include "ui/history/NoteLine.h"

#include "bridge/wire/Protocol.h"
#include "ui/history/StepList.h"
#include "ui/widgets/DuringSteps.h"
#include "ui/widgets/Widgets.h"

namespace pvmcp {

NoteLine::NoteLine(BridgeModel& bridge, StepList& list) : bridge_(bridge), list_(list) {
  setObjectName("NoteLine");
  setAccessibleName(tr("Note to the agent"));
  setToolTip(tr("Enter sends it. The agent gets it with its next reply, along with the selected step and whatever is "
                "selected in the view."));
  allow(DuringSteps::Everything, this);
  const auto prompt = [this] {
    setPlaceholderText(subject() == StepId::None ? tr("Write to the agent")
                                                 : tr("Write to the agent about #%1").arg(numberOf(subject())));
  };
  connect(list.selectionModel(), &QItemSelectionModel::selectionChanged, this, prompt);
  connect(list.model(), &QAbstractItemModel::modelReset, this, prompt);
  connect(this, &QLineEdit::returnPressed, this, &NoteLine::send);
  prompt();
}

StepId NoteLine::subject() const {
  const std::vector<StepId> steps = list_.selectedSteps();
  return steps.size() == 1 ? steps[0] : StepId::None;
}

void NoteLine::send() {
  const QString note = text().trimmed();
  if (note.isEmpty())
    return;
  JsonValue params{{"text", note.toStdString()}};
  if (subject() != StepId::None)
    params["entry_id"] = subject();
  clear();
  bridge_.submit(kNote, params, this, [this, note](const JsonValue& reply) {
    if (reply.contains("error") && text().isEmpty())
      setText(note);
    showingFailure(this, [&] { resultOf(reply); });
    list_.goToNewest();
  });
}

} // namespace pvmcp
