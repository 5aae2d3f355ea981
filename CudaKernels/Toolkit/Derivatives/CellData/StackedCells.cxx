#include "Toolkit/Derivatives/CellData/StackedCells.h"

#include "Mesh/Cells/CellMeasures.h"
#include "Toolkit/Derivatives/GreenGauss.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// The least ratio of the second shortest edge to the shortest: in a cell that is corrected, and in one that
/// it is compared with.
constexpr double kMinAspect = 3.5;
constexpr double kMinAspectBeside = 2.2;

/// How far from its expected place the next centroid may lie, in short edges. Layers may grow by a factor
/// of 2.
constexpr double kStackReach = 0.75;

/// The ends of a tetrahedron's one edge that is `aspect` times shorter than all others; kNone for any other
/// cell.
GYRE_FN Tuple<Index, 2> ShortEdgeOf(const MeshView& mesh, Index c, double aspect) {
  if (!mesh.IsMesh(c) || mesh.ListedShapeOf(c) != Shape::Tetrahedron) {
    return {{kNone, kNone}};
  }
  const Index* ids = mesh.ListedPointsOf(c).Data();
  const Vec3 x[4] = {mesh.points[ids[0]], mesh.points[ids[1]], mesh.points[ids[2]], mesh.points[ids[3]]};
  double shortest = kInfinity;
  double second = kInfinity;
  int ends = 0;
  GYRE_UNROLL
  for (int a = 1; a < 4; ++a) {
    GYRE_UNROLL
    for (int b = 0; b < a; ++b) {
      const double squared = SquaredNorm(x[a] - x[b]);
      ends = squared < shortest ? 4 * a + b : ends;
      second = Min(second, Max(shortest, squared));
      shortest = Min(shortest, squared);
    }
  }
  const bool isThin = shortest * aspect * aspect < second && shortest > 1e-16 * second;
  return {{isThin ? ids[ends / 4] : kNone, isThin ? ids[ends % 4] : kNone}};
}

/// Slot 2 i + k belongs to end k of the short edge of the i-th thin cell.
struct StackSearch {
  MeshView mesh;
  CellMeasuresView measures;
  ContactsView contacts;
  Span<const Index> cells;

  GYRE_FN Index EndOf(Index slot) const { return ShortEdgeOf(mesh, cells[slot / 2], kMinAspect)[slot % 2]; }

  /// Where the next centroid should lie. The search radius is zero behind a wall.
  GYRE_FN MergeCandidate Expected(Index slot) const {
    const Vec3 step = mesh.points[EndOf(slot)] - mesh.points[EndOf(slot ^ 1)];
    bool isWalled = false;
    for (const Index i : contacts.BoundariesAt(EndOf(slot))) {
      const Contact& wall = contacts.all[i];
      const Vec3 area = GeometryOfPolygon(mesh, FaceOf(mesh.CellAt(wall.cell), wall.face)).area;
      isWalled = isWalled || (wall.IsClosed() && std::fabs(Dot(Normalized(area), Normalized(step))) > 0.5);
    }
    return {measures.stored[cells[slot / 2]].centroid + step, isWalled ? 0 : kStackReach * Norm(step), {}};
  }

  GYRE_FN Index FindInBlock(Index slot) const {
    const MergeCandidate expected = Expected(slot);
    Index next = kNone;
    double nearest = expected.reach * expected.reach;
    for (const Index c : mesh.links[EndOf(slot)]) {
      const double squared = SquaredNorm(measures.stored[c].centroid - expected.position);
      if (squared < nearest && ShortEdgeOf(mesh, c, kMinAspectBeside)[0] != kNone) {
        nearest = squared;
        next = c;
      }
    }
    return next;
  }
};

struct Stacks {
  Buffer<Index> cells;
  /// Two entries for each cell: the next cell in each direction, or the cell itself.
  GatherPlan next;
  bool exist = false;
};

/// Fills the empty slots whose ends are merged points.
void FindAcrossSeams(const DeviceMesh& deviceMesh, const StackSearch& search, Span<Address> next) {
  const MeshView mesh = search.mesh;
  const Span<const Index> groups = deviceMesh.Groups().groupOfPoint.Read();
  const Buffer<Index> slotBuffer = Select(
      "select stacks at seams", groups.Empty() ? 0 : next.Count(), GYRE_LAMBDA(Index slot) {
        return next[slot].id == search.cells[slot / 2] && groups[search.EndOf(slot)] != kNone;
      });
  if (!Ranks().Any(!slotBuffer.Empty())) {
    return;
  }
  const Span<const Index> slots = slotBuffer.Read();
  const Buffer<Vec3> targets = Tabulate<Vec3>(
      "place thin cells at seams", groups.Empty() ? 0 : mesh.listedCellCount, GYRE_LAMBDA(Index c) {
        const Tuple<Index, 2> ends = ShortEdgeOf(mesh, c, kMinAspectBeside);
        const bool isAtSeam = ends[0] != kNone && (groups[ends[0]] != kNone || groups[ends[1]] != kNone);
        return isAtSeam ? search.measures.stored[c].centroid : Vec3{kInfinity, kInfinity, kInfinity};
      });
  const Index rank = Ranks().Rank();
  Buffer<MergeCandidate> queries = Tabulate<MergeCandidate>(
      "place next cells", slots.Count(), GYRE_LAMBDA(Index i) {
        const MergeCandidate expected = search.Expected(slots[i]);
        return MergeCandidate{expected.position, expected.reach, {rank, i}};
      });
  const Buffer<Address> twinBuffer = FindTwins(Neighbourhood(mesh), std::move(queries), targets.Read());
  const Span<const Address> twins = twinBuffer.Read();
  ForEach(
      "stack across seams", slots.Count(),
      GYRE_LAMBDA(Index i) { next[slots[i]] = twins[i].Exists() ? twins[i] : next[slots[i]]; });
}

