#include "Runtime/Filters/Loads/LoadsOutput.h"

#include "Core/Exec/Error.h"
#include "Core/Math/Vec.h"
#include "Runtime/Filters/Loads/BoundaryFlowFilter.h"

#include <numeric>

namespace gyre {
namespace {

on_cpu::Vec3 AsVector(const std::array<double, 3>& values) {
  return {values[0], values[1], values[2]};
}

on_cpu::Vec3 DirectionOf(const std::array<double, 3>& values) {
  return Normalized(AsVector(values) /
                    std::max(MaxAbs(AsVector(values)), std::numeric_limits<double>::min()));
}

} // namespace

LoadRow TotalOf(const WallLoads& loads) {
  PatchLoads total;
  for (const PatchLoads& patch : loads.ofPatches) {
    total.area += patch.area;
    for (int k = 0; k < 3; ++k) {
      total.pressureForce[k] += patch.pressureForce[k];
      total.viscousForce[k] += patch.viscousForce[k];
      total.moment[k] += patch.moment[k];
    }
  }
  return {total, loads.dynamicPressure};
}

void CheckDirections(const WallLoadsProperties& given) {
  if (Norm(Cross(DirectionOf(given.liftDirection), DirectionOf(given.dragDirection))) < 1e-6) {
    throw Error(
        "DragDirection and LiftDirection are zero or parallel. Set them to two different directions.");
  }
}

void FillWalls(const WallLoads& loads, int dimension, const Names& patchNames, bool hasPressure,
               Dataset& walls) {
  SetGeometry(loads.positions, loads.offsets, loads.connectivity, dimension, walls);
  walls.Put(Array::Of(loads.shear, "WallShearStress", GYRE_CELL_DATA), GYRE_VECTORS);
  walls.Put(Array::Of(loads.yPlus, "yPlus", GYRE_CELL_DATA));
  if (hasPressure) {
    walls.Put(Array::Of(loads.pressureCoefficient, "Cp", GYRE_CELL_DATA));
  }
  walls.Put(Array::Of(loads.frictionCoefficient, "Cf", GYRE_CELL_DATA), GYRE_SCALARS);
  walls.Put(Array::Of(loads.patches, "PatchId", GYRE_CELL_DATA));
  walls.Put(Array::Of(patchNames, "PatchNames", GYRE_FIELD_DATA));
}

void FillLoadTable(const std::vector<LoadRow>& rows, const WallLoadsProperties& given, Dataset& table) {
  const auto add = [&](const char* name, int components, const auto& valueOf) {
    std::vector<double> column;
    for (const LoadRow& row : rows) {
      for (int k = 0; k < components; ++k) {
        column.push_back(valueOf(row, k));
      }
    }
    AddColumn(column, name, table, components);
  };
  const on_cpu::Vec3 drag = DirectionOf(given.dragDirection);
  const on_cpu::Vec3 lift = DirectionOf(given.liftDirection);
  const auto coefficientOf = [&](const LoadRow& row, const on_cpu::Vec3& direction) {
    return Dot(AsVector(row.loads.pressureForce) + AsVector(row.loads.viscousForce), direction) /
           (row.dynamicPressure * given.referenceArea);
  };
  add("Area", 1, [](const LoadRow& row, int) { return row.loads.area; });
  add("PressureForce", 3, [](const LoadRow& row, int k) { return row.loads.pressureForce[k]; });
  add("ViscousForce", 3, [](const LoadRow& row, int k) { return row.loads.viscousForce[k]; });
  add("Moment", 3, [](const LoadRow& row, int k) { return row.loads.moment[k]; });
  add("Cd", 1, [&](const LoadRow& row, int) { return coefficientOf(row, drag); });
  add("Cl", 1, [&](const LoadRow& row, int) { return coefficientOf(row, lift); });
  add("Cm", 1, [&](const LoadRow& row, int) {
    return Dot(AsVector(row.loads.moment), Normalized(Cross(lift, drag))) /
           (row.dynamicPressure * given.referenceArea * given.referenceLength);
  });
}

void FillSeparationLines(const SeparationLines& lines, Dataset& output) {
  std::vector<std::int32_t> ids(lines.offsets.back());
  std::iota(ids.begin(), ids.end(), 0);
  const GyrePlace offsets = lines.areVertices ? GYRE_VERTEX_OFFSETS : GYRE_LINE_OFFSETS;
  output.Put(Array::Of(lines.positions, {}, GYRE_POINTS, 3));
  output.Put(Array::Of(lines.offsets, {}, offsets));
  output.Put(Array::Of(ids, {}, IdsAfter(offsets)));
  output.Put(Array::Of(lines.shear, "WallShearStress", GYRE_POINT_DATA, 3), GYRE_VECTORS);
  output.Put(Array::Of(lines.kinds, "Kind", GYRE_CELL_DATA), GYRE_SCALARS);
  output.Put(Array::Of(lines.lengths, "Length", GYRE_CELL_DATA));
}

} // namespace gyre
