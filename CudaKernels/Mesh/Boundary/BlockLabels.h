#pragma once

#include "Core/Exec/Memory/RowMap.h"
#include "Mesh/MeshView.h"

namespace gyre::GYRE_BACKEND {

/// The patch and the frame of each cell's block.
struct BlockLabelsView {
  Span<const BlockLabel> blocks;
  RowMap inputCell;

  GYRE_FN BlockLabel Of(Index c) const {
    return blocks.Empty() ? BlockLabel{0, 0, kNone}
                          : LastAtOrBefore(blocks, inputCell(c),
                                           [](const BlockLabel& block) { return block.firstCell; });
  }
};

/// For each patch, whether any rank has set its flag. Collective.
inline std::vector<Index> AnyOfRanks(const Buffer<Index>& flags) {
  return MaxOfRanks(Download(flags));
}

} // namespace gyre::GYRE_BACKEND
