#include "Mesh/Boundary/OpenFaces.h"

#include "Core/Exec/Memory/Transfer.h"
#include "Core/Exec/Primitives/GroupByKey.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// The geometry of the skin's facets, from their corners alone, since their cells may be on other ranks.
struct FacetGeometry {
  SkinView skin;
  SkinMatchView match;

  GYRE_FN bool IsUnmatched(Index i) const {
    return skin.facets[i].role == Role::Mesh && skin.facets[i].exposed && match.Of(i).twin == kNone;
  }

  GYRE_FN Vec3 Corner(const Facet& facet, int k) const {
    return skin.candidates[skin.CornersOf(facet)[k % facet.corners]].position;
  }

  GYRE_FN Vec3 VertexMeanOf(const Facet& facet) const {
    Vec3 sum{};
    for (int k = 1; k < facet.corners; ++k) {
      sum += Corner(facet, k) - Corner(facet, 0);
    }
    return Corner(facet, 0) + sum / facet.corners;
  }

  /// The area vector of the fan triangle that starts at corner k.
  GYRE_FN Vec3 Sector(const Facet& facet, const Vec3& centre, int k) const {
    return Cross(Corner(facet, k) - centre, Corner(facet, k + 1) - centre) * 0.5;
  }

  /// The outward area vector.
  GYRE_FN Vec3 AreaOf(const Facet& facet) const {
    if (facet.corners == 2) {
      const Vec3 edge = Corner(facet, 1) - Corner(facet, 0);
      return Normalized(Cross(edge, Cross(facet.outward, edge))) * Norm(edge);
    }
    Vec3 area{};
    for (int k = 1; k + 1 < facet.corners; ++k) {
      area += Sector(facet, Corner(facet, 0), k);
    }
    return area * std::copysign(1.0, Dot(area, facet.outward));
  }

  GYRE_FN Box BoxOf(const Facet& facet) const {
    Box box;
    for (int k = 0; k < facet.corners; ++k) {
      box += Box::Around(Corner(facet, k));
    }
    return box;
  }

  GYRE_FN double ExtentOf(const Facet& facet, const Vec3& direction) const {
    double low = 0;
    double high = 0;
    for (int k = 1; k < facet.corners; ++k) {
      const double along = Dot(Corner(facet, k) - Corner(facet, 0), direction);
      low = Min(low, along);
      high = Max(high, along);
    }
    return high - low;
  }

  GYRE_FN bool LiesOnSideOf(const Facet& facet, const Box& whole) const {
    const Box box = BoxOf(facet);
    const Vec3 normal = Normalized(AreaOf(facet));
    const double reach = skin.candidates[skin.CornersOf(facet)[0]].reach;
    bool liesOnSide = false;
    for (int axis = 0; axis < 3; ++axis) {
      liesOnSide = liesOnSide || (normal[axis] > 0.9 && box.low[axis] >= whole.high[axis] - reach) ||
                   (normal[axis] < -0.9 && box.high[axis] <= whole.low[axis] + reach);
    }
    return liesOnSide;
  }
};

/// Measures a face, and estimates from its neighbours how far it may lie from the surface that it
/// approximates.
struct OpenFaceMeasurer {
  FacetGeometry geometry;
  /// The unit normals of the unmatched facets, and the unmatched facets at each position.
  Span<const Vec3> normals;
  ListsView<Index> atPosition;