Stacks FindStacks(DeviceMesh& deviceMesh) {
  const MeshView mesh = deviceMesh.View();
  const bool mayHaveAny = !mesh.offsets.Empty() || mesh.uniformShape == Shape::Tetrahedron;
  Stacks stacks{Select(
      "select thin tetrahedra", mayHaveAny ? mesh.listedCellCount : 0,
      GYRE_LAMBDA(Index c) { return ShortEdgeOf(mesh, c, kMinAspect)[0] != kNone; })};
  stacks.exist = Ranks().Any(!stacks.cells.Empty());
  if (!stacks.exist) {
    return stacks;
  }
  const StackSearch search{mesh, deviceMesh.Derived<CellMeasures>().Read(), deviceMesh.FaceContacts().Read(),
                           stacks.cells.Read()};
  const Index rank = Ranks().Rank();
  Buffer<Address> next = Tabulate<Address>(
      "stack thin tetrahedra", CheckedIndex(2.0 * stacks.cells.Count(), "thin cells"),
      GYRE_LAMBDA(Index slot) {
        const Index c = search.FindInBlock(slot);
        return Address{rank, c == kNone ? search.cells[slot / 2] : c};
      });
  FindAcrossSeams(deviceMesh, search, next.Write());
  stacks.next = GatherPlan(next.Read());
  return stacks;
}

/// Twice the area vector of a tetrahedron's largest face.
GYRE_FN Vec3 LargestFaceOf(const MeshView& mesh, Index c) {
  Vec3 largest{};
  ForEachFace(mesh.CellAt(c), [&](int, const Face& face) {
    const Vec3 area =
        Cross(mesh.points[face[1]] - mesh.points[face[0]], mesh.points[face[2]] - mesh.points[face[0]]);
    largest = SquaredNorm(area) > SquaredNorm(largest) ? area : largest;
  });
  return largest;
}

} // namespace

template <int N>
void CorrectInStacks(DeviceMesh& deviceMesh, FieldView<N> field, GradientRows<N> inCells) {
  const Stacks& stacks = deviceMesh.DerivedOnAllRanks(FindStacks);
  if (!stacks.exist) {
    return;
  }
  const MeshView mesh = deviceMesh.View();
  const Span<const CellMeasure> measures = deviceMesh.Derived<CellMeasures>().stored.Read();
  const auto sampleOf = GYRE_LAMBDA(Index c) {
    return Sample<N>{measures[c].centroid, field[c]};
  };
  const Buffer<Sample<N>> nextBuffer = stacks.next.Fetch<Sample<N>>("read stacked cells", sampleOf);
  const Span<const Sample<N>> next = nextBuffer.Read();
  const Span<const Index> cells = stacks.cells.Read();
  ForEach(
      "correct in stacks", cells.Count(), GYRE_LAMBDA(Index i) {
        const Sample<N> own = sampleOf(cells[i]);
        // The sum of the two one-sided slopes, and of their directions.
        Sample<N> slope{};
        for (int k = 0; k < 2; ++k) {
          const Vec3 offset = next[2 * i + k].position - own.position;
          const double factor = SquaredNorm(offset) > 0 ? (2 * k - 1) / Norm(offset) : 0;
          slope.position += offset * factor;
          slope.value += (next[2 * i + k].value - own.value) * factor;
        }
        const Vec3 normal = Normalized(LargestFaceOf(mesh, cells[i]));
        if (const double across = Dot(normal, slope.position); std::fabs(across) > 0.3) {
          const Mat<N> gradient = inCells.Get(cells[i]);
          inCells.Set(cells[i], gradient + Outer(slope.value - gradient * slope.position, normal / across));
        }
      });
}

template void CorrectInStacks<1>(DeviceMesh&, FieldView<1>, GradientRows<1>);
template void CorrectInStacks<3>(DeviceMesh&, FieldView<3>, GradientRows<3>);

} // namespace gyre::GYRE_BACKEND
