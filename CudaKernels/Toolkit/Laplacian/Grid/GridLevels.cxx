#include "Toolkit/Laplacian/Grid/GridLevels.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// The conductance from a cell to its face on one side if that is a Dirichlet face, and otherwise zero.
GYRE_FN double DirichletConductance(const LaplacianView& laplacian, const ConditionsView& conditions,
                                    Index node, int axis, int side) {
  double conductance = 0;
  laplacian.ForEachBoundaryFace(node, [&](Index i, const BoundaryFace& face) {
    if (conditions.boundaryKinds[i] == ConditionKind::Dirichlet &&
        side * Dot(Normalized(face.area), laplacian.box.directions[axis]) > 0.5) {
      conductance = face.conductance;
    }
  });
  return conductance;
}

/// Whether a side of the grid has a Dirichlet condition wherever it has unknowns.
bool IsDirichletSide(const LaplacianView& laplacian, const ConditionsView& conditions, int axis, int side) {
  Index3 sideSize = laplacian.box.size;
  sideSize[axis] = 1;
  const Index shift = side < 0 ? 0 : (laplacian.box.size[axis] - 1) * StrideOf(axis, laplacian.box.size);
  const auto lacksDirichlet = GYRE_LAMBDA(Index i) {
    const Index node = shift + Flatten(Unflatten(i, sideSize), laplacian.box.size);
    return conditions.IsFree(node) && DirichletConductance(laplacian, conditions, node, axis, side) == 0;
  };
  return CountIf("test a side for Dirichlet", CountOf(sideSize), lacksDirichlet) == 0;
}

std::array<GridAxis, 3> FinestAxes(const DiscreteLaplacian& laplacian, const ConditionsView& conditions) {
  const LaplacianView view = laplacian.Read();
  std::array<GridAxis, 3> axes;
  for (int a = 0; a < 3; ++a) {
    const TensorGrid::Axis& nodes = laplacian.box->AxisAlong(a);
    GridAxis& axis = axes[a] = {nodes.positions, nodes.widths, 0, view.box.size[a]};
    for (int end = 0; end < 2 && a < view.dimension; ++end) {
      if (IsDirichletSide(view, conditions, a, 2 * end - 1)) {
        axis.dirichletEnds[end] = nodes.ends[end];
      }
    }
    if (view.box.onPoints) {
      axis.first += axis.dirichletEnds[0] ? 1 : 0;
      axis.end -= axis.dirichletEnds[1] ? 1 : 0;
    }
  }
  return axes;
}

GridLevel LevelOf(const std::array<GridAxis, 3>& axes, int dimension) {
  GridLevel level;
  for (int a = 0; a < 3; ++a) {
    level.range.size[a] = axes[a].Size();
    level.range.first[a] = axes[a].first;
    level.range.count[a] = axes[a].end - axes[a].first;
    level.paddedSize[a] = axes[a].Size() + (a < dimension ? 1 : 0);
    level.widths[a] = Upload(axes[a].widths);
    level.conductances[a] = Upload(axes[a].Conductances());
  }
  return level;
}

/// Whether only whole sides have Dirichlet conditions, and every node between them is an unknown.
bool IsSeparable(const DiscreteLaplacian& laplacian, const ConditionsView& conditions,
                 const std::array<GridAxis, 3>& axes, const GridRange& range) {
  Index facesOnSides = 0;
  for (int a = 0; a < 3 && laplacian.location == Location::Cells; ++a) {
    facesOnSides += CountOf(range.size) / range.size[a] *
                    ((axes[a].dirichletEnds[0] ? 1 : 0) + (axes[a].dirichletEnds[1] ? 1 : 0));
  }
  const Index unknowns = CountIf(
      "count unknowns", CountOf(range.size), GYRE_LAMBDA(Index i) { return conditions.IsFree(i); });
  const Index dirichletFaces = CountIf(
      "count Dirichlet faces", conditions.boundaryKinds.Count(),
      GYRE_LAMBDA(Index i) { return conditions.boundaryKinds[i] == ConditionKind::Dirichlet; });
  return laplacian.liveCells.Empty() && unknowns == CountOf(range.count) && dirichletFaces == facesOnSides;
}

Buffer<Vec<4>> ZeroEntries(const GridLevel& level) {
  const Index3& size = level.paddedSize;
  return Buffer<Vec<4>>::Zeros(CheckedIndex(1.0 * size[0] * size[1] * size[2], "grid nodes"));
}

