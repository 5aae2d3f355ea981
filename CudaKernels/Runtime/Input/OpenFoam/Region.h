#pragma once

#include "Runtime/Input/Blocks.h"
#include "Runtime/Input/OpenFoam/CaseFiles.h"

namespace gyre::foam {

/// The files of one mesh of a case, which a block was found to be.
struct Region {
  fs::path root;
  /// Empty for the default region.
  std::string name;
  /// The case's folder, or this rank's processor folders in the order in which the reader appends them.
  std::vector<fs::path> parts;
  /// The times that the block may come from, likeliest first. All of them have its points.
  std::vector<TimeFolder> times;
  /// The folders with a polyMesh at or before that time, latest first, and `constant`.
  std::vector<std::string> instances;
  bool hasSplitCells = false;

  /// The newest file of this name in a part's polyMesh; empty where there is none.
  fs::path MeshFile(const fs::path& part, const char* file) const;
};

/// Compares the block's points with the count and the head of each part's. Throws Error with the reason where
/// it is no mesh of the case.
Region FindRegion(const fs::path& root, const Block& mesh, std::optional<double> time,
                  BoundaryFindings& findings);

} // namespace gyre::foam
