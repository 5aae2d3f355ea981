#pragma once

#include "Mesh/Cells/CellStore.h"

/// Many mesh generators number points and cells all over the place. A CPU then waits for memory at every
/// cell, so it gets them sorted along a curve. A GPU has other threads to run meanwhile, and needs no help.
namespace gyre::GYRE_BACKEND {

/// For each listed point and cell, its row in the input. Empty where those are the same.
struct Renumbering {
  Buffer<Index> ofPoints;
  Buffer<Index> ofCells;
};

#ifdef __CUDACC__
inline Renumbering RenumberIfScattered(CellStore& /*store*/) {
  return {};
}
#else
/// The choice depends on the cells alone. The store must not have its links yet.
Renumbering RenumberIfScattered(CellStore& store);
#endif

} // namespace gyre::GYRE_BACKEND
