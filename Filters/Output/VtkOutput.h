#pragma once

#include "Input/DescribedData.h"

namespace gyre {

/// An output's array, with no copy of its numbers. Their memory lives as long as VTK uses it.
vtkSmartPointer<vtkAbstractArray> ToVtkArray(const GyreArray& array);

/// An empty object of the input's class; for a hyper tree grid, the unstructured grid that its leaves become.
vtkSmartPointer<vtkDataObject> NewOutputFor(vtkDataObject* input);

/// `input` is the filter's first, as it was read last; null for a source.
void FillOutput(const GyreData& data, const DescribedData* input, vtkDataObject* output);

} // namespace gyre
