#include "Mesh/Boundary/Coupling/Mortars.h"

#include "Mesh/Boundary/Coupling/FaceOverlap.h"
#include "Mesh/Locate/Bvh.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// Two faces oppose each other where the cosine between one's normal and the other's reverse exceeds this.
constexpr double kMinFacing = 0.5;

GYRE_FN Box SearchBoxOf(const PlacedFace& face) {
  Box box;
  for (int k = 0; k < face.corners.Count(); ++k) {
    box += Box::Around(face.Corner(k), face.face.Allowance());
  }
  return box;
}

/// The support function of a box: the greatest dot product of `vector` with any point in it.
GYRE_FN double Support(const Box& box, const Vec3& vector) {
  return Dot(box.low + box.high, vector) / 2 + Dot(box.high - box.low, Abs(vector)) / 2;
}

/// The bounding box of a face that is an axis-aligned rectangle; otherwise an empty box.
GYRE_FN Box RectangleOf(const OpenFace& face, Span<const MortarCorner> corners) {
  Box box;
  for (const MortarCorner& corner : corners) {
    box += Box::Around(corner.position);
  }
  const Vec3 sides = box.high - box.low;
  const double area = Dot(sides, Vec3{sides[1], sides[2], sides[0]});
  const bool isFlat = sides[0] * sides[1] * sides[2] == 0;
  return corners.Count() == 4 && face.coupling == kNone && isFlat && face.area > area * (1 - 1e-12) ? box
                                                                                                    : Box();
}

/// The faces that one may touch. Across a 2:1 refinement there are at most 16.
struct Candidates {
  static constexpr Index kRoom = 16;

  /// It may exceed the room.
  Index count;
  Index faces[kRoom];
};

struct MortarSearch {
  Span<const OpenFace> faces;
  ListsView<MortarCorner> corners;
  Span<const Rigid> transforms;
  BvhView tree;
  /// A bounding box of the normals below each node of the BVH. It rules out a face's own neighbours, however
  /// many it has.
  Span<const Box> normals;
  Span<const Box> rectangles;

  template <class Visit>
  GYRE_FN void ForEachCandidate(Index i, const Visit& visit) const {
    const OpenFace& face = faces[i];
    const bool isPeriodic = face.coupling != kNone;
    const PlacedFace image{face, corners[i], isPeriodic ? &transforms[face.coupling ^ 1] : nullptr};
    const Box box = SearchBoxOf(image);
    const Vec3 inwards = image.Normal() * -1.0;
    // A slanted sliver's box is far larger than the slab that it may touch.
    const double level = Dot(image.Centroid(), inwards);
    const double slack = face.Allowance() + face.warp;
    const auto mayFace = [&](Index node) {
      const Box& other = tree.boxes[node];
      return other.Overlaps(box) && Support(normals[node], inwards) > kMinFacing &&
             Support(other, inwards) >= level - slack && Support(other, inwards * -1.0) >= -level - slack;
    };
    tree.ForEachPassing(mayFace, [&](Index j) {
      if (faces[j].coupling == (isPeriodic ? face.coupling ^ 1 : kNone) &&
          (isPeriodic || faces[j].cell.Key() != face.cell.Key())) {
        visit(j);
      }
    });
  }

  GYRE_FN Candidates CandidatesOf(Index i) const {
    Candidates found{};
    ForEachCandidate(i, [&](Index j) {
      if (found.count < Candidates::kRoom) {
        found.faces[found.count] = j;
      }
      ++found.count;
    });
    return found;
  }

  GYRE_FN void EmitPiece(Index i, Index j, Emit<MortarPiece>& emit) const {
    const OpenFace& face = faces[i];
    FaceOverlap overlap{};
    Vec3 normal = face.normal;
    if (rectangles[i].low[0] <= rectangles[i].high[0] && rectangles[j].low[0] <= rectangles[j].high[0]) {
      overlap = OverlapOfRectangles(rectangles[i], rectangles[j], normal);
    } else {
      const PlacedFace own{face, corners[i], nullptr};
      const PlacedFace other{faces[j], corners[j],
                             face.coupling != kNone ? &transforms[face.coupling] : nullptr};
      const FaceClipper clipper(own, other);
      overlap = clipper.Clip();
      normal = clipper.Normal();
    }
    if (overlap.area > 0 && AreInContact(face, faces[j], overlap)) {
      emit({normal * overlap.area, overlap.centroid, overlap.area / (face.area * Dot(face.normal, normal)), j,
            static_cast<float>(overlap.gap + face.warp + faces[j].warp)});
    }
  }

