#include "Toolkit/Time/DeviceSnapshot.h"

#include "Core/Exec/Memory/Transfer.h"
#include "Core/Exec/Primitives/Atomic.h"
#include "Mesh/Cells/CellStore.h"

namespace gyre::GYRE_BACKEND {
namespace {

Buffer<Vec3> UploadPositions(const MeshInput& input) {
  Buffer<Vec3> stored = UploadAs<Vec3>(input.points);
  if (stored.Count() == input.pointCount) {
    return stored;
  }
  const Buffer<GridBlock> grids = Upload(input.grids);
  const Buffer<double> axes = Upload(input.axes);
  MeshView mesh;
  mesh.points = stored.Read();
  mesh.grids = grids.Read();
  mesh.axes = axes.Read();
  return Tabulate<Vec3>(
      "place points", input.pointCount, GYRE_LAMBDA(Index p) { return mesh.Position(p); });
}

/// flag::kHidden for the points or cells that are blanked or masked out. Empty where the input has neither
/// flags nor a mask there.
Buffer<std::uint8_t> MarkHoles(const SnapshotInput& input, Location location) {
  const bool onPoints = location == Location::Points;
  const Buffer<std::uint8_t> flagBuffer = Upload(onPoints ? input.mesh.pointFlags : input.mesh.cellFlags);
  const Buffer<std::uint8_t> validBuffer =
      location != input.velocity.location ? Upload(input.velocity.validElsewhere) : Buffer<std::uint8_t>();
  const Span<const std::uint8_t> flags = flagBuffer.Read();
  const Span<const std::uint8_t> valid = validBuffer.Read();
  return Tabulate<std::uint8_t>(
      "mark holes", std::max(flags.Count(), valid.Count()), GYRE_LAMBDA(Index row) {
        const bool isMaskedOut = !valid.Empty() && valid[row] == 0;
        return isMaskedOut || (!flags.Empty() && (flags[row] & flag::kHidden) != 0) ? flag::kHidden : 0;
      });
}

/// 1 for each point that has a cell outside the holes, or each cell that has no point in one. Collective.
Buffer<int> MarkSupported(const MeshInput& input, Location location, Span<const std::uint8_t> otherHoles) {
  const CellStore store = LoadCells(input, {});
  const MeshView mesh = store.View();
  const bool onPoints = location == Location::Points;
  Buffer<int> buffer = Buffer<int>::Zeros(onPoints ? mesh.pointCount : mesh.cellCount);
  const Span<int> isSupported = buffer.Write();
  ForEach(
      "spread holes", mesh.cellCount, GYRE_LAMBDA(Index c) {
        const Cell cell = mesh.CellAt(c);
        bool isWhole = true;
        for (int k = 0; k < cell.size; ++k) {
          if (!onPoints) {
            isWhole = isWhole && (otherHoles.Empty() || otherHoles[cell[k]] == 0);
          } else if (otherHoles.Empty() || otherHoles[c] == 0) {
            AtomicStore(isSupported[cell[k]], 1);
          }
        }
        if (!onPoints) {
          isSupported[c] = isWhole ? 1 : 0;
        }
      });
  return buffer;
}

Buffer<Vec3> UploadVelocityWithHoles(const SnapshotInput& input) {
  const Location location = input.velocity.location;
  const Buffer<std::uint8_t> ownBuffer = MarkHoles(input, location);
  const Buffer<std::uint8_t> otherBuffer = MarkHoles(input, Other(location));
  const Span<const std::uint8_t> own = ownBuffer.Read();
  const Span<const std::uint8_t> other = otherBuffer.Read();
  const bool spreads = Ranks().Any(
      CountIf(
          "look for holes", other.Count(), GYRE_LAMBDA(Index row) { return other[row] != 0; }) > 0);
  const Buffer<int> supportBuffer = spreads ? MarkSupported(input.mesh, location, other) : Buffer<int>();
  const Span<const int> isSupported = supportBuffer.Read();
  Buffer<Vec3> buffer = UploadAs<Vec3>(input.velocity.values);
  const Span<Vec3> velocity = buffer.Write();
  const double missing = std::numeric_limits<double>::quiet_NaN();
  ForEach(
      "empty holes", own.Empty() && !spreads ? 0 : velocity.Count(), GYRE_LAMBDA(Index row) {
        if ((!own.Empty() && own[row] != 0) || (spreads && isSupported[row] == 0)) {
          velocity[row] = {missing, missing, missing};
        }
      });
  return buffer;
}

} // namespace

bool DeviceSnapshot::HasMovedFrom(const DeviceSnapshot& other) const {
  // ParaView's Temporal Interpolator blends the points too, which rounds those that stay.
  constexpr double kRounding = 8 * std::numeric_limits<double>::epsilon();
  const Span<const Vec3> here = positions->Read();
  const Span<const Vec3> there = other.positions->Read();
  const auto hasMoved = GYRE_LAMBDA(Index p) {
    return MaxAbs(here[p] - there[p]) > kRounding * MaxAbs(here[p]);
  };
  return positions != other.positions && CountIf("look for motion", here.Count(), hasMoved) > 0;
}

bool DeviceSnapshot::HasMovedOnAnyRank(const Snapshot& other) const {
  return Ranks().Any(HasMovedFrom(From(other)));
}

double DeviceSnapshot::RelativeSecondDifference(const Snapshot& second, const Snapshot& third) const {
  const Span<const Vec3> before = velocity.Read();
  const Span<const Vec3> now = From(second).velocity.Read();
  const Span<const Vec3> after = From(third).velocity.Read();
  const auto differenceAt = GYRE_LAMBDA(Index row) {
    return IsFinite(before[row] + now[row] + after[row]) ? MaxAbs(before[row] - now[row] * 2.0 + after[row])
                                                         : 0.0;
  };
  const auto speedAt = GYRE_LAMBDA(Index row) {
    return IsFinite(before[row] + now[row] + after[row])
               ? Max(MaxAbs(now[row]), Max(MaxAbs(before[row]), MaxAbs(after[row])))
               : 0.0;
  };
  const double difference =
      Ranks().Max(Reduce("second difference", now.Count(), 0.0, differenceAt, Maximum()));
  const double speed = Ranks().Max(Reduce("top speed", now.Count(), 0.0, speedAt, Maximum()));
  return speed > 0 ? difference / speed : 0;
}

} // namespace gyre::GYRE_BACKEND

template <>
std::unique_ptr<gyre::Snapshot>
gyre::TakeSnapshotOn<gyre::GYRE_BACKEND::kThisDevice>(const SnapshotInput& input,
                                                      const Snapshot* sameGeometry) {
  using namespace GYRE_BACKEND;
  auto snapshot = std::make_unique<DeviceSnapshot>();
  snapshot->velocity = UploadVelocityWithHoles(input);
  snapshot->positions = sameGeometry != nullptr ? DeviceSnapshot::From(*sameGeometry).positions
                                                : std::make_shared<Buffer<Vec3>>(UploadPositions(input.mesh));
  return snapshot;
}
