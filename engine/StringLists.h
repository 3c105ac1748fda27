#pragma once

#include <string>
#include <vector>

class vtkSMNamedPropertyIterator;
class vtkStringList;

/// Since ParaView 6.1, vtkStringList.h brings VTK's own copy of fmt, which cannot share a file with ours.
namespace pvmcp {

/// None for null.
std::vector<std::string> stringsIn(vtkStringList* list);
void selectNoProperties(vtkSMNamedPropertyIterator* iterator);

} // namespace pvmcp
