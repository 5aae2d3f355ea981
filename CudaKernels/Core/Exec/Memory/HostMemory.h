#pragma once

#include "Core/Exec/Types.h"

#include <memory>

namespace gyre {

/// Uninitialised memory, on huge pages when large. Throws Error where the machine cannot give it.
void* AllocateHost(std::size_t bytes);
void FreeHost(void* memory) noexcept;

/// Refuses work that cannot fit, since Linux would grant the memory and kill the process later.
void RequireHostMemory(std::size_t bytes);

struct HostBlock {
  std::shared_ptr<void> memory;
  std::size_t bytes = 0;
};

/// A finished result on the host: `rows` tuples of `width` values.
struct HostArray {
  std::shared_ptr<void> memory;
  ScalarType type = ScalarType::Float64;
  std::size_t rows = 0;
  int width = 0;

  explicit operator bool() const { return width > 0; }
  std::size_t RowBytes() const { return width * SizeOf(type); }
  template <class T>
  T* Values() const {
    return static_cast<T*>(memory.get());
  }
};

/// Takes the array's page faults now, where the user can abort. It spoils the values.
void TouchPages(const HostArray& array);

} // namespace gyre
