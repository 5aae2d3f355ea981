#include "VortexCores/AxisCores.h"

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

void JoinAlongAxes(const DeviceMesh& deviceMesh, Span<const Crossing> crossings, Span<Bead> beads) {
  const Buffer<Axis> axisBuffer = ListAxes(deviceMesh.Boundaries());
  const Span<const Axis> axes = axisBuffer.Read();
  const MeshView mesh = deviceMesh.View();
  const Revolution body = deviceMesh.Boundaries().revolution;
  ForEach(
      "join beads on axes", axes.Empty() ? 0 : beads.Count(), GYRE_LAMBDA(Index i) {
        Bead& bead = beads[i];
        const Crossing& crossing = crossings[i];
        if (crossing.point != kNone) {
          // They come last and in pairs. The edges that meet at a point fuse as the two sides of a seam do.
          const double along = Dot(bead.position, crossing.winding.common) + 0.0;
          memcpy(&bead.seam, &along, sizeof(along));
          bead.seam = Scramble(bead.seam) | 1;
          bead.links[0] = 2 * ((beads.Count() - i) % 2 == 0 ? i + 1 : i - 1);
          bead.spans[0] = 1;
          bead.forward = kNone;
          return;
        }
        const double edge = ShortestEdge(mesh, mesh.CellAt(bead.cell));
        for (const Axis& axis : axes) {
          bead.strength = LiesOn(axis, bead.position, edge) ? kNotANumber : bead.strength;
        }
        if (body.Exists()) {
          const Vec3 azimuthal = Cross(body.axis.direction, body.axis.Radial(bead.position));
          bead.place = LeavesAhead(mesh, crossing, azimuthal) ? BeadPlace::OnRing : BeadPlace::OnReversedRing;
        }
      });
}

Buffer<std::uint8_t> MarkDipsOnAxis(const DeviceMesh& mesh, Span<const Crossing> crossings,
                                    Span<const Bead> beads, double strength) {
  if (ListAxes(mesh.Boundaries()).Empty()) {
    return {};
  }
  const auto placeOf = GYRE_LAMBDA(Index i, double least) {
    const bool counts = crossings[i].point != kNone && beads[i].strength >= least;
    return counts ? Box::Around({Dot(beads[i].position, crossings[i].winding.common), 0, 0}) : Box();
  };
  const Box strong = Ranks().Sum(Reduce(
      "bound the core on the axis", beads.Count(), Box(),
      GYRE_LAMBDA(Index i) { return placeOf(i, strength); }, Plus()));
  return Tabulate<std::uint8_t>(
      "mark dips on the axis", beads.Count(),
      GYRE_LAMBDA(Index i) { return strong.Overlaps(placeOf(i, strength / 2)); });
}

Buffer<Bead> CloseRings(const Revolution& body, Span<const Bead> beads) {
  constexpr double kUsualCopies = 72;
  constexpr double kMaxCopies = 720;
  const auto copies = static_cast<Index>(
      body.angle > 0 ? std::min(kMaxCopies, std::rint(2 * kPi / body.angle)) : kUsualCopies);
  const auto isOnRing = GYRE_LAMBDA(Index i) {
    return beads[i].place >= BeadPlace::OnRing;
  };
  const Buffer<Bead> others = KeepBeads(
      "keep beads on the axis", beads, GYRE_LAMBDA(Index i) { return !isOnRing(i); });
  const Buffer<Index> ringBuffer = Select("select rings", beads.Count(), isOnRing);
  const Span<const Index> rings = ringBuffer.Read();
  const Index first = others.Count();
  const Buffer<Bead> turned = Tabulate<Bead>(
      "close rings", CheckedIndex(2.0 * copies * rings.Count(), "core points") / 2, GYRE_LAMBDA(Index i) {
        Bead bead = beads[rings[i / copies]];
        const Index k = i % copies;
        const Rigid turn =
            Rigid::Rotation(body.axis, (bead.place == BeadPlace::OnRing ? 2 : -2) * kPi * k / copies);
        bead.position = turn(bead.position);
        bead.velocity = Transformed(turn, bead.velocity);
        bead.gradient = Transformed(turn, bead.gradient);
        bead.axis = Transformed(turn, bead.axis);
        bead.spans[0] = bead.spans[1] = 1;
        bead.links[0] = 2 * (first + i - k + (k + copies - 1) % copies) + 1;
        bead.links[1] = 2 * (first + i - k + (k + 1) % copies);
        return bead;
      });
  return Concatenate(others.Read(), turned.Read());
}

} // namespace gyre::GYRE_BACKEND
