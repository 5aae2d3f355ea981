#pragma once

#include "Input/FieldSelection.h"
#include "Runtime/Time/TimeSampling.h"

#include <map>
#include <tuple>

class vtkAlgorithm;

namespace gyre {

/// A StepReader for a filter's input array 0. It reads the input's own blocks, and none from a case's files.
class VelocityReader {
public:
  VelocityReader(vtkAlgorithm* filter, int port, std::string maskName = {})
      : filter_(filter), port_(port), maskName_(std::move(maskName)) {}

  std::optional<VelocityStep> operator()(double time);
  /// Reads the input at the time that it has now. The first step that has blocks chooses the array.
  /// Collective.
  std::optional<VelocityStep> ReadCurrent();

  /// For each of a mesh's blocks, where that first step has its rows.
  std::vector<BlockRows> RowsOf(const std::vector<Block>& meshBlocks, Location location) const;

private:
  vtkAlgorithm* filter_;
  int port_;
  std::string maskName_;
  std::optional<FieldSelection> field_;
  /// The first row of each of the first step's blocks, by its flat index, location and number of rows.
  std::map<std::tuple<unsigned, Location, vtkIdType>, Index> firstRows_;
  /// The blocks of the latest step.
  std::vector<Block> blocks_;
};

} // namespace gyre
