#include "Input/Mesh/Blocks.h"

#include "Core/Exec/Error.h"
#include "Core/Exec/Launch/HostThreads.h"
#include "Input/ArrayColumns.h"
#include "Input/Mesh/CellTypes.h"
#include "Input/Mesh/VtkStorage.h"
#include "Mesh/MeshInput.h"

#include <vtkAppendFilter.h>
#include <vtkCellData.h>
#include <vtkCompositeDataIterator.h>
#include <vtkDataAssembly.h>
#include <vtkHyperTreeGrid.h>
#include <vtkHyperTreeGridToUnstructuredGrid.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkPartitionedDataSet.h>
#include <vtkPartitionedDataSetCollection.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkRectilinearGrid.h>
#include <vtkStructuredGrid.h>

#include <map>

namespace gyre {
namespace {

/// A dataset's place in a composite input.
struct Lineage {
  Names names;
  std::vector<Names> aliases;
  std::vector<vtkFieldData*> fieldData;
};

Lineage WithNameFrom(Lineage lineage, vtkInformation* metadata) {
  if (metadata != nullptr && metadata->Has(vtkCompositeDataSet::NAME()) != 0) {
    lineage.names.emplace_back(metadata->Get(vtkCompositeDataSet::NAME()));
  }
  return lineage;
}

void CollectPaths(vtkDataAssembly* assembly, int node, const Names& path,
                  std::map<unsigned, std::vector<Names>>& pathsOf) {
  for (const unsigned index : assembly->GetDataSetIndices(node, false)) {
    pathsOf[index].push_back(path);
  }
  for (const int child : assembly->GetChildNodes(node, false)) {
    Names longer = path;
    longer.emplace_back(assembly->GetAttributeOrDefault(child, "label", assembly->GetNodeName(child)));
    CollectPaths(assembly, child, longer, pathsOf);
  }
}

void CollectLineages(vtkDataObject* node, Lineage lineage, std::map<vtkDataObject*, Lineage>& lineageOf) {
  if (node != nullptr && node->GetFieldData() != nullptr) {
    lineage.fieldData.insert(lineage.fieldData.begin(), node->GetFieldData());
  }
  if (auto* blocks = vtkMultiBlockDataSet::SafeDownCast(node)) {
    for (unsigned i = 0; i < blocks->GetNumberOfBlocks(); ++i) {
      CollectLineages(blocks->GetBlock(i),
                      WithNameFrom(lineage, blocks->HasMetaData(i) ? blocks->GetMetaData(i) : nullptr),
                      lineageOf);
    }
  } else if (auto* sets = vtkPartitionedDataSetCollection::SafeDownCast(node)) {
    std::map<unsigned, std::vector<Names>> pathsOf;
    if (vtkDataAssembly* assembly = sets->GetDataAssembly()) {
      CollectPaths(assembly, vtkDataAssembly::GetRootNode(), {}, pathsOf);
    }
    for (unsigned i = 0; i < sets->GetNumberOfPartitionedDataSets(); ++i) {
      lineage.aliases = pathsOf[i];
      CollectLineages(sets->GetPartitionedDataSet(i),
                      WithNameFrom(lineage, sets->HasMetaData(i) ? sets->GetMetaData(i) : nullptr),
                      lineageOf);
    }
  } else if (auto* pieces = vtkPartitionedDataSet::SafeDownCast(node)) {
    for (unsigned i = 0; i < pieces->GetNumberOfPartitions(); ++i) {
      CollectLineages(pieces->GetPartitionAsDataObject(i), lineage, lineageOf);
    }
  } else {
    lineageOf[node] = std::move(lineage);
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

/// Null for what is neither a dataset nor a hyper tree grid.
vtkSmartPointer<vtkDataSet> AsDataSet(vtkDataObject* leaf) {
  auto* trees = vtkHyperTreeGrid::SafeDownCast(leaf);
  if (trees == nullptr || trees->GetNumberOfLeaves() == 0) {
    return vtkDataSet::SafeDownCast(leaf);
  }
  vtkNew<vtkHyperTreeGridToUnstructuredGrid> convert;
  convert->SetInputData(trees);
  convert->Update();
  convert->GetOutput()->GetFieldData()->PassData(trees->GetFieldData());
  return vtkDataSet::SafeDownCast(convert->GetOutput());
}

vtkSmartPointer<vtkDataSet> ReadableGeometry(vtkDataSet* data) {
  for (const char* known :
       {"vtkUnstructuredGrid", "vtkPolyData", "vtkStructuredGrid", "vtkRectilinearGrid", "vtkImageData"}) {
    if (data->IsA(known) != 0) {
      return data;
    }
  }
  vtkNew<vtkAppendFilter> convert;
  convert->AddInputData(data);
  convert->Update();
  return convert->GetOutput();
}

int HighestCellDimension(vtkUnstructuredGrid* grid) {
  vtkDataArray* types = CellTypesOf(grid);
  if (types == nullptr) {
    return kNone;
  }
  HostColumn<std::uint8_t> codes;
  AppendLookedUp(codes, types, types->GetNumberOfTuples(), ShapeCodes());
  constexpr std::size_t kChunk = 65536;
  std::vector<Shape> highest(DivideRoundingUp(codes.Rows(), kChunk) + 1, Shape::Empty);
  RunChunks(codes.Rows(), kChunk, [&](std::size_t first, std::size_t last) {
    std::vector<std::uint8_t> chunk(last - first);
    codes.Read(first, chunk.size(), chunk.data());
    Shape shape = Shape::Empty;
    for (const std::uint8_t code : chunk) {
      shape = std::max(shape, ShapeOfCode(code));
    }
    highest[first / kChunk] = shape;
  });
  return DimensionOf(*std::max_element(highest.begin(), highest.end()));
}

} // namespace

vtkDataSetAttributes* AttributesOf(vtkDataSet* data, Location location) {
  return data->GetAttributes(location == Location::Points ? vtkDataObject::POINT : vtkDataObject::CELL);
}

std::string PathOf(const Names& names) {
  std::string path;
  for (const std::string& name : names) {
    path += "/" + name;
  }
  return path;
}

std::string Block::Label() const {
  if (flatIndex == 0) {
    return "the input";
  }
  return names.empty() ? Text("block ", flatIndex) : Text("block '", names.back(), "'");
}

vtkAbstractArray* Block::FindFieldArray(const char* name) const {
  for (vtkFieldData* arrays : fieldData) {
    if (vtkAbstractArray* array = arrays->GetAbstractArray(name)) {
      return array;
    }
  }
  return nullptr;
}

bool Block::IsZone() const {
  return (cellFlags & flag::kZone) != 0;
}

int Block::Dimension() const {
  if (auto* grid = vtkUnstructuredGrid::SafeDownCast(geometry)) {
    return HighestCellDimension(grid);
  }
  if (auto* surface = vtkPolyData::SafeDownCast(geometry)) {
    if (surface->GetNumberOfPolys() + surface->GetNumberOfStrips() > 0) {
      return 2;
    }
    return surface->GetNumberOfLines() > 0 ? 1 : 0;
  }
  const int* extent = geometry->GetInformation()->Get(vtkDataObject::DATA_EXTENT());
  return (extent[1] > extent[0] ? 1 : 0) + (extent[3] > extent[2] ? 1 : 0) + (extent[5] > extent[4] ? 1 : 0);
}

Storage StorageOf(const Block& block) {
  if (block.geometry->IsA("vtkStructuredGrid") != 0) {
    return Storage::Curvilinear;
  }
  return block.geometry->IsA("vtkPointSet") != 0 ? Storage::Listed : Storage::Implicit;
}

std::vector<Block> ListBlocks(vtkDataObject* input) {
  std::map<vtkDataObject*, Lineage> lineageOf;
  CollectLineages(input, {}, lineageOf);
  std::vector<Block> blocks;
  double points = 0;
  double cells = 0;
  const auto add = [&](vtkDataObject* leaf, unsigned flatIndex) {
    const vtkSmartPointer<vtkDataSet> data = AsDataSet(leaf);
    if (data != nullptr && data->GetNumberOfPoints() > 0) {
      CheckedIndex(points += static_cast<double>(data->GetNumberOfPoints()), "points");
      CheckedIndex(cells += static_cast<double>(data->GetNumberOfCells()), "cells");
      const Lineage& lineage = lineageOf[leaf];
      Block& block = blocks.emplace_back();
      block.data = data;
      block.geometry = ReadableGeometry(data);
      block.flatIndex = flatIndex;
      block.names = lineage.names;
      block.aliases = lineage.aliases;
      block.fieldData = lineage.fieldData.empty() ? std::vector{data->GetFieldData(), input->GetFieldData()}
                                                  : lineage.fieldData;
      block.label.key = block.names.empty() ? Text(flatIndex) : PathOf(block.names);
    }
  };
  if (auto* composite = vtkCompositeDataSet::SafeDownCast(input)) {
    const auto leaves = vtk::TakeSmartPointer(composite->NewIterator());
    for (leaves->InitTraversal(); leaves->IsDoneWithTraversal() == 0; leaves->GoToNextItem()) {
      add(leaves->GetCurrentDataObject(), leaves->GetCurrentFlatIndex());
    }
  } else {
    add(input, 0);
  }
  return blocks;
}

void NumberBlocks(std::vector<Block>& blocks) {
  std::stable_sort(blocks.begin(), blocks.end(),
                   [](const Block& a, const Block& b) { return StorageOf(a) < StorageOf(b); });
  Index points = 0;
  Index cells = 0;
  for (Block& block : blocks) {
    block.firstPoint = std::exchange(points, points + static_cast<Index>(block.Count(Location::Points)));
    block.firstCell = std::exchange(cells, cells + static_cast<Index>(block.Count(Location::Cells)));
  }
}

vtkSmartPointer<vtkDataObject> NewOutputFor(vtkDataObject* input) {
  return vtk::TakeSmartPointer(input->IsA("vtkHyperTreeGrid") != 0 ? vtkUnstructuredGrid::New()
                                                                   : input->NewInstance());
}

std::vector<vtkDataSet*> PassInput(vtkDataObject* input, vtkDataObject* output,
                                   const std::vector<Block>& blocks) {
  std::map<unsigned, vtkDataObject*> copies;
  const auto pass = [&](vtkDataObject* leaf, unsigned flatIndex, vtkDataObject* copy) {
    copies[flatIndex] = copy;
    if (leaf->IsA("vtkHyperTreeGrid") == 0) {
      copy->ShallowCopy(leaf);
      return;
    }
    const auto isOfLeaf = [&](const Block& block) { return block.flatIndex == flatIndex; };
    const auto block = std::find_if(blocks.begin(), blocks.end(), isOfLeaf);
    if (const vtkSmartPointer<vtkDataSet> cells = block != blocks.end() ? block->geometry : AsDataSet(leaf)) {
      copy->ShallowCopy(cells);
    }
  };
  if (auto* composite = vtkCompositeDataSet::SafeDownCast(input)) {
    auto* tree = vtkCompositeDataSet::SafeDownCast(output);
    tree->CopyStructure(composite);
    PassFieldData(composite, tree);
    const auto leaves = vtk::TakeSmartPointer(composite->NewIterator());
    for (leaves->InitTraversal(); leaves->IsDoneWithTraversal() == 0; leaves->GoToNextItem()) {
      const vtkSmartPointer<vtkDataObject> copy = NewOutputFor(leaves->GetCurrentDataObject());
      pass(leaves->GetCurrentDataObject(), leaves->GetCurrentFlatIndex(), copy);
      tree->SetDataSet(leaves, copy);
    }
  } else {
    pass(input, 0, output);
  }
  std::vector<vtkDataSet*> ofBlocks(blocks.size());
  std::transform(blocks.begin(), blocks.end(), ofBlocks.begin(), [&](const Block& block) {
    return block.flatIndex == Block::kAdded ? block.data : vtkDataSet::SafeDownCast(copies[block.flatIndex]);
  });
  return ofBlocks;
}

} // namespace gyre
