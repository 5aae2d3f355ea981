#pragma once

#include "Toolkit/Laplacian/Fields/LinkGradient.h"

namespace gyre::GYRE_BACKEND {

enum class NodeState : std::uint8_t { Absent, Free, Fixed };

struct ConditionsView {
  Span<const NodeState> states;
  Span<const ConditionKind> boundaryKinds;

  GYRE_FN bool IsFree(Index node) const { return states[node] == NodeState::Free; }

  /// The sum of the conductances from a node to its Dirichlet faces.
  GYRE_FN double DirichletConductanceAt(const LaplacianView& laplacian, Index node) const {
    double sum = 0;
    laplacian.ForEachBoundaryFace(node, [&](Index i, const BoundaryFace& face) {
      sum += boundaryKinds[i] == ConditionKind::Dirichlet ? face.conductance : 0;
    });
    return sum;
  }
};

/// Where the Dirichlet conditions are: on fixed nodes, and for cell data also on boundary faces. The rest of
/// the boundary has Neumann conditions.
struct Conditions {
  /// Ghosts included.
  Buffer<NodeState> states;
  Buffer<ConditionKind> boundaryKinds;

  ConditionsView Read() const { return {states.Read(), boundaryKinds.Read()}; }
};

struct Nowhere {
  GYRE_FN bool operator()(Index /*i*/) const { return false; }
};

/// `isDirichlet` puts a Dirichlet condition on the whole boundary. isFixed(node) and isDirichletFace(face)
/// add to that. Collective.
template <class IsFixed, class IsDirichletFace>
Conditions MakeConditions(const DiscreteLaplacian& laplacian, bool isDirichlet, const IsFixed& isFixed,
                          const IsDirichletFace& isDirichletFace) {
  const Span<const std::uint8_t> present = laplacian.present.Read();
  const ListsView<BoundaryFace> boundary = laplacian.boundary.Read();
  const bool onPoints = laplacian.location == Location::Points;
  const auto stateOf = GYRE_LAMBDA(Index i) {
    if (present[i] == 0) {
      return NodeState::Absent;
    }
    return isFixed(i) || (isDirichlet && onPoints && !boundary[i].Empty()) ? NodeState::Fixed
                                                                           : NodeState::Free;
  };
  const auto kindOf = GYRE_LAMBDA(Index face) {
    return (isDirichletFace(face) || isDirichlet) && !onPoints ? ConditionKind::Dirichlet
                                                               : ConditionKind::Neumann;
  };
  return {laplacian.layout.Tabulate<NodeState>("set node states", stateOf),
          Tabulate<ConditionKind>("set boundary kinds", boundary.items.Count(), kindOf)};
}

} // namespace gyre::GYRE_BACKEND
