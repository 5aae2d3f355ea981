// Smoothing descends on the squared roughness, and stops early. That is close to penalised least squares
// (Garcia 2010), but one run passes through all strengths, and so finds the best on its way. The descent is
// Brakhage's nu-method with nu = 1, in which k steps do the work of about k squared plain ones.
// What it takes away is smoothed in turn and put back (Tukey's twicing), which keeps the peaks of vortices.
#include "Analysis/Cleaning/Smoothing.h"

#include "Analysis/Cleaning/TypicalSize.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// More would blur small vortices for little gain: it leaves about a quarter of the noise in a plane.
constexpr double kMaxAutomaticRadius = 1.5;

/// The number of steps, plus one, that halves a wave of six times the radius.
double EffortFor(double radius, int dimension) {
  return 6.0 * dimension * radius * radius;
}

class Descent {
public:
  Descent(const Halo& layout, const Roughness& roughness, Span<const Index> nodes, Buffer<Packet>& values)
      : layout_(layout), roughness_(roughness), nodes_(nodes), values_(values), before_(Copy(values.Read())),
        rough_(Buffer<Packet>::Zeros(values.Size())), gains_(GainsOf(roughness.Columns(), nodes)) {}

  /// Takes step k, from 1 on. `scale` is at most 1. Collective.
  void Step(int k, double scale) {
    const double momentum = (k - 1.0) * (2 * k - 3) * (2 * k + 1) / ((k + 1.0) * (2 * k + 3) * (2 * k - 1));
    const double length = scale * 4 * (2 * k + 1) * k / ((k + 1.0) * (2 * k + 3));
    const LinkWeights rows = roughness_.Rows();
    const LinkWeights columns = roughness_.Columns();
    const Span<const Index> nodes = nodes_;
    const Span<const double> gains = gains_.Read();
    const Span<const Packet> now = values_.Read();
    const Span<Packet> next = before_.Write();
    const Span<Packet> rough = rough_.Write();
    ForEach(
        "find roughness", nodes.Count(),
        GYRE_LAMBDA(Index i) { rough[nodes[i]] = rows.Apply(nodes[i], now); });
    layout_.Fill(rough);
    ForEach(
        "smooth", nodes.Count(), GYRE_LAMBDA(Index i) {
          const Index node = nodes[i];
          next[node] = now[node] + (now[node] - next[node]) * momentum -
                       columns.Apply(node, rough) * (length * gains[i]);
        });
    layout_.Fill(next);
    Swap();
  }

  /// Collective.
  void Run(int steps, double scale) {
    for (int k = 1; k <= steps; ++k) {
      Step(k, scale);
    }
  }

  /// After a step, this takes it back.
  void Swap() { std::swap(values_, before_); }

  /// By Gershgorin's theorem, they keep the eigenvalues of a step within 1.
  static Buffer<double> GainsOf(const LinkWeights& columns, Span<const Index> nodes) {
    return Tabulate<double>(
        "find the gains", nodes.Count(), GYRE_LAMBDA(Index i) {
          const double size = columns.Norms(nodes[i])[0];
          return size > 0 ? 1 / size : 0;
        });
  }

private:
  const Halo& layout_;
  const Roughness& roughness_;
  Span<const Index> nodes_;
  Buffer<Packet>& values_;
  Buffer<Packet> before_;
  Buffer<Packet> rough_;
  Buffer<double> gains_;
};

/// The score of generalised cross-validation, with Girard's estimate of the trace from the probe. Collective.
double CrossValidate(const Halo& layout, Span<const std::uint8_t> isMeasured, Span<const Packet> given,
                     Span<const Packet> smoothed) {
  const auto sums = layout.Sum<Vec<2>>(
      "cross-validate", GYRE_LAMBDA(Index i) {
        const Packet change = given[i] - smoothed[i];
        return isMeasured[i] != 0 ? Vec<2>{SquaredNorm(VectorIn(change)), change[kProbe] * given[i][kProbe]}
                                  : Vec<2>{};
      });
  return sums[0] / (sums[1] * sums[1]);
}

/// Returns the number of steps. Collective.
int DescendWhileBetter(const NodeGraph& graph, Span<const std::uint8_t> isMeasured, Descent& descent,
                       const Buffer<Packet>& given, const Buffer<Packet>& values) {
  const int most = static_cast<int>(EffortFor(kMaxAutomaticRadius, graph.dimension)) - 1;
  double best = kInfinity;
  for (int k = 1; k <= most; ++k) {
    descent.Step(k, 1);
    const double score = CrossValidate(graph.layout, isMeasured, given.Read(), values.Read());
    if (!(score < best)) {
      descent.Swap();
      return k - 1;
    }
    best = score;
  }
  return most;
}

