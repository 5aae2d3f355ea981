#include "Runtime/Input/VectorTables/Units.h"

#include "Runtime/Input/VectorTables/Fields.h"
#include "Runtime/Input/Words.h"

#include <cmath>

namespace gyre::tables {
namespace {

struct Spelling {
  std::string_view word;
  double scale;
};

/// A scale of 0 stands for pixels. The micro sign comes in Latin-1 too.
constexpr Spelling kLengths[] = {{"m", 1},         {"meter", 1},      {"meters", 1},     {"metre", 1},
                                 {"metres", 1},    {"km", 1e3},       {"cm", 1e-2},      {"mm", 1e-3},
                                 {"um", 1e-6},     {"\xb5m", 1e-6},   {"\u00b5m", 1e-6}, {"\u03bcm", 1e-6},
                                 {"micron", 1e-6}, {"microns", 1e-6}, {"in", 0.0254},    {"inch", 0.0254},
                                 {"ft", 0.3048},   {"px", 0},         {"pix", 0},        {"pixel", 0},
                                 {"pixels", 0},    {"vox", 0},        {"voxel", 0}};

/// In seconds. A scale of 0 stands for a frame.
constexpr Spelling kTimes[] = {{"s", 1},    {"sec", 1},  {"second", 1}, {"ms", 1e-3}, {"us", 1e-6},
                               {"min", 60}, {"h", 3600}, {"frame", 0},  {"dt", 0}};

/// The time that an ending such as "/s" or "s^-1" divides by.
std::optional<double> ReadDivisor(const std::string& ending) {
  for (const auto& [word, seconds] : kTimes) {
    const std::string time(word);
    for (const std::string& form :
         {"/" + time, "_" + time, "per" + time, "_per_" + time, time + "-1", time + "\u207b\u00b9"}) {
      if (ending == form) {
        return seconds;
      }
    }
  }
  return ending.empty() ? std::optional(0.0) : std::nullopt;
}

} // namespace

std::string Unit::ScaledName(bool isOfVelocity) const {
  if (!IsKnown()) {
    return "unknown";
  }
  return std::string(length == kMetres ? "m" : "px") + (isOfVelocity ? (isPerSecond ? "/s" : "/frame") : "");
}

Unit ReadUnit(std::string_view text) {
  text = Trim(text);
  if (text.empty() || text == "-") {
    return {};
  }
  const std::size_t digits = std::min(text.find_first_not_of("0123456789.,eE+-"), text.size());
  const double factor = digits == 0 ? 1 : ReadNumber(text.substr(0, digits)).value_or(0);
  std::string name = LowerCase(std::string(text.substr(digits)));
  const auto isFiller = [](char letter) {
    return std::string_view(" *.^{}").find(letter) != std::string_view::npos;
  };
  name.erase(std::remove_if(name.begin(), name.end(), isFiller), name.end());
  for (const auto& [word, metres] : kLengths) {
    const auto seconds =
        name.compare(0, word.size(), word) == 0 ? ReadDivisor(name.substr(word.size())) : std::nullopt;
    if (seconds && factor > 0 && std::isfinite(factor)) {
      return {metres > 0 ? Unit::kMetres : Unit::kPixels, *seconds > 0,
              factor * (metres > 0 ? metres : 1) / (*seconds > 0 ? *seconds : 1)};
    }
  }
  return {Unit::kOther};
}

} // namespace gyre::tables
