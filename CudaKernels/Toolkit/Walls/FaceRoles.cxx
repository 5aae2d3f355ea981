// A face is a wall where the velocity vanishes on it. The smooth regions of the boundary then overrule single
// faces, such as the triangle in the corner of a duct's inlet, whose three points all lie on walls.

#include "Toolkit/Walls/FaceRoles.h"

#include "Mesh/Cells/CellMeasures.h"
#include "Toolkit/Derivatives/Differentiate.h"
#include "Toolkit/Walls/MovingWalls.h"
#include "Toolkit/Walls/OuterSurface.h"
#include "Toolkit/Walls/SurfaceSums.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// A patch that is part wall, as one that holds all of the boundary is.
constexpr Index kByFace = kNone;

/// What the velocity says of a face, or summed by area of many.
struct Evidence {
  double area;
  double areaAtRest;
  /// The area on which cell data has no value, and was extrapolated.
  double areaEstimated;
  double speed;
  double normalSpeed;

  GYRE_HOST_FN Evidence& operator+=(const Evidence& other) {
    return *this = {area + other.area, areaAtRest + other.areaAtRest, areaEstimated + other.areaEstimated,
                    speed + other.speed, normalSpeed + other.normalSpeed};
  }

  bool IsCrossed() const { return normalSpeed > 1e-3 * speed; }
};

struct IsJudged {
  Span<const OuterFace> faces;
  Span<const PatchUse> uses;
  bool includesBareFaces;

  GYRE_FN bool operator()(Index i) const {
    return faces[i].patch == kNone ? includesBareFaces : uses[faces[i].patch] >= PatchUse::ByVelocity;
  }
};

GYRE_FN double SlipAt(const FrameMotion& frame, const Vec3& position, const Vec3& velocity) {
  return Min(Norm(velocity), Norm(velocity - frame.VelocityAt(position)));
}

/// Whether point data vanishes at all of a face's corners, beside the values in its cell.
GYRE_FN bool VanishesAtCorners(const MeshView& mesh, const SparseFieldView<3>& field,
                               const FrameMotion& frame, const OuterFace& outer, double noise) {
  const Cell cell = mesh.CellAt(outer.cell);
  const Face face = FaceOf(cell, outer.face);
  double inside = 0;
  ForEachInnerCorner(cell, face,
                     [&](Index p) { inside = Max(inside, SlipAt(frame, mesh.Position(p), field[p])); });
  bool vanishes = true;
  for (int k = 0; k < face.size; ++k) {
    vanishes = vanishes && SlipAt(frame, mesh.Position(face[k]), field[face[k]]) <= Max(1e-3 * inside, noise);
  }
  return vanishes;
}

/// The least-squares gradient of every cell, without any boundary values. Collective.
Buffer<Mat3> FitAllCells(DeviceMesh& mesh, const FieldInput& input) {
  Buffer<Mat3> gradients(mesh.UnlinkedView().cellCount);
  Differentiate(mesh, DeviceField(input, mesh), {GradientMethod::LeastSquares, Location::Cells, false},
                AsRows(gradients));
  return gradients;
}

