#include "Runtime/Output/CopiedRows.h"

#include "Core/Exec/Launch/HostThreads.h"
#include "Core/Exec/Run.h"

namespace gyre {
namespace {

/// Writes the rows rows[0], rows[stride] and so on, with zeros for kNone. A block that lacks the array gives
/// NaN, or 0 for integers.
template <class T>
void CopyRows(const std::vector<Block>& blocks, const CarriedArray& carried, const Index* rows,
              std::size_t stride, std::size_t count, T* out) {
  const std::size_t width = carried.components;
  RunChunks(count, 16384, [&](std::size_t first, std::size_t last) {
    const Array* array = nullptr;
    Index start = 0;
    Index end = 0;
    for (std::size_t i = first; i < last; ++i) {
      const Index row = rows[i * stride];
      if (row != kNone && (row < start || row >= end)) {
        const Block& block =
            *(std::partition_point(blocks.begin(), blocks.end(),
                                   [&](const Block& each) { return each.First(carried.location) <= row; }) -
              1);
        start = block.First(carried.location);
        end = start + static_cast<Index>(block.Count(carried.location));
        array = block.Find(carried.location, carried.name);
        array = array != nullptr && array->rows == end - start && array->components == carried.components
                    ? array
                    : nullptr;
      }
      T* const to = out + i * width;
      if (row == kNone || array == nullptr) {
        std::fill_n(to, width, row == kNone ? T{} : std::numeric_limits<T>::quiet_NaN());
      } else if (array->type == carried.type && array->values != nullptr) {
        const T* const from = static_cast<const T*>(array->values) + (row - start) * width;
        for (std::size_t k = 0; k < width; ++k) {
          to[k] = from[k];
        }
      } else {
        array->WithRows(row - start, 1, [&](const auto* from) {
          std::transform(from, from + width, to, [](auto value) { return static_cast<T>(value); });
        });
      }
    }
  });
}

} // namespace

CopiedRows::CopiedRows(const std::vector<Block>& blocks, const HostArray& sources)
    : blocks_(blocks), sources_(sources) {
  if (Ranks().Size() > 1) {
    std::vector<std::vector<Index>> asked(Ranks().Size());
    for (std::size_t i = 0; i < sources.rows; ++i) {
      const Index* source = sources.Values<Index>() + 2 * i;
      asked[source[0] == kNone ? Ranks().Rank() : source[0]].push_back(source[1]);
    }
    wanted_ = Ranks().Exchange(std::move(asked));
  }
}

Array CopiedRows::Copy(const CarriedArray& carried, GyrePlace place) const {
  const ProfiledStep step("copy rows");
  const std::size_t width = carried.components;
  // As a result, it can have the memory of the last update's.
  const HostArray bytes = Run::Current().AllocateResult(
      sources_.rows, static_cast<int>(width * SizeOf(carried.type)), ScalarType::UInt8);
  Array array = Array::Of(bytes, carried.name, place);
  array.type = carried.type;
  array.components = carried.components;
  const Index* const sources = sources_.Values<Index>();
  VisitType(carried.type, [&](auto zero) {
    using T = decltype(zero);
    if (wanted_.empty()) {
      CopyRows(blocks_, carried, sources_.rows > 0 ? sources + 1 : nullptr, 2, sources_.rows,
               bytes.Values<T>());
      return;
    }
    std::vector<std::vector<T>> answers;
    for (const std::vector<Index>& rows : wanted_) {
      CopyRows(blocks_, carried, rows.data(), 1, rows.size(),
               answers.emplace_back(rows.size() * width).data());
    }
    answers = Ranks().Exchange(std::move(answers));
    std::vector<std::size_t> taken(answers.size());
    for (std::size_t i = 0; i < sources_.rows; ++i) {
      const Index rank = sources[2 * i] == kNone ? Ranks().Rank() : sources[2 * i];
      std::copy_n(&answers[rank][width * taken[rank]++], width, bytes.Values<T>() + i * width);
    }
  });
  return array;
}

} // namespace gyre
