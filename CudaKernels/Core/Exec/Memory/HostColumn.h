#pragma once

#include "Core/Exec/Types.h"

#include <algorithm>
#include <functional>
#include <vector>

namespace gyre {

/// Rows of `width` values that lie in several host arrays and arrive on a device as one.
///
/// Conversion happens in `read`, which transfers call on all threads straight into their destination.
template <class T>
class HostColumn {
public:
  using Reader = std::function<void(std::size_t firstRow, std::size_t rows, T* out)>;

  explicit HostColumn(int width = 1) : width_(width) {}

  /// `direct` may point at the rows where they need no conversion; the CPU then reads them in place.
  void Append(std::size_t rows, Reader read, const T* direct = nullptr) {
    if (rows > 0) {
      pieces_.push_back({rows_, rows_ + rows, std::move(read), direct});
      rows_ += rows;
    }
  }

  void AppendInPlace(std::size_t rows, const T* values) {
    const std::size_t width = width_;
    const auto read = [=](std::size_t first, std::size_t count, T* out) {
      std::copy_n(values + first * width, count * width, out);
    };
    Append(rows, read, values);
  }

  void AppendConstant(std::size_t rows, T value) {
    const std::size_t width = width_;
    Append(rows, [=](std::size_t, std::size_t count, T* out) { std::fill_n(out, count * width, value); });
  }

  void Read(std::size_t first, std::size_t rows, T* out) const {
    const std::size_t last = first + rows;
    auto piece = std::partition_point(pieces_.begin(), pieces_.end(),
                                      [first](const Piece& candidate) { return candidate.last <= first; });
    for (; piece != pieces_.end() && piece->first < last; ++piece) {
      const std::size_t from = std::max(first, piece->first);
      piece->read(from - piece->first, std::min(last, piece->last) - from, out + (from - first) * width_);
    }
  }

  const T* Direct() const { return pieces_.size() == 1 ? pieces_[0].direct : nullptr; }
  std::size_t Rows() const { return rows_; }
  int Width() const { return width_; }

private:
  struct Piece {
    std::size_t first;
    std::size_t last;
    Reader read;
    const T* direct;
  };

  std::vector<Piece> pieces_;
  std::size_t rows_ = 0;
  int width_;
};

} // namespace gyre
