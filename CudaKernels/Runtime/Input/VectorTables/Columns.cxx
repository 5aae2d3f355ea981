#include "Runtime/Input/VectorTables/Columns.h"

#include "Core/Exec/Error.h"
#include "Runtime/Input/VectorTables/Units.h"
#include "Runtime/Input/Words.h"

namespace gyre::tables {
namespace {

/// Keys, with # for x, y or z; @ for u, v or w; 0 for 0, 1 or 2; and 1 for 1, 2 or 3. The first that fits
/// wins.
constexpr std::string_view kPositionKeys[] = {"#",      "position#",   "#position",   "pos#",
                                              "#pos",   "coordinate#", "#coordinate", "coord#",
                                              "#coord", "points0",     "x1"};
constexpr std::string_view kVelocityKeys[] = {
    "@",  "velocity@", "@velocity", "velocity#", "#velocity",  "vel#",  "#vel",  "@vel", "v#",
    "u#", "u0",        "u1",        "velocity0", "@component", "@mean", "mean@", "d#",   "displacement#"};

std::string KeyFor(std::string_view pattern, std::size_t axis) {
  std::string key(pattern);
  for (const char* letters : {"#xyz", "@uvw", "1123", "0012"}) {
    std::replace(key.begin(), key.end(), letters[0], letters[1 + axis]);
  }
  return key;
}

/// Where a name's unit starts: at a bracket, or at a mark that a known unit follows, or else at a slash.
std::size_t FindUnit(std::string_view name) {
  constexpr std::size_t kLongestName = 80;
  const std::size_t bracket = name.find_first_of("[({");
  for (std::size_t at = 1; at < std::min({bracket, name.size(), kLongestName}); ++at) {
    const std::string_view rest = Trim(name.substr(at + 1));
    if (std::string_view(" _,/").find(name[at]) != std::string_view::npos && !rest.empty() &&
        std::isdigit(static_cast<unsigned char>(rest[0])) == 0 && ReadUnit(rest).IsKnown()) {
      return at;
    }
  }
  return std::min({bracket, name.find('/'), name.size()});
}

Column ColumnNamed(std::string name) {
  constexpr std::string_view kNoBreakSpace = "\u00a0";
  for (std::size_t at = 0; (at = name.find(kNoBreakSpace, at)) != std::string::npos;) {
    name.replace(at, kNoBreakSpace.size(), " ");
  }
  const std::size_t end = FindUnit(name);
  Column column{name, LowerCase(name.substr(0, end)), name.substr(std::min(end + 1, name.size()))};
  column.unit = Trim(std::string_view(column.unit).substr(0, column.unit.find_first_of("])}")));
  // Other marks stay, since u' and |u| are not u.
  const auto isFiller = [](char letter) {
    return std::string_view(" _-:.,#").find(letter) != std::string_view::npos;
  };
  column.key.erase(std::remove_if(column.key.begin(), column.key.end(), isFiller), column.key.end());
  // As in "x in mm".
  if (end > 3 && LowerCase(name.substr(end - 3, 4)) == " in ") {
    column.key.resize(column.key.size() - 2);
  }
  return column;
}

int FindColumn(const std::vector<Column>& all, const std::string& key) {
  int found = kNone;
  for (int i = 0; i < static_cast<int>(all.size()); ++i) {
    if (all[i].key == key &&
        (found == kNone || ReadUnit(all[i].unit).length > ReadUnit(all[found].unit).length)) {
      found = i;
    }
  }
  return found;
}

std::array<int, 3> FindVector(const std::vector<Column>& all, std::string_view pattern) {
  return {FindColumn(all, KeyFor(pattern, 0)), FindColumn(all, KeyFor(pattern, 1)),
          FindColumn(all, KeyFor(pattern, 2))};
}

void RequireOneMeaning(const Columns& columns) {
  const std::vector<Column>& all = columns.all;
  for (int i = 0; i < static_cast<int>(all.size()); ++i) {
    for (int k = i + 1; k < static_cast<int>(all.size()) && columns.IsNeeded(i); ++k) {
      if (all[k].key == all[i].key && ReadUnit(all[k].unit).length == ReadUnit(all[i].unit).length) {
        throw Error(Text("The columns ", Quoted(all[i].name), " and ", Quoted(all[k].name),
                         " mean the same. Name the columns in Columns, with another name for one of them."));
      }
    }
  }
}

/// Where blanks part the names, they part a unit from its name too.
std::vector<std::string> NamesIn(std::string_view line, Separator separator) {
  std::vector<std::string> names;
  bool isInBrackets = false;
  for (const std::string_view field : Split(line, separator)) {
    const bool isUnit = isInBrackets || field.find_first_of("[(") == 0 || ReadUnit(field).IsKnown();
    if (separator == " " && isUnit && !names.empty()) {
      names.back() += " " + std::string(field);
    } else {
      names.emplace_back(field);
    }
    const std::size_t bracket = field.find_last_of("[(])");
    isInBrackets =
        bracket == std::string_view::npos ? isInBrackets : field[bracket] == '[' || field[bracket] == '(';
  }
  return names;
}

} // namespace

bool Columns::IsPosition(int column) const {
  return std::find(position.begin(), position.end(), column) != position.end();
}

bool Columns::IsNeeded(int column) const {
  return IsPosition(column) || std::find(velocity.begin(), velocity.end(), column) != velocity.end();
}

Columns RecogniseColumns(const std::vector<std::string>& names) {
  if (names.size() > kMaxColumns) {
    throw Error(
        Text("There are ", names.size(), " columns, past the limit of ", kMaxColumns, ". Export fewer."));
  }
  Columns columns;
  std::transform(names.begin(), names.end(), std::back_inserter(columns.all), ColumnNamed);
  for (const std::string_view ofPosition : kPositionKeys) {
    const std::array<int, 3> position = FindVector(columns.all, ofPosition);
    if (std::count(position.begin(), position.end(), kNone) > 1) {
      continue;
    }
    for (const std::string_view ofVelocity : kVelocityKeys) {
      const std::array<int, 3> velocity = FindVector(columns.all, ofVelocity);
      const auto hasBoth = [&](int axis) {
        return position[axis] != kNone && velocity[axis] != kNone ? 1 : 0;
      };
      const bool lacksFirst = position[0] != kNone && velocity[0] == kNone && ofVelocity.back() == '0';
      if (hasBoth(0) + hasBoth(1) + hasBoth(2) >= 2 && !lacksFirst) {
        columns.position = position;
        columns.velocity = velocity;
        RequireOneMeaning(columns);
        return columns;
      }
    }
  }
  return columns;
}

Columns RecogniseColumns(std::string_view line) {
  for (const Separator separator : {";", "\t", "|", ",", " "}) {
    std::vector<std::string> names = NamesIn(line, separator);
    const bool isTooLong = names.size() > kMaxColumns;
    // A long line of text is no fault, but a header of that length is.
    if (Columns columns = RecogniseColumns(
            std::vector(names.begin(), isTooLong ? names.begin() + kMaxColumns : names.end()));
        columns.HoldVectors()) {
      return isTooLong ? RecogniseColumns(names) : columns;
    }
  }
  return {};
}

} // namespace gyre::tables
