#include "Toolkit/Holes/Holes.h"

#include "Core/Math/SymmetricEigen.h"
#include "Mesh/Boundary/Coupling/ImageSums.h"
#include "Toolkit/Derivatives/Differentiate.h"
#include "Toolkit/Holes/Inpainting.h"
#include "Toolkit/Holes/SmallHoles.h"
#include "Toolkit/Laplacian/Fields/Inputs.h"

namespace gyre::GYRE_BACKEND {
namespace {

bool HasMissingRows(const DeviceField& field) {
  const PartialField rows = PartialOf(field);
  const auto isMissing = GYRE_LAMBDA(Index row) {
    return !rows.IsFiniteAt(row);
  };
  return Ranks().Any(CountIf("look for holes", static_cast<Index>(field.RowCount()), isMissing) > 0);
}

/// Collective.
void InpaintComponents(const NodeGraph& nodeGraph, Span<const std::uint8_t> missing,
                       Span<const std::uint8_t> isSmall, Span<double> field, int width, int first) {
  constexpr double kTolerance = 1e-10;
  const NodeGraphView graph = nodeGraph.Read();
  const int count = std::min(width - first, 4);
  Buffer<std::uint8_t> knownBuffer = nodeGraph.layout.Tabulate<std::uint8_t>(
      "mark known nodes", GYRE_LAMBDA(Index i) { return graph.Has(i) && missing[i] == 0; });
  const Span<std::uint8_t> isKnown = knownBuffer.Write();
  Buffer<Packet> valueBuffer = nodeGraph.layout.Tabulate<Packet>(
      "pack components", GYRE_LAMBDA(Index i) {
        Packet packet{};
        for (int k = 0; k < count && isKnown[i] != 0; ++k) {
          packet[k] = field[static_cast<std::size_t>(i) * width + first + k];
        }
        return packet;
      });
  const Span<Packet> values = valueBuffer.Write();
  Inpaint(nodeGraph, isSmall, isKnown, values, kTolerance);
  ForEach(
      "unpack components", missing.Count(), GYRE_LAMBDA(Index row) {
        const Index node = graph.NodeOf(row);
        for (int k = 0; k < count && missing[row] != 0 && isKnown[node] != 0; ++k) {
          field[static_cast<std::size_t>(row) * width + first + k] = values[node][k];
        }
      });
}

/// Collective.
void BridgeSmallHoles(const NodeGraph& nodeGraph, Span<const std::uint8_t> missing, DeviceField& field) {
  const NodeGraphView graph = nodeGraph.Read();
  const Buffer<std::uint8_t> isInHole = nodeGraph.layout.Tabulate<std::uint8_t>(
      "mark holes", GYRE_LAMBDA(Index i) { return graph.Has(i) && missing[i] != 0; });
  const Buffer<std::uint8_t> smallBuffer = MarkSmallHoles(nodeGraph, isInHole.Read());
  const Span<const std::uint8_t> isSmall = smallBuffer.Read();
  const auto isBridged = GYRE_LAMBDA(Index i) {
    return isSmall[i] != 0;
  };
  if (Ranks().Any(CountIf("count small holes", missing.Count(), isBridged) > 0)) {
    for (int first = 0; first < field.Width(); first += 4) {
      InpaintComponents(nodeGraph, missing, isSmall, field.WriteValues(), field.Width(), first);
    }
  }
}

/// The normal equations of a linear fit, with weights of one over distance squared.
struct OneSidedFit {
  Mat3 covariance;
  Vec3 moments;
};

/// The fit to a node's valid neighbours. A direction in which it has none is taken from their fits.
struct ValidNeighbours {
  NodeGraphView graph;
  Span<const double> values;

  GYRE_FN OneSidedFit FitAt(Index node) const {
    OneSidedFit fit{};
    for (const Index other : graph.links[node]) {
      if (std::isfinite(values[other] - values[node])) {
        const Vec3 offset = graph.positions[other] - graph.positions[node];
        fit.covariance += Outer(offset, offset / SquaredNorm(offset));
        fit.moments += offset * ((values[other] - values[node]) / SquaredNorm(offset));
      }
    }
    return fit;
  }

