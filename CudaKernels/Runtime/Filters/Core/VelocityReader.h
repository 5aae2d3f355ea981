#pragma once

#include "Runtime/Filters/Core/Pipeline.h"
#include "Runtime/Input/FieldSelection.h"
#include "Runtime/Input/Masks.h"
#include "Runtime/Time/TimeSampling.h"

#include <map>
#include <tuple>

namespace gyre {

/// A StepReader for the velocity on one of a filter's inputs. It reads the input's own blocks, and none from
/// a case's files.
class VelocityReader {
public:
  VelocityReader(Pipeline& pipeline, int port, ArrayChoice choice, MaskChoice mask)
      : pipeline_(&pipeline), port_(port), choice_(std::move(choice)), mask_(std::move(mask)) {}

  std::optional<VelocityStep> operator()(double time);
  /// Reads the input at the time that it has now. The first step that has blocks chooses the array.
  /// Collective.
  std::optional<VelocityStep> ReadCurrent();

  /// For each of a mesh's blocks, where that first step has its rows.
  std::vector<BlockRows> RowsOf(const std::vector<Block>& meshBlocks, Location location) const;

private:
  Pipeline* pipeline_;
  int port_;
  ArrayChoice choice_;
  MaskChoice mask_;
  std::optional<FieldSelection> field_;
  /// The first row of each of the first step's blocks, by its flat index, location and number of rows.
  std::map<std::tuple<unsigned, Location, std::int64_t>, Index> firstRows_;
  /// The blocks of the latest step.
  std::vector<Block> blocks_;
};

} // namespace gyre
