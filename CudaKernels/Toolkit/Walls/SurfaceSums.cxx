#include "Toolkit/Walls/SurfaceSums.h"

namespace gyre::GYRE_BACKEND {
namespace {

GYRE_FN double ApplyLaw(const Law& law, double x) {
  switch (law.form) {
  case Law::Form::Constant: return law.c[0];
  case Law::Form::Mixture: return law.c[0] + law.c[1] * Min(Max(x, 0.0), 1.0);
  case Law::Form::Sutherland: return law.c[0] * std::sqrt(x) / (1 + law.c[1] / x);
  case Law::Form::Reciprocal: return 1 / x;
  default: break;
  }
  double sum = 0;
  for (int k = Law::kMaxCoefficients - 1; k >= 0; --k) {
    sum = sum * x + law.c[k];
  }
  return sum;
}

} // namespace

Buffer<double> EvaluateProperty(const DeviceMesh& mesh, const FluidProperty& property,
                                Span<const QuadraturePoint> points, const PointSampler& sample) {
  Buffer<double> productBuffer = Buffer<double>::Zeros(points.Size());
  const Span<double> product = productBuffer.Write();
  const BlockLabelsView labels = mesh.Labels();
  for (const PropertyFactor& factor : property) {
    const Buffer<double> valueBuffer = factor.field ? sample(*factor.field) : Buffer<double>();
    const Buffer<Law> lawBuffer = Upload(factor.laws);
    const Span<const double> values = valueBuffer.Read();
    const Span<const Law> laws = lawBuffer.Read();
    const bool isFirst = &factor == property.data();
    ForEach(
        "apply a law", points.Count(), GYRE_LAMBDA(Index i) {
          product[i] = (isFirst ? 1 : product[i]) *
                       ApplyLaw(laws[labels.Of(points[i].cell).patch], values.Empty() ? 0 : values[i]);
        });
  }
  return productBuffer;
}

} // namespace gyre::GYRE_BACKEND
