#pragma once

#include "Toolkit/Holes/Roughness.h"

namespace gyre::GYRE_BACKEND {

/// Gives the wanted nodes the values of least squared roughness: biharmonic inpainting, which is exact for a
/// linear field, and inside a grid for a cubic one. Those whose value is determined become known.
/// All spans include the ghosts, and all values must be finite. Collective.
void Inpaint(const NodeGraph& graph, Span<const std::uint8_t> isWanted, Span<std::uint8_t> isKnown,
             Span<Packet> values, double tolerance);

} // namespace gyre::GYRE_BACKEND
