#pragma once

#include "Core/Exec/Run.h"

/// Device memory that outlives its run, so that a later run need not fill it again. Like a cached mesh, an
/// item lasts while the latest update of some filter has used it, and goes when memory is short.
namespace gyre {

struct KeptItem {
  virtual ~KeptItem() = default;
};

struct KeptSlot {
  /// Null once dropped.
  std::shared_ptr<KeptItem> item;
  int gpuIndex;
};

/// Keeps an item of the current run's device, unless the run keeps nothing.
void Keep(std::shared_ptr<KeptItem> item);

/// The newest item on the current run's device that passes the test, or null. The run then keeps it too.
std::shared_ptr<KeptItem> FindKeptItem(const std::function<bool(const KeptItem&)>& test);

template <class T, class Test>
std::shared_ptr<T> FindKept(const Test& test) {
  return std::static_pointer_cast<T>(FindKeptItem([&](const KeptItem& item) {
    const auto* candidate = dynamic_cast<const T*>(&item);
    return candidate != nullptr && test(*candidate);
  }));
}

void DropKeptItems(int gpuIndex);
void DropAllKeptItems();
/// Forgets all items without reading or freeing them, since they may be in any state.
void AbandonKeptItems();

} // namespace gyre
