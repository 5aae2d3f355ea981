#include "Toolkit/Laplacian/FloatingRegions.h"

#include "Core/Exec/Primitives/DisjointSets.h"

namespace gyre::GYRE_BACKEND {
namespace {

struct RegionPair {
  Index a;
  Index b;

  bool operator<(const RegionPair& other) const { return std::pair(a, b) < std::pair(other.a, other.b); }
  bool operator==(const RegionPair& other) const { return a == other.a && b == other.b; }
};

/// The lowest node that each node is connected to within this rank.
Buffer<Index> FindLocalRoots(const LaplacianView& laplacian, Index count) {
  if (laplacian.box.dimension > 0 && laplacian.box.liveCells.Empty()) {
    return Buffer<Index>::Zeros(count);
  }
  const auto joinLinks = GYRE_LAMBDA(Index i, const DisjointSets& sets) {
    laplacian.ForEachLink(i, [&](const NodeLink& link) {
      if (link.other < i && link.conductance != 0) {
        sets.Join(i, link.other);
      }
    });
  };
  return ConnectedRoots("connect nodes", count, count, joinLinks);
}

/// Labels each node with its part: a connected component within one rank. Parts are numbered through all
/// ranks.
Buffer<Index> LabelParts(const DiscreteLaplacian& laplacian, Index& partCount) {
  const LaplacianView view = laplacian.Read();
  const Buffer<Index> rootBuffer = FindLocalRoots(view, laplacian.layout.Owned());
  const Span<const Index> roots = rootBuffer.Read();
  Index ownCount = 0;
  const Buffer<Index> numberBuffer = OffsetsFromCounts(
      "number regions", roots.Count(), GYRE_LAMBDA(Index i) { return view.Has(i) && roots[i] == i ? 1 : 0; },
      ownCount);
  const Span<const Index> numbers = numberBuffer.Read();
  const std::vector<Index> starts = Ranks().StartsOfRanks(ownCount, "regions");
  const Index first = starts[Ranks().Rank()];
  partCount = starts.back();
  return laplacian.layout.Tabulate<Index>(
      "label regions", GYRE_LAMBDA(Index i) { return view.Has(i) ? first + numbers[roots[i]] : kNone; });
}

/// The pairs of parts that touch across ranks. A part with a Dirichlet condition is paired with `ground`, an
/// extra part that stands for all of them.
std::vector<RegionPair> PairParts(const DiscreteLaplacian& laplacian, const ConditionsView& conditions,
                                  Span<const Index> parts, Index ground) {
  const LaplacianView view = laplacian.Read();
  const Index owned = laplacian.layout.Owned();
  const auto crossRanks = GYRE_LAMBDA(Index i, Emit<RegionPair> & emit) {
    view.ForEachLink(i, [&](const NodeLink& link) {
      if (link.other >= owned && link.conductance != 0 && parts[link.other] != kNone) {
        emit({parts[i], parts[link.other]});
      }
    });
  };
  std::vector<RegionPair> pairs = Download(
      Expand<RegionPair>("pair regions", laplacian.layout.IsDistributed() ? owned : 0, crossRanks).items);
  std::sort(pairs.begin(), pairs.end());
  pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());

