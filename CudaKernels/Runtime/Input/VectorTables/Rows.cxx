#include "Runtime/Input/VectorTables/Rows.h"

#include "Core/Exec/Error.h"
#include "Core/Exec/Launch/HostThreads.h"
#include "Core/Exec/Memory/HostMemory.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace gyre::tables {
namespace {

constexpr std::size_t kChunkBytes = 1 << 16;

/// A number as the file has it, for a message.
struct Example {
  std::string_view field;
  std::size_t line = 0;
};

/// Some whole lines, which are counted from 0.
struct Chunk {
  std::string_view text;
  std::vector<double> numbers{};
  std::vector<std::uint32_t> linesOfRows{};
  std::size_t lineCount = 0;
  /// Why line `lineCount` is no row.
  std::string fault{};
  Example withPoint{};
  Example withComma{};
};

class RowReader {
public:
  explicit RowReader(const Header& header) : header_(header) {
    const Columns& columns = header.columns;
    const std::string_view first = header.rows.substr(0, header.rows.find('\n'));
    width_ = columns.HoldVectors() ? columns.all.size() : Split(first, header.separator).size();
    if (width_ > kMaxColumns) {
      throw Error(Text("Line ", header.firstRow, ": There are ", width_, " columns, past the limit of ",
                       kMaxColumns, ". Export fewer."));
    }
    for (int i = 0; i < static_cast<int>(width_); ++i) {
      isNeeded_.push_back(!columns.HoldVectors() || columns.IsNeeded(i));
      isPosition_.push_back(columns.HoldVectors() ? columns.IsPosition(i) : i < 2);
    }
  }

  std::size_t Width() const { return width_; }

  void Read(Chunk& chunk) const {
    Fields fields;
    chunk.numbers.reserve(chunk.text.size() / 8);
    for (std::string_view text = chunk.text; !text.empty(); ++chunk.lineCount) {
      const std::string_view line = TakeLine(text);
      if (!chunk.withPoint.field.empty() && ReadPlainRow(line, chunk.numbers)) {
        chunk.linesOfRows.push_back(static_cast<std::uint32_t>(chunk.lineCount));
        continue;
      }
      Split(line, header_.separator, fields);
      if (fields.empty() || IsComment(line)) {
        continue;
      }
      const std::size_t start = chunk.numbers.size();
      chunk.fault = ReadRow(line, fields, chunk);
      if (chunk.fault.empty()) {
        chunk.linesOfRows.push_back(static_cast<std::uint32_t>(chunk.lineCount));
      } else if (StartsWith(Trim(line), "zone")) {
        // The planes of a volume may each be a zone of Tecplot's.
        chunk.fault.clear();
        chunk.numbers.resize(start);
      } else {
        return;
      }
    }
  }

private:
  /// Most rows hold nothing but numbers, each of which ends where its separator is. This halves their time.
  bool ReadPlainRow(std::string_view line, std::vector<double>& numbers) const {
    const auto skipSpaces = [end = line.data() + line.size()](const char* from) {
      return std::find_if(from, end, [](char letter) { return letter != ' ' && letter != '\r'; });
    };
    const char* const end = line.data() + line.size();
    const char* next = line.data();
    std::array<double, kMaxColumns> row;
    for (std::size_t i = 0; i < width_; ++i) {
      const auto [after, error] = std::from_chars(skipSpaces(next), end, row[i]);
      const bool isParted =
          i + 1 < width_ ? after != end && *after == header_.separator[0] : skipSpaces(after) == end;
      if (error != std::errc() || !isParted || (isPosition_[i] != 0 && !IsPosition(row[i]))) {
        return false;
      }
      next = after + 1;
    }
    numbers.insert(numbers.end(), row.begin(), row.begin() + static_cast<std::ptrdiff_t>(width_));
    return true;
  }

  static bool IsPosition(double number) { return std::fabs(number) < 1e100; }

