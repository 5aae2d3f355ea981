#include "Mesh/Boundary/Contacts.h"

#include "Core/Exec/Primitives/GroupByKey.h"

namespace gyre::GYRE_BACKEND {
namespace {

struct PartnerFace {
  Address cell;
  double area;
};

/// Where the two sides of a periodic pair are meshed differently, a few faces nearly match by accident. This
/// unpairs them, so that they get mortars like the rest.
void DropAccidentalPartners(Span<const ClassifiedFace> faces, Index pair, Span<Address> partners) {
  constexpr double kMinShare = 0.9;
  const auto isOfPair = GYRE_LAMBDA(const ClassifiedFace& face) {
    return face.coupling != kNone && face.coupling / 2 == pair;
  };
  const auto countsOf = GYRE_LAMBDA(Index i) {
    return isOfPair(faces[i]) ? Vec<2>{1, partners[i].Exists() ? 1.0 : 0.0} : Vec<2>{};
  };
  const Vec<2> counts = Ranks().Sum(Reduce("count partners", faces.Count(), Vec<2>{}, countsOf, Plus()));
  ForEach(
      "drop accidental partners", counts[1] < kMinShare * counts[0] ? faces.Count() : 0,
      GYRE_LAMBDA(Index i) { partners[i] = isOfPair(faces[i]) ? Address() : partners[i]; });
}

Buffer<Address> PairFaces(const Neighbourhood& neighbourhood, const SkinView& skin,
                          Span<const ClassifiedFace> faces, Span<const Rigid> transforms) {
  const Index rank = Ranks().Rank();
  const Buffer<Index> coupledBuffer = Select(
      "select coupled faces", faces.Count(), GYRE_LAMBDA(Index i) { return faces[i].coupling != kNone; });
  const Span<const Index> coupled = coupledBuffer.Read();
  const Buffer<Vec3> targets = Tabulate<Vec3>(
      "place coupled faces", coupled.Count(), GYRE_LAMBDA(Index i) { return faces[coupled[i]].centroid; });
  Buffer<MergeCandidate> queries = Tabulate<MergeCandidate>(
      "place partner faces", coupled.Count(), GYRE_LAMBDA(Index i) {
        const ClassifiedFace& face = faces[coupled[i]];
        return MergeCandidate{transforms[face.coupling ^ 1](face.centroid), 0.05 * face.edge, {rank, i}};
      });
  const Buffer<Address> twinBuffer = FindTwins(neighbourhood, std::move(queries), targets.Read());
  const Span<const Address> twins = twinBuffer.Read();
  const Buffer<Address> asked = Tabulate<Address>(
      "address partner faces", twins.Count(), GYRE_LAMBDA(Index i) {
        return twins[i].Exists() ? twins[i] : Address{rank, i};
      });
  const auto describe = GYRE_LAMBDA(Index i) {
    return PartnerFace{skin.facets[faces[coupled[i]].facet].cell, Norm(faces[coupled[i]].area)};
  };
  const Buffer<PartnerFace> foundBuffer =
      GatherPlan(asked.Read()).Fetch<PartnerFace>("find partner cells", describe);
  const Span<const PartnerFace> found = foundBuffer.Read();
  Buffer<Address> partnerBuffer = Buffer<Address>::AllBitsSet(faces.Size());
  const Span<Address> partners = partnerBuffer.Write();
  ForEach(
      "take partner cells", coupled.Count(), GYRE_LAMBDA(Index i) {
        const ClassifiedFace& face = faces[coupled[i]];
        const bool isOwn = face.kind == BoundaryKind::Symmetry || face.kind == BoundaryKind::Axis;
        const double area = Norm(face.area);
        const bool fits =
            twins[i].Exists() && std::fabs(area - found[i].area) <= 0.02 * (area + found[i].area);
        partners[coupled[i]] = isOwn ? skin.facets[face.facet].cell : (fits ? found[i].cell : Address());
      });
  for (Index pair = 0; pair < transforms.Count() / 2; ++pair) {
    DropAccidentalPartners(faces, pair, partners);
  }
  return partnerBuffer;
}

/// A contact, with what is needed only while the contacts are being listed.
struct ContactDraft {
  Contact contact;
  Address across;
  std::int64_t facet;
};

/// The gap between the two sides of a sliding interface, whose faces differ, as a fraction of the shortest
/// edge.
constexpr float kSlidingGap = 0.25;

GYRE_FN Contact MortarContactOf(const MeshView& mesh, const MortarsView& mortars, Index mortar,
                                const Facet& facet, Index patch) {
  const OpenFace& face = mortars.faces[mortar];
  const double gap =
      1.25 * (mortars.WidestGapOf(mortar) + face.reach) / ShortestEdge(mesh, mesh.CellAt(facet.cell.id));
  return {face.centroid,
          facet.cell.id,
          facet.face,
          patch,
          static_cast<std::int16_t>(face.coupling),
          face.coupling == kNone ? BoundaryKind::Interior : BoundaryKind::Periodic,
          true,
          mortar,
          Max(face.isDeclared != 0 ? kSlidingGap : 0, static_cast<float>(gap))};
}

Buffer<ContactDraft> DraftContacts(const MeshView& mesh, const SkinView& skin, const SkinMatchView& match,
                                   bool merge, Span<const ClassifiedFace> faces, Span<const Address> partners,
                                   const Mortars& allMortars) {
  const MortarsView mortars = allMortars.Read();
  Buffer<Index> mortarBuffer = Buffer<Index>::AllBitsSet(allMortars.exist ? skin.ownFacetCount : 0);
  const Span<Index> mortarOfFacet = mortarBuffer.Write();
  ForEach(
      "number mortars", allMortars.faces.ownCount, GYRE_LAMBDA(Index i) {
        mortarOfFacet[mortars.faces[i].facet] = mortars.pieces[i].Empty() ? kNone : i;
      });
  Buffer<Index> faceBuffer = Buffer<Index>::AllBitsSet(faces.Empty() ? 0 : skin.ownFacetCount);
  const Span<Index> faceOfFacet = faceBuffer.Write();
  ForEach(
      "number boundary faces", faces.Count(), GYRE_LAMBDA(Index i) { faceOfFacet[faces[i].facet] = i; });
  const auto draft = GYRE_LAMBDA(Index i, Emit<ContactDraft> & emit) {
    const Facet& facet = skin.facets[i];
    const FacetMatch found = match.Of(i);
    const Index b = faceOfFacet.Empty() ? kNone : faceOfFacet[i];
    const Address cover = found.cover != kNone ? skin.facets[found.cover].cell : facet.cell;
    if (!mortarOfFacet.Empty() && mortarOfFacet[i] != kNone) {
      emit({MortarContactOf(mesh, mortars, mortarOfFacet[i], facet, b == kNone ? kNone : faces[b].patch),
            cover, i});
    } else if (b != kNone &&
               (faces[b].kind != BoundaryKind::Interior || (facet.exposed && found.twin == kNone))) {
      const ClassifiedFace& face = faces[b];
      const bool hasPartner = !partners.Empty() && partners[b].Exists();
      if (face.patch != kNone || face.kind != BoundaryKind::Unknown) {
        emit({{face.centroid, facet.cell.id, facet.face, face.patch, static_cast<std::int16_t>(face.coupling),
               face.kind, !hasPartner, kNone, hasPartner ? 0 : kSlidingGap},
              hasPartner ? partners[b] : cover,
              i});
      }
    } else if (facet.role == Role::Mesh && merge && facet.exposed && found.twin != kNone) {
      emit.Lazily([&] {
        const Cell cell = mesh.CellAt(facet.cell.id);
        return ContactDraft{{GeometryOfFace(mesh, cell, facet.face, FaceOf(cell, facet.face)).centroid,
                             facet.cell.id, facet.face, b == kNone ? kNone : faces[b].patch, kNone,
                             BoundaryKind::Interior, false},
                            skin.facets[found.twin].cell,
                            i};
      });
    }
  };
  const bool mayHaveAny = !match.matches.Empty() || !faces.Empty() || allMortars.exist;
  return Expand<ContactDraft>("make contacts", mayHaveAny ? skin.ownFacetCount : 0, draft).items;
}

} // namespace

Buffer<Address> FindPartnerCells(const Neighbourhood& neighbourhood, const SkinView& skin,
                                 const BoundaryModel& model) {
  return model.couplings.empty()
             ? Buffer<Address>()
             : PairFaces(neighbourhood, skin, model.faces.Read(), Upload(model.Transforms()).Read());
}

Buffer<FaceOpening> FindOpenings(const SkinView& skin, const BoundaryModel& model,
                                 Span<const Address> partners) {
  Buffer<FaceOpening> openingBuffer = Tabulate<FaceOpening>(
      "open all faces", skin.ownFacetCount, GYRE_LAMBDA(Index) {
        return FaceOpening{kNone, true, false};
      });
  const Span<FaceOpening> openings = openingBuffer.Write();
  const Span<const ClassifiedFace> faces = model.faces.Read();
  ForEach(
      "close boundary faces", faces.Count(), GYRE_LAMBDA(Index i) {
        const ClassifiedFace& face = faces[i];
        const bool isUnmatched =
            face.kind == BoundaryKind::Periodic && face.coupling != kNone && !partners[i].Exists();
        const bool isDeclared = isUnmatched || face.kind == BoundaryKind::Interior;
        openings[face.facet] = {face.coupling,
                                isDeclared || (face.patch == kNone && face.kind == BoundaryKind::Unknown),
                                isDeclared};
      });
  return openingBuffer;
}

Contacts ListContacts(const MeshView& mesh, const SkinView& skin, const SkinMatchView& match, bool merge,
                      Span<const Address> partners, const Mortars& mortars, BoundaryModel& model) {
  Contacts contacts;
  contacts.transforms = Upload(model.Transforms());
  const Buffer<ContactDraft> draftBuffer =
      DraftContacts(mesh, skin, match, merge, model.faces.Read(), partners, mortars);
  const Span<const ContactDraft> drafts = draftBuffer.Read();
  contacts.across =
      GatherPlan(Tabulate<Address>(
                     "address contacts", drafts.Count(), GYRE_LAMBDA(Index i) { return drafts[i].across; })
                     .Read());
  contacts.all = Tabulate<Contact>(
      "keep contacts", drafts.Count(), GYRE_LAMBDA(Index i) { return drafts[i].contact; });
  const Span<const Contact> all = contacts.all.Read();
  if (!model.couplings.empty()) {
    const auto isUnmatched = GYRE_LAMBDA(Index i) {
      return all[i].isBoundary && all[i].coupling != kNone && all[i].mortar == kNone;
    };
    model.report.unmatchedFaces +=
        Ranks().Sum<std::int64_t>(CountIf("count unmatched faces", all.Count(), isUnmatched));
  }
  if (all.Empty()) {
    return contacts;
  }
  contacts.hasWalls = CountIf(
                          "count walls", all.Count(), GYRE_LAMBDA(Index i) { return all[i].IsClosed(); }) > 0;
  contacts.ofCell = GroupByKey(
      "link cells to contacts", mesh.cellCount, all.Count(),
      GYRE_LAMBDA(Index i, const EmitKey& emit) { emit(all[i].cell); });
  const auto boundaryPointsOf = GYRE_LAMBDA(Index i, const EmitKey& emit) {
    if (all[i].isBoundary) {
      for (const Index candidate : skin.CornersOf(skin.facets[drafts[i].facet])) {
        emit(skin.candidates[candidate].address.id);
      }
    }
  };
  if (CountIf(
          "count boundaries", all.Count(), GYRE_LAMBDA(Index i) { return all[i].isBoundary; }) > 0) {
    contacts.boundariesAtPoint =
        GroupByKey("link points to boundaries", mesh.pointCount, all.Count(), boundaryPointsOf);
  }
  return contacts;
}

} // namespace gyre::GYRE_BACKEND
