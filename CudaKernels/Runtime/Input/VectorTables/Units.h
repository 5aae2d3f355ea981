#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace gyre::tables {

/// A unit of length, of speed, or of displacement in a frame.
struct Unit {
  /// `Other` is any text that is not understood, such as the D of x/D.
  enum Length : std::uint8_t { kNone, kOther, kPixels, kMetres };
  Length length = kNone;
  bool isPerSecond = false;
  /// One of it is this many metres or pixels, per second if that is set.
  double scale = 1;

  bool IsKnown() const { return length > kOther; }
  /// What it is once scaled.
  std::string ScaledName(bool isOfVelocity) const;
};

/// Takes spellings such as "mm", "m/s", "m s^-1" and "px/frame", with a factor in front as in "0.05 mm".
Unit ReadUnit(std::string_view text);

} // namespace gyre::tables
