#pragma once

class vtkSMNamedPropertyIterator;

/// Since ParaView 6.1, vtkStringList.h brings VTK's own copy of fmt, which cannot share a file with ours.
namespace pvmcp {

void selectNoProperties(vtkSMNamedPropertyIterator* iterator);

} // namespace pvmcp
