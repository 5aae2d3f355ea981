#pragma once

#include "Runtime/Input/Blocks.h"

#include <algorithm>

/// The field data in which one filter tells those after it about measured data.
namespace gyre {

/// CleanedVectors::gradientNoise.
constexpr const char* kGradientNoiseArray = "GradientNoise";
/// 1 where the time steps only count the files of a series, whose speeds are per second.
constexpr const char* kCountsFramesArray = "TimeCountsFrames";

/// The greatest value in any block, or 0. Collective.
inline double FindMeasuredFact(const std::vector<Block>& blocks, const char* name) {
  double greatest = 0;
  for (const Block& block : blocks) {
    if (const Array* array = block.FindFieldArray(name); array != nullptr && array->rows > 0) {
      greatest = std::max(greatest, array->At(0));
    }
  }
  return Ranks().Max(greatest);
}

} // namespace gyre
