#pragma once

#include "Analysis/VortexCores/VortexCores.h"
#include "Analysis/VortexTracks/Tracker.h"
#include "Runtime/Data/Dataset.h"

/// Between the cores' arrays, the tracker and a filter's outputs.
namespace gyre {

/// Those of this rank. The cores must have been measured.
std::vector<Vortex> ListVortices(const VortexCoreResult& cores, double time);
std::vector<on_cpu::Rigid> PeriodsOf(const VortexCoreResult& cores);

/// Gives each cell and point of the cores the track of its vortex.
void AddTrackIds(const VortexCoreResult& cores, const std::vector<int>& tracks, Dataset& output);
/// A polyline for each track of two rows or more, and one more for each periodic face that it has passed.
void FillPaths(std::vector<TrackRow> rows, Dataset& output);
void FillTrackTable(const std::vector<TrackRow>& rows, Dataset& table);

} // namespace gyre
