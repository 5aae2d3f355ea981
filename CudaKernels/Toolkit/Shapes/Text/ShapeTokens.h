#pragma once

#include "Core/Exec/Types.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gyre {

/// A piece of shape text between blanks or commas.
struct ShapeToken {
  std::string_view text;
  Index line;
  /// Between this word and the one before.
  int commas;
  bool followsBlank;

  /// Whatever the letter case.
  bool Is(std::string_view lowerCase) const;
  /// Whether it starts a statement.
  bool IsKeyword() const;
  /// Only a finite number that is the whole word, in any locale.
  std::optional<double> Number() const;
  /// Short and printable, for messages.
  std::string Quoted() const;
};

/// Leaves out comments and byte-order marks. The words point into the text.
std::vector<ShapeToken> SplitIntoTokens(std::string_view text);

} // namespace gyre
