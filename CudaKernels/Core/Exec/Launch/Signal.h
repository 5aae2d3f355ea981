#pragma once

#include "Core/Exec/Launch/ForEach.h"
#include "Core/Exec/Primitives/Atomic.h"

namespace gyre::GYRE_BACKEND {

/// A small value that a kernel hands to the host. Unlike a download, it does not wait for the launches behind
/// that kernel, so the host can queue more before the GPU runs dry.
template <class T>
class Signal {
public:
  struct Slot {
    T value;
    int isSent;

    GYRE_FN void Send(const T& sent) {
      value = sent;
#ifdef __CUDACC__
      __threadfence_system();
#endif
      AtomicStore(isSent, 1);
    }
  };

  /// What kernels capture.
  Slot* Target() const {
    return slot_;
  }

  /// One of the launches must send once.
  template <class Launches>
  T Await(const Launches& launches) {
    slot_->isSent = 0;
#ifdef __CUDACC__
    AwaitFlag(slot_->isSent, launches);
#else
    launches();
#endif
    return slot_->value;
  }

private:
#ifdef __CUDACC__
  Mailbox mailbox_;
  Slot* slot_ = static_cast<Slot*>(mailbox_.Memory());
#else
  std::unique_ptr<Slot> memory_ = std::make_unique<Slot>();
  Slot* slot_ = memory_.get();
#endif
};

} // namespace gyre::GYRE_BACKEND
