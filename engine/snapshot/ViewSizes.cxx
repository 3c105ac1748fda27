#include "engine/snapshot/ViewSizes.h"

#include "engine/Proxies.h"

#include <vtkSMProperty.h>
#include <vtkSMPropertyHelper.h>

namespace pvmcp {

ViewSizes::ViewSizes(const Host& host)
    : host_(host), registrations_([this](ProxyKind kind, vtkSMProxy* proxy) {
        if (kind == ProxyKind::View && proxy->GetProperty("ViewSize") && !views_.find(proxy))
          watch(proxy);
      }) {}

void ViewSizes::watch(vtkSMProxy* view) {
  ViewSize& sized = views_.add(view);
  const auto judge = [this, view, &sized](unsigned long, void*) {
    vtkSMProperty* size = view->GetProperty("ViewSize");
    const auto given = host_.sizeInWindow(view);
    sized.isChosen = given && !size->IsValueDefault() && elementsOf(size) != JsonValue(*given);
  };
  sized.observation.emplace(view->GetProperty("ViewSize"),
                            std::initializer_list<unsigned long>{vtkCommand::ModifiedEvent}, judge);
}

bool ViewSizes::isChosen(vtkSMProxy* view) {
  const ViewSize* sized = views_.find(view);
  return !host_.hasWindow() || (sized && sized->isChosen);
}

void ViewSizes::leaveToWindow(vtkSMProxy* view) {
  if (const auto given = host_.sizeInWindow(view); given && isChosen(view))
    vtkSMPropertyHelper(view, "ViewSize").Set(given->data(), 2);
}

} // namespace pvmcp
