#include "Analysis/Cleaning/Cleaning.h"
#include "Properties/CleanVectors.h"
#include "Runtime/Filters/Core/MeshFilter.h"
#include "Runtime/Input/MeasuredFacts.h"

namespace gyre {
namespace {

/// Replaces the outliers of measured vectors, fills their small holes, and smooths them.
class CleanVectorsFilter : public Described<MeshFilter, CleanVectorsProperties> {
  double EstimateCoreSeconds(Pipeline& pipeline) override {
    constexpr double kSecondsPerVector = 1e-6;
    return MeshFilter::EstimateCoreSeconds(pipeline) +
           kSecondsPerVector * pipeline.Input().Count(Location::Points);
  }

  void Execute(Pipeline& pipeline) override {
    const MeshWork work = PrepareMesh(pipeline, properties.vectors);
    Output& output = pipeline.PassInput();
    if (work.mesh == nullptr) {
      return;
    }
    const CleanedVectors result = CleanVectors(*work.mesh, MarshalField(work.field, work.blocks),
                                               {properties.outlierThreshold, properties.fillHoles,
                                                properties.smoothing, ResultType(work.field.isSingle)});
    properties.lastSmoothing = result.smoothing;
    properties.lastNoise = result.noise;
    AddResult(work, result.vectors, work.field.name, output);
    AddResult(work, result.isReplaced, "Replaced", output);
    AddResult(work, result.isValid, kValidMaskArray, output);
    output.blocks[0].Put(Array::Of(std::vector{result.gradientNoise}, kGradientNoiseArray, GYRE_FIELD_DATA));
  }
};

} // namespace

std::unique_ptr<Filter> NewCleanVectors() {
  return std::make_unique<CleanVectorsFilter>();
}

} // namespace gyre
