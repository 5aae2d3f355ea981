#include "Toolkit/Shapes/Text/ShapeTokens.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace gyre {
namespace {

bool StartsWith(std::string_view text, std::string_view start) {
  return text.substr(0, start.size()) == start;
}

/// A no-break space comes with pasted text, and a byte-order mark with each of several joined files.
std::size_t BlankLength(std::string_view rest) {
  switch (rest[0]) {
  case ' ':
  case '\t':
  case '\r':
  case '\n':
  case '\f':
  case '\v': return 1;
  case '\xc2': return StartsWith(rest, "\xc2\xa0") ? 2 : 0;
  case '\xef': return StartsWith(rest, "\xef\xbb\xbf") ? 3 : 0;
  default: return 0;
  }
}

bool StartsComment(std::string_view rest) {
  return rest[0] == '#' || StartsWith(rest, "//");
}

bool EndsToken(std::string_view rest) {
  return rest.empty() || rest[0] == ',' || BlankLength(rest) > 0 || StartsComment(rest);
}

} // namespace

bool ShapeToken::Is(std::string_view lowerCase) const {
  return std::equal(text.begin(), text.end(), lowerCase.begin(), lowerCase.end(),
                    [](char own, char other) { return own == other || own == other - 'a' + 'A'; });
}

std::optional<double> ShapeToken::Number() const {
  const std::string_view digits = text.substr(text[0] == '+' && !StartsWith(text, "+-") ? 1 : 0);
  double value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (error != std::errc() || end != digits.data() + digits.size() || !std::isfinite(value)) {
    return std::nullopt;
  }
  return value;
}

std::string ShapeToken::Quoted() const {
  constexpr std::size_t kMaxLength = 32;
  std::string shown(text.substr(0, kMaxLength));
  std::replace_if(
      shown.begin(), shown.end(), [](unsigned char letter) { return letter < ' ' || letter > '~'; }, '?');
  return "'" + shown + (text.size() > kMaxLength ? "...'" : "'");
}

std::vector<ShapeToken> SplitIntoTokens(std::string_view text) {
  std::vector<ShapeToken> tokens;
  ShapeToken next{{}, 1, 0, true};
  for (std::size_t length = 0; !text.empty(); text.remove_prefix(length)) {
    if ((length = BlankLength(text)) > 0) {
      next.line += text[0] == '\n' || (text[0] == '\r' && !StartsWith(text, "\r\n")) ? 1 : 0;
      next.followsBlank = true;
    } else if (StartsComment(text)) {
      length = std::min(text.find_first_of("\r\n"), text.size());
    } else if (text[0] == ',') {
      length = 1;
      ++next.commas;
    } else {
      while (!EndsToken(text.substr(length))) {
        ++length;
      }
      next.text = text.substr(0, length);
      tokens.push_back(next);
      next = {{}, next.line, 0, false};
    }
  }
  return tokens;
}

} // namespace gyre
