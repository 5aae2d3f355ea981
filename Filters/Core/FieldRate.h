#pragma once

#include "Input/Mesh/Blocks.h"
#include "Mesh/MeshInput.h"

#include <map>
#include <optional>

class vtkAlgorithm;

namespace gyre {

/// A vector's derivative in time.
struct FieldRate {
  /// Nothing for a steady input, or one whose mesh has changed. The same on all ranks.
  std::optional<Location> location;
  std::vector<double> values;
  bool hasMeshChanged = false;
  /// Of each block, by its flat index.
  std::map<unsigned, Index> firstRows{};

  /// It reads `values` in place. Blocks that the input does not have get zeros.
  std::optional<FieldInput> AsInput(const std::vector<Block>& blocks) const;
};

/// Differentiates a filter's input array 0 through the three time steps nearest to the input's time, or
/// through two if that is all. It is NaN where all the others have a hole. The input ends at the time that it
/// started at. Collective.
FieldRate DifferentiateInTime(vtkAlgorithm* filter, const char* property, const std::string& maskName);

} // namespace gyre
