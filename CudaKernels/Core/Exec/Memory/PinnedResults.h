#pragma once

#include <memory>

/// Host memory for the results of a GPU. A download into pinned memory is several times as fast as one
/// through the staging slots, but pinning costs more than it saves once. So a block is pinned when it is
/// filled again, and stays so, also while it waits for the next result of its size.
namespace gyre {

std::shared_ptr<void> AllocateGpuResult(std::size_t bytes);

/// Call it before a download. Returns whether the range lies in a pinned block.
bool PrepareForDownload(void* first, std::size_t bytes);

/// Frees the blocks that wait.
void ReleaseIdleResults();

} // namespace gyre
