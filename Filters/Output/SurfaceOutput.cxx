#include "Output/SurfaceOutput.h"

#include "Output/ResultArrays.h"

#include <vtkDoubleArray.h>
#include <vtkIntArray.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkTable.h>

namespace gyre {
namespace {

constexpr std::array kCurvatureNames{"Normals", "Mean_Curvature", "Gauss_Curvature", "Minimum_Curvature",
                                     "Maximum_Curvature"};

template <class Array, class Value>
void AddColumn(const char* name, const std::vector<FrontMeasures>& rows, Value FrontMeasures::*member,
               vtkTable* table) {
  vtkNew<Array> column;
  column->SetName(name);
  for (std::size_t row = 0; row < rows.size() && Ranks().Rank() == 0; ++row) {
    column->InsertNextValue(rows[row].*member);
  }
  table->AddColumn(column);
}

} // namespace

bool IsCurvatureArray(const std::string& name) {
  return std::find(kCurvatureNames.begin(), kCurvatureNames.end(), name) != kCurvatureNames.end();
}

void AddCurvatureArrays(const CurvatureArrays& arrays, std::size_t firstRow, std::size_t rows,
                        vtkPointData* target) {
  const std::array results{arrays.normals, arrays.mean, arrays.gauss, arrays.minimum, arrays.maximum};
  for (std::size_t i = 0; i < results.size(); ++i) {
    target->AddArray(ToVtkArray(results[i], kCurvatureNames[i], firstRow, rows));
  }
  target->SetActiveNormals(kCurvatureNames[0]);
  if (target->GetScalars() == nullptr) {
    target->SetActiveScalars(kCurvatureNames[1]);
  }
}

void FillFront(const FrontSurface& front, const std::vector<CarriedArray>& carried, vtkPolyData* output) {
  SetGeometry(front.points, front.offsets, front.connectivity, 2, output);
  vtkPointData* pointData = output->GetPointData();
  for (std::size_t i = 0; i < carried.size(); ++i) {
    pointData->AddArray(InOwnType(front.carried[i], carried[i]));
    if (carried[i].isActiveScalars) {
      pointData->SetActiveScalars(carried[i].name.c_str());
    }
  }
  AddCurvatureArrays(front.curvatures, 0, front.points.rows, pointData);
}

void FillFrontTable(const std::vector<FrontMeasures>& rows, vtkTable* table) {
  AddColumn<vtkDoubleArray>("Time", rows, &FrontMeasures::time, table);
  AddColumn<vtkDoubleArray>("Area", rows, &FrontMeasures::area, table);
  AddColumn<vtkDoubleArray>("Volume", rows, &FrontMeasures::volume, table);
  AddColumn<vtkIntArray>("Triangles", rows, &FrontMeasures::triangles, table);
  AddColumn<vtkIntArray>("Components", rows, &FrontMeasures::components, table);
  AddColumn<vtkDoubleArray>("VolumeFromDivergence", rows, &FrontMeasures::volumeFromDivergence, table);
}

} // namespace gyre
