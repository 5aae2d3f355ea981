#pragma once

#include "Input/FieldSelection.h"
#include "Input/Mesh/Blocks.h"

#include <map>

namespace gyre {

/// One time step's vectors, NaN in its holes.
struct Snapshot {
  std::vector<double> vectors;
  std::vector<double> fingerprint;
  std::map<unsigned, Index> firstRows{};

  /// Collective.
  bool HasMeshOf(const Snapshot& other) const;
};

Snapshot TakeSnapshot(const FieldSelection& field, std::vector<Block> blocks, const std::string& maskName);

} // namespace gyre
