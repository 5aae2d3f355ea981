#include "Mesh/Seams.h"

#include "Exec/DisjointSets.h"
#include "Exec/Invert.h"
#include "Mesh/SkinMatch.h"

namespace gyre::GYRE_BACKEND {
namespace {

GYRE_FN bool IsOpen(const Facet& facet, const FacetMatch& match) {
  return facet.role == Role::Mesh && facet.exposed && match.cover == kNone;
}

GYRE_FN bool IsBaffle(const Facet& facet, const FacetMatch& match) {
  return facet.role == Role::Mesh && match.cover != kNone && match.twin != kNone;
}

/// The lowest site that each site is merged with.
///
/// Sites merge through pairs of open faces, which keeps the two sides of a baffle apart where a seam crosses
/// it. Away from baffles, all coincident sites of open faces merge, as where blocks do not conform.
Buffer<Index> MergeSites(const SkinView& skin, const SkinMatchView& match, bool merge) {
  const Index siteCount = skin.sites.Count();
  Buffer<Index> firstOpenBuffer = Tabulate<Index>(
      "clear spots", siteCount, GYRE_LAMBDA(Index) { return kMaxIndex; });
  const Span<Index> firstOpen = firstOpenBuffer.Write();
  ForEach(
      "survey spots", skin.facets.Count(), GYRE_LAMBDA(Index i) {
        const Facet& facet = skin.facets[i];
        const bool isBaffle = IsBaffle(facet, match.matches[i]);
        if (isBaffle || IsOpen(facet, match.matches[i])) {
          for (const Index site : skin.CornersOf(facet)) {
            AtomicMin(firstOpen[match.spots[site]], isBaffle ? kNone : site);
          }
        }
      });
  const auto joinAcross = GYRE_LAMBDA(Index i, const DisjointSets& sets) {
    const Facet& facet = skin.facets[i];
    if (!IsOpen(facet, match.matches[i])) {
      return;
    }
    const Index twin = match.matches[i].twin;
    for (int k = 0; k < facet.size; ++k) {
      const Index site = skin.SitesOf(facet)[k];
      Index other = k < facet.corners ? firstOpen[match.spots[site]] : kNone;
      if (other == kNone && twin != kNone) {
        other = match.SiteAtSameSpot(skin, skin.facets[twin], site);
      }
      if (other != kNone) {
        sets.Join(site, other);
      }
    }
  };
  return ConnectedRoots("merge sites", siteCount, merge ? skin.facets.Count() : 0, joinAcross);
}

Buffer<std::uint8_t> MarkTwoSidedPoints(const MeshView& mesh, const SkinView& skin,
                                        const SkinMatchView& match, Span<const Index> roots) {
  Buffer<std::uint8_t> rootMarks = Buffer<std::uint8_t>::Zeros(roots.Size());
  const Span<std::uint8_t> isTwoSided = rootMarks.Write();
  ForEach(
      "find two-sided points", skin.facets.Count(), GYRE_LAMBDA(Index i) {
        if (IsBaffle(skin.facets[i], match.matches[i])) {
          for (const Index site : skin.CornersOf(skin.facets[i])) {
            const Index other = match.SiteAtSameSpot(skin, skin.facets[match.matches[i].twin], site);
            if (other != kNone && roots[other] == roots[site]) {
              AtomicStore<std::uint8_t>(isTwoSided[roots[site]], 1);
            }
          }
        }
      });
  if (CountIf(
          "count two-sided points", roots.Count(), GYRE_LAMBDA(Index s) { return isTwoSided[s] != 0; }) ==
      0) {
    return {};
  }
  Buffer<std::uint8_t> pointMarks = Buffer<std::uint8_t>::Zeros(mesh.pointCount);
  const Span<std::uint8_t> marks = pointMarks.Write();
  ForEach(
      "mark two-sided points", skin.ownSiteCount,
      GYRE_LAMBDA(Index s) { marks[skin.sites[s].address.id] = isTwoSided[roots[s]]; });
  return pointMarks;
}

/// Fills all of `groups` but its fetcher, and returns the members' addresses.
Buffer<Address> ListGroups(const MeshView& mesh, const SkinView& skin, Span<const Index> roots,
                           PointGroups& groups) {
  // Own sites come first, so a group that concerns this rank has one of them as its root.
  Buffer<Index> groupBuffer = Buffer<Index>::Zeros(std::size_t{1} + skin.ownSiteCount);
  const Span<Index> groupOfRoot = groupBuffer.Write();
  ForEach(
      "find groups", roots.Count(), GYRE_LAMBDA(Index s) {
        if (roots[s] != s && roots[s] < skin.ownSiteCount) {
          AtomicStore(groupOfRoot[roots[s]], 1);
        }
      });
  const auto groupCount = static_cast<Index>(ExclusiveScan(groupOfRoot));
  if (groupCount == 0) {
    return {};
  }
  Buffer<std::uint64_t> keys = Tabulate<std::uint64_t>(
      "key sites", roots.Count(), GYRE_LAMBDA(Index s) { return skin.sites[s].address.Key(); });
  const Buffer<Index> orderBuffer = SortKeys(keys, 32 + BitsFor(Ranks().Size()));
  const Span<const Index> byAddress = orderBuffer.Read();

  groups.groupOfPoint = Buffer<Index>::AllBitsSet(mesh.pointCount);
  const Span<Index> groupOfPoint = groups.groupOfPoint.Write();
  const auto groupOfSite = GYRE_LAMBDA(Index s) {
    const Index root = roots[s];
    return root < skin.ownSiteCount && groupOfRoot[root] != groupOfRoot[root + 1] ? groupOfRoot[root] : kNone;
  };
  ForEach(
      "group points", skin.ownSiteCount,
      GYRE_LAMBDA(Index s) { groupOfPoint[skin.sites[s].address.id] = groupOfSite(s); });
  const auto groupOf = GYRE_LAMBDA(Index i, const FileUnder& file) {
    if (const Index group = groupOfSite(byAddress[i]); group != kNone) {
      file(group);
    }
  };
  Lists<Index> lists = Invert("list group members", groupCount, roots.Count(), groupOf);
  groups.memberOffsets = std::move(lists.offsets);
  const Span<const Index> members = lists.items.Read();
  return Tabulate<Address>(
      "address group members", members.Count(),
      GYRE_LAMBDA(Index m) { return skin.sites[byAddress[members[m]]].address; });
}

} // namespace

PointGroups GroupPoints(const MeshView& mesh, const SkinView& skin, const SkinMatchView& match, bool merge) {
  PointGroups groups;
  Buffer<Address> members;
  if (!match.matches.Empty()) {
    const Buffer<Index> roots = MergeSites(skin, match, merge);
    groups.twoSided = MarkTwoSidedPoints(mesh, skin, match, roots.Read());
    members = ListGroups(mesh, skin, roots.Read(), groups);
  }
  groups.members = Fetcher(members.Read());
  return groups;
}

Contacts ListContacts(const MeshView& mesh, const SkinView& skin, const SkinMatchView& match, bool merge) {
  const auto isContact = GYRE_LAMBDA(Index i) {
    const Facet& facet = skin.facets[i];
    const FacetMatch found = match.matches[i];
    return facet.role == Role::Mesh &&
           (found.cover != kNone || (merge && facet.exposed && found.twin != kNone));
  };
  const Buffer<Index> selection =
      Select("select contacts", match.matches.Empty() ? 0 : skin.ownFacetCount, isContact);
  const Span<const Index> facets = selection.Read();
  const Buffer<Address> others = Tabulate<Address>(
      "address contacts", facets.Count(), GYRE_LAMBDA(Index i) {
        const FacetMatch found = match.matches[facets[i]];
        return skin.facets[found.cover != kNone ? found.cover : found.twin].cell;
      });
  Contacts contacts;
  contacts.across = Fetcher(others.Read());
  if (facets.Empty()) {
    return contacts;
  }
  contacts.all = Tabulate<Contact>(
      "make contacts", facets.Count(), GYRE_LAMBDA(Index i) {
        const Facet& facet = skin.facets[facets[i]];
        const Cell cell = mesh.CellAt(facet.cell.id);
        return Contact{GeometryOfFace(mesh, cell, facet.face, FaceOf(cell, facet.face)).centroid,
                       facet.cell.id, facet.face, match.matches[facets[i]].cover != kNone};
      });
  const Span<const Contact> all = contacts.all.Read();
  contacts.ofCell = Invert(
      "link cells to contacts", mesh.cellCount, all.Count(),
      GYRE_LAMBDA(Index i, const FileUnder& file) { file(all[i].cell); });
  const auto wallPointsOf = GYRE_LAMBDA(Index i, const FileUnder& file) {
    if (all[i].isWall) {
      for (const Index site : skin.CornersOf(skin.facets[facets[i]])) {
        file(skin.sites[site].address.id);
      }
    }
  };
  if (CountIf(
          "count walls", all.Count(), GYRE_LAMBDA(Index i) { return all[i].isWall; }) > 0) {
    contacts.wallsAtPoint = Invert("link points to walls", mesh.pointCount, all.Count(), wallPointsOf);
  }
  return contacts;
}

} // namespace gyre::GYRE_BACKEND
