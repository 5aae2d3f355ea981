#include "Analysis/VortexCores/AxisCores.h"

#include <cstring>

namespace gyre::GYRE_BACKEND {
namespace {

/// For each coupling, its axis; zero for one without. A meridional mesh's comes last.
Buffer<Axis> ListAxes(const BoundaryModel& model) {
  std::vector<Axis> axes;
  for (const Coupling& coupling : model.couplings) {
    axes.push_back(coupling.axis);
  }
  axes.push_back(model.revolution.axis);
  const auto exists = [](const Axis& axis) { return SquaredNorm(axis.direction) > 0; };
  return Upload(std::any_of(axes.begin(), axes.end(), exists) ? axes : std::vector<Axis>());
}

GYRE_FN bool LiesOn(const Axis& axis, const Vec3& point, double edge) {
  return SquaredNorm(axis.direction) > 0 && Norm(axis.Radial(point)) < 0.01 * edge;
}

GYRE_FN void EmitAxisEdges(const MeshView& mesh, Index c, int f, const Axis& axis, Emit<Crossing>& emit) {
  const Cell cell = mesh.CellAt(c);
  const Face face = FaceOf(cell, f);
  const double edge = ShortestEdge(mesh, cell);
  for (int i = 0; i < (face.size > 2 ? face.size : 1); ++i) {
    const Vec3 start = mesh.Position(face[i]);
    const Vec3 end = mesh.Position(face.Next(i));
    if (LiesOn(axis, start, edge) && LiesOn(axis, end, edge) && Norm(end - start) > 0.5 * edge) {
      for (const Index p : {face[i], face.Next(i)}) {
        emit({{}, {{}, axis.direction}, {c, kNone}, 0, kNone, p});
      }
    }
  }
}

/// Whether port 1 of a crossing faces the way that the angle grows.
GYRE_FN bool LeavesAhead(const MeshView& mesh, const Crossing& crossing, const Vec3& azimuthal) {
  const Vec3 area = GeometryOfPolygon(mesh, SearchedFace(mesh, crossing.cells[0], crossing.face)).area;
  return Dot(area, azimuthal) *
             (mesh.dimension == 3 ? HandednessOf(mesh, mesh.CellAt(crossing.cells[0])) : 1) >
         0;
}

} // namespace

Crossings FindRingCrossings(const DeviceMesh& deviceMesh, const NodeFlowView& flow, bool preFilter) {
  const MeshView mesh = deviceMesh.View();
  if (mesh.dimension == 2) {
    return FindCentres(mesh, flow, preFilter);
  }
  const Span<const Contact> contacts = deviceMesh.FaceContacts().all.Read();
  const auto sides = GYRE_LAMBDA(Index i, Emit<Crossing> & emit) {
    const Contact& contact = contacts[i];
    const Cell cell = mesh.CellAt(contact.cell);
    if (contact.kind == BoundaryKind::Wedge && contact.coupling % 2 == 0 &&
        (!preFilter || flow.SwirlsAtAny(cell, cell.CornerCount()))) {
      emit({{}, {}, {contact.cell, kNone}, contact.face, kNone});
    }
  };
  return {
      SearchFaces(mesh, flow, Expand<Crossing>("list sides", contacts.Count(), sides).items.Read()), {}, {}};
}

void AddAxisCrossings(const DeviceMesh& deviceMesh, Crossings& crossings) {
  const Buffer<Axis> axisBuffer = ListAxes(deviceMesh.Boundaries());
  if (axisBuffer.Empty()) {
    return;
  }
  const MeshView mesh = deviceMesh.View();
  const Span<const Axis> axes = axisBuffer.Read();
  const Revolution body = deviceMesh.Boundaries().revolution;
  const Span<const Contact> contacts = deviceMesh.FaceContacts().all.Read();
  const bool isMeridional = body.form == Revolution::Form::Meridional;
  // Each edge is listed from one side only: a pair's first, or a meridional mesh's upper half.
  const auto edgesOf = GYRE_LAMBDA(Index i, Emit<Crossing> & emit) {
    if (!isMeridional) {
      if (contacts[i].coupling % 2 == 0) {
        EmitAxisEdges(mesh, contacts[i].cell, contacts[i].face, axes[contacts[i].coupling], emit);
      }
    } else if (const Cell cell = mesh.CellAt(i);
               mesh.IsMesh(i) && body.RadiusOf(VertexMean(mesh, cell, cell.CornerCount())) > 0) {
      for (int f = 0; f < FaceCount(cell); ++f) {
        EmitAxisEdges(mesh, i, f, body.axis, emit);
      }
    }
  };
  const Buffer<Crossing> onAxes =
      Expand<Crossing>("list edges on axes", isMeridional ? mesh.cellCount : contacts.Count(), edgesOf).items;
  crossings.all = Concatenate(crossings.all.Read(), onAxes.Read());
}

void LinkAlongAxes(const DeviceMesh& deviceMesh, Span<const Crossing> crossings, Span<CorePoint> corePoints) {
  const Buffer<Axis> axisBuffer = ListAxes(deviceMesh.Boundaries());
  const Span<const Axis> axes = axisBuffer.Read();
  const MeshView mesh = deviceMesh.View();
  const Revolution body = deviceMesh.Boundaries().revolution;
  ForEach(
      "link core points on axes", axes.Empty() ? 0 : corePoints.Count(), GYRE_LAMBDA(Index i) {
        CorePoint& corePoint = corePoints[i];
        const Crossing& crossing = crossings[i];
        if (crossing.point != kNone) {
          // The crossings on axes come last and in pairs. The edges that meet at a point merge as the two
          // sides of a seam do.
          const double along = Dot(corePoint.position, crossing.winding.common) + 0.0;
          memcpy(&corePoint.seam, &along, sizeof(along));
          corePoint.seam = Scramble(corePoint.seam) | 1;
          corePoint.links[0] = 2 * ((corePoints.Count() - i) % 2 == 0 ? i + 1 : i - 1);
          corePoint.spans[0] = 1;
          corePoint.forward = kNone;
          return;
        }
        const double edge = ShortestEdge(mesh, mesh.CellAt(corePoint.cell));
        for (const Axis& axis : axes) {
          corePoint.strength = LiesOn(axis, corePoint.position, edge) ? kNotANumber : corePoint.strength;
        }
        if (body.Exists()) {
          const Vec3 azimuthal = Cross(body.axis.direction, body.axis.Radial(corePoint.position));
          corePoint.place = LeavesAhead(mesh, crossing, azimuthal) ? CorePointPlace::OnRing
                                                                   : CorePointPlace::OnReversedRing;
        }
      });
}

Buffer<std::uint8_t> MarkDipsOnAxis(const DeviceMesh& mesh, Span<const Crossing> crossings,
                                    Span<const CorePoint> corePoints, double strength) {
  if (ListAxes(mesh.Boundaries()).Empty()) {
    return {};
  }
  const auto placeOf = GYRE_LAMBDA(Index i, double minimum) {
    const bool counts = crossings[i].point != kNone && corePoints[i].strength >= minimum;
    return counts ? Box::Around({Dot(corePoints[i].position, crossings[i].winding.common), 0, 0}) : Box();
  };
  const Box strong = Ranks().Sum(Reduce(
      "bound the core on the axis", corePoints.Count(), Box(),
      GYRE_LAMBDA(Index i) { return placeOf(i, strength); }, Plus()));
  return Tabulate<std::uint8_t>(
      "mark dips on the axis", corePoints.Count(),
      GYRE_LAMBDA(Index i) { return strong.Overlaps(placeOf(i, strength / 2)); });
}

Buffer<CorePoint> CloseRings(const Revolution& body, Span<const CorePoint> corePoints) {
  constexpr double kUsualCopies = 72;
  constexpr double kMaxCopies = 720;
  const auto copies = static_cast<Index>(
      body.angle > 0 ? std::min(kMaxCopies, std::rint(2 * kPi / body.angle)) : kUsualCopies);
  const auto isOnRing = GYRE_LAMBDA(Index i) {
    return corePoints[i].place >= CorePointPlace::OnRing;
  };
  const Buffer<CorePoint> others = KeepCorePoints(
      "keep core points on the axis", corePoints, GYRE_LAMBDA(Index i) { return !isOnRing(i); });
  const Buffer<Index> ringBuffer = Select("select rings", corePoints.Count(), isOnRing);
  const Span<const Index> rings = ringBuffer.Read();
  const Index first = others.Count();
  const Buffer<CorePoint> turned = Tabulate<CorePoint>(
      "close rings", CheckedIndex(2.0 * copies * rings.Count(), "core points") / 2, GYRE_LAMBDA(Index i) {
        CorePoint corePoint = corePoints[rings[i / copies]];
        const Index k = i % copies;
        const Rigid turn = Rigid::Rotation(body.axis, (corePoint.place == CorePointPlace::OnRing ? 2 : -2) *
                                                          kPi * k / copies);
        corePoint.position = turn(corePoint.position);
        corePoint.velocity = Transformed(turn, corePoint.velocity);
        corePoint.gradient = Transformed(turn, corePoint.gradient);
        corePoint.axis = Transformed(turn, corePoint.axis);
        corePoint.spans[0] = corePoint.spans[1] = 1;
        corePoint.links[0] = 2 * (first + i - k + (k + copies - 1) % copies) + 1;
        corePoint.links[1] = 2 * (first + i - k + (k + 1) % copies);
        return corePoint;
      });
  return Concatenate(others.Read(), turned.Read());
}

} // namespace gyre::GYRE_BACKEND
