#pragma once

#include "Core/Exec/Types.h"

namespace gyre {

/// The bytes in live buffers, by device. The CPU is device kNone.
class MemoryLedger {
public:
  static void Add(int device, std::size_t bytes);
  static void Remove(int device, std::size_t bytes) noexcept;
  static std::size_t Held(int device);
  static std::size_t HeldAnywhere();
};

} // namespace gyre
