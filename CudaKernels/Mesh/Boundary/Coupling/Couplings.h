#pragma once

#include "Core/Exec/Memory/RowMap.h"
#include "Mesh/Boundary/BoundaryFaces.h"
#include "Mesh/Boundary/Revolution.h"

namespace gyre::GYRE_BACKEND {

/// How the mesh goes on beyond some of its faces. Couplings come in pairs: k ^ 1 is the inverse of k.
struct Coupling {
  /// Lays the mesh beside itself, against these faces.
  Rigid transform;
  /// The axis and the angle are zero unless the transform is a rotation.
  Axis axis;
  double angle;
  BoundaryKind kind;
};

/// What each boundary face is. All but the faces is the same on all ranks.
struct BoundaryModel {
  /// A word has a bit for each.
  static constexpr std::size_t kMaxCouplings = 64;

  /// The kind of each patch.
  std::vector<BoundaryKind> kinds;
  std::vector<Coupling> couplings;
  Revolution revolution;
  BoundaryReport report;
  /// The classified faces. Empty if no face has a kind, and once the mesh is built.
  Buffer<ClassifiedFace> faces;

  std::vector<Rigid> Transforms() const {
    std::vector<Rigid> transforms(couplings.size());
    std::transform(couplings.begin(), couplings.end(), transforms.begin(),
                   [](const Coupling& coupling) { return coupling.transform; });
    return transforms;
  }

  /// Whether something that passes through a coupling comes back in elsewhere.
  bool IsPeriodic() const {
    return std::any_of(couplings.begin(), couplings.end(),
                       [](const Coupling& coupling) { return coupling.kind == BoundaryKind::Periodic; });
  }

  /// Whether the mesh stands for copies of itself that lines can reach.
  bool Repeats() const { return revolution.Exists() || IsPeriodic(); }
};

/// Takes the kinds that the input gives, and finds the rest and all transforms from the faces' geometry.
/// Throws Error for settings that the mesh does not fit. Collective.
BoundaryModel ClassifyBoundaries(const MeshView& mesh, const SkinView& skin, const SkinMatchView& match,
                                 const BoundaryInput& input, RowMap inputCell);

/// Makes periodic pairs of the faces that the shifts and turns among these couplings lay onto each other.
/// Collective.
void InheritPairs(const std::vector<Coupling>& couplings, const Neighbourhood& neighbourhood,
                  BoundaryModel& model);

} // namespace gyre::GYRE_BACKEND
