#pragma once

#include <cstdint>

namespace gyre {

/// The neighbours of a point, and then either all of theirs, or those across the edges between them.
enum class Stencil : std::uint8_t { TwoRing, OneAndAHalfRing };

} // namespace gyre
