#include "Analysis/Boundaries/Boundaries.h"

#include "Core/Exec/Memory/DeviceResult.h"
#include "Mesh/Fields/DeviceField.h"
#include "Mesh/Topology/Adjacency.h"

namespace gyre::GYRE_BACKEND {
namespace {

struct ShownFace {
  Index cell;
  Index face;
  Index kind;
  Index patch;
};

Buffer<ShownFace> ListShownFaces(DeviceMesh& deviceMesh) {
  const MeshView mesh = deviceMesh.View();
  const AdjacencyView adjacency = deviceMesh.Derived<Adjacency>().Read();
  const ContactsView contacts = deviceMesh.FaceContacts().Read();
  const Buffer<Index> ownCells = InverseOf(deviceMesh.InputRows(Location::Cells));
  const RowMap ownCell{ownCells.Read()};
  const auto facesOf = GYRE_LAMBDA(Index row, Emit<ShownFace> & emit) {
    const Index c = ownCell(row);
    if (!mesh.IsMesh(c)) {
      return;
    }
    ForEachFace(mesh.CellAt(c), [&](int f, const Face& face) {
      if (const Index i = contacts.Find(c, f); i != kNone) {
        if (const Contact& contact = contacts.all[i]; !contact.IsInner() || contact.patch != kNone) {
          emit({c, f, static_cast<Index>(contact.kind), contact.patch});
        }
      } else if (FaceKey(face, face.size, mesh.dimension) != 0 &&
                 adjacency.Neighbour(mesh, c, f, face) == kNone) {
        emit({c, f, static_cast<Index>(BoundaryKind::Unknown), kNone});
      }
    });
  };
  return Expand<ShownFace>("list boundary faces", mesh.cellCount, facesOf).items;
}

BoundarySurface Extract(DeviceMesh& deviceMesh) {
  const MeshView mesh = deviceMesh.View();
  const Buffer<ShownFace> faceBuffer = ListShownFaces(deviceMesh);
  const Span<const ShownFace> faces = faceBuffer.Read();
  Index total = 0;
  const Buffer<Index> startBuffer = OffsetsFromCounts(
      "size boundary faces", faces.Count(),
      GYRE_LAMBDA(Index i) { return FaceOf(mesh.CellAt(faces[i].cell), faces[i].face).size; }, total);
  const Span<const Index> starts = startBuffer.Read();
  DeviceResult positionResult(total, 3, ScalarType::Float64);
  DeviceResult offsetResult(starts.Size(), 1, ScalarType::Int32);
  DeviceResult connectivityResult(total, 1, ScalarType::Int32);
  DeviceResult kindResult(faces.Size(), 1, ScalarType::Int32);
  DeviceResult patchResult(faces.Size(), 1, ScalarType::Int32);
  const Span<Vec3> positions = positionResult.Write<Vec3>();
  const Span<Index> offsets = offsetResult.Write<Index>();
  const Span<Index> connectivity = connectivityResult.Write<Index>();
  const Span<Index> kinds = kindResult.Write<Index>();
  const Span<Index> patches = patchResult.Write<Index>();
  ForEach(
      "describe boundary faces", starts.Count(), GYRE_LAMBDA(Index i) {
        offsets[i] = starts[i];
        if (i < faces.Count()) {
          const Face face = FaceOf(mesh.CellAt(faces[i].cell), faces[i].face);
          for (int k = 0; k < face.size; ++k) {
            positions[starts[i] + k] = mesh.Position(face[k]);
            connectivity[starts[i] + k] = starts[i] + k;
          }
          kinds[i] = faces[i].kind;
          patches[i] = faces[i].patch;
        }
      });
  return {positionResult.Deliver(), offsetResult.Deliver(), connectivityResult.Deliver(),
          kindResult.Deliver(), patchResult.Deliver()};
}

/// A cell's value, or the mean of its points'.
template <int N>
struct CellValues {
  MeshView mesh;
  FieldView<N> values;
  Span<const std::uint8_t> carried;
  bool isInCells;

  CellValues(const MeshView& view, const DeviceField& field)
      : mesh(view), values(field.Components<N>()), carried(field.Carried()),
        isInCells(field.Where() == Location::Cells) {}

