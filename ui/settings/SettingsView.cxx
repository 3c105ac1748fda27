
#include "bridge/wire/ClientRegistration.h"
#include "ui/BridgeModel.h"
#include "ui/Panel.h"
#include "ui/widgets/Widgets.h"

#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QSpinBox>
#include <QToolTip>
#include <QWidget>

namespace pvmcp {
namespace {

/// The settings, each saved as it is changed.
class SettingsView : public QWidget {
public:
  explicit SettingsView(BridgeModel& bridge, QWidget* parent = nullptr)
      : QWidget(parent), bridge_(bridge), form_(new QFormLayout(this)) {
    setObjectName("Settings");
    form_->setContentsMargins(4, 0, 0, 4);
    form_->setVerticalSpacing(3);
    form_->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    addConnection();
    form_->addRow(makeSwitch("AgentsMayRestore", tr("Let agents restore, undo and redo"), &Settings::agentsMayRestore));
    form_->addRow(makeSwitch("JudgePictures", tr("Tell agents of faults in pictures"), &Settings::judgesPictures));
    form_->addRow(tr("S&napshots:"), makeChoice("Snapshots", {tr("native (exact)"), tr("smstate (slow)"), tr("off")},
                                                &Settings::snapshots));
    form_->addRow(tr("&Keep history:"),
                  makeNumber("RetentionDays", 36500, tr(" days"), tr("for ever"), &Settings::retentionDays));
    form_->addRow(tr("&Up to:"),
                  makeNumber("RetentionSize", 1'000'000, tr(" MB"), tr("any size"), &Settings::retentionMegabytes));
    form_->addRow(tr("&File versions:"),
                  makeNumber("FileVersions", 1000, tr(" for each file"), tr("off"), &Settings::fileVersions));
    form_->addRow(makeCopyButton());
  }

private:
  void addConnection() {
    QWidget* host = makeText("Host", &Settings::host);
    QWidget* port = makeNumber("Port", 65535, {}, tr("any"), &Settings::port);
    auto* token = qobject_cast<QLineEdit*>(makeText("Token", &Settings::token));
    token->setEchoMode(QLineEdit::PasswordEchoOnEdit);
    token->setPlaceholderText(tr("random"));
    token->setToolTip(tr("Empty: only your own programs on this machine get in. Set: every client must give it."));
    form_->addRow(tr("&Host:"), host);
    form_->addRow(tr("&Port:"), port);
    form_->addRow(tr("&Token:"), token);
    form_->addRow(makeSwitch("Autostart", tr("Start with ParaView"), &Settings::autostart));
    QPushButton* startStop = pushButton(tr("Start Listening"), "StartStop", [this] {
      bridge_.controller().socket() ? bridge_.controller().stop() : bridge_.controller().start();
    });
    form_->addRow(startStop);
    connect(&bridge_, &BridgeModel::statusChanged, this, [=] {
      startStop->setText(bridge_.controller().socket() ? tr("Stop Listening") : tr("Start Listening"));
      for (QWidget* widget : std::initializer_list<QWidget*>{host, port, token})
        widget->setEnabled(bridge_.controller().socket() == nullptr);
    });
  }

  QWidget* makeText(const char* name, std::string Settings::*field) {
    auto* edit = new QLineEdit(toQt(bridge_.controller().settings().*field));
    edit->setObjectName(name);
    connect(edit, &QLineEdit::textEdited, this, [this, field](const QString& text) {
      bridge_.changeSettings([&](Settings& s) { s.*field = text.trimmed().toStdString(); });
    });
    return edit;
  }

  QWidget* makeSwitch(const char* name, const QString& text, bool Settings::*field) {
    auto* box = new QCheckBox(text);
    box->setObjectName(name);
    box->setChecked(bridge_.controller().settings().*field);
    connect(box, &QCheckBox::toggled, this,
            [this, field](bool on) { bridge_.changeSettings([&](Settings& s) { s.*field = on; }); });
    return box;
  }

  /// With a text for each of the enum's values, in their order.
  template <typename Enum>
  QWidget* makeChoice(const char* name, const QStringList& texts, Enum Settings::*field) {
    auto* box = new QComboBox;
    box->setObjectName(name);
    box->addItems(texts);
    box->setCurrentIndex(numberOf(bridge_.controller().settings().*field));
    connect(box, qOverload<int>(&QComboBox::currentIndexChanged), this, [this, field](int index) {
      bridge_.changeSettings([&](Settings& s) { s.*field = static_cast<Enum>(index); });
    });
    return box;
  }

  template <typename Number>
  QWidget* makeNumber(const char* name, int most, const QString& unit, const QString& zero, Number Settings::*field) {
    auto* box = new QSpinBox;
    box->setObjectName(name);
    box->setRange(0, most);
    box->setSuffix(unit);
    box->setSpecialValueText(zero);
    box->setKeyboardTracking(false);
    box->setValue(static_cast<int>(bridge_.controller().settings().*field));
    connect(box, qOverload<int>(&QSpinBox::valueChanged), this,
            [this, field](int value) { bridge_.changeSettings([&](Settings& s) { s.*field = value; }); });
    return box;
  }

  QWidget* makeCopyButton() {
    auto* button = new QPushButton(tr("Copy Client Set-up"));
    button->setObjectName("CopySetup");
    auto* menu = new QMenu(button);
    const auto copy = [button](const std::string& text, const QString& advice) {
      QApplication::clipboard()->setText(toQt(text));
      QToolTip::showText(button->mapToGlobal(QPoint()), advice);
    };
    for (const McpClient& client : mcpClients())
      menu->addAction(toQt(client.name), this, [copy, client] {
        copy(withRegistration(client, BridgeModel::registration()),
             tr("Copied. It belongs in %1.").arg(toQt(client.file.string())));
      });
    menu->addSeparator();
    menu->addAction(tr("The Token"), this, [this, copy] {
      copy(bridge_.controller().token(), tr("Copied. It belongs in PARAVIEW_AUTH_TOKEN."));
    });
    button->setMenu(menu);
    return button;
  }

  BridgeModel& bridge_;
  QFormLayout* form_;
};

} // namespace

QWidget* makeSettingsView(BridgeModel& bridge) {
  return new SettingsView(bridge);
}

} // namespace pvmcp
