#pragma once

#include "Runtime/Interface/gyre.h"

#include <vector>

class vtkCellArray;
class vtkDataArray;
class vtkDataSetAttributes;
class vtkObject;

/// VTK's arrays, of any type and layout, as gyre.h describes them. A null one adds nothing.
namespace gyre {

/// `holder` is an object that users mark as modified after editing the array in place.
void AddArray(vtkDataArray* array, GyrePlace place, std::vector<GyreArray>& arrays,
              vtkObject* holder = nullptr);

/// The offsets, and the ids that they divide.
void AddLists(vtkCellArray* lists, GyrePlace offsets, std::vector<GyreArray>& arrays);

/// The numeric arrays, with their roles.
void AddAttributes(vtkDataSetAttributes* attributes, GyrePlace place, std::vector<GyreArray>& arrays);

} // namespace gyre