  GYRE_FN Vec<N> operator()(Index c) const {
    const Cell cell = mesh.CellAt(c);
    const int count = isInCells ? 1 : cell.CornerCount();
    Vec<N> sum{};
    for (int k = 0; k < count; ++k) {
      const Index row = isInCells ? c : cell[k];
      sum += carried.Empty() || carried[row] != 0 ? values[row] : Vec<N>{};
    }
    return sum / count;
  }
};

template <int N>
GYRE_FN double SumOfSquares(const Vec<N>& value) {
  double sum = 0;
  for (int i = 0; i < N; ++i) {
    sum += value[i] * value[i];
  }
  return sum;
}

template <int N>
std::vector<Index> Jumps(const DeviceMesh& deviceMesh, const DeviceField& field,
                         const std::vector<Index>& patches) {
  // Of the root mean square slope across the patch to that beside it. A mirror in the point data of
  // OpenFOAM's reader gives up to 2.
  constexpr double kMaxRatio = 3;
  const MeshView mesh = deviceMesh.View();
  const ContactsView contacts = deviceMesh.FaceContacts().Read();
  const CellValues<N> valueIn(mesh, field);
  const Buffer<Vec<N>> partnerBuffer =
      deviceMesh.FaceContacts().across.Fetch<Vec<N>>("read partners", valueIn);
  const Span<const Vec<N>> partners = partnerBuffer.Read();
  const auto middleOf = GYRE_LAMBDA(Index c) {
    const Cell cell = mesh.CellAt(c);
    return VertexMean(mesh, cell, cell.CornerCount());
  };
  const Buffer<Vec3> middleBuffer = deviceMesh.FaceContacts().across.Fetch<Vec3>("place partners", middleOf);
  const Span<const Vec3> middles = middleBuffer.Read();
  std::vector<Index> jumping;
  for (const Index patch : patches) {
    const auto changesAt = GYRE_LAMBDA(Index i) {
      const Contact& contact = contacts.all[i];
      if (contact.patch != patch || contact.isBoundary || contact.coupling == kNone) {
        return Vec<2>{};
      }
      const Cell cell = mesh.CellAt(contact.cell);
      const Vec<N> own = valueIn(contact.cell);
      const Vec3 middle = middleOf(contact.cell);
      const Rigid& transform = contacts.transforms[contact.coupling];
      const Vec3 across = transform(middles[i]) - middle;
      double opposite = 0;
      double steepest = 1e-8 * SumOfSquares(own) / SquaredNorm(across);
      double lowestCosine = 1;
      for (int k = 0; k < cell.CornerCount(); ++k) {
        mesh.ForEachCellAround(cell[k], [&](Index c) {
          if (const Vec3 offset = middleOf(c) - middle; SquaredNorm(offset) > 0) {
            const double slope = SumOfSquares(valueIn(c) - own) / SquaredNorm(offset);
            const double cosine = Dot(Normalized(offset), Normalized(across));
            opposite = cosine < lowestCosine ? slope : opposite;
            lowestCosine = Min(lowestCosine, cosine);
            steepest = Max(steepest, slope);
          }
        });
      }
      // The floor is for a field that changes only along the patch, and across it by noise.
      const Vec<2> changes{SumOfSquares(Transformed(transform, partners[i]) - own) / SquaredNorm(across),
                           Max(opposite, 0.01 * steepest)};
      return std::isfinite(changes[0] + changes[1]) ? changes : Vec<2>{};
    };
    const Vec<2> sums =
        Ranks().Sum(Reduce("measure slopes", contacts.all.Count(), Vec<2>{}, changesAt, Plus()));
    if (sums[0] > kMaxRatio * kMaxRatio * sums[1]) {
      jumping.push_back(patch);
    }
  }
  return jumping;
}

bool PiecesDiffer(const DeviceMesh& deviceMesh, const DeviceField& field) {
  const MeshView mesh = deviceMesh.UnlinkedView();
  const Copies& copies = deviceMesh.CopiesAt(Location::Cells);
  const Span<const Index> cells = copies.targets.Read();
  const Span<const std::uint8_t> carried = field.Carried();
  Index count = 0;
  for (int k = 0; k < field.Width(); ++k) {
    const FieldView<1> values = field.Components<1>(k);
    const Buffer<double> parentBuffer = copies.sources.Fetch<double>(
        "read parents",
        GYRE_LAMBDA(Index c) { return mesh.CellAt(c).hubs > 0 ? values[c][0] : kNotANumber; });
    const Span<const double> parents = parentBuffer.Read();
    count += CountIf(
                 "compare pieces", cells.Count(),
                 GYRE_LAMBDA(Index i) {
                   const bool isPiece =
                       mesh.CellAt(cells[i]).Dimension() == 3 && (carried.Empty() || carried[cells[i]] != 0);
                   return isPiece && std::fabs(values[cells[i]][0] - parents[i]) > 0;
                 }) > 0
                 ? 1
                 : 0;
  }
  return Ranks().Any(count > 0);
}

HostArray AlongWalls(DeviceMesh& deviceMesh, const FieldInput& input, bool isRelative) {
  const MeshView mesh = deviceMesh.View();
  const DeviceField field(input, deviceMesh);
  const CellValues<3> valueIn(mesh, field);
  const RotatingFramesView frames = isRelative ? deviceMesh.Frames().Read() : RotatingFramesView();
  const auto relativeValueIn = GYRE_LAMBDA(Index c) {
    const Cell cell = mesh.CellAt(c);
    return valueIn(c) - frames.Of(c).VelocityAt(VertexMean(mesh, cell, cell.CornerCount()));
  };
  const Copies& covers = deviceMesh.BoundaryCells();
  const Buffer<Vec3> innerBuffer = covers.sources.Fetch<Vec3>("read covered cells", relativeValueIn);
  const Span<const Vec3> inner = innerBuffer.Read();
  const Span<const Index> cells = covers.targets.Read();
  const RowMap inputCell = deviceMesh.InputRows(Location::Cells);
  DeviceResult result(mesh.cellCount, 3, ScalarType::Float64);
  const Span<Vec3> rows = result.Write<Vec3>();
  FillBytes(rows.Data(), 0, rows.Size() * sizeof(Vec3));
  ForEach(
      "take vectors along walls", cells.Count(), GYRE_LAMBDA(Index i) {
        rows[inputCell(cells[i])] = SquaredNorm(inner[i]) > 0 ? inner[i] : valueIn(cells[i]);
      });
  return result.Deliver();
}

} // namespace
} // namespace gyre::GYRE_BACKEND

