#include "Runtime/VelocityName.h"

#include <algorithm>
#include <cctype>
#include <initializer_list>

namespace gyre {
namespace {

using Words = std::initializer_list<const char*>;

/// The letters and digits of a name in lower case, less those between any of the brackets in `opening` and
/// `closing`.
std::string KeyOf(const std::string& name, const std::string& opening, const std::string& closing) {
  std::string key;
  int depth = 0;
  for (const char letter : name) {
    if (opening.find(letter) != std::string::npos) {
      ++depth;
    } else if (closing.find(letter) != std::string::npos) {
      depth = std::max(depth - 1, 0);
    } else if (const auto code = static_cast<unsigned char>(letter); depth == 0 && std::isalnum(code) != 0) {
      key += static_cast<char>(std::tolower(code));
    }
  }
  return key;
}

} // namespace

std::string KeyOfName(const std::string& name) {
  return KeyOf(name, "[(", "])");
}

VelocityOdds OddsOfVelocity(const std::string& name) {
  const std::string key = KeyOfName(name);
  const auto is = [&](Words words) { return std::find(words.begin(), words.end(), key) != words.end(); };
  const auto has = [&](Words words) {
    return std::any_of(words.begin(), words.end(),
                       [&](const char* word) { return key.find(word) != std::string::npos; });
  };
  if (is({"u", "velocity"})) {
    return VelocityOdds::Named;
  }
  if (is({"v", "vel", "velocities", "uvw"})) {
    return VelocityOdds::Alias;
  }
  if (is({"umean", "urel"})) {
    return VelocityOdds::Derived;
  }
  // OpenFOAM calls the cell centres C.
  if (is({"c"}) || has({"normal", "coord", "tangent", "vorticity", "curl", "centroid", "grad", "displacement",
                        "acceleration", "stress", "force"})) {
    return VelocityOdds::Excluded;
  }
  // Parentheses hold either units or an argument, as in mean(Velocity).
  if (KeyOf(name, "[", "]").find("velocity") != std::string::npos) {
    return VelocityOdds::Related;
  }
  return is({"momentum", "rhou"}) ? VelocityOdds::Momentum : VelocityOdds::Unknown;
}

} // namespace gyre
