#include "Analysis/InterfaceReconstruction/CellCutter.h"
#include "Core/Exec/Launch/HostThreads.h"
#include "Core/Exec/Memory/DeviceResult.h"

namespace gyre::on_cpu {
namespace {

constexpr std::size_t kCellsPerChunk = 512;

/// Some cells of an output. A point id below 0 is ~k for the k-th of their own points.
struct Fragment {
  std::vector<Vec3> points;
  std::vector<Index> sizes;
  std::vector<Index> connectivity;
  std::vector<Shape> shapes;
  /// Where each polyhedron starts in the stream; kNone for other cells.
  std::vector<Index> faceStarts;
  std::vector<Index> faceStream;
  std::vector<Index> materials;
  std::vector<Index> origins;
  std::vector<Vec3> normals;
  /// Where the fragment starts in each array of the output.
  GridSize start;
};

/// ParaView's filters are far faster on tetrahedra, wedges and hexahedra than on polyhedra. Where the faces
/// make one of those, this gives its corners in VTK's order.
Shape FindStandardShape(const CellCutter::Faces& faces, std::vector<Index>& corners) {
  int triangles = 0;
  int quads = 0;
  int others = 0;
  corners.clear();
  CellCutter::ForEachFace(faces, [&](const Index* ids, Index size) {
    ++(size == 3 ? triangles : (size == 4 ? quads : others));
    if (corners.empty() || size < static_cast<Index>(corners.size())) {
      corners.assign(ids, ids + size);
    }
  });
  const bool isWedge = triangles == 2 && quads == 3;
  const bool isTetrahedron = triangles == 4 && quads == 0;
  if (others > 0 || !(isWedge || isTetrahedron || (triangles == 0 && quads == 6))) {
    return Shape::Polyhedron;
  }
  if (!isWedge) {
    std::reverse(corners.begin(), corners.end());
  }
  const auto base = static_cast<std::ptrdiff_t>(corners.size());
  corners.resize(2 * base, kNone);
  CellCutter::ForEachFace(faces, [&](const Index* ids, Index size) {
    const auto placeOf = [&](Index v) {
      return std::find(corners.begin(), corners.begin() + base, v) - corners.begin();
    };
    for (Index i = 0; i < size; ++i) {
      if (const Index next = ids[(i + 1) % size]; placeOf(ids[i]) < base && placeOf(next) == base) {
        corners[base + placeOf(ids[i])] = next;
      }
    }
  });
  corners.resize(isTetrahedron ? 4 : 2 * base);
  const bool isWhole = std::all_of(corners.begin(), corners.end(), [&](Index v) {
    return v != kNone && std::count(corners.begin(), corners.end(), v) == 1;
  });
  if (!isWhole) {
    return Shape::Polyhedron;
  }
  return isTetrahedron ? Shape::Tetrahedron : (isWedge ? Shape::Wedge : Shape::Hexahedron);
}

/// Cuts cells, and adds their pieces and interfaces to two fragments.
class FragmentWriter {
public:
  FragmentWriter(const CutCells& cells, Fragment& pieces, Fragment& interfaces)
      : cells_(cells), pieces_(pieces), interfaces_(interfaces) {}

  void AddCell(std::size_t i) {
    const Index cornerCount = cells_.cornerOffsets[i + 1] - cells_.cornerOffsets[i];
    if (cornerCount == 0) {
      return;
    }
    const MaterialScan& scan = cells_.scan;
    cell_ = scan.mixedCells[i];
    origin_ = {cells_.origins[3 * i], cells_.origins[3 * i + 1], cells_.origins[3 * i + 2]};
    cutter_.Start(cells_.dimension, &cells_.corners[cells_.cornerOffsets[i]], cornerCount);
    pointOfVertex_.clear();
    const Portion* last = &scan.portions[scan.offsets[i + 1] - 1];
    for (const Portion* portion = &scan.portions[scan.offsets[i]]; portion < last; ++portion) {
      const Vec3 normal{portion->centroidOrNormal[0], portion->centroidOrNormal[1],
                        portion->centroidOrNormal[2]};
      cutter_.CutOff({normal, portion->offset});
      AddPiece(cutter_.Piece(), *portion);
      AddInterfaces(*portion, normal);
    }
    AddPiece(cutter_.Rest(), *last);
  }

private:
  Index AddPoint(Fragment& fragment, Index vertex) const {
    fragment.points.push_back(origin_ + cutter_.Vertices()[vertex].position);
    return ~static_cast<Index>(fragment.points.size() - 1);
  }

