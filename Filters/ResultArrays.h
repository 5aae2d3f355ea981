#pragma once

#include "Exec/HostMemory.h"

#include <vtkDataArray.h>
#include <vtkSmartPointer.h>

#include <string>

class vtkPolyData;

namespace gyre {

/// Some rows of a result as a VTK array, with no copy. The result's memory lives as long as any such array.
/// 64-bit integers become ids.
vtkSmartPointer<vtkDataArray> ToVtkArray(const HostArray& result, const std::string& name,
                                         std::size_t firstRow, std::size_t rows);

inline vtkSmartPointer<vtkDataArray> ToVtkArray(const HostArray& result, const std::string& name = {}) {
  return ToVtkArray(result, name, 0, result.rows);
}

/// Gives poly data these points, and polylines or vertices through them.
void SetGeometry(const HostArray& positions, const HostArray& offsets, const HostArray& connectivity,
                 bool asVertices, vtkPolyData* output);

} // namespace gyre
