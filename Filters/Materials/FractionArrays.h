#pragma once

#include "Analysis/InterfaceReconstruction/Interfaces.h"
#include "Input/Mesh/Blocks.h"

namespace gyre {

std::string FractionName(Index material);
std::string CentroidName(Index material);
/// Whether the name is one of those two.
bool IsMaterialArray(const std::string& name);

struct FractionArrays {
  /// By ascending id.
  std::vector<MaterialField> fields;
  bool areSingle = false;
  /// The first array that has no centroids; empty if all have.
  std::string lacksCentroids;
};

/// The named cell arrays, or else all VolumeFraction_<id>, or else OpenFOAM's phase fractions. Those without
/// an id in their name count from 1. Throws Error where there are none. The blocks must outlive the result.
/// Collective.
FractionArrays FindFractionArrays(const std::vector<Block>& blocks, int dimension,
                                  std::vector<std::string> names);

} // namespace gyre
