#include "Runtime/DeviceSurvey.h"

#include "Core/Exec/Error.h"
#include "Core/Exec/Gpu.h"
#include "Core/Exec/Memory/KeptMemory.h"
#include "Core/Exec/Memory/MemoryLedger.h"
#include "Core/Exec/Memory/PinnedResults.h"
#include "Core/Exec/System/MachineMemory.h"
#include "Runtime/DeviceChoice.h"
#include "Runtime/MeshCache.h"
#include "Runtime/UpdateLock.h"

namespace gyre {
namespace {

double Mebibytes(std::size_t bytes) {
  return static_cast<double>(bytes) / kMebibyte;
}

DeviceSurvey SurveyCpu(const NodeShare& share) {
  const MachineMemory memory = ReadMachineMemory();
  const double held = Mebibytes(MemoryLedger::Held(kNone));
  return {share.host, {}, {}, 1, share.threads, Mebibytes(memory.total), Mebibytes(memory.available), held};
}

DeviceSurvey SurveyGpu(const NodeShare& share, int index) {
  const gpu::Card card = gpu::Describe(index);
  const double free = card.freeBytes ? Mebibytes(*card.freeBytes) : -1;
  DeviceSurvey gpu{share.host, {}, {}, 1, 0, Mebibytes(card.totalBytes), free, Mebibytes(card.pooledBytes)};
  card.identity.copy(gpu.identity.data(), gpu.identity.size());
  card.name.copy(gpu.card.data(), gpu.card.size() - 1);
  return gpu;
}

void MergeSurvey(const DeviceSurvey& seen, std::vector<DeviceSurvey>& devices) {
  const auto isHere = [&](const DeviceSurvey& known) { return known.host == seen.host; };
  const auto same = std::find_if(devices.begin(), devices.end(), [&](const DeviceSurvey& known) {
    return isHere(known) && known.identity == seen.identity && known.card == seen.card;
  });
  if (same == devices.end()) {
    const auto last = std::find_if(devices.rbegin(), devices.rend(), isHere);
    devices.insert(last == devices.rend() ? devices.end() : last.base(), seen);
    return;
  }
  same->ranks += 1;
  same->threads += seen.threads;
  same->free = std::max(same->free, seen.free);
  same->held += seen.held;
}

} // namespace

std::string DeviceSurvey::Label() const {
  return threads > 0 ? CpuLabel(threads) : GpuLabel(card.data());
}

std::vector<DeviceSurvey> SurveyDevices(Communicator& ranks, std::vector<std::string>& warnings) {
  const UpdateLock lock;
  const NodeShare share = FindNodeShare(ranks);
  std::vector<DeviceSurvey> own{SurveyCpu(share)};
  for (int index = 0; index < gpu::Probe().count; ++index) {
    try {
      own.push_back(SurveyGpu(share, index));
    } catch (const Error& cause) {
      warnings.push_back(Text("GPU ", index, " is left out. ", cause.what()));
    }
  }
  std::vector<DeviceSurvey> devices;
  for (const std::vector<DeviceSurvey>& ofRank : ranks.AllGatherLists(own)) {
    std::for_each(ofRank.begin(), ofRank.end(),
                  [&](const DeviceSurvey& seen) { MergeSurvey(seen, devices); });
  }
  return devices;
}

void ReleaseDeviceMemory() {
  BetweenUpdates([] {
    DropAllCachedMeshes();
    DropAllKeptItems();
    gpu::ReleaseIdleMemory();
    ReleaseIdleResults();
  });
}

} // namespace gyre
