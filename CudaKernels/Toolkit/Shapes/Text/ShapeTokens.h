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
  /// The number of commas between this token and the one before.
  int commas;
  bool followsBlank;

  /// Compares without regard to letter case.
  bool Is(std::string_view lowerCase) const;
  /// Whether the token starts a statement.
  bool IsKeyword() const;
  /// The token's value if all of it is a finite number, in any locale.
  std::optional<double> Number() const;
  /// The token in quotes, shortened and made printable for a message.
  std::string Quoted() const;
};

/// Leaves out comments and byte-order marks. The tokens point into the text.
std::vector<ShapeToken> SplitIntoTokens(std::string_view text);

} // namespace gyre