Buffer<Evidence> CollectEvidence(DeviceMesh& deviceMesh, const FieldInput& input, const DeviceField& velocity,
                                 Span<const WallFlow> flows, const IsJudged& isJudged) {
  const MeshView mesh = deviceMesh.UnlinkedView();
  const OuterFacesView faces = OuterFacesOf(deviceMesh).Read();
  const RotatingFramesView frames = deviceMesh.Frames().Read();
  const SparseFieldView<3> field = velocity.Sparse<3>();
  const bool isInCells = velocity.Where() == Location::Cells;
  const Buffer<Index> surveyBuffer =
      isInCells ? Upload(SurveyPatches(deviceMesh, velocity)) : Buffer<Index>();
  const Span<const Index> survey = surveyBuffer.Read();
  const auto isEstimated = GYRE_LAMBDA(Index i) {
    return isInCells && isJudged(i) && (faces.all[i].patch == kNone || survey[faces.all[i].patch] == 0);
  };
  const bool estimates =
      Ranks().Any(CountIf("count faces without values", faces.all.Count(), isEstimated) > 0);
  const Buffer<Mat3> gradientBuffer = estimates ? FitAllCells(deviceMesh, input) : Buffer<Mat3>();
  const Span<const Mat3> gradients = gradientBuffer.Read();
  const CellMeasuresView measures =
      estimates ? deviceMesh.Derived<CellMeasures>().Read() : CellMeasuresView();
  const double noise =
      1e-6 * Ranks().Max(Reduce(
                 "find the top speed", flows.Count(), 0.0,
                 GYRE_LAMBDA(Index i) {
                   return Norm(flows[i].velocity) + Norm(flows[i].gradient) * flows[i].distance;
                 },
                 Maximum()));

  return Tabulate<Evidence>(
      "weigh faces", faces.all.Count(), GYRE_LAMBDA(Index i) {
        const OuterFace& face = faces.all[i];
        const FrameMotion frame = frames.Of(face.cell);
        const Vec3 normal = Normalized(face.area);
        const double area = Norm(face.area);
        if (!isJudged(i)) {
          return Evidence{};
        }
        if (isEstimated(i)) {
          // It vanishes if its slope brings it to zero within about a cell of the face.
          const Vec3 offset = face.centroid - measures.Of(mesh, face.cell).centroid;
          const Vec3 value = field[face.cell] + gradients[face.cell] * offset;
          const bool vanishes = SlipAt(frame, face.centroid, value) <=
                                2.5 * Norm(gradients[face.cell] * normal) * std::fabs(Dot(offset, normal));
          return Evidence{area, vanishes ? area : 0, area, Norm(field[face.cell]) * area,
                          std::fabs(Dot(value, face.area))};
        }
        const WallFlow& flow = flows[faces.points.offsets[i]];
        const bool vanishes = isInCells ? SlipAt(frame, face.centroid, flow.velocity) <=
                                              Max(1e-3 * Norm(field[face.cell]), noise)
                                        : VanishesAtCorners(mesh, field, frame, face, noise);
        return Evidence{area, vanishes ? area : 0, 0, Norm(flow.velocity) * area,
                        std::fabs(Dot(flow.velocity, face.area))};
      });
}

/// The verdict on each patch as a whole, or kByFace. Collective.
std::vector<Index> JudgePatches(DeviceMesh& mesh, Span<const Evidence> faces, Span<const WallFlow> flows,
                                const IsJudged& isJudged, const std::vector<PatchUse>& uses) {
  const Index patchCount = isJudged.uses.Count();
  const Buffer<Index> patches = Tabulate<Index>(
      "group faces", faces.Count(),
      GYRE_LAMBDA(Index i) { return isJudged(i) ? isJudged.faces[i].patch : kNone; });
  const auto termOf = GYRE_LAMBDA(Index i) {
    return Vec<5>{
        {faces[i].area, faces[i].areaAtRest, faces[i].areaEstimated, faces[i].speed, faces[i].normalSpeed}};
  };
  const std::vector<Vec<5>> sums = SumByGroup<5>("weigh patches", patchCount, patches.Read(), termOf);
  const std::vector<bool> isMovingWall =
      FindMovingWalls(OuterFacesOf(mesh).Read(), flows, patches.Read(), patchCount);
  std::vector<Index> verdicts;
  for (Index patch = 0; patch < patchCount; ++patch) {
    const Evidence all{sums[patch][0], sums[patch][1], sums[patch][2], sums[patch][3], sums[patch][4]};
    if (all.areaEstimated > 0
            ? all.areaAtRest > 0.9 * all.area
            : all.area > 0 && (all.areaAtRest == all.area ||
                               (isMovingWall[patch] && uses[patch] == PatchUse::ByVelocity))) {
      verdicts.push_back(FaceRole::kWall);
    } else {
      verdicts.push_back(all.areaAtRest > 0 ? kByFace
                                            : (all.IsCrossed() ? FaceRole::kOpening : FaceRole::kNeither));
    }
  }
  return verdicts;
}

bool IsWall(const Evidence& face, const Evidence& region) {
  if (face.areaAtRest > 0) {
    // A small plate in a large plane of symmetry stays a wall.
    return region.areaAtRest > 0.2 * region.area || (face.areaEstimated == 0 && !region.IsCrossed());
  }
  // Extrapolation fails where the shear changes its sign. An orifice is faster than the cells on its wall.
  return face.areaEstimated > 0 && region.areaAtRest > 0.6 * region.area &&
         face.speed * region.area < 2 * region.speed * face.area;
}

