#pragma once

#include "Core/Exec/Memory/Transfer.h"

/// Fields stay on a GPU, as items of KeptMemory.h. They are recognised by a checksum of all their values,
/// which the host and the device both work out. No time stamp is trusted, since solvers and numpy change
/// arrays in place.
namespace gyre::GYRE_BACKEND {

/// Uploads the column, but for its first `commonRows` if a kept field starts with the same values. The rows
/// after those are the ones that another filter may not have had.
DeviceInput<double> LoadField(const HostColumn<double>& column, std::size_t commonRows = SIZE_MAX);

/// Keeps the device's copy of a result, which may be empty.
void KeepField(Buffer<char> values, const HostArray& delivered);

} // namespace gyre::GYRE_BACKEND