void TabulateFinest(const LaplacianView& laplacian, const ConditionsView& conditions, GridLevel& level) {
  level.entries = ZeroEntries(level);
  const Span<Vec<4>> entries = level.entries.Write();
  const SeparableStencil unmasked = level.Separable();
  const GridRange range = level.range;
  const Index3 padded = level.paddedSize;
  const auto tabulate = GYRE_LAMBDA(const Index3& at, Index node) {
    if (!conditions.IsFree(node)) {
      return;
    }
    const Index entry = Flatten(at, padded);
    double sink = 0;
    const auto addDirichlet = [&](int axis, int side, double conductance) {
      const Index interval = at[axis] + (side > 0 ? 1 : 0);
      const bool isAtEnd = interval == range.first[axis] + (side > 0 ? range.count[axis] : 0);
      if (isAtEnd && unmasked.conductances[axis][interval] > 0) {
        entries[entry + (side > 0 ? StrideOf(axis, padded) : 0)][axis] = conductance;
      } else {
        sink += conductance;
      }
    };
    laplacian.box.ForEachNeighbour(at, [&](int axis, int side, double conductance, double) {
      if (!conditions.IsFree(node + side * StrideOf(axis, range.size))) {
        addDirichlet(axis, side, conductance);
      } else if (side < 0) {
        entries[entry][axis] = conductance;
      }
    });
    for (int face = 0;
         face < 2 * laplacian.dimension && !laplacian.box.onPoints && !laplacian.boundary[node].Empty();
         ++face) {
      const int side = 2 * (face % 2) - 1;
      addDirichlet(face / 2, side, DirichletConductance(laplacian, conditions, node, face / 2, side));
    }
    entries[entry][3] = sink;
  };
  ForEachUnknown("tabulate stencil", range, kBothColours, tabulate);
}

/// The Galerkin coarse operator, lumped onto seven points.
void CoarsenEntries(const GridLevel& fineLevel, GridLevel& level) {
  level.entries = ZeroEntries(level);
  const Span<Vec<4>> entries = level.entries.Write();
  const MaskedStencil fine = fineLevel.Masked();
  const GridRange fineRange = fineLevel.range;
  const GridTransferView transfer = fineLevel.Transfer();
  const SeparableStencil fineTables = fineLevel.Separable();
  const SeparableStencil tables = level.Separable();
  const Index3 size = level.range.size;
  const Index3 padded = level.paddedSize;
  const auto conductanceBefore = GYRE_LAMBDA(const Index3& at, int axis) {
    const int b = (axis + 1) % 3;
    const int c = (axis + 2) % 3;
    double sum = 0;
    if (at[b] == size[b] || at[c] == size[c] || tables.conductances[axis][at[axis]] == 0) {
      return sum;
    }
    const Span<const Children> along = transfer.children[axis];
    const auto last = static_cast<Index>(
        at[axis] < size[axis] ? along[at[axis]].centre : fineRange.first[axis] + fineRange.count[axis]);
    Index3 child{};
    child[axis] = at[axis] > 0 ? static_cast<Index>(along[at[axis] - 1].centre) + 1 : fineRange.first[axis];
    for (; child[axis] <= last; ++child[axis]) {
      const double share = tables.conductances[axis][at[axis]] / fineTables.conductances[axis][child[axis]];
      transfer.ForEachChild(c, at[c], [&](Index k, double outerWeight) {
        transfer.ForEachChild(b, at[b], [&](Index j, double weight) {
          child[b] = j;
          child[c] = k;
          sum += share * share * outerWeight * weight * fine.entries[Flatten(child, fine.paddedSize)][axis];
        });
      });
    }
    return sum;
  };
  ForEach(
      "coarsen stencil", entries.Count(), GYRE_LAMBDA(Index entry) {
        GYRE_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
          entries[entry][axis] = conductanceBefore(Unflatten(entry, padded), axis);
        }
      });
  // Flux reaches a sink through the coarse node's own volume, so the two are in series.
  const auto coarsenSink = GYRE_LAMBDA(const Index3& at, Index) {
    const double sink = transfer.Restrict(
        at, [&](const Index3& child) { return fine.entries[Flatten(child, fine.paddedSize)][3]; });
    const double around = tables.At(at).Diagonal();
    entries[Flatten(at, padded)][3] = around > 0 ? sink / (1 + sink / around) : sink;
  };
  ForEachUnknown("coarsen sinks", level.range, kBothColours, coarsenSink);
}

} // namespace

std::vector<GridLevel> BuildGridLevels(const DiscreteLaplacian& laplacian, const ConditionsView& conditions) {
  std::array<GridAxis, 3> axes = FinestAxes(laplacian, conditions);
  std::vector<GridLevel> levels;
  levels.push_back(LevelOf(axes, laplacian.dimension));
  const bool isMasked = !IsSeparable(laplacian, conditions, axes, levels[0].range);
  if (isMasked) {
    TabulateFinest(laplacian.Read(), conditions, levels[0]);
  }
  for (auto coarse = CoarsenGrid(axes, 0); coarse; coarse = CoarsenGrid(axes, coarse->maxInterval)) {
    for (int a = 0; a < 3; ++a) {
      levels.back().parents[a] = Upload(coarse->transfers[a].parents);
      levels.back().children[a] = Upload(coarse->transfers[a].children);
    }
    axes = coarse->axes;
    GridLevel level = LevelOf(axes, laplacian.dimension);
    if (isMasked) {
      CoarsenEntries(levels.back(), level);
    }
    levels.push_back(std::move(level));
  }
  return levels;
}

} // namespace gyre::GYRE_BACKEND
