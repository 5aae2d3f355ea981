#pragma once

#include "Analysis/WallLoads/WallLoads.h"
#include "Properties/WallLoads.h"
#include "Runtime/Input/Blocks.h"

namespace gyre {

/// A row of the table.
struct LoadRow {
  PatchLoads loads;
  double dynamicPressure;
};

LoadRow TotalOf(const WallLoads& loads);

/// Throws Error for directions that are zero or parallel.
void CheckDirections(const WallLoadsProperties& given);

void FillWalls(const WallLoads& loads, int dimension, const Names& patchNames, bool hasPressure,
               Dataset& walls);

/// Adds all columns but the first, which names the rows.
void FillLoadTable(const std::vector<LoadRow>& rows, const WallLoadsProperties& given, Dataset& table);

void FillSeparationLines(const SeparationLines& lines, Dataset& output);

} // namespace gyre
