#include "Runtime/Output/SurfaceOutput.h"

#include "Runtime/Output/Output.h"

namespace gyre {
namespace {

constexpr std::array kCurvatureNames{"Normals", "Mean_Curvature", "Gauss_Curvature", "Minimum_Curvature",
                                     "Maximum_Curvature"};

template <class Value>
void AddColumn(const char* name, const std::vector<FrontMeasures>& rows, Value FrontMeasures::*member,
               Dataset& table) {
  std::vector<Value> column;
  for (std::size_t row = 0; row < rows.size() && Ranks().Rank() == 0; ++row) {
    column.push_back(rows[row].*member);
  }
  table.Put(Array::Of(column, name, GYRE_ROW_DATA));
}

} // namespace

bool IsCurvatureArray(const std::string& name) {
  return std::find(kCurvatureNames.begin(), kCurvatureNames.end(), name) != kCurvatureNames.end();
}

void AddCurvatureArrays(const CurvatureArrays& arrays, std::size_t firstRow, std::size_t rows,
                        bool hasScalars, Dataset& target) {
  const std::array results{arrays.normals, arrays.mean, arrays.gauss, arrays.minimum, arrays.maximum};
  for (std::size_t i = 0; i < results.size(); ++i) {
    target.Put(Array::Of(results[i], kCurvatureNames[i], GYRE_POINT_DATA, firstRow, rows));
  }
  target.Activate(Location::Points, kCurvatureNames[0], GYRE_NORMALS);
  if (!hasScalars) {
    target.Activate(Location::Points, kCurvatureNames[1], GYRE_SCALARS);
  }
}

void FillFront(const FrontSurface& front, const std::vector<CarriedArray>& carried, Dataset& output) {
  SetGeometry(front.points, front.offsets, front.connectivity, 2, output);
  for (std::size_t i = 0; i < carried.size(); ++i) {
    output.Put(InOwnType(front.carried[i], carried[i]));
    if (carried[i].IsActiveScalars()) {
      output.Activate(Location::Points, carried[i].name, GYRE_SCALARS);
    }
  }
  AddCurvatureArrays(front.curvatures, 0, front.points.rows,
                     output.Active(Location::Points, GYRE_SCALARS) != nullptr, output);
}

void FillFrontTable(const std::vector<FrontMeasures>& rows, Dataset& table) {
  AddColumn("Time", rows, &FrontMeasures::time, table);
  AddColumn("Area", rows, &FrontMeasures::area, table);
  AddColumn("Volume", rows, &FrontMeasures::volume, table);
  AddColumn("Triangles", rows, &FrontMeasures::triangles, table);
  AddColumn("Components", rows, &FrontMeasures::components, table);
  AddColumn("VolumeFromDivergence", rows, &FrontMeasures::volumeFromDivergence, table);
}

} // namespace gyre
