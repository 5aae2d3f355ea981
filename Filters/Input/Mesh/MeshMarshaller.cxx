#include "Input/Mesh/MeshMarshaller.h"

#include "Core/Exec/Error.h"
#include "Input/ArrayColumns.h"
#include "Input/Holes.h"
#include "Input/Mesh/ArrayIdentity.h"
#include "Input/Mesh/CellTypes.h"
#include "Input/Mesh/PolyhedronFaces.h"
#include "Input/Mesh/VtkStorage.h"

#include <vtkDataSetAttributes.h>
#include <vtkImageData.h>
#include <vtkMatrix3x3.h>
#include <vtkPolyData.h>
#include <vtkRectilinearGrid.h>
#include <vtkStructuredGrid.h>

#include <cmath>

namespace gyre {
namespace {

constexpr auto kTopology = MeshIdentity::kTopology;
constexpr auto kGeometry = MeshIdentity::kGeometry;
constexpr auto kLabels = MeshIdentity::kLabels;

void RequireTuples(const Block& block, vtkDataArray* array, vtkIdType needed, const char* what) {
  const vtkIdType present = array != nullptr ? array->GetNumberOfTuples() : 0;
  if (present < needed) {
    throw Error(Text("In ", block.Label(), ", ", what, " has ", present, " entries where ", needed,
                     " are needed. Repair the source of this mesh."));
  }
}

vtkDataArray* GhostArrayOf(const Block& block, Location location) {
  vtkDataArray* ghosts = block.Attributes(location)->GetArray(vtkDataSetAttributes::GhostArrayName());
  return ghosts != nullptr && ghosts->GetNumberOfComponents() == 1 ? ghosts : nullptr;
}

std::array<std::uint8_t, 256> FlagTable(Location location, std::uint8_t common) {
  const int hidden = location == Location::Points
                         ? int{vtkDataSetAttributes::HIDDENPOINT}
                         : vtkDataSetAttributes::HIDDENCELL | vtkDataSetAttributes::REFINEDCELL;
  std::array<std::uint8_t, 256> table{};
  for (int bits = 0; bits < 256; ++bits) {
    table[bits] = ((bits & vtkDataSetAttributes::DUPLICATECELL) != 0 ? flag::kGhost : 0) |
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
  AppendReals(marks, holes.array, flags.Rows());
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
    identity_.AddNumber(kTopology, block.geometry->GetDataObjectType());
    identity_.AddNumber(kTopology, static_cast<double>(block.Count(Location::Points)));
    identity_.AddNumber(kLabels, block.cellFlags);
    identity_.AddNumber(kLabels, block.patch);
    identity_.AddNumber(kLabels, block.frame);
    input_.boundaries.blocks.push_back({block.firstCell, block.patch, block.frame});
    input_.pointCount += static_cast<Index>(block.Count(Location::Points));
    input_.cellCount += static_cast<Index>(block.Count(Location::Cells));
    if (auto* withPoints = vtkPointSet::SafeDownCast(block.geometry)) {
      AddPoints(block, withPoints->GetPoints());
      input_.storedCellCount = input_.cellCount;
    }
    if (StorageOf(block) == Storage::Listed) {
      input_.listedPointCount = input_.pointCount;
    }
    if (auto* grid = vtkUnstructuredGrid::SafeDownCast(block.geometry)) {
      AddUnstructured(block, grid);
    } else if (auto* surface = vtkPolyData::SafeDownCast(block.geometry)) {
      AddPolyData(block, surface);
    } else if (auto* curvilinear = vtkStructuredGrid::SafeDownCast(block.geometry)) {
      AddGrid(block, curvilinear->GetExtent(), nullptr);
    } else if (auto* rectilinear = vtkRectilinearGrid::SafeDownCast(block.geometry)) {
      const Axes axes = AxesOf(block, rectilinear);
      AddGrid(block, rectilinear->GetExtent(), &axes);
    } else if (auto* image = vtkImageData::SafeDownCast(block.geometry)) {
      const Axes axes = AxesOf(image);
      AddGrid(block, image->GetExtent(), &axes);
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
      vtkDataArray* ghosts = GhostArrayOf(block, location);
      const auto table = FlagTable(location, location == Location::Cells ? block.cellFlags : 0);
      IdentifyArray(identity_, kLabels, ghosts);
      const HoleMarks holes = FindHoleMarks(block, location);
      IdentifyArray(identity_, kLabels, holes.array);
      HostColumn<std::uint8_t> withoutHoles;
      HostColumn<std::uint8_t>& own = holes.array != nullptr ? withoutHoles : flags;
      if (ghosts != nullptr) {
        RequireTuples(block, ghosts, block.Count(location), "the ghost array");
        AppendLookedUp(own, ghosts, block.Count(location), table);
      } else {
        own.AppendConstant(block.Count(location), table[0]);
      }
      if (holes.array != nullptr) {
        AppendWithHoles(flags, withoutHoles, holes);
      }
    }
  }

  /// One of the attributes that high-order cells may have. Blocks without it get `otherwise`.
  void AddCellShapeAttribute(const std::vector<Block>& blocks, Location location, int attribute,
                             double otherwise, HostColumn<double>& column) {
    const auto arrayOf = [&](const Block& block) {
      return StorageOf(block) == Storage::Listed ? block.Attributes(location)->GetAttribute(attribute)
                                                 : nullptr;
    };
    if (std::none_of(blocks.begin(), blocks.end(), arrayOf)) {
      return;
    }
    identity_.AddNumber(kLabels, attribute);
    for (const Block& block : blocks) {
      IdentifyArray(identity_, kLabels, arrayOf(block));
      if (vtkDataArray* array = arrayOf(block)) {
        RequireTuples(block, array, block.Count(location),
                      vtkDataSetAttributes::GetAttributeTypeAsString(attribute));
        AppendReals(column, array, block.Count(location));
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

  void NoteCoordinateType(vtkDataArray* coordinates) {
    if (coordinates->GetDataType() == VTK_FLOAT) {
      input_.roundoff = std::numeric_limits<float>::epsilon();
    }
  }

  void AddPoints(const Block& block, vtkPoints* points) {
    RequireTuples(block, points != nullptr ? points->GetData() : nullptr, block.Count(Location::Points),
                  "the array of points");
    StampOwner(identity_, points);
    IdentifyArray(identity_, kGeometry, points->GetData());
    NoteCoordinateType(points->GetData());
    AppendReals(input_.points, points->GetData(), block.Count(Location::Points));
  }

  /// Returns the number of cells.
  vtkIdType AddCellArray(const Block& block, vtkCellArray* cells) {
    const vtkIdType count = cells != nullptr ? cells->GetNumberOfCells() : 0;
    identity_.AddNumber(kTopology, static_cast<double>(count));
    if (count <= 0) {
      return 0;
    }
    vtkDataArray* offsets = cells->GetOffsetsArray();
    vtkDataArray* ids = cells->GetConnectivityArray();
    const double used = offsets->GetComponent(count, 0);
    if (offsets->GetComponent(0, 0) != 0 || used < 0 ||
        used > static_cast<double>(ids->GetNumberOfTuples())) {
      throw Error(Text("In ", block.Label(), ", the cells' offsets lie outside the connectivity array. ",
                       "Repair the mesh's cell array."));
    }
    const auto base = static_cast<Index>(input_.connectivity.Rows());
    const Index entries = CheckedIndex(base + used, "connectivity entries") - base;
    StampOwner(identity_, cells);
    IdentifyArray(identity_, kTopology, offsets);
    IdentifyArray(identity_, kTopology, ids);
    AppendIds(input_.offsets, offsets, count, std::size_t{1} + entries, base);
    AppendIds(input_.connectivity, ids, entries, block.Count(Location::Points), block.firstPoint);
    return count;
  }

  void AddUnstructured(const Block& block, vtkUnstructuredGrid* grid) {
    const vtkIdType count = AddCellArray(block, grid->GetCells());
    if (count == 0) {
      return;
    }
    vtkDataArray* types = CellTypesOf(grid);
    RequireTuples(block, types, count, "the array of cell types");
    IdentifyArray(identity_, kTopology, types);
    AppendLookedUp(input_.shapes, types, count, ShapeCodes());
    for (vtkDataArray* faces : StoredFacesOf(grid)) {
      IdentifyArray(identity_, kTopology, faces);
    }
  }

  void AddPolyData(const Block& block, vtkPolyData* surface) {
    const std::pair<vtkCellArray*, Shape> kinds[] = {{surface->GetVerts(), Shape::Vertices},
                                                     {surface->GetLines(), Shape::PolyLine},
                                                     {surface->GetPolys(), Shape::Polygon},
                                                     {surface->GetStrips(), Shape::Strip}};
    for (const auto& [cells, shape] : kinds) {
      const vtkIdType count = AddCellArray(block, cells);
      input_.shapes.AppendConstant(count, static_cast<std::uint8_t>(shape));
    }
  }

  Axes AxesOf(const Block& block, vtkRectilinearGrid* grid) {
    Axes axes;
    vtkDataArray* arrays[] = {grid->GetXCoordinates(), grid->GetYCoordinates(), grid->GetZCoordinates()};
    for (int axis = 0; axis < 3; ++axis) {
      RequireTuples(block, arrays[axis], grid->GetDimensions()[axis], "an array of coordinates");
      NoteCoordinateType(arrays[axis]);
      for (int i = 0; i < grid->GetDimensions()[axis]; ++i) {
        axes.coordinates[axis].push_back(arrays[axis]->GetComponent(i, 0));
      }
    }
    return axes;
  }

  static Axes AxesOf(vtkImageData* image) {
    Axes axes;
    const int* extent = image->GetExtent();
    for (int axis = 0; axis < 3; ++axis, extent += 2) {
      axes.origin[axis] = image->GetOrigin()[axis];
      for (int i = 0; i < 3; ++i) {
        axes.directions[axis][i] = image->GetDirectionMatrix()->GetElement(i, axis);
      }
      for (int i = extent[0]; i <= extent[1]; ++i) {
        axes.coordinates[axis].push_back(i * image->GetSpacing()[axis]);
      }
    }
    return axes;
  }

  /// `axes` is null for a curvilinear grid.
  void AddGrid(const Block& block, const int* extent, const Axes* axes) {
    const std::array<Index, 3> points{extent[1] - extent[0] + 1, extent[3] - extent[2] + 1,
                                      extent[5] - extent[4] + 1};
    if (vtkIdType{points[0]} * points[1] * points[2] != block.Count(Location::Points)) {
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
  marshaller.AddCellShapeAttribute(blocks, Location::Cells, vtkDataSetAttributes::HIGHERORDERDEGREES, 0,
                                   mesh.input.cellOrders);
  marshaller.AddCellShapeAttribute(blocks, Location::Points, vtkDataSetAttributes::RATIONALWEIGHTS, 1,
                                   mesh.input.pointWeights);
  marshaller.Finish();
  MarshalFaces(blocks, mesh.input);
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