  GYRE_FN void EmitPieces(Index i, const Candidates& known, Emit<MortarPiece>& emit) const {
    if (known.count > Candidates::kRoom) {
      ForEachCandidate(i, [&](Index j) { EmitPiece(i, j, emit); });
      return;
    }
    for (Index k = 0; k < known.count; ++k) {
      EmitPiece(i, known.faces[k], emit);
    }
  }
};

/// Makes the shares of a wholly covered face add up to 1. On a curved interface each pair of faces is
/// projected along its own direction, so the sum is slightly off.
void NormaliseShares(const MortarsView& mortars, Span<MortarPiece> pieces, Index faceCount) {
  ForEach(
      "normalise shares", faceCount, GYRE_LAMBDA(Index i) {
        const double covered = mortars.CoveredShareOf(i);
        const OpenFace& face = mortars.faces[i];
        const double gap = mortars.WidestGapOf(i);
        const double width = mortars.corners[i].Count() == 2 ? face.size : face.area / face.size;
        if (covered > 1 - Min(1e-3 + 4 * (gap + face.sag + face.reach) / width, 0.25)) {
          for (MortarPiece& piece : pieces.Slice(mortars.pieces.offsets[i], mortars.pieces[i].Size())) {
            piece.share /= covered;
          }
        }
      });
}

} // namespace

Mortars FindMortars(OpenFaces faces, Span<const Rigid> transforms) {
  Mortars mortars{std::move(faces)};
  const Span<const OpenFace> all = mortars.faces.all.Read();
  const ListsView<MortarCorner> corners = mortars.faces.corners.Read();
  const auto boxOf = GYRE_LAMBDA(Index i) {
    return SearchBoxOf({all[i], corners[i], nullptr});
  };
  const auto normalOf = GYRE_LAMBDA(Index i) {
    return Box::Around(all[i].normal);
  };
  const Bvh tree = BuildBvh(Tabulate<Box>("bound open faces", all.Count(), boxOf).Read());
  const Buffer<Box> normals = FitNodes(tree, Tabulate<Box>("bound normals", all.Count(), normalOf).Read());
  const Buffer<Box> rectangles = Tabulate<Box>(
      "find rectangles", all.Count(), GYRE_LAMBDA(Index i) { return RectangleOf(all[i], corners[i]); });
  const MortarSearch search{all, corners, transforms, tree.Read(), normals.Read(), rectangles.Read()};
  // Expand runs its body twice, and with the clipper's registers, so the search goes before it.
  const Buffer<Candidates> candidates = Tabulate<Candidates>(
      "search open faces", mortars.faces.ownCount, GYRE_LAMBDA(Index i) { return search.CandidatesOf(i); });
  const Span<const Candidates> known = candidates.Read();
  mortars.pieces = Expand<MortarPiece>(
      "clip open faces", mortars.faces.ownCount,
      GYRE_LAMBDA(Index i, Emit<MortarPiece> & emit) { search.EmitPieces(i, known[i], emit); });
  mortars.exist = Ranks().Any(!mortars.pieces.items.Empty());
  NormaliseShares(mortars.Read(), mortars.pieces.items.Write(), mortars.exist ? mortars.faces.ownCount : 0);
  return mortars;
}

void ConnectMortars(Mortars& mortars) {
  if (!mortars.exist) {
    mortars = {};
    return;
  }
  const Span<const OpenFace> faces = mortars.faces.all.Read();
  const Span<const MortarCorner> corners = mortars.faces.corners.items.Read();
  const auto cellOf = GYRE_LAMBDA(Index i) {
    return faces[i].cell;
  };
  const auto pointOf = GYRE_LAMBDA(Index i) {
    return corners[i].point;
  };
  mortars.cells = GatherPlan(Tabulate<Address>("address mortar cells", faces.Count(), cellOf).Read());
  mortars.points = GatherPlan(Tabulate<Address>("address mortar points", corners.Count(), pointOf).Read());
}

} // namespace gyre::GYRE_BACKEND
