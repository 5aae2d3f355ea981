// Classifies the boundary faces, and finds the transform of each periodic pair, symmetry plane, wedge and
// axis from the faces' geometry.

#include "Mesh/Boundary/Coupling/Couplings.h"

#include "Mesh/Boundary/BlockLabels.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// Selects the faces of a patch, of a plane, or of both. kNone is any patch, and a zero normal any plane.
struct FaceTest {
  Index patch;
  FacePlane plane;

  GYRE_FN bool operator()(const ClassifiedFace& face) const {
    return (patch == kNone || face.patch == patch) && (SquaredNorm(plane.normal) == 0 || plane.Holds(face));
  }
};

/// The bounds of place(centroid) over the boundary faces of all ranks.
template <class Place>
Box BoundsOfFaces(Span<const ClassifiedFace> faces, const Place& place) {
  return Ranks().Sum(Reduce(
      "bound faces", faces.Count(), Box(),
      GYRE_LAMBDA(Index i) { return Box::Around(place(faces[i].centroid)); }, Plus()));
}

Box BoundsOfFaces(Span<const ClassifiedFace> faces) {
  return BoundsOfFaces(
      faces, GYRE_LAMBDA(const Vec3& point) { return point; });
}

InnerSurfaces FindInnerSurfaces(const SkinView& skin, const SkinMatchView& match,
                                const std::vector<BoundaryKind>& kinds, RowMap inputCell) {
  const Buffer<BoundaryKind> kindBuffer = Upload(kinds);
  const Span<const BoundaryKind> kindOf = kindBuffer.Read();
  Buffer<Index> flagBuffer = Buffer<Index>::Zeros(kinds.size());
  const Span<Index> isInner = flagBuffer.Write();
  const auto innerCellOf = GYRE_LAMBDA(Index i, Emit<Index> & emit) {
    const Facet& facet = skin.facets[i];
    const Index covered = match.Of(i).cover;
    if (facet.role == Role::Boundary && kindOf[facet.patch] == BoundaryKind::Unknown && covered != kNone &&
        match.HasCellBehind(covered)) {
      AtomicStore(isInner[facet.patch], 1);
      emit(inputCell(facet.cell.id));
    }
  };
  InnerSurfaces inner{{}, Download(Expand<Index>("find inner faces", skin.ownFacetCount, innerCellOf).items)};
  std::sort(inner.cells.begin(), inner.cells.end());
  inner.cells.erase(std::unique(inner.cells.begin(), inner.cells.end()), inner.cells.end());
  const std::vector<Index> flags = AnyOfRanks(flagBuffer);
  for (Index patch = 0; patch < static_cast<Index>(kinds.size()); ++patch) {
    if (flags[patch] != 0) {
      inner.patches.push_back(patch);
    }
  }
  return inner;
}

/// A patch that the flow crosses may also have faces on the outside of the mesh.
void CloseOuterFaces(Span<ClassifiedFace> faces, const SkinMatchView& match, Index patch) {
  LabelFaces(
      faces, BoundaryKind::Unknown, kNone, GYRE_LAMBDA(const ClassifiedFace& face) {
        return face.patch == patch && !match.HasCellBehind(face.facet);
      });
}

/// Returns the index of the coupling with this transform, adding it if it is new; or kNone where the field is
/// not invariant under it. `face` is any face that it applies to.
Index AddCoupling(BoundaryModel& model, Invariance invariance, const Coupling& coupling,
                  const ClassifiedFace& face) {
  model.report.dependsOnInvariance = model.report.dependsOnInvariance || !coupling.transform.IsShift();
  if (invariance != Invariance::All &&
      (invariance == Invariance::OnlyShifts ? !coupling.transform.IsShift()
                                            : coupling.kind == BoundaryKind::Symmetry)) {
    return kNone;
  }
  std::vector<Coupling>& all = model.couplings;
  for (std::size_t k = 0; k < all.size(); ++k) {
    if (AreSame(all[k].transform, coupling.transform, face.centroid, face.edge)) {
      return static_cast<Index>(k);
    }
  }
  if (all.size() == BoundaryModel::kMaxCouplings) {
    throw Error(Text("The mesh has more than ", all.size() / 2,
                     " different symmetry planes and periodic transforms, which is the limit. Name some of "
                     "them as Walls or Openings in Gyre Boundaries."));
  }
  all.push_back(coupling);
  all.push_back({coupling.transform.Inverted(), coupling.axis, -coupling.angle, coupling.kind});
  return static_cast<Index>(all.size() - 2);
}

