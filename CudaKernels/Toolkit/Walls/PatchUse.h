#pragma once

#include <cstdint>

namespace gyre {

/// Whether a patch enters a result. The last two leave that to the flow on its faces, and with ByRest only a
/// patch at rest can be a wall.
enum class PatchUse : std::uint8_t { Skip, Take, ByVelocity, ByRest };

} // namespace gyre
