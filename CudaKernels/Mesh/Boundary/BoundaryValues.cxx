#include "Mesh/Boundary/BoundaryValues.h"

#include "Mesh/Boundary/Coupling/ImageSums.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// What a boundary cell needs of the cell that it covers.
struct CoveredCell {
  Vec3 centroid;
  FrameMotion frame;
};

} // namespace

void EvaluateBoundaryConditions(const DeviceMesh& deviceMesh, Span<const BoundaryCondition> conditions,
                                RowMap slots, int width, Span<double> values, Span<std::uint8_t> carried) {
  const MeshView mesh = deviceMesh.UnlinkedView();
  const BlockLabelsView labels = deviceMesh.Labels();
  const RotatingFramesView frames = deviceMesh.Frames().Read();
  const Copies& covers = deviceMesh.BoundaryCells();
  const Span<const Index> cells = covers.targets.Read();
  const auto stride = static_cast<std::size_t>(width);

  Buffer<double> innerBuffer(cells.Size() * stride);
  const Span<double> inner = innerBuffer.Write();
  Buffer<Index> flagBuffer = Buffer<Index>::Zeros(2 * conditions.Size());
  const Span<Index> flags = flagBuffer.Write();
  for (int k = 0; k < width; ++k) {
    const Buffer<double> fetched = covers.sources.Fetch<double>(
        "read covered cells", GYRE_LAMBDA(Index c) { return values[slots(c) * stride + k]; });
    const Span<const double> column = fetched.Read();
    ForEach(
        "compare with covered cells", cells.Count(), GYRE_LAMBDA(Index i) {
          const double own = values[slots(cells[i]) * stride + k];
          const Index patch = labels.Of(cells[i]).patch;
          inner[i * stride + k] = column[i];
          if (own != column[i] && !(std::isnan(own) && std::isnan(column[i]))) {
            AtomicStore(flags[std::size_t{2} * patch], 1);
          }
          if (own != 0) {
            AtomicStore(flags[std::size_t{2} * patch + 1], 1);
          }
        });
  }
  // Readers fill a patch without values from its cells. One that is all zero may still be a wall at rest.
  const std::vector<Index> found = AnyOfRanks(flagBuffer);
  std::vector<BoundaryCondition> resolved = Download(conditions);
  // The usual conditions, a wall at rest and a zero gradient, need no geometry.
  bool needsGeometry = false;
  for (std::size_t patch = 0; patch < resolved.size(); ++patch) {
    const bool isZero = found[2 * patch + 1] == 0;
    if (resolved[patch] == BoundaryCondition::Unknown && found[2 * patch] == 0 && !isZero) {
      resolved[patch] = BoundaryCondition::None;
    }
    needsGeometry = needsGeometry || resolved[patch] == BoundaryCondition::Slip ||
                    (resolved[patch] == BoundaryCondition::Neumann && !isZero) ||
                    (resolved[patch] == BoundaryCondition::NoSlip && deviceMesh.Frames().Exist());
  }
  const Buffer<BoundaryCondition> resolvedBuffer = Upload(resolved);
  const Span<const BoundaryCondition> conditionOf = resolvedBuffer.Read();

  const auto measure = GYRE_LAMBDA(Index c) {
    return CoveredCell{MeasureGeneralCell(mesh, mesh.CellAt(c)).centroid, frames.Of(c)};
  };
  const Buffer<CoveredCell> coveredBuffer =
      needsGeometry ? covers.sources.Fetch<CoveredCell>("measure covered cells", measure)
                    : Buffer<CoveredCell>();
  const Span<const CoveredCell> covered = coveredBuffer.Read();
  ForEach(
      "evaluate boundary conditions", cells.Count(), GYRE_LAMBDA(Index i) {
        const BoundaryCondition condition = conditionOf[labels.Of(cells[i]).patch];
        if (condition <= BoundaryCondition::Dirichlet) {
          carried[slots(cells[i])] = carried[slots(cells[i])] != 0 && condition != BoundaryCondition::None;
          return;
        }
        const CoveredCell cell = needsGeometry ? covered[i] : CoveredCell{};
        const FaceGeometry face = needsGeometry
                                      ? GeometryOfBoundaryCell(mesh, mesh.CellAt(cells[i]), cell.centroid)
                                      : FaceGeometry{};
        const double distance = std::fabs(Dot(face.centroid - cell.centroid, face.area));
        const double* const inCell = &inner[i * stride];
        double* const row = &values[slots(cells[i]) * stride];
        const Vec3 wall = cell.frame.VelocityAt(face.centroid);
        const Vec3 across =
            width == 3 ? face.area * Dot(Vec3{inCell[0], inCell[1], inCell[2]}, face.area) : Vec3{};
        for (int k = 0; k < width; ++k) {
          if (condition == BoundaryCondition::Neumann) {
            row[k] = inCell[k] + row[k] * distance;
          } else {
            row[k] = condition == BoundaryCondition::Slip ? inCell[k] - across[k % 3] : wall[k % 3];
          }
        }
        carried[slots(cells[i])] = 1;
      });
}

void MoveWallPoints(const DeviceMesh& deviceMesh, Span<const BoundaryCondition> conditions,
                    Span<Vec3> values) {
  const MeshView mesh = deviceMesh.View();
  const ContactsView contacts = deviceMesh.FaceContacts().Read();
  const RotatingFramesView frames = deviceMesh.Frames().Read();
  const auto wallsAround = GYRE_LAMBDA(Index p) {
    WeightedSum<3> sum{};
    for (const Index i : contacts.BoundariesAt(p)) {
      const Contact& wall = contacts.all[i];
      if (wall.patch != kNone && conditions[wall.patch] == BoundaryCondition::NoSlip &&
          frames.NumberOf(wall.cell) != 0) {
        sum += {frames.Of(wall.cell).VelocityAt(mesh.Position(p)), 1};
      }
    }
    return sum;
  };
  const auto sums = SumAroundPoints<WeightedSum<3>>("wall motion on seams", deviceMesh, wallsAround);
  const auto motionAt = sums.Read();
  ForEach(
      "move wall points", values.Count(), GYRE_LAMBDA(Index p) {
        if (const WeightedSum<3> motion = motionAt(p); motion.weight > 0) {
          values[p] = motion.Mean();
        }
      });
}

} // namespace gyre::GYRE_BACKEND