/// Couples two sets of faces, of which `fit` maps the second onto the first.
void CoupleSides(BoundaryModel& model, Invariance invariance, BoundaryKind kind, const FaceTest& first,
                 const FaceTest& second, const PeriodicFit& fit) {
  const Index k = AddCoupling(model, invariance, {fit.transform, fit.axis, fit.angle, kind},
                              LargestFace(model.faces.Read(), first));
  LabelFaces(model.faces.Write(), kind, k, first);
  LabelFaces(model.faces.Write(), kind, k == kNone ? k : k ^ 1, second);
}

void CouplePair(BoundaryModel& model, const BoundaryInput& input, Index patch, double roundoff) {
  const Patch& named = input.patches[patch];
  const FaceTest first{patch, {}};
  const FaceTest second{named.partner, {}};
  const PatchShape to = ShapeOfFaces(model.faces.Read(), first);
  const PatchShape from = ShapeOfFaces(model.faces.Read(), second);
  const std::optional<PeriodicFit> fit =
      to.area > 0 && from.area > 0 ? FitPeriodic(from, to, roundoff) : std::nullopt;
  if (!fit) {
    if (named.isFromUser) {
      throw Error(Text("No shift or rotation lays '", input.patches[named.partner].name, "' onto '",
                       named.name,
                       "'. In PeriodicPairs, name two blocks of one shape that lie on the mesh's boundary."));
    }
    model.report.unmatchedFaces +=
        CountFaces(model.faces.Read(), first) + CountFaces(model.faces.Read(), second);
  } else if (fit->angle == 0 &&
             Norm(fit->transform.shift) < 0.05 * LargestFace(model.faces.Read(), first).edge) {
    // The two patches coincide, as the sides of a fan or a porous screen do.
    model.kinds[patch] = model.kinds[named.partner] = BoundaryKind::Interior;
    LabelFaces(model.faces.Write(), BoundaryKind::Interior, kNone, first);
    LabelFaces(model.faces.Write(), BoundaryKind::Interior, kNone, second);
  } else {
    CoupleSides(model, input.invariance, BoundaryKind::Periodic, first, second, *fit);
  }
}

void CoupleBoxSides(BoundaryModel& model, const BoundaryInput& input, int axis) {
  const Span<const ClassifiedFace> faces = model.faces.Read();
  const Box box = BoundsOfFaces(faces);
  Vec3 direction{};
  direction[axis] = 1;
  const FaceTest high{kNone, {box.high, direction}};
  const FaceTest low{kNone, {box.low, direction * -1.0}};
  const PatchShape to = ShapeOfFaces(faces, high);
  const PatchShape from = ShapeOfFaces(faces, low);
  if (to.area > 0 && from.area > 0) {
    CoupleSides(model, input.invariance, BoundaryKind::Periodic, high, low,
                {{Identity(), direction * (to.centroid[axis] - from.centroid[axis])}});
  } else if (box.high[axis] - box.low[axis] > 1e-6 * MaxAbs(box.high - box.low)) {
    throw Error(Text("PeriodicAxes has ", "XYZ"[axis],
                     " on, but the mesh has no flat side at each end of that axis. Use PeriodicPairs."));
  }
}

