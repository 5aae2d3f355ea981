#include "Mesh/Topology/Sheet.h"

#include "Core/Math/SymmetricEigen.h"
#include "Mesh/Fields/PointSums.h"
#include "Mesh/Topology/Thickness.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// A mesh is one layer where more than this fraction of its cells are thin. Not all need be: a channel one
/// cell wide has no single thin direction.
constexpr double kThinShare = 0.9;
constexpr Index kSampledCells = 64;

/// The sum of the centres of the cells around a point, with their number as a fourth component.
struct CentresAround {
  MeshView mesh;

  GYRE_FN Vec<4> operator()(Index p) const {
    Vec<4> sum{};
    mesh.ForEachCellAround(p, [&](Index c) {
      const Cell cell = mesh.CellAt(c);
      const Vec3 centre = VertexMean(mesh, cell, cell.CornerCount());
      sum += {centre[0], centre[1], centre[2], 1};
    });
    return sum;
  }
};

struct MeanCentre {
  PointSumsView<Vec<4>, CentresAround> sums;

  GYRE_FN Vec3 operator()(Index p) const {
    const Vec<4> sum = sums(p);
    return Vec3{sum[0], sum[1], sum[2]} / sum[3];
  }
};

/// Whether a small sample of the cells has no thin one. That decides nearly every 3D mesh at almost no cost.
bool SampleIsSolid(const MeshView& mesh, const PointGroups& groups) {
  const Index stride = std::max(mesh.cellCount / kSampledCells, 1);
  const auto sample = GYRE_LAMBDA(Index i, Emit<Index> & emit) {
    if (mesh.IsMesh(i * stride)) {
      emit(i * stride);
    }
  };
  const Buffer<Index> cellBuffer = Expand<Index>("sample cells", mesh.cellCount / stride, sample).items;
  const Span<const Index> cells = cellBuffer.Read();
  const PointGroups nearby = GroupsOfCells(mesh, groups, cells);
  const auto sums = SumAroundPoints<Vec<4>>("centres around points", nearby, CentresAround{mesh});
  const MeanCentre meanAt{sums.Read()};
  const auto isThin = GYRE_LAMBDA(Index i) {
    return SquaredNorm(FindThinDirection(mesh, mesh.CellAt(cells[i]), meanAt)) > 0;
  };
  const bool hasThin = Ranks().Any(CountIf("sample thickness", cells.Count(), isThin) > 0);
  return !hasThin && Ranks().Sum(cells.Count()) >= kSampledCells / 4;
}

Buffer<Index> PairPoints(const MeshView& mesh, const MeanCentre& meanAt) {
  return Tabulate<Index>(
      "pair points", mesh.pointCount, GYRE_LAMBDA(Index p) {
        const Index c = mesh.FirstCellAround(p);
        const Partners partners = c == kNone ? Partners{} : FindPartners(mesh, mesh.CellAt(c), p, meanAt);
        return partners.count == 1 ? partners.last : p;
      });
}

/// Tests whether a 3D mesh is one cell thick, and if so fills in the sheet's partners. Returns each cell's
/// thin direction.
Buffer<Vec3> FindLayer(const DeviceMesh& deviceMesh, Sheet& sheet) {
  const MeshView mesh = deviceMesh.View();
  if (SampleIsSolid(mesh, deviceMesh.Groups())) {
    return {};
  }
  auto sums = SumAroundPoints<Vec<4>>("centres around points", deviceMesh.Groups(), CentresAround{mesh});
  sums.Store(mesh.pointCount);
  const MeanCentre meanAt{sums.Read()};
  Buffer<Vec3> directionBuffer = Tabulate<Vec3>(
      "find thin directions", mesh.cellCount, GYRE_LAMBDA(Index c) {
        return mesh.IsMesh(c) ? FindThinDirection(mesh, mesh.CellAt(c), meanAt) : Vec3{};
      });
  const Span<const Vec3> directions = directionBuffer.Read();
  const auto vote = GYRE_LAMBDA(Index c) {
    return Vec<2>{mesh.IsMesh(c) ? 1.0 : 0.0, SquaredNorm(directions[c]) > 0 ? 1.0 : 0.0};
  };
  const Vec<2> votes = Ranks().Sum(Reduce("count thin cells", mesh.cellCount, Vec<2>{}, vote, Plus()));
  sheet.exists = votes[1] > kThinShare * votes[0];
  if (sheet.exists) {
    sheet.partners = PairPoints(mesh, meanAt);
  }
  return directionBuffer;
}

/// The cells' normals, scaled so that n n^T is weighted by area. A slice through nodes has slivers whose
/// normals are round-off.
Buffer<Vec3> SurfaceNormals(const MeshView& mesh) {
  return Tabulate<Vec3>(
      "find cell normals", mesh.cellCount, GYRE_LAMBDA(Index c) {
        const Cell cell = mesh.CellAt(c);
        return mesh.IsMesh(c) ? CellAxis(mesh, cell) * std::sqrt(MeasureCell(mesh, cell).size) : Vec3{};
      });
}

/// The normal at each point, as the dominant eigenvector of the sum of n n^T around it. Unlike a sum of n,
/// that does not depend on the cells' windings.
Buffer<Vec3> NormalsAtPoints(const DeviceMesh& deviceMesh, Span<const Vec3> ofCells) {
  const MeshView mesh = deviceMesh.View();
  const auto sumAround = GYRE_LAMBDA(Index p) {
    Mat3 sum{};
    mesh.ForEachCellAround(p, [&](Index c) { sum += Outer(ofCells[c], ofCells[c]); });
    return sum;
  };
  const auto sums = SumAroundPoints<Mat3>("sum normals on seams", deviceMesh.Groups(), sumAround);
  const auto sumAt = sums.Read();
  return Tabulate<Vec3>(
      "find point normals", mesh.pointCount, GYRE_LAMBDA(Index p) {
        const Mat3 sum = sumAt(p);
        return Trace(sum) > 0 ? EigenOfSymmetric(sum).vectors[0] : Vec3{};
      });
}

Sheet FindSheet(DeviceMesh& mesh) {
  Sheet sheet;
  sheet.exists = mesh.Dimension() == 2;
  const Buffer<Vec3> ofCells = sheet.exists ? SurfaceNormals(mesh.View()) : FindLayer(mesh, sheet);
  if (sheet.exists) {
    sheet.normals = NormalsAtPoints(mesh, ofCells.Read());
  }
  return sheet;
}

} // namespace

const Sheet& SheetOf(DeviceMesh& mesh) {
  return mesh.DerivedOnAllRanks(FindSheet);
}

} // namespace gyre::GYRE_BACKEND
