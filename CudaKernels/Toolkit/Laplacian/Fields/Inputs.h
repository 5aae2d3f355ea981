#pragma once

#include "Mesh/Fields/DeviceField.h"
#include "Toolkit/Laplacian/Fields/LinkGradient.h"
#include "Toolkit/Laplacian/SolveOptions.h"

/// Reads the input's arrays as a Laplacian's holes, node values and boundary data.
namespace gyre::GYRE_BACKEND {

/// An array that some blocks may lack, or all.
struct PartialField {
  const double* values = nullptr;
  int width = 0;
  Span<const std::uint8_t> carried;

  GYRE_FN bool Has(Index row) const { return values != nullptr && (carried.Empty() || carried[row] != 0); }

  template <int N>
  GYRE_FN Vec<N> At(Index row) const {
    return Has(row) ? FieldView<N>{values, width}[row] : Vec<N>{};
  }

  /// Reads the array as a mask, in which zero and NaN are not set.
  GYRE_FN bool IsSet(Index row) const { return std::fabs(At<1>(row)[0]) > 0; }

  GYRE_FN bool IsFiniteAt(Index row) const {
    bool isFinite = true;
    for (int i = 0; i < width; ++i) {
      isFinite = isFinite && std::isfinite(values[static_cast<std::size_t>(row) * width + i]);
    }
    return isFinite;
  }
};

inline PartialField PartialOf(const DeviceField& field) {
  return {field.Components<1>().values, field.Width(), field.Carried()};
}

/// An OptionalField on the device. Making one is collective.
class DeviceOptional {
public:
  DeviceOptional(const OptionalField& input, const DeviceMesh& mesh);

  bool Exists() const { return onPoints_ || onCells_; }
  PartialField At(Location location) const {
    const std::optional<DeviceField>& field = location == Location::Points ? onPoints_ : onCells_;
    return field ? PartialOf(*field) : PartialField();
  }

private:
  std::optional<DeviceField> onPoints_;
  std::optional<DeviceField> onCells_;
};

/// What makes holes in the mesh.
struct HoleSources {
  Location location;
  /// A row that is not finite in either field is a hole, unless `exempt` is set there.
  PartialField field;
  PartialField secondField;
  PartialField exempt;
  /// As DeviceField::ValidElsewhere().
  Span<const std::uint8_t> validElsewhere;
};

/// As DiscreteLaplacian::liveCells. A hole at a point removes the cells around it.
Buffer<std::uint8_t> FindLiveCells(const DeviceMesh& mesh, const HoleSources& holes);

/// The Laplacian on the mesh less its holes. Collective.
std::shared_ptr<const DiscreteLaplacian> LaplacianAroundHoles(DeviceMesh& mesh, const HoleSources& holes);

template <int N>
struct PatchValue {
  Vec<N> value;
  /// A flag, 64 bits wide so that the struct has no padding.
  std::int64_t exists;
};

/// For each boundary face of cell data, the value of the patch's cell that covers it. Collective.
template <int N>
Buffer<PatchValue<N>> ReadPatchValues(const DeviceMesh& deviceMesh, const DiscreteLaplacian& laplacian,
                                      const PartialField& onCells) {
  const MeshView mesh = deviceMesh.View();
  const ContactsView contacts = deviceMesh.FaceContacts().Read();
  const auto valueOf = GYRE_LAMBDA(Index c) {
    return !mesh.IsMesh(c) && onCells.Has(c) ? PatchValue<N>{onCells.At<N>(c), 1} : PatchValue<N>{};
  };
  const Buffer<PatchValue<N>> fetched =
      deviceMesh.FaceContacts().across.Fetch<PatchValue<N>>("read patch values", valueOf);
  const Span<const PatchValue<N>> ofContacts = fetched.Read();
  const Span<const BoundaryFace> boundary = laplacian.boundary.items.Read();
  return Tabulate<PatchValue<N>>(
      "put patch values on faces", boundary.Count(), GYRE_LAMBDA(Index i) {
        const Index contact =
            boundary[i].faceInCell == kNone ? kNone : contacts.Find(boundary[i].node, boundary[i].faceInCell);
        return contact == kNone ? PatchValue<N>{} : ofContacts[contact];
      });
}

} // namespace gyre::GYRE_BACKEND
