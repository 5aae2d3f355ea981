#include "Runtime/Input/Mesh/MeshMarshaller.h"

#include "Core/Exec/Error.h"
#include "Runtime/Data/ArrayColumns.h"
#include "Runtime/Input/Holes.h"
#include "Runtime/Input/Mesh/ArrayIdentity.h"
#include "Runtime/Input/Mesh/CellTypes.h"
#include "Runtime/Input/Mesh/PolyhedronFaces.h"

#include <cmath>

namespace gyre {
namespace {

constexpr auto kTopology = MeshIdentity::kTopology;
constexpr auto kGeometry = MeshIdentity::kGeometry;
constexpr auto kLabels = MeshIdentity::kLabels;

void RequireTuples(const Block& block, const Array* array, std::int64_t needed, const char* what) {
  const std::int64_t present = array != nullptr ? array->rows : 0;
  if (present < needed) {
    throw Error(Text("In ", block.Label(), ", ", what, " has ", present, " entries where ", needed,
                     " are needed. Repair the source of this mesh."));
  }
}

const Array* GhostArrayOf(const Block& block, Location location) {
  const Array* ghosts = block.Find(location, kGhostArray);
  return ghosts != nullptr && ghosts->components == 1 ? ghosts : nullptr;
}

std::array<std::uint8_t, 256> FlagTable(const Block& block, Location location) {
  const bool isCells = location == Location::Cells;
  const int hidden =
      isCells ? ghost::kHiddenCell | ghost::kRefinedCell | (block.hidesGhosts ? ghost::kDuplicate : 0)
              : ghost::kHiddenPoint;
  const std::uint8_t common = isCells ? block.cellFlags : 0;
  std::array<std::uint8_t, 256> table{};
  for (int bits = 0; bits < 256; ++bits) {
    table[bits] = ((bits & ghost::kDuplicate) != 0 ? flag::kGhost : 0) |
                  ((bits & hidden) != 0 ? flag::kHidden : 0) | common;
  }
  return table;
}

bool IsOrthonormal(const double (&rows)[3][3]) {
  for (int a = 0; a < 3; ++a) {
    for (int b = 0; b <= a; ++b) {
      const double dot = rows[a][0] * rows[b][0] + rows[a][1] * rows[b][1] + rows[a][2] * rows[b][2];
      if (!(std::fabs(dot - (a == b ? 1 : 0)) < 1e-14)) {
        return false;
      }
    }
  }
  return true;
}

bool IsStrictlyMonotonic(const std::vector<double>& values) {
  return std::adjacent_find(values.begin(), values.end(), std::greater_equal<>()) == values.end() ||
         std::adjacent_find(values.begin(), values.end(), std::less_equal<>()) == values.end();
}

void AppendWithHoles(HostColumn<std::uint8_t>& column, const HostColumn<std::uint8_t>& flags,
                     const HoleMarks& holes) {
  HostColumn<double> marks;
  AppendReals(marks, *holes.array, flags.Rows());
  column.Append(flags.Rows(), [flags, marks, hole = holes.valueOfHoles](std::size_t first, std::size_t count,
                                                                        std::uint8_t* out) {
    std::vector<double> values(count);
    marks.Read(first, count, values.data());
    flags.Read(first, count, out);
    for (std::size_t i = 0; i < count; ++i) {
      out[i] |= values[i] == hole ? flag::kHidden : 0;
    }
  });
}

class Marshaller {
public:
  explicit Marshaller(MeshDescription& mesh) : input_(mesh.input), identity_(mesh.identity) {}

