#include "Toolkit/Derivatives/Packs.h"

#include "Mesh/Cells/CellPack.h"

namespace gyre::on_cpu {
namespace {

template <int N, int Corners>
Sample<N, Lanes> SampleOfCorner(const MeshView& mesh, FieldView<N> field, CellPack<Corners> pack,
                                int corner) {
  return {pack.PositionOf(mesh, corner),
          pack.template Read<N>(corner, [&](Index p) { return field.RowAt(p); })};
}

/// Adds each lane's part to its cell's points at these corners.
template <int N, int Corners>
void AddAtCorners(const GradientSum<N, Lanes>& parts, CellPack<Corners> pack, int first, int last,
                  OwnedRange ownedRange, Span<GradientSum<N>> sums) {
  constexpr int kPairs = sizeof(GradientSum<N>) / sizeof(LanePair);
  const auto column = [&](int i) -> const Lanes& {
    return i < 3 * N ? parts.sum[i / 3][i % 3] : parts.weight;
  };
  GYRE_UNROLL
  for (int lane = 0; lane < Lanes::kCount; ++lane) {
    LanePair pairs[kPairs];
    GYRE_UNROLL
    for (int i = 0; i < kPairs; ++i) {
      pairs[i] = InLane(column(2 * i), column(2 * i + 1), lane);
    }
    GYRE_UNROLL
    for (int k = first; k < last; ++k) {
      if (const Index p = pack.PointOf(lane, k); ownedRange.Owns(p)) {
        // Wider stores would straddle cache lines, and hold up the next cell's loads.
        GYRE_UNROLL
        for (int i = 0; i < kPairs; ++i) {
          reinterpret_cast<LanePair*>(&sums[p])[i] += pairs[i];
        }
      }
    }
  }
}

/// All four corners of a tetrahedron have the same gradient. Returns false, and adds nothing, if any cell of
/// the pack may be flat.
template <int N>
bool TryAddPack(const CornerGradient<N>& corners, CellPack<4> pack, OwnedRange ownedRange,
                Span<GradientSum<N>> sums) {
  const auto at = [&](int k) { return SampleOfCorner(corners.mesh, corners.field, pack, k); };
  const SolidCorner<N, Lanes> corner(at(0), at(1), at(2), at(3));
  const Lanes longest =
      2 * (SquaredNorm(corner.edges[0]) + SquaredNorm(corner.edges[1]) + SquaredNorm(corner.edges[2]));
  if (!(corner.volume * corner.volume > kFlatCorner * longest * longest * longest).All()) {
    return false;
  }
  AddAtCorners(corner.Sum(1.0 / 6), pack, 0, 4, ownedRange, sums);
  return true;
}

template <int N>
bool TryAddPack(const CornerGradient<N>& corners, CellPack<8> pack, OwnedRange ownedRange,
                Span<GradientSum<N>> sums) {
  Sample<N, Lanes> samples[8];
  GradientSum<N, Lanes> parts[8];
  for (int k = 0; k < 8; ++k) {
    samples[k] = SampleOfCorner(corners.mesh, corners.field, pack, k);
  }
  for (int k = 0; k < 8; ++k) {
    const auto end = [&](int i) -> const auto& {
      return samples[HexahedronEdges()[3 * k + i] - '0'];
    };
    const SolidCorner<N, Lanes> corner(samples[k], end(0), end(1), end(2));
    if (!(corner.volume * corner.volume > corner.FlatBound()).All()) {
      return false;
    }
    parts[k] = corner.Sum(1);
  }
  for (int k = 0; k < 8; ++k) {
    AddAtCorners(parts[k], pack, k, k + 1, ownedRange, sums);
  }
  return true;
}

template <int N>
GYRE_ATTRIBUTES(noinline, flatten)
void AddCell(const CornerGradient<N>& corners, Index c, OwnedRange ownedRange, Span<GradientSum<N>> sums) {
  const MeshView& mesh = corners.mesh;
  const Span<const Index> ids = mesh.ListedPointsOf(c);
  if (!mesh.IsMesh(c) ||
      std::none_of(ids.begin(), ids.end(), [ownedRange](Index p) { return ownedRange.Owns(p); })) {
    return;
  }
  const Cell cell = mesh.CellAt(c);
  const GradientSum<N> whole = cell.shape == Shape::Polyhedron ? corners.OfWholeCell(cell) : GradientSum<N>{};
  for (const Index p : ids) {
    if (ownedRange.Owns(p) && cell.shape == Shape::Polyhedron) {
      sums[p] += whole;
    } else if (ownedRange.Owns(p)) {
      corners.AddCorner(c, cell, p, {mesh.points[p], corners.field[p]}, sums[p]);
    }
  }
}

template <int N>
struct PackIntegral {
  GreenGauss<N, Lanes> sums;
  Lanes::Mask hasSize;
};

/// IntegrateOverCell() in each lane.
template <int N, int Corners, class SampleAt>
PackIntegral<N> Integrate(const MeshView& mesh, CellPack<Corners> pack, const SampleAt& sampleAt) {
  const Vec<3, Lanes> origin = pack.PositionOf(mesh, 0);
  Vec<3, Lanes> offsets[Corners] = {};
  GYRE_UNROLL
  for (int k = 1; k < Corners; ++k) {
    offsets[k] = pack.PositionOf(mesh, k) - origin;
  }
  SurfaceIntegral<N, Lanes> integral{sampleAt(0)};
  ForEachCornerAreaOfSolid(
      offsets, [&](int k, const Vec<3, Lanes>& share) { integral.Add(sampleAt(k), offsets[k], share); });
  const Lanes size = integral.sums.size * (1.0 / 3);
  return {integral.Over(size), Abs(size) > NoiseInSize(mesh, integral.areas, origin, integral.extent)};
}

/// differentiate(pack, gradients) returns the lanes in which it succeeded.
template <int N, class Differentiate>
DoneCells WritePacks(const MeshView& mesh, GradientRows<N> out, const Differentiate& differentiate) {
  const Index packs = mesh.listedCellCount / Lanes::kCount;
  DoneCells doneBuffer(std::size_t{Lanes::kCount} * packs);
  const Span<std::uint8_t> done = doneBuffer.Write();
  ForEachWide("Green-Gauss in packs", packs, Lanes::kCount, [=](Index i) {
    const Index first = i * Lanes::kCount;
    Mat<N, Lanes> gradients;
    Lanes::Mask succeeded{};
    VisitPack(mesh, first, [&](auto pack) {
      succeeded = differentiate(pack, gradients);
      return true;
    });
    GYRE_UNROLL
    for (int lane = 0; lane < Lanes::kCount; ++lane) {
      out.rows.Prefetch(first + lane);
      done[first + lane] = succeeded[lane];
      if (succeeded[lane]) {
        out.Set(first + lane, InLane(gradients, lane));
      }
    }
  });
  return doneBuffer;
}

} // namespace

template <int N>
Buffer<GradientSum<N>> ScatterCorners(const CornerGradient<N>& corners) {
  static_assert(ScatterPlan::kBatch % Lanes::kCount == 0, "a cell's pack must not depend on the owned range");
  Buffer<GradientSum<N>> sumBuffer = Buffer<GradientSum<N>>::Zeros(corners.mesh.listedPointCount);
  const Span<GradientSum<N>> sums = sumBuffer.Write();
  const auto addBatch = [=](Index first, Index last, OwnedRange ownedRange) {
    for (Index c = first; c < last;) {
      const Index end = c + std::min(Lanes::kCount, last - c);
      if (!VisitPack(corners.mesh, c,
                     [&](auto pack) { return TryAddPack(corners, pack, ownedRange, sums); })) {
        for (; c < end; ++c) {
          AddCell(corners, c, ownedRange, sums);
        }
      }
      c = end;
    }
  };
  ScatterBatches<Vectors::Wide>("differentiate cell by cell", corners.mesh.CellsToPoints(), addBatch);
  return sumBuffer;
}

template <int N>
DoneCells IntegratePacks(const MeshView& mesh, FieldView<N> field, GradientRows<N> out) {
  return WritePacks(mesh, out, [=](auto pack, Mat<N, Lanes>& gradients) {
    const PackIntegral<N> integral =
        Integrate<N>(mesh, pack, [&](int k) { return SampleOfCorner(mesh, field, pack, k); });
    gradients = integral.sums.ofValues;
    return integral.hasSize;
  });
}

template <int N>
DoneCells IntegratePacks(const MeshView& mesh, Span<const MeanSample<N>> means,
                         Span<const std::uint8_t> twoSided, GradientRows<N> out) {
  return WritePacks(mesh, out, [=](auto pack, Mat<N, Lanes>& gradients) {
    if (!twoSided.Empty() && pack.HasAny([&](Index p) { return twoSided[p] != 0; })) {
      return Lanes::Mask{};
    }
    const PackIntegral<N> integral = Integrate<N>(mesh, pack, [&](int k) {
      return Sample<N, Lanes>{pack.template Read<3>(k, [&](Index p) { return means[p].position.items; }),
                              pack.template Read<N>(k, [&](Index p) { return means[p].value.items; })};
    });
    gradients = integral.sums.ofValues * Inverse(integral.sums.ofPositions);
    return integral.hasSize && SpansCell(integral.sums.ofPositions);
  });
}

template Buffer<GradientSum<1>> ScatterCorners(const CornerGradient<1>&);
template Buffer<GradientSum<3>> ScatterCorners(const CornerGradient<3>&);
template DoneCells IntegratePacks(const MeshView&, FieldView<1>, GradientRows<1>);
template DoneCells IntegratePacks(const MeshView&, FieldView<3>, GradientRows<3>);
template DoneCells IntegratePacks(const MeshView&, Span<const MeanSample<1>>, Span<const std::uint8_t>,
                                  GradientRows<1>);
template DoneCells IntegratePacks(const MeshView&, Span<const MeanSample<3>>, Span<const std::uint8_t>,
                                  GradientRows<3>);

} // namespace gyre::on_cpu
