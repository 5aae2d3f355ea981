#include "Toolkit/Fronts/FrontData.h"

#include "Core/Exec/Memory/DeviceResult.h"
#include "Mesh/Fields/DeviceField.h"
#include "Toolkit/Surface/Orient.h"
#include "Toolkit/Surface/Soup.h"

namespace gyre::GYRE_BACKEND {
namespace {

void LoadColumns(const DeviceMesh& surface, const CarriedField& array, Span<const Index> given,
                 const PointAttributesView& attributes, Index first) {
  // A label keeps the value of the copy that stands for the others.
  const DeviceField field(array.input, surface, array.isLabel ? OnSeams::Keep : OnSeams::Merge);
  const FieldView<1> values = field.Components<1>();
  ForEach(
      "load attributes", given.Count(), GYRE_LAMBDA(Index i) {
        for (int k = 0; k < values.width; ++k) {
          attributes.At(i, first + k) = values.values[static_cast<std::size_t>(given[i]) * values.width + k];
        }
      });
}

HostArray DeliverColumns(const double* values, Index stride, Index rows, int width, ScalarType type) {
  DeviceResult result(rows, width, type);
  const RealRows out = result.Reals();
  ForEach(
      "write the front's values", rows, GYRE_LAMBDA(Index p) {
        for (int k = 0; k < width; ++k) {
          out.Set(p, k, values[static_cast<std::size_t>(p) * stride + k]);
        }
      });
  return result.Deliver();
}

} // namespace

FrontMesh LoadFront(DeviceMesh& surface, const std::vector<CarriedField>& carried, Index spare,
                    Index maxTriangles, std::vector<AttributeColumns>& columns) {
  FrontMesh front;
  columns.resize(carried.size());
  for (const bool labels : {false, true}) {
    front.firstLabel = front.width;
    for (std::size_t i = 0; i < carried.size(); ++i) {
      if (carried[i].isLabel == labels) {
        columns[i] = {front.width, carried[i].input.values.Width(), carried[i].resultType};
        front.width += columns[i].width;
      }
    }
  }
  front.width += spare;

  Soup own = OwnSoup(surface, SoupOrder::OfInput);
  // This bounds what one rank must hold. Ranks may repeat each other's triangles, but not their points.
  if (Ranks().Sum<std::int64_t>(own.given.Count()) > std::int64_t{3} * maxTriangles) {
    throw Error(Text("The surface has more than ", maxTriangles,
                     " triangles, the limit that MaximumTriangles sets. Raise it, or apply Decimate first."));
  }
  Soup soup = GatherSoup(std::move(own));
  front.attributes = Buffer<double>::Zeros(soup.given.Size() * front.width);
  for (std::size_t i = 0; i < carried.size(); ++i) {
    LoadColumns(surface, carried[i], soup.given.Read(), front.PointAttributes(), columns[i].first);
  }
  front.attributes = GatherOnFirstRank(std::move(front.attributes));
  ConnectedMesh connected = ConnectOutward(soup.points.Read(), soup.triangles.Write());
  front.attributes = PickRows(front.PointAttributes(), connected.origins.Read());
  front.surface = std::move(connected.mesh);

  const Span<const Vec3> points = front.View().points;
  const Index broken = CountIf(
      "check points", points.Count(), GYRE_LAMBDA(Index p) { return !IsFinite(points[p]); });
  if (broken > 0) {
    throw Error(Text(broken, " of the surface's points are not finite numbers. Remove their cells."));
  }
  return front;
}

FrontMeasures MeasureFront(const TriangleMeshView& mesh) {
  const Components connected(mesh);
  const ComponentsView components(connected);
  const auto measure = GYRE_LAMBDA(Index t) {
    const Triangle triangle = mesh.TriangleAt(3 * t);
    const Index root = components.roots[mesh.From(3 * t)];
    const Vec3 normal = NormalOf(triangle);
    return Vec<2>{Norm(normal) / 2,
                  components.IsClosedAt(root) ? Dot(normal, triangle[0] - mesh.points[root]) / 6 : 0};
  };
  const Vec<2> sums = Reduce("measure the front", mesh.TriangleCount(), Vec<2>{}, measure, Plus());
  return {
      0,
      sums[0],
      sums[1],
      0,
      mesh.TriangleCount(),
      CountIf(
          "count components", mesh.PointCount(), GYRE_LAMBDA(Index p) { return components.roots[p] == p; })};
}

FrontSurface DeliverFront(FrontMesh& front, const std::vector<AttributeColumns>& columns, ScalarType type) {
  const TriangleMeshView mesh = front.View();
  const Index rows = mesh.PointCount();
  FrontSurface surface;
  surface.points = DeliverColumns(reinterpret_cast<const double*>(mesh.points.Data()), 3, rows, 3, type);
  surface.connectivity = Run::Current().AllocateResult(mesh.corners.Size(), 1, ScalarType::Int32);
  DownloadBytes(surface.connectivity.memory.get(), mesh.corners.Data(), mesh.corners.Size() * sizeof(Index));
  DeviceResult offsetResult(std::size_t{1} + mesh.TriangleCount(), 1, ScalarType::Int32);
  const Span<Index> offsets = offsetResult.Write<Index>();
  ForEach(
      "write offsets", offsets.Count(), GYRE_LAMBDA(Index t) { offsets[t] = 3 * t; });
  surface.offsets = offsetResult.Deliver();
  for (const AttributeColumns& array : columns) {
    const double* values = rows == 0 ? nullptr : front.attributes.Read().Data() + array.first;
    surface.carried.push_back(DeliverColumns(values, front.width, rows, array.width, array.resultType));
  }
  return surface;
}

} // namespace gyre::GYRE_BACKEND
