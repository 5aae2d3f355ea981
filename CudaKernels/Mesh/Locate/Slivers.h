#pragma once

#include "Mesh/Locate/Bvh.h"

namespace gyre::GYRE_BACKEND {

class DeviceMesh;

/// The two sides of a curved non-conforming interface are faceted differently. That leaves thin gaps, which
/// are part of the flow domain but of no cell.
struct Sliver {
  double width;
  /// The cell beside the gap. Wide, so that there is no padding.
  std::int64_t cell;
};

struct SliversView {
  Span<const Sliver> all;
  BvhView tree;
};

struct Slivers {
  Buffer<Sliver> all;
  Bvh tree;

  SliversView Read() const { return {all.Read(), tree.Read()}; }
};

Slivers FindSlivers(DeviceMesh& mesh);

} // namespace gyre::GYRE_BACKEND
