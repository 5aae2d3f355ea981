#pragma once

#include <cstdint>

namespace gyre {

/// The points of a local fit. The one-and-a-half ring is the one-ring and the points across the edges between
/// its members.
enum class Stencil : std::uint8_t { TwoRing, OneAndAHalfRing };

} // namespace gyre
