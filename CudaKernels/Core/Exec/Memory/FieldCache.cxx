#include "Core/Exec/Memory/FieldCache.h"

#include "Core/Exec/Memory/Checksum.h"
#include "Core/Exec/Memory/DeviceResult.h"
#include "Core/Exec/Memory/KeptMemory.h"

#include <optional>

namespace gyre::GYRE_BACKEND {
namespace {

/// A few rows tell nearly any other field apart, without a pass over all of it.
constexpr std::size_t kSampledRows = 32;

struct KeptField : KeptItem {
  Buffer<char> bytes;
  ScalarType type = ScalarType::Float64;
  std::size_t rows = 0;
  int width = 0;
  std::vector<double> samples;

  std::size_t SampledRow(std::size_t i) const { return (2 * i + 1) * rows / (2 * kSampledRows); }
  RealRows Reals() const { return {const_cast<char*>(bytes.Read().Data()), type, width}; }
};

std::uint64_t ChecksumOf(const KeptField& field, std::size_t rows) {
  const RealRows values = field.Reals();
  const int width = field.width;
  const auto ofRow = GYRE_LAMBDA(Index row) {
    std::uint64_t sum = 0;
    for (int k = 0; k < width; ++k) {
      sum += ChecksumTerm(values.Get(row, k), static_cast<std::uint64_t>(row) * width + k);
    }
    return sum;
  };
  return Reduce<std::uint64_t>("sum a kept field", static_cast<Index>(rows), 0, ofRow, Plus());
}

bool HasSamplesOf(const KeptField& field, const HostColumn<double>& column, std::size_t rows) {
  std::vector<double> row(field.width);
  for (std::size_t i = 0; i < kSampledRows && field.SampledRow(i) < rows; ++i) {
    column.Read(field.SampledRow(i), 1, row.data());
    if (std::memcmp(row.data(), &field.samples[i * row.size()], row.size() * sizeof(double)) != 0) {
      return false;
    }
  }
  return true;
}

std::shared_ptr<KeptField> FindField(const HostColumn<double>& column, std::size_t rows) {
  std::optional<std::uint64_t> checksum;
  return FindKept<KeptField>([&](const KeptField& field) {
    if (field.width != column.Width() || field.rows < rows || !HasSamplesOf(field, column, rows)) {
      return false;
    }
    checksum = checksum ? *checksum : ChecksumOf(column, rows);
    return ChecksumOf(field, rows) == *checksum;
  });
}

/// readRow(row, out) gives a row of the host's values.
template <class ReadRow>
std::shared_ptr<KeptField> NewKeptField(Buffer<char> bytes, ScalarType type, int width,
                                        const ReadRow& readRow) {
  auto field = std::make_shared<KeptField>();
  field->rows = bytes.Size() / (width * SizeOf(type));
  field->bytes = std::move(bytes);
  field->type = type;
  field->width = width;
  field->samples.resize(kSampledRows * width);
  for (std::size_t i = 0; i < kSampledRows; ++i) {
    readRow(field->SampledRow(i), &field->samples[i * width]);
  }
  Keep(field);
  return field;
}

/// The kept field's first rows as doubles, and then the rest of the column.
Buffer<double> Completed(const KeptField& field, std::size_t rows, const HostColumn<double>& column) {
  const int width = field.width;
  Buffer<double> whole(column.Rows() * width);
  const RealRows from = field.Reals();
  const RealRows to(whole.Write().Data(), ScalarType::Float64, width);
  ForEach(
      "widen a kept field", static_cast<Index>(rows), GYRE_LAMBDA(Index row) {
        for (int k = 0; k < width; ++k) {
          to.Set(row, k, from.Get(row, k));
        }
      });
  UploadRows(whole.Write().Data() + rows * width, column.Rows() - rows, width * sizeof(double),
             [&](std::size_t first, std::size_t count, void* out) {
               column.Read(rows + first, count, static_cast<double*>(out));
             });
  return whole;
}

} // namespace

DeviceInput<double> LoadField(const HostColumn<double>& column, std::size_t commonRows) {
  const std::size_t rows = std::min(commonRows, column.Rows());
  if (rows == 0 || !kOnGpu || !Run::Current().KeepsItems()) {
    return DeviceInput<double>(column);
  }
  std::shared_ptr<KeptField> field = FindField(column, rows);
  if (!field) {
    field = NewKeptField(UploadAs<char>(column), ScalarType::Float64, column.Width(),
                         [&](std::size_t row, double* out) { column.Read(row, 1, out); });
  } else if (rows < column.Rows() || field->type != ScalarType::Float64) {
    return DeviceInput<double>(Completed(*field, rows, column));
  }
  return {{reinterpret_cast<const double*>(field->bytes.Read().Data()), column.Rows() * column.Width()},
          field};
}

void KeepField(Buffer<char> values, const HostArray& delivered) {
  if (values.Empty()) {
    return;
  }
  const std::size_t width = delivered.width;
  NewKeptField(std::move(values), delivered.type, delivered.width, [&](std::size_t row, double* out) {
    if (delivered.type == ScalarType::Float32) {
      std::copy_n(delivered.Values<float>() + row * width, width, out);
    } else {
      std::copy_n(delivered.Values<double>() + row * width, width, out);
    }
  });
}

} // namespace gyre::GYRE_BACKEND
