#include "Runtime/Filters/Measured/TableOutput.h"

#include "Core/Exec/Error.h"
#include "Core/Exec/Launch/HostThreads.h"
#include "Core/Exec/Run.h"
#include "Runtime/Input/Masks.h"
#include "Toolkit/Spatial/Delaunay.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace gyre {
namespace {

constexpr std::size_t kMaxScatteredPoints = 2'000'000;
constexpr std::uint8_t kTriangleType = 5;
constexpr std::uint8_t kTetrahedronType = 10;

/// NaN for a point without a row.
Array GatherColumns(const tables::VectorTable& table, const std::vector<Index>& rows,
                    const std::vector<int>& columns, std::string name, ScalarType type,
                    GyrePlace place = GYRE_POINT_DATA) {
  const std::size_t width = columns.size();
  const HostArray array = Run::Current().AllocateResult(rows.size(), static_cast<int>(width), type);
  const auto gather = [&](auto* out) {
    RunChunks(rows.size(), 8192, [&](std::size_t first, std::size_t last) {
      for (std::size_t i = first; i < last; ++i) {
        for (std::size_t k = 0; k < width; ++k) {
          out[i * width + k] = static_cast<std::decay_t<decltype(*out)>>(
              rows[i] == kNone ? NAN : table.At(columns[k], rows[i]));
        }
      }
    });
  };
  type == ScalarType::Float32 ? gather(array.Values<float>()) : gather(array.Values<double>());
  return Array::Of(array, std::move(name), place);
}

void PutUnits(const tables::VectorTable& table, Dataset& output) {
  const auto put = [&](const std::string& name, const tables::Unit& unit, const std::array<int, 3>& vector,
                       bool isOfVelocity) {
    const std::string& inFile = table.columns.all[*std::max_element(vector.begin(), vector.end())].unit;
    output.Put(Array::Of({unit.ScaledName(isOfVelocity)}, name, GYRE_FIELD_DATA));
    output.Put(Array::Of({inFile.empty() ? "unknown" : inFile}, "File" + name, GYRE_FIELD_DATA));
  };
  put("LengthUnit", table.lengthUnit, table.columns.position, false);
  put("VelocityUnit", table.velocityUnit, table.columns.velocity, true);
}

/// `rows` has the row for each point.
void PutArrays(const tables::VectorTable& table, const std::vector<Index>& rows, ScalarType type,
               Dataset& output) {
  const tables::Columns& columns = table.columns;
  output.Put(GatherColumns(table, rows, {columns.velocity.begin(), columns.velocity.end()}, "Velocity", type),
             GYRE_VECTORS);
  const Array mask =
      Array::Allocate(kValidMaskArray, GYRE_POINT_DATA, GYRE_UINT8, static_cast<std::int64_t>(rows.size()));
  std::transform(rows.begin(), rows.end(), mask.Writable<std::uint8_t>(),
                 [&](Index row) { return row == kNone ? 0 : table.isValid[row]; });
  output.Put(mask);
  for (int i = 0; i < static_cast<int>(columns.all.size()); ++i) {
    const std::vector<double>& values = table.rows.columns[i];
    if (!columns.IsNeeded(i) &&
        !std::all_of(values.begin(), values.end(), [](double x) { return std::isnan(x); })) {
      const std::string& name = columns.all[i].name;
      const bool isTaken =
          name.empty() || name == kGhostArray || output.Find(GYRE_POINT_DATA, name) != nullptr;
      output.Put(GatherColumns(table, rows, {i},
                               isTaken ? Text(name.empty() ? "Column" : name, " ", i + 1) : name, type));
    }
  }
  PutUnits(table, output);
}

} // namespace

