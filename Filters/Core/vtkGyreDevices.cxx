#include "vtkGyreDevices.h"

#include "Core/ControllerCommunicator.h"
#include "Core/Exec/Error.h"
#include "Core/Exec/Gpu.h"
#include "Core/Exec/Memory/MachineMemory.h"
#include "Core/Exec/Memory/MemoryLedger.h"
#include "Runtime/DeviceChoice.h"
#include "Runtime/MeshCache.h"
#include "Runtime/NodeShare.h"
#include "Runtime/UpdateLock.h"

#include <vtkMultiProcessController.h>
#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkGyreDevices);

namespace {

/// One rank's view of one device. It travels as bytes.
struct Sighting {
  gyre::HostName host;
  std::array<char, 16> identity;
  /// Empty for the CPU.
  std::array<char, 128> card;
  int ranks;
  int threads;
  double total;
  double free;
  double held;
};

double Mebibytes(std::size_t bytes) {
  return static_cast<double>(bytes) / gyre::kMebibyte;
}

Sighting SightCpu(const gyre::NodeShare& share) {
  const gyre::MachineMemory memory = gyre::ReadMachineMemory();
  const double held = Mebibytes(gyre::MemoryLedger::Held(gyre::kNone));
  return {share.host, {}, {}, 1, share.threads, Mebibytes(memory.total), Mebibytes(memory.available), held};
}

Sighting SightGpu(const gyre::NodeShare& share, int index) {
  const gyre::gpu::Card card = gyre::gpu::Describe(index);
  const double free = card.freeBytes ? Mebibytes(*card.freeBytes) : -1;
  Sighting gpu{share.host, {}, {}, 1, 0, Mebibytes(card.totalBytes), free, Mebibytes(card.pooledBytes)};
  card.identity.copy(gpu.identity.data(), gpu.identity.size());
  card.name.copy(gpu.card.data(), gpu.card.size() - 1);
  return gpu;
}

void Merge(const Sighting& seen, std::vector<Sighting>& devices) {
  const auto isHere = [&](const Sighting& known) { return known.host == seen.host; };
  const auto same = std::find_if(devices.begin(), devices.end(), [&](const Sighting& known) {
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

void vtkGyreDevices::Survey() {
  const auto lock = gyre::LockUpdates();
  gyre::ControllerCommunicator ranks(vtkMultiProcessController::GetGlobalController());
  const gyre::NodeShare share = gyre::FindNodeShare(ranks);
  std::vector<Sighting> own{SightCpu(share)};
  for (int index = 0; index < gyre::gpu::Probe().count; ++index) {
    try {
      own.push_back(SightGpu(share, index));
    } catch (const gyre::Error& cause) {
      vtkWarningMacro(<< "GPU " << index << " is left out. " << cause.what());
    }
  }
  std::vector<Sighting> devices;
  for (const std::vector<Sighting>& ofRank : ranks.AllGatherLists(own)) {
    std::for_each(ofRank.begin(), ofRank.end(), [&](const Sighting& seen) { Merge(seen, devices); });
  }

  for (vtkAbstractArray* array : std::initializer_list<vtkAbstractArray*>{
           this->Names, this->Hosts, this->Ranks, this->TotalMemory, this->FreeMemory, this->HeldMemory}) {
    array->Initialize();
  }
  for (const Sighting& device : devices) {
    this->Names->InsertNextValue(device.threads > 0 ? gyre::CpuLabel(device.threads)
                                                    : gyre::GpuLabel(device.card.data()));
    this->Hosts->InsertNextValue(device.host.data());
    this->Ranks->InsertNextValue(device.ranks);
    this->TotalMemory->InsertNextValue(device.total);
    this->FreeMemory->InsertNextValue(device.free);
    this->HeldMemory->InsertNextValue(device.held);
  }
}

void vtkGyreDevices::ReleaseMemory() {
  const auto lock = gyre::LockUpdates();
  gyre::DropAllCachedMeshes();
  gyre::gpu::ReleaseIdleMemory();
}

const char* vtkGyreDevices::GetWhyNoGpu() const {
  return gyre::gpu::Probe().whyNone.c_str();
}
