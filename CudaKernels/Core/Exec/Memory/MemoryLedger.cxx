#include "Core/Exec/Memory/MemoryLedger.h"

#include <array>
#include <atomic>

namespace gyre {
namespace {

constexpr std::size_t kMaxDevices = 65;
std::array<std::atomic<std::size_t>, kMaxDevices> heldBytes;

std::atomic<std::size_t>& Entry(int device) {
  return heldBytes[static_cast<std::size_t>(device + 1) % kMaxDevices];
}

} // namespace

void MemoryLedger::Add(int device, std::size_t bytes) {
  Entry(device) += bytes;
}

void MemoryLedger::Remove(int device, std::size_t bytes) noexcept {
  Entry(device) -= bytes;
}

std::size_t MemoryLedger::Held(int device) {
  return Entry(device);
}

std::size_t MemoryLedger::HeldAnywhere() {
  std::size_t total = 0;
  for (const auto& bytes : heldBytes) {
    total += bytes;
  }
  return total;
}

} // namespace gyre
