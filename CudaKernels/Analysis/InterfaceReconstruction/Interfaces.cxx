#include "Analysis/InterfaceReconstruction/Cuts.h"
#include "Analysis/InterfaceReconstruction/Pieces.h"
#include "Core/Exec/Memory/DeviceResult.h"
#include "Mesh/Cells/Geometry.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// A cell without volume cannot be cut, and goes whole to its largest portion. Boundary cells are not cut
/// either.
void LabelFlatCells(const MeshView& mesh, const MixedCellsView& mixed, Span<Index> labels) {
  ForEach(
      "find flat cells", mixed.cells.Count(), GYRE_LAMBDA(Index i) {
        const Index c = mixed.cells[i];
        const Cell cell = mesh.CellAt(c);
        if (mesh.IsMesh(c) && MeasureGeneralCell(mesh, cell).size > 0) {
          return;
        }
        double largest = 0;
        for (const Portion& portion : mixed.PortionsOf(i)) {
          labels[c] = portion.fraction > largest ? static_cast<Index>(portion.material) : labels[c];
          largest = Max(largest, portion.fraction);
        }
      });
}

/// Emits a cell's faces, with each warped one as its fan.
class FaceLister {
public:
  GYRE_FN FaceLister(const MeshView& mesh, RowMap inputPoint, const Cell& cell, Emit<FaceCorner>& emit)
      : mesh_(mesh), inputPoint_(inputPoint), origin_(VertexMean(mesh, cell, cell.CornerCount())),
        emit_(emit) {
    if (mesh.dimension == 2) {
      const int corners = cell.CornerCount();
      for (int i = 0; i < corners; ++i) {
        Add(cell.Outline(i), i + 1 == corners);
      }
      return;
    }
    const bool isInverted = HandednessOf(mesh, cell) < 0;
    ForEachFace(cell, [&](int f, const Face& face) { AddFace(f, face, isInverted); });
  }

private:
  GYRE_FN void Add(Index point, const Vec3& position, bool endsFace) const {
    emit_({{position[0] - origin_[0], position[1] - origin_[1], position[2] - origin_[2]},
           point,
           endsFace ? 1 : 0});
  }
  GYRE_FN void Add(Index point, bool endsFace) const {
    Add(inputPoint_(point), mesh_.Position(point), endsFace);
  }

  GYRE_FN void AddFace(int f, const Face& face, bool isInverted) const {
    const FaceGeometry geometry = GeometryOfPolygon(mesh_, face);
    const Vec3 centre = VertexMean(mesh_, face, face.size);
    const double flat = 1e-12 * std::fabs(Dot(geometry.area, centre - origin_));
    int left = 0;
    bool isWarped = false;
    for (int i = 0; i < face.size; ++i) {
      left += IsDistinctInLoop(face, face.size, i) ? 1 : 0;
      isWarped =
          isWarped || std::fabs(Dot(geometry.area, mesh_.Position(face[i]) - mesh_.Position(face[0]))) > flat;
    }
    isWarped = isWarped && left > 3;
    for (int k = left < 3 ? face.size : 0; k < face.size; ++k) {
      const int i = isInverted ? face.size - 1 - k : k;
      if (IsDistinctInLoop(face, face.size, i) && isWarped) {
        Add(isInverted ? face[i] : face.Previous(i), false);
        Add(isInverted ? face.Previous(i) : face[i], false);
        Add(-1 - f, centre, true);
      } else if (IsDistinctInLoop(face, face.size, i)) {
        Add(face[i], --left == 0);
      }
    }
  }

  const MeshView& mesh_;
  RowMap inputPoint_;
  Vec3 origin_;
  Emit<FaceCorner>& emit_;
};

CutCells DescribeCutCells(const DeviceMesh& deviceMesh, const MixedCellsView& mixed,
                          const MaterialScan& scan) {
  const MeshView mesh = deviceMesh.UnlinkedView();
  const RowMap inputPoint = deviceMesh.InputRows(Location::Points);
  const Buffer<double> origins = Tabulate<double>(
      "find cells' origins", CheckedIndex(3.0 * mixed.cells.Count(), "pieces"), GYRE_LAMBDA(Index i) {
        const Cell cell = mesh.CellAt(mixed.cells[i / 3]);
        return mixed.labels[mixed.cells[i / 3]] == MaterialScan::kMixed
                   ? VertexMean(mesh, cell, cell.CornerCount())[i % 3]
                   : 0;
      });
  const Lists<FaceCorner> corners = Expand<FaceCorner>(
      "list cut cells' faces", mixed.cells.Count(), GYRE_LAMBDA(Index i, Emit<FaceCorner> & emit) {
        if (mixed.labels[mixed.cells[i]] == MaterialScan::kMixed) {
          FaceLister(mesh, inputPoint, mesh.CellAt(mixed.cells[i]), emit);
        }
      });
  return {mesh.dimension, scan, Download(origins), Download(corners.offsets), Download(corners.items)};
}

