#include "engine/render/Marking.h"

#include "engine/Proxies.h"

#include <vtkActor.h>
#include <vtkCamera.h>
#include <vtkCellArray.h>
#include <vtkPolyData.h>
#include <vtkPolyDataMapper.h>
#include <vtkProperty.h>
#include <vtkRenderWindow.h>
#include <vtkRenderer.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMRenderViewProxy.h>
#include <vtkTextActor.h>
#include <vtkTextProperty.h>
#include <vtkWeakPointer.h>

namespace pvmcp {
namespace {

constexpr Point kMarkColor{0.84, 0, 0.49};
constexpr Point kOutlineColor{0.6, 0.6, 0.6};

void addActor(vtkRenderer* renderer, const Shapes& shapes, const Point& color, float width) {
  vtkNew<vtkPoints> points;
  vtkNew<vtkCellArray> cells;
  for (std::size_t i = 0; i < shapes.points.size(); ++i) {
    if (i % shapes.corners == 0)
      cells->InsertNextCell(static_cast<int>(shapes.corners));
    cells->InsertCellPoint(points->InsertNextPoint(shapes.points[i].data()));
  }
  vtkNew<vtkPolyData> data;
  data->SetPoints(points);
  shapes.corners == 1 ? data->SetVerts(cells) : shapes.corners == 2 ? data->SetLines(cells) : data->SetPolys(cells);
  vtkNew<vtkPolyDataMapper> mapper;
  mapper->SetInputData(data);
  vtkNew<vtkActor> actor;
  actor->SetMapper(mapper);
  vtkProperty* look = actor->GetProperty();
  look->SetColor(color[0], color[1], color[2]);
  look->SetRepresentationToWireframe(); // A filled surface would vanish when it is seen edge-on.
  look->LightingOff();
  look->SetLineWidth(width);
  look->SetPointSize(shapes.points.size() == 1 ? 4 * width : width);
  renderer->AddActor(actor);
}

/// A layer above the view, so that a place inside the model shows too.
class Marking {
public:
  Marking(Host& host, vtkSMRenderViewProxy* view) : host_(host), view_(view) {
    layer->SetLayer(view->GetRenderWindow()->GetNumberOfLayers() - 1);
    layer->InteractiveOff();
    observer_ = view->GetRenderWindow()->AddObserver(vtkCommand::StartEvent, this, &Marking::followCamera);
    view->GetRenderWindow()->AddRenderer(layer);
  }

  ~Marking() {
    if (!view_)
      return;
    view_->GetRenderWindow()->RemoveObserver(observer_);
    view_->GetRenderWindow()->RemoveRenderer(layer);
    if (const std::vector<Named> keepers = registered(ProxyKind::TimeKeeper); !keepers.empty())
      showAt(numberIn(keepers[0].proxy, "Time"));
  }

  void showAt(double time) {
    const Host::Scope editing = host_.beginEditing();
    vtkSMPropertyHelper(view_, "ViewTime").Set(time);
    view_->UpdateVTKObjects();
    view_->StillRender();
  }

  vtkNew<vtkRenderer> layer;

private:
  void followCamera() {
    layer->GetActiveCamera()->DeepCopy(view_->GetActiveCamera());
    layer->GetActiveCamera()->Modified();
    layer->ResetCameraClippingRange();
  }

  Host& host_;
  vtkWeakPointer<vtkSMRenderViewProxy> view_;
  unsigned long observer_ = 0;
};

vtkSMRenderViewProxy* viewToMark(const Host& host) {
  std::vector<Named> views = registered(ProxyKind::View);
  views.insert(views.begin(), {"", active("ActiveView").proxy});
  for (const Named& one : views)
    if (auto* view = vtkSMRenderViewProxy::SafeDownCast(one.proxy); view && host.isOnScreen(view))
      return view;
  throw std::invalid_argument("no render view is on screen");
}

} // namespace

Host::Scope markInView(Host& host, const Sketch& sketch, const std::string& label, std::optional<double> time) {
  vtkSMRenderViewProxy* view = viewToMark(host);
  const auto marking = std::make_shared<Marking>(host, view);
  addActor(marking->layer, sketch.outline, kOutlineColor, 1);
  for (const Shapes& shapes : sketch.marks)
    addActor(marking->layer, shapes, kMarkColor, 4);
  vtkNew<vtkTextActor> text;
  text->SetInput(label.c_str());
  text->SetPosition(8, 8);
  text->GetTextProperty()->SetFontSize(14);
  text->GetTextProperty()->SetBackgroundColor(kMarkColor.data());
  text->GetTextProperty()->SetBackgroundOpacity(1);
  marking->layer->AddViewProp(text);
  const std::vector<vtkSMProxy*> shown = proxiesIn(view, "Representations");
  if (!anyOf(shown, [](vtkSMProxy* one) { return inputOf(one).proxy && numberIn(one, "Visibility") != 0; }))
    view->ResetCamera(std::array(sketch.bounds).data());
  marking->showAt(time.value_or(numberIn(view, "ViewTime")));
  return marking;
}

} // namespace pvmcp
