#pragma once

#include "Core/Exec/Memory/HostColumn.h"

#include <memory>

namespace gyre {

/// XXH3 (xxHash) of an array, by blocks. Memory sets the pace of hashing, so a block is best hashed while it
/// is read for an upload.
class ArrayHash {
public:
  explicit ArrayHash(HostColumn<std::uint8_t> bytes);

  std::size_t BlockRows() const { return blockRows_; }
  /// Hashes the blocks that start in these rows, and have no hash yet. Threads may take different rows at
  /// once.
  void Take(std::size_t first, std::size_t last);

  /// Hashes the blocks that are left, on all threads, and returns one hash for all arrays and these numbers.
  static std::uint64_t Finish(const std::vector<std::shared_ptr<ArrayHash>>& arrays,
                              std::vector<std::uint64_t> numbers);

private:
  HostColumn<std::uint8_t> bytes_;
  std::size_t blockRows_;
  /// 0 for a block that has none yet.
  std::vector<std::uint64_t> hashes_;
};

/// Appends `rows`, which come from the first rows of the hashed array, so that reading them hashes those.
template <class T>
void AppendHashing(HostColumn<T>& column, const HostColumn<T>& rows, const std::shared_ptr<ArrayHash>& hash) {
  const auto read = [rows, hash](std::size_t first, std::size_t count, T* out) {
    for (std::size_t done = 0, size = 0; done < count; done += size) {
      size = std::min(hash->BlockRows() - (first + done) % hash->BlockRows(), count - done);
      rows.Read(first + done, size, out + done * rows.Width());
      hash->Take(first + done, first + done + size);
    }
  };
  column.Append(rows.Rows(), read, rows.Direct());
}

} // namespace gyre
