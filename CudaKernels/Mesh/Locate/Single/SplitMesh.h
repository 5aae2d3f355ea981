#pragma once

#include "Mesh/Locate/MeshLocator.h"
#include "Mesh/Locate/Single/SingleGridWalker.h"
#include "Mesh/Locate/Single/SingleSolidWalker.h"

namespace gyre::GYRE_BACKEND {

/// The coordinates that the walkers in single precision read.
class SplitMesh {
public:
  /// It stays with the mesh. Null for high-order cells, and for surfaces other than images and rectilinear
  /// grids. Collective.
  static const SplitMesh* Of(DeviceMesh& mesh);

  const InSingle& Space() const { return space_; }

  template <bool OnlyTetrahedra>
  SingleSolidWalker<OnlyTetrahedra> Beside(const SolidWalker<OnlyTetrahedra>& exact) const {
    return {space_, exact, points_.Read(), frames_.Read()};
  }

  SingleGridWalker Beside(const GridWalker& exact) const {
    return {space_, exact, ticks_.Read(), directions_.Read()};
  }

  /// As MeshLocator::WithWalker().
  template <class Use>
  void WithWalker(const MeshLocator& locator, const Use& use) const {
    locator.WithWalker([&](const auto& exact) {
      if constexpr (!std::is_same_v<decltype(exact), const SurfaceWalker&>) {
        use(Beside(exact));
      }
    });
  }

private:
  static SplitMesh Build(DeviceMesh& mesh);
  void SplitGrids(const DeviceMesh& mesh);

  bool exists_ = false;
  InSingle space_{};
  Buffer<SplitPoint> points_;
  Buffer<SplitFrame> frames_;
  Buffer<SplitTick> ticks_;
  Buffer<Mat3f> directions_;
};

} // namespace gyre::GYRE_BACKEND
