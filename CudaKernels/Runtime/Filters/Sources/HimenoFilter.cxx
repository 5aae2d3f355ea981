#include "Properties/Himeno.h"
#include "Runtime/Filters/Core/Filter.h"
#include "Simulations/Himeno/Himeno.h"

#include <algorithm>
#include <cmath>

namespace gyre {
namespace {

/// Himeno's benchmark, as an image with the array "Pressure" and the field data "Gosa".
class HimenoFilter : public Described<Filter, HimenoProperties> {
  int Side() const {
    using Size = HimenoProperties::Size;
    return 32 << static_cast<int>(std::clamp(properties.size, Size::Xs, Size::Xl));
  }

  OutputPlan PlanOutputs(const Pipeline& /*pipeline*/) const override {
    return {{}, GYRE_IMAGE, GYRE_SPLITS_IN_PIECES, LatticeOf({Side(), Side(), 2 * Side()})};
  }

  double EstimateCoreSeconds(Pipeline& /*pipeline*/) override {
    constexpr double kSecondsPerUpdate = 4e-9;
    constexpr double kUpdatesForSetUp = 4;
    return 2 * std::pow(Side(), 3) * (properties.iterations + kUpdatesForSetUp) * kSecondsPerUpdate;
  }

  void Execute(Pipeline& pipeline) override {
    const int side = Side();
    const HimenoResult result = RunHimeno({side, properties.iterations, ResultType(true)});
    Dataset& image = pipeline.Out().Make(GYRE_IMAGE);
    if (result.pressure) {
      image.lattice = LatticeOf({side, side, static_cast<Index>(result.pressure.rows / side / side)});
      image.lattice.extent[4] += result.firstLayer;
      image.lattice.extent[5] += result.firstLayer;
      image.Put(Array::Of(result.pressure, "Pressure", GYRE_POINT_DATA), GYRE_SCALARS);
    }
    image.Put(Array::Of(std::vector<double>{result.gosa}, "Gosa", GYRE_FIELD_DATA));
  }
};

} // namespace

std::unique_ptr<Filter> NewHimeno() {
  return std::make_unique<HimenoFilter>();
}

} // namespace gyre
