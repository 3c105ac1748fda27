#include "engine/StringLists.h"

#include <vtkNew.h>
#include <vtkSMNamedPropertyIterator.h>
#include <vtkStringList.h>

namespace pvmcp {

std::vector<std::string> stringsIn(vtkStringList* list) {
  std::vector<std::string> all;
  for (int i = 0; list && i < list->GetNumberOfStrings(); ++i)
    all.emplace_back(list->GetString(i));
  return all;
}

void selectNoProperties(vtkSMNamedPropertyIterator* iterator) {
  iterator->SetPropertyNames(vtkNew<vtkStringList>());
}

} // namespace pvmcp
