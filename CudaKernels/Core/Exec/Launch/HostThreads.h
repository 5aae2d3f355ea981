#pragma once

#include "Core/Exec/Types.h"

#include <functional>

namespace gyre {

/// Runs task(0) to task(count - 1) on the current run's threads. A task's exception is thrown again here.
void RunTasks(std::size_t count, const std::function<void(std::size_t)>& task);

/// Runs work(first, last) over [0, count) in chunks, reporting progress and honouring abort as it goes.
void RunChunks(std::size_t count, std::size_t chunk,
               const std::function<void(std::size_t, std::size_t)>& work);

} // namespace gyre
