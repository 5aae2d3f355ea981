#include "Input/SeedPlan.h"

#include <vtkDataObject.h>
#include <vtkInformation.h>
#include <vtkLineSource.h>
#include <vtkPlaneSource.h>
#include <vtkPointSource.h>
#include <vtkStreamingDemandDrivenPipeline.h>

namespace gyre {
namespace {

using Pipeline = vtkStreamingDemandDrivenPipeline;

/// Null unless the seeds are a grid. A slice or a sample of one inherits its extent, but not its points.
const int* GridExtentOf(vtkAlgorithm* filter, int port) {
  vtkDataObject* seeds = filter->GetInputDataObject(port, 0);
  const bool isGrid = seeds != nullptr && seeds->GetExtentType() == VTK_3D_EXTENT;
  return isGrid ? filter->GetInputInformation(port, 0)->Get(Pipeline::WHOLE_EXTENT()) : nullptr;
}

} // namespace

double PlannedPoints(vtkAlgorithm* filter, int port) {
  vtkAlgorithm* source = filter->GetInputAlgorithm(port, 0);
  source = source->IsA("vtkPVPostFilter") != 0 ? source->GetInputAlgorithm(0, 0) : source;
  if (auto* cloud = vtkPointSource::SafeDownCast(source)) {
    return static_cast<double>(cloud->GetNumberOfPoints());
  }
  if (auto* line = vtkLineSource::SafeDownCast(source)) {
    return line->GetResolution() + 1.0;
  }
  if (auto* plane = vtkPlaneSource::SafeDownCast(source)) {
    return (plane->GetXResolution() + 1.0) * (plane->GetYResolution() + 1.0);
  }
  const int* extent = GridExtentOf(filter, port);
  double count = extent != nullptr ? 1 : 0;
  for (int axis = 0; extent != nullptr && axis < 6; axis += 2) {
    count *= std::max(1.0 + extent[axis + 1] - extent[axis], 0.0);
  }
  return count;
}

void HoldBack(vtkAlgorithm* filter, int port) {
  vtkInformation* request = filter->GetInputInformation(port, 0);
  const int* whole = GridExtentOf(filter, port);
  // The sources that know nothing of pieces give all in the first, and nothing in the others.
  request->Set(Pipeline::UPDATE_PIECE_NUMBER(), whole != nullptr ? 0 : 1);
  request->Set(Pipeline::UPDATE_NUMBER_OF_PIECES(), whole != nullptr ? 1 : 2);
  if (whole != nullptr) {
    const int onePoint[6] = {whole[0], whole[0], whole[2], whole[2], whole[4], whole[4]};
    request->Set(Pipeline::UPDATE_EXTENT(), onePoint, 6);
  }
}

} // namespace gyre
