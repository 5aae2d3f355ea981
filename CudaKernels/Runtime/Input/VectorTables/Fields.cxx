#include "Runtime/Input/VectorTables/Fields.h"

#include "Runtime/Input/Words.h"

#include <algorithm>
#include <charconv>
#include <limits>

namespace gyre::tables {
namespace {

constexpr auto IsBlank = [](char letter) { return letter == ' ' || letter == '\t' || letter == '\r'; };

/// Where the text goes on after the quote that it starts with has closed. Two quotes stand for one.
std::size_t EndOfQuote(std::string_view text) {
  std::size_t end = 0;
  while (end < text.size() && text[end] == '"') {
    end = std::min(text.find('"', end + 1), text.size() - 1) + 1;
  }
  return end;
}

std::optional<double> ReadWhole(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

std::optional<double> ReadWord(std::string_view field) {
  const std::string word = LowerCase(std::string(field));
  if (word == "true" || word == "false") {
    return word == "true" ? 1 : 0;
  }
  for (const char* none : {"", "-", "na", "n/a", "#n/a", "#num!", "null", "none", "1.#qnan", "-1.#ind"}) {
    if (word == none) {
      return std::numeric_limits<double>::quiet_NaN();
    }
  }
  return std::nullopt;
}

} // namespace

std::string_view Trim(std::string_view text) {
  text.remove_prefix(std::find_if_not(text.begin(), text.end(), IsBlank) - text.begin());
  text.remove_suffix(std::find_if_not(text.rbegin(), text.rend(), IsBlank) - text.rbegin());
  return text;
}

std::string_view TakeLine(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

void Split(std::string_view line, Separator separator, Fields& fields) {
  const bool atBlanks = separator == " ";
  const auto isPadding = [&](char letter) { return IsBlank(letter) && (atBlanks || letter != separator[0]); };
  fields.clear();
  while (!line.empty()) {
    line.remove_prefix(std::find_if_not(line.begin(), line.end(), isPadding) - line.begin());
    const std::size_t from = EndOfQuote(line);
    const std::size_t end = atBlanks ? std::find_if(line.begin() + from, line.end(), IsBlank) - line.begin()
                                     : std::min(line.find(separator, from), line.size());
    const std::string_view field = Trim(line.substr(0, end));
    const bool isQuoted = from > 1 && from == field.size() && field.back() == '"';
    fields.push_back(isQuoted ? Trim(field.substr(1, from - 2)) : field);
    line.remove_prefix(std::min(end + separator.size(), line.size()));
  }
  while (!fields.empty() && fields.back().empty()) {
    fields.pop_back();
  }
}

Fields Split(std::string_view line, Separator separator) {
  Fields fields;
  Split(line, separator, fields);
  return fields;
}

std::optional<double> ReadNumber(std::string_view field) {
  if (const std::optional<double> plain = ReadWhole(field)) {
    return plain;
  }
  constexpr std::string_view kMinusSign = "\u2212";
  const bool hasMinusSign = field.substr(0, kMinusSign.size()) == kMinusSign;
  std::string_view digits =
      field.substr(hasMinusSign ? kMinusSign.size() : (field.substr(0, 1) == "+" ? 1 : 0));
  char usual[64];
  if (digits.size() <= sizeof(usual)) {
    // Fortran writes a D before the exponent.
    std::transform(digits.begin(), digits.end(), usual, [](char letter) {
      return letter == ',' ? '.' : (letter == 'D' || letter == 'd' ? 'e' : letter);
    });
    digits = {usual, digits.size()};
  }
  const std::optional<double> value = ReadWhole(digits);
  return value ? std::optional(hasMinusSign ? -*value : *value) : ReadWord(field);
}

bool IsComment(std::string_view line) {
  line = Trim(line);
  return !line.empty() && (line[0] == '%' || (line[0] == '#' && !StartsWith(line, "#n/a")));
}

bool StartsWith(std::string_view text, std::string_view word) {
  return LowerCase(std::string(text.substr(0, word.size()))) == word;
}

std::string Quoted(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  std::string shown(Trim(text).substr(0, kLongest));
  std::replace_if(
      shown.begin(), shown.end(), [](unsigned char code) { return code < ' ' || code > '~'; }, ' ');
  return "'" + shown + (Trim(text).size() > kLongest ? "...'" : "'");
}

} // namespace gyre::tables
