#include "Runtime/Filters/Extraction/CarryingFilter.h"
#include "Runtime/Policy/CutPolicy.h"

namespace gyre {
namespace {

/// Isosurfaces of an array, or of a quantity that follows from a vector. Each rank keeps its piece.
class ContourFilter : public Described<CarryingFilter, ContourProperties> {
  ScalarType OutputPointType(const MeshWork& work) const {
    switch (properties.outputPointsPrecision) {
    case ContourProperties::OutputPointsPrecision::Single: return ScalarType::Float32;
    case ContourProperties::OutputPointsPrecision::Double: return ScalarType::Float64;
    default: return PointType(work);
    }
  }

  void Execute(Pipeline& pipeline) override {
    properties.lastIsosurface = std::numeric_limits<double>::quiet_NaN();
    const MeshWork work = PrepareMesh(pipeline, ArrayFor(properties));
    if (work.mesh == nullptr) {
      return;
    }
    ContourOptions options = OptionsFrom(properties, work.field);
    const bool isOfArray = options.quantity == ContourQuantity::Array;
    const CarryPlan plan = PlanCarrying(
        pipeline, work,
        {properties.smoothCellData, GYRE_CELL_DATA, isOfArray || options.wantsField ? work.field.name : ""});
    options.resultType = ResultType(work.field.isSingle);
    options.cut.pointType = OutputPointType(work);
    options.cut.carried = plan.request;
    options.cut.isSingle = ComputesInSingle(work.field.isSingle);
    const ContourResult result = FindContour(*work.mesh, MarshalField(work.field, work.blocks), options);
    WarnIfEmpty(result, options.quantity, work.field.name);
    if (!result.usedLevels.empty()) {
      properties.lastIsosurface = result.usedLevels[0];
    }

    Dataset& output = MakeSurface(pipeline, work, plan, result.surface);
    const auto add = [&](const HostArray& values, const std::string& name) {
      if (values) {
        output.Put(Array::Of(values, name, GYRE_POINT_DATA));
      }
    };
    add(result.field, work.field.name);
    add(result.levels, isOfArray ? work.field.name : NameOf(options.quantity));
    add(result.gradients, "Gradients");
    if (!isOfArray && work.field.Width() == 3) {
      output.Activate(Location::Points, work.field.name, GYRE_VECTORS);
    }
    if (isOfArray && result.levels) {
      output.Activate(Location::Points, work.field.name, GYRE_SCALARS);
    }
  }
};

} // namespace

std::unique_ptr<Filter> NewContour() {
  return std::make_unique<ContourFilter>();
}

} // namespace gyre
