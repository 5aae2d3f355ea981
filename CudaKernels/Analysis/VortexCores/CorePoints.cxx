#include "Analysis/VortexCores/CorePoints.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// See CorePoint::forward.
GYRE_FN Index FindForwardSide(const MeshView& mesh, const NodeFlowView& flow, const Crossing& crossing,
                              const Vec3& heading) {
  const int handedness = mesh.dimension == 3 ? HandednessOf(mesh, mesh.CellAt(crossing.cells[0]))
                                             : (flow.sheet.normals.Empty() ? 1 : 0);
  if (handedness == 0) {
    return kNone;
  }
  // Both vectors can vanish on a core without axial flow, and their direction then says nothing.
  const double cosine = Dot(Normalized(crossing.winding.common), heading);
  const Vec3 along = std::fabs(cosine) > 0.05 ? crossing.winding.common * cosine : heading;
  return Dot(crossing.winding.twist, along) * handedness > 0 ? 1 : 0;
}

/// On a coarse mesh the gradient can swirl where the interpolated velocity has a saddle.
GYRE_FN bool IsSaddleOfSheet(const MeshView& mesh, const Crossing& crossing) {
  const Vec3 area = GeometryOfPolygon(mesh, SearchedFace(mesh, crossing.cells[0], crossing.face)).area;
  const Winding& winding = crossing.winding;
  return Dot(winding.twist, winding.common) * Dot(area, winding.common) < 0;
}

/// At the edge of the swirl an eigenvector can turn by a right angle from one node to the next. What is
/// interpolated between them is then no eigenvector, and its roots are false. At a true root there, the other
/// vector misses the eigenvector of the interpolated J by less than it changes over the face.
GYRE_FN bool IsTrueRoot(const MeshView& mesh, const NodeFlowView& flow, const Crossing& crossing,
                        const VectorPair& pair, const Mat3& j, const Swirl& swirl) {
  const int i = IsEigenvector(flow.kinds[1]) ? 1 : 0;
  if (!IsEigenvector(flow.kinds[i])) {
    return true;
  }
  const Vec3 eigenvector = EigenvectorOf(flow.kinds[i], j, swirl);
  double change = 0;
  bool turns = false;
  ForEachWeight(mesh, flow.sheet, crossing, [&](Index p, double) {
    turns = turns || Dot(flow.pairs[p][i], eigenvector) < 0.7;
    change = Max(change, Norm(Cross(flow.pairs[p][1 - i] - pair[1 - i], eigenvector)));
  });
  return !turns || Norm(Cross(pair[1 - i], eigenvector)) <= change;
}

GYRE_FN CorePoint Interpolate(const MeshView& mesh, const NodeFlowView& flow, const Crossing& crossing) {
  const Vec3 origin = mesh.Position(mesh.CellAt(crossing.cells[0])[0]);
  CorePoint corePoint{};
  VectorPair pair{};
  Mat3 tested{};
  double curvature = 0;
  double moving = 0;
  Index frame = kNone;
  bool spansFrames = false;
  ForEachWeight(mesh, flow.sheet, crossing, [&](Index p, double weight) {
    corePoint.position += (mesh.Position(p) - origin) * weight;
    corePoint.velocity += flow.velocities[p] * weight;
    corePoint.gradient += flow.gradients[p] * weight;
    tested += flow.TestedGradient(p) * weight;
    curvature += flow.curvatures.Empty() || crossing.point != kNone ? -weight : flow.curvatures[p] * weight;
    pair += flow.pairs[p] * weight;
    moving += flow.isNoSlip[p] == 0 ? weight : 0;
    if (!flow.frames.Empty()) {
      spansFrames = spansFrames || (frame != kNone && frame != flow.frames[p]);
      frame = flow.frames[p];
    }
  });
  corePoint.position += origin;
  const Swirl swirl = SwirlOf(tested);
  corePoint.strength = swirl.strength;
  const bool isVortex = moving > 1e-6 && !spansFrames && curvature < 0 && flow.IsVortex(tested, swirl) &&
                        (flow.sheet.normals.Empty() ? IsTrueRoot(mesh, flow, crossing, pair, tested, swirl)
                                                    : !IsSaddleOfSheet(mesh, crossing));
  corePoint.axis = isVortex ? SwirlAxis(tested, swirl) : Vec3{};
  corePoint.roundness = isVortex ? 2 * swirl.strength / Dot(Vorticity(tested), corePoint.axis) : 0;
  corePoint.width = isVortex && !flow.curvatures.Empty() ? std::sqrt(swirl.strength / -curvature) : 0;
  corePoint.cell = crossing.cells[0];
  corePoint.forward = FindForwardSide(mesh, flow, crossing, HeadingOf(corePoint, crossing));
  corePoint.links[0] = corePoint.links[1] = corePoint.coupling = kNone;
  return corePoint;
}

} // namespace

Buffer<CorePoint> MakeCorePoints(const DeviceMesh& deviceMesh, const NodeFlowView& flow,
                                 const Crossings& crossings) {
  const MeshView mesh = deviceMesh.View();
  const Index rank = Ranks().Rank();
  const auto keyOf = GYRE_LAMBDA(Index c) {
    return Scramble(Address{rank, c}.Key());
  };
  const Buffer<std::uint64_t> keyBuffer =
      deviceMesh.FaceContacts().across.Fetch<std::uint64_t>("name cells across seams", keyOf);
  const Span<const std::uint64_t> keysAcross = keyBuffer.Read();
  const Span<const Crossing> all = crossings.all.Read();
  const Span<const Contact> contacts = deviceMesh.FaceContacts().all.Read();
  return Tabulate<CorePoint>(
      "make core points", all.Count(), GYRE_LAMBDA(Index i) {
        CorePoint corePoint = Interpolate(mesh, flow, all[i]);
        corePoint.sources[0] = {rank, 2 * i};
        corePoint.sources[1] = {rank, 2 * i + 1};
        if (const Index seam = all[i].seam; seam != kNone && contacts[seam].kind == BoundaryKind::Symmetry) {
          corePoint.place = CorePointPlace::OnMirror;
        } else if (seam != kNone) {
          corePoint.coupling = contacts[seam].coupling;
          corePoint.seam = keyOf(corePoint.cell) + keysAcross[seam] +
                           (corePoint.coupling == kNone ? 0 : 1 + corePoint.coupling / 2);
        }
        return corePoint;
      });
}

} // namespace gyre::GYRE_BACKEND