  Buffer<Index> anchoredBuffer = Buffer<Index>::Zeros(ground);
  const Span<Index> isAnchored = anchoredBuffer.Write();
  ForEach(
      "find anchored regions", owned, GYRE_LAMBDA(Index i) {
        if (conditions.states[i] == NodeState::Fixed || conditions.DirichletConductanceAt(view, i) > 0) {
          AtomicStore(isAnchored[parts[i]], 1);
        }
      });
  const std::vector<Index> anchored = Download(anchoredBuffer);
  for (Index part = 0; part < ground; ++part) {
    if (anchored[part] != 0) {
      pairs.push_back({part, ground});
    }
  }
  return pairs;
}

/// The floating region of each part, or kNone.
Buffer<Index> NumberFloatingRegions(const std::vector<RegionPair>& ownPairs, Index ground, Index& count) {
  const Buffer<RegionPair> pairBuffer = UploadJoined(Ranks().AllGatherLists(ownPairs));
  const Span<const RegionPair> pairs = pairBuffer.Read();
  const Buffer<Index> rootBuffer = ConnectedRoots(
      "join regions", ground + 1, pairs.Count(),
      GYRE_LAMBDA(Index i, const DisjointSets& sets) { sets.Join(pairs[i].a, pairs[i].b); });
  const Span<const Index> roots = rootBuffer.Read();
  const Buffer<Index> numberBuffer = OffsetsFromCounts(
      "number floating regions", ground,
      GYRE_LAMBDA(Index part) { return roots[part] == part && part != roots[ground] ? 1 : 0; }, count);
  const Span<const Index> numbers = numberBuffer.Read();
  return Tabulate<Index>(
      "find floating regions", ground,
      GYRE_LAMBDA(Index part) { return roots[part] == roots[ground] ? kNone : numbers[roots[part]]; });
}

Buffer<Index> Relabel(Span<const Index> parts, Span<const Index> regionOfPart) {
  return Tabulate<Index>(
      "label floating regions", parts.Count(),
      GYRE_LAMBDA(Index i) { return parts[i] == kNone ? kNone : regionOfPart[parts[i]]; });
}

struct RunOfNodes {
  Vec<2> sum;
  std::int64_t region;
};

/// The sum of the terms in each region, and of their magnitudes. An empty `factors` stands for ones.
std::vector<Vec<2>> SumByRegion(const Halo& layout, Span<const Index> labels, Index count,
                                Span<const double> values, Span<const double> factors) {
  const auto termAt = GYRE_LAMBDA(Index i) {
    const double term = labels[i] == kNone ? 0 : values[i] * (factors.Empty() ? 1 : factors[i]);
    return Vec<2>{term, std::fabs(term)};
  };
  if (count == 1) {
    return {layout.Sum<Vec<2>>("sum over the region", termAt)};
  }
  constexpr Index kNodesPerChunk = 1024;
  const auto sumRuns = GYRE_LAMBDA(Index chunk, Emit<RunOfNodes> & emit) {
    RunOfNodes run{{}, kNone};
    const Index first = chunk * kNodesPerChunk;
    for (Index i = first; i < first + Min(kNodesPerChunk, labels.Count() - first); ++i) {
      if (labels[i] != kNone && labels[i] != run.region) {
        emit(run);
        run = {{}, labels[i]};
      }
      run.sum += termAt(i);
    }
    emit(run);
  };
  const auto chunks = static_cast<Index>(DivideRoundingUp(labels.Size(), kNodesPerChunk));
  std::vector<Vec<2>> own(count);
  for (const RunOfNodes& run : Download(Expand<RunOfNodes>("sum over regions", chunks, sumRuns).items)) {
    if (run.region != kNone) {
      own[run.region] += run.sum;
    }
  }
  return Ranks().AllReduceEach(std::move(own), Plus());
}

/// Subtracts each region's constant from the values, times the factors if there are any.
void SubtractByRegion(Span<const Index> labels, const std::vector<double>& constantsOnHost,
                      Span<const double> factors, Span<double> values) {
  const Buffer<double> constantBuffer = Upload(constantsOnHost);
  const Span<const double> constants = constantBuffer.Read();
  ForEach(
      "subtract by region", labels.Count(), GYRE_LAMBDA(Index i) {
        if (labels[i] != kNone) {
          values[i] -= constants[labels[i]] * (factors.Empty() ? 1 : factors[i]);
        }
      });
}

std::vector<double> PerVolume(const std::vector<Vec<2>>& sums, const std::vector<double>& volumes) {
  std::vector<double> densities(sums.size());
  for (std::size_t region = 0; region < sums.size(); ++region) {
    densities[region] = volumes[region] > 0 ? sums[region][0] / volumes[region] : 0;
  }
  return densities;
}

} // namespace

FloatingRegions::FloatingRegions(const DiscreteLaplacian& laplacian, const ConditionsView& conditions)
    : laplacian_(laplacian) {
  Index partCount = 0;
  const Buffer<Index> parts = LabelParts(laplacian, partCount);
  const Buffer<Index> regionOfPart =
      NumberFloatingRegions(PairParts(laplacian, conditions, parts.Read(), partCount), partCount, count_);
  if (count_ > 0) {
    labels_ = Relabel(parts.Read().Slice(0, laplacian.layout.Owned()), regionOfPart.Read());
    for (const Vec<2>& sum :
         SumByRegion(laplacian.layout, labels_.Read(), count_, laplacian.volumes.Read(), {})) {
      volumes_.push_back(sum[0]);
    }
  }
}

FloatingRegions::Removed FloatingRegions::MakeCompatible(Span<double> rhs) const {
  Removed removed;
  // The second pass removes the round-off of the first, which may be all that the first leaves.
  for (int pass = 0; pass < 2 && count_ > 0; ++pass) {
    const std::vector<Vec<2>> sums = SumByRegion(laplacian_.layout, labels_.Read(), count_, rhs, {});
    const std::vector<double> densities = PerVolume(sums, volumes_);
    SubtractByRegion(labels_.Read(), densities, laplacian_.volumes.Read(), rhs);
    if (pass == 0) {
      removed.densities = densities;
      for (const Vec<2>& sum : sums) {
        removed.shares.push_back(sum[1] > 0 ? std::fabs(sum[0]) / sum[1] : 0);
      }
    }
  }
  return removed;
}

void FloatingRegions::RemoveMean(Span<double> solution) const {
  if (count_ > 0) {
    const std::vector<Vec<2>> sums =
        SumByRegion(laplacian_.layout, labels_.Read(), count_, solution, laplacian_.volumes.Read());
    SubtractByRegion(labels_.Read(), PerVolume(sums, volumes_), {}, solution);
  }
}

} // namespace gyre::GYRE_BACKEND
