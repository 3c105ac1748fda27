
#include "ui/review/Dialogs.h"
#include "ui/widgets/Widgets.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QPainter>
#include <QPushButton>

namespace pvmcp {
namespace {

constexpr QSize kChoiceTile(260, 180);

QPixmap tileOf(const QPixmap& picture, const QPalette& palette) {
  QPixmap tile(kChoiceTile);
  tile.fill(Qt::transparent);
  QPainter painter(&tile);
  painter.setRenderHint(QPainter::SmoothPixmapTransform);
  QRect box({0, 0}, picture.size().scaled(kChoiceTile, Qt::KeepAspectRatio));
  box.moveCenter(tile.rect().center());
  painter.setPen(theme::faint(palette));
  if (picture.isNull())
    painter.drawText(tile.rect(), Qt::AlignCenter, RestoreDialog::tr("No picture was kept."));
  else
    painter.drawPixmap(box, picture);
  return tile;
}

} // namespace

RestoreDialog::RestoreDialog(BridgeModel& bridge, Step first, Step last, Moment chosen, QWidget* parent)
    : QDialog(parent), bridge_(bridge), first_(std::move(first)), last_(std::move(last)), question_(plainLabel()),
      putsFilesBack_(new QCheckBox(tr("Also change these &files:"))),
      files_(new TextBlock(tr("Files that would change"), TextBlock::Style::Prose)) {
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
  buttons->addButton(tr("Restore"), QDialogButtonBox::AcceptRole)->setDefault(true);
  QVBoxLayout* column = setUpDialog(this, tr("Restore"), buttons);
  putsFilesBack_->setObjectName("PutFilesBack");

  const bool isCheckpoint = first_.id == last_.id && first_.command == kCheckpoint;
  const bool hasAfter = last_.status != StepStatus::Crashed && last_.status != StepStatus::Running;
  chosen_ = isCheckpoint ? Moment::After : hasAfter ? chosen : Moment::Before;
  auto* tiles = new QHBoxLayout;
  if (!isCheckpoint)
    tiles->addWidget(makeTile(Moment::Before));
  if (hasAfter)
    tiles->addWidget(makeTile(Moment::After));
  column->addWidget(question_);
  column->addLayout(tiles);
  column->addWidget(putsFilesBack_);
  column->addWidget(files_, 1);
  column->addStretch();
  choose(chosen_);
  resize(2 * kChoiceTile.width() + 60, sizeHint().height());
}

QToolButton* RestoreDialog::makeTile(Moment moment) {
  History& history = bridge_.history();
  const bool isBefore = moment == Moment::Before;
  const std::string picture =
      first_.id == last_.id && first_.before == first_.after // Then only a figure can differ.
          ? (isBefore ? picturesAround(history, first_).first : picturesAround(history, first_).second)
          : history.picture(isBefore ? history.pictureBefore(first_) : history.pictureAfter(last_));
  auto* tile = new QToolButton;
  tile->setObjectName(isBefore ? "Before" : "After");
  tile->setToolButtonStyle(Qt::ToolButtonTextUnderIcon);
  tile->setIconSize(kChoiceTile);
  tile->setIcon(tileOf(toPixmap(picture), palette()));
  tile->setMinimumSize(kChoiceTile + QSize(8, 2 * fontMetrics().height()));
  tile->setCheckable(true);
  tile->setAutoExclusive(true);
  tile->setChecked(moment == chosen_);
  const auto label = [tile, isBefore, id = numberOf(stepAt(moment).id)](bool isChosen) {
    tile->setText((isChosen ? "● " : "○ ") + (isBefore ? tr("Before #%1") : tr("After #%1")).arg(id));
  };
  label(tile->isChecked());
  connect(tile, &QToolButton::toggled, this, label);
  connect(tile, &QToolButton::clicked, this, [this, moment] { showingFailure(this, [&] { choose(moment); }); });
  return tile;
}

void RestoreDialog::choose(Moment moment) {
  chosen_ = moment;
  const Step& step = stepAt(moment);
  question_->setText((moment == Moment::Before ? tr("Restore pipeline to before step #%1?")
                                               : tr("Restore pipeline to after step #%1?"))
                         .arg(numberOf(step.id)) +
                     "\n“" + toQt(shortened(step.heading(), 120)) + "”\n\n" +
                     tr("The later steps leave the current line, and are kept as a branch that you can return to. Undo "
                        "takes this restore back."));
  const Strings files = filesThatRestoringChanges(bridge_.history(), bridge_.timeline(), step, moment);
  files_->setPlainText(toQt(join(files, "\n")));
  files_->setMinimumHeight(fontMetrics().lineSpacing() * qMin(static_cast<int>(files.size()) + 1, 6));
  files_->setVisible(!files.empty());
  putsFilesBack_->setVisible(!files.empty());
}

QString RestoreDialog::text() const {
  return question_->text();
}

JsonValue RestoreDialog::parameters() const {
  return {{"entry_id", stepAt(chosen_).id}, {"when", wordFor(chosen_)}, {"files", putsFilesBack_->isChecked()}};
}

} // namespace pvmcp
