#pragma once

#include "Analysis/VolumeFractions/MomentSums.h"
#include "Mesh/Cells/HighOrder/HighOrder.h"

namespace gyre::GYRE_BACKEND {

/// A smaller fraction is rounding, left where a boundary touches the cell.
constexpr double kMinFraction = 4e-15;

/// Turns the summed moments into fractions that lie in [0, 1] and sum to 1.
struct MixedFractions {
  struct Summary {
    /// The sum over the significant materials. It is negative in an inverted cell.
    double total;
    Index count;
    Index dominant;
  };

  Span<const MixedCell> mixed;
  MomentSums sums;
  Span<const Summary> summaries;

  GYRE_FN static bool IsSignificant(double size, double total) {
    return (total < 0 ? -size : size) > kMinFraction;
  }

  /// Two halves within the coordinates' rounding are equal: such a plane runs through the cell's nodes.
  GYRE_FN bool IsHalved(Index i, const Summary& summary, double size) const {
    const double rounding = 2 * kRounding * (1 + MaxAbs(mixed[i].origin) / mixed[i].extent);
    return summary.count == 2 && std::fabs(size / summary.total - 0.5) < rounding;
  }

  GYRE_FN Summary Summarise(Index i) const {
    double signedTotal = 0;
    for (Index m = 0; m < sums.materialCount; ++m) {
      signedTotal += sums.Get(i, m).size;
    }
    Summary summary{0, 0, 0};
    Index first = 0;
    double largest = 0;
    for (Index m = 0; m < sums.materialCount; ++m) {
      if (const double size = sums.Get(i, m).size; IsSignificant(size, signedTotal)) {
        summary.total += size;
        first = summary.count++ == 0 ? m : first;
        summary.dominant = std::fabs(size) > largest ? m : summary.dominant;
        largest = Max(largest, std::fabs(size));
      }
    }
    summary.dominant = IsHalved(i, summary, sums.Get(i, first).size) ? first : summary.dominant;
    return summary;
  }

  GYRE_FN double FractionOf(Index i, Index material) const {
    const Summary summary = summaries[i];
    const double size = sums.Get(i, material).size;
    return IsSignificant(size, summary.total) ? (IsHalved(i, summary, size) ? 0.5 : size / summary.total) : 0;
  }

  /// The centroid of a trace of material is mostly rounding, so it is kept near its cell.
  GYRE_FN Vec3 CentroidOf(Index i, Index material) const {
    const Vec3 offset = sums.Get(i, material).Centroid();
    return mixed[i].origin + offset * (mixed[i].extent / Max(1.0, MaxAbs(offset)));
  }
};

/// A material's volume fraction in a cell, and its centroid there.
struct MaterialFraction {
  double fraction;
  Vec3 centroid;
};

/// The materials of all cells. Any linear part of a high-order cell gives the result for the whole cell.
struct CellMaterials {
  MeshView mesh;
  CellMeasuresView measures;
  Span<const Index> contents;
  MixedFractions mixedFractions;
  HighOrderView highOrder;

  GYRE_FN Index FirstPartOf(Index c) const {
    return highOrder.parents.Empty() ? c : highOrder.firstParts[highOrder.parents[c]];
  }

  GYRE_FN Index PartCountOf(Index c) const {
    return highOrder.parents.Empty() ? 1 : highOrder.firstParts[highOrder.parents[c] + 1] - FirstPartOf(c);
  }

  GYRE_FN MaterialFraction Of(Index c, Index material, bool wantsCentroid) const {
    return PartCountOf(c) == 1 ? OfPart(c, material, wantsCentroid) : OfAllParts(c, material);
  }

  /// The number of materials in the cell, and the dominant one, which is kNone without any.
  GYRE_FN Tuple<Index, 2> Count(Index c) const {
    if (PartCountOf(c) > 1) {
      Tuple<Index, 2> count{{0, kNone}};
      double largest = 0;
      for (Index material = 0; material < mixedFractions.sums.materialCount; ++material) {
        const double fraction = OfAllParts(c, material).fraction;
        count = {{count[0] + (fraction > 0 ? 1 : 0), fraction > largest * (1 + 1e-9) ? material : count[1]}};
        largest = Max(largest, fraction);
      }
      return count;
    }
    if (contents[c] > content::kFirstMixed) {
      return {{contents[c] >= 0 ? 1 : 0, contents[c] >= 0 ? contents[c] : kNone}};
    }
    const MixedFractions::Summary summary = mixedFractions.summaries[content::Mixed(contents[c])];
    return {{summary.count, summary.dominant}};
  }

private:
  GYRE_FN MaterialFraction OfPart(Index c, Index material, bool wantsCentroid) const {
    const Index held = contents[c];
    if (held == content::kNotMesh || held == content::kNotFinite) {
      const double nothing = held == content::kNotMesh ? 0 : kNotANumber;
      return {nothing, {nothing, nothing, nothing}};
    }
    const double fraction = held >= 0 ? (held == material ? 1.0 : 0.0)
                                      : mixedFractions.FractionOf(content::Mixed(held), material);
    if (!wantsCentroid) {
      return {fraction, {}};
    }
    return {fraction, fraction > 0 && fraction < 1 ? mixedFractions.CentroidOf(content::Mixed(held), material)
                                                   : measures.Of(mesh, c).centroid};
  }

  /// A material that is absent gets the cell's centroid, as in a linear cell.
  GYRE_COLD_FN MaterialFraction OfAllParts(Index c, Index material) const {
    double size = 0;
    double held = 0;
    Vec3 momentOfCell{};
    Vec3 moment{};
    for (Index part = FirstPartOf(c); part < FirstPartOf(c) + PartCountOf(c); ++part) {
      const CellMeasure measure = measures.stored[part];
      const MaterialFraction portion = OfPart(part, material, true);
      size += measure.size;
      held += measure.size * portion.fraction;
      momentOfCell += measure.centroid * measure.size;
      moment += portion.centroid * (measure.size * portion.fraction);
    }
    return size == 0 ? OfPart(FirstPartOf(c), material, true)
                     : MaterialFraction{held / size, held > 0 ? moment / held : momentOfCell / size};
  }
};

} // namespace gyre::GYRE_BACKEND