/// The first rows of a result whose others the host has filled.
DeviceResult HeadOf(HostArray array, std::size_t rows) {
  array.rows = array ? rows : 0;
  return DeviceResult(std::move(array));
}

GYRE_FN bool IsInverted(const MeshView& mesh, const Cell& cell) {
  if (cell.shape != Shape::Tetrahedron) {
    return HandednessOf(mesh, cell) < 0;
  }
  const auto edge = [&](int k) { return mesh.Position(cell[k]) - mesh.Position(cell[0]); };
  return Dot(Cross(edge(1), edge(2)), edge(3)) < 0;
}

/// Reorders a solid's ids, so that its volume changes sign.
GYRE_FN void ReverseOrientation(Shape shape, Span<std::int64_t> corners, Span<std::int64_t> faceStream) {
  if (shape == Shape::Polyhedron) {
    for (Index size = 1; size < faceStream.Count(); size += 1 + static_cast<Index>(faceStream[size])) {
      for (Index a = size + 1, b = size + static_cast<Index>(faceStream[size]); a < b; ++a, --b) {
        Swap(faceStream[a], faceStream[b]);
      }
    }
  } else if (shape == Shape::Tetrahedron || shape == Shape::Pyramid) {
    Swap(corners[0], corners[2]);
  } else {
    for (Index k = 0; k < corners.Count() / 2; ++k) {
      Swap(corners[k], corners[k + corners.Count() / 2]);
    }
  }
}

/// The mesh's pure cells. They pass whole to the output, where, like the pieces, none is inverted.
class UncutCells {
public:
  /// `ownCell` leads from the input's cells to the mesh's.
  UncutCells(const DeviceMesh& mesh, RowMap ownCell, Span<const Index> labels)
      : mesh_(mesh), labels_(labels) {
    Count(ownCell);
  }

  const GridSize& Size() const { return size_; }

  void Count(RowMap ownCell) {
    const MeshView mesh = mesh_.UnlinkedView();
    const Span<const Index> labels = labels_;
    cells_ = Select(
        "list uncut cells", mesh.cellCount, GYRE_LAMBDA(Index row) {
          const Index c = ownCell(row);
          return mesh.IsMesh(c) && labels[c] != MaterialScan::kMixed;
        });
    Rename(cells_.Write(), ownCell);
    const Span<const Index> cells = cells_.Read();
    const auto faceEntries = GYRE_LAMBDA(Index i) {
      return mesh.CellAt(cells[i]).shape == Shape::Polyhedron ? mesh.polyhedronFaces[cells[i]].Count() : 0;
    };
    Index ids = 0;
    Index entries = 0;
    offsets_ = OffsetsFromCounts(
        "count uncut cells' points", cells.Count(),
        GYRE_LAMBDA(Index i) { return mesh.CellAt(cells[i]).CornerCount(); }, ids);
    faceStarts_ = OffsetsFromCounts("count uncut cells' faces", cells.Count(), faceEntries, entries);
    size_ = {static_cast<std::size_t>(mesh.pointCount), cells.Size(), static_cast<std::size_t>(ids),
             static_cast<std::size_t>(entries)};
  }

