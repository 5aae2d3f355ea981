#include "Analysis/VortexCores/Ridges/SwirlRidge.h"

#include "Mesh/Boundary/Coupling/ImageSums.h"
#include "Mesh/Fields/PointVolumes.h"
#include "Toolkit/Derivatives/Differentiate.h"
#include "Toolkit/Derivatives/VelocityGradient.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// One pass of Jacobi smoothing: each point gets the mean of its cells' means. Values that are not numbers
/// stay, and do not spread.
template <class Sum, class T>
Buffer<T> SmoothOnce(const DeviceMesh& deviceMesh, Span<const T> values) {
  const MeshView mesh = deviceMesh.View();
  const Buffer<T> meanBuffer = Tabulate<T>(
      "smooth into cells", mesh.cellCount, GYRE_LAMBDA(Index c) {
        T sum{};
        if (!mesh.IsMesh(c)) {
          return sum;
        }
        const Cell cell = mesh.CellAt(c);
        ForEachUnrolled<8>(cell.CornerCount(), [&](int k) { sum += values[cell[k]]; });
        return sum / cell.CornerCount();
      });
  const Span<const T> means = meanBuffer.Read();
  const auto sumAround = GYRE_LAMBDA(Index p) {
    Sum total{};
    mesh.ForEachCellAround(p, [&](Index c) {
      if (std::isfinite(Norm(means[c]))) {
        total += {means[c], 1};
      }
    });
    return total;
  };
  const auto sums = SumAroundPoints<Sum>("smooth on seams", deviceMesh, sumAround);
  const auto sumAt = sums.Read();
  return Tabulate<T>(
      "smooth onto points", mesh.pointCount, GYRE_LAMBDA(Index p) {
        const Sum total = sumAt(p);
        return total.weight > 0 ? total.sum / total.weight : values[p];
      });
}

Buffer<Vec<1>> StrengthsOf(Span<const Mat3> gradients) {
  return Tabulate<Vec<1>>(
      "find the swirl", gradients.Count(), GYRE_LAMBDA(Index p) {
        return Vec<1>{std::isfinite(Norm(gradients[p])) ? SwirlOf(gradients[p]).strength : kNotANumber};
      });
}

/// The mean of termAt(p)[0] over the mesh's volume, with the further weight termAt(p)[1].
template <class TermAt>
double MeanOverVolume(DeviceMesh& mesh, const TermAt& termAt) {
  const Span<const double> volumes = mesh.Derived<PointVolumes>().Read();
  const auto momentsAt = GYRE_LAMBDA(Index p) {
    const Vec<2> term = termAt(p);
    return std::isfinite(term[0] + term[1]) ? Vec<2>{term[0], 1} * (term[1] * volumes[p]) : Vec<2>{};
  };
  const Vec<2> moments = Ranks().Sum(Reduce("weigh by volume", volumes.Count(), Vec<2>{}, momentsAt, Plus()));
  return moments[0] / moments[1];
}

/// The geometric mean of the gradient's fourth difference. Noise is everywhere, and so shows in that mean. A
/// feature that the mesh barely resolves does not.
double MeasureNoise(DeviceMesh& mesh, Span<const Mat3> raw, Span<const Mat3> once) {
  const Buffer<Mat3> twiceBuffer = SmoothGradients(mesh, once);
  const Span<const Mat3> twice = twiceBuffer.Read();
  return std::exp(MeanOverVolume(
      mesh, GYRE_LAMBDA(Index p) {
        return Vec<2>{std::log(Norm(raw[p] - once[p] * 2.0 + twice[p])), 1};
      }));
}

/// Of the swirling strength, where that is strongest.
struct Peaks {
  double secondDifference;
  /// The share that has none, as in the core of a Rankine vortex.
  double flatShare;
};

Peaks MeasurePeaks(DeviceMesh& mesh, Span<const Vec<1>> strengths) {
  const Buffer<Vec<1>> smootherBuffer = SmoothOnce<WeightedSum<1>>(mesh, strengths);
  const Span<const Vec<1>> smoother = smootherBuffer.Read();
  const auto differenceAt = GYRE_LAMBDA(Index p) {
    return Vec<2>{Norm(smoother[p] - strengths[p]), SquaredNorm(strengths[p])};
  };
  const auto isFlatAt = GYRE_LAMBDA(Index p) {
    return Vec<2>{Norm(smoother[p] - strengths[p]) < 1e-5 * strengths[p][0] ? 1.0 : 0.0,
                  SquaredNorm(strengths[p])};
  };
  return {MeanOverVolume(mesh, differenceAt), MeanOverVolume(mesh, isFlatAt)};
}