  void EndCell(Fragment& fragment, Shape shape, std::size_t firstId, const Portion& portion) const {
    fragment.shapes.push_back(shape);
    fragment.faceStarts.resize(fragment.shapes.size(), kNone);
    fragment.sizes.push_back(static_cast<Index>(fragment.connectivity.size() - firstId));
    fragment.materials.push_back(static_cast<Index>(portion.material));
    fragment.origins.push_back(cell_);
  }

  void AddPiece(const CellCutter::Faces& faces, const Portion& portion) {
    if (faces.empty()) {
      return;
    }
    for (auto v = static_cast<Index>(pointOfVertex_.size());
         v < static_cast<Index>(cutter_.Vertices().size()); ++v) {
      const Index point = cutter_.Vertices()[v].point;
      pointOfVertex_.push_back(point >= 0 ? point : AddPoint(pieces_, v));
    }
    std::vector<Index>& listed = pieces_.connectivity;
    std::vector<Index>& stream = pieces_.faceStream;
    const std::size_t firstId = listed.size();
    const bool isSolid = cells_.dimension == 3;
    if (const Shape standard = isSolid ? FindStandardShape(faces, corners_) : Shape::Polyhedron;
        standard != Shape::Polyhedron) {
      std::transform(corners_.begin(), corners_.end(), std::back_inserter(listed),
                     [&](Index v) { return pointOfVertex_[v]; });
      EndCell(pieces_, standard, firstId, portion);
      return;
    }
    if (isSolid) {
      pieces_.faceStarts.push_back(static_cast<Index>(stream.size()));
      stream.push_back(0);
    }
    isListed_.assign(pointOfVertex_.size(), false);
    CellCutter::ForEachFace(faces, [&](const Index* ids, Index size) {
      if (isSolid) {
        ++stream[pieces_.faceStarts.back()];
        stream.push_back(size);
        std::transform(ids, ids + size, std::back_inserter(stream),
                       [&](Index v) { return pointOfVertex_[v]; });
      }
      for (const Index* v = ids; v < ids + size; ++v) {
        if (!isListed_[*v]) {
          listed.push_back(pointOfVertex_[*v]);
        }
        isListed_[*v] = isSolid;
      }
    });
    EndCell(pieces_, isSolid ? Shape::Polyhedron : Shape::Polygon, firstId, portion);
  }

  void AddInterfaces(const Portion& portion, const Vec3& normal) {
    CellCutter::ForEachFace(cutter_.Caps(), [&](const Index* ids, Index size) {
      const std::size_t firstId = interfaces_.connectivity.size();
      std::transform(ids, ids + size, std::back_inserter(interfaces_.connectivity),
                     [&](Index v) { return AddPoint(interfaces_, v); });
      interfaces_.normals.push_back(normal);
      EndCell(interfaces_, size > 2 ? Shape::Polygon : Shape::Segment, firstId, portion);
    });
  }