  void Add(const Block& block) {
    identity_.AddNumber(kTopology, block.data->kind);
    identity_.AddNumber(kTopology, static_cast<double>(block.Count(Location::Points)));
    identity_.AddNumber(kLabels, block.cellFlags);
    identity_.AddNumber(kLabels, block.patch);
    identity_.AddNumber(kLabels, block.frame);
    input_.boundaries.blocks.push_back({block.firstCell, block.patch, block.frame});
    input_.pointCount += static_cast<Index>(block.Count(Location::Points));
    input_.cellCount += static_cast<Index>(block.Count(Location::Cells));
    if (block.data->HasPoints()) {
      AddPoints(block);
      input_.storedCellCount = input_.cellCount;
    }
    if (StorageOf(block) == Storage::Listed) {
      input_.listedPointCount = input_.pointCount;
    }
    if (block.data->kind == GYRE_UNSTRUCTURED) {
      AddUnstructured(block);
    } else if (block.data->kind == GYRE_POLY_DATA) {
      AddPolyData(block);
    } else if (block.data->kind == GYRE_CURVILINEAR) {
      AddGrid(block, nullptr);
    } else {
      const Axes axes = block.data->kind == GYRE_IMAGE ? AxesOf(block.data->lattice) : AxesOf(block);
      AddGrid(block, &axes);
    }
  }

  void AddFlags(const std::vector<Block>& blocks, Location location) {
    const auto hasFlags = [&](const Block& block) {
      return GhostArrayOf(block, location) != nullptr || FindHoleMarks(block, location).array != nullptr ||
             (block.cellFlags != 0 && location == Location::Cells);
    };
    if (std::none_of(blocks.begin(), blocks.end(), hasFlags)) {
      return;
    }
    HostColumn<std::uint8_t>& flags = location == Location::Points ? input_.pointFlags : input_.cellFlags;
    identity_.AddNumber(kLabels, static_cast<int>(location));
    for (const Block& block : blocks) {
      const Array* ghosts = GhostArrayOf(block, location);
      const auto table = FlagTable(block, location);
      IdentifyArray(identity_, kLabels, ghosts);
      const HoleMarks holes = FindHoleMarks(block, location);
      IdentifyArray(identity_, kLabels, holes.array);
      HostColumn<std::uint8_t> withoutHoles;
      HostColumn<std::uint8_t>& own = holes.array != nullptr ? withoutHoles : flags;
      if (ghosts != nullptr) {
        RequireTuples(block, ghosts, block.Count(location), "the ghost array");
        AppendLookedUp(own, *ghosts, block.Count(location), table);
      } else {
        own.AppendConstant(block.Count(location), table[0]);
      }
      if (holes.array != nullptr) {
        AppendWithHoles(flags, withoutHoles, holes);
      }
    }
  }

  /// One of the attributes that high-order cells may have. Blocks without it get `otherwise`.
  void AddCellShapeAttribute(const std::vector<Block>& blocks, Location location, GyreRole attribute,
                             const char* what, double otherwise, HostColumn<double>& column) {
    const auto arrayOf = [&](const Block& block) {
      return StorageOf(block) == Storage::Listed ? block.data->Active(location, attribute) : nullptr;
    };
    if (std::none_of(blocks.begin(), blocks.end(), arrayOf)) {
      return;
    }
    identity_.AddNumber(kLabels, attribute);
    for (const Block& block : blocks) {
      IdentifyArray(identity_, kLabels, arrayOf(block));
      if (const Array* array = arrayOf(block)) {
        RequireTuples(block, array, block.Count(location), what);
        AppendReals(column, *array, block.Count(location));
      } else if (StorageOf(block) == Storage::Listed) {
        column.AppendConstant(block.Count(location), otherwise);
      }
    }
  }

  void Finish() {
    input_.offsets.AppendConstant(input_.shapes.Rows() > 0 ? 1 : 0,
                                  static_cast<Index>(input_.connectivity.Rows()));
  }

private:
  /// The geometry of an image or rectilinear grid, in VTK's order of axes.
  struct Axes {
    std::array<std::vector<double>, 3> coordinates;
    double origin[3] = {};
    double directions[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  };

  void NoteCoordinateType(const Array& coordinates) {
    if (coordinates.type == GYRE_FLOAT32) {
      input_.roundoff = std::numeric_limits<float>::epsilon();
    }
  }

  void AddPoints(const Block& block) {
    const Array& points = *block.data->Find(GYRE_POINTS);
    NoteCoordinateType(points);
    HostColumn<double> reals(3);
    AppendReals(reals, points, points.rows);
    AppendHashing(input_.points, reals, IdentifyArray(identity_, kGeometry, &points));
  }

