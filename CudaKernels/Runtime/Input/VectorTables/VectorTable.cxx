#include "Runtime/Input/VectorTables/VectorTable.h"

#include "Core/Exec/Error.h"
#include "Core/Exec/Memory/HostMemory.h"
#include "Core/Exec/Run.h"
#include "Runtime/Input/VectorTables/Conventions.h"

#include <algorithm>
#include <fstream>

namespace gyre::tables {
namespace {

struct FileText {
  std::shared_ptr<void> memory;
  std::string_view text;
};

FileText ReadText(const std::filesystem::path& path) {
  constexpr std::size_t kBytesBetweenPolls = 16 * kMebibyte;
  std::error_code fault;
  const std::size_t size = std::filesystem::file_size(path, fault);
  if (fault) {
    throw Error(fault.message() + ".");
  }
  if (size > kMaxFileBytes) {
    throw Error("It is past the limit of 2 GiB (2^31 bytes). Split it into a series.");
  }
  FileText file{std::shared_ptr<void>(AllocateHost(size), FreeHost), {}};
  char* const bytes = static_cast<char*>(file.memory.get());
  std::ifstream stream(path, std::ios::binary);
  for (std::size_t at = 0; at < size; at += kBytesBetweenPolls) {
    if (!stream.read(bytes + at, static_cast<std::streamsize>(std::min(kBytesBetweenPolls, size - at)))) {
      throw Error("It cannot be read. Check its permissions.");
    }
    Run::Current().Poll();
  }
  file.text = {bytes, size};
  if (file.text.substr(0, 4096).find('\0') != std::string_view::npos) {
    throw Error("It is binary, or UTF-16. Export it as text in ASCII or UTF-8.");
  }
  if (file.text.find('\n') >= size - 1) {
    std::replace(bytes, bytes + size, '\r', '\n');
  }
  constexpr std::string_view kByteOrderMark = "\ufeff";
  file.text.remove_prefix(file.text.substr(0, kByteOrderMark.size()) == kByteOrderMark ? kByteOrderMark.size()
                                                                                       : 0);
  return file;
}

/// Scales a vector's columns, and returns their common unit.
Unit ConvertVector(const std::array<int, 3>& vector, const char* property, const std::string& given,
                   VectorTable& table) {
  if (!given.empty() && !ReadUnit(given).IsKnown()) {
    throw Error(Text(property, " is ", Quoted(given), ". Set it to a unit such as mm, m/s, px or 0.05 mm."));
  }
  const Column* first = nullptr;
  Unit common;
  for (const int index : vector) {
    if (index == kNone) {
      continue;
    }
    Column& column = table.columns.all[index];
    column.unit = given.empty() ? column.unit : given;
    const Unit unit = ReadUnit(column.unit);
    if (first != nullptr && (unit.length != common.length || unit.isPerSecond != common.isPerSecond)) {
      throw Error(Text("The columns ", Quoted(first->name), " and ", Quoted(column.name),
                       " have different kinds of unit. Set ", property, "."));
    }
    first = &column;
    common = unit;
    for (double& value : table.rows.columns[index]) {
      value *= unit.scale;
    }
  }
  return common;
}

/// A gradient needs one unit of length in both.
void ConvertUnits(const Overrides& overrides, VectorTable& table) {
  table.lengthUnit = ConvertVector(table.columns.position, "LengthUnit", overrides.lengthUnit, table);
  table.velocityUnit = ConvertVector(table.columns.velocity, "VelocityUnit", overrides.velocityUnit, table);
  const bool isLengthMetric = table.lengthUnit.length == Unit::kMetres;
  if (isLengthMetric != (table.velocityUnit.length == Unit::kMetres)) {
    const auto unitOf = [&](const std::array<int, 3>& vector) {
      const std::string& unit = table.columns.all[*std::max_element(vector.begin(), vector.end())].unit;
      return unit.empty() ? "no unit" : "the unit " + Quoted(unit);
    };
    throw Error(
        Text("The positions have ", unitOf(table.columns.position), ", and the velocities ",
             unitOf(table.columns.velocity), ". Set ",
             isLengthMetric ? "VelocityUnit, as in m/s or 0.4 m/s" : "LengthUnit, as in mm or 0.05 mm",
             ", to what a 1 in the file means."));
  }
}

} // namespace

VectorTable ReadVectorTable(const std::filesystem::path& path, const Overrides& overrides) {
  const FileText file = ReadText(path);
  Header header = ReadHeader(file.text, overrides.columns);
  VectorTable table{{}, ReadRows(header), {}, {}, {}};
  try {
    header.columns = header.columns.HoldVectors() ? header.columns : GuessColumns(table.rows);
    table.columns = header.columns;
    table.isValid = FindValidRows(header, table.rows);
    ConvertUnits(overrides, table);
  } catch (const Error& cause) {
    throw Error(Text("Line ", header.line, ": ", cause.what()));
  }
  return table;
}

} // namespace gyre::tables
