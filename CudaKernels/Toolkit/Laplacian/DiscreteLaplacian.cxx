#include "Toolkit/Laplacian/DiscreteLaplacian.h"

#include "Core/Math/SymmetricEigen.h"
#include "Toolkit/Laplacian/Assembly/Collapse.h"

namespace gyre::GYRE_BACKEND {
namespace {

Buffer<Index> PlaceCellsBehindContacts(const Contacts& contacts, const LiveMesh& live, bool isCoupled,
                                       Halo& cells) {
  const int rank = Ranks().Rank();
  const auto addressOf = GYRE_LAMBDA(Index c) {
    return live.IsLive(c) ? Address{rank, c} : Address{};
  };
  Buffer<Address> addressBuffer = contacts.across.Fetch<Address>("find cells behind seams", addressOf);
  const Span<Address> addresses = addressBuffer.Write();
  ForEach(
      "close boundaries", addresses.Count(), GYRE_LAMBDA(Index i) {
        const Contact& contact = live.contacts.all[i];
        if (contact.isBoundary || (!isCoupled && contact.coupling != kNone)) {
          addresses[i] = {};
        }
      });
  return cells.LocalIndicesOf(addressBuffer.Read());
}

void MeasureBox(DiscreteLaplacian& laplacian) {
  const TensorGridView box = laplacian.Read().box;
  laplacian.volumes = Tabulate<double>(
      "size nodes", CountOf(box.size), GYRE_LAMBDA(Index i) { return box.VolumeAt(Unflatten(i, box.size)); });
}

Buffer<std::uint8_t> MarkNodes(const DiscreteLaplacian& laplacian, const LiveMesh& live) {
  const Span<const double> volumes = laplacian.volumes.Read();
  const bool onPoints = laplacian.location == Location::Points;
  return laplacian.layout.Tabulate<std::uint8_t>(
      "mark nodes", GYRE_LAMBDA(Index i) { return onPoints ? volumes[i] != 0 : live.IsNode(i); });
}

Index CountNodes(const DiscreteLaplacian& laplacian) {
  const Span<const std::uint8_t> present = laplacian.present.Read();
  return CountIf(
      "count nodes", laplacian.layout.Owned(), GYRE_LAMBDA(Index i) { return present[i] != 0; });
}

/// Counts the links whose other end has no link back, as where three cells share a face.
Index CountOneWayLinks(const DiscreteLaplacian& laplacian) {
  const CsrView links = laplacian.conductances.Read();
  const auto countFrom = GYRE_LAMBDA(Index i) {
    Index count = 0;
    links.ForEachInRow(i, [&](Index other, double) {
      bool leadsBack = other >= links.Rows();
      if (!leadsBack) {
        links.ForEachInRow(other, [&](Index back, double) { leadsBack = leadsBack || back == i; });
      }
      count += leadsBack ? 0 : 1;
    });
    return count;
  };
  return Reduce<Index>("count one-way links", links.Rows(), 0, countFrom, Plus());
}

/// The one direction that all normals have, with its largest component positive; or zero.
GYRE_FN Vec3 CommonNormal(const Mat3& moments) {
  constexpr double kLargestSquaredAngle = 1e-6;
  const SymmetricEigen eigen = EigenOfSymmetric(moments);
  if (!(eigen.values[1] < kLargestSquaredAngle * eigen.values[0])) {
    return {};
  }
  const Vec3 normal = eigen.vectors[0];
  const double largest = MaxAbs(normal) * (1 - 1e-6);
  const double leading =
      std::fabs(normal[2]) > largest ? normal[2] : (std::fabs(normal[1]) > largest ? normal[1] : normal[0]);
  return normal * std::copysign(1.0, leading);
}

Vec3 FindPlaneNormal(const MeshView& mesh, const SheetView& layer) {
  const auto momentsOf = GYRE_LAMBDA(Index c) {
    if (!mesh.IsMesh(c)) {
      return Mat3{};
    }
    const Cell cell = mesh.CellAt(c);
    return mesh.dimension == 2 ? NormalProjector(mesh, cell) * MeasureCell(mesh, cell).size
                               : Outer(layer.normals[cell[0]], layer.normals[cell[0]]);
  };
  const Mat3 moments = Ranks().Sum(Reduce("sum normals", mesh.cellCount, Mat3{}, momentsOf, Plus()));
  return DownloadOne(Tabulate<Vec3>(
      "find the plane", 1, GYRE_LAMBDA(Index) { return CommonNormal(moments); }));
}

/// Sets isSkew and isSkewBeyondRounding. An orthogonal mesh drops its correction vectors, and its matrix is
/// then the whole operator.
void FindNonOrthogonality(DiscreteLaplacian& laplacian) {
  const LaplacianView view = laplacian.Read();
  const auto gradeAt = GYRE_LAMBDA(Index i) {
    int grade = 0;
    const auto note = [&](const Vec3& skew, const Vec3& area) {
      const double squared = SquaredNorm(skew);
      grade |= (squared > 1e-22 * SquaredNorm(area) ? 1 : 0) | (squared > 1e-4 * SquaredNorm(area) ? 2 : 0);
    };
    view.ForEachLink(i, [&](const NodeLink& link) { note(link.skew, link.Area()); });
    view.ForEachBoundaryFace(i, [&](Index, const BoundaryFace& face) { note(face.Skew(), face.area); });
    return grade;
  };
  const int worst =
      Ranks().Max(Reduce("find non-orthogonal faces", laplacian.layout.Owned(), 0, gradeAt, Maximum()));
  laplacian.isSkew = worst > 0;
  laplacian.isSkewBeyondRounding = worst > 1;
  if (!laplacian.isSkew) {
    laplacian.skews = {};
  }
}

/// Whether many cells have two faces that are over 81 degrees from orthogonal. A few slivers do no harm, but
/// a layer of such cells makes the corrected scheme unstable.
bool IsTooNonOrthogonal(const DiscreteLaplacian& laplacian) {
  constexpr double kObliqueCosine = 0.15;
  constexpr double kMaxShare = 0.02;
  const LaplacianView view = laplacian.Read();
  const auto countsAt = GYRE_LAMBDA(Index i) {
    double links = 0;
    double oblique = 0;
    view.ForEachLink(i, [&](const NodeLink& link) {
      links += 1;
      oblique +=
          Dot(link.Area(), link.offset) < kObliqueCosine * Norm(link.Area()) * Norm(link.offset) ? 1 : 0;
    });
    return Vec<2>{links > 0 ? 1.0 : 0.0, oblique >= 2 ? 1.0 : 0.0};
  };
  const auto counts = laplacian.layout.Sum<Vec<2>>("count oblique faces", countsAt);
  return counts[1] > kMaxShare * counts[0];
}

Buffer<std::uint8_t> MarkLiveFaces(const Mortars& mortars, const LiveMesh& live) {
  return mortars.cells.Fetch<std::uint8_t>(
      "find nodes behind mortars", GYRE_LAMBDA(Index c) { return live.IsNode(c); });
}

} // namespace

DiscreteLaplacian BuildLaplacian(DeviceMesh& mesh, Location location, Buffer<std::uint8_t> liveCells,
                                 bool isCoupled) {
  const MeshView view = mesh.View();
  const bool onPoints = location == Location::Points;
  DiscreteLaplacian laplacian{location, view.dimension, std::move(liveCells),
                              Halo(onPoints ? view.pointCount : view.cellCount),
                              TensorGrid::Of(mesh, location)};
  laplacian.isCoupled = isCoupled;
  LiveMesh live{view,
                laplacian.liveCells.Read(),
                onPoints ? AdjacencyView() : mesh.Derived<Adjacency>().Read(),
                mesh.FaceContacts().Read(),
                {}};
  Halo cells(view.cellCount);
  const Buffer<Index> behindContacts =
      PlaceCellsBehindContacts(mesh.FaceContacts(), live, isCoupled, onPoints ? cells : laplacian.layout);
  live.behindContacts = behindContacts.Read();
  const PointClusters clusters =
      onPoints ? ClusterPoints(live, mesh.Groups().groupOfPoint.Read()) : PointClusters();
  const Buffer<std::uint8_t> passThrough =
      onPoints ? Buffer<std::uint8_t>() : MarkPassThroughCells(live, mesh.Derived<CellMeasures>().Read());
  live.passThrough = passThrough.Read();
  live.rootOfPoint = clusters.rootOfPoint.Read();
  live.clusters = clusters.members.Read();
  live.body = mesh.Boundaries().revolution;
  if (laplacian.box) {
    MeasureBox(laplacian);
  } else {
    (onPoints ? LinkPoints : LinkCells)(mesh, live, laplacian);
  }
  if (onPoints && isCoupled && mesh.Images().exist) {
    CouplePoints(mesh, laplacian);
  }
  const Index oneWayLinks = onPoints || laplacian.box ? 0 : CountOneWayLinks(laplacian);
  const bool hasMortars = mesh.FaceMortars().exist && !laplacian.box;
  const Buffer<std::uint8_t> liveFaces =
      hasMortars ? MarkLiveFaces(mesh.FaceMortars(), live) : Buffer<std::uint8_t>();
  if (hasMortars) {
    live.mortars = mesh.FaceMortars().Read();
    live.isFaceLive = liveFaces.Read();
    live.isCoupled = isCoupled;
    LinkAcrossMortars(mesh, live, laplacian);
    laplacian.isSkew = laplacian.isSkewBeyondRounding = true;
  }
  laplacian.present = MarkNodes(laplacian, live);
  laplacian.isEmpty = !Ranks().Any(CountNodes(laplacian) > 0);

  const Sheet none;
  const Sheet& layer = view.dimension == 3 ? SheetOf(mesh) : none;
  FindBoundary(mesh, live, layer.Read(), laplacian);
  if (view.dimension == 2 || layer.exists) {
    laplacian.planeNormal = FindPlaneNormal(view, layer.Read());
  }
  if (!onPoints && !laplacian.box) {
    FindNonOrthogonality(laplacian);
    laplacian.unpairedFaces = Ranks().Sum(laplacian.unpairedFaces + oneWayLinks);
    laplacian.isTooNonOrthogonal = laplacian.isSkew && view.dimension > 1 && IsTooNonOrthogonal(laplacian);
  }
  return laplacian;
}

} // namespace gyre::GYRE_BACKEND