  /// Returns the number of cells.
  std::int64_t AddCellArray(const Block& block, GyrePlace place) {
    const std::int64_t count = block.data->ListCount(place);
    identity_.AddNumber(kTopology, static_cast<double>(count));
    if (count == 0) {
      return 0;
    }
    const Array& offsets = *block.data->Find(place);
    const Array* ids = block.data->Find(IdsAfter(place));
    const double used = offsets.At(count);
    if (ids == nullptr || offsets.At(0) != 0 || !(used >= 0 && used <= static_cast<double>(ids->rows))) {
      throw Error(Text("In ", block.Label(), ", the cells' offsets lie outside the connectivity array. ",
                       "Repair the mesh's cell array."));
    }
    const auto base = static_cast<Index>(input_.connectivity.Rows());
    const Index entries = CheckedIndex(base + used, "connectivity entries") - base;
    AppendIdentifiedIds(identity_, input_.offsets, offsets, count, std::size_t{1} + entries, base);
    AppendIdentifiedIds(identity_, input_.connectivity, *ids, entries, block.Count(Location::Points),
                        block.firstPoint);
    return count;
  }

  void AddUnstructured(const Block& block) {
    const std::int64_t count = AddCellArray(block, GYRE_CELL_OFFSETS);
    if (count == 0) {
      return;
    }
    const Array* types = block.data->Find(GYRE_CELL_TYPES);
    RequireTuples(block, types, count, "the array of cell types");
    HostColumn<std::uint8_t> shapes;
    AppendLookedUp(shapes, *types, count, ShapeCodes());
    AppendHashing(input_.shapes, shapes, IdentifyArray(identity_, kTopology, types));
  }

  void AddPolyData(const Block& block) {
    constexpr Shape kShapes[] = {Shape::Vertices, Shape::PolyLine, Shape::Polygon, Shape::Strip};
    for (std::size_t i = 0; i < std::size(kShapes); ++i) {
      input_.shapes.AppendConstant(AddCellArray(block, kPolyDataOffsets[i]),
                                   static_cast<std::uint8_t>(kShapes[i]));
    }
  }

  Axes AxesOf(const Block& rectilinear) {
    Axes axes;
    for (int axis = 0; axis < 3; ++axis) {
      const Array* array = rectilinear.data->Find(static_cast<GyrePlace>(GYRE_X_COORDINATES + axis));
      const std::int64_t count = rectilinear.data->PointsAlong(axis);
      RequireTuples(rectilinear, array, count, "an array of coordinates");
      NoteCoordinateType(*array);
      axes.coordinates[axis].resize(count);
      array->ReadReals(0, count, 1, axes.coordinates[axis].data());
    }
    return axes;
  }

  static Axes AxesOf(const GyreLattice& image) {
    Axes axes;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      axes.origin[axis] = image.origin[axis];
      for (std::size_t i = 0; i < 3; ++i) {
        axes.directions[axis][i] = image.direction[3 * i + axis];
      }
      for (std::int64_t i = image.extent[2 * axis]; i <= image.extent[2 * axis + 1]; ++i) {
        axes.coordinates[axis].push_back(static_cast<double>(i) * image.spacing[axis]);
      }
    }
    return axes;
  }

