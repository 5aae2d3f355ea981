#include "Input/DescribedData.h"

#include "Input/DescribedArrays.h"
#include "Input/VtkStorage.h"

#include <vtkAppendFilter.h>
#include <vtkCellData.h>
#include <vtkDataAssembly.h>
#include <vtkDataObjectTreeIterator.h>
#include <vtkHyperTreeGrid.h>
#include <vtkHyperTreeGridToUnstructuredGrid.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkMatrix3x3.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkPartitionedDataSet.h>
#include <vtkPartitionedDataSetCollection.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkRectilinearGrid.h>
#include <vtkStringArray.h>
#include <vtkStructuredGrid.h>
#include <vtkUnstructuredGrid.h>

#include <algorithm>
#include <cmath>

namespace gyre {
namespace {

template <class Tree>
const char* NameOfChild(Tree* tree, unsigned child) {
  return tree->HasMetaData(child) ? tree->GetMetaData(child)->Get(vtkCompositeDataSet::NAME()) : nullptr;
}

template <class Path>
void CollectPaths(vtkDataAssembly* assembly, int node, const Path& path,
                  std::map<unsigned, std::vector<Path>>& pathsOf) {
  for (const unsigned index : assembly->GetDataSetIndices(node, false)) {
    pathsOf[index].push_back(path);
  }
  for (const int child : assembly->GetChildNodes(node, false)) {
    Path longer = path;
    longer.push_back(assembly->GetAttributeOrDefault(child, "label", assembly->GetNodeName(child)));
    CollectPaths(assembly, child, longer, pathsOf);
  }
}

/// The latest modification of the data, or of any collection or dataset within it. A dataset's own GetMTime()
/// would take in its fields, which may change freely.
std::uint64_t StampOf(vtkDataObject* data) {
  vtkMTimeType latest = data != nullptr ? data->vtkObject::GetMTime() : 0;
  if (auto* composite = vtkCompositeDataSet::SafeDownCast(data)) {
    const auto nodes = vtk::TakeSmartPointer(composite->NewIterator());
    if (auto* tree = vtkDataObjectTreeIterator::SafeDownCast(nodes)) {
      tree->VisitOnlyLeavesOff();
    }
    for (nodes->InitTraversal(); nodes->IsDoneWithTraversal() == 0; nodes->GoToNextItem()) {
      latest = std::max(latest, nodes->GetCurrentDataObject()->vtkObject::GetMTime());
    }
  }
  return latest;
}

vtkSmartPointer<vtkDataObject> WithoutTrees(vtkDataObject* leaf) {
  auto* trees = vtkHyperTreeGrid::SafeDownCast(leaf);
  if (trees == nullptr) {
    return leaf;
  }
  if (trees->GetNumberOfLeaves() == 0) {
    return vtkSmartPointer<vtkUnstructuredGrid>::New();
  }
  vtkNew<vtkHyperTreeGridToUnstructuredGrid> convert;
  convert->SetInputData(trees);
  convert->Update();
  convert->GetOutput()->GetFieldData()->PassData(trees->GetFieldData());
  return convert->GetOutput();
}

} // namespace

DescribedData::DescribedData(vtkDataObject* object, vtkDataObject* original) : object_(object) {
  if (auto* composite = vtkCompositeDataSet::SafeDownCast(object)) {
    AddGroups(object, {-1, nullptr}, {});
    const auto leaves = vtk::TakeSmartPointer(composite->NewIterator());
    for (leaves->InitTraversal(); leaves->IsDoneWithTraversal() == 0; leaves->GoToNextItem()) {
      // One dataset may stand in several places, which come in order.
      vtkDataObject* leaf = leaves->GetCurrentDataObject();
      const auto place = places_.lower_bound(leaf);
      const bool isPlaced = place != places_.end() && place->first == leaf;
      AddLeaf(leaf, isPlaced ? places_.extract(place).mapped() : Place{0, nullptr},
              leaves->GetCurrentFlatIndex());
    }
  } else {
    AddLeaf(object, {-1, nullptr}, 0);
  }
  auto arrays = arrays_.begin();
  for (GyreBlock& block : blocks_) {
    block.arrays = arrays->data();
    block.array_count = static_cast<int32_t>((arrays++)->size());
  }
  vtkInformation* stamp = object->GetInformation();
  const bool hasTime = stamp->Has(vtkDataObject::DATA_TIME_STEP()) != 0;
  data_ = {blocks_.data(), static_cast<int32_t>(blocks_.size()), GYRE_KEEPS_NOTHING,
           hasTime ? stamp->Get(vtkDataObject::DATA_TIME_STEP()) : NAN, StampOf(original)};
}

GyreArray DescribedData::DescribeTexts(Path texts, const char* name, GyrePlace place) {
  const Path& kept = texts_.emplace_back(std::move(texts));
  return {name, kept.data(), nullptr, nullptr, static_cast<int64_t>(kept.size()), 0, 1, GYRE_TEXT, place, 0};
}

std::vector<GyreArray>& DescribedData::AddBlock(vtkDataObject* node, const Place& place, unsigned id) {
  blocks_.push_back({place.name, nullptr, 0, GYRE_GROUP, place.parent, static_cast<int32_t>(id), {}});
  std::vector<GyreArray>& arrays = arrays_.emplace_back();
  for (const char* const* name = gyre_field_arrays(); *name != nullptr && node->GetFieldData() != nullptr;
       ++name) {
    vtkAbstractArray* array = node->GetFieldData()->GetAbstractArray(*name);
    if (auto* strings = vtkStringArray::SafeDownCast(array)) {
      Path texts;
      for (vtkIdType i = 0; i < strings->GetNumberOfValues(); ++i) {
        texts.push_back(strings->GetValue(i).c_str());
      }
      arrays.push_back(DescribeTexts(texts, *name, GYRE_FIELD_DATA));
    }
    AddArray(vtkDataArray::SafeDownCast(array), GYRE_FIELD_DATA, arrays);
  }
  return arrays;
}

void DescribedData::AddGroups(vtkDataObject* node, const Place& place, const std::vector<Path>& aliases) {
  if (vtkCompositeDataSet::SafeDownCast(node) == nullptr) {
    places_.emplace(node, place);
    return;
  }
  const auto self = static_cast<int>(blocks_.size());
  std::vector<GyreArray>& arrays = AddBlock(node, place, 0);
  for (const Path& alias : aliases) {
    arrays.push_back(DescribeTexts(alias, nullptr, GYRE_ALIAS));
  }
  if (auto* blocks = vtkMultiBlockDataSet::SafeDownCast(node)) {
    for (unsigned i = 0; i < blocks->GetNumberOfBlocks(); ++i) {
      AddGroups(blocks->GetBlock(i), {self, NameOfChild(blocks, i)}, {});
    }
  } else if (auto* sets = vtkPartitionedDataSetCollection::SafeDownCast(node)) {
    std::map<unsigned, std::vector<Path>> pathsOf;
    if (vtkDataAssembly* assembly = sets->GetDataAssembly()) {
      CollectPaths<Path>(assembly, vtkDataAssembly::GetRootNode(), {}, pathsOf);
    }
    for (unsigned i = 0; i < sets->GetNumberOfPartitionedDataSets(); ++i) {
      AddGroups(sets->GetPartitionedDataSet(i), {self, NameOfChild(sets, i)}, pathsOf[i]);
    }
  } else if (auto* pieces = vtkPartitionedDataSet::SafeDownCast(node)) {
    for (unsigned i = 0; i < pieces->GetNumberOfPartitions(); ++i) {
      AddGroups(pieces->GetPartitionAsDataObject(i), {self, nullptr}, {});
    }
  }
}

void DescribedData::AddLeaf(vtkDataObject* leaf, const Place& place, unsigned id) {
  vtkDataObject* own = leaves_.emplace_back(WithoutTrees(leaf));
  std::vector<GyreArray>& arrays = AddBlock(own, place, id);
  if (auto* data = vtkDataSet::SafeDownCast(own)) {
    AddGeometry(data, arrays);
    AddAttributes(data->GetPointData(), GYRE_POINT_DATA, arrays);
    AddAttributes(data->GetCellData(), GYRE_CELL_DATA, arrays);
  }
}

void DescribedData::AddGeometry(vtkDataSet* data, std::vector<GyreArray>& arrays) {
  GyreBlock& block = blocks_.back();
  const auto takeExtent = [&](GyreKind kind, const int* extent) {
    block.kind = kind;
    std::copy_n(extent, 6, block.lattice.extent);
  };
  if (auto* grid = vtkUnstructuredGrid::SafeDownCast(data)) {
    block.kind = GYRE_UNSTRUCTURED;
    AddLists(grid->GetCells(), GYRE_CELL_OFFSETS, arrays);
    AddTypesAndFaces(grid, arrays);
  } else if (auto* surface = vtkPolyData::SafeDownCast(data)) {
    block.kind = GYRE_POLY_DATA;
    AddLists(surface->GetVerts(), GYRE_VERTEX_OFFSETS, arrays);
    AddLists(surface->GetLines(), GYRE_LINE_OFFSETS, arrays);
    AddLists(surface->GetPolys(), GYRE_POLYGON_OFFSETS, arrays);
    AddLists(surface->GetStrips(), GYRE_STRIP_OFFSETS, arrays);
  } else if (auto* curvilinear = vtkStructuredGrid::SafeDownCast(data)) {
    takeExtent(GYRE_CURVILINEAR, curvilinear->GetExtent());
  } else if (auto* rectilinear = vtkRectilinearGrid::SafeDownCast(data)) {
    takeExtent(GYRE_RECTILINEAR, rectilinear->GetExtent());
    AddArray(rectilinear->GetXCoordinates(), GYRE_X_COORDINATES, arrays);
    AddArray(rectilinear->GetYCoordinates(), GYRE_Y_COORDINATES, arrays);
    AddArray(rectilinear->GetZCoordinates(), GYRE_Z_COORDINATES, arrays);
  } else if (auto* image = vtkImageData::SafeDownCast(data)) {
    takeExtent(GYRE_IMAGE, image->GetExtent());
    image->GetOrigin(block.lattice.origin);
    image->GetSpacing(block.lattice.spacing);
    std::copy_n(image->GetDirectionMatrix()->GetData(), 9, block.lattice.direction);
  } else {
    vtkNew<vtkAppendFilter> convert;
    convert->AddInputData(data);
    convert->Update();
    converted_.emplace_back(convert->GetOutput());
    AddGeometry(convert->GetOutput(), arrays);
    return;
  }
  if (auto* stored = vtkPointSet::SafeDownCast(data); stored != nullptr && stored->GetPoints() != nullptr) {
    AddArray(stored->GetPoints()->GetData(), GYRE_POINTS, arrays, stored->GetPoints());
  }
}

} // namespace gyre
