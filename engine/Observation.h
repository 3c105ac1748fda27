#pragma once

#include <vtkCallbackCommand.h>
#include <vtkNew.h>
#include <vtkObject.h>
#include <vtkWeakPointer.h>

#include <functional>
#include <utility>

namespace pvmcp {

/// Listens to a VTK object for as long as both live.
class Observation {
public:
  using Listener = std::function<void(unsigned long event, void* data)>;

  Observation(vtkObject* subject, std::initializer_list<unsigned long> events, Listener listener, float priority = 0)
      : subject_(subject), listener_(std::move(listener)) {
    command_->SetClientData(this);
    command_->SetCallback([](vtkObject*, unsigned long event, void* self, void* data) {
      const Listener call = static_cast<Observation*>(self)->listener_; // It may end this observation.
      call(event, data);
    });
    for (const unsigned long event : events)
      subject->AddObserver(event, command_, priority);
  }

  ~Observation() {
    command_->SetCallback(nullptr);
    if (subject_)
      subject_->RemoveObserver(command_);
  }

  Observation(const Observation&) = delete;
  Observation& operator=(const Observation&) = delete;

  vtkObject* subject() const { return subject_; }

private:
  vtkWeakPointer<vtkObject> subject_;
  vtkNew<vtkCallbackCommand> command_;
  Listener listener_;
};

} // namespace pvmcp
