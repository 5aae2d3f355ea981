#pragma once

#include "Mesh/Boundary/BoundaryInput.h"

#include <vtkDataArray.h>
#include <vtkDataSet.h>
#include <vtkSmartPointer.h>

#include <string>
#include <vector>

namespace gyre {

vtkDataSetAttributes* AttributesOf(vtkDataSet* data, Location location);

/// Outermost first.
using Names = std::vector<std::string>;

std::string PathOf(const Names& names);

/// What is known of the patch that a block's boundary cells belong to.
struct PatchLabel {
  /// Blocks of one key are one patch, on all ranks.
  std::string key;
  std::string partnerKey;
  BoundaryKind kind = BoundaryKind::Unknown;
  /// The boundary condition of the filter's field.
  BoundaryCondition condition = BoundaryCondition::Unknown;
  bool isSecondary = false;
  bool isFromUser = false;
};

/// One dataset of a filter's input that has points.
struct Block {
  /// The flat index of a block that was read from the input's case, and is not in the input.
  static constexpr unsigned kAdded = ~0U;

  vtkDataSet* data = nullptr;
  /// `data`, or an unstructured copy where it is of a class that the marshaller does not read.
  vtkSmartPointer<vtkDataSet> geometry;
  /// Its place in a composite input; 0 for a plain dataset.
  unsigned flatIndex = 0;
  /// Its own name and those of the blocks that hold it.
  Names names;
  /// Its paths in an assembly, or through the groups that it is in.
  std::vector<Names> aliases;
  /// The block's own field data, and that of the blocks that hold it, innermost first.
  std::vector<vtkFieldData*> fieldData;

  PatchLabel label;
  /// Indices into BoundaryInput's patches and frames.
  Index patch = 0;
  Index frame = kNone;
  /// `flag` bits of all its cells.
  std::uint8_t cellFlags = 0;
  /// What stands for the filter's field, as `label.condition` says. May be null.
  vtkSmartPointer<vtkDataArray> boundaryRows;
  /// For an added block, which of this rank's processor folders it is from.
  std::size_t part = 0;

  /// Where it starts in the mesh's numbering. Set by NumberBlocks().
  Index firstPoint = 0;
  Index firstCell = 0;

  Index First(Location location) const { return location == Location::Points ? firstPoint : firstCell; }
  vtkIdType Count(Location location) const {
    return location == Location::Points ? data->GetNumberOfPoints() : data->GetNumberOfCells();
  }
  vtkDataSetAttributes* Attributes(Location location) const { return AttributesOf(data, location); }

  /// "the input" or "block 'name'", for messages.
  std::string Label() const;
  /// The nearest array of this name in `fieldData`, or null.
  vtkAbstractArray* FindFieldArray(const char* name) const;
  /// Whether it only repeats cells of another block.
  bool IsZone() const;
  /// The highest dimension of its cells. This reads every cell's type.
  int Dimension() const;
};

/// How much of a block's geometry is stored, in the order in which MeshInput numbers blocks.
enum class Storage : std::uint8_t { Listed, Curvilinear, Implicit };
Storage StorageOf(const Block& block);

/// Throws Error where they are past Gyre's limits.
std::vector<Block> ListBlocks(vtkDataObject* input);

/// Sorts the blocks into the mesh's order, and sets where each starts.
void NumberBlocks(std::vector<Block>& blocks);

/// An empty object of the input's class; for a hyper tree grid, the unstructured grid that its leaves become.
vtkSmartPointer<vtkDataObject> NewOutputFor(vtkDataObject* input);

/// Makes `output` a shallow copy with datasets of its own, and returns that of each block. An added block is
/// its own.
std::vector<vtkDataSet*> PassInput(vtkDataObject* input, vtkDataObject* output,
                                   const std::vector<Block>& blocks);

} // namespace gyre
