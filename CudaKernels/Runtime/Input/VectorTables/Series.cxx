#include "Runtime/Input/VectorTables/Series.h"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <map>
#include <numeric>

namespace gyre::tables {
namespace {

constexpr const char* kDigits = "0123456789";

/// The paths by the first number in which they differ. Some are missing unless each has one of its own.
std::map<std::uint64_t, std::string> ByNumber(const std::vector<std::string>& paths) {
  const auto [low, high] = std::minmax_element(paths.begin(), paths.end());
  const std::string common(low->begin(),
                           std::mismatch(low->begin(), low->end(), high->begin(), high->end()).first);
  const std::size_t start = common.find_last_not_of(kDigits) + 1;
  std::map<std::uint64_t, std::string> numbered;
  for (const std::string& path : paths) {
    std::uint64_t number = 0;
    if (std::from_chars(path.data() + start, path.data() + path.size(), number).ec == std::errc()) {
      numbered.emplace(number, path);
    }
  }
  return numbered;
}

} // namespace

Series OrderSeries(const std::vector<std::string>& paths) {
  const auto numbered = paths.empty() ? std::map<std::uint64_t, std::string>() : ByNumber(paths);
  Series series{paths, std::vector<double>(paths.size())};
  std::iota(series.frames.begin(), series.frames.end(), 0);
  if (numbered.size() < std::max<std::size_t>(paths.size(), 2)) {
    return series;
  }
  const std::uint64_t first = numbered.begin()->first;
  std::uint64_t stride = 0;
  for (const auto& entry : numbered) {
    stride = std::gcd(stride, entry.first - first);
  }
  // Numbers that mostly skip, such as times of day, give only the order.
  const bool countsFrames = (numbered.rbegin()->first - first) / stride < 2 * paths.size();
  std::size_t i = 0;
  for (const auto& [number, path] : numbered) {
    const std::uint64_t frame = countsFrames ? (number - first) / stride : i;
    series.frames[i] = static_cast<double>(frame);
    series.paths[i++] = path;
  }
  return series;
}

} // namespace gyre::tables
