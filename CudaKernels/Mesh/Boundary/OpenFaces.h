#pragma once

#include "Core/Math/Rigid.h"
#include "Mesh/Topology/Skin/SkinMatch.h"

namespace gyre::GYRE_BACKEND {

/// Whether, and how, cells may lie behind one of the skin's faces that has no twin.
struct FaceOpening {
  Index coupling = kNone;
  bool isOpen = false;
  /// The input says that the flow goes on there, so a wider gap is no solid.
  bool isDeclared = false;
};

struct MortarCorner {
  Vec3 position;
  Address point;
  /// The mean over the face of the function that is 1 at this corner and 0 at the others.
  double share;
};

/// A face as other ranks see it too.
struct OpenFace {
  Vec3 centroid;
  /// Outwards, of unit length.
  Vec3 normal;
  double area;
  /// The diagonal of its box, and its cell's extent behind it.
  double size;
  double depth;
  /// How far it may lie from the smooth surface that it is a facet of, how much of that is its own warp, and
  /// how far rounding may move it.
  double sag;
  double warp;
  double reach;
  /// How far the faces that look back at it from its corners rise above it.
  double crackWidth;
  Address cell;
  Index facet;
  Index coupling;
  /// 1 where a face looks back at it from each of its corners, as when two cells split a warped face along
  /// different diagonals. Wide, so that there is no padding.
  Index isCrack;
  Index isDeclared;

  /// The widest gap that may part it from a face behind it, if that one is flat.
  GYRE_HOST_FN double Allowance() const {
    const double ofCrack = isCrack != 0 ? Min(0.25 * size, 2 * crackWidth) : 0;
    return reach + Max(Max(2 * sag, ofCrack), isDeclared != 0 ? 0.25 * Min(size, depth) : 0);
  }
};

/// This rank's open faces, by facet; then those of other ranks that may touch them.
struct OpenFaces {
  Buffer<OpenFace> all;
  Lists<MortarCorner> corners;
  Index ownCount = 0;
  /// Whether the faces on the sides of the mesh's box cover it more than once. The same on all ranks.
  bool exceedBox = false;
};

/// `openings` has one for each own facet. Nothing can lie behind a face on a side of the mesh's box, so only
/// a periodic one is listed. Collective.
OpenFaces ListOpenFaces(const SkinView& skin, const SkinMatchView& match, Span<const FaceOpening> openings,
                        const Neighbourhood& neighbourhood, const std::vector<Rigid>& transforms,
                        int dimension);

} // namespace gyre::GYRE_BACKEND
