#include "Toolkit/Walls/WallGradient.h"

#include "Toolkit/Derivatives/CellData/FiniteVolume.h"
#include "Toolkit/Derivatives/CornerGradient.h"
#include "Toolkit/Walls/NeighbourFit.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// Barth and Jespersen's (1989) limiter on each component, as OpenFOAM's `cellLimited` has it.
GYRE_COLD_FN Mat3 LimitInCell(const SparseSamples<3>& samples, Index c, Mat3 gradient, double coefficient) {
  const Cell cell = samples.mesh.CellAt(c);
  const Sample<3> own = samples.OfCell(c);
  Box allowed = Box::Around({});
  Box reached = allowed;
  ForEachFace(cell, [&](int f, const Face& face) {
    if (const SampleBehind<3> behind = samples.BehindFace(c, f, face); behind.kind != Behind::Nothing) {
      allowed += Box::Around(behind.sample.value - own.value);
      reached +=
          Box::Around(gradient * (GeometryOfFace(samples.mesh, cell, f, face).centroid - own.position));
    }
  });
  const Vec3 slack = (allowed.high - allowed.low) * (1 / coefficient - 1);
  for (int k = 0; k < 3; ++k) {
    const double up = reached.high[k] > 0 ? (allowed.high[k] + slack[k]) / reached.high[k] : 1;
    const double down = reached.low[k] < 0 ? (allowed.low[k] - slack[k]) / reached.low[k] : 1;
    gradient[k] *= Min(1.0, Min(up, down));
  }
  return gradient;
}

void FindFlowOfCellData(DeviceMesh& mesh, const OuterFacesView& faces, const DeviceField& velocity,
                        const WallScheme& scheme, Span<WallFlow> out) {
  const bool isFiniteVolume = scheme.isFiniteVolume;
  const double limiter = scheme.limiter;
  const NearSamples<3> nearby(mesh, velocity, 0,
                              isFiniteVolume ? mesh.Derived<FiniteVolumes>().Read()
                                             : mesh.Derived<CellMeasures>().Read());
  const SparseSamples<3> samples = nearby.Read();
  const RotatingFramesView frames = mesh.Frames().Read();
  const Buffer<Index> surveyBuffer = Upload(SurveyPatches(mesh, velocity));
  const Span<const Index> survey = surveyBuffer.Read();
  ForEach(
      "differentiate cell data at walls", out.Count(), GYRE_LAMBDA(Index i) {
        const OuterFace& face = faces.all[faces.points.items[i].item];
        const Sample<3> own = samples.OfCell(face.cell);
        const SampleBehind<3> behind =
            face.contact == kNone ? SampleBehind<3>{} : samples.BehindContact(face.contact);
        const bool hasValue = behind.kind == Behind::Wall;
        FrameMotion frame = frames.Of(face.cell);
        // A casing without a patch stands still in a rotating frame, and the fluid beside it tells so.
        if (face.patch == kNone &&
            SquaredNorm(own.value) < SquaredNorm(own.value - frame.VelocityAt(own.position))) {
          frame = {};
        }
        const Sample<3> wall{face.centroid, hasValue ? behind.sample.value : frame.VelocityAt(face.centroid)};
        Mat3 alongWall = hasValue ? Mat3{} : frame.Gradient();
        if (hasValue && isFiniteVolume) {
          alongWall = samples.measures.stored[face.cell].size != 0 ? SumOverFaces(samples, face.cell, Mat3{})
                                                                   : Mat3{};
          alongWall = limiter > 0 ? LimitInCell(samples, face.cell, alongWall, limiter) : alongWall;
        } else if (hasValue && (survey[face.patch] & kHasNonzeroValues) != 0) {
          alongWall = FitToFaceNeighbours(samples, face.cell);
        }
        const Vec3 normal = Normalized(face.area);
        out[i] = {GradientOnWall(alongWall, own, wall, normal, !isFiniteVolume), wall.value,
                  std::fabs(Dot(normal, wall.position - own.position))};
      });
}