  /// `axes` is null for a curvilinear grid.
  void AddGrid(const Block& block, const Axes* axes) {
    const auto along = [&](int axis) {
      return CheckedIndex(static_cast<double>(block.data->PointsAlong(axis)), "points");
    };
    const std::array<Index, 3> points{along(0), along(1), along(2)};
    if (1.0 * points[0] * points[1] * points[2] != static_cast<double>(block.Count(Location::Points))) {
      throw Error(Text("In ", block.Label(), ", the grid's dimensions do not match its number of points. ",
                       "Repair the source of this mesh."));
    }
    // Moving the axes of one point to the end leaves the order of points and cells as it is.
    std::array<int, 3> order{0, 1, 2};
    std::stable_partition(order.begin(), order.end(), [&](int axis) { return points[axis] > 1; });
    GridBlock grid;
    grid.firstPoint = block.firstPoint;
    grid.firstCell = block.firstCell;
    grid.isBox = axes != nullptr && IsOrthonormal(axes->directions);
    for (int axis = 0; axis < 3; ++axis) {
      grid.points[axis] = points[order[axis]];
      grid.cells[axis] = std::max(grid.points[axis] - 1, 1);
      grid.dimension += grid.points[axis] > 1 ? 1 : 0;
      identity_.AddNumber(kTopology, points[axis]);
      if (axes == nullptr) {
        continue;
      }
      const std::vector<double>& coordinates = axes->coordinates[order[axis]];
      grid.isBox = grid.isBox && IsStrictlyMonotonic(coordinates);
      grid.axisStart[axis] = static_cast<Index>(input_.axes.size());
      grid.origin[axis] = axes->origin[axis];
      std::copy_n(axes->directions[order[axis]], 3, grid.direction[axis]);
      input_.axes.insert(input_.axes.end(), coordinates.begin(), coordinates.end());
      identity_.AddNumber(kGeometry, grid.origin[axis]);
      for (const double number : grid.direction[axis]) {
        identity_.AddNumber(kGeometry, number);
      }
      for (const double number : coordinates) {
        identity_.AddNumber(kGeometry, number);
      }
    }
    input_.grids.push_back(grid);
  }

  MeshInput& input_;
  MeshIdentity& identity_;
};

/// What depends on the field, and matters only to some meshes, is left to the cache.
void Identify(const BoundaryInput& boundaries, MeshIdentity& identity) {
  for (const Patch& patch : boundaries.patches) {
    identity.AddNumber(kLabels, static_cast<int>(patch.kind));
    identity.AddNumber(kLabels, patch.partner);
    identity.AddNumber(kLabels, (patch.isSecondary ? 1 : 0) + (patch.isFromUser ? 2 : 0));
  }
  for (int axis = 0; axis < 3; ++axis) {
    identity.AddNumber(kLabels, boundaries.periodicAxes[axis] ? 1 : 0);
    for (const RotatingFrame& frame : boundaries.frames) {
      identity.AddNumber(kLabels, frame.origin[axis]);
      identity.AddNumber(kLabels, frame.rate[axis]);
    }
  }
  identity.AddNumber(kLabels, static_cast<int>(boundaries.axisymmetry));
}

} // namespace

MeshDescription MarshalMesh(const std::vector<Block>& blocks, const MeshOptions& options,
                            BoundaryInput boundaries) {
  MeshDescription mesh;
  Identify(boundaries, mesh.identity);
  mesh.input.boundaries = std::move(boundaries);
  mesh.options = options;
  Marshaller marshaller(mesh);
  for (const Block& block : blocks) {
    marshaller.Add(block);
  }
  marshaller.AddFlags(blocks, Location::Cells);
  marshaller.AddFlags(blocks, Location::Points);
  marshaller.AddCellShapeAttribute(blocks, Location::Cells, GYRE_HIGHER_ORDER_DEGREES, "HigherOrderDegrees",
                                   0, mesh.input.cellOrders);
  marshaller.AddCellShapeAttribute(blocks, Location::Points, GYRE_RATIONAL_WEIGHTS, "RationalWeights", 1,
                                   mesh.input.pointWeights);
  marshaller.Finish();
  MarshalFaces(blocks, mesh.input, mesh.identity);
  mesh.identity.AddNumber(kLabels, options.mergePoints ? 1 : 0);
  mesh.identity.AddNumber(kLabels, options.mergeTolerance);
  mesh.identity.AddNumber(kGeometry, mesh.input.roundoff);
  mesh.input.describeCell = [&blocks](Index cell) {
    const auto isAfter = [cell](const Block& block) { return block.firstCell > cell; };
    const Block& block = *std::prev(std::find_if(blocks.begin(), blocks.end(), isAfter));
    return Text("Cell ", cell - block.firstCell, " of ", block.Label());
  };
  return mesh;
}

} // namespace gyre