  const CutCells& cells_;
  Fragment& pieces_;
  Fragment& interfaces_;
  CellCutter cutter_;
  Index cell_ = kNone;
  Vec3 origin_{};
  std::vector<Index> pointOfVertex_;
  std::vector<bool> isListed_;
  std::vector<Index> corners_;
};

void WriteVectors(const std::vector<Vec3>& vectors, const HostArray& array, std::size_t firstRow) {
  const RealRows rows(array.memory.get(), array.type, 3);
  for (std::size_t i = 0; i < vectors.size(); ++i) {
    for (int axis = 0; axis < 3; ++axis) {
      rows.Set(firstRow + i, axis, vectors[i][axis]);
    }
  }
}

void WriteFragment(const Fragment& fragment, const HostGrid& grid, const CellLabels& labels) {
  const GridSize& start = fragment.start;
  // The stream's counts are never negative, so they pass unchanged.
  const auto place = [&](Index id) { return id >= 0 ? id : static_cast<std::int64_t>(start.points) + ~id; };
  WriteVectors(fragment.points, grid.points, start.points);
  std::transform(fragment.connectivity.begin(), fragment.connectivity.end(),
                 grid.connectivity.Values<std::int64_t>() + start.connectivity, place);
  std::transform(fragment.faceStream.begin(), fragment.faceStream.end(),
                 grid.faceStream.Values<std::int64_t>() + start.faceStream, place);
  auto end = static_cast<std::int64_t>(start.connectivity);
  for (std::size_t i = 0, row = start.cells; i < fragment.sizes.size(); ++i, ++row) {
    grid.shapes.Values<Shape>()[row] = fragment.shapes[i];
    grid.offsets.Values<std::int64_t>()[row + 1] = end += fragment.sizes[i];
    if (grid.faceStarts) {
      grid.faceStarts.Values<std::int64_t>()[row] =
          fragment.faceStarts[i] == kNone
              ? kNone
              : static_cast<std::int64_t>(start.faceStream) + fragment.faceStarts[i];
    }
    labels.materials.Values<Index>()[row] = fragment.materials[i];
    labels.origins.Values<std::int64_t>()[row] = fragment.origins[i];
  }
}

/// Allocates a grid, and writes the fragments into it after the space that `size` reserves for other cells.
void Join(std::vector<Fragment>& fragments, GridSize size, ScalarType type, HostGrid& grid,
          CellLabels& labels) {
  for (Fragment& fragment : fragments) {
    fragment.start = size;
    size.points += fragment.points.size();
    size.cells += fragment.sizes.size();
    size.connectivity += fragment.connectivity.size();
    size.faceStream += fragment.faceStream.size();
  }
  Run& run = Run::Current();
  const auto ids = [&](std::size_t rows) { return run.AllocateResult(rows, 1, ScalarType::Int64); };
  grid = {run.AllocateResult(size.points, 3, type),
          run.AllocateResult(size.cells, 1, ScalarType::UInt8),
          ids(size.cells + 1),
          ids(size.connectivity),
          size.faceStream > 0 ? ids(size.cells) : HostArray(),
          size.faceStream > 0 ? ids(size.faceStream) : HostArray()};
  labels = {run.AllocateResult(size.cells, 1, ScalarType::Int32), ids(size.cells)};
  grid.offsets.Values<std::int64_t>()[0] = 0;
  RunTasks(fragments.size(), [&](std::size_t i) { WriteFragment(fragments[i], grid, labels); });
}

} // namespace
} // namespace gyre::on_cpu

gyre::Reconstruction gyre::BuildPieces(const CutCells& cells, const GridSize& uncut, ScalarType type) {
  using namespace on_cpu;
  const ProfiledStep step("build pieces");
  const std::size_t count = cells.scan.mixedCells.size();
  std::vector<Fragment> pieces(DivideRoundingUp(count, kCellsPerChunk));
  std::vector<Fragment> interfaces(pieces.size());
  RunChunks(count, kCellsPerChunk, [&](std::size_t first, std::size_t last) {
    FragmentWriter writer(cells, pieces[first / kCellsPerChunk], interfaces[first / kCellsPerChunk]);
    for (std::size_t i = first; i < last; ++i) {
      writer.AddCell(i);
    }
  });
  Reconstruction result;

  Join(pieces, uncut, type, result.pieces, result.ofPieces);
  Join(interfaces, {}, type, result.interfaces, result.ofInterfaces);
  result.normals = Run::Current().AllocateResult(result.interfaces.shapes.rows, 3, type);
  for (const Fragment& fragment : interfaces) {
    WriteVectors(fragment.normals, result.normals, fragment.start.cells);
  }
  return result;
}
