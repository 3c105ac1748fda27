#include "ui/history/StepDetails.h"

#include "history/OutsideEffects.h"
#include "ui/widgets/Widgets.h"

#include <QVBoxLayout>

namespace pvmcp {
namespace {

constexpr std::size_t kMostShown = 40'000;

std::string bulleted(const Strings& items) {
  return items.size() > 1 ? "• " + join(items, "\n• ") : join(items, "");
}

std::string outputOf(const Step& step) {
  const bool wasStopped = step.status != StepStatus::Error;
  const std::string traceback = step.edit().traceback;
  Strings parts;
  for (const std::string& part :
       {step.out, step.err, step.edit().value, traceback.empty() || wasStopped ? step.error : traceback})
    if (!part.empty())
      parts.push_back(endsWith(part, "\n") ? part.substr(0, part.size() - 1) : part);
  return join(parts, "\n");
}

} // namespace

StepDetails::StepDetails(History& history, StepId id, const QMargins& margins) {
  setObjectName("StepDetails");
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(margins);
  layout->setSpacing(4);
  const auto addSection = [&](const QString& title, QWidget* content) {
    auto* section = new Section(title, content);
    connect(section->heading(), &QToolButton::toggled, this, &StepDetails::heightChanged, Qt::QueuedConnection);
    layout->addWidget(section);
  };
  const auto addText = [&](const QString& title, TextBlock::Style style, const std::string& text) {
    if (text.empty())
      return;
    auto* block = new TextBlock(title, style);
    block->setPlainText(QString::fromStdString(headAndTail(text, kMostShown)));
    addSection(title, block);
  };

  try {
    const Step step = history.step(id);
    const auto* query = std::get_if<QueryDetails>(&step.details);
    const JsonValue& parameters = query ? query->params : step.edit().arguments;
    const std::string output = outputOf(step);
    addText(tr("Note"), TextBlock::Style::Prose, step.note);
    Strings results;
    for (const NamedResult& result : step.results.named)
      results.push_back(inWords(result));
    addText(tr("Results"), TextBlock::Style::Prose, bulleted(results));
    addText(tr("Code"), TextBlock::Style::Python, trimmed(step.code));
    addText(tr("Parameters"), TextBlock::Style::Fixed, parameters.is_null() ? "" : dump(parameters));
    addText(tr("Output"), TextBlock::Style::Fixed, output.empty() && !step.code.empty() ? "(none)" : output);
    addText(tr("Messages"), TextBlock::Style::Prose, bulleted(remarksOf(step)));
    addText(tr("Changes"), TextBlock::Style::Prose, bulleted(textsOf(step.effects.changes)));
    Strings outside;
    for (const OutsideEffect& effect : outsideEffectsOf(step))
      if (effect.kind != EffectKind::File)
        outside.push_back(effect.text);
    addText(tr("Programs and Hosts"), TextBlock::Style::Prose, bulleted(outside));
    addText(tr("Files"), TextBlock::Style::Prose, bulleted(writtenFilesOf(step)));
    if (step.picture != Hash::None)
      addSection(step.kind() == StepKind::Query ? tr("What the agent saw") : tr("View"),
                 new PictureLabel(history.picture(step.picture)));
  } catch (const std::exception& error) {
    addText(tr("This step cannot be read"), TextBlock::Style::Prose, error.what());
  }
}

void StepDetails::foldLike(const StepDetails& other) {
  for (const QToolButton* heading : other.findChildren<QToolButton*>())
    if (auto* own = findChild<QToolButton*>(heading->objectName()))
      own->setChecked(heading->isChecked());
}

} // namespace pvmcp
