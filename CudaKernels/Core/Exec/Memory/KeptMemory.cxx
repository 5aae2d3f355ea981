#include "Core/Exec/Memory/KeptMemory.h"

namespace gyre {
namespace {

/// Weak, so that no device memory is left to free when the process exits.
std::vector<std::weak_ptr<KeptSlot>> registry;

/// Newest first.
std::vector<std::shared_ptr<KeptSlot>> FilledSlots() {
  std::vector<std::shared_ptr<KeptSlot>> slots;
  for (const std::weak_ptr<KeptSlot>& weak : registry) {
    if (std::shared_ptr<KeptSlot> slot = weak.lock(); slot && slot->item) {
      slots.push_back(std::move(slot));
    }
  }
  registry.assign(slots.begin(), slots.end());
  std::reverse(slots.begin(), slots.end());
  return slots;
}

} // namespace

void Keep(std::shared_ptr<KeptItem> item) {
  if (Run& run = Run::Current(); run.KeepsItems()) {
    run.Kept().push_back(std::make_shared<KeptSlot>(KeptSlot{std::move(item), run.GpuIndex()}));
    registry.push_back(run.Kept().back());
  }
}

std::shared_ptr<KeptItem> FindKeptItem(const std::function<bool(const KeptItem&)>& test) {
  Run& run = Run::Current();
  for (const std::shared_ptr<KeptSlot>& slot : FilledSlots()) {
    // The test reports progress, and an observer may release memory then.
    std::shared_ptr<KeptItem> item = slot->item;
    if (item && slot->gpuIndex == run.GpuIndex() && test(*item)) {
      run.Kept().push_back(slot);
      return item;
    }
  }
  return nullptr;
}

void DropKeptItems(int gpuIndex) {
  for (const std::shared_ptr<KeptSlot>& slot : FilledSlots()) {
    if (slot->gpuIndex == gpuIndex) {
      slot->item.reset();
    }
  }
}

void DropAllKeptItems() {
  for (const std::shared_ptr<KeptSlot>& slot : FilledSlots()) {
    slot->item.reset();
  }
}

void AbandonKeptItems() {
  new (&registry) decltype(registry);
}

} // namespace gyre
