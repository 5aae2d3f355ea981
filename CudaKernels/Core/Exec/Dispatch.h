#pragma once

#include "Core/Exec/Run.h"

#include <type_traits>

namespace gyre {

/// Calls entry(device) with the current run's device as a compile-time constant.
///
/// An algorithm declares `template <Device> Result AlgorithmOn(...)`, and its one source file specialises
/// that for kThisDevice. Compiled twice, the file supplies both specialisations.
template <class Entry>
auto Dispatch(Entry entry) {
#ifdef GYRE_WITH_CUDA
  if (Run::Current().OnDevice() == Device::Cuda) {
    return entry(std::integral_constant<Device, Device::Cuda>());
  }
#endif
  return entry(std::integral_constant<Device, Device::Cpu>());
}

} // namespace gyre
