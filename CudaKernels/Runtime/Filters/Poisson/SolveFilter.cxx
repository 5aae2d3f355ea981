#include "Runtime/Filters/Poisson/SolveFilter.h"

#include "Core/Exec/Error.h"

#include <algorithm>

namespace gyre {

double SolveFilter::EstimateCoreSeconds(Pipeline& pipeline) {
  // Assembling takes a few times as long as a gradient.
  constexpr double kSecondsToSolveForPoint = 1e-6;
  return 5 * MeshFilter::EstimateCoreSeconds(pipeline) +
         kSecondsToSolveForPoint * pipeline.Input().Count(Location::Points);
}

MeshWork SolveFilter::PrepareSolve(Pipeline& pipeline, const ArrayChoice& array) {
  properties_.lastHierarchyReused = false;
  Run::Current().BeginRound(0, 0.3);
  return PrepareMesh(pipeline, array);
}

SolveOptions SolveFilter::OptionsFor(const MeshWork& work) const {
  return {PoissonSolver::Multigrid, properties_.tolerance, properties_.maximumIterations,
          ResultType(work.field.isSingle)};
}

OptionalField SolveFilter::ReadOptional(const MeshWork& work, const ArrayChoice& array) {
  const std::string name = array.name.empty() || array.name == "None" ? array.property : array.name;
  const auto read = [&](Location location) -> std::optional<FieldInput> {
    const FieldSelection field = FindField(work.blocks, name, location, array.property, array.kind);
    return field.components > 0 ? std::optional(MarshalField(field, work.blocks)) : std::nullopt;
  };
  const bool needsPoints = work.field.location == Location::Points;
  OptionalField found{read(Location::Points), needsPoints ? std::nullopt : read(Location::Cells)};
  if (!found.onPoints && !found.onCells && name != array.property) {
    throw Error(Text("The input has no ", needsPoints ? "point " : "", "array named '", name, "'. Set ",
                     array.property, " to one that it has, or to None."));
  }
  const auto isOnMesh = [&](const Block& block) {
    return block.Find(Location::Points, name) != nullptr && block.Dimension() == work.mesh->Dimension();
  };
  if (found.onPoints && !found.onCells && Ranks().Any(work.blocks.size() > 1) &&
      !Ranks().Any(std::any_of(work.blocks.begin(), work.blocks.end(), isOnMesh))) {
    throw Error(Text("The point array '", name, "' is on boundary blocks only, which give ", array.property,
                     " through their cell data alone. Put it on the mesh's own points."));
  }
  return found;
}

} // namespace gyre
