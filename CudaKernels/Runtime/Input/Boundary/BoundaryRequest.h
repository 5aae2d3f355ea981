#pragma once

#include "Runtime/Data/Dataset.h"

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace gyre {

/// Reads some patches of a case through the front end. The result lasts until the next call.
using CaseReader = std::function<Data(const GyreCaseRequest&)>;

/// What a filter wants to know of its input's boundaries.
struct BoundaryRequest {
  /// If false, neither the input's case nor its settings are read.
  bool usesKinds = true;
  /// Whether to include patches that no result depends on, such as the front and back of a 2D case.
  bool wantsAllPatches = false;
  std::optional<double> time;
  std::vector<std::string> interfaceBlocks;
  /// Settings that follow the input's.
  std::vector<std::string> settingLines;
  CaseReader readCase;
};

struct BoundaryFindings {
  std::vector<std::string> warnings;
  /// The solver wrote it, so it has the symmetries of its case. The same on all ranks.
  bool isFieldFromCase = false;
  /// What was read from disk. It is not read again while it is unchanged and some filter holds it.
  std::vector<std::shared_ptr<const void>> files;
};

} // namespace gyre
