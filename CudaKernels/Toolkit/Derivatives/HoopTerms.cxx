// An axisymmetric field rotates with the azimuth. If W is the matrix of the cross product with the axis, the
// derivative by the angle is W u for a vector, and W T - T W for a tensor.

#include "Toolkit/Derivatives/HoopTerms.h"

#include "Mesh/Cells/CellMeasures.h"
#include "Mesh/Fields/PointSums.h"

namespace gyre::GYRE_BACKEND {
namespace {

using Components = Vec<9>;

/// The component that holds entry (i, j) of a tensor, in VTK's order.
GYRE_FN int ComponentOf(int i, int j, int width) {
  return width == 9 ? 3 * i + j : "035314542"[3 * i + j] - '0';
}

GYRE_FN Components DerivativeByAngle(const Vec3& axis, const Components& value, int width) {
  if (width == 3) {
    const Vec3 turned = Cross(axis, {value[0], value[1], value[2]});
    return {turned[0], turned[1], turned[2]};
  }
  Mat3 tensor;
  for (int k = 0; k < 9; ++k) {
    tensor[k / 3][k % 3] = value[ComponentOf(k / 3, k % 3, width)];
  }
  const Mat3 turned = CrossMatrix(axis) * tensor - tensor * CrossMatrix(axis);
  Components result{};
  for (int k = 0; k < 9; ++k) {
    result[ComponentOf(k / 3, k % 3, width)] = turned[k / 3][k % 3];
  }
  return result;
}

/// A sum of values, and of their positions.
struct HoopSample {
  Components value;
  Vec3 position;
  double count;
  double edge;

  GYRE_FN HoopSample& operator+=(const HoopSample& other) {
    value += other.value;
    position += other.position;
    count += other.count;
    edge = Max(edge, other.edge);
    return *this;
  }
};

/// The field's own rows at or around a row of the result.
struct HoopSampler {
  MeshView mesh;
  CellMeasuresView measures;
  FieldView<1> field;
  bool isInCells;

  GYRE_FN HoopSample OfRow(Index row) const {
    HoopSample sample{{}, isInCells ? measures.Of(mesh, row).centroid : mesh.Position(row), 1, 0};
    for (int k = 0; k < field.width; ++k) {
      sample.value[k] = field.RowAt(row)[k];
    }
    return sample;
  }

  GYRE_FN HoopSample InCell(Index c) const {
    HoopSample sum{};
    const Cell cell = mesh.CellAt(c);
    for (int k = 0; mesh.IsMesh(c) && k < (isInCells ? 1 : cell.CornerCount()); ++k) {
      sum += OfRow(isInCells ? c : cell[k]);
    }
    return sum;
  }

  /// The sum over the cells around a point.
  GYRE_FN HoopSample operator()(Index p) const {
    HoopSample sum{};
    mesh.ForEachCellAround(p, [&](Index c) {
      sum += OfRow(isInCells ? c : p);
      sum.edge = Max(sum.edge, ShortestEdge(mesh, mesh.CellAt(c)));
    });
    return sum;
  }
};

} // namespace

void AddHoopTerms(DeviceMesh& mesh, const DeviceField& field, Location location, RealRows gradients) {
  const Revolution body = mesh.Boundaries().revolution;
  const int width = field.Width();
  if (!body.needsHoopTerms || (width != 3 && width != 6 && width != 9)) {
    return;
  }
  const HoopSampler sampler{mesh.View(), mesh.Derived<CellMeasures>().Read(), field.Components<1>(),
                            field.Where() == Location::Cells};
  const auto sums = SumAroundPoints<HoopSample>("values on seams", mesh.Groups(), sampler);
  const auto atPoint = sums.Read();
  const bool onPoints = location == Location::Points;
  ForEach(
      "add hoop terms", onPoints ? sampler.mesh.pointCount : sampler.mesh.cellCount, GYRE_LAMBDA(Index row) {
        const HoopSample sum = onPoints ? atPoint(row) : sampler.InCell(row);
        if (sum.count == 0) {
          return;
        }
        const auto along = [&](int k, const Vec3& direction) {
          return Dot(
              {gradients.Get(row, 3 * k), gradients.Get(row, 3 * k + 1), gradients.Get(row, 3 * k + 2)},
              direction);
        };
        // On the axis, value over radius tends to the radial derivative (l'Hopital's rule).
        const double radius = body.RadiusOf(sum.position / sum.count);
        const bool isOnAxis =
            std::fabs(radius) <=
            1e-3 * (onPoints ? sum.edge : ShortestEdge(sampler.mesh, sampler.mesh.CellAt(row)));
        Components perRadius{};
        for (int k = 0; k < width; ++k) {
          perRadius[k] = isOnAxis ? along(k, body.radial) : sum.value[k] / (sum.count * radius);
        }
        const Components hoop = DerivativeByAngle(body.axis.direction, perRadius, width);
        const Vec3 azimuthal = body.Azimuthal();
        for (int k = 0; k < width; ++k) {
          const double change = hoop[k] - along(k, azimuthal);
          for (int j = 0; j < 3; ++j) {
            gradients.Set(row, 3 * k + j, gradients.Get(row, 3 * k + j) + change * azimuthal[j]);
          }
        }
      });
}

} // namespace gyre::GYRE_BACKEND