  GYRE_FN OpenFace Measure(Index i, const FaceOpening& opening) const {
    const Facet& facet = geometry.skin.facets[i];
    const Box box = geometry.BoxOf(facet);
    const Vec3 centre = geometry.VertexMeanOf(facet);
    OpenFace face{centre, normals[i], Norm(geometry.AreaOf(facet)), Norm(box.high - box.low)};
    face.depth = 2 * Dot(facet.outward, face.normal);
    face.reach = kInfinity;
    face.cell = facet.cell;
    face.facet = i;
    face.coupling = opening.coupling;
    face.isDeclared = opening.isDeclared ? 1 : 0;
    face.isCrack = facet.corners > 2 ? 1 : 0;
    for (int k = 0; k < facet.corners; ++k) {
      face.centroid += (geometry.Corner(facet, k) - centre) * ShareOf(facet, centre, k);
      face.reach = Min(face.reach, geometry.skin.candidates[geometry.skin.CornersOf(facet)[k]].reach);
      MeasureCrack(facet, k, face);
    }
    face.warp = geometry.ExtentOf(facet, face.normal);
    const Bend bend = FindMaxBend(facet, face);
    face.sag = Min(bend.sag, 3 * SagOpposite(facet, face, bend)) + face.warp;
    // Coordinates written with six digits leave a slanted plane this rough. On an exact plane nothing is
    // added, so that even the thinnest gap counts as a solid.
    const double roughness = Min(32 * Max(bend.sag, face.warp), 2e-5 * MaxAbs(centre));
    face.reach +=
        Min(roughness, 0.02 * Min(face.size, face.depth)) + 1e-12 * face.size + 4e-16 * MaxAbs(centre);
    return face;
  }

  GYRE_FN double ShareOf(const Facet& facet, const Vec3& centre, int k) const {
    if (facet.corners < 4) {
      return 1.0 / facet.corners;
    }
    Vec3 area{};
    for (int j = 0; j < facet.corners; ++j) {
      area += geometry.Sector(facet, centre, j);
    }
    const Vec3 beside =
        geometry.Sector(facet, centre, k + facet.corners - 1) + geometry.Sector(facet, centre, k);
    return (1.0 / facet.corners + Dot(beside, area) / SquaredNorm(area)) / 3;
  }

private:
  /// Six facets may still approximate a circle. A sharper bend is a crease.
  static constexpr double kMinCosine = 0.48;

  struct Bend {
    double sag;
    /// A unit vector in the face's plane, towards the neighbour or away from it. The sign of `side` tells
    /// which.
    Vec3 direction;
    double side;
  };

  /// The unmatched facets at the k-th corner. At a pole the first 32 stand for all.
  GYRE_FN Span<const Index> Around(const Facet& facet, int k) const {
    const Span<const Index> around =
        atPosition[geometry.match.positionIds[geometry.skin.CornersOf(facet)[k]]];
    return around.Slice(0, Min(around.Count(), 32));
  }

  GYRE_FN void MeasureCrack(const Facet& facet, int k, OpenFace& face) const {
    bool isFaced = false;
    for (const Index other : Around(facet, k)) {
      if (Dot(normals[other], face.normal) < -0.8) {
        isFaced = true;
        face.crackWidth = Max(face.crackWidth, geometry.ExtentOf(geometry.skin.facets[other], face.normal));
      }
    }
    face.isCrack = isFaced ? face.isCrack : 0;
  }

  /// A chord of length L, on a curve that turns by a from chord to chord, has the sagitta L a / 8. A far
  /// shorter neighbour is a bevel, and bends only as much of the face as it is long.
  GYRE_FN Bend BendTowards(const Facet& facet, const OpenFace& face, Index other) const {
    const Vec3 turn = normals[other] - face.normal * Dot(normals[other], face.normal);
    const Facet& beside = geometry.skin.facets[other];
    return {Min(geometry.ExtentOf(facet, turn), 3 * geometry.ExtentOf(beside, turn)) / 8, Normalized(turn),
            Dot(geometry.VertexMeanOf(beside) - face.centroid, Normalized(turn))};
  }

  template <class Visit>
  GYRE_FN void ForEachSmoothNeighbour(const Facet& facet, const OpenFace& face, const Visit& visit) const {
    for (int k = 0; k < facet.corners; ++k) {
      for (const Index other : Around(facet, k)) {
        if (Dot(normals[other], face.normal) > kMinCosine) {
          visit(other);
        }
      }
    }
  }

