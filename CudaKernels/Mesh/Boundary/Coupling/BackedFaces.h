#pragma once

#include "Mesh/Topology/Skin/SkinMatch.h"

namespace gyre::GYRE_BACKEND {

/// Marks the faces under patches of unknown kind behind which lie other faces that do not match them. Such a
/// patch may be a sliding interface. Collective.
Buffer<std::uint8_t> MarkBackedFaces(const SkinView& skin, const SkinMatchView& match,
                                     const Neighbourhood& neighbourhood, const std::vector<Patch>& patches,
                                     int dimension);

} // namespace gyre::GYRE_BACKEND
