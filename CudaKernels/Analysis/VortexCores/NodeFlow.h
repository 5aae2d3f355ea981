#pragma once

#include "Analysis/VortexCores/ParallelVectors.h"
#include "Analysis/VortexCores/Ridges/SwirlRidge.h"
#include "Analysis/VortexCores/VortexCores.h"
#include "Mesh/Fields/DeviceField.h"
#include "Mesh/Topology/Sheet.h"
#include "Toolkit/Derivatives/VelocityGradient.h"

namespace gyre::GYRE_BACKEND {

/// The least swirling strength of a vortex, over the norm of J. Streamlines that close only in an ellipse a
/// hundred times as long as wide are shear, and rounding a shear flow to single precision leaves nearly that
/// much swirl.
constexpr double kMinSwirl = 0.01;

GYRE_FN Vec3 EigenvectorOf(CoreVector kind, const Mat3& j, const Swirl& swirl) {
  return kind == CoreVector::RealEigenvector ? SwirlAxis(j, swirl) : SwirlPlaneNormal(j, swirl);
}

struct NodeFlowView {
  FieldView<3> velocities;
  Span<const Mat3> gradients;
  /// Empty unless the noise is known, or cores are ridges of swirl.
  Span<const Mat3> smoothGradients;
  /// The most that noise changes one of their entries; 0 where that is unknown.
  double noise;
  /// Empty unless cores are ridges of swirl. SwirlRidge describes them.
  Span<const Vec3> slopes;
  Span<const double> curvatures;
  /// The two vectors that are parallel on a core. On a sheet the second is the normal.
  Span<const VectorPair> pairs;
  CoreVector kinds[2];
  /// 1 where the flow swirls enough for the pre-filter.
  Span<const std::uint8_t> swirls;
  /// 1 for each point of a face that is at rest, as on a no-slip wall.
  Span<const std::uint8_t> isNoSlip;
  SheetView sheet;
  /// The rotating frame that each point's flow is relative to, or empty. The relative flow jumps between two
  /// frames.
  Span<const Index> frames;

  /// The gradient by which swirl is judged.
  GYRE_FN const Mat3& TestedGradient(Index p) const {
    return smoothGradients.Empty() ? gradients[p] : smoothGradients[p];
  }

  /// A change of d in one entry of J changes the square of the swirling strength by up to d |J|. In shear,
  /// noise thus makes far more swirl than its own size.
  GYRE_FN bool IsVortex(const Mat3& j, const Swirl& swirl) const {
    return swirl.strength > kMinSwirl * Norm(j) && !(swirl.strength * swirl.strength < noise * Norm(j));
  }

  template <class Ids>
  GYRE_FN bool SwirlsAtAny(const Ids& ids, int count) const {
    for (int k = 0; k < count; ++k) {
      if (swirls[ids[k]] != 0) {
        return true;
      }
    }
    return false;
  }
};

/// The flow at every point of the mesh. Copies of a point hold the same values.
class NodeFlow {
public:
  /// Collective. It bridges the field's small holes. The field and the sheet must outlive it.
  NodeFlow(DeviceMesh& mesh, DeviceField& field, const Sheet& sheet, const VortexCoreOptions& options);

  const NodeFlowView& Read() const { return view_; }
  /// The volume-weighted RMS of the swirling strength, over all ranks. NaN where no gradient is finite.
  double RmsStrength() const { return rmsStrength_; }

private:
  Buffer<Mat3> gradients_;
  Buffer<Vec3> velocities_;
  SwirlRidge ridge_;
  Buffer<VectorPair> pairs_;
  Buffer<std::uint8_t> swirls_;
  Buffer<std::uint8_t> isNoSlip_;
  Buffer<Index> frames_;
  NodeFlowView view_{};
  double rmsStrength_ = 0;
};

} // namespace gyre::GYRE_BACKEND
