#pragma once

#include "Core/Exec/Types.h"

#include <array>
#include <functional>
#include <string>
#include <vector>

/// What a front end knows of a mesh's boundaries. docs/boundaries.md describes the model.
namespace gyre {

class Mesh;

/// Users see these numbers, in GyreBoundaries' BoundaryKind.
enum class BoundaryKind : std::uint8_t {
  Unknown,
  Wall,
  Opening,
  Symmetry,
  Periodic,
  Wedge,
  Axis,
  /// The front or back of a 2D case.
  Empty,
  /// A surface in the flow, which the mesh is merged through.
  Interior,
};

/// The blocks of one name, on all ranks.
struct Patch {
  std::string name;
  BoundaryKind kind = BoundaryKind::Unknown;
  /// For a periodic patch, the one on the other side.
  Index partner = kNone;
  /// A secondary patch counts only on faces that no other patch covers, and may lie off the mesh without a
  /// warning.
  bool isSecondary = false;
  /// A pair that the user named must fit.
  bool isFromUser = false;
};

/// The cells from this one up to the next block's.
struct BlockLabel {
  Index firstCell;
  Index patch;
  /// An index into BoundaryInput::frames, or kNone.
  Index frame;
};

struct RotatingFrame {
  std::array<double, 3> origin;
  /// The angular velocity, in radians per unit of time.
  std::array<double, 3> rate;
};

enum class Axisymmetry : std::uint8_t { Wedges, Off, X, Y, Z };

/// The transforms under which a field is known to keep its form. A coupling by any other is left open.
enum class Invariance : std::uint8_t { All, NoReflections, OnlyShifts };

/// The patches of unknown kind that have cells on both sides of some of their faces.
struct InnerSurfaces {
  /// The patches that have such faces, on any rank.
  std::vector<Index> patches;
  /// This rank's boundary cells on those faces, ascending.
  std::vector<Index> cells;
};

/// What a front end knows of the boundaries. Everything but `blocks` is the same on all ranks.
struct BoundaryInput {
  std::vector<Patch> patches{Patch()};
  /// The blocks' labels, in the mesh's order. Without any, all cells belong to the first patch.
  std::vector<BlockLabel> blocks;
  /// Opposite sides of the bounding box are periodic pairs.
  std::array<bool, 3> periodicAxes{};
  Axisymmetry axisymmetry = Axisymmetry::Wedges;
  Invariance invariance = Invariance::All;
  std::vector<RotatingFrame> frames;
  /// A mesh whose walls this one is. The edges that its periodic pairs and wedge sides lay onto each other
  /// are pairs.
  Mesh* volume = nullptr;
  /// Returns those of the inner patches that the flow crosses. Collective.
  std::function<std::vector<Index>(const InnerSurfaces&)> findCrossed;

  /// Whether faces that no patch covers may get a kind.
  bool HasRulesForFaces() const {
    return periodicAxes != std::array<bool, 3>{} || axisymmetry >= Axisymmetry::X || volume != nullptr;
  }
};

/// What a boundary cell's row of a field holds.
enum class BoundaryCondition : std::uint8_t {
  /// The value, unless all of the patch only repeats its cells' values.
  Unknown,
  None,
  Dirichlet,
  /// The derivative along the outward normal.
  Neumann,
  /// Nothing: the value is the cell's, less a vector's normal part.
  Slip,
  /// Nothing: the wall is at rest in its cell's frame.
  NoSlip,
};

/// What building a mesh found out about its boundaries. All but `inner.cells` is the same on all ranks.
struct BoundaryReport {
  /// What BoundaryInput::findCrossed was asked, and what it answered.
  InnerSurfaces inner;
  std::vector<Index> crossedPatches;
  /// Faces of periodic pairs that meet no face of the other side.
  std::int64_t unmatchedFaces = 0;

  /// Whether any coupling turns or mirrors.
  bool dependsOnInvariance = false;
  bool isPeriodic = false;
  bool isWedge = false;
};

} // namespace gyre
