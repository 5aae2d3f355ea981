#include "Toolkit/Laplacian/Assembly/Element.h"

#include "Toolkit/Derivatives/GreenGauss.h"

namespace gyre::GYRE_BACKEND {
namespace {

GYRE_FN PolytopeBody MeasurePolytope(const MeshView& mesh, const Cell& cell, Span<PolytopeCorner> corners) {
  const CellMeasure measure = MeasureGeneralCell(mesh, cell);
  PolytopeBody body{measure.centroid, Identity() * measure.size};
  if (measure.size == 0) {
    return body;
  }
  double signedSize = 0;
  ForEachAreaShare(mesh, cell, mesh.Position(cell[0]), [&](Index p, const Vec3& offset, const Vec3& share) {
    corners[cell.Find(p)].gradient += share;
    signedSize += Dot(offset, share) / mesh.dimension;
  });
  ForEachFace(cell, [&](int, const Face& face) {
    const Vec3 faceCentre = VertexMean(mesh, face, face.size);
    for (int i = 0; i < EdgeCount(face); ++i) {
      const Vec3 edge = mesh.Position(face.Next(i)) - mesh.Position(face[i]);
      const Vec3 weighted = edge * WeightOfEdge(mesh, face, i, faceCentre, body.centroid);
      body.stiffness += Outer(edge, weighted);
      corners[cell.Find(face.Next(i))].edgeSum += weighted;
      corners[cell.Find(face[i])].edgeSum -= weighted;
    }
  });
  // These lumped volumes integrate linear fields exactly.
  const Vec3 centroidOffset = measure.centroid - VertexMean(mesh, cell, corners.Count());
  for (int k = 0; k < corners.Count(); ++k) {
    corners[k].gradient *= 1 / signedSize;
    corners[cell.Find(cell[k])].volume +=
        measure.size * (1.0 / corners.Count() + Dot(centroidOffset, corners[k].gradient));
  }
  return body;
}

Buffer<PolytopeBody> MeasurePolytopes(const MeshView& mesh, Span<const std::uint8_t> isLeftOut,
                                      Lists<PolytopeCorner>& corners) {
  const auto cornerCountOf = GYRE_LAMBDA(Index c) {
    const Cell cell = mesh.IsMesh(c) && !IsBoxCell(mesh, c) ? mesh.CellAt(c) : Cell{};
    return IsMadeOfSimplices(cell) || (c < isLeftOut.Count() && isLeftOut[c] != 0) ? 0 : cell.CornerCount();
  };
  const bool isAllTetrahedra =
      mesh.uniformShape == Shape::Tetrahedron && mesh.listedCellCount == mesh.cellCount;
  Index total = 0;
  corners.offsets =
      OffsetsFromCounts("count corners", isAllTetrahedra ? 0 : mesh.cellCount, cornerCountOf, total);
  corners.items = Buffer<PolytopeCorner>::Zeros(total);
  const Span<const Index> offsets = corners.offsets.Read();
  const Span<PolytopeCorner> items = corners.items.Write();
  return Tabulate<PolytopeBody>(
      "measure polytopes", total > 0 ? mesh.cellCount : 0, GYRE_LAMBDA(Index c) {
        const Span<PolytopeCorner> own = items.Slice(offsets[c], offsets[c + 1] - offsets[c]);
        return own.Empty() ? PolytopeBody{} : MeasurePolytope(mesh, mesh.CellAt(c), own);
      });
}

} // namespace

Elements::Elements(const MeshView& mesh, Span<const std::uint8_t> isLeftOut) : mesh_(mesh) {
  polytopes_ = MeasurePolytopes(mesh, isLeftOut, corners_);
}

} // namespace gyre::GYRE_BACKEND
