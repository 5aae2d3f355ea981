#include "Analysis/Slice/Slice.h"

#include "Toolkit/Isosurface/LevelSurface.h"
#include "Toolkit/Spatial/MeshBounds.h"

namespace gyre::GYRE_BACKEND {
namespace {

Vec3 MiddleOf(const MeshView& mesh) {
  const Box box = BoundAllPoints(mesh);
  return (box.low + box.high) * 0.5;
}

CutSurface CutWithShape(DeviceMesh& deviceMesh, const SliceShape& shape, const CutOptions& options) {
  using Kind = SliceShape::Kind;
  const MeshView mesh = deviceMesh.UnlinkedView();
  const Kind kind = shape.kind;
  const Vec3 centre =
      shape.centre ? Vec3{(*shape.centre)[0], (*shape.centre)[1], (*shape.centre)[2]} : MiddleOf(mesh);
  const Vec3 direction{shape.direction[0], shape.direction[1], shape.direction[2]};
  // The function is negated, since polygons face its lower values.
  Buffer<double> values = TabulateOnMesh(
      "evaluate the shape", deviceMesh, GYRE_LAMBDA(Index p) {
        const Vec3 offset = mesh.Position(p) - centre;
        const double height = Dot(offset, direction);
        return kind == Kind::Plane
                   ? -height
                   : -SquaredNorm(kind == Kind::Sphere ? offset : offset - direction * height);
      });
  std::vector<double> levels = shape.offsets;
  for (double& level : levels) {
    level = kind == Kind::Plane ? -level : -level - shape.radius * shape.radius;
  }
  constexpr double kArithmetic = 4 * std::numeric_limits<double>::epsilon();
  const Vec3 slope = kind == Kind::Plane ? Abs(direction) : Vec3{2, 2, 2} * shape.radius;
  const LevelRounding rounding{kArithmetic, slope * (kArithmetic + Ranks().Max(mesh.roundoff) / 2)};
  return LevelSurface(deviceMesh, std::move(values), levels, rounding, options).Deliver();
}

} // namespace
} // namespace gyre::GYRE_BACKEND

template <>
gyre::CutSurface gyre::SliceMeshOn<gyre::GYRE_BACKEND::kThisDevice>(Mesh& mesh, const SliceShape& shape,
                                                                    const CutOptions& options) {
  return GYRE_BACKEND::CutWithShape(GYRE_BACKEND::DeviceMesh::From(mesh), shape, options);
}
