#pragma once

#include "Toolkit/Isosurface/CutSurface.h"

#include <array>
#include <optional>

namespace gyre {

struct SliceShape {
  enum class Kind : std::uint8_t { Plane, Sphere, Cylinder };

  Kind kind = Kind::Plane;
  /// By default, the middle of the mesh's bounding box.
  std::optional<std::array<double, 3>> centre;
  /// A plane's normal or a cylinder's axis, of unit length.
  std::array<double, 3> direction{};
  double radius = 0;
  /// Values of the shape's implicit function, as VTK has it: the distance from a plane, and otherwise the
  /// squared distance from the centre or the axis, less the squared radius.
  std::vector<double> offsets;
};

template <Device>
CutSurface SliceMeshOn(Mesh& mesh, const SliceShape& shape, const CutOptions& options);
template <>
CutSurface SliceMeshOn<Device::Cpu>(Mesh& mesh, const SliceShape& shape, const CutOptions& options);
template <>
CutSurface SliceMeshOn<Device::Cuda>(Mesh& mesh, const SliceShape& shape, const CutOptions& options);

/// Its polygons face along the plane's normal, or outwards. Collective.
inline CutSurface SliceMesh(Mesh& mesh, const SliceShape& shape, const CutOptions& options) {
  return Dispatch([&](auto device) { return SliceMeshOn<device>(mesh, shape, options); });
}

} // namespace gyre
