#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// The fields of one line of a table.
namespace gyre::tables {

/// A space stands for any run of blanks.
using Separator = std::string_view;
/// In the order in which they are tried. A comma with a space parts numbers that have decimal commas.
constexpr Separator kSeparators[] = {";", "\t", "|", ", ", ",", " "};

using Fields = std::vector<std::string_view>;

std::string_view Trim(std::string_view text);

/// Takes the first line off the text.
std::string_view TakeLine(std::string_view& text);

/// Without the blanks and quotes around each, and without empty ones at the end.
void Split(std::string_view line, Separator separator, Fields& fields);
Fields Split(std::string_view line, Separator separator);

/// It takes a decimal comma too. An empty field and the usual words for "no value" give NaN.
std::optional<double> ReadNumber(std::string_view field);

bool IsComment(std::string_view line);

/// Case is ignored. `word` is in lower case.
bool StartsWith(std::string_view text, std::string_view word);

/// For a message: in quotes, and cut short.
std::string Quoted(std::string_view text);

} // namespace gyre::tables