/// Numbers the regions without a patch that have an opening, in the order of their first such faces. Returns
/// how many there are. Collective.
Index NumberOpenings(const OuterSurface& surface, std::vector<FaceRole>& roles) {
  const auto faceCount = static_cast<Index>(roles.size());
  const auto nameOf = [](Index f) { return Address{Ranks().Rank(), f}.Key(); };
  std::vector<std::uint64_t> firsts(surface.patchOfPart.size(), Address().Key());
  for (Index f = 0; f < faceCount; ++f) {
    if (const Index part = surface.partOfFace[f];
        roles[f].kind == FaceRole::kOpening && surface.patchOfPart[part] == kNone) {
      firsts[part] = std::min(firsts[part], nameOf(f));
    }
  }
  surface.regions.Complete(firsts, Minimum());
  std::vector<Index> starters;
  for (Index f = 0; f < faceCount; ++f) {
    if (firsts[surface.partOfFace[f]] == nameOf(f)) {
      starters.push_back(surface.partOfFace[f]);
    }
  }
  const std::vector<Index> starts = Ranks().StartsOfRanks(static_cast<Index>(starters.size()), "openings");
  std::vector<Index> numbers(firsts.size(), kNone);
  Index next = starts[Ranks().Rank()];
  for (const Index part : starters) {
    numbers[part] = next++;
  }
  surface.regions.Complete(numbers, Maximum());
  for (Index f = 0; f < faceCount; ++f) {
    roles[f].opening = roles[f].kind == FaceRole::kOpening ? numbers[surface.partOfFace[f]] : kNone;
  }
  return starts.back();
}

/// Collective.
FaceRoles JudgeByRegions(DeviceMesh& mesh, const std::vector<Evidence>& faces) {
  const OuterSurface& surface = OuterSurfaceOf(mesh);
  const std::vector<Index>& parts = surface.partOfFace;
  std::vector<Evidence> regions(surface.patchOfPart.size());
  for (std::size_t f = 0; f < faces.size(); ++f) {
    regions[parts[f]] += faces[f];
  }
  surface.regions.Complete(regions, Plus());
  std::vector<FaceRole> roles(faces.size());
  std::vector<Evidence> rests(regions.size());
  for (std::size_t f = 0; f < faces.size(); ++f) {
    const bool isWall = IsWall(faces[f], regions[parts[f]]);
    roles[f].kind = isWall ? FaceRole::kWall : FaceRole::kNeither;
    rests[parts[f]] += isWall ? Evidence{} : faces[f];
  }
  surface.regions.Complete(rests, Plus());
  for (std::size_t f = 0; f < faces.size(); ++f) {
    if (roles[f].kind == FaceRole::kNeither && rests[parts[f]].IsCrossed()) {
      roles[f].kind = FaceRole::kOpening;
    }
  }
  const Index openingCount = NumberOpenings(surface, roles);
  return {Upload(roles), openingCount};
}

} // namespace

FaceRoles JudgeFaces(DeviceMesh& mesh, const FieldInput& input, const DeviceField& velocity,
                     Span<const WallFlow> flows, const std::vector<PatchUse>& uses, bool judgesBareFaces) {
  const Buffer<PatchUse> useBuffer = Upload(uses);
  const IsJudged isJudged{OuterFacesOf(mesh).all.Read(), useBuffer.Read(), judgesBareFaces};
  if (!Ranks().Any(CountIf("count faces to judge", isJudged.faces.Count(), isJudged) > 0)) {
    return {};
  }
  const Buffer<Evidence> evidence = CollectEvidence(mesh, input, velocity, flows, isJudged);
  const std::vector<Index> ofPatches = JudgePatches(mesh, evidence.Read(), flows, isJudged, uses);
  const Span<const OuterFace> faces = isJudged.faces;
  const auto isBare = GYRE_LAMBDA(Index i) {
    return faces[i].patch == kNone;
  };
  const bool needsRegions =
      std::count(ofPatches.begin(), ofPatches.end(), kByFace) > 0 ||
      (judgesBareFaces && Ranks().Any(CountIf("count bare faces", faces.Count(), isBare) > 0));
  FaceRoles result = needsRegions ? JudgeByRegions(mesh, Download(evidence))
                                  : FaceRoles{Buffer<FaceRole>::Zeros(faces.Size())};
  const Buffer<Index> verdictBuffer = Upload(ofPatches);
  const Span<const Index> verdicts = verdictBuffer.Read();
  const Span<FaceRole> roles = result.ofFaces.Write();
  ForEach(
      "give faces their patches' roles", faces.Count(), GYRE_LAMBDA(Index i) {
        if (!isBare(i) && verdicts[faces[i].patch] != kByFace) {
          roles[i] = {static_cast<FaceRole::Kind>(verdicts[faces[i].patch]), kNone};
        }
      });
  return result;
}

} // namespace gyre::GYRE_BACKEND
