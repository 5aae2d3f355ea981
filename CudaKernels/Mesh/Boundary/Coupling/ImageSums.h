#pragma once

#include "Mesh/DeviceMesh.h"
#include "Mesh/Fields/PointSums.h"

/// PointSums.h for the mesh with all its images: the whole of a half model, or the ring of a sector. T needs
/// an overload of Transformed().
namespace gyre::GYRE_BACKEND {

/// A scalar or vector summed with weights.
template <int N>
struct WeightedSum {
  Vec<N> sum;
  double weight;

  GYRE_FN WeightedSum& operator+=(const WeightedSum& other) {
    sum += other.sum;
    weight += other.weight;
    return *this;
  }

  GYRE_FN Vec<N> Mean() const { return weight > 0 ? sum / weight : Vec<N>{}; }

  friend GYRE_FN WeightedSum Transformed(const Rigid& transform, const WeightedSum& total) {
    return {Transformed(transform, total.sum), total.weight};
  }
};

/// For each point that has images, the sum of value(p) over them, each transformed into the point's frame.
/// Collective.
template <class T, class Value>
Buffer<T> SumOverImages(const char* label, const PointImages& images, const Value& value) {
  const Buffer<T> fetchedBuffer = images.sources.Fetch<T>(label, value);
  const Span<const T> fetched = fetchedBuffer.Read();
  const Span<const Index> offsets = images.offsets.Read();
  const Span<const Index> transformOfImage = images.transformOfImage.Read();
  const Span<const Rigid> transforms = images.transforms.Read();
  return Tabulate<T>(
      "sum over images", images.points.Count(), GYRE_LAMBDA(Index i) {
        T sum = fetched[offsets[i]];
        for (Index image = offsets[i] + 1; image < offsets[i + 1]; ++image) {
          sum += Transformed(transforms[transformOfImage[image]], fetched[image]);
        }
        return sum;
      });
}

/// Collective.
template <class T, class Partial>
PointSums<T, Partial> SumAroundPoints(const char* label, const DeviceMesh& mesh, const Partial& partial) {
  PointSums<T, Partial> sums(label, mesh.Groups(), partial);
  if (const PointImages& images = mesh.Images(); images.exist) {
    sums.Extend(images.slotOfPoint.Read(), SumOverImages<T>(label, images, sums.Read()));
  }
  return sums;
}

/// Calls set(p, mean) for each point that has images, with the mean of get() over them. Collective.
template <class T, class Get, class Set>
void AverageOverImages(const PointImages& images, const Get& get, const Set& set) {
  if (!images.exist) {
    return;
  }
  const Buffer<T> sumBuffer = SumOverImages<T>("read images", images, get);
  const Span<const T> sums = sumBuffer.Read();
  const Span<const Index> points = images.points.Read();
  const Span<const Index> offsets = images.offsets.Read();
  ForEach(
      "average over images", points.Count(),
      GYRE_LAMBDA(Index i) { set(points[i], sums[i] / (offsets[i + 1] - offsets[i])); });
}

} // namespace gyre::GYRE_BACKEND