/// Couples each plane of a symmetry patch to itself, by reflection. A patch that is not made of a few planes
/// stays a true boundary, along which the flow slips.
void MirrorPlanes(BoundaryModel& model, const BoundaryInput& input, Index patch, double roundoff) {
  constexpr std::size_t kMaxPlanes = 6;
  constexpr Index kSetAside = -2;
  const Span<ClassifiedFace> faces = model.faces.Write();
  const auto isLeft = GYRE_LAMBDA(const ClassifiedFace& face) {
    return face.patch == patch && face.kind == BoundaryKind::Symmetry && face.coupling == kNone;
  };
  std::vector<std::pair<FaceTest, ClassifiedFace>> planes;
  ClassifiedFace largest = LargestFace(model.faces.Read(), isLeft);
  for (; SquaredNorm(largest.area) > 0 && planes.size() < kMaxPlanes;
       largest = LargestFace(model.faces.Read(), isLeft)) {
    const PatchShape shape =
        ShapeOfFaces(model.faces.Read(), FaceTest{patch, {largest.centroid, Normalized(largest.area)}});
    Vec3 normal = shape.normal;
    for (int i = 0; i < 3; ++i) {
      normal[i] = std::fabs(normal[i]) < roundoff ? 0 : normal[i];
    }
    planes.emplace_back(FaceTest{patch, {shape.centroid, Normalized(normal)}}, largest);
    LabelFaces(faces, BoundaryKind::Symmetry, kSetAside, planes.back().first);
  }
  for (const auto& [test, face] : planes) {
    const Coupling mirror{
        Rigid::Reflection(test.plane.point, test.plane.normal), {}, 0, BoundaryKind::Symmetry};
    const bool isFlat = SquaredNorm(largest.area) == 0;
    LabelFaces(faces, BoundaryKind::Symmetry,
               isFlat ? AddCoupling(model, input.invariance, mirror, face) : kNone, test);
  }
}

/// The boundary faces of one cell, the same on all ranks.
std::vector<ClassifiedFace> FacesOfOneCell(Span<const ClassifiedFace> faces, const SkinView& skin) {
  const auto candidate = GYRE_LAMBDA(Index i) {
    return faces[i];
  };
  const Index facet =
      Reduce("find the largest face", faces.Count(), ClassifiedFace{}, candidate, LargerFace()).facet;
  const auto isOfCell = GYRE_LAMBDA(const ClassifiedFace& face) {
    return skin.facets[face.facet].cell.id == skin.facets[facet].cell.id;
  };
  for (auto& ofRank : Ranks().AllGatherLists(Download(KeepIf("list a cell's faces", faces, isOfCell)))) {
    if (!ofRank.empty()) {
      return std::move(ofRank);
    }
  }
  return {};
}

/// In a wedge every cell has a face in each of two planes that meet at a small angle.
bool TryWedge(BoundaryModel& model, const BoundaryInput& input, const ClassifiedFace& a,
              const ClassifiedFace& b, std::int64_t cellCount, double roundoff) {
  constexpr double kMinAngle = 0.05 * kPi / 180;
  const double maxAngle = (a.kind == BoundaryKind::Wedge ? 60 : 15) * kPi / 180;
  const FaceTest front{kNone, {a.centroid, Normalized(a.area)}};
  const FaceTest back{kNone, {b.centroid, Normalized(b.area)}};
  const double angle = std::atan2(Norm(Cross(front.plane.normal, back.plane.normal)),
                                  -Dot(front.plane.normal, back.plane.normal));
  const Span<const ClassifiedFace> faces = model.faces.Read();
  const auto isSide = GYRE_LAMBDA(const ClassifiedFace& face) {
    return face.IsUndecided() && (front(face) || back(face));
  };
  if (!(angle > kMinAngle && angle < maxAngle) || CountFaces(faces, isSide) != 2 * cellCount) {
    return false;
  }
  const PatchShape to = ShapeOfFaces(faces, front);
  const PatchShape from = ShapeOfFaces(faces, back);
  const std::optional<PeriodicFit> fit = FitPeriodic(from, to, roundoff);
  if (!fit || fit->angle == 0) {
    return false;
  }
  CoupleSides(model, input.invariance, BoundaryKind::Wedge, front, back, *fit);
  model.revolution = {fit->axis,
                      Normalized(fit->axis.Radial((to.centroid + from.centroid) * 0.5)),
                      std::fabs(fit->angle),
                      Revolution::Form::Wedge,
                      false,
                      input.invariance == Invariance::OnlyShifts};
  return true;
}