  GYRE_COLD_FN Vec3 GradientAt(Index node, Span<const OneSidedFit> fits) const {
    constexpr double kUnseen = 1e-4;
    OneSidedFit around{};
    for (const Index other : graph.links[node]) {
      around.covariance += fits[other].covariance;
      around.moments += fits[other].moments;
    }
    const Vec3 lent = PseudoInverse(around.covariance, graph.dimension, kUnseen) * around.moments;
    return lent + PseudoInverse(fits[node].covariance, graph.dimension, kUnseen) *
                      (fits[node].moments - fits[node].covariance * lent);
  }
};

/// Collective.
void MendComponent(DeviceMesh& deviceMesh, const DeviceField& field, int component, Location location,
                   GradientRows<1> gradients) {
  const MeshView mesh = deviceMesh.View();
  const NodeGraph& nodeGraph = NodeGraphOf(deviceMesh, field.Where());
  const FieldView<1> own = field.Components<1>(component);
  const Buffer<double> values = nodeGraph.layout.Tabulate<double>(
      "read a component", GYRE_LAMBDA(Index i) { return own[i][0]; });
  const ValidNeighbours neighbours{nodeGraph.Read(), values.Read()};
  const Buffer<OneSidedFit> fitBuffer = nodeGraph.layout.Tabulate<OneSidedFit>(
      "fit to valid neighbours", GYRE_LAMBDA(Index i) { return neighbours.FitAt(i); });
  const Span<const OneSidedFit> fits = fitBuffer.Read();
  const auto hasValue = GYRE_LAMBDA(Index node) {
    return neighbours.graph.Has(node) && std::isfinite(neighbours.values[node]);
  };
  const auto isSpoiled = GYRE_LAMBDA(Index row) {
    return !IsFinite(gradients.Get(row)[0]);
  };
  if (location == field.Where()) {
    const Buffer<Vec3> mendedBuffer = nodeGraph.layout.Tabulate<Vec3>(
        "fit beside holes", GYRE_LAMBDA(Index i) {
          return hasValue(i) && isSpoiled(i) ? neighbours.GradientAt(i, fits) : gradients.Get(i)[0];
        });
    const Span<const Vec3> mended = mendedBuffer.Read();
    ForEach(
        "mend gradients", nodeGraph.layout.Owned(), GYRE_LAMBDA(Index row) {
          if (const Index node = neighbours.graph.NodeOf(row); hasValue(node) && isSpoiled(row)) {
            gradients.Set(row, {mended[node]});
          }
        });
    return;
  }
  const auto sumCells = GYRE_LAMBDA(Index p) {
    WeightedSum<3> sum{};
    mesh.ForEachCellAround(p, [&](Index c) {
      sum += hasValue(c) ? WeightedSum<3>{neighbours.GradientAt(c, fits), 1} : WeightedSum<3>{};
    });
    return sum;
  };
  const auto sums =
      SumAroundPoints<WeightedSum<3>>("fit beside holes on seams", deviceMesh.Groups(), sumCells);
  const auto sumAt = sums.Read();
  ForEach(
      "mend gradients at points", mesh.pointCount, GYRE_LAMBDA(Index p) {
        if (const WeightedSum<3> sum = isSpoiled(p) ? sumAt(p) : WeightedSum<3>{}; sum.weight > 0) {
          gradients.Set(p, {sum.Mean()});
        }
      });
}

} // namespace

Buffer<std::uint8_t> MarkMissing(const DeviceField& field) {
  const PartialField rows = PartialOf(field);
  return Tabulate<std::uint8_t>(
      "mark missing rows", static_cast<Index>(field.RowCount()),
      GYRE_LAMBDA(Index row) { return !rows.IsFiniteAt(row); });
}

Holes::Holes(DeviceMesh& mesh, DeviceField& field) : mesh_(mesh), exist_(HasMissingRows(field)) {
  if (exist_) {
    missing_ = MarkMissing(field);
    BridgeSmallHoles(NodeGraphOf(mesh, field.Where()), missing_.Read(), field);
    remain_ = HasMissingRows(field);
  }
}

void Holes::MendGradients(const DeviceField& field, Location location, RealRows gradients) const {
  // A cell's gradient of point data needs its corners alone. A fit in a meridional plane lacks the hoop
  // terms.
  const bool isOfCorners = field.Where() == Location::Points && location == Location::Cells;
  if (!remain_ || isOfCorners || mesh_.Boundaries().revolution.needsHoopTerms) {
    return;
  }
  for (int component = 0; component < field.Width(); ++component) {
    MendComponent(mesh_, field, component, location, {gradients ? gradients.From(3 * component) : gradients});
  }
  CopyGradients(mesh_.CopiesAt(location), field.Width(), gradients);
}

void Holes::Blank(RealRows results, int width) const {
  const Span<const std::uint8_t> missing = missing_.Read();
  ForEach(
      "blank holes", missing.Count(), GYRE_LAMBDA(Index row) {
        for (int k = 0; k < width && missing[row] != 0; ++k) {
          results.Set(row, k, kNotANumber);
        }
      });
}

} // namespace gyre::GYRE_BACKEND
