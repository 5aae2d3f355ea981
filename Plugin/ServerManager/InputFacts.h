#pragma once

// What the client knows of a filter's input.

#include "Runtime/VelocityName.h"

#include <string>

class vtkPVDataInformation;

namespace gyre {

/// The number of axes along which the data has a size; 0 without cells.
int SpannedAxes(vtkPVDataInformation* data);

struct VectorChoice {
  /// Empty where there is no vector.
  std::string name;
  int association = 0;
  VelocityOdds odds = VelocityOdds::Excluded;
};

/// The vector with the likeliest name. Of two alike, that with the preferred association.
VectorChoice LikeliestVelocity(vtkPVDataInformation* data, int preferredAssociation);

} // namespace gyre
