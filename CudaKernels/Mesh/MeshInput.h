#pragma once

#include "Core/Exec/Dispatch.h"
#include "Core/Exec/Memory/HostColumn.h"
#include "Mesh/Boundary/BoundaryInput.h"
#include "Mesh/Cells/Shape.h"

#include <memory>
#include <string>

/// A rank's blocks as one mesh, on their way to a device.
///
/// Points and cells are numbered through all blocks: first the unstructured blocks, whose cells are listed;
/// then curvilinear grids, of which only the points are stored; then images and rectilinear grids.
namespace gyre {

/// A structured block. Axes of one point come last, so the first `dimension` axes are the real ones.
struct GridBlock {
  Index firstPoint = 0;
  Index firstCell = 0;
  Index points[3] = {1, 1, 1};
  Index cells[3] = {1, 1, 1};
  int dimension = 0;
  /// Without stored points, point (i, j, k) lies at origin + sum of direction[a] * axes[axisStart[a] + index
  /// a].
  Index axisStart[3] = {};
  double origin[3] = {};
  double direction[3][3] = {};
  /// No stored points, and orthonormal directions: finite differences apply.
  bool isBox = false;
};

/// Where one block's polyhedra sit. Its stretch of the face stream holds the block's own point ids.
struct FaceStreamPart {
  Index firstCell;
  Index firstPoint;
  Index pointCount;
  Index streamEnd;
};

/// Where one block's cells start among FaceListInput::cellOffsets.
struct FaceListPart {
  Index firstCell;
  Index cellCount;
  Index firstOffset;
};

/// Polyhedra as two CSR lists: the faces of each cell, and the points of each face. Each block has one offset
/// more than it has cells or faces. Values are numbered through all blocks, and kNone where out of range.
struct FaceListInput {
  HostColumn<Index> cellOffsets;
  HostColumn<Index> faceIds;
  HostColumn<Index> faceOffsets;
  HostColumn<Index> pointIds;
  std::vector<FaceListPart> parts;
};

namespace flag {
constexpr std::uint8_t kGhost = 1;
constexpr std::uint8_t kHidden = 2;
/// The cell belongs to a zone, which repeats cells of the mesh.
constexpr std::uint8_t kZone = 4;
} // namespace flag

struct MeshInput {
  Index pointCount = 0;
  Index cellCount = 0;
  Index listedPointCount = 0;
  /// Listed and curvilinear cells.
  Index storedCellCount = 0;

  HostColumn<double> points{3};
  /// The relative spacing of the coordinates' type in the input.
  double roundoff = std::numeric_limits<double>::epsilon();

  /// Shape codes, one a listed cell. In `offsets` and `connectivity`, kNone stands for a value out of range.
  HostColumn<std::uint8_t> shapes;
  HostColumn<Index> offsets;
  HostColumn<Index> connectivity;

  /// A polyhedron's entry in the stream: its face count, then each face's size and point ids.
  HostColumn<Index> faceStarts;
  HostColumn<Index> faceStream;
  std::vector<FaceStreamPart> faceParts;
  /// Polyhedra as ParaView stores them from 5.13 on, in place of the face stream.
  FaceListInput faceLists;

  /// Empty, or for each listed cell its order along each axis; zeros where its number of points tells.
  HostColumn<double> cellOrders{3};
  /// Empty, or for each listed point its weight in rational Bezier cells.
  HostColumn<double> pointWeights;

  std::vector<GridBlock> grids;
  std::vector<double> axes;

  /// Empty, or `flag` bits for every cell, and for every point.
  HostColumn<std::uint8_t> cellFlags;
  HostColumn<std::uint8_t> pointFlags;

  BoundaryInput boundaries;

  /// Names a cell in the user's terms, for errors.
  std::function<std::string(Index)> describeCell;
};

struct MeshOptions {
  bool mergePoints = true;
  /// Relative to the local edge.
  double mergeTolerance = 1e-6;
  /// Whether polyhedra that a reader split become one cell again.
  bool regroupsPolyhedra = true;
  /// Whether high-order cells are split into linear ones. Otherwise they are used by their corners, as cell
  /// data needs: equal values in all the parts would ruin its gradient.
  bool splitsHighOrderCells = true;
};

/// One row for each point, or for each cell, of a mesh.
struct FieldInput {
  Location location = Location::Points;
  HostColumn<double> values;
  /// Empty when all blocks carry the field; otherwise 1 for the rows of those that do.
  HostColumn<std::uint8_t> carried;
  /// The boundary condition on each patch, for a field that the solver wrote. Without them, boundary cells
  /// hold Dirichlet values.
  std::vector<BoundaryCondition> conditions{};
  /// The rows of the filter's own input. Those after them belong to patches that were read from its case.
  std::size_t inputRows = SIZE_MAX;
  /// Empty, or a mask on the cells of a point field or on the points of a cell field: 1 where there is data.
  /// A mask where the field is has become NaN among its values.
  HostColumn<std::uint8_t> validElsewhere{};
};

/// An array that a filter takes along onto its own geometry.
struct CarriedField {
  FieldInput input;
  /// A label takes the nearest point's value, or the nearest time's, and is never blended.
  bool isLabel = false;
  ScalarType resultType = ScalarType::Float64;
};

/// A mesh on a device, with its links, walls and seams. It outlives the run that built it.
class Mesh {
public:
  virtual ~Mesh() = default;
  /// The highest dimension of any cell on any rank; -1 without cells.
  virtual int Dimension() const = 0;
  /// The cells of lower dimension, on all ranks, that touch the mesh nowhere and so get no results.
  virtual std::int64_t StrayCellCount() const = 0;
  virtual const BoundaryReport& Report() const = 0;
  /// Whether any rank has decomposed polyhedra. If none has, MeshOptions::regroupsPolyhedra made no
  /// difference.
  virtual bool HasSplitPolyhedra() const = 0;

  /// Whether any rank has high-order cells. If none has, MeshOptions::splitsHighOrderCells made no
  /// difference.
  virtual bool HasHighOrderCells() const = 0;
};

template <Device>
std::unique_ptr<Mesh> BuildMeshOn(const MeshInput& input, const MeshOptions& options, const Mesh* relative);
template <>
std::unique_ptr<Mesh> BuildMeshOn<Device::Cpu>(const MeshInput& input, const MeshOptions& options,
                                               const Mesh* relative);
template <>
std::unique_ptr<Mesh> BuildMeshOn<Device::Cuda>(const MeshInput& input, const MeshOptions& options,
                                                const Mesh* relative);

/// `relative` may be a mesh on this device whose input had the same cells, as at an earlier time of a moving
/// mesh. It saves work, and never changes the result. Collective. Throws Error for a broken cell.
inline std::unique_ptr<Mesh> BuildMesh(const MeshInput& input, const MeshOptions& options,
                                       const Mesh* relative = nullptr) {
  return Dispatch([&](auto device) { return BuildMeshOn<device>(input, options, relative); });
}

} // namespace gyre