  GYRE_FN Bend FindMaxBend(const Facet& facet, const OpenFace& face) const {
    Bend greatest{};
    ForEachSmoothNeighbour(facet, face, [&](Index other) {
      if (SquaredNorm(normals[other] - face.normal) > 0) {
        const Bend bend = BendTowards(facet, face, other);
        greatest = bend.sag > greatest.sag ? bend : greatest;
      }
    });
    return greatest;
  }

  /// The sagitta towards the neighbours at the far end of the face. A curved surface bends at both ends of a
  /// face, whereas a flat one beside a corner does not. Where the surface has no neighbour there, it is that
  /// of `bend`.
  GYRE_FN double SagOpposite(const Facet& facet, const OpenFace& face, const Bend& bend) const {
    double sag = -1;
    if (bend.sag > 0) {
      const Vec3 away = bend.direction * -std::copysign(1.0, bend.side);
      const double half = 0.5 * geometry.ExtentOf(facet, away);
      ForEachSmoothNeighbour(facet, face, [&](Index other) {
        if (Dot(geometry.VertexMeanOf(geometry.skin.facets[other]) - face.centroid, away) > 1.01 * half) {
          sag = Max(sag, BendTowards(facet, face, other).sag);
        }
      });
    }
    return sag < 0 ? bend.sag : sag;
  }
};

void MeasureOwnFaces(const FacetGeometry& geometry, Span<const Index> facets,
                     Span<const FaceOpening> openings, OpenFaces& open) {
  const SkinView skin = geometry.skin;
  const Index facetCount = facets.Empty() ? 0 : skin.facets.Count();
  const Buffer<Vec3> normals = Tabulate<Vec3>(
      "orient unmatched faces", facetCount, GYRE_LAMBDA(Index i) {
        return geometry.IsUnmatched(i) ? Normalized(geometry.AreaOf(skin.facets[i])) : Vec3{};
      });
  const auto positionsOf = GYRE_LAMBDA(Index i, const EmitKey& emit) {
    for (const Index candidate :
         geometry.IsUnmatched(i) ? skin.CornersOf(skin.facets[i]) : Span<const Index>()) {
      emit(geometry.match.positionIds[candidate]);
    }
  };
  const Lists<Index> atPosition =
      facets.Empty()
          ? Lists<Index>()
          : GroupByKey("link positions to unmatched faces", skin.candidates.Count(), facetCount, positionsOf);
  const OpenFaceMeasurer measurer{geometry, normals.Read(), atPosition.Read()};
  open.all = Tabulate<OpenFace>(
      "measure open faces", facets.Count(),
      GYRE_LAMBDA(Index i) { return measurer.Measure(facets[i], openings[facets[i]]); });
  open.corners = Expand<MortarCorner>(
      "list open corners", facets.Count(), GYRE_LAMBDA(Index i, Emit<MortarCorner> & emit) {
        const Facet& facet = skin.facets[facets[i]];
        const Vec3 centre = geometry.VertexMeanOf(facet);
        for (int k = 0; k < facet.corners; ++k) {
          const MergeCandidate& candidate = skin.candidates[skin.CornersOf(facet)[k]];
          emit({candidate.position, candidate.address, measurer.ShareOf(facet, centre, k)});
        }
      });
  open.ownCount = facets.Count();
}

