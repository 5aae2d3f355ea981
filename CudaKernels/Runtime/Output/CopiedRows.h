#pragma once

#include "Runtime/Output/CarriedArrays.h"

namespace gyre {

/// Copies rows of the input's arrays to a filter's output, in their own type, from whichever rank has them.
class CopiedRows {
public:
  /// `sources` is as CarriedValues::cells, and must outlive this, as must the blocks. Collective.
  CopiedRows(const std::vector<Block>& blocks, const HostArray& sources);

  /// Collective.
  Array Copy(const CarriedArray& carried, GyrePlace place) const;

private:
  const std::vector<Block>& blocks_;
  const HostArray& sources_;
  /// On several ranks, the rows that each rank wants of this one.
  std::vector<std::vector<Index>> wanted_;
};

} // namespace gyre