/// Whether the strength hardly varies over the mesh, as in a rigid rotation.
bool IsUniform(DeviceMesh& mesh, Span<const Vec<1>> strengths) {
  constexpr double kMostDeviation = 0.05;
  const double mean = MeanOverVolume(
      mesh, GYRE_LAMBDA(Index p) {
        return Vec<2>{strengths[p][0], 1};
      });
  const auto squareAt = GYRE_LAMBDA(Index p) {
    return Vec<2>{SquaredNorm(strengths[p] - Vec<1>{mean}), 1};
  };
  return std::sqrt(MeanOverVolume(mesh, squareAt)) < kMostDeviation * mean;
}

struct Smoothed {
  Buffer<Mat3> gradients;
  Buffer<Vec<1>> strengths;
  /// Whether all its peaks are those of noise.
  bool isFlat;
};

/// A ridge takes two more derivatives, so noise that the gradient bears would shatter it. The passes are
/// doubled until the noise's second difference, which falls with their square, is small beside the vortices',
/// and until flat tops have become peaks.
Smoothed SmoothAwayNoise(DeviceMesh& mesh, Span<const Mat3> raw, double knownNoise) {
  constexpr int kMaxPasses = 128;
  constexpr double kMargin = 3;
  Buffer<Mat3> gradients = SmoothGradients(mesh, raw);
  // Smoothed vectors have lost the short waves that show the noise, but not the long ones that make peaks.
  // White noise in a plane's vectors measures this many times its deviation.
  constexpr double kMeasuredOverKnown = 5.5;
  const double noise = std::fmax(MeasureNoise(mesh, raw, gradients.Read()), kMeasuredOverKnown * knownNoise);
  for (int passes = 1;; passes *= 2) {
    Buffer<Vec<1>> strengths = StrengthsOf(gradients.Read());
    const Peaks peaks = MeasurePeaks(mesh, strengths.Read());
    const bool needsMore =
        kMargin * noise > passes * passes * peaks.secondDifference || peaks.flatShare > 0.02;
    if (passes == kMaxPasses || !needsMore) {
      const bool isFlat = needsMore && IsUniform(mesh, strengths.Read());
      return {std::move(gradients), std::move(strengths), isFlat};
    }
    for (int pass = 0; pass < passes; ++pass) {
      gradients = SmoothGradients(mesh, gradients.Read());
    }
  }
}

} // namespace

Buffer<Mat3> SmoothGradients(const DeviceMesh& mesh, Span<const Mat3> gradients) {
  return SmoothOnce<GradientSum<3>>(mesh, gradients);
}

SwirlRidge PrepareSwirlRidge(DeviceMesh& mesh, const SheetView& sheet, Span<const Mat3> rawGradients,
                             double knownNoise) {
  Smoothed smoothed = SmoothAwayNoise(mesh, rawGradients, knownNoise);
  const bool isFlat = smoothed.isFlat;
  const Index count = rawGradients.Count();
  const GradientScheme scheme{GradientMethod::GreenGauss, Location::Points};
  Buffer<Vec3> slopeBuffer(count);
  Buffer<Mat3> hessianBuffer(count);
  const Span<Vec3> slopes = slopeBuffer.Write();
  DifferentiatePointData<1>(mesh, {reinterpret_cast<const double*>(smoothed.strengths.Read().Data()), 1},
                            scheme, {RealRows(slopes.Data(), ScalarType::Float64, 3)});
  DifferentiatePointData<3>(mesh, AsField(slopeBuffer), scheme, {AsRows(hessianBuffer)});
  const Span<const Mat3> hessians = hessianBuffer.Read();
  const Span<const Mat3> gradients = smoothed.gradients.Read();
  Buffer<double> curvatures = Tabulate<double>(
      "find the swirl's curvature", count, GYRE_LAMBDA(Index p) {
        const Swirl swirl = SwirlOf(gradients[p]);
        if (isFlat || !(swirl.strength > 0)) {
          return 0.0;
        }
        const Vec3 axis = sheet.normals.Empty() ? SwirlAxis(gradients[p], swirl) : sheet.normals[p];
        const Mat3 across = Identity() - Outer(axis, axis);
        const Mat3 hessian = across * (hessians[p] + Transposed(hessians[p])) * across * 0.5;
        const double mean = Trace(hessian) / 2;
        return mean + Norm(hessian - across * mean) * std::sqrt(0.5);
      });
  return {std::move(smoothed.gradients), std::move(slopeBuffer), std::move(curvatures)};
}

} // namespace gyre::GYRE_BACKEND