void AddForeignFaces(const Neighbourhood& neighbourhood, const std::vector<Rigid>& transforms,
                     OpenFaces& open) {
  const ProfiledStep step("share open faces");
  std::vector<OpenFace> faces = Download(open.all);
  std::vector<Index> offsets = Download(open.corners.offsets);
  std::vector<MortarCorner> corners = Download(open.corners.items);
  double widest = 0;
  for (const OpenFace& face : faces) {
    widest = std::max(widest, face.Allowance());
  }
  widest = Ranks().Max(widest);
  std::vector<MergeCandidate> places;
  for (const OpenFace& face : faces) {
    const Vec3 seenAt = face.coupling == kNone ? face.centroid : transforms[face.coupling ^ 1](face.centroid);
    places.push_back({seenAt, face.size + widest, {}});
  }
  std::vector<std::vector<OpenFace>> facesFor(Ranks().Size());
  std::vector<std::vector<Index>> sizesFor(Ranks().Size());
  std::vector<std::vector<MortarCorner>> cornersFor(Ranks().Size());
  for (const int rank : neighbourhood.RanksNear(places)) {
    for (std::size_t i = 0; i < faces.size(); ++i) {
      if (neighbourhood.IsNear(rank, places[i])) {
        facesFor[rank].push_back(faces[i]);
        sizesFor[rank].push_back(offsets[i + 1] - offsets[i]);
        cornersFor[rank].insert(cornersFor[rank].end(), corners.begin() + offsets[i],
                                corners.begin() + offsets[i + 1]);
      }
    }
  }
  const auto facesFrom = Ranks().Exchange(std::move(facesFor));
  const auto sizesFrom = Ranks().Exchange(std::move(sizesFor));
  const auto cornersFrom = Ranks().Exchange(std::move(cornersFor));
  for (int rank = 0; rank < Ranks().Size(); ++rank) {
    faces.insert(faces.end(), facesFrom[rank].begin(), facesFrom[rank].end());
    corners.insert(corners.end(), cornersFrom[rank].begin(), cornersFrom[rank].end());
    CheckedIndex(static_cast<double>(corners.size()), "boundary entries");
    for (const Index size : sizesFrom[rank]) {
      offsets.push_back(offsets.back() + size);
    }
  }
  open.all = Upload(faces);
  open.corners = {Upload(offsets), Upload(corners)};
}

} // namespace

OpenFaces ListOpenFaces(const SkinView& skin, const SkinMatchView& match, Span<const FaceOpening> openings,
                        const Neighbourhood& neighbourhood, const std::vector<Rigid>& transforms,
                        int dimension) {
  const FacetGeometry geometry{skin, match};
  const auto boxOfCandidate = GYRE_LAMBDA(Index s) {
    return Box::Around(skin.candidates[s].position);
  };
  const Box whole =
      Ranks().Sum(Reduce("bound the skin", skin.ownCandidateCount, Box(), boxOfCandidate, Plus()));
  Buffer<std::uint8_t> listedBuffer(skin.ownFacetCount);
  const Span<std::uint8_t> isListed = listedBuffer.Write();
  const auto sortOut = GYRE_LAMBDA(Index i) {
    const Facet& facet = skin.facets[i];
    const double area = geometry.IsUnmatched(i) ? Norm(geometry.AreaOf(facet)) : 0;
    const bool isOnSide = area > 0 && geometry.LiesOnSideOf(facet, whole);
    isListed[i] =
        area > 0 && area < kInfinity && openings[i].isOpen && (!isOnSide || openings[i].coupling != kNone);
    return isOnSide ? area : 0;
  };
  const double onSides =
      Ranks().Sum(Reduce("classify unmatched faces", skin.ownFacetCount, 0.0, sortOut, Plus()));
  const Vec3 sides = whole.high - whole.low;
  OpenFaces open;
  open.exceedBox =
      onSides > 0 &&
      onSides > 2.002 * Dot(sides, dimension == 2 ? Vec3{1, 1, 1} : Vec3{sides[1], sides[2], sides[0]});
  const Buffer<Index> facets = Select(
      "select open faces", skin.ownFacetCount, GYRE_LAMBDA(Index i) { return isListed[i] != 0; });
  if (Ranks().Any(!facets.Empty())) {
    MeasureOwnFaces(geometry, facets.Read(), openings, open);
    if (Ranks().Size() > 1) {
      AddForeignFaces(neighbourhood, transforms, open);
    }
  }
  return open;
}

} // namespace gyre::GYRE_BACKEND
