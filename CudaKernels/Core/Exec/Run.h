#pragma once

#include "Core/Exec/Memory/HostMemory.h"
#include "Core/Exec/Ranks/Communicator.h"

#include <chrono>
#include <functional>
#include <string>
#include <vector>

namespace gyre {

class Stopwatch {
public:
  double Seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

/// Seconds. On a GPU, conversion runs inside the upload, so the two overlap.
struct Timings {
  double convert = 0;
  double upload = 0;
  double download = 0;
  /// The wall time that the three above took between them; the rest of a run is computing.
  double moving = 0;
};

struct KeptSlot;
using KeptSlots = std::vector<std::shared_ptr<KeptSlot>>;

struct RunOptions {
  Device device = Device::Cpu;
  int gpuIndex = 0;
  int threads = 1;
  /// Bytes; 0 is no limit.
  std::size_t gpuMemoryLimit = 0;
  /// Null for a serial run.
  Communicator* communicator = nullptr;
  /// Takes the fraction done, and returns false to abort.
  std::function<bool(double)> progress;
  /// Memory of earlier results that nobody reads any more. Its pages are mapped already, so it fills faster.
  std::vector<HostBlock> spareResults;
  /// See KeptMemory.h.
  bool keepsItems = false;
};

/// One piece of work on one device. While it lives it is its thread's current run, which is how buffers and
/// launches find their device, limits, ranks and progress bar.
class Run {
public:
  explicit Run(RunOptions options);
  ~Run();
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;

  static Run& Current();
  /// False on the threads that help a run with its loops.
  static bool IsAnyCurrent();
  /// Poll() for the calling thread's run, if it has one.
  static void PollIfAny();

  Device OnDevice() const { return options_.device; }
  /// kNone on the CPU.
  int GpuIndex() const { return options_.device == Device::Cuda ? options_.gpuIndex : kNone; }
  int Threads() const { return options_.threads; }
  /// Whether the CPU has AVX2, and GYRE_NO_AVX2 is not set.
  bool HasWideVectors() const { return hasWideVectors_; }
  Communicator& Ranks() { return options_.communicator != nullptr ? *options_.communicator : serial_; }

  /// Starts the stages again, for work that repeats: their fractions now span this part of the whole.
  void BeginRound(double startFraction, double endFraction);
  /// Until the next stage, progress creeps towards this fraction.
  void BeginStage(double endFraction);
  /// Reports progress, and throws Aborted when the user asks.
  void Poll();

  /// Throws GpuOutOfMemory where this much more would pass the limit.
  void AdmitBuffer(std::size_t bytes);
  /// The bytes that work which can be cut into batches should fit in. The CPU cuts it by the GPU's limit too.
  std::size_t RoomLeft() const;
  std::size_t PeakBytes() const { return peakBytes_; }

  HostArray AllocateResult(std::size_t rows, int width, ScalarType type);
  const std::vector<HostBlock>& Results() const { return results_; }

  bool KeepsItems() const { return options_.keepsItems; }
  /// What the run has kept or found. It lasts as long as someone holds these.
  KeptSlots& Kept() { return kept_; }

  Timings& Times() { return times_; }

  /// With GYRE_PROFILE set, the run prints the time of each labelled step when it ends.
  bool IsProfiled() const { return profiled_; }
  void RecordStep(const char* label, double seconds);

private:
  struct Step {
    std::string label;
    int calls;
    double seconds;
  };

  RunOptions options_;
  Communicator serial_;
  Run* outer_;
  int previousGpu_ = kNone;
  double roundStart_ = 0;
  double roundEnd_ = 1;
  double progress_ = 0;
  double stageEnd_ = 0;
  Stopwatch sincePoll_;
  std::size_t peakBytes_ = 0;
  std::vector<HostBlock> results_;
  KeptSlots kept_;
  Timings times_;
  bool hasWideVectors_;
  bool profiled_;
  std::vector<Step> steps_;
};

inline Communicator& Ranks() {
  return Run::Current().Ranks();
}

/// The greatest of each entry over all ranks, whose lists are equally long. Collective.
template <class T>
std::vector<T> MaxOfRanks(std::vector<T> values) {
  return Ranks().AllReduceEach(std::move(values), [](T a, T b) { return std::max(a, b); });
}

/// Times its scope for GYRE_PROFILE.
class ProfiledStep {
public:
  explicit ProfiledStep(const char* label) : label_(label) {}
  ~ProfiledStep();
  ProfiledStep(const ProfiledStep&) = delete;
  ProfiledStep& operator=(const ProfiledStep&) = delete;

private:
  const char* label_;
  Stopwatch watch_;
};

} // namespace gyre
