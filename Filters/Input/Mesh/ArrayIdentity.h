#pragma once

#include "Runtime/MeshIdentity.h"

class vtkDataArray;
class vtkDataObject;
class vtkObject;

/// VTK's arrays and modification times, as parts of a MeshIdentity.
namespace gyre {

/// The array may be null.
void IdentifyArray(MeshIdentity& identity, MeshIdentity::Part part, vtkDataArray* array);
/// An object that users mark as modified after editing its arrays in place.
void StampOwner(MeshIdentity& identity, vtkObject* owner);
/// The data, and every collection and dataset within it.
void StampOwners(MeshIdentity& identity, vtkDataObject* data);

} // namespace gyre
