#include "engine/StringLists.h"

#include <vtkNew.h>
#include <vtkSMNamedPropertyIterator.h>
#include <vtkStringList.h>

namespace pvmcp {

void selectNoProperties(vtkSMNamedPropertyIterator* iterator) {
  iterator->SetPropertyNames(vtkNew<vtkStringList>());
}

} // namespace pvmcp
