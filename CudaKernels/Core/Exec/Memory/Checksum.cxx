#include "Core/Exec/Memory/Checksum.h"

#include "Core/Exec/Launch/HostThreads.h"
#include "Core/Exec/Run.h"

#include <atomic>

namespace gyre {

std::uint64_t ChecksumOf(const HostColumn<double>& column, std::size_t rows) {
  const ProfiledStep step("recognise a field");
  const Stopwatch watch;
  const std::size_t width = column.Width();
  std::atomic<std::uint64_t> total{0};
  RunChunks(rows, DivideRoundingUp(std::size_t{1} << 15, width), [&](std::size_t first, std::size_t last) {
    const std::size_t count = (last - first) * width;
    std::vector<double> converted(column.Direct() == nullptr ? count : 0);
    column.Read(first, converted.size() / width, converted.data());
    const double* values = converted.empty() ? column.Direct() + first * width : converted.data();
    std::uint64_t sum = 0;
    for (std::size_t i = 0; i < count; ++i) {
      sum += ChecksumTerm(values[i], first * width + i);
    }
    total += sum;
  });
  Timings& times = Run::Current().Times();
  times.convert += watch.Seconds();
  times.moving += watch.Seconds();
  return total;
}

} // namespace gyre
