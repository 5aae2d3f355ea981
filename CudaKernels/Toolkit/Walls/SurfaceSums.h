#pragma once

#include "Mesh/DeviceMesh.h"
#include "Toolkit/Walls/FluidProperty.h"
#include "Toolkit/Walls/Quadrature.h"

namespace gyre::GYRE_BACKEND {

/// Gives a field's value at each of some quadrature points. Collective.
using PointSampler = std::function<Buffer<double>(const FieldInput&)>;

/// The property at each point; 0 where it has no factor. Collective.
Buffer<double> EvaluateProperty(const DeviceMesh& mesh, const FluidProperty& property,
                                Span<const QuadraturePoint> points, const PointSampler& sample);

/// A sum over consecutive items of one group.
template <int N>
struct GroupSum {
  Vec<N> sum;
  std::int64_t group;
};

/// For each group, the sum of term(i) over its items on all ranks, in a fixed order. Items of the group kNone
/// are left out. It is fastest where a group's items lie together. Collective.
template <int N, class Term>
std::vector<Vec<N>> SumByGroup(const char* label, Index groupCount, Span<const Index> groups,
                               const Term& term) {
  constexpr Index kChunk = kOnGpu ? 32 : 256;
  const auto startsRun = GYRE_LAMBDA(Index i) {
    return groups[i] != kNone && (i % kChunk == 0 || groups[i] != groups[i - 1]);
  };
  const Buffer<Index> startBuffer = Select("find runs", groups.Count(), startsRun);
  const Span<const Index> starts = startBuffer.Read();
  const Buffer<GroupSum<N>> runs = Tabulate<GroupSum<N>>(
      label, starts.Count(), GYRE_LAMBDA(Index run) {
        GroupSum<N> total{term(starts[run]), groups[starts[run]]};
        for (Index i = starts[run] + 1; i < groups.Count() && groups[i] == total.group && i % kChunk != 0;
             ++i) {
          total.sum += term(i);
        }
        return total;
      });
  std::vector<Vec<N>> own(groupCount);
  for (const GroupSum<N>& run : Download(runs)) {
    own[run.group] += run.sum;
  }
  return Ranks().AllReduceEach(std::move(own), Plus());
}

} // namespace gyre::GYRE_BACKEND
