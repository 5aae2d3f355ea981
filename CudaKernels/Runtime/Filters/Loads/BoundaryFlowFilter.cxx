#include "Runtime/Filters/Loads/BoundaryFlowFilter.h"

#include "Core/Exec/Error.h"
#include "Runtime/Input/OpenFoam/Case.h"

namespace gyre {

MeshWork BoundaryFlowFilter::PrepareFlow(Pipeline& pipeline, ArrayChoice velocity) {
  const std::vector<Block> blocks = ListBlocks(pipeline.Input());
  const auto hasCellArray = [&](const Block& block) {
    return foam::IsOfCase(block) && block.Find(Location::Cells, velocity.name) != nullptr;
  };
  if (velocity.name.empty() || velocity.name == "(automatic)" ||
      Ranks().Any(std::any_of(blocks.begin(), blocks.end(), hasCellArray))) {
    velocity.association = "CELLS_THEN_POINTS";
  }
  // Solid regions have no velocity.
  const bool isOfCase = Ranks().Any(std::any_of(blocks.begin(), blocks.end(), foam::IsOfCase));
  MeshWork work = PrepareMesh(pipeline, velocity, !isOfCase);
  if (work.mesh != nullptr && work.mesh->Dimension() < 2) {
    throw Error("The input has only lines, which have no boundary faces. Give it 2D or 3D cells.");
  }
  return work;
}

void BoundaryFlowFilter::Conclude(BoundaryFindings findings) {
  for (const std::string& warning : findings.warnings) {
    Warn(warning);
  }
  heldFiles_ = std::move(findings.files);
}

} // namespace gyre
