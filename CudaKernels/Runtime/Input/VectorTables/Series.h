#pragma once

#include <string>
#include <vector>

namespace gyre::tables {

/// Files in the order of time.
struct Series {
  std::vector<std::string> paths;
  /// Counted from the first. They skip where the files' numbers do.
  std::vector<double> frames;
};

/// Names that are not numbered keep their order.
Series OrderSeries(const std::vector<std::string>& paths);

} // namespace gyre::tables
