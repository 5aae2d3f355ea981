#include "Runtime/Input/VectorTables/Conventions.h"

#include "Core/Exec/Error.h"

#include <algorithm>
#include <cmath>

namespace gyre::tables {
namespace {

using Numbers = std::vector<double>;

enum class Flag : std::uint8_t { None, ValidAboveZero, ValidAtZero, Either };

Flag FlagNamed(const std::string& key) {
  const auto isAmong = [&](std::initializer_list<const char*> keys) {
    return std::find(keys.begin(), keys.end(), key) != keys.end();
  };
  // TSI's, DaVis's and PIVlab's; then OpenPIV's and Dantec's.
  if (isAmong({"chc", "isvalid", "valid", "validmask", "vtkvalidpointmask", "vectortype", "typevector"})) {
    return Flag::ValidAboveZero;
  }
  if (isAmong({"mask", "masked", "flags", "invalid", "outlier", "status"})) {
    return Flag::ValidAtZero;
  }
  return key == "flag" ? Flag::Either : Flag::None;
}

bool AreFlags(const Numbers& values) {
  return std::all_of(values.begin(), values.end(),
                     [](double x) { return x == std::round(x) && std::fabs(x) < 10; });
}

/// Programs write zeros where they have no vector, which shows what a flag means.
Flag Interpret(Flag flag, const Column& column, const Numbers& flags,
               const std::vector<std::uint8_t>& moves) {
  std::size_t set = 0;
  std::array<bool, 2> anyMoves{};
  bool hasNegative = false;
  for (std::size_t row = 0; row < flags.size(); ++row) {
    set += flags[row] != 0 ? 1 : 0;
    anyMoves[flags[row] != 0 ? 1 : 0] |= moves[row] != 0;
    hasNegative = hasNegative || flags[row] < 0;
  }
  const bool onlySetMove = anyMoves[1] && !anyMoves[0];
  if (flag == Flag::ValidAtZero) {
    return onlySetMove && set < flags.size() ? Flag::ValidAboveZero : flag;
  }
  if (hasNegative || onlySetMove) {
    return Flag::ValidAboveZero;
  }
  if (!anyMoves[1] || 2 * set < flags.size()) {
    return Flag::ValidAtZero;
  }
  throw Error(Text("The column ", Quoted(column.name),
                   " may mark the valid vectors, or the invalid ones. "
                   "Name the columns in Columns, and that one 'valid' or 'invalid'."));
}

/// Whether the third column is z: it is constant, or the first two repeat.
bool HasPlanes(const std::vector<Numbers>& columns) {
  const std::size_t count = columns[0].size();
  const std::size_t middle = count / 2;
  bool isConstant = true;
  for (std::size_t row = 0; row < count; ++row) {
    if (row != middle && columns[0][row] == columns[0][middle] && columns[1][row] == columns[1][middle]) {
      return true;
    }
    isConstant = isConstant && columns[2][row] == columns[2][middle];
  }
  return isConstant;
}

/// Null where there is a doubt.
const char* GuessNames(const std::vector<Numbers>& columns) {
  const Numbers& last = columns.back();
  switch (columns.size()) {
  case 4: return "x,y,u,v";
  case 5:
    if (AreFlags(last)) {
      return "x,y,u,v,flag";
    }
    // Old OpenPIV's ratio of signal to noise. A third component would have both signs, as a rule.
    return std::none_of(last.begin(), last.end(), [](double x) { return x < 0; }) ? "x,y,u,v,Column 5"
                                                                                  : nullptr;
  case 6:
    if (!HasPlanes(columns) && AreFlags(last)) {
      return AreFlags(columns[4]) ? "x,y,u,v,flags,mask" : "x,y,u,v,Column 5,mask";
    }
    return HasPlanes(columns) || std::count(columns[0].begin(), columns[0].end(), columns[0][0]) == 1
               ? "x,y,z,u,v,w"
               : nullptr;
  case 7: return HasPlanes(columns) && AreFlags(last) ? "x,y,z,u,v,w,flag" : nullptr;
  default: return nullptr;
  }
}

} // namespace

Columns GuessColumns(const Rows& rows) {
  const char* names = GuessNames(rows.columns);
  if (names == nullptr) {
    throw Error(Text("Its ", rows.columns.size(),
                     " columns have no names, and their numbers leave a doubt. "
                     "Name them in Columns, as in x, y, u, v, w."));
  }
  return RecogniseColumns(std::string_view(names));
}

std::vector<std::uint8_t> FindValidRows(const Header& header, const Rows& rows) {
  std::vector<std::uint8_t> isValid(rows.Count(), 1);
  std::vector<std::uint8_t> moves(rows.Count());
  for (const int column : header.columns.velocity) {
    for (std::size_t row = 0; column != kNone && row < rows.Count(); ++row) {
      isValid[row] &= std::isfinite(rows.columns[column][row]) ? 1 : 0;
      moves[row] |= std::fabs(rows.columns[column][row]) > 0 ? 1 : 0;
    }
  }
  bool hasFlags = false;
  for (std::size_t i = 0; i < rows.columns.size(); ++i) {
    const Numbers& flags = rows.columns[i];
    Flag flag = FlagNamed(header.columns.all[i].key);
    if (flag == Flag::None ||
        std::all_of(flags.begin(), flags.end(), [](double x) { return std::isnan(x); })) {
      continue;
    }
    hasFlags = true;
    flag = flag == Flag::ValidAboveZero ? flag : Interpret(flag, header.columns.all[i], flags, moves);
    for (std::size_t row = 0; row < rows.Count(); ++row) {
      isValid[row] &= (flag == Flag::ValidAboveZero ? flags[row] > 0 : !(std::fabs(flags[row]) > 0)) ? 1 : 0;
    }
  }
  for (std::size_t row = 0; header.areZerosMissing && !hasFlags && row < rows.Count(); ++row) {
    isValid[row] &= moves[row];
  }
  return isValid;
}

} // namespace gyre::tables
