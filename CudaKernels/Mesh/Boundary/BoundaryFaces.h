#pragma once

#include "Mesh/Boundary/Coupling/PatchShape.h"
#include "Mesh/Topology/Skin/SkinMatch.h"

namespace gyre::GYRE_BACKEND {

/// A face of this rank that is no seam, while its kind is being worked out.
struct ClassifiedFace {
  Vec3 centroid;
  /// Outwards.
  Vec3 area;
  /// The diagonal of its bounding box, and the shortest edge of its cell.
  double size;
  double edge;
  Index facet;
  /// The patch of the boundary cell that covers the face, or kNone.
  Index patch;
  Index coupling;
  BoundaryKind kind;
  /// Faces are downloaded as bytes, and padding would be unset.
  std::uint8_t unused[3];

  /// Whether the file and the user have left its kind to geometry.
  GYRE_HOST_FN bool IsUndecided() const {
    return kind == BoundaryKind::Unknown || kind == BoundaryKind::Wedge;
  }
};

struct FacePlane {
  Vec3 point;
  Vec3 normal;

  /// Whether the face lies in the plane, and looks the same way. Text files round coordinates to six digits.
  GYRE_HOST_FN bool Holds(const ClassifiedFace& face) const {
    return Dot(Normalized(face.area), normal) > 0.99 &&
           std::fabs(Dot(face.centroid - point, normal)) <
               1e-3 * face.size + 1e-4 * Norm(face.centroid - point);
  }
};

/// `kinds` has one for each patch.
Buffer<ClassifiedFace> ListBoundaryFaces(const MeshView& mesh, const SkinView& skin,
                                         const SkinMatchView& match, Span<const BoundaryKind> kinds);

/// Sums over the faces that pass a test. All are collective.
template <class Test>
std::int64_t CountFaces(Span<const ClassifiedFace> faces, const Test& test) {
  return Ranks().Sum<std::int64_t>(CountIf(
      "count boundary faces", faces.Count(), GYRE_LAMBDA(Index i) { return test(faces[i]); }));
}

struct LargerFace {
  GYRE_HOST_FN ClassifiedFace operator()(const ClassifiedFace& a, const ClassifiedFace& b) const {
    return SquaredNorm(b.area) > SquaredNorm(a.area) ? b : a;
  }
};

/// The largest face that passes the test. Its area is zero if none does.
template <class Test>
ClassifiedFace LargestFace(Span<const ClassifiedFace> faces, const Test& test) {
  const auto candidate = GYRE_LAMBDA(Index i) {
    return test(faces[i]) ? faces[i] : ClassifiedFace{};
  };
  return Ranks().AllReduce(
      Reduce("find the largest face", faces.Count(), ClassifiedFace{}, candidate, LargerFace()),
      LargerFace());
}

template <class Test>
PatchShape ShapeOfFaces(Span<const ClassifiedFace> faces, const Test& test) {
  const Vec3 origin = LargestFace(faces, test).centroid;
  const auto firstMoments = GYRE_LAMBDA(Index i) {
    const double area = Norm(faces[i].area);
    return test(faces[i]) ? Mat3{{{area, 0, 0}, (faces[i].centroid - origin) * area, faces[i].area}} : Mat3{};
  };
  const Mat3 first = Ranks().Sum(Reduce("measure a patch", faces.Count(), Mat3{}, firstMoments, Plus()));
  const double area = first[0][0];
  if (!(area > 0)) {
    return {};
  }
  const Vec3 centroid = origin + first[1] / area;
  using Moments = Tuple<Mat3, 3>;
  const auto higherMoments = GYRE_LAMBDA(Index i) {
    const ClassifiedFace& face = faces[i];
    const Vec3 d = face.centroid - centroid;
    const double weight = Norm(face.area);
    return test(face) ? Moments{{Outer(d, d * weight),
                                 Outer(d, face.area),
                                 {{d * (SquaredNorm(d) * weight), {face.size * weight, 0, 0}, {}}}}}
                      : Moments{};
  };
  const Moments higher =
      Ranks().Sum(Reduce("measure a patch", faces.Count(), Moments{}, higherMoments, Plus())) / area;
  return {area, centroid, first[2] / area, higher[0], higher[1], higher[2][0], higher[2][1][0]};
}

/// Gives the faces that pass a test a kind and a coupling.
template <class Test>
void LabelFaces(Span<ClassifiedFace> faces, BoundaryKind kind, Index coupling, const Test& test) {
  ForEach(
      "label boundary faces", faces.Count(), GYRE_LAMBDA(Index i) {
        if (test(faces[i])) {
          faces[i].kind = kind;
          faces[i].coupling = coupling;
        }
      });
}

} // namespace gyre::GYRE_BACKEND
