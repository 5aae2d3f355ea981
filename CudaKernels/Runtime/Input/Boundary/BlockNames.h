#pragma once

#include "Runtime/Input/Blocks.h"

namespace gyre {

/// How well what a user typed names a block. A later one is the more specific.
enum class NameMatch : std::uint8_t { None, Wildcard, Group, Own };

/// Takes the name of a block or of a group that holds it, or a path of such names as in /Root/boundary/inlet,
/// /IOSS/side_sets, //inlet or group/wall. `*` stands for any text in a name.
NameMatch MatchName(const Block& block, const std::string& pattern);

} // namespace gyre
