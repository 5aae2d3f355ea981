#include "Input/Mesh/ArrayIdentity.h"

#include "Input/ArrayColumns.h"

#include <vtkCompositeDataSet.h>
#include <vtkDataArray.h>
#include <vtkDataObjectTreeIterator.h>
#include <vtkSmartPointer.h>

namespace gyre {
namespace {

/// An array that does not lie in one block is read as doubles.
HostColumn<std::uint8_t> BytesOf(vtkDataArray* array) {
  const int width = array->GetNumberOfComponents();
  const auto* values = static_cast<const std::uint8_t*>(ContiguousValues(array));
  HostColumn<std::uint8_t> bytes(width *
                                 (values != nullptr ? array->GetDataTypeSize() : int{sizeof(double)}));
  if (values != nullptr) {
    bytes.AppendInPlace(array->GetNumberOfTuples(), values);
    return bytes;
  }
  HostColumn<double> reals(width);
  AppendReals(reals, array, array->GetNumberOfTuples());
  bytes.Append(reals.Rows(), [reals](std::size_t first, std::size_t rows, std::uint8_t* out) {
    reals.Read(first, rows, reinterpret_cast<double*>(out));
  });
  return bytes;
}

} // namespace

void IdentifyArray(MeshIdentity& identity, MeshIdentity::Part part, vtkDataArray* array) {
  identity.AddNumber(part, array != nullptr ? array->GetDataType() : -1);
  if (array != nullptr) {
    StampOwner(identity, array);
    identity.AddBytes(part, BytesOf(array));
  }
}

void StampOwner(MeshIdentity& identity, vtkObject* owner) {
  // A dataset's own GetMTime() would take in its fields, which may change freely.
  identity.AddStamp(owner->vtkObject::GetMTime());
  identity.AddStamp(reinterpret_cast<std::uintptr_t>(owner));
}

void StampOwners(MeshIdentity& identity, vtkDataObject* data) {
  if (data != nullptr) {
    StampOwner(identity, data);
  }
  if (auto* composite = vtkCompositeDataSet::SafeDownCast(data)) {
    const auto nodes = vtk::TakeSmartPointer(composite->NewIterator());
    if (auto* tree = vtkDataObjectTreeIterator::SafeDownCast(nodes)) {
      tree->VisitOnlyLeavesOff();
    }
    for (nodes->InitTraversal(); nodes->IsDoneWithTraversal() == 0; nodes->GoToNextItem()) {
      StampOwner(identity, nodes->GetCurrentDataObject());
    }
  }
}

} // namespace gyre
