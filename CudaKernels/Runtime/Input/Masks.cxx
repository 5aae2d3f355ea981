#include "Runtime/Input/Masks.h"

#include "Core/Exec/Error.h"
#include "Core/Exec/Launch/HostThreads.h"
#include "Runtime/Input/FieldSelection.h"

#include <algorithm>
#include <limits>

namespace gyre {
namespace {

/// 1 where there is data. A NaN in the mask is none, also if that is inverted.
std::shared_ptr<const Array> ReadMask(const Array& mask, bool inverts) {
  const Array valid = Array::Allocate({}, mask.place, GYRE_UINT8, mask.rows);
  RunChunks(mask.rows, 65536, [&](std::size_t first, std::size_t last) {
    mask.WithRows(first, last - first, [&](const auto* flags) {
      std::transform(flags, flags + (last - first), valid.Writable<std::uint8_t>() + first,
                     [inverts](auto flag) { return inverts ? flag <= 0 : flag > 0; });
    });
  });
  return std::make_shared<const Array>(valid);
}

struct MaskedRows {
  Array original;
  std::shared_ptr<const Array> valid;
};

/// A GyreReadRows.
template <class Real>
std::int32_t ReadMaskedRows(void* source, std::int64_t first, std::int64_t rows, void* out) {
  const auto& [original, valid] = *static_cast<const MaskedRows*>(source);
  const std::uint8_t* isValid = valid->Writable<std::uint8_t>() + first;
  const int width = original.components;
  original.WithRows(first, rows, [&, width](const auto* values) {
    for (std::int64_t row = 0; row < rows; ++row) {
      for (std::int64_t at = row * width; at < (row + 1) * width; ++at) {
        static_cast<Real*>(out)[at] =
            isValid[row] != 0 ? static_cast<Real>(values[at]) : std::numeric_limits<Real>::quiet_NaN();
      }
    }
  });
  return 1;
}

/// A view of the array, which copies nothing until it is read.
Array Masked(const Array& array, const std::shared_ptr<const Array>& valid) {
  const bool isSingle = array.type == GYRE_FLOAT32;
  Array masked{array.name, array.place,      isSingle ? GYRE_FLOAT32 : GYRE_FLOAT64,
               array.rows, array.components, array.roles};
  masked.memory = std::make_shared<MaskedRows>(MaskedRows{array, valid});
  masked.source = masked.memory.get();
  masked.read = isSingle ? ReadMaskedRows<float> : ReadMaskedRows<double>;
  return masked;
}

void MaskBlock(const Array& mask, bool inverts, const std::string& fieldName, Location location,
               Block& block) {
  const std::shared_ptr<const Array> valid = ReadMask(mask, inverts);
  block.valid.at(static_cast<int>(location)) = valid;
  const std::uint8_t* flags = valid->Writable<std::uint8_t>();
  if (std::find(flags, flags + mask.rows, 0) == flags + mask.rows) {
    return;
  }
  auto masked = std::make_shared<Dataset>(*block.data);
  for (Array& array : masked->arrays) {
    const bool isGeometry = (array.roles & (GYRE_RATIONAL_WEIGHTS | GYRE_HIGHER_ORDER_DEGREES)) != 0;
    if (array.place == mask.place && array.rows == mask.rows && array.name != mask.name && !isGeometry &&
        (IsReal(array.type) || (!fieldName.empty() && array.name == fieldName))) {
      array = Masked(array, valid);
    }
  }
  block.data = std::move(masked);
}

} // namespace

void ApplyMask(const MaskChoice& choice, const std::string& fieldName, std::vector<Block>& blocks) {
  const bool isNamed = !choice.array.name.empty() && choice.array.name != "None";
  const std::string name = isNamed ? choice.array.name : kValidMaskArray;
  const auto hasMask = [&](const Block& block) {
    return block.Find(Location::Points, name) != nullptr || block.Find(Location::Cells, name) != nullptr;
  };
  if (!Ranks().Any(std::any_of(blocks.begin(), blocks.end(), hasMask))) {
    if (name != kValidMaskArray && Ranks().Any(!blocks.empty())) {
      throw Error(
          Text("The input has no array named '", name, "'. Set ValidMask to one that it has, or to None."));
    }
    return;
  }
  for (const Location location : {Location::Points, Location::Cells}) {
    const FieldSelection mask = FindField(blocks, name, location, choice.array.property, FieldKind::Scalar);
    for (Block& block : blocks) {
      if (const Array* array = mask.In(block)) {
        MaskBlock(Array(*array), choice.inverts, fieldName, location, block);
      }
    }
  }
}

} // namespace gyre