  void Write(const HostGrid& grid, const CellLabels& labelArrays) const {
    DeviceResult results[] = {
        HeadOf(grid.points, size_.points),          HeadOf(grid.shapes, size_.cells),
        HeadOf(grid.offsets, size_.cells + 1),      HeadOf(grid.connectivity, size_.connectivity),
        HeadOf(grid.faceStarts, size_.cells),       HeadOf(grid.faceStream, size_.faceStream),
        HeadOf(labelArrays.materials, size_.cells), HeadOf(labelArrays.origins, size_.cells)};
    const RowMap inputPoint = mesh_.InputRows(Location::Points);
    const RowMap inputCell = mesh_.InputRows(Location::Cells);
    const RealRows points = results[0].Reals().Through(inputPoint);
    const Span<Shape> shapes = results[1].Write<Shape>();
    const Span<std::int64_t> offsets = results[2].Write<std::int64_t>();
    const Span<std::int64_t> connectivity = results[3].Write<std::int64_t>();
    const Span<std::int64_t> faceStarts = results[4].Write<std::int64_t>();
    const Span<std::int64_t> faceStream = results[5].Write<std::int64_t>();
    const Span<Index> materials = results[6].Write<Index>();
    const Span<std::int64_t> origins = results[7].Write<std::int64_t>();
    const MeshView mesh = mesh_.UnlinkedView();
    const Span<const Index> labels = labels_;
    const Span<const Index> cells = cells_.Read();
    const Span<const Index> idStarts = offsets_.Read();
    const Span<const Index> entryStarts = faceStarts_.Read();
    ForEach(
        "write points", mesh.pointCount, GYRE_LAMBDA(Index p) {
          const Vec3 position = mesh.Position(p);
          for (int axis = 0; axis < 3; ++axis) {
            points.Set(p, axis, position[axis]);
          }
        });
    // This is a pass of its own, since the next one reads a renumbered mesh in scattered order.
    const Buffer<std::uint8_t> invertedBuffer = Tabulate<std::uint8_t>(
        "find inverted cells", mesh.cellCount, GYRE_LAMBDA(Index c) {
          return mesh.dimension == 3 && mesh.IsMesh(c) && IsInverted(mesh, mesh.CellAt(c));
        });
    const Span<const std::uint8_t> isInverted = invertedBuffer.Read();
    const RowMap ahead{inputCell.IsIdentity() ? Span<const Index>() : cells};
    ForEach(
        "write uncut cells", offsets.Count(), GYRE_LAMBDA(Index i) {
          ahead.Prefetch(labels.Data(), sizeof(Index), i);
          ahead.Prefetch(inputCell.rows.Data(), sizeof(Index), i);
          ahead.Prefetch(mesh.connectivity.Data(), sizeof(Index) * mesh.uniformSize, i);
          offsets[i] = idStarts[i];
          if (i == cells.Count()) {
            return;
          }
          const Cell cell = mesh.CellAt(cells[i]);
          shapes[i] = cell.shape;
          materials[i] = labels[cells[i]];
          origins[i] = inputCell(cells[i]);
          for (int k = 0; k < cell.CornerCount(); ++k) {
            connectivity[idStarts[i] + k] = inputPoint(cell[k]);
          }
          const Span<std::int64_t> faces =
              faceStream.Slice(entryStarts[i], entryStarts[i + 1] - entryStarts[i]);
          for (Index k = 0; k < faces.Count(); ++k) {
            faces[k] = mesh.polyhedronFaces[cells[i]][k];
          }
          ForEachStreamId(faces, [&](std::int64_t& id) { id = inputPoint(static_cast<Index>(id)); });
          if (isInverted[cells[i]] != 0) {
            ReverseOrientation(cell.shape, connectivity.Slice(idStarts[i], cell.CornerCount()), faces);
          }
          if (!faceStarts.Empty()) {
            faceStarts[i] = cell.shape == Shape::Polyhedron ? entryStarts[i] : kNone;
          }
        });
    for (DeviceResult& result : results) {
      result.Deliver();
    }
  }

private:
  const DeviceMesh& mesh_;
  Span<const Index> labels_;
  Buffer<Index> cells_;
  Buffer<Index> offsets_;
  Buffer<Index> faceStarts_;
  GridSize size_;
};

Reconstruction Compute(DeviceMesh& deviceMesh, const std::vector<MaterialField>& fields,
                       const ReconstructionOptions& options) {
  const MeshView mesh = deviceMesh.UnlinkedView();
  MaterialScan scan = ScanMaterials(fields, options);
  Buffer<Index> labels = Upload(scan.labels);
  Buffer<Index> cells = Upload(scan.mixedCells);
  Permute(labels, deviceMesh.InputRows(Location::Cells));
  const Buffer<Index> ownCells = InverseOf(deviceMesh.InputRows(Location::Cells));
  const RowMap ownCell{ownCells.Read()};
  Rename(cells.Write(), ownCell);
  const Buffer<Index> offsets = Upload(scan.offsets);
  Buffer<Portion> portions = Upload(scan.portions);
  const MixedCellsView mixed{labels.Read(), cells.Read(), offsets.Read(), portions.Write()};
  LabelFlatCells(mesh, mixed, labels.Write());
  const bool areMisplaced =
      options.method == ReconstructionMethod::MomentOfFluid && AreCentroidsMisplaced(mesh, mixed);
  FindCuts(deviceMesh, mixed, scan.materials, areMisplaced ? ReconstructionMethod::Youngs : options.method);
  scan.portions = Download(portions);
  const UncutCells uncut(deviceMesh, ownCell, labels.Read());
  Reconstruction result =
      BuildPieces(DescribeCutCells(deviceMesh, mixed, scan), uncut.Size(), options.resultType);
  uncut.Write(result.pieces, result.ofPieces);
  result.hasMisplacedCentroids = areMisplaced;
  return result;
}

} // namespace
} // namespace gyre::GYRE_BACKEND

template <>
gyre::Reconstruction
gyre::ReconstructOn<gyre::GYRE_BACKEND::kThisDevice>(Mesh& mesh, const std::vector<MaterialField>& fields,
                                                     const ReconstructionOptions& options) {
  return GYRE_BACKEND::Compute(GYRE_BACKEND::DeviceMesh::From(mesh), fields, options);
}