  /// Returns the fault, if any.
  std::string ReadRow(std::string_view line, const Fields& fields, Chunk& chunk) const {
    if (fields.size() > width_ || (fields.size() < width_ && !HasEmptyFieldsAtEnd(line))) {
      return Text("The row ", Quoted(line), " has ", fields.size(), " fields, but the table has ", width_,
                  " columns.",
                  header_.separator == "," && fields.size() > width_
                      ? " Decimal commas need another separator, such as a semicolon."
                      : " Mend or delete it.");
    }
    for (std::size_t i = 0; i < width_; ++i) {
      const std::string_view field = i < fields.size() ? fields[i] : "";
      const std::optional<double> number = ReadNumber(field);
      if (isPosition_[i] != 0 ? !IsPosition(number.value_or(NAN)) : isNeeded_[i] != 0 && !number) {
        return Text("Column ", i + 1, " has ", Quoted(field), ", which is no ",
                    isPosition_[i] != 0 ? "position" : "number", ". Mend or delete the row.");
      }
      chunk.numbers.push_back(number.value_or(NAN));
      if (isNeeded_[i] != 0) {
        NoteMark(field, '.', chunk.lineCount, chunk.withPoint);
        NoteMark(field, ',', chunk.lineCount, chunk.withComma);
      }
    }
    return {};
  }

  /// Unlike a row that was cut off, such a row has all its separators.
  bool HasEmptyFieldsAtEnd(std::string_view line) const {
    const auto separators =
        static_cast<std::size_t>(std::count(line.begin(), line.end(), header_.separator[0]));
    return header_.separator != " " && separators + 1 >= width_;
  }

  static void NoteMark(std::string_view field, char mark, std::size_t line, Example& first) {
    if (first.field.empty() && std::find(field.begin(), field.end(), mark) != field.end()) {
      first = {field, line};
    }
  }

  const Header& header_;
  std::size_t width_;
  std::vector<std::uint8_t> isNeeded_;
  std::vector<std::uint8_t> isPosition_;
};

std::vector<Chunk> CutIntoChunks(std::string_view text) {
  std::vector<Chunk> chunks;
  while (!text.empty()) {
    const std::size_t size = std::min(text.find('\n', kChunkBytes), text.size() - 1) + 1;
    chunks.push_back({text.substr(0, size)});
    text.remove_prefix(size);
  }
  return chunks;
}

/// Throws the first fault. Returns each chunk's first line.
std::vector<std::size_t> NumberLines(const std::vector<Chunk>& chunks, std::size_t line) {
  std::vector<std::size_t> firstLines;
  Example withPoint;
  Example withComma;
  const auto keepFirst = [&line](Example& first, const Example& found) {
    first = first.field.empty() ? Example{found.field, line + found.line} : first;
  };
  for (const Chunk& chunk : chunks) {
    if (!chunk.fault.empty()) {
      throw Error(Text("Line ", line + chunk.lineCount, ": ", chunk.fault));
    }
    keepFirst(withPoint, chunk.withPoint);
    keepFirst(withComma, chunk.withComma);
    firstLines.push_back(line);
    line += chunk.lineCount;
  }
  if (!withPoint.field.empty() && !withComma.field.empty()) {
    throw Error(
        Text("Line ", withComma.line, " has ", Quoted(withComma.field), " and line ", withPoint.line, " has ",
             Quoted(withPoint.field),
             ", so one of the marks may group thousands. Save the numbers with one decimal mark alone."));
  }
  return firstLines;
}

} // namespace

Rows ReadRows(const Header& header) {
  const RowReader reader(header);
  std::vector<Chunk> chunks = CutIntoChunks(header.rows);
  // The numbers are held twice, and as doubles take about the room of their text.
  RequireHostMemory(2 * header.rows.size());
  RunChunks(chunks.size(), 1, [&](std::size_t i, std::size_t) { reader.Read(chunks[i]); });
  const std::vector<std::size_t> firstLines = NumberLines(chunks, header.firstRow);
  std::vector<std::size_t> firstRows{0};
  for (const Chunk& chunk : chunks) {
    firstRows.push_back(firstRows.back() + chunk.linesOfRows.size());
  }
  const std::size_t width = reader.Width();
  RequireHostMemory(firstRows.back() * width * sizeof(double));
  Rows rows{std::vector<std::vector<double>>(width), std::vector<std::uint32_t>(firstRows.back())};
  RunChunks(width, 1, [&](std::size_t k, std::size_t) { rows.columns[k].resize(rows.Count()); });
  RunChunks(chunks.size(), 1, [&](std::size_t i, std::size_t) {
    for (std::size_t row = 0; row < chunks[i].linesOfRows.size(); ++row) {
      rows.lines[firstRows[i] + row] = static_cast<std::uint32_t>(firstLines[i]) + chunks[i].linesOfRows[row];
      for (std::size_t k = 0; k < width; ++k) {
        rows.columns[k][firstRows[i] + row] = chunks[i].numbers[row * width + k];
      }
    }
  });
  return rows;
}

} // namespace gyre::tables
