#include "Runtime/Input/VectorTables/Header.h"

#include "Core/Exec/Error.h"
#include "Runtime/Input/VectorTables/Units.h"
#include "Runtime/Input/Words.h"

#include <cmath>

namespace gyre::tables {
namespace {

constexpr std::size_t kMaxLines = 1000;
constexpr std::size_t kMaxBytes = 1 << 18;

using Lines = std::vector<std::string_view>;

bool IsFiniteNumber(std::string_view field) {
  return std::isfinite(ReadNumber(field).value_or(NAN));
}

/// A comma with a space is a separator of its own only beside decimal commas.
bool Applies(Separator separator, const Fields& fields) {
  const auto hasComma = [](std::string_view field) { return field.find(',') != std::string_view::npos; };
  return separator != ", " || std::any_of(fields.begin(), fields.end(), hasComma);
}

/// The first separator with which the line is a row: it has its position, or without names mostly numbers.
std::optional<Separator> SeparatorOfRow(std::string_view line, const Columns& columns) {
  for (const Separator separator : kSeparators) {
    const Fields fields = Split(line, separator);
    const auto numbers = static_cast<std::size_t>(std::count_if(
        fields.begin(), fields.end(), [](auto field) { return !field.empty() && ReadNumber(field); }));
    const auto hasCoordinate = [&](int column) {
      return column == kNone || (column < static_cast<int>(fields.size()) && IsFiniteNumber(fields[column]));
    };
    const bool isRow = columns.HoldVectors()
                           ? std::all_of(columns.position.begin(), columns.position.end(), hasCoordinate)
                           : fields.size() >= 4 && 4 * numbers >= 3 * fields.size();
    if (isRow && Applies(separator, fields) && !IsComment(line)) {
      return separator;
    }
  }
  return std::nullopt;
}

/// Tecplot's names may run over several lines, and TSI puts the whole header on one.
std::optional<Columns> ReadTecplotNames(const Lines& lines, std::size_t first) {
  const std::string lower = LowerCase(std::string(lines[first]));
  const std::size_t keyword = lower.rfind("variables");
  const std::size_t equals =
      keyword == std::string::npos ? keyword : lower.find_first_not_of(" \t", keyword + 9);
  if (equals == std::string::npos || lower[equals] != '=') {
    return std::nullopt;
  }
  std::string text(lines[first].substr(equals + 1));
  for (std::size_t i = first + 1; i < lines.size() && Trim(lines[i]).substr(0, 1) == "\""; ++i) {
    text += " " + std::string(lines[i]);
  }
  bool isQuoted = false;
  for (char& letter : text) {
    isQuoted = isQuoted != (letter == '"');
    letter = !isQuoted && (letter == ',' || letter == ';') ? ' ' : letter;
  }
  std::vector<std::string> names;
  for (const std::string_view name : Split(text, " ")) {
    const std::string word = LowerCase(std::string(name));
    if (word == "zone" || word == "datasetauxdata") {
      break;
    }
    names.emplace_back(name);
  }
  return RecogniseColumns(names);
}

/// Returns the line that has the names, if any does.
std::optional<std::size_t> FindNames(const Lines& lines, Columns& columns) {
  constexpr int kMostRowsBefore = 8;
  int rows = 0;
  for (std::size_t i = 0; i < lines.size() && rows < kMostRowsBefore; ++i) {
    if (SeparatorOfRow(lines[i], {})) {
      ++rows;
      continue;
    }
    try {
      const std::optional<Columns> ofTecplot = ReadTecplotNames(lines, i);
      columns = ofTecplot ? *ofTecplot
                          : RecogniseColumns(IsComment(lines[i]) ? Trim(lines[i]).substr(1) : lines[i]);
      if (ofTecplot && !columns.HoldVectors()) {
        throw Error(
            "Its variables include no position with a velocity. Name them in Columns, as in x, y, u, v.");
      }
    } catch (const Error& cause) {
      throw Error(Text("Line ", i + 1, ": ", cause.what()));
    }
    if (columns.HoldVectors()) {
      return i;
    }
  }
  return std::nullopt;
}

/// Some programs give the units in a line of their own.
void TakeUnits(std::string_view line, Columns& columns) {
  for (const Separator separator : kSeparators) {
    Fields units = Split(IsComment(line) ? Trim(line).substr(1) : line, separator);
    for (std::string_view& unit : units) {
      unit = unit.size() > 1 && unit.find_first_of("[(") == 0 ? unit.substr(1, unit.size() - 2) : unit;
    }
    const auto isKnown = [](std::string_view unit) { return ReadUnit(unit).IsKnown(); };
    if (units.size() <= columns.all.size() && std::count_if(units.begin(), units.end(), isKnown) >= 2) {
      for (std::size_t i = 0; i < units.size(); ++i) {
        columns.all[i].unit = units[i];
      }
      return;
    }
  }
}

/// DaVis's first line ends in a quantity and a unit for each axis, and then for the velocity.
Columns NameDavisColumns(std::string_view line, std::size_t count) {
  const Fields words = Split(line.substr(std::min(line.find('"'), line.size())), " ");
  const std::string length(words.size() >= 4 ? words[1] : "");
  const std::string speed(words.size() >= 4 ? words.back() : "");
  std::vector<std::string> names;
  for (const char letter : std::string_view(count >= 6 ? "xyzuvw" : (count == 5 ? "xyuvw" : "xyuv"))) {
    names.push_back(Text(letter, " [", letter >= 'x' ? length : speed, "]"));
  }
  return RecogniseColumns(names);
}

void RefuseOtherTecplotForms(std::string_view line, std::size_t number) {
  std::string text = LowerCase(std::string(line));
  text.erase(std::remove(text.begin(), text.end(), ' '), text.end());
  for (const char* form : {"f=block", "datapacking=block", "f=fepoint", "f=feblock", "zonetype=fe"}) {
    if (text.find(form) != std::string::npos) {
      throw Error(Text("Line ", number,
                       ": This Tecplot zone is not a table of points. Open the file with "
                       "ParaView's Tecplot reader."));
    }
  }
}

/// A line of as many words as there are columns may be their names, and those may say anything.
void RefuseUnknownNames(const Lines& lines, std::size_t firstRow, Separator separator) {
  for (std::size_t i = firstRow; i-- > 0;) {
    const Fields names = Split(IsComment(lines[i]) ? Trim(lines[i]).substr(1) : lines[i], separator);
    if (names.size() == Split(lines[firstRow], separator).size() &&
        std::none_of(names.begin(), names.end(), IsFiniteNumber)) {
      throw Error(
          Text("Line ", i + 1, ": The names ", Quoted(lines[i]),
               " include no position with a velocity. Name the columns in Columns, as in x, y, u, v."));
    }
    if (!names.empty()) {
      return;
    }
  }
}

Lines FirstLinesOf(std::string_view text) {
  const bool isCut = text.size() > kMaxBytes;
  Lines lines;
  for (text = text.substr(0, kMaxBytes); !text.empty() && lines.size() < kMaxLines;) {
    lines.push_back(TakeLine(text));
  }
  lines.resize(lines.size() - (isCut && text.empty() ? 1 : 0));
  return lines;
}

} // namespace

Header ReadHeader(std::string_view text, const std::string& givenNames) {
  const Lines lines = FirstLinesOf(text);
  Header header;
  std::optional<std::size_t> names;
  if (givenNames.empty()) {
    names = FindNames(lines, header.columns);
  } else if (header.columns = RecogniseColumns(std::string_view(givenNames)); !header.columns.HoldVectors()) {
    throw Error(Text("Columns is ", Quoted(givenNames), ". Set it to names that include x, y, u and v."));
  }
  std::string_view ofDavis;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::string_view line = Trim(lines[i]);
    const bool followsNames = names && i > *names;
    const auto separator = !names || followsNames ? SeparatorOfRow(lines[i], header.columns) : std::nullopt;
    if (!separator) {
      // A damaged first row must not pass for a title.
      if (followsNames && !IsComment(line) &&
          (SeparatorOfRow(line, {}) || IsFiniteNumber(line.substr(0, line.find_first_of(";\t|, "))))) {
        throw Error(Text("Line ", i + 1, ": The row ", Quoted(line), " has no position. Mend or delete it."));
      }
      ofDavis = StartsWith(line, "#davis") ? line : ofDavis;
      RefuseOtherTecplotForms(line, i + 1);
      if (followsNames) {
        TakeUnits(lines[i], header.columns);
      }
      header.line = ofDavis.data() == line.data() ? i + 1 : header.line;
      continue;
    }
    header.separator = *separator;
    header.rows = text.substr(lines[i].data() - text.data());
    header.firstRow = i + 1;
    header.line = names ? *names + 1 : (ofDavis.empty() ? i + 1 : header.line);
    if (!header.columns.HoldVectors() && !ofDavis.empty()) {
      header.columns = NameDavisColumns(ofDavis, Split(lines[i], *separator).size());
    } else if (!header.columns.HoldVectors()) {
      RefuseUnknownNames(lines, i, *separator);
    }
    const int u = header.columns.velocity[0];
    header.areZerosMissing = !ofDavis.empty() || (u != kNone && header.columns.all[u].key == "velocityu");
    return header;
  }
  throw Error(Text("It has no row of a position and a velocity within its first ", kMaxLines, " lines and ",
                   kMaxBytes / 1024, " KiB. Export the vectors as a table of x, y, u and v."));
}

} // namespace gyre::tables
