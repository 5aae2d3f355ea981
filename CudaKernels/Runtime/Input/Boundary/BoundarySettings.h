#pragma once

#include "Runtime/Input/Blocks.h"

#include <optional>

namespace gyre {

/// What GyreBoundaries filters upstream have set. They keep it in a string array of the field data, as one
/// "Property=value" a setting; docs/boundaries.md has the format.
struct BoundarySettings {
  static constexpr const char* kArrayName = "GyreBoundaries";

  struct Rule {
    std::string property;
    std::string pattern;
    BoundaryKind kind;
  };

  struct Rotation {
    RotatingFrame frame;
    /// The blocks that rotate. If there are none, all do.
    Names blocks;
  };

  /// Throws Error for a line that it does not know.
  explicit BoundarySettings(const std::vector<std::string>& lines = {});

  /// The rules in the order given. The two of a periodic pair follow each other.
  std::vector<Rule> rules;
  std::array<bool, 3> periodicAxes{};
  std::optional<Axisymmetry> axisymmetry;
  std::vector<Rotation> rotations;
  bool isEmpty;
};

/// The lines of the blocks that have any, on any rank. Throws Error where they differ. Collective.
std::vector<std::string> FindSettingLines(const std::vector<Block>& blocks);

} // namespace gyre
