#pragma once

#include <QObject>

#include <string>
#include <vector>

namespace pvmcp {

/// While it lives, each modal dialog that opens is declined at once, and what it said is noted.
class DialogDecliner : public QObject {
public:
  explicit DialogDecliner(std::vector<std::string>& declined);

protected:
  bool eventFilter(QObject* receiver, QEvent* event) override;

private:
  std::vector<std::string>& declined_;
};

} // namespace pvmcp
