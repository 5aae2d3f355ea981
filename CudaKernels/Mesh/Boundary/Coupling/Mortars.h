#pragma once

#include "Mesh/Boundary/OpenFaces.h"

namespace gyre::GYRE_BACKEND {

/// Couplings between faces that do not match: hanging nodes, refinement levels, sliding interfaces and
/// periodic sides that are meshed differently. Each face is cut into pieces, one for each face that it
/// overlaps, as in the mortar method and OpenFOAM's AMI. Both sides find the same pieces.
///
/// A fringe face lies inside the cells of another mesh. Its one piece leads to the donor cell behind it.

struct MortarPiece {
  /// Outwards. The other side has its negative.
  Vec3 area;
  Vec3 centroid;
  /// The piece's share of its face's area. The shares of a face that is wholly covered add up to 1.
  double share;
  /// The index of the opposing face. An overset donor is represented by a face with one corner and no area.
  Index partner;
  /// How far behind the face the partner may begin.
  float gap;
};

struct MortarsView {
  Span<const OpenFace> faces;
  ListsView<MortarCorner> corners;
  /// The pieces of each of this rank's faces.
  ListsView<MortarPiece> pieces;

  GYRE_FN bool IsFringe(const MortarPiece& piece) const { return faces[piece.partner].area == 0; }

  /// The centroid of the part of a face that no piece covers.
  GYRE_FN Vec3 CentroidOfRest(Index face) const {
    const Vec3 whole = faces[face].centroid;
    Vec3 moment{};
    for (const MortarPiece& piece : pieces[face]) {
      moment += (piece.centroid - whole) * piece.share;
    }
    const Vec3 shift = moment / (CoveredShareOf(face) - 1);
    return Norm(shift) < faces[face].size ? whole + shift : whole;
  }

  GYRE_FN double WidestGapOf(Index face) const {
    double gap = 0;
    for (const MortarPiece& piece : pieces[face]) {
      gap = Max<double>(gap, piece.gap);
    }
    return gap;
  }

  GYRE_FN double CoveredShareOf(Index face) const {
    double sum = 0;
    for (const MortarPiece& piece : pieces[face]) {
      sum += piece.share;
    }
    return sum;
  }
};

struct Mortars {
  OpenFaces faces;
  Lists<MortarPiece> pieces;
  /// The plans that gather values from the cell of each face, and from the point of each corner.
  GatherPlan cells;
  GatherPlan points;
  /// Whether any rank has a piece.
  bool exist = false;

  MortarsView Read() const { return {faces.all.Read(), faces.corners.Read(), pieces.Read()}; }
};

/// Finds the pieces. Collective.
Mortars FindMortars(OpenFaces faces, Span<const Rigid> transforms);

/// Sets up the fetchers, or drops all where no rank has a piece. Collective.
void ConnectMortars(Mortars& mortars);

} // namespace gyre::GYRE_BACKEND
