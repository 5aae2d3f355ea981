#include "Properties/TestFlow.h"
#include "Runtime/Filters/Core/Filter.h"
#include "Simulations/TestFlow/TestFlow.h"

#include <algorithm>
#include <cmath>

namespace gyre {
namespace {

/// An image gets the extent that is asked for, and other meshes a slab of whole layers.
void ChoosePiece(const GyreHost& request, TestFlowOptions& options) {
  const int n = options.resolution;
  if (options.cells == TestCells::Image) {
    const std::int32_t* extent = request.extent;
    for (int axis = 0; axis < 3; ++axis, extent += 2) {
      // A flat extent, such as a slice asks for, widens to one cube.
      options.first[axis] = std::clamp(extent[0], 0, n - 1);
      options.last[axis] =
          extent[1] < extent[0] ? options.first[axis] : std::clamp(extent[1], options.first[axis] + 1, n);
    }
    return;
  }
  const std::int64_t pieces = std::max(request.piece_count, 1);
  const auto layerOf = [&](std::int64_t piece) {
    return static_cast<int>(n * std::min(piece, pieces) / pieces);
  };
  options.first = {0, 0, layerOf(request.piece)};
  options.last = {n, n, layerOf(request.piece + 1)};
}

/// An analytic flow on a cube of cells, with the array "Velocity" on points and on cells.
class TestFlowFilter : public Described<Filter, TestFlowProperties> {
  using CellType = TestFlowProperties::CellType;

  OutputPlan PlanOutputs(const Pipeline& /*pipeline*/) const override {
    if (properties.cellType != CellType::Image) {
      return {{}, GYRE_UNSTRUCTURED, GYRE_SPLITS_IN_PIECES};
    }
    const int n = std::clamp(properties.resolution, 1, kMaxIndex - 1);
    const auto [low, size] = DomainOf(static_cast<Flow>(properties.flow));
    return {{},
            GYRE_IMAGE,
            GYRE_SPLITS_IN_EXTENTS,
            LatticeOf({n + 1, n + 1, n + 1}, {low, low, low}, {size / n, size / n, size / n})};
  }

  double EstimateCoreSeconds(Pipeline& /*pipeline*/) override {
    return std::pow(properties.resolution, 3) * (properties.cellType == CellType::Image ? 2e-7 : 1e-6);
  }

  void Execute(Pipeline& pipeline) override {
    TestFlowOptions options{static_cast<Flow>(properties.flow), static_cast<TestCells>(properties.cellType),
                            properties.resolution, properties.jitter};
    options.type = ResultType(false);
    ChoosePiece(pipeline.Host(), options);
    const TestFlowResult result = MakeTestFlow(options);
    if (!result.pointVelocity) {
      return;
    }

    const OutputPlan whole = PlanOutputs(pipeline);
    Dataset& output = pipeline.Out().Make(whole.kind);
    if (whole.kind == GYRE_IMAGE) {
      output.lattice = whole.lattice;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        output.lattice.extent[2 * axis] = options.first[axis];
        output.lattice.extent[2 * axis + 1] = options.last[axis];
      }
    } else {
      FillGrid(result, pipeline.Storage(), output);
    }
    output.Put(Array::Of(result.pointVelocity, "Velocity", GYRE_POINT_DATA), GYRE_VECTORS);
    output.Put(Array::Of(result.cellVelocity, "Velocity", GYRE_CELL_DATA), GYRE_VECTORS);
  }
};

} // namespace

std::unique_ptr<Filter> NewTestFlow() {
  return std::make_unique<TestFlowFilter>();
}

} // namespace gyre
