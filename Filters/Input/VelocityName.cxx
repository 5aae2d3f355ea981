#include "Input/VelocityName.h"

#include <algorithm>
#include <cctype>
#include <initializer_list>

namespace gyre {
namespace {

using Words = std::initializer_list<const char*>;

/// In lower case, without punctuation or units.
std::string KeyOf(const std::string& name) {
  std::string key;
  for (const unsigned char letter : name.substr(0, name.find_first_of("[("))) {
    if (std::isalnum(letter) != 0) {
      key += static_cast<char>(std::tolower(letter));
    }
  }
  return key;
}

} // namespace

VelocityOdds OddsOfVelocity(const std::string& name) {
  const std::string key = KeyOf(name);
  const auto is = [&](Words words) { return std::find(words.begin(), words.end(), key) != words.end(); };
  const auto has = [&](Words words) {
    return std::any_of(words.begin(), words.end(),
                       [&](const char* word) { return key.find(word) != std::string::npos; });
  };
  if (is({"u", "v", "vel", "velocity", "velocities", "uvw"})) {
    return VelocityOdds::Named;
  }
  if (is({"c"}) || has({"normal", "coord", "tangent", "vorticity", "centroid", "grad", "displacement",
                        "acceleration", "stress", "force"})) {
    return VelocityOdds::Excluded;
  }
  if (is({"umean", "urel"}) || has({"velocity"})) {
    return VelocityOdds::Related;
  }
  return is({"momentum", "rhou"}) ? VelocityOdds::Momentum : VelocityOdds::Unknown;
}

} // namespace gyre