template <>
gyre::BoundarySurface gyre::ExtractBoundariesOn<gyre::GYRE_BACKEND::kThisDevice>(Mesh& mesh) {
  return GYRE_BACKEND::Extract(GYRE_BACKEND::DeviceMesh::From(mesh));
}

template <>
gyre::HostArray gyre::VectorsAlongWallsOn<gyre::GYRE_BACKEND::kThisDevice>(Mesh& mesh,
                                                                           const FieldInput& vectors,
                                                                           bool isRelative) {
  return GYRE_BACKEND::AlongWalls(GYRE_BACKEND::DeviceMesh::From(mesh), vectors, isRelative);
}

template <>
std::vector<gyre::Index>
gyre::FindJumpsOn<gyre::GYRE_BACKEND::kThisDevice>(Mesh& mesh, const FieldInput& field,
                                                   const std::vector<Index>& patches) {
  using namespace GYRE_BACKEND;
  const DeviceMesh& deviceMesh = DeviceMesh::From(mesh);
  const DeviceField values(field, deviceMesh, OnSeams::Keep);
  return values.Width() < 3 ? Jumps<1>(deviceMesh, values, patches) : Jumps<3>(deviceMesh, values, patches);
}

template <>
bool gyre::DoPiecesDifferOn<gyre::GYRE_BACKEND::kThisDevice>(Mesh& mesh, const FieldInput& field) {
  const auto& deviceMesh = GYRE_BACKEND::DeviceMesh::From(mesh);
  return GYRE_BACKEND::PiecesDiffer(deviceMesh, GYRE_BACKEND::DeviceField(field, deviceMesh));
}
