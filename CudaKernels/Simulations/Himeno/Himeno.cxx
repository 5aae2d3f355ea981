#include "Simulations/Himeno/Himeno.h"

#include "Core/Exec/Memory/DeviceResult.h"
#include "Core/Math/Index3.h"
#include "Toolkit/Linear/Halo.h"

namespace gyre::GYRE_BACKEND {
namespace {

constexpr int kArrayCount = 12;
constexpr std::size_t kStagger = 80;
constexpr double kRelaxation = 0.8;

/// A fused multiply-add would change Gosa in its fourth digit.
template <class Real>
GYRE_FN Real RoundedProduct(Real a, Real b) {
#ifdef __CUDACC__
  if constexpr (std::is_same_v<Real, float>) {
    return __fmul_rn(a, b);
  } else {
    return __dmul_rn(a, b);
  }
#else
  return a * b;
#endif
}

template <class Real>
struct HimenoKernel {
  /// The original's arrays a0 to a3, b0 to b2, c0 to c2, wrk1 and bnd.
  const Real* arrays[kArrayCount];
  Index side;

  GYRE_FN Real Residual(const Real* pressure, Index at) const {
    const Real* p = pressure + at;
    const Index j = side;
    const Index k = side * side;
    const Real sum = arrays[0][at] * p[1] + arrays[1][at] * p[j] + arrays[2][at] * p[k] +
                     arrays[4][at] * (p[1 + j] - p[1 - j] - p[j - 1] + p[-1 - j]) +
                     arrays[5][at] * (p[j + k] - p[k - j] - p[j - k] + p[-j - k]) +
                     arrays[6][at] * (p[1 + k] - p[k - 1] - p[1 - k] + p[-1 - k]) + arrays[7][at] * p[-1] +
                     arrays[8][at] * p[-j] + arrays[9][at] * p[-k] + arrays[10][at];
    return (RoundedProduct(sum, arrays[3][at]) - p[0]) * arrays[11][at];
  }

  GYRE_FN Real Next(const Real* pressure, Index at) const {
    return pressure[at] + RoundedProduct(static_cast<Real>(kRelaxation), Residual(pressure, at));
  }

  GYRE_FN bool IsOnSide(Index at) const {
    const Index i = at & (side - 1);
    const Index row = at & (side * side - 1);
    return i == 0 || i == side - 1 || row < side || row >= side * side - side;
  }
};

/// The inner layers that a rank updates. It stores one more on either side.
struct HimenoSlab {
  Index first;
  Index end;

