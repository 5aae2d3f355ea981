#include "Mesh/Cells/CellStore.h"

#include "Core/Exec/Memory/RowMap.h"
#include "Core/Exec/Primitives/GroupByKey.h"
#include "Mesh/Cells/Polyhedra/PointSetFaces.h"
#include "Mesh/Cells/Polyhedra/Polyhedra.h"
#include "Mesh/Cells/UniformCells.h"

#include <atomic>
#include <numeric>

namespace gyre::GYRE_BACKEND {
namespace {

/// As wide as its neighbours in CellSummary, which would otherwise be downloaded with unset padding.
enum class Fault : std::uint32_t { None, Type, Offsets, PointCount, ManyPoints, PointId };

const char* Explain(Fault fault) {
  switch (fault) {
  case Fault::Type: return "has a cell type that Gyre cannot use. Apply Tetrahedralize first.";
  case Fault::Offsets: return "has offsets outside the connectivity array. Repair the mesh's cell array.";
  case Fault::PointCount: return "has the wrong number of points for its cell type. Repair the mesh's cells.";
  case Fault::ManyPoints:
    static_assert(kMaxPointsOfSet == 2048);
    return "has more than 2048 points, which is the limit for its cell type. Apply Tetrahedralize first.";
  default: return "has a point id out of range. Repair the mesh's connectivity.";
  }
}

struct CellSummary {
  Index firstBroken = kMaxIndex;
  Fault fault = Fault::None;
  /// Bit s is set where some cell has shape s.
  std::uint32_t shapes = 0;
  Index smallest = kMaxIndex;
  Index largest = 0;

  GYRE_HOST_FN CellSummary& operator+=(const CellSummary& other) {
    fault = other.firstBroken < firstBroken ? other.fault : fault;
    firstBroken = Min(firstBroken, other.firstBroken);
    shapes |= other.shapes;
    smallest = Min(smallest, other.smallest);
    largest = Max(largest, other.largest);
    return *this;
  }

