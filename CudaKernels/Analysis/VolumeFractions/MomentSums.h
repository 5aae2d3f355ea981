#pragma once

#include "Analysis/VolumeFractions/Classify.h"

namespace gyre::GYRE_BACKEND {

/// The zeroth and first moments of each material in each mixed cell, in units of the cell's size and extent.
/// They are in fixed point, so that threads may add to them in any order. Small shares add to a second, finer
/// word too, or a trace of material would lose its centroid.
struct MomentSums {
  static constexpr int kWordsPerEntry = 8;

  Span<Word> words;
  Index materialCount;

  GYRE_FN void Add(Index mixed, Index material, const Mass& share) const {
    Word* entry = EntryOf(mixed, material);
    GYRE_UNROLL
    for (int i = 0; i < 4; ++i) {
      const double value = Max(-kMaxValue, Min(kMaxValue, i == 0 ? share.size : share.moment[Max(i - 1, 0)]));
      const double units = std::rint(value * kUnit);
      AtomicAdd(entry[i], static_cast<Word>(static_cast<std::int64_t>(units)));
      if (std::fabs(share.size) < kSmall) {
        AtomicAdd(entry[4 + i],
                  static_cast<Word>(static_cast<std::int64_t>((value * kUnit - units) * kFineUnit)));
      }
    }
  }

  /// For a mass relative to the cell's origin.
  GYRE_FN void Add(Index mixed, const MixedCell& cell, Index material, const Mass& mass) const {
    Add(mixed, material, Mass{mass.size, mass.moment / cell.extent} * (1 / cell.size));
  }

  GYRE_FN Mass Get(Index mixed, Index material) const {
    const Word* entry = EntryOf(mixed, material);
    const auto word = [&](int i) { return static_cast<double>(static_cast<std::int64_t>(entry[i])); };
    const auto at = [&](int i) { return (word(i) + word(4 + i) / kFineUnit) / kUnit; };
    return {at(0), {at(1), at(2), at(3)}};
  }

private:
  static constexpr double kUnit = 0x1p60;
  static constexpr double kFineUnit = 0x1p32;
  static constexpr double kSmall = 1e-3;
  static constexpr double kMaxValue = 7;

  GYRE_FN Word* EntryOf(Index mixed, Index material) const {
    return &words[(static_cast<std::size_t>(mixed) * materialCount + material) * kWordsPerEntry];
  }
};

/// Returns the number of cells in which a significant piece could not be clipped, and went whole to one
/// material.
Index IntegrateExactly(const MeshView& mesh, const SceneView& scene, const Classification& cells,
                       MomentSums sums);

void IntegrateBySampling(const MeshView& mesh, const SceneView& scene, const Classification& cells,
                         Index samplesPerCell, std::uint64_t seed, MomentSums sums);

} // namespace gyre::GYRE_BACKEND
