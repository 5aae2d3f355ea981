#include "Core/Exec/Launch/HostThreads.h"
#include "Properties/InterfaceReconstruction.h"
#include "Runtime/Filters/Core/MeshFilter.h"
#include "Runtime/Filters/Materials/FractionArrays.h"

#include <algorithm>

namespace gyre {
namespace {

/// Adds each output cell's material and origin, with the mesh's cell ids turned into a block and an id in it.
void AddLabels(const CellLabels& labels, const std::vector<Block>& blocks, bool namesBlocks,
               Dataset& output) {
  const HostArray blockIds =
      Run::Current().AllocateResult(namesBlocks ? labels.origins.rows : 0, 1, ScalarType::Int32);
  RunChunks(blockIds.rows, 65536, [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) {
      std::int64_t& cell = labels.origins.Values<std::int64_t>()[i];
      const auto startsBefore = [cell](const Block& block) { return block.firstCell <= cell; };
      const Block& block = *(std::partition_point(blocks.begin(), blocks.end(), startsBefore) - 1);
      cell -= block.firstCell;
      blockIds.Values<Index>()[i] = static_cast<Index>(block.flatIndex);
    }
  });
  output.Put(Array::Of(labels.materials, "Material", GYRE_CELL_DATA), GYRE_SCALARS);
  output.Put(Array::Of(labels.origins, "OriginalCellId", GYRE_CELL_DATA));
  if (namesBlocks) {
    output.Put(Array::Of(blockIds, "OriginalBlockId", GYRE_CELL_DATA));
  }
}

/// Cuts each cell into one piece a material, from its volume fractions. Output 1 has the interfaces between
/// them.
class InterfaceReconstructionFilter : public Described<MeshFilter, InterfaceReconstructionProperties> {
  void Execute(Pipeline& pipeline) override {
    MeshWork work = PrepareBoundedCells(pipeline);
    if (work.mesh == nullptr) {
      return;
    }
    ApplyMask(Mask(), {}, work.blocks);
    const FractionArrays arrays =
        FindFractionArrays(work.blocks, work.mesh->Dimension(), properties.fractionArrays);
    const Reconstruction result = ReconstructInterfaces(*work.mesh, arrays, properties, ResultType(false));

    const bool namesBlocks = pipeline.Input().IsComposite();
    Dataset& pieces = pipeline.Out(0).Make(GYRE_UNSTRUCTURED);
    FillGrid(result.pieces, pipeline.Storage(), pieces);
    AddLabels(result.ofPieces, work.blocks, namesBlocks, pieces);
    Dataset& interfaces = pipeline.Out(1).Make(GYRE_POLY_DATA);
    SetGeometry(result.interfaces.points, result.interfaces.offsets, result.interfaces.connectivity,
                work.mesh->Dimension() - 1, interfaces);
    AddLabels(result.ofInterfaces, work.blocks, namesBlocks, interfaces);
    interfaces.Put(Array::Of(result.normals, "Normals", GYRE_CELL_DATA));
  }
};

} // namespace

std::unique_ptr<Filter> NewInterfaceReconstruction() {
  return std::make_unique<InterfaceReconstructionFilter>();
}

} // namespace gyre
