#include "Output/VtkOutput.h"

#include "Input/VtkStorage.h"

#include <vtkCellArray.h>
#include <vtkCompositeDataIterator.h>
#include <vtkDataSetAttributes.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkPolyData.h>
#include <vtkRectilinearGrid.h>
#include <vtkStringArray.h>
#include <vtkUnstructuredGrid.h>

#include <cmath>

namespace gyre {
namespace {

/// Null for an array of the geometry.
vtkFieldData* ArraysAt(vtkDataObject* data, int place) {
  constexpr int kAssociations[] = {vtkDataObject::POINT, vtkDataObject::CELL, vtkDataObject::FIELD,
                                   vtkDataObject::ROW};
  return place <= GYRE_ROW_DATA ? data->GetAttributesAsFieldData(kAssociations[place]) : nullptr;
}

void ApplyArrays(const GyreBlock& block, vtkDataObject* target) {
  for (const GyreArray* array = block.arrays; array != block.arrays + block.array_count; ++array) {
    vtkFieldData* arrays = ArraysAt(target, array->place);
    if (arrays == nullptr) {
      continue;
    }
    int index = -1;
    if (array->type != GYRE_VOID) {
      index = arrays->AddArray(ToVtkArray(*array));
    } else if (array->name != nullptr) {
      arrays->RemoveArray(array->name);
    }
    for (int role = 0; array->roles >> role != 0; ++role) {
      if ((array->roles >> role & 1) != 0) {
        vtkDataSetAttributes::SafeDownCast(arrays)->SetActiveAttribute(index, role);
      }
    }
  }
}

void SetGeometry(const GyreBlock& block, vtkDataObject* output) {
  const ArrayAt arrayAt = [&](GyrePlace place) -> vtkSmartPointer<vtkDataArray> {
    for (int i = 0; i < block.array_count; ++i) {
      if (block.arrays[i].place == place) {
        return vtkDataArray::SafeDownCast(ToVtkArray(block.arrays[i]));
      }
    }
    return nullptr;
  };
  if (auto* stored = vtkPointSet::SafeDownCast(output)) {
    vtkNew<vtkPoints> points;
    points->SetData(arrayAt(GYRE_POINTS));
    stored->SetPoints(points);
  }
  if (auto* image = vtkImageData::SafeDownCast(output)) {
    GyreLattice lattice = block.lattice;
    image->SetExtent(lattice.extent);
    image->SetOrigin(lattice.origin);
    image->SetSpacing(lattice.spacing);
  } else if (auto* lines = vtkRectilinearGrid::SafeDownCast(output)) {
    GyreLattice lattice = block.lattice;
    lines->SetExtent(lattice.extent);
    lines->SetXCoordinates(arrayAt(GYRE_X_COORDINATES));
    lines->SetYCoordinates(arrayAt(GYRE_Y_COORDINATES));
    lines->SetZCoordinates(arrayAt(GYRE_Z_COORDINATES));
  } else if (auto* surface = vtkPolyData::SafeDownCast(output)) {
    surface->SetVerts(ListsAt(arrayAt, GYRE_VERTEX_OFFSETS));
    surface->SetLines(ListsAt(arrayAt, GYRE_LINE_OFFSETS));
    surface->SetPolys(ListsAt(arrayAt, GYRE_POLYGON_OFFSETS));
  } else if (auto* grid = vtkUnstructuredGrid::SafeDownCast(output)) {
    SetCells(arrayAt, grid);
  }
}

/// Copies the field data at every level of a tree to one of the same structure. A group of cases has each
/// case's path on an inner node.
void PassFieldData(vtkDataObject* from, vtkDataObject* to) {
  to->GetFieldData()->ShallowCopy(from->GetFieldData());
  auto* blocks = vtkMultiBlockDataSet::SafeDownCast(from);
  for (unsigned i = 0; blocks != nullptr && i < blocks->GetNumberOfBlocks(); ++i) {
    if (vtkDataObject* inner = vtkMultiBlockDataSet::SafeDownCast(to)->GetBlock(i)) {
      PassFieldData(blocks->GetBlock(i), inner);
    }
  }
}

/// Makes the output a shallow copy with datasets of its own, and adds to those.
void PassInput(const GyreData& data, const DescribedData& input, vtkDataObject* output) {
  auto* composite = vtkCompositeDataSet::SafeDownCast(input.Object());
  if (composite == nullptr) {
    output->ShallowCopy(input.Leaves()[0]);
  } else {
    auto* tree = vtkCompositeDataSet::SafeDownCast(output);
    tree->CopyStructure(composite);
    PassFieldData(composite, tree);
    const GyreBlock* block = data.blocks + data.block_count - input.Leaves().size();
    const auto place = vtk::TakeSmartPointer(composite->NewIterator());
    place->InitTraversal();
    for (vtkDataObject* leaf : input.Leaves()) {
      const vtkSmartPointer<vtkDataObject> copy = NewOutputFor(leaf);
      copy->ShallowCopy(leaf);
      ApplyArrays(*block++, copy);
      tree->SetDataSet(place, copy);
      place->GoToNextItem();
    }
  }
  ApplyArrays(data.blocks[0], output);
}

} // namespace

vtkSmartPointer<vtkAbstractArray> ToVtkArray(const GyreArray& array) {
  auto made = vtk::TakeSmartPointer(vtkAbstractArray::CreateArray(array.type));
  made->SetName(array.name);
  made->SetNumberOfComponents(array.components);
  if (auto* strings = vtkStringArray::SafeDownCast(made)) {
    for (int64_t i = 0; i < array.rows; ++i) {
      strings->InsertNextValue(static_cast<const char* const*>(array.values)[i]);
    }
  } else if (array.rows > 0) {
    if (gyre_retain(array.source) == 0) {
      throw std::bad_alloc();
    }
    made->SetVoidArray(const_cast<void*>(array.values), array.rows * array.components, 0,
                       vtkAbstractArray::VTK_DATA_ARRAY_USER_DEFINED);
    made->SetArrayFreeFunction(gyre_release);
  }
  return made;
}

vtkSmartPointer<vtkDataObject> NewOutputFor(vtkDataObject* input) {
  return vtk::TakeSmartPointer(input->IsA("vtkHyperTreeGrid") != 0 ? vtkUnstructuredGrid::New()
                                                                   : input->NewInstance());
}

void FillOutput(const GyreData& data, const DescribedData* input, vtkDataObject* output) {
  if (data.keeps == GYRE_KEEPS_INPUT) {
    PassInput(data, *input, output);
  } else if (data.block_count > 0) {
    SetGeometry(data.blocks[0], output);
    ApplyArrays(data.blocks[0], output);
  }
  if (data.keeps == GYRE_KEEPS_FIELD_DATA) {
    output->GetFieldData()->PassData(input->Object()->GetFieldData());
  }
  if (!std::isnan(data.time)) {
    output->GetInformation()->Set(vtkDataObject::DATA_TIME_STEP(), data.time);
  }
}

} // namespace gyre
