#pragma once

#include "Core/Exec/Backend.h"

#include <functional>

/// Raw device memory and transfers: implemented in Cpu/ and Cuda/, and used through Buffer.h and Transfer.h.
namespace gyre::GYRE_BACKEND {

void* AllocateBytes(std::size_t bytes);
void FreeBytes(void* memory, int gpuIndex) noexcept;
void FillBytes(void* memory, int value, std::size_t bytes);
void CopyBytes(void* target, const void* source, std::size_t bytes);

using RowReader = std::function<void(std::size_t firstRow, std::size_t rows, void* out)>;
void UploadRows(void* target, std::size_t rows, std::size_t rowBytes, const RowReader& read);
void DownloadBytes(void* host, const void* source, std::size_t bytes);

} // namespace gyre::GYRE_BACKEND