GyreLattice LatticeOf(const tables::Grid& grid) {
  const auto& [x, y, z] = grid.axes;
  const double widest = std::max({x.spacing, y.spacing, z.spacing});
  const auto spacingOf = [&](const tables::GridLines& lines) {
    return lines.spacing > 0 ? lines.spacing : (widest > 0 ? widest : 1);
  };
  return LatticeOf(grid.Size(), {x.at[0], y.at[0], z.at[0]}, {spacingOf(x), spacingOf(y), spacingOf(z)});
}

void FillGridded(const tables::VectorTable& table, const tables::GriddedRows& placed,
                 const std::int32_t* extent, ScalarType type, Output& output) {
  const std::array<Index, 3> size = placed.grid.Size();
  GyreLattice lattice = LatticeOf(placed.grid);
  std::int32_t* const own = lattice.extent;
  for (std::size_t k = 0; k < 6; k += 2) {
    own[k] = std::max(extent[k], 0);
    own[k + 1] = std::min(extent[k + 1], own[k + 1]);
    if (own[k] > own[k + 1]) {
      return;
    }
  }
  std::vector<Index> rows;
  for (std::int64_t z = own[4]; z <= own[5]; ++z) {
    for (std::int64_t y = own[2]; y <= own[3]; ++y) {
      const auto line = placed.rowOfNode.begin() + (z * size[1] + y) * size[0];
      rows.insert(rows.end(), line + own[0], line + own[1] + 1);
    }
  }
  Dataset& grid = output.Make(placed.grid.IsImage() ? GYRE_IMAGE : GYRE_RECTILINEAR);
  grid.lattice = lattice;
  for (std::size_t axis = 0; axis < 3 && grid.kind == GYRE_RECTILINEAR; ++axis) {
    const auto lines = placed.grid.axes[axis].at.begin();
    grid.Put(Array::Of(std::vector(lines + own[2 * axis], lines + own[2 * axis + 1] + 1), {},
                       static_cast<GyrePlace>(GYRE_X_COORDINATES + axis)));
  }
  PutArrays(table, rows, type, grid);
}

void FillScattered(const tables::VectorTable& table, ScalarType type, Output& output) {
  const std::size_t count = table.rows.Count();
  if (count > kMaxScatteredPoints) {
    throw Error(Text("Its ", count, " positions lie on no grid, and are past the limit of ",
                     kMaxScatteredPoints, " scattered points. Bin them onto a grid."));
  }
  const auto& [x, y, z] = table.columns.position;
  std::vector<std::array<double, 3>> points(count);
  std::vector<Index> rows(count);
  for (std::size_t row = 0; row < count; ++row) {
    points[row] = {table.At(x, row), table.At(y, row), table.At(z, row)};
  }
  std::iota(rows.begin(), rows.end(), 0);
  const Simplices cells = MeshScatteredPoints(points);
  if (cells.ids.empty()) {
    throw Error("Its positions lie on a line, and so make no mesh.");
  }
  const auto cellCount = static_cast<std::int64_t>(cells.ids.size() / cells.corners);
  const Array types = Array::Allocate({}, GYRE_CELL_TYPES, GYRE_UINT8, cellCount);
  const Array offsets = Array::Allocate({}, GYRE_CELL_OFFSETS, GYRE_ID, cellCount + 1);
  const Array ids = Array::Allocate({}, GYRE_CELL_POINTS, GYRE_ID, cellCount * cells.corners);
  std::fill_n(types.Writable<std::uint8_t>(), cellCount,
              cells.corners == 3 ? kTriangleType : kTetrahedronType);
  for (std::int64_t cell = 0; cell <= cellCount; ++cell) {
    offsets.Writable<std::int64_t>()[cell] = cell * cells.corners;
  }
  std::copy(cells.ids.begin(), cells.ids.end(), ids.Writable<std::int64_t>());
  Dataset& mesh = output.Make(GYRE_UNSTRUCTURED);
  mesh.arrays = {GatherColumns(table, rows, {x, y, z}, {}, ScalarType::Float64, GYRE_POINTS), types, offsets,
                 ids};
  PutArrays(table, rows, type, mesh);
}

} // namespace gyre
