// ParaView's OpenFOAM reader splits a polyhedron into tetrahedra and pyramids about a new point, which is the
// last point of each piece, and gives every piece the parent's value.
#include "Gradient/Differentiate.h"

namespace gyre::GYRE_BACKEND {
namespace {

struct SplitTest {
  MeshView mesh;
  const double* values;
  int width;

  GYRE_FN bool HaveOneValue(Index a, Index b) const {
    for (std::size_t i = 0, columns = width; i < columns; ++i) {
      if (values[a * columns + i] != values[b * columns + i]) {
        return false;
      }
    }
    return true;
  }

  GYRE_FN bool IsHubOfPieces(Index p) const {
    const Span<const Index> around = mesh.links[p];
    for (const Index c : around) {
      const Cell cell = mesh.CellAt(c);
      const bool isPiece = cell.shape == Shape::Tetrahedron || cell.shape == Shape::Pyramid;
      if (!isPiece || cell[cell.size - 1] != p || !HaveOneValue(c, around[0])) {
        return false;
      }
    }
    return around.Count() >= 4;
  }

  /// The value changes all round the pieces, as it does not where a field is simply uniform.
  GYRE_FN bool IsIsland(Index p) const {
    for (const Index c : mesh.links[p]) {
      bool changes = false;
      for (const Index other : mesh.links[mesh.CellAt(c)[0]]) {
        changes = changes || !HaveOneValue(c, other);
      }
      if (!changes) {
        return false;
      }
    }
    return true;
  }
};

} // namespace

bool HasSplitPolyhedra(const DeviceMesh& deviceMesh, const DeviceField& field) {
  if (field.Where() == Location::Points) {
    return false;
  }
  const MeshView mesh = deviceMesh.View();
  const SplitTest test{mesh, field.Components<1>().values, field.Width()};
  const auto isSplit = GYRE_LAMBDA(Index p) {
    return test.IsHubOfPieces(p) && test.IsIsland(p);
  };
  return Ranks().Any(CountIf("look for split polyhedra", mesh.listedPointCount, isSplit) > 0);
}

} // namespace gyre::GYRE_BACKEND
