#pragma once

#include "Analysis/InterfaceReconstruction/Interfaces.h"

namespace gyre {

/// One material in a cell that holds several.
struct Portion {
  double fraction;
  /// At first the centroid, NaN where it is not given; in the end the unit normal of the cut.
  double centroidOrNormal[3];
  /// The material lies behind the cut, which is this far along the normal from the mean of the cell's
  /// corners.
  double offset;
  std::int64_t material;
};

/// A sparse form of the fractions, which lists them only for mixed cells. Nothing more needs to reach a GPU.
struct MaterialScan {
  static constexpr Index kUnknown = -1;
  static constexpr Index kMixed = -2;

  /// For each cell: its one material, or one of the above.
  HostColumn<Index> labels;
  std::vector<Index> mixedCells;
  std::vector<Index> offsets{0};
  /// The portions of a cell ascend by material, and sum to 1.
  std::vector<Portion> portions;
  /// All materials in ascending order, including the one that gets the remainder.
  std::vector<Index> materials;
};

MaterialScan ScanMaterials(const std::vector<MaterialField>& fields, const ReconstructionOptions& options);

} // namespace gyre
