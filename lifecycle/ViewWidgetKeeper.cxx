#include "lifecycle/ViewWidgetKeeper.h"

#include <pqApplicationCore.h>
#include <pqCoreUtilities.h>
#include <pqServerManagerModel.h>
#include <pqView.h>
#include <vtkSMViewLayoutProxy.h>
#include <vtkSMViewProxy.h>

#include <QWidget>

namespace pvmcp {
namespace {

constexpr float kBeforeTheTab = 1;

pqServerManagerModel& items() {
  return *pqApplicationCore::instance()->getServerManagerModel();
}

void keep(vtkSMViewProxy* proxy) {
  if (auto* view = items().findItem<pqView*>(proxy); view && view->widget() && view->widget()->parent())
    view->widget()->setParent(pqCoreUtilities::mainWidget()); // Hidden, and in the same OpenGL context.
}

void keepThoseWithoutLayout(unsigned long, void*) {
  for (pqView* view : items().findItems<pqView*>())
    if (!vtkSMViewLayoutProxy::FindLayout(view->getViewProxy()))
      keep(view->getViewProxy());
}

} // namespace

ViewWidgetKeeper::ViewWidgetKeeper() {
  connect(&items(), &pqServerManagerModel::proxyAdded, this, &ViewWidgetKeeper::watch);
  connect(&items(), &pqServerManagerModel::preProxyRemoved, this, &ViewWidgetKeeper::release);
  for (pqProxy* item : items().findItems<pqProxy*>())
    watch(item);
}

void ViewWidgetKeeper::watch(pqProxy* item) {
  if (vtkSMProxy* layout = vtkSMViewLayoutProxy::SafeDownCast(item->getProxy()))
    layouts_.try_emplace(layout, layout, std::initializer_list<unsigned long>{vtkCommand::ConfigureEvent},
                         keepThoseWithoutLayout, kBeforeTheTab);
}

void ViewWidgetKeeper::release(pqProxy* item) {
  if (auto* layout = vtkSMViewLayoutProxy::SafeDownCast(item->getProxy())) {
    layouts_.erase(layout);
    for (vtkSMViewProxy* view : layout->GetViews())
      keep(view);
  } else if (auto* view = qobject_cast<pqView*>(item);
             view && view->widget() && view->widget()->parent() == pqCoreUtilities::mainWidget()) {
    delete view->widget();
  }
}

} // namespace pvmcp
