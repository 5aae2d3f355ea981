// Checks whether a field fits what the mesh assumes of it: its couplings, and its regrouped polyhedra.

#include "Analysis/Boundaries/Boundaries.h"
#include "Analysis/Boundaries/CellValues.h"

namespace gyre::GYRE_BACKEND {
namespace {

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
  // The limit on the ratio of the RMS slope across the patch to the RMS slope beside it. At a symmetry plane,
  // the point data of OpenFOAM's reader gives up to 2.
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
  bool differ = false;
  for (int k = 0; k < field.Width(); ++k) {
    const FieldView<1> values = field.Components<1>(k);
    const Buffer<double> parentBuffer = copies.sources.Fetch<double>(
        "read parents",
        GYRE_LAMBDA(Index c) { return mesh.CellAt(c).hubs > 0 ? values[c][0] : kNotANumber; });
    const Span<const double> parents = parentBuffer.Read();
    const auto differsFromParent = GYRE_LAMBDA(Index i) {
      const bool isPiece =
          mesh.CellAt(cells[i]).Dimension() == 3 && (carried.Empty() || carried[cells[i]] != 0);
      return isPiece && std::fabs(values[cells[i]][0] - parents[i]) > 0;
    };
    // The loop goes on after a difference, since its fetch is collective.
    differ = differ || CountIf("compare pieces", cells.Count(), differsFromParent) > 0;
  }
  return Ranks().Any(differ);
}

} // namespace
} // namespace gyre::GYRE_BACKEND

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
