#include "Mesh/Topology/Copies.h"

namespace gyre::GYRE_BACKEND {
namespace {

constexpr Word kNoSource = ~Word{0};

GYRE_FN Vec3 Nowhere() {
  return {kInfinity, kInfinity, kInfinity};
}

GYRE_FN bool ShowsResults(Role role) {
  return role != Role::Mesh && role != Role::Blank;
}

/// Lists the entries that have a source. With `roles`, it lists only the boundary cells.
Copies CollectCopies(Span<const Word> sources, Span<const Role> roles = {}) {
  Copies copies;
  copies.targets = Select(
      "select copies", sources.Count(), GYRE_LAMBDA(Index i) {
        return sources[i] != kNoSource && (roles.Empty() || roles[i] == Role::Boundary);
      });
  const Span<const Index> targets = copies.targets.Read();
  const Buffer<Address> addresses = Tabulate<Address>(
      "address copies", targets.Count(),
      GYRE_LAMBDA(Index i) { return Address::OfKey(sources[targets[i]]); });
  copies.sources = GatherPlan(addresses.Read());
  return copies;
}

/// The points that need a source and have none yet; `users` receives a cell that uses each.
Buffer<Index> SelectLoosePoints(const MeshView& mesh, Span<const Word> pointSources, Span<Index> users) {
  ForEach(
      "find loose points", mesh.roles.Count(), GYRE_LAMBDA(Index c) {
        if (ShowsResults(mesh.roles[c])) {
          const Cell cell = mesh.CellAt(c);
          for (int k = 0; k < cell.size; ++k) {
            AtomicMin(users[cell[k]], c);
          }
        }
      });
  return Select(
      "select loose points", users.Count(), GYRE_LAMBDA(Index p) {
        return users[p] != kMaxIndex && pointSources[p] == kNoSource && mesh.FirstCellAround(p) == kNone;
      });
}

void SourceLooseCells(const MeshView& mesh, Span<const Word> pointSources, Span<Word> cellSources) {
  const Index rank = Ranks().Rank();
  const auto anchorOf = GYRE_LAMBDA(Index c) {
    const Index p = mesh.CellAt(c)[0];
    return mesh.FirstCellAround(p) != kNone ? Address{rank, p} : Address::OfKey(pointSources[p]);
  };
  const Buffer<Index> looseBuffer = Select(
      "select loose cells", cellSources.Count(), GYRE_LAMBDA(Index c) {
        return ShowsResults(mesh.roles[c]) && cellSources[c] == kNoSource && anchorOf(c).Exists();
      });
  const Span<const Index> loose = looseBuffer.Read();
  const Buffer<Address> anchors = Tabulate<Address>(
      "anchor loose cells", loose.Count(), GYRE_LAMBDA(Index i) { return anchorOf(loose[i]); });
  const auto cellAt = GYRE_LAMBDA(Index p) {
    const Index c = mesh.FirstCellAround(p);
    return c == kNone ? Address() : Address{rank, c};
  };
  const Buffer<Address> foundBuffer =
      GatherPlan(anchors.Read()).Fetch<Address>("find cells at anchors", cellAt);
  const Span<const Address> found = foundBuffer.Read();
  ForEach(
      "source loose cells", loose.Count(), GYRE_LAMBDA(Index i) { cellSources[loose[i]] = found[i].Key(); });
}

} // namespace

CopyFinder::CopyFinder(const MeshView& mesh, const Neighbourhood& neighbourhood, double tolerance)
    : neighbourhood_(neighbourhood), tolerance_(tolerance),
      pointSources_(Buffer<Word>::AllBitsSet(mesh.roles.Empty() ? 0 : mesh.pointCount)),
      cellSources_(Buffer<Word>::AllBitsSet(mesh.roles.Size())) {}

void CopyFinder::FollowParents(Span<const Index> parents, RowMap inputCell) {
  const Buffer<Index> ownCells = InverseOf(parents.Empty() ? RowMap() : inputCell);
  const RowMap ownCell{ownCells.Read()};
  const Span<Word> sources = cellSources_.Write();
  const Index rank = Ranks().Rank();
  ForEach(
      "follow parents", parents.Count(), GYRE_LAMBDA(Index row) {
        if (parents[row] != kNone && parents[row] != row) {
          sources[ownCell(row)] = Address{rank, ownCell(parents[row])}.Key();
        }
      });
}

void CopyFinder::RetireGhosts(CellStore& store, Span<const std::uint8_t> cellFlags, bool merge) {
  const MeshView mesh = store.View();
  const Buffer<Index> ghostBuffer = Select(
      "select ghosts", cellFlags.Count(), GYRE_LAMBDA(Index c) {
        return (cellFlags[c] & flag::kZone) != 0
                   ? mesh.CellAt(c).Dimension() == mesh.dimension
                   : merge && (cellFlags[c] & flag::kGhost) != 0 && mesh.IsMesh(c);
      });
  if (!Ranks().Any(!ghostBuffer.Empty())) {
    return;
  }
  const Buffer<Vec3> middleBuffer = Tabulate<Vec3>(
      "find cell centres", mesh.cellCount, GYRE_LAMBDA(Index c) {
        const Cell cell = mesh.CellAt(c);
        return mesh.IsMesh(c) ? VertexMean(mesh, cell, cell.CornerCount()) : Nowhere();
      });
  const Span<const Vec3> middles = middleBuffer.Read();
  const Span<const Index> ghosts = ghostBuffer.Read();
  const Index rank = Ranks().Rank();
  // A copy may list its points in another order, and so round its centre differently.
  const double tolerance = std::max(tolerance_, 1e-9);
  Buffer<MergeCandidate> queries = Tabulate<MergeCandidate>(
      "place ghosts", ghosts.Count(), GYRE_LAMBDA(Index i) {
        const Cell cell = mesh.CellAt(ghosts[i]);
        return MergeCandidate{
            VertexMean(mesh, cell, cell.CornerCount()), ReachOf(mesh, cell, tolerance), {rank, i}};
      });
  const Buffer<std::uint8_t> noFlags = Buffer<std::uint8_t>::Zeros(cellFlags.Empty() ? mesh.cellCount : 0);
  const Buffer<Address> ownerBuffer =
      FindTwins(neighbourhood_, std::move(queries), middles, cellFlags.Empty() ? noFlags.Read() : cellFlags);
  const Span<const Address> owners = ownerBuffer.Read();
  const Span<Role> roles = store.roles.Write();
  const Span<Word> sources = cellSources_.Write();
  ForEach(
      "retire ghosts", ghosts.Count(), GYRE_LAMBDA(Index i) {
        if (owners[i].Exists() && owners[i].Key() != Address{rank, ghosts[i]}.Key()) {
          roles[ghosts[i]] = Role::Copy;
          sources[ghosts[i]] = owners[i].Key();
        }
      });
}

bool CopyFinder::RetireCovered(CellStore& store, Span<const Address> covers) {
  const auto isCovered = GYRE_LAMBDA(Index c) {
    return covers[c].Exists();
  };
  const bool hasAny = CountIf("count covered cells", covers.Count(), isCovered) > 0;
  if (hasAny && store.roles.Empty()) {
    static_assert(Role::Mesh == Role{});
    store.roles = Buffer<Role>::Zeros(covers.Size());
    pointSources_ = Buffer<Word>::AllBitsSet(store.header.pointCount);
    cellSources_ = Buffer<Word>::AllBitsSet(covers.Size());
  }
  const Span<Role> roles = store.roles.Write();
  const Span<Word> sources = cellSources_.Write();
  const Index rank = Ranks().Rank();
  ForEach(
      "retire covered cells", hasAny ? covers.Count() : 0, GYRE_LAMBDA(Index c) {
        if (covers[c].Exists()) {
          roles[c] = Role::Copy;
          sources[c] = covers[c].Key();
        }
      });
  store.links = {};
  if (!Ranks().Any(hasAny)) {
    return false;
  }
  // A ghost's owner may just have been retired.
  const Buffer<Address> sourceBuffer = Tabulate<Address>(
      "address sources", sources.Count(), GYRE_LAMBDA(Index c) {
        return sources[c] == kNoSource ? Address{rank, c} : Address::OfKey(sources[c]);
      });
  const Buffer<Address> nextBuffer = GatherPlan(sourceBuffer.Read())
                                         .Fetch<Address>(
                                             "follow sources", GYRE_LAMBDA(Index c) { return covers[c]; });
  const Span<const Address> next = nextBuffer.Read();
  ForEach(
      "shorten sources", next.Count(),
      GYRE_LAMBDA(Index c) { sources[c] = next[c].Exists() ? next[c].Key() : sources[c]; });
  return true;
}

void CopyFinder::FollowCoveredFaces(const MeshView& mesh, const SkinView& skin, const SkinMatchView& match) {
  const Span<Word> pointSources = pointSources_.Write();
  const Span<Word> cellSources = cellSources_.Write();
  ForEach(
      "follow covered faces", match.matches.Empty() ? 0 : skin.ownFacetCount, GYRE_LAMBDA(Index i) {
        const Facet& piece = skin.facets[i];
        if (piece.role == Role::Mesh || match.matches[i].cover == kNone) {
          return;
        }
        const Facet& covered = skin.facets[match.matches[i].cover];
        AtomicMin<Word>(cellSources[piece.cell.id], covered.cell.Key());
        for (const Index candidate : skin.CandidatesOf(piece)) {
          const Index p = skin.candidates[candidate].address.id;
          const Index source = match.CoincidentCandidate(skin, covered, candidate);
          if (source != kNone && mesh.FirstCellAround(p) == kNone) {
            AtomicMin<Word>(pointSources[p], skin.candidates[source].address.Key());
          }
        }
      });
}

void CopyFinder::FollowCoincidentPoints(const MeshView& mesh) {
  const Span<Word> pointSources = pointSources_.Write();
  Buffer<Index> userBuffer = Tabulate<Index>(
      "clear users", pointSources.Count(), GYRE_LAMBDA(Index) { return kMaxIndex; });
  const Span<Index> users = userBuffer.Write();
  const Buffer<Index> looseBuffer = SelectLoosePoints(mesh, pointSources, users);
  if (Ranks().Any(!looseBuffer.Empty())) {
    const Span<const Index> loose = looseBuffer.Read();
    const Index rank = Ranks().Rank();
    const double tolerance = tolerance_;
    Buffer<MergeCandidate> queries = Tabulate<MergeCandidate>(
        "place loose points", loose.Count(), GYRE_LAMBDA(Index i) {
          return MergeCandidate{
              mesh.Position(loose[i]), ReachOf(mesh, mesh.CellAt(users[loose[i]]), tolerance), {rank, i}};
        });
    const Buffer<Vec3> targets = Tabulate<Vec3>(
        "place mesh points", mesh.pointCount,
        GYRE_LAMBDA(Index p) { return mesh.FirstCellAround(p) == kNone ? Nowhere() : mesh.Position(p); });
    const Buffer<Address> twinBuffer = FindTwins(neighbourhood_, std::move(queries), targets.Read());
    const Span<const Address> twins = twinBuffer.Read();
    ForEach(
        "source loose points", loose.Count(),
        GYRE_LAMBDA(Index i) { pointSources[loose[i]] = twins[i].Key(); });
  }
  SourceLooseCells(mesh, pointSources, cellSources_.Write());
}

Copies CopyFinder::OfPoints() const {
  return CollectCopies(pointSources_.Read());
}

Copies CopyFinder::OfCells() const {
  return CollectCopies(cellSources_.Read());
}

Copies CopyFinder::OfBoundaryCells(const MeshView& mesh) const {
  return CollectCopies(cellSources_.Read(), mesh.roles);
}

std::int64_t CopyFinder::CountStrayCells(const MeshView& mesh, const BlockLabelsView& labels,
                                         const std::vector<Patch>& patches) const {
  std::vector<std::uint8_t> excused(cellSources_.Empty() ? 0 : patches.size());
  std::transform(patches.begin(), patches.begin() + static_cast<Index>(excused.size()), excused.begin(),
                 [](const Patch& patch) { return patch.isSecondary; });
  const Buffer<std::uint8_t> excusedBuffer = Upload(excused);
  const Span<const std::uint8_t> isExcused = excusedBuffer.Read();
  const Span<const Word> sources = cellSources_.Read();
  const auto isStray = GYRE_LAMBDA(Index c) {
    return ShowsResults(mesh.roles[c]) && sources[c] == kNoSource && isExcused[labels.Of(c).patch] == 0;
  };
  return Ranks().Sum<std::int64_t>(CountIf("count stray cells", sources.Count(), isStray));
}

} // namespace gyre::GYRE_BACKEND
