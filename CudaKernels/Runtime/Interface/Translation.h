#pragma once

#include "Runtime/Output/Output.h"

#include <cmath>
#include <limits>
#include <list>

/// Between the structs of gyre.h and Runtime's own.
namespace gyre {

constexpr double kNoTime = std::numeric_limits<double>::quiet_NaN();

inline std::optional<double> OptionalTime(double time) {
  return std::isnan(time) ? std::nullopt : std::optional(time);
}

/// It copies all but the values of numeric arrays. Throws Error for a description that makes no sense.
Data FromHost(const GyreData& data);

/// An output as GyreHost::write_output takes it. The output must outlive it.
class DescribedOutput {
public:
  explicit DescribedOutput(const Output& output);
  DescribedOutput(const DescribedOutput&) = delete;
  DescribedOutput& operator=(const DescribedOutput&) = delete;

  GyreData data{};

private:
  GyreArray Describe(const Array& array);

  std::vector<GyreBlock> blocks_;
  std::list<std::vector<GyreArray>> arrays_;
  std::list<std::vector<const char*>> texts_;
};

} // namespace gyre
