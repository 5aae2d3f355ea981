#pragma once

class vtkAlgorithm;

/// A source of seeds runs before the filter does, so an absurd request must be caught while it is a plan.
namespace gyre {

/// How many points the source of an input is about to make; 0 where it does not tell.
double PlannedPoints(vtkAlgorithm* filter, int port);

/// From RequestUpdateExtent(), asks that source for next to nothing.
void HoldBack(vtkAlgorithm* filter, int port);

} // namespace gyre