void AddScaled(Span<Packet> sums, Span<const Packet> terms, double factor) {
  ForEach(
      "add vectors", sums.Count(), GYRE_LAMBDA(Index i) { sums[i] += terms[i] * factor; });
}

/// From the roughness, which a smooth flow has little of. Collective.
double MeasureVectorNoise(const Halo& layout, const LinkWeights& rows, Span<const std::uint8_t> isMeasured,
                          Span<const Packet> values) {
  const Buffer<double> sizeBuffer = Tabulate<double>(
      "size the roughness", layout.Owned(), GYRE_LAMBDA(Index i) {
        return isMeasured[i] != 0 ? Norm(VectorIn(rows.Apply(i, values))) / std::sqrt(rows.Norms(i)[1])
                                  : kNotANumber;
      });
  const Span<const double> sizes = sizeBuffer.Read();
  const auto isSolid = GYRE_LAMBDA(Index i) {
    return values[i][0] != 0 && values[i][1] != 0 && values[i][2] != 0;
  };
  // The typical length of two or three standard normal numbers.
  const double length = Ranks().Any(CountIf("count components", layout.Owned(), isSolid) > 0) ? 1.45 : 1.1;
  return TypicalSize(layout, sizes) / length;
}

/// The RMS of one slope of the averaged probe, over that of the vectors' gradient. Collective.
double CompareSlopes(const NodeGraph& nodeGraph, Span<const std::uint8_t> isKnown,
                     Span<const Packet> values) {
  const NodeGraphView graph = nodeGraph.Read();
  const Halo& layout = nodeGraph.layout;
  Buffer<double> probeBuffer = Tabulate<double>(
      "take the probe", layout.Size(), GYRE_LAMBDA(Index i) { return values[i][kProbe]; });
  // Together these passes have a variance of one cell squared along each axis.
  for (int pass = 0; pass <= graph.dimension; ++pass) {
    const Span<const double> probe = probeBuffer.Read();
    probeBuffer = layout.Tabulate<double>(
        "average the probe", GYRE_LAMBDA(Index i) {
          Vec<2> sum{2 * probe[i], 2};
          for (const Index other : graph.links[i]) {
            sum += isKnown[other] != 0 ? Vec<2>{probe[other], 1} : Vec<2>{};
          }
          return sum[0] / sum[1];
        });
  }
  const Span<const double> probe = probeBuffer.Read();
  const auto squares = layout.Sum<Vec<2>>(
      "compare slopes", GYRE_LAMBDA(Index i) {
        Vec3 ofProbe{};
        Mat3 ofVectors{};
        double moment = 0;
        for (const Index other : graph.links[i]) {
          if (isKnown[i] != 0 && isKnown[other] != 0) {
            const Vec3 offset = graph.positions[other] - graph.positions[i];
            ofProbe += offset * (probe[other] - probe[i]);
            ofVectors += Outer(VectorIn(values[other] - values[i]), offset);
            moment += SquaredNorm(offset);
          }
        }
        const double size = Norm(ofVectors / moment);
        return moment > 0 ? Vec<2>{SquaredNorm(ofProbe / moment) / graph.dimension, size * size} : Vec<2>{};
      });
  return squares[1] > 0 ? std::sqrt(squares[0] / squares[1]) : 0;
}

} // namespace

SmoothingReport Smooth(const NodeGraph& graph, Span<const std::uint8_t> isKnown,
                       Span<const std::uint8_t> isMeasured, double radius, Buffer<Packet>& values) {
  const Buffer<Index> nodes = Select(
      "list known nodes", graph.layout.Owned(), GYRE_LAMBDA(Index i) { return isKnown[i] != 0; });
  const Roughness roughness(graph, isKnown, nodes.Read());
  const double noise = MeasureVectorNoise(graph.layout, roughness.Rows(), isMeasured, values.Read());
  if (radius != 0) {
    Buffer<Packet> rest = Copy(values.Read());
    const double effort = EffortFor(radius, graph.dimension);
    int steps = std::max(static_cast<int>(std::ceil(effort)) - 1, 1);
    const double scale = radius < 0 ? 1 : std::pow(effort / (steps + 1), 2);
    if (Descent descent(graph.layout, roughness, nodes.Read(), values); radius < 0) {
      steps = DescendWhileBetter(graph, isMeasured, descent, rest, values);
      radius = steps == 0 ? 0 : std::sqrt((steps + 1) / EffortFor(1, graph.dimension));
    } else {
      descent.Run(steps, scale);
    }
    AddScaled(rest.Write(), values.Read(), -1);
    Descent(graph.layout, roughness, nodes.Read(), rest).Run(steps, scale);
    AddScaled(values.Write(), rest.Read(), 1);
  }
  return {radius, noise, noise * CompareSlopes(graph, isKnown, values.Read())};
}

} // namespace gyre::GYRE_BACKEND