  bool Has(Shape shape) const { return (shapes >> static_cast<int>(shape) & 1) != 0; }
};

GYRE_FN bool HasRightSize(Shape shape, bool higherOrder, Index size) {
  const int corners = FixedCornerCount(shape);
  if (corners > 0) {
    return higherOrder ? size >= corners : size == corners;
  }
  if (shape == Shape::Prism || shape == Shape::QuadraticPolygon) {
    return size >= 6 && size % 2 == 0;
  }
  return shape == Shape::PointSet ? size >= 4 : shape != Shape::Polyhedron || size > 0;
}

/// Leaves kernels fewer shapes to know. Polygons and lines too short to be any are common, and harmless.
GYRE_FN Shape Simplify(Shape shape, Span<Index> ids) {
  const Index size = ids.Count();
  if (shape == Shape::Pixel || shape == Shape::Voxel) {
    for (Index k = 2; k < size; k += 4) {
      const Index third = ids[k];
      ids[k] = ids[k + 1];
      ids[k + 1] = third;
    }
    return shape == Shape::Pixel ? Shape::Quad : Shape::Hexahedron;
  }
  if (shape == Shape::QuadraticPolygon) {
    // Each mid-edge node moves between its corners.
    for (Index k = 0; k < size / 2; ++k) {
      for (Index i = size / 2 + k; i > 2 * k + 1; --i) {
        Swap(ids[i], ids[i - 1]);
      }
    }
    return Shape::Polygon;
  }
  if (DimensionOf(shape) < 3 && size <= DimensionOf(shape)) {
    return Shape::Empty;
  }
  if ((shape == Shape::Polygon || shape == Shape::Strip) && size == 3) {
    return Shape::Triangle;
  }
  if (shape == Shape::Polygon && size == 4) {
    return Shape::Quad;
  }
  return shape == Shape::PolyLine && size == 2 ? Shape::Segment : shape;
}

GYRE_FN Fault FindFault(std::uint8_t code, Index begin, Index end, Span<const Index> connectivity) {
  if (ShapeOfCode(code) >= Shape::Unsupported) {
    return Fault::Type;
  }
  if (begin < 0 || end < begin || end > connectivity.Count()) {
    return Fault::Offsets;
  }
  if (!HasRightSize(ShapeOfCode(code), (code & kHigherOrder) != 0, end - begin)) {
    return Fault::PointCount;
  }
  if ((ShapeOfCode(code) == Shape::PointSet || ShapeOfCode(code) == Shape::QuadraticPolygon) &&
      end - begin > kMaxPointsOfSet) {
    return Fault::ManyPoints;
  }
  Index signs = 0;
  for (Index i = begin; i < end; ++i) {
    signs |= connectivity[i];
  }
  return signs < 0 ? Fault::PointId : Fault::None;
}

CellSummary CheckAndSimplifyCells(CellStore& store) {
  const Span<Shape> shapes = store.shapes.Write();
  const Span<const Index> offsets = store.offsets.Read();
  const Span<Index> connectivity = store.connectivity.Write();
  const auto summarise = GYRE_LAMBDA(Index c) {
    const auto code = static_cast<std::uint8_t>(shapes[c]);
    const Fault fault = FindFault(code, offsets[c], offsets[c + 1], connectivity);
    if (fault != Fault::None) {
      return CellSummary{c, fault};
    }
    const Index size = offsets[c + 1] - offsets[c];
    const Shape shape = Simplify(ShapeOfCode(code), connectivity.Slice(offsets[c], size));
    if (shape != shapes[c]) {
      shapes[c] = shape;
    }
    return CellSummary{kMaxIndex, Fault::None, 1U << static_cast<int>(shape), size, size};
  };
  return Reduce("check cells", shapes.Count(), CellSummary(), summarise, Plus());
}

/// Returns whether all ids are in range.
bool LoadConnectivity(const HostColumn<Index>& column, CellStore& store) {
  store.connectivity = Buffer<Index>(column.Rows());
  std::atomic<bool> areInRange{true};
  UploadRows(store.connectivity.Write().Data(), column.Rows(), sizeof(Index),
             [&](std::size_t first, std::size_t rows, void* out) {
               auto* const ids = static_cast<Index*>(out);
               column.Read(first, rows, ids);
               if (std::reduce(ids, ids + rows, 0, std::bit_or<>()) < 0) {
                 areInRange = false;
               }
             });
  return areInRange;
}

CellSummary LoadListedCells(const MeshInput& input, CellStore& store) {
  MeshView& header = store.header;
  if (const Shape shape = LoadConnectivity(input.connectivity, store) ? UniformShapeOf(input) : Shape::Empty;
      shape != Shape::Empty) {
    header.uniformShape = shape;
    header.uniformSize = FixedCornerCount(shape);
    return {kMaxIndex, Fault::None, 1U << static_cast<int>(shape)};
  }
  store.shapes = UploadAs<Shape>(input.shapes);
  store.offsets = Upload(input.offsets);
  const CellSummary summary = CheckAndSimplifyCells(store);
  if (summary.fault != Fault::None) {
    throw Error(Text(input.describeCell(summary.firstBroken), " ", Explain(summary.fault)));
  }
  if (summary.Has(Shape::Polyhedron) || summary.Has(Shape::Prism) || summary.Has(Shape::PointSet)) {
    const Lists<Index> ofPointSets =
        summary.Has(Shape::PointSet) ? FindFacesOfPointSets(store.View()) : Lists<Index>();
    LoadPolyhedra(input, ofPointSets.Read(), store);
  }
  const bool isOneShape = (summary.shapes & (summary.shapes - 1)) == 0;
  if (isOneShape && summary.smallest == summary.largest) {
    header.uniformShape = DownloadOne(store.shapes);
    header.uniformSize = summary.largest;
    store.shapes = {};
    store.offsets = {};
  }
  return summary;
}

void CopyListedCells(const CellStore& from, CellStore& to) {
  const ProfiledStep step("copy cells");
  to.header.uniformShape = from.header.uniformShape;
  to.header.uniformSize = from.header.uniformSize;
  to.inputShapes = from.inputShapes;
  to.connectivity = Copy(from.connectivity.Read());
  to.offsets = Copy(from.offsets.Read());
  to.shapes = Copy(from.shapes.Read());
  to.polyhedronFaces = {Copy(from.polyhedronFaces.offsets.Read()), Copy(from.polyhedronFaces.items.Read())};
  to.reach = Copy(from.reach.Read());
}

template <class T>
bool HaveEqualItems(Span<const T> a, Span<const T> b) {
  return a.Size() == b.Size() &&
         CountIf(
             "compare cells", a.Count(), GYRE_LAMBDA(Index i) { return a[i] != b[i]; }) == 0;
}

/// Whether floats could hold all coordinates. The first few points settle it for most meshes.
bool AreAllSingle(Span<const Vec3> points) {
  constexpr Index kFew = 4096;
  const auto isDouble = GYRE_LAMBDA(Index p) {
    const Vec3 x = points[p];
    return static_cast<float>(x[0]) != x[0] || static_cast<float>(x[1]) != x[1] ||
           static_cast<float>(x[2]) != x[2];
  };
  return !points.Empty() && CountIf("look for doubles", std::min(points.Count(), kFew), isDouble) == 0 &&
         CountIf("look for doubles", points.Count(), isDouble) == 0;
}

GYRE_FN Role ChooseRole(const MeshView& mesh, const Cell& cell, std::uint8_t flags,
                        Span<const std::uint8_t> pointFlags) {
  for (int k = 0; !pointFlags.Empty() && k < cell.size; ++k) {
    flags |= pointFlags[cell[k]] & flag::kHidden;
  }
  if ((flags & flag::kHidden) != 0 || cell.shape == Shape::Empty || mesh.dimension == 0) {
    return Role::Blank;
  }
  if (cell.Dimension() == mesh.dimension - 1) {
    return Role::Boundary;
  }
  return cell.Dimension() == mesh.dimension && (flags & flag::kZone) == 0 ? Role::Mesh : Role::Copy;
}

Buffer<Role> AssignRoles(const MeshView& mesh, Span<const std::uint8_t> cellFlags,
                         Span<const std::uint8_t> pointFlags) {
  return Tabulate<Role>(
      "assign roles", mesh.cellCount, GYRE_LAMBDA(Index c) {
        return ChooseRole(mesh, mesh.CellAt(c), cellFlags.Empty() ? 0 : cellFlags[c], pointFlags);
      });
}

} // namespace

MeshView CellStore::View() const {
  MeshView view = header;
  view.points = points.Read();
  view.connectivity = connectivity.Read();
  view.offsets = offsets.Read();
  view.shapes = shapes.Read();
  view.polyhedronFaces = polyhedronFaces.Read();
  view.largePolyhedra = largePolyhedra.Read();
  view.largeOfCell = largeOfCell.Read();
  view.grids = grids.Read();
  view.axes = axes.Read();
  view.roles = roles.Read();
  view.links = links.Read();
  view.reach = reach.Read();
  return view;
}

CellStore LoadCells(const MeshInput& input, Span<const std::uint8_t> cellFlags, const CellStore* sameCells) {
  constexpr double kSingle = std::numeric_limits<float>::epsilon();
  CellStore store;
  MeshView& header = store.header;
  header.pointCount = input.pointCount;
  header.cellCount = input.cellCount;
  header.listedPointCount = input.listedPointCount;
  header.listedCellCount = static_cast<Index>(input.shapes.Rows());
  header.storedCellCount = input.storedCellCount;
  header.roundoff = input.roundoff;
  store.points = UploadAs<Vec3>(input.points);
  header.sourceRoundoff =
      input.roundoff < kSingle && AreAllSingle(store.points.Read()) ? kSingle : input.roundoff;
  store.grids = Upload(input.grids);
  store.axes = Upload(input.axes);
  if (sameCells != nullptr) {
    CopyListedCells(*sameCells, store);
  } else {
    store.inputShapes = LoadListedCells(input, store).shapes;
    store.reach = SurveyCells(store.View());
  }

  int lowest = 3;
  int highest = kNone;
  const auto noteDimension = [&](int dimension) {
    lowest = std::min(lowest, dimension);
    highest = std::max(highest, dimension);
  };
  for (int code = 0; code < static_cast<int>(Shape::Unsupported); ++code) {
    if (store.HadShape(static_cast<Shape>(code))) {
      noteDimension(DimensionOf(static_cast<Shape>(code)));
    }
  }
  for (const GridBlock& grid : input.grids) {
    noteDimension(grid.dimension);
  }
  header.dimension = Ranks().Max(highest);

  if (lowest < std::max(header.dimension, 1) || !cellFlags.Empty() || input.pointFlags.Rows() > 0) {
    store.roles = AssignRoles(store.View(), cellFlags, Upload(input.pointFlags).Read());
  }
  return store;
}

bool HaveSameCells(const CellStore& a, const CellStore& b) {
  return HaveEqualItems(a.roles.Read(), b.roles.Read()) && HaveEqualItems(a.shapes.Read(), b.shapes.Read()) &&
         HaveEqualItems(a.offsets.Read(), b.offsets.Read()) &&
         HaveEqualItems(a.connectivity.Read(), b.connectivity.Read()) &&
         HaveEqualItems(a.polyhedronFaces.items.Read(), b.polyhedronFaces.items.Read());
}

Buffer<Word> SurveyCells(const MeshView& mesh) {
  const Zones zones(mesh.listedPointCount);
  return SurveyZones(
      mesh.listedCellCount, GYRE_LAMBDA(Index first, Index last) {
        const Index* const end = mesh.ListedPointsOf(last - 1).end();
        Word reach = 0;
        for (const Index* id = mesh.ListedPointsOf(first).begin(); id != end; ++id) {
          reach |= zones.BitOf(*id);
        }
        return reach;
      });
}

Lists<Index> LinkPointsToCells(const MeshView& mesh) {
  const auto pointsOf = GYRE_LAMBDA(Index c, const EmitKey& emit) {
    if (mesh.IsMesh(c)) {
      const Span<const Index> ids = mesh.ListedPointsOf(c);
      ForEachUnrolled<4>(ids.Count(), [&](int k) { emit(ids[k]); });
    }
  };
  return GroupByKey("link points to cells", mesh.CellsToPoints(), pointsOf);
}

Lists<Index> LinkPointsToCells(const MeshView& mesh, Span<const Index> cells) {
  const auto pointsOf = GYRE_LAMBDA(Index i, const EmitKey& emit) {
    if (cells[i] < mesh.listedCellCount) {
      for (const Index p : mesh.ListedPointsOf(cells[i])) {
        emit(p);
      }
    }
  };
  Lists<Index> links =
      GroupByKey("link points to some cells", mesh.listedPointCount, cells.Count(), pointsOf);
  Rename(links.items.Write(), {cells});
  return links;
}

} // namespace gyre::GYRE_BACKEND
