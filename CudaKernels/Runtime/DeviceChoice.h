#pragma once

#include <set>
#include <string>

namespace gyre {

/// Decides for Device "Auto". Starting CUDA costs more than most single updates, so it waits for work that
/// outlasts the start, or for a kind of filter that runs again, as it will when a user edits or animates.
class AutoDevice {
public:
  /// This process's.
  static AutoDevice& Instance();

  /// Whether a GPU pays for work that would take this long on one CPU core.
  bool WantsGpu(const std::string& filter, double coreSeconds, int threads, bool isGpuStarted) const;
  void NoteCpuUpdate(const std::string& filter, double coreSeconds, int threads);

private:
  /// The kinds of filter that have done work on the CPU which a started GPU would have done faster.
  std::set<std::string> slowFilters_;
};

/// Whether Precision="Auto" computes in single precision, on a device whose doubles take this many times as
/// long.
bool AutoWantsSingle(bool inputIsSingle, int slowdownOfDoubles);

/// What users see a device called.
std::string CpuLabel(int threads);
std::string GpuLabel(const std::string& card);

} // namespace gyre