void FindWedge(BoundaryModel& model, const BoundaryInput& input, const SkinView& skin, std::int64_t cellCount,
               double roundoff) {
  const std::vector<ClassifiedFace> faces = FacesOfOneCell(model.faces.Read(), skin);
  for (std::size_t i = 0; i < faces.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (TryWedge(model, input, faces[i], faces[j], cellCount, roundoff)) {
        return;
      }
    }
  }
}

struct Longer {
  GYRE_HOST_FN Vec3 operator()(const Vec3& a, const Vec3& b) const {
    return SquaredNorm(b) > SquaredNorm(a) ? b : a;
  }
};

/// Treats a 2D mesh as a meridional plane. Its axis is the given coordinate axis, moved into the mesh's plane
/// if that is parallel to a coordinate plane.
void RevolveMeridionalMesh(BoundaryModel& model, const BoundaryInput& input, int along) {
  const Span<const ClassifiedFace> faces = model.faces.Read();
  const Box box = BoundsOfFaces(faces);
  Revolution body{{}, {}, 0, Revolution::Form::Meridional, false, true};
  body.axis.direction[along] = 1;
  for (const int i : {(along + 1) % 3, (along + 2) % 3}) {
    const bool isFlat = box.high[i] - box.low[i] <= 1e-6 * MaxAbs(box.high - box.low);
    body.axis.origin[i] = isFlat ? box.low[i] : 0;
  }
  const auto radialOf = GYRE_LAMBDA(Index i) {
    return body.axis.Radial(faces[i].centroid);
  };
  body.radial = Normalized(Ranks().AllReduce(
      Reduce("find the outer radius", faces.Count(), Vec3{}, radialOf, Longer()), Longer()));
  const Box span = BoundsOfFaces(
      faces, GYRE_LAMBDA(const Vec3& point) {
        return Vec3{body.RadiusOf(point), Dot(point - body.axis.origin, body.Azimuthal()), 0};
      });
  if (!(span.high[1] - span.low[1] < 1e-4 * span.high[0])) {
    throw Error(Text(
        "Axisymmetry is ", "XYZ"[along],
        ", but the mesh does not lie in a plane through that axis. Choose the axis that it turns about."));
  }
  body.isTwoSided = span.low[0] < -1e-6 * span.high[0];
  model.revolution = body;
  const auto isOnAxis = GYRE_LAMBDA(const ClassifiedFace& face) {
    return std::fabs(body.RadiusOf(face.centroid)) < 1e-3 * face.edge && !body.isTwoSided;
  };
  if (const ClassifiedFace face = LargestFace(faces, isOnAxis); SquaredNorm(face.area) > 0) {
    const Rigid halfTurn =
        Rigid::About(body.axis.origin, Outer(body.axis.direction, body.axis.direction * 2.0) - Identity());
    const Index k =
        AddCoupling(model, input.invariance, {halfTurn, body.axis, kPi, BoundaryKind::Axis}, face);
    LabelFaces(model.faces.Write(), BoundaryKind::Axis, k, isOnAxis);
  }
}

/// The number of cells on all ranks, if the mesh has enough exposed faces to be one cell thick; otherwise 0.
std::int64_t CountCellsOfLayer(const MeshView& mesh, const SkinView& skin) {
  // A smaller mesh is as likely to be a few tapered cells as a wedge.
  constexpr std::int64_t kMinCells = 4;
  const auto isMesh = GYRE_LAMBDA(Index c) {
    return mesh.IsMesh(c);
  };
  const std::int64_t cells = Ranks().Sum<std::int64_t>(
      mesh.roles.Empty() ? mesh.cellCount : CountIf("count cells", mesh.cellCount, isMesh));
  const bool mayBeLayer = Ranks().Sum<std::int64_t>(skin.ownFacetCount) >= 2 * cells;
  return mesh.dimension == 3 && mayBeLayer && cells >= kMinCells ? cells : 0;
}

} // namespace

