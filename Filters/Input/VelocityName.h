#pragma once

#include <string>

namespace gyre {

/// What a vector's name says of whether it is the flow's velocity. Later values are likelier.
enum class VelocityOdds : char { Excluded, Unknown, Momentum, Related, Named };

VelocityOdds OddsOfVelocity(const std::string& name);

} // namespace gyre
