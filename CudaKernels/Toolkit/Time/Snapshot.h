#pragma once

#include "Mesh/MeshInput.h"

#include <optional>

/// A velocity at several times, on meshes of one topology, for differences in time.
namespace gyre {

/// One time step of an input, in its own numbering.
struct SnapshotInput {
  const MeshInput& mesh;
  const FieldInput& velocity;
};

/// The velocity of one time step on the device, NaN in its holes, and the positions of its points.
class Snapshot {
public:
  virtual ~Snapshot() = default;

  /// Whether any rank's points differ from those of another snapshot by more than rounding. Collective.
  virtual bool HasMovedOnAnyRank(const Snapshot& other) const = 0;
  /// The largest second difference of any component over this and two later snapshots at even times, divided
  /// by the largest component. It follows the points or cells. Collective.
  virtual double RelativeSecondDifference(const Snapshot& second, const Snapshot& third) const = 0;
};

/// Where a block's points or cells lie in a mesh, and in the snapshots.
struct BlockRows {
  Index firstInMesh;
  /// kNone for a block that the snapshots lack, such as a patch that was read from a case's files.
  Index firstInSnapshot;
};

/// A finite difference in time.
struct TimeStencil {
  struct Term {
    const Snapshot* snapshot;
    /// The step's time, less the current one.
    double offset;
    /// The step's weight in the finite difference through all the steps.
    double weight;
  };

  const Snapshot* current = nullptr;
  /// Up to kMaxTerms other time steps, nearest first. A null snapshot is a step without the velocity.
  std::vector<Term> terms;
  /// Where the snapshots have each block's rows, in the mesh's order of blocks.
  std::vector<BlockRows> pointRows;
  std::vector<BlockRows> cellRows;

  static constexpr int kMaxTerms = 3;
};

template <Device>
std::unique_ptr<Snapshot> TakeSnapshotOn(const SnapshotInput& input, const Snapshot* sameGeometry);
template <>
std::unique_ptr<Snapshot> TakeSnapshotOn<Device::Cpu>(const SnapshotInput& input,
                                                      const Snapshot* sameGeometry);
template <>
std::unique_ptr<Snapshot> TakeSnapshotOn<Device::Cuda>(const SnapshotInput& input,
                                                       const Snapshot* sameGeometry);

/// It shares the positions of `sameGeometry`, unless that is null. Collective.
inline std::unique_ptr<Snapshot> TakeSnapshot(const SnapshotInput& input, const Snapshot* sameGeometry) {
  return Dispatch([&](auto device) { return TakeSnapshotOn<device>(input, sameGeometry); });
}

} // namespace gyre
