#include "Analysis/FlowRates/CrossSections.h"

#include "Analysis/FlowRates/SectionClipper.h"
#include "Core/Math/SymmetricEigen.h"
#include "Mesh/Locate/Bvh.h"
#include "Mesh/Topology/Adjacency.h"

namespace gyre::GYRE_BACKEND {
namespace {

struct CellAndCutter {
  Index cell;
  Index cutter;
};

/// The normal of a 2D cell, with its largest component positive; zero for a solid.
GYRE_FN Vec3 UpwardAxisOf(const MeshView& mesh, const Cell& cell) {
  const Vec3 axis = mesh.dimension == 2 ? CellAxis(mesh, cell) : Vec3{};
  return Max(Max(axis[0], axis[1]), axis[2]) == MaxAbs(axis) ? axis : axis * -1.0;
}

/// The least and the greatest height of a cell's corners.
GYRE_FN Vec<2> HeightsOf(const SectionClipper& clipper, const Cell& cell) {
  Vec<2> range{{kInfinity, -kInfinity}};
  for (int k = 0; k < cell.CornerCount(); ++k) {
    const double height = clipper.HeightOf(cell[k]);
    range = {{Min(range[0], height), Max(range[1], height)}};
  }
  return range;
}

Buffer<CellAndCutter> FindTouchedCells(const DeviceMesh& deviceMesh, Span<const Cutter> cutters) {
  const MeshView mesh = deviceMesh.UnlinkedView();
  const Buffer<Box> boxes = Tabulate<Box>(
      "bound cutters", cutters.Count(), GYRE_LAMBDA(Index i) {
        Box box;
        for (int k = 0; k < cutters[i].cornerCount; ++k) {
          const Vec3 corner{cutters[i].corners[k][0], cutters[i].corners[k][1], cutters[i].corners[k][2]};
          box += Box::Around(corner, 8 * (cutters[i].roundoff + mesh.sourceRoundoff) * MaxAbs(corner));
        }
        return box;
      });
  const Bvh tree = BuildBvh(boxes.Read());
  const BvhView view = tree.Read();
  const auto touched = GYRE_LAMBDA(Index c, Emit<CellAndCutter> & emit) {
    if (!mesh.IsMesh(c)) {
      return;
    }
    const Cell cell = mesh.CellAt(c);
    view.ForEachOverlap(BoundsOf(mesh, cell, cell.CornerCount()), [&](Index i) {
      const SectionClipper clipper(mesh, cutters[i], {}, UpwardAxisOf(mesh, cell));
      if (const Vec<2> heights = HeightsOf(clipper, cell);
          heights[0] <= 0 && heights[1] >= 0 && Norm(clipper.Normal()) > 1e-3) {
        emit({c, i});
      }
    });
  };
  return Expand<CellAndCutter>("find cut cells", mesh.cellCount, touched).items;
}

/// A cell above the plane leaves a face in the plane to the cell below it, if there is one.
GYRE_FN void AddBoundaryFaces(const MeshView& mesh, const ContactsView& contacts, Index c,
                              SectionClipper& clipper) {
  ForEachFace(mesh.CellAt(c), [&](int f, const Face& face) {
    for (int k = 0; k < face.size; ++k) {
      if (clipper.HeightOf(face[k]) != 0) {
        return;
      }
    }
    const Index contact = contacts.Find(c, f);
    if (contact != kNone ? !contacts.all[contact].IsInner() : FindNeighbour(mesh, c, f, face) == kNone) {
      clipper.AddWhole(face);
    }
  });
}

/// The part of one cutter in one cell.
struct Section {
  Vec3 centroid;
  Vec3 area;
  /// The principal axes, scaled so that points at both ends of each have the section's second moments.
  Vec3 axes[2];
};

Buffer<Section> ClipCutters(const DeviceMesh& deviceMesh, Span<const Cutter> cutters,
                            Span<const CellAndCutter> pairs) {
  const MeshView mesh = deviceMesh.View();
  const ContactsView contacts = deviceMesh.FaceContacts().Read();
  return Tabulate<Section>(
      "clip cutters", pairs.Count(), GYRE_LAMBDA(Index i) {
        const Cell cell = mesh.CellAt(pairs[i].cell);
        const Vec3 origin = mesh.Position(cell[0]);
        SectionClipper clipper(mesh, cutters[pairs[i].cutter], origin, UpwardAxisOf(mesh, cell));
        if (HeightsOf(clipper, cell)[0] < 0) {
          ForEachFace(cell, [&](int, const Face& face) { clipper.AddCrossings(face); });
        } else {
          AddBoundaryFaces(mesh, contacts, pairs[i].cell, clipper);
        }
        const SectionMoments moments = clipper.Moments();
        if (moments.size == 0) {
          return Section{};
        }
        const Vec3 centre = moments.first / moments.size;
        const SymmetricEigen spread = EigenOfSymmetric(moments.second / moments.size - Outer(centre, centre));
        return Section{origin + centre,
                       Normalized(clipper.Normal()) * moments.size,
                       {spread.vectors[0] * std::sqrt(2 * Max(spread.values[0], 0.0)),
                        spread.vectors[1] * std::sqrt(2 * Max(spread.values[1], 0.0))}};
      });
}

} // namespace

Buffer<QuadraturePoint> CutCells(DeviceMesh& deviceMesh, const std::vector<Cutter>& hostCutters) {
  if (hostCutters.empty()) {
    return {};
  }
  const Buffer<Cutter> cutterBuffer = Upload(hostCutters);
  const Span<const Cutter> cutters = cutterBuffer.Read();
  const Buffer<CellAndCutter> pairBuffer = FindTouchedCells(deviceMesh, cutters);
  const Span<const CellAndCutter> pairs = pairBuffer.Read();
  const Buffer<Section> sectionBuffer = ClipCutters(deviceMesh, cutters, pairs);
  const Span<const Section> sections = sectionBuffer.Read();
  const MeshView mesh = deviceMesh.UnlinkedView();
  const HighOrderView highOrder = deviceMesh.HighOrder().Read();
  const Revolution body = deviceMesh.Boundaries().revolution;
  const auto pointsOf = GYRE_LAMBDA(Index i, Emit<QuadraturePoint> & emit) {
    const Cell cell = mesh.CellAt(pairs[i].cell);
    const WholeCell whole = highOrder.WholeOf(pairs[i].cell);
    for (int k = 0; k < 4 && SquaredNorm(sections[i].area) > 0; ++k) {
      const Vec3 position = sections[i].centroid + sections[i].axes[k / 2] * (k % 2 == 0 ? 1.0 : -1.0);
      const Vec3 reference =
          whole.element == nullptr ? Vec3{} : InterpolateLinearly<3>(mesh, cell, position, [&](Index p) {
            return ReferenceOf(highOrder.basis, whole, cell, p);
          });
      emit({position, sections[i].area * (SweepAt(body, position) / 4), reference, pairs[i].cell,
            cutters[pairs[i].cutter].surface});
    }
  };
  return Expand<QuadraturePoint>("place points on sections", pairs.Count(), pointsOf).items;
}

} // namespace gyre::GYRE_BACKEND