  Index Count() const { return end - first; }
};

HimenoSlab SlabOf(int rank, Index layers) {
  const std::int64_t inner = layers - 2;
  const std::int64_t working = std::min<std::int64_t>(Ranks().Size(), inner);
  const auto startOf = [&](std::int64_t r) {
    return static_cast<Index>(1 + inner * std::min(r, working) / working);
  };
  return {startOf(rank), startOf(rank + 1)};
}

template <class Real>
Buffer<Real> Filled(Index count, double value) {
  return Tabulate<Real>(
      "fill coefficients", count, GYRE_LAMBDA(Index) { return static_cast<Real>(value); });
}

template <class Real>
Buffer<Real> StartPressure(const HimenoOptions& options, const Index3& size, Index firstLayer) {
  const std::array<double, 3>& given = options.coefficients.startProducts;
  const Vec3 products{given[0], given[1], given[2]};
  return Tabulate<Real>(
      "start pressure", CountOf(size), GYRE_LAMBDA(Index at) {
        const Index3 place = Unflatten(at, size);
        const Vec3 x{1.0 * place[0], 1.0 * place[1], 1.0 * (place[2] + firstLayer)};
        return static_cast<Real>(x[0] * x[0]) / static_cast<Real>((size[0] - 1) * (size[0] - 1)) +
               static_cast<Real>(Dot(products, {x[0] * x[1], x[1] * x[2], x[0] * x[2]}));
      });
}

template <class Real>
void IterateOnce(const HimenoKernel<Real>& kernel, Index innerLayers, const Real* from, Real* to) {
  const Index side = kernel.side;
  const Index layer = side * side;
  if constexpr (kOnGpu) {
    // Whole rows keep the warps' loads aligned.
    ForEach(
        "Himeno", innerLayers * layer, GYRE_LAMBDA(Index i) {
          if (!kernel.IsOnSide(i)) {
            to[layer + i] = kernel.Next(from, layer + i);
          }
        });
  } else {
    ForEachLong(
        "Himeno", innerLayers * (side - 2), side / 8, GYRE_LAMBDA(Index row) {
          const Index start = (1 + row / (side - 2)) * layer + (1 + row % (side - 2)) * side;
#ifndef __CUDACC__
#pragma omp simd
#endif
          for (Index at = start + 1; at < start + side - 1; ++at) {
            to[at] = kernel.Next(from, at);
          }
        });
  }
}

template <class Real>
double SumSquaredResiduals(const HimenoKernel<Real>& kernel, Index innerLayers, const Real* pressure) {
  const Index layer = kernel.side * kernel.side;
  return Halo(innerLayers * layer)
      .Sum<double>(
          "Gosa", GYRE_LAMBDA(Index i) {
            const double residual = kernel.IsOnSide(i) ? 0 : kernel.Residual(pressure, layer + i);
            return residual * residual;
          });
}

/// The halo exchange: sends the outermost updated layers to the neighbouring ranks, and receives theirs.
template <class Real>
void ExchangeLayers(Span<Real> pressure, Index layer, std::array<bool, 2> hasNeighbour) {
  const int rank = Ranks().Rank();
  const std::array<int, 2> neighbours{rank - 1, rank + 1};
  const std::array<std::size_t, 2> sent{std::size_t{1} * layer, pressure.Size() - std::size_t{2} * layer};
  const std::array<std::size_t, 2> received{0, pressure.Size() - layer};
  std::vector<std::vector<Real>> messages(Ranks().Size());
  for (int end = 0; end < 2; ++end) {
    if (hasNeighbour[end]) {
      messages[neighbours[end]] = Download<Real>(pressure.Slice(sent[end], layer));
    }
  }
  messages = Ranks().Exchange(std::move(messages));
  for (int end = 0; end < 2; ++end) {
    if (hasNeighbour[end]) {
      CopyBytes(pressure.Data() + received[end], Upload(messages[neighbours[end]]).Read().Data(),
                layer * sizeof(Real));
    }
  }
}

template <class Real>
HimenoResult RunIn(const HimenoOptions& options) {
  const Index side = options.side;
  const Index layers = 2 * side;
  const HimenoSlab slab = SlabOf(Ranks().Rank(), layers);
  const bool isWorking = slab.Count() > 0;
  const Index3 size{side, side, isWorking ? slab.Count() + 2 : 0};
  const Index count = CountOf(size);
  if (!kOnGpu) {
    RequireHostMemory((kArrayCount + 3) * sizeof(Real) * count);
  }
  const auto& [a, b, c, source, boundary, products] = options.coefficients;
  std::vector<Buffer<Real>> arrays;
  HimenoKernel<Real> kernel{{}, side};
  for (const double value : {a[0], a[1], a[2], a[3], b[0], b[1], b[2], c[0], c[1], c[2], source, boundary}) {
    // If all arrays had the same alignment, they would compete for the same sets of a CPU's cache.
    const auto shift = static_cast<Index>(kOnGpu ? 0 : kStagger * (arrays.size() + 1));
    arrays.push_back(Filled<Real>(count + shift, value));
    kernel.arrays[arrays.size() - 1] = arrays.back().Read().Data() + shift;
  }
  Buffer<Real> pressure = StartPressure<Real>(options, size, slab.first - 1);
  Buffer<Real> next = Copy(pressure.Read());
  const std::array<bool, 2> hasNeighbour{isWorking && slab.first > 1, isWorking && slab.end < layers - 1};

  HimenoResult result;
  for (int iteration = 1; iteration <= options.iterations; ++iteration) {
    Run::Current().BeginStage(1.0 * iteration / options.iterations);
    if (iteration == options.iterations) {
      result.gosa = SumSquaredResiduals(kernel, slab.Count(), pressure.Read().Data());
    }
    IterateOnce(kernel, slab.Count(), pressure.Read().Data(), next.Write().Data());
    std::swap(pressure, next);
    if (Ranks().Size() > 1) {
      ExchangeLayers(pressure.Write(), side * side, hasNeighbour);
    }
  }
  if (isWorking) {
    const Index skipped = hasNeighbour[0] ? side * side : 0;
    result.firstLayer = hasNeighbour[0] ? slab.first : 0;
    result.pressure = Run::Current().AllocateResult(count - skipped, 1, options.type);
    DownloadBytes(result.pressure.memory.get(), pressure.Read().Data() + skipped,
                  (count - skipped) * sizeof(Real));
  }
  return result;
}

} // namespace
} // namespace gyre::GYRE_BACKEND

template <>
gyre::HimenoResult gyre::RunHimenoOn<gyre::GYRE_BACKEND::kThisDevice>(const HimenoOptions& options) {
  return options.type == ScalarType::Float32 ? GYRE_BACKEND::RunIn<float>(options)
                                             : GYRE_BACKEND::RunIn<double>(options);
}
