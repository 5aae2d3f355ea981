#pragma once

#include "Mesh/HostGrid.h"

#include <vtkDataArray.h>
#include <vtkSmartPointer.h>

#include <string>

class vtkPolyData;
class vtkUnstructuredGrid;

namespace gyre {

/// Some rows of a result as a VTK array, with no copy. The result's memory lives as long as any such array.
/// 64-bit integers become ids.
vtkSmartPointer<vtkDataArray> ToVtkArray(const HostArray& result, const std::string& name,
                                         std::size_t firstRow, std::size_t rows);

inline vtkSmartPointer<vtkDataArray> ToVtkArray(const HostArray& result, const std::string& name = {}) {
  return ToVtkArray(result, name, 0, result.rows);
}

/// Gives poly data these points, and vertices, polylines or polygons through them.
void SetGeometry(const HostArray& positions, const HostArray& offsets, const HostArray& connectivity,
                 int dimension, vtkPolyData* output);

/// Turns the shape codes into cell types, in place.
void FillGrid(const HostGrid& result, vtkUnstructuredGrid* grid);

} // namespace gyre