BoundaryModel ClassifyBoundaries(const MeshView& mesh, const SkinView& skin, const SkinMatchView& match,
                                 const BoundaryInput& input, RowMap inputCell) {
  BoundaryModel model;
  for (const Patch& patch : input.patches) {
    model.kinds.push_back(patch.kind);
  }
  const bool hasPatches = Ranks().Any(!mesh.roles.Empty());
  if (hasPatches && input.findCrossed) {
    model.report.inner = FindInnerSurfaces(skin, match, model.kinds, inputCell);
    model.report.crossedPatches = input.findCrossed(model.report.inner);
    for (const Index patch : model.report.crossedPatches) {
      model.kinds[patch] = BoundaryKind::Interior;
    }
  }
  const std::int64_t layerCells = input.axisymmetry == Axisymmetry::Off ? 0 : CountCellsOfLayer(mesh, skin);
  if (!hasPatches && layerCells == 0 && !input.HasRulesForFaces()) {
    return model;
  }
  model.faces = ListBoundaryFaces(mesh, skin, match, Upload(model.kinds).Read());
  for (const Index patch : model.report.crossedPatches) {
    CloseOuterFaces(model.faces.Write(), match, patch);
  }
  const double roundoff = Ranks().Max(mesh.roundoff);
  for (int axis = 0; axis < 3; ++axis) {
    if (input.periodicAxes[axis]) {
      CoupleBoxSides(model, input, axis);
    }
  }
  for (Index patch = 0; patch < static_cast<Index>(input.patches.size()); ++patch) {
    if (model.kinds[patch] == BoundaryKind::Periodic && input.patches[patch].partner > patch) {
      CouplePair(model, input, patch, roundoff);
    } else if (model.kinds[patch] == BoundaryKind::Symmetry) {
      MirrorPlanes(model, input, patch, roundoff);
    }
  }
  if (layerCells > 0) {
    FindWedge(model, input, skin, layerCells, roundoff);
  }
  if (input.axisymmetry >= Axisymmetry::X && !model.revolution.Exists()) {
    const int along = static_cast<int>(input.axisymmetry) - static_cast<int>(Axisymmetry::X);
    if (mesh.dimension != 2) {
      throw Error(Text(
          "Axisymmetry is ", "XYZ"[along],
          ", but the mesh is neither 2D nor a wedge. Set it to Auto, or slice the mesh through its axis."));
    }
    RevolveMeridionalMesh(model, input, along);
  }
  model.report.isPeriodic = model.IsPeriodic();
  model.report.isWedge = model.revolution.form == Revolution::Form::Wedge;
  return model;
}

void InheritPairs(const std::vector<Coupling>& couplings, const Neighbourhood& neighbourhood,
                  BoundaryModel& model) {
  const Span<ClassifiedFace> faces = model.faces.Write();
  const Index rank = Ranks().Rank();
  const Buffer<Vec3> targets = Tabulate<Vec3>(
      "place faces", faces.Count(), GYRE_LAMBDA(Index i) { return faces[i].centroid; });
  for (Coupling coupling : couplings) {
    if (coupling.kind != BoundaryKind::Periodic && coupling.kind != BoundaryKind::Wedge) {
      continue;
    }
    const Rigid back = coupling.transform.Inverted();
    const auto imageOf = GYRE_LAMBDA(Index i) {
      return MergeCandidate{back(faces[i].centroid), 0.05 * faces[i].edge, {rank, i}};
    };
    const Buffer<Address> twinBuffer = FindTwins(
        neighbourhood, Tabulate<MergeCandidate>("place images", faces.Count(), imageOf), targets.Read());
    const Span<const Address> twins = twinBuffer.Read();
    const auto k = static_cast<Index>(model.couplings.size());
    ForEach(
        "inherit pairs", faces.Count(), GYRE_LAMBDA(Index i) {
          if (twins[i].Exists() && faces[i].coupling == kNone) {
            faces[i].kind = BoundaryKind::Periodic;
            faces[i].coupling = k;
          }
        });
    coupling.kind = BoundaryKind::Periodic;
    model.couplings.push_back(coupling);
  }
}

} // namespace gyre::GYRE_BACKEND
