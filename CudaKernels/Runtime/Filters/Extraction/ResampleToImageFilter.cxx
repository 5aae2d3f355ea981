#include "Core/Exec/Error.h"
#include "Properties/ResampleToImage.h"
#include "Runtime/Filters/Extraction/ResampleFilter.h"
#include "Runtime/Output/Blanking.h"

namespace gyre {
namespace {

/// Samples the mesh on a uniform grid. Each rank makes the extent that it is asked for.
class ResampleToImageFilter : public Described<ResampleFilter, ResampleToImageProperties> {
  OutputPlan PlanOutputs(const Pipeline& /*pipeline*/) const override {
    const auto& [x, y, z] = properties.samplingDimensions;
    return {
        {}, GYRE_IMAGE, GYRE_SPLITS_IN_EXTENTS, LatticeOf({std::max(x, 1), std::max(y, 1), std::max(z, 1)})};
  }

  double EstimateCoreSeconds(Pipeline& pipeline) override {
    const auto& [x, y, z] = properties.samplingDimensions;
    return EstimateForPoints(pipeline, 1.0 * x * y * z / pipeline.Host().rank_count);
  }

  GyreLattice LatticeIn(const AxisRanges& bounds, const std::int32_t* extent) const {
    GyreLattice lattice = kEmptyLattice;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const int steps = properties.samplingDimensions[axis] - 1;
      const double size = bounds[2 * axis + 1] - bounds[2 * axis];
      const char name = "xyz"[axis];
      if (size < 0 && !properties.useInputBounds) {
        throw Error(Text("SamplingBounds ends before it starts along ", name,
                         ". Set it to the least and the greatest x, then y, then z."));
      }
      if (size == 0 && steps > 0) {
        Warn(Text("The image has no size along ", name,
                  ", so its layers coincide. Set SamplingDimensions to 1 there."));
      }
      lattice.origin[axis] = bounds[2 * axis];
      lattice.spacing[axis] = steps > 0 ? size / steps : 1;
      lattice.extent[2 * axis] = std::max(extent[2 * axis], 0);
      lattice.extent[2 * axis + 1] = std::min(extent[2 * axis + 1], steps);
    }
    return lattice;
  }

  void Execute(Pipeline& pipeline) override {
    const MeshWork work = PrepareSource(pipeline);
    if (work.mesh == nullptr) {
      return;
    }
    pipeline.Out().keeps = GYRE_KEEPS_FIELD_DATA;
    Dataset& image = pipeline.Out().Make(GYRE_IMAGE);
    image.lattice = LatticeIn(properties.useInputBounds ? BoundPoints(*work.mesh) : properties.samplingBounds,
                              pipeline.Host().extent);
    if (const std::int64_t count = image.Count(Location::Points); count > kMaxIndex) {
      throw Error(Text("The image has ", count,
                       " points on one rank, past the limit of 2^31 - 1. Lower SamplingDimensions, or use "
                       "more MPI ranks."));
    }
    SamplePoints points;
    MeshIdentity identity;
    for (std::ptrdiff_t axis = 0; axis < 3; ++axis) {
      SampleLattice& lattice = points.lattice;
      lattice.counts[axis] = static_cast<Index>(image.PointsAlong(static_cast<int>(axis)));
      lattice.first[axis] = image.lattice.extent[2 * axis];
      lattice.origin[axis] = image.lattice.origin[axis];
      lattice.spacing[axis] = image.lattice.spacing[axis];
      for (const double number : {1.0 * lattice.counts[axis], 1.0 * lattice.first[axis], lattice.origin[axis],
                                  lattice.spacing[axis]}) {
        identity.AddNumber(MeshIdentity::kGeometry, number);
      }
    }
    const Resampled sampled = Sample(pipeline, work, points, identity, false);
    for (const Array& array : sampled.arrays) {
      image.Put(array);
    }
    if (!sampled.areAllValid) {
      HideInvalidPoints(image, sampled.IsValid(), image);
    }
  }
};

} // namespace

std::unique_ptr<Filter> NewResampleToImage() {
  return std::make_unique<ResampleToImageFilter>();
}

} // namespace gyre
