#include "Properties/Gradient.h"
#include "Runtime/Filters/Core/MeshFilter.h"
#include "Runtime/Policy/GradientPolicy.h"

namespace gyre {
namespace {

/// The gradient of an array, and the quantities that follow from a velocity gradient.
class GradientFilter : public Described<MeshFilter, GradientProperties> {
  void Execute(Pipeline& pipeline) override {
    const GradientRequest request(properties);
    const MeshWork work = PrepareMesh(pipeline, properties.scalarArray);
    Output& output = pipeline.PassInput();
    if (work.mesh == nullptr || !request.Suits(work.field.name, work.field.components)) {
      return;
    }

    const GradientResult result =
        request.Compute(*work.mesh, MarshalField(work.field, work.blocks), ResultType(work.field.isSingle));
    const Location location = request.ResultLocation(work.field.location);
    for (int i = 0; i < kQuantityCount; ++i) {
      if (result.arrays[i]) {
        AddResult(work, result.arrays[i], request.names[i], output, location);
      }
    }
    SetMainResult(work, location, request.MainName(), output);
  }
};

} // namespace

std::unique_ptr<Filter> NewGradient() {
  return std::make_unique<GradientFilter>();
}

} // namespace gyre
