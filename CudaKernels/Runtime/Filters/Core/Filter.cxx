#include "Runtime/Filters/Core/Filter.h"

#include "Core/Exec/Gpu.h"
#include "Core/Exec/Memory/MemoryLedger.h"
#include "Runtime/DeviceChoice.h"

#include <cmath>

namespace gyre {

void OutputPlan::Offer(const Frames& frames) {
  const bool moves = frames.end > frames.start && std::isfinite(frames.end - frames.start) &&
                     frames.count <= Frames::kMaxCount;
  times = {std::isfinite(frames.start) ? frames.start : 0};
  for (int frame = 1; moves && frame < frames.count; ++frame) {
    times.push_back(frames.TimeOf(frame));
  }
}

PropertyRef Filter::Property(const char* name) {
  const PropertyRef found = properties_.Find(name);
  if (found.value == &properties_.heldMemory) {
    properties_.heldMemory = static_cast<double>(MemoryLedger::HeldAnywhere()) / kMebibyte;
  }
  return found;
}

UpdateReport Filter::Update(const std::string& kind, Pipeline& pipeline, Communicator& ranks) {
  Job job{kind, SharesWorkAmongRanks()};
  job.plan = [&] {
    pipeline.ClearOutputs();
    properties_.Check();
    return EstimateCoreSeconds(pipeline);
  };
  job.execute = [&] { Execute(pipeline); };
  if (const GyreHost& host = pipeline.Host(); host.progress != nullptr) {
    job.progress = [&host](double fraction) { return host.progress(host.self, fraction) != 0; };
  }
  const DeviceSettings settings{static_cast<DeviceRequest>(properties_.device), properties_.deviceIndex,
                                properties_.numberOfThreads, properties_.deviceMemoryLimit};
  UpdateReport report = updater_.Update(job, settings, ranks);
  properties_.lastDevice = report.device;
  if (report.outcome == Outcome::Done) {
    properties_.lastTimings = report.cost.timings;
    properties_.lastPeakMemory = report.cost.peakMebibytes;
  }
  return report;
}

bool Filter::Deliver(const Pipeline& pipeline, Communicator& ranks) const {
  const bool isTaken = pipeline.Deliver();
  return SharesWorkAmongRanks() ? !ranks.Any(!isTaken) : isTaken;
}

ScalarType Filter::ResultType(bool inputIsSingle) const {
  using Precision = AlgorithmProperties::Precision;
  const bool isSingle =
      properties_.precision == Precision::Auto ? inputIsSingle : properties_.precision == Precision::Single;
  return isSingle ? ScalarType::Float32 : ScalarType::Float64;
}

bool Filter::ComputesInSingle(bool inputIsSingle) const {
  using Precision = AlgorithmProperties::Precision;
  if (properties_.precision != Precision::Auto) {
    return properties_.precision == Precision::Single;
  }
  const int gpuIndex = Run::Current().GpuIndex();
  return Ranks().Any(
      AutoWantsSingle(inputIsSingle, gpuIndex == kNone ? 1 : gpu::SlowdownOfDoubles(gpuIndex)));
}

} // namespace gyre