GYRE_FN Index NearestCorner(const MeshView& mesh, const Face& face, const Vec3& position) {
  Index nearest = face[0];
  for (int k = 1; k < face.size; ++k) {
    // Rounding must not decide between corners that are equally near.
    if (SquaredNorm(mesh.Position(face[k]) - position) <
        0.999 * SquaredNorm(mesh.Position(nearest) - position)) {
      nearest = face[k];
    }
  }
  return nearest;
}

/// Along the wall, the face's own values give the gradient. Across it, the trapezoidal rule on the way from
/// the wall to an inner corner gives the wall's slope from that corner's value and gradient. This is the
/// second-order closure of compact differences (Lele 1992).
GYRE_FN WallFlow FlowOnLinearFace(const MeshView& mesh, const SparseFieldView<3>& field,
                                  Span<const Mat3> gradients, const OuterFace& outer) {
  const Cell cell = mesh.CellAt(outer.cell);
  const Face face = FaceOf(cell, outer.face);
  const Vec3 normal = Normalized(outer.area);
  const Mat3 alongWall = GradientInFace<3>(face.size, [&](int k) {
    return Sample<3>{mesh.Position(face[k]), field[face[k]]};
  });
  // The corners are weighted by their heights squared.
  Vec3 slope{};
  Vec3 correction{};
  Mat3 inner{};
  double heights = 0;
  double squares = 0;
  ForEachInnerCorner(cell, face, [&](Index p) {
    const Index start = NearestCorner(mesh, face, mesh.Position(p));
    const Vec3 way = mesh.Position(p) - mesh.Position(start);
    const Vec3 change = field[p] - field[start];
    const double height = Dot(way, normal);
    slope += (change - alongWall * way) * height;
    if (!gradients.Empty()) {
      correction += (change - gradients[field.SlotOf(p)] * way) * height;
      inner += gradients[field.SlotOf(p)] * (height * height);
    }
    heights += std::fabs(height);
    squares += height * height;
  });
  if (squares == 0) {
    return {alongWall, MeanOverFace(mesh, field, face), 0};
  }
  const Mat3 plain = alongWall + Outer(slope / squares, normal);
  // A cell with all its corners on the wall has no strain of its own.
  const bool isRigid = Norm(plain + Transposed(plain)) * squares < 1e-3 * Norm(inner + Transposed(inner));
  return {plain + Outer((isRigid ? inner * normal - slope : correction) / squares, normal),
          MeanOverFace(mesh, field, face), squares / heights};
}

/// The gradient at each inner point, in the point's slot. Collective.
Buffer<Mat3> DifferentiateAtInnerPoints(const DeviceMesh& mesh, const OuterFaces& outer,
                                        const DeviceField& velocity) {
  CornerGradient<3, SparseFieldView<3>> corners{mesh.View(), velocity.Sparse<3>(), {}};
  const Span<const Index> polyhedra = outer.nearPolyhedra.Read();
  Buffer<GradientSum<3>> polyhedronBuffer(polyhedra.Empty() ? 0 : corners.mesh.listedCellCount);
  const Span<GradientSum<3>> ofPolyhedra = polyhedronBuffer.Write();
  ForEach(
      "differentiate near polyhedra", polyhedra.Count(), GYRE_LAMBDA(Index i) {
        ofPolyhedra[polyhedra[i]] = corners.OfWholeCell(corners.mesh.CellAt(polyhedra[i]));
      });
  corners.ofPolyhedra = ofPolyhedra;
  const auto sums = SumAroundPoints<GradientSum<3>>("differentiate on seams", mesh, corners);
  const auto atPoint = sums.Read();
  const Span<const Index> inner = outer.innerPoints.Read();
  const RowMap slots = corners.field.slots;
  Buffer<Mat3> gradientBuffer(velocity.RowCount());
  const Span<Mat3> gradients = gradientBuffer.Write();
  ForEach(
      "differentiate at inner points", inner.Count(),
      GYRE_LAMBDA(Index i) { gradients[slots(inner[i])] = atPoint(inner[i]).Mean(); });
  return gradientBuffer;
}

