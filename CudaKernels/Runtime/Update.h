#pragma once

#include "Core/Exec/Run.h"

#include <array>

/// One update of a filter: the choice of a device, the retry on the CPU, and the ranks' agreement on how it
/// ended. A front end describes the work, and shows the report.
namespace gyre {

enum class DeviceRequest : std::uint8_t { Auto, Cpu, Cuda };

struct DeviceSettings {
  DeviceRequest device = DeviceRequest::Auto;
  /// Negative is the node-local rank modulo the number of GPUs.
  int gpuIndex = -1;
  /// 0 is this rank's share of the cores.
  int threads = 0;
  /// MiB of GPU memory; 0 is no limit.
  int memoryLimit = 0;
};

struct Job {
  /// The kind of filter. Auto starts a GPU sooner for a kind that has run before.
  std::string kind;
  /// If false, Ranks() is this rank alone while the job executes.
  bool sharesWorkAmongRanks = true;
  /// Starts each attempt. It lets go of earlier results, so that their memory can be reused, checks the
  /// settings, and returns roughly how many seconds the job would take on one CPU core.
  std::function<double()> plan;
  /// Does the work inside a Run, and may throw on any rank. It starts afresh on every rank when one of them
  /// falls back to the CPU.
  std::function<void()> execute;
  /// As RunOptions::progress.
  std::function<bool(double)> progress;
};

struct UpdateCost {
  /// Seconds to convert, upload, compute and download, and in total.
  std::array<double, 5> timings{};
  double peakMebibytes = 0;
};

struct UpdateReport {
  /// Done, Aborted or Failed, on all ranks alike.
  Outcome outcome = Outcome::Failed;
  /// Every rank has the cause, since a script or a client may watch only one of them.
  std::string error;
  /// The warnings that no lower rank has too.
  std::vector<std::string> warnings;
  /// As CpuLabel() or GpuLabel(); empty unless the job was done.
  std::string device;
  /// The slowest rank's timings, and the highest peak of any.
  UpdateCost cost;
};

/// Runs one filter's updates, and keeps what one passes on to the next.
class Updater {
public:
  Updater() = default;
  ~Updater();
  Updater(const Updater&) = delete;
  Updater& operator=(const Updater&) = delete;

  /// Waits for any other update of this process. Collective.
  UpdateReport Update(const Job& job, const DeviceSettings& settings, Communicator& ranks);

private:
  class Attempts;

  std::vector<HostBlock> lastResults_;
  KeptSlots kept_;
  /// The size of the work and the memory limit with which the GPU last failed, or had no room to keep
  /// anything, so as not to try again.
  std::pair<double, int> gpuFailedFor_{-1, 0};
  std::pair<double, int> keepingFailedFor_{-1, 0};
};

/// Adds a warning to this thread's update, once. It is reported only if the update succeeds.
void Warn(const std::string& text);

} // namespace gyre
