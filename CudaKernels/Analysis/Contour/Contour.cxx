#include "Analysis/Contour/Contour.h"

#include "Mesh/Topology/Sheet.h"
#include "Toolkit/Derivatives/CellData/PointValues.h"
#include "Toolkit/Derivatives/TopQ.h"
#include "Toolkit/Holes/Holes.h"
#include "Toolkit/Isosurface/LevelSurface.h"

namespace gyre::GYRE_BACKEND {
namespace {

bool IsCriterion(ContourQuantity quantity) {
  return quantity > ContourQuantity::Magnitude;
}

Buffer<double> EvaluateCriterion(const DeviceMesh& mesh, Span<const Mat3> gradients,
                                 ContourQuantity quantity) {
  const auto gradientAt = GYRE_LAMBDA(Index p) {
    return gradients[p];
  };
  const double topQ = quantity == ContourQuantity::Omega ? FindTopQ(gradients.Count(), gradientAt) : 0;
  return TabulateOnMesh(
      "evaluate the criterion", mesh, GYRE_LAMBDA(Index p) {
        switch (quantity) {
        case ContourQuantity::QCriterion: return QCriterion(gradients[p]);
        case ContourQuantity::Lambda2: return Lambda2(gradients[p]);
        case ContourQuantity::VorticityMagnitude: return Norm(Vorticity(gradients[p]));
        case ContourQuantity::Liutex: return Norm(Liutex(gradients[p], SwirlOf(gradients[p])));
        case ContourQuantity::Omega: return Omega(gradients[p], topQ);
        default: return SwirlOf(gradients[p]).strength;
        }
      });
}

Buffer<double> EvaluateField(const DeviceMesh& mesh, FieldView<1> field, bool isSigned) {
  return TabulateOnMesh(
      "evaluate the array", mesh, GYRE_LAMBDA(Index p) {
        double sum = 0;
        for (int k = 0; k < field.width; ++k) {
          sum += field.RowAt(p)[k] * field.RowAt(p)[k];
        }
        return isSigned ? field.RowAt(p)[0] : std::sqrt(sum);
      });
}

/// A typical strength of the vortices: a Lehmer mean, over the points, of the criterion where it shows one.
/// Like a median it is free of units, led by the parts that the mesh resolves, and little moved by the peaks
/// at walls. Unlike one it ignores the noise in irrotational flow. It is NaN where there is no vortex.
double TypicalStrength(DeviceMesh& mesh, Span<const double> values, ContourQuantity quantity) {
  const double sign = quantity == ContourQuantity::Lambda2 ? -1 : 1;
  const bool isSquare = quantity == ContourQuantity::QCriterion || quantity == ContourQuantity::Lambda2;
  const Span<const Index> groupOfPoint = mesh.Groups().groupOfPoint.Read();
  const Span<const Index> members = mesh.Groups().memberOffsets.Read();
  const auto termsOf = GYRE_LAMBDA(Index p) {
    const double rate = isSquare ? std::sqrt(sign * values[p]) : values[p];
    if (!(rate > 0 && rate < kInfinity)) {
      return Vec<2>{};
    }
    const Index group = groupOfPoint.Empty() ? kNone : groupOfPoint[p];
    const double root = std::sqrt(std::sqrt(rate));
    return Vec<2>{root * root, root} / (group == kNone ? 1.0 : members[group + 1] - members[group]);
  };
  const Vec<2> sums = Ranks().Sum(Reduce("weigh the vortices", values.Count(), Vec<2>{}, termsOf, Plus()));
  // Below it, the surface reaches into the wake. In a plane, where no vortex hides another, it can reach
  // further.
  const double share = SheetOf(mesh).exists ? 0.35 : 0.7;
  return sign * std::pow(share * std::pow(sums[0] / sums[1], 4), isSquare ? 2 : 1);
}

std::vector<double> ChooseLevel(DeviceMesh& mesh, Span<const double> values, const ValueRange& range,
                                const ContourOptions& options) {
  // Omega has no unit, and its authors' level suits every flow.
  constexpr double kUsualOmega = 0.52;
  if (options.quantity == ContourQuantity::Omega) {
    return range.high > kUsualOmega ? std::vector{kUsualOmega} : std::vector<double>();
  }
  const double level = IsCriterion(options.quantity) ? TypicalStrength(mesh, values, options.quantity)
                                                     : range.low / 2 + range.high / 2;
  // A derivative has fewer good digits than its field.
  const double noise = options.roundoff * (IsCriterion(options.quantity) ? 1e3 : 1) + 1e-12;
  const bool varies = range.high - range.low > noise * Max(-range.low, range.high);
  return varies && std::isfinite(level) ? std::vector{level} : std::vector<double>();
}

Buffer<Mat<1>> GradientsOf(DeviceMesh& mesh, Span<const double> values) {
  Buffer<Mat<1>> gradients(values.Size());
  DifferentiatePointData<1>(mesh, {values.Data(), 1}, {GradientMethod::GreenGauss, Location::Points},
                            {RealRows(gradients.Write().Data(), ScalarType::Float64, 3)});
  return gradients;
}

/// A criterion of vortices bridges small holes, as their cores do.
PointValues LoadPointValues(DeviceMesh& mesh, const FieldInput& input, bool useBoundaryValues,
                            bool isCriterion) {
  DeviceField field(input, mesh, PointValues::SeamsFor(input.location, isCriterion));
  if (!isCriterion) {
    return {mesh, std::move(field), useBoundaryValues, false};
  }
  const Holes holes(mesh, field);
  PointValues values(mesh, std::move(field), useBoundaryValues, true);
  holes.MendGradients(values.Field(), Location::Points, values.WriteGradients());
  return values;
}

ContourResult Contour(DeviceMesh& mesh, const FieldInput& input, const ContourOptions& options) {
  const bool isCriterion = IsCriterion(options.quantity);
  const PointValues field = LoadPointValues(mesh, input, options.useBoundaryValues, isCriterion);
  Buffer<double> values =
      isCriterion ? EvaluateCriterion(mesh, field.Gradients(), options.quantity)
                  : EvaluateField(mesh, field.Values(), options.quantity == ContourQuantity::Array);
  const ValueRange range = RangeOf(values.Read());
  ContourResult result;
  result.low = range.low;
  result.high = range.high;
  result.usedLevels =
      options.levels.empty() ? ChooseLevel(mesh, values.Read(), range, options) : options.levels;
  const Buffer<Mat<1>> gradients =
      options.wantsGradients ? GradientsOf(mesh, values.Read()) : Buffer<Mat<1>>();

  // A value that is the level, rounded to the array's type, lies on it.
  const LevelRounding rounding{4 * std::numeric_limits<double>::epsilon() + options.roundoff / 2};
  const LevelSurface surface(mesh, std::move(values), result.usedLevels, rounding, options.cut);
  result.surface = surface.Deliver();
  if (options.wantsLevels) {
    result.levels = surface.SampleLevels(options.resultType);
  }
  if (options.wantsField) {
    result.field = surface.Sample(field.Values().values, field.Values().width, options.resultType);
  }
  if (options.wantsGradients) {
    result.gradients =
        surface.Sample(reinterpret_cast<const double*>(gradients.Read().Data()), 3, options.resultType);
  }
  return result;
}

} // namespace
} // namespace gyre::GYRE_BACKEND

template <>
gyre::ContourResult gyre::FindContourOn<gyre::GYRE_BACKEND::kThisDevice>(Mesh& mesh, const FieldInput& field,
                                                                         const ContourOptions& options) {
  return GYRE_BACKEND::Contour(GYRE_BACKEND::DeviceMesh::From(mesh), field, options);
}