void FindFlowOfPointData(DeviceMesh& deviceMesh, const OuterFaces& outer, const DeviceField& velocity,
                         bool isFirstOrder, Span<WallFlow> out) {
  const MeshView mesh = deviceMesh.UnlinkedView();
  const OuterFacesView faces = outer.Read();
  const HighOrderView highOrder = deviceMesh.HighOrder().Read();
  const SparseFieldView<3> field = velocity.Sparse<3>();
  const Buffer<Mat3> gradientBuffer =
      isFirstOrder ? Buffer<Mat3>() : DifferentiateAtInnerPoints(deviceMesh, outer, velocity);
  const Span<const Mat3> gradients = gradientBuffer.Read();
  ForEach(
      "differentiate point data at walls", out.Count(), GYRE_LAMBDA(Index i) {
        const QuadraturePoint& point = faces.points.items[i];
        WallFlow flow = FlowOnLinearFace(mesh, field, gradients, faces.all[point.item]);
        if (const WholeCell whole = highOrder.WholeOf(point.cell); whole.element != nullptr) {
          const PolynomialJet<3> jet = EvaluatePolynomial<3>(highOrder.basis, whole, point.reference,
                                                             [&](Index p) { return field[p]; });
          const Mat3 tangents =
              CompletedTangents(Transposed(EvaluatePolynomial<3>(highOrder.basis, whole, point.reference,
                                                                 [&](Index p) { return mesh.points[p]; })
                                               .slopes),
                                mesh.dimension);
          flow.velocity = jet.value;
          if (Determinant(tangents) != 0 && !isFirstOrder) {
            flow.gradient = jet.slopes * Cofactors(tangents) / Determinant(tangents);
          }
        }
        out[i] = flow;
      });
}

} // namespace

std::vector<Index> SurveyPatches(const DeviceMesh& mesh, const DeviceField& field) {
  const Span<const Index> cells = mesh.BoundaryCells().targets.Read();
  const BlockLabelsView labels = mesh.Labels();
  const SparseFieldView<1> values = field.Sparse<1>();
  const Span<const std::uint8_t> carried = field.Carried();
  Buffer<Index> flagBuffer = Buffer<Index>::Zeros(2 * mesh.Boundaries().kinds.size());
  const Span<Index> flags = flagBuffer.Write();
  ForEach(
      "survey patches", cells.Count(), GYRE_LAMBDA(Index i) {
        const Index slot = values.SlotOf(cells[i]);
        if (carried.Empty() || carried[slot] != 0) {
          bool isZero = true;
          for (int k = 0; k < values.stored.width; ++k) {
            isZero = isZero && values.stored.RowAt(slot)[k] == 0;
          }
          AtomicStore(flags[std::size_t{2} * labels.Of(cells[i]).patch + (isZero ? 0 : 1)], 1);
        }
      });
  const std::vector<Index> found = AnyOfRanks(flagBuffer);
  std::vector<Index> bits(found.size() / 2);
  for (std::size_t patch = 0; patch < bits.size(); ++patch) {
    bits[patch] = found[2 * patch + 1] != 0 ? kHasValues | kHasNonzeroValues : found[2 * patch] * kHasValues;
  }
  return bits;
}

Buffer<WallFlow> FindWallFlow(DeviceMesh& mesh, const DeviceField& velocity, const WallScheme& scheme) {
  const OuterFaces& outer = OuterFacesOf(mesh);
  const Span<const QuadraturePoint> points = outer.points.items.Read();
  Buffer<WallFlow> flowBuffer(points.Size());
  const Span<WallFlow> flows = flowBuffer.Write();
  if (velocity.Where() == Location::Cells) {
    FindFlowOfCellData(mesh, outer.Read(), velocity, scheme, flows);
  } else {
    FindFlowOfPointData(mesh, outer, velocity, scheme.isFirstOrder, flows);
  }
  const Revolution body = mesh.Boundaries().revolution;
  ForEach(
      "add hoop terms at walls", body.needsHoopTerms ? flows.Count() : 0, GYRE_LAMBDA(Index i) {
        flows[i].gradient = body.WithHoopTerms(flows[i].gradient, flows[i].velocity, points[i].position,
                                               body.RadiusOf(points[i].position) == 0);
      });
  return flowBuffer;
}

} // namespace gyre::GYRE_BACKEND
