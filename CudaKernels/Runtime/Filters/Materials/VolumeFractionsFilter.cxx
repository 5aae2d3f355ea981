#include "Properties/VolumeFractions.h"
#include "Runtime/Filters/Core/MeshFilter.h"
#include "Runtime/Filters/Materials/ShapeInputs.h"
#include "Runtime/Policy/MaterialPolicy.h"

#include <cmath>

namespace gyre {
namespace {

/// Fractions that the input already has would not sum to 1 with the new ones.
void RemoveEarlierFractions(const MeshWork& work, Output& output) {
  for (const Block& block : work.blocks) {
    for (const Array* array : block.data->Named(Location::Cells)) {
      if (IsMaterialArray(array->name)) {
        output.blocks[block.node].Put({array->name, GYRE_CELL_DATA, GYRE_VOID});
      }
    }
  }
}

/// Each cell's fractions and centroids of the materials that shapes and surfaces lay down. Input 1 takes any
/// number of surfaces, which the shapes count from 0.
class VolumeFractionsFilter : public Described<MeshFilter, VolumeFractionsProperties> {
  static constexpr int kSurfacePort = 1;

  double EstimateCoreSeconds(Pipeline& pipeline) override {
    constexpr double kSecondsPerSample = 2e-8;
    constexpr double kSecondsPerMixedCell = 2e-5;
    const double mixedCells = std::pow(pipeline.Input().Count(Location::Cells), 2.0 / 3);
    const bool samples = properties.method == VolumeFractionsProperties::Method::Sampling;
    return MeshFilter::EstimateCoreSeconds(pipeline) +
           mixedCells * (samples ? kSecondsPerSample * properties.samplesPerCell : kSecondsPerMixedCell);
  }

  void Execute(Pipeline& pipeline) override {
    properties.lastSampleCount = 0;
    const int surfaceCount = pipeline.Connections(kSurfacePort);
    const ShapeList shapes = ReadShapes(properties.shapes, properties.shapesFile, surfaceCount);
    const MeshWork work = PrepareCells(pipeline);
    Output& output = pipeline.PassInput();
    if (work.mesh == nullptr) {
      return;
    }
    std::vector<PolygonSoup> surfaces(surfaceCount);
    for (int i = 0; i < surfaceCount; ++i) {
      surfaces[i] = GatherSurface(pipeline.Input(kSurfacePort, i), i);
    }
    const FractionResult result = PaintShapes(*work.mesh, shapes, surfaces, properties, ResultType(false));
    properties.lastSampleCount = result.testedSamples;

    RemoveEarlierFractions(work, output);
    const auto add = [&](const HostArray& array, const std::string& name) {
      if (array) {
        AddResult(work, array, name, output, Location::Cells);
      }
    };
    for (std::size_t m = 0; m < shapes.materials.size(); ++m) {
      add(result.fractions[m], FractionName(shapes.materials[m]));
      add(result.centroids[m], CentroidName(shapes.materials[m]));
    }
    add(result.materialCounts, "MaterialCount");
    add(result.dominantMaterials, "DominantMaterial");
    const bool isOneBody = shapes.materials.size() == 2;
    SetMainResult(work, Location::Cells, isOneBody ? FractionName(shapes.materials[1]) : "DominantMaterial",
                  output);
  }
};

} // namespace

std::unique_ptr<Filter> NewVolumeFractions() {
  return std::make_unique<VolumeFractionsFilter>();
}

} // namespace gyre
