#include "Analysis/SurfaceCurvature/SurfaceCurvature.h"
#include "Properties/SurfaceCurvature.h"
#include "Runtime/Filters/Core/MeshFilter.h"
#include "Runtime/Output/SurfaceOutput.h"

namespace gyre {
namespace {

/// Normals and curvatures at the points of a surface, or of the boundary of solids.
class SurfaceCurvatureFilter : public Described<MeshFilter, SurfaceCurvatureProperties> {
  void Execute(Pipeline& pipeline) override {
    const MeshWork work = PrepareCells(pipeline);
    Output& output = pipeline.PassInput();
    if (work.mesh == nullptr) {
      return;
    }
    const CurvatureArrays arrays =
        ComputeCurvature(*work.mesh, {static_cast<Stencil>(properties.stencil), ResultType(false)});
    for (const Block& block : work.blocks) {
      const bool hasScalars = block.data->Active(Location::Points, GYRE_SCALARS) != nullptr;
      AddCurvatureArrays(arrays, block.firstPoint, block.Count(Location::Points), hasScalars,
                         output.blocks[block.node]);
    }
  }
};

} // namespace

std::unique_ptr<Filter> NewSurfaceCurvature() {
  return std::make_unique<SurfaceCurvatureFilter>();
}

} // namespace gyre
