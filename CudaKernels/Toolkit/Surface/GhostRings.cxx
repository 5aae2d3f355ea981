// A ring may pass through a thin piece into a third rank. So each triangle is filed on the ranks that gave
// its corners, and a ring is asked for from those.
#include "Toolkit/Surface/GhostRings.h"

#include <array>
#include <numeric>

namespace gyre::GYRE_BACKEND {
namespace {

struct FiledTriangle {
  Corners ids;
  /// Its rank, and its place in that rank's own soup.
  Address source;
};

/// Which rank gave the point with each number.
class PointHomes {
public:
  /// Collective.
  explicit PointHomes(Index given) : starts_(Ranks().StartsOfRanks(given, "surface points")) {}

  Address Of(Index number) const {
    const auto start = std::upper_bound(starts_.begin(), starts_.end(), number) - 1;
    return {static_cast<Index>(start - starts_.begin()), number - *start};
  }

private:
  std::vector<Index> starts_;
};

void SortDistinct(std::vector<Index>& values) {
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

std::array<Index, 3> KeyOf(const Corners& ids) {
  const Corners ascending = Ascending(ids);
  return {ascending[0], ascending[1], ascending[2]};
}

/// The triangles of all ranks around each point that this rank gave. Making and asking it are collective.
class Stars {
public:
  Stars(const std::vector<Corners>& own, const PointHomes& homes, Index given)
      : homes_(homes), filed_(File(own)), starts_(given + std::size_t{2}) {
    ForEachCornerHere([&](Index p, Index) { ++starts_[p + 2]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    members_.resize(starts_.back());
    ForEachCornerHere([&](Index p, Index t) { members_[starts_[p + 1]++] = t; });
    for (Index p = 0; p < given; ++p) {
      MarkRepeats(members_.data() + starts_[p], members_.data() + starts_[p + 1]);
    }
  }

  /// The triangles at these points, some of them several times.
  std::vector<FiledTriangle> Around(const std::vector<Index>& numbers) const {
    std::vector<std::vector<Index>> asked(Ranks().Size());
    for (const Index number : numbers) {
      asked[homes_.Of(number).rank].push_back(homes_.Of(number).id);
    }
    asked = Ranks().Exchange(std::move(asked));
    std::vector<std::vector<FiledTriangle>> answers(asked.size());
    std::vector<Index> sentTo(filed_.size(), kNone);
    for (Index rank = 0; rank < Ranks().Size(); ++rank) {
      for (const Index p : asked[rank]) {
        for (Index k = starts_[p]; k < starts_[p + 1]; ++k) {
          if (const Index t = members_[k];
              filed_[t].source.Exists() && std::exchange(sentTo[t], rank) != rank) {
            answers[rank].push_back(filed_[t]);
          }
        }
      }
    }
    return Joined(Ranks().Exchange(std::move(answers)));
  }

private:
  std::vector<FiledTriangle> File(const std::vector<Corners>& own) const {
    std::vector<std::vector<FiledTriangle>> outgoing(Ranks().Size());
    for (std::size_t t = 0; t < own.size(); ++t) {
      const std::array<Index, 3> ids = KeyOf(own[t]);
      Index last = kNone;
      for (int k = 0; k < 3 && ids[0] < ids[1] && ids[1] < ids[2]; ++k) {
        if (const Index home = homes_.Of(ids[k]).rank; std::exchange(last, home) != home) {
          outgoing[home].push_back({own[t], {Ranks().Rank(), static_cast<Index>(t)}});
        }
      }
    }
    return Joined(Ranks().Exchange(std::move(outgoing)));
  }

  template <class Visit>
  void ForEachCornerHere(const Visit& visit) const {
    const Index here = Ranks().Rank();
    for (std::size_t t = 0; t < filed_.size(); ++t) {
      for (const Index number : filed_[t].ids.items) {
        if (const Address home = homes_.Of(number); home.rank == here) {
          visit(home.id, static_cast<Index>(t));
        }
      }
    }
  }

  /// Of the triangles on the same points, only the first keeps its source.
  void MarkRepeats(Index* first, Index* last) {
    const auto keyOf = [this](Index t) { return std::pair(KeyOf(filed_[t].ids), t); };
    std::sort(first, last, [&](Index a, Index b) { return keyOf(a) < keyOf(b); });
    for (; last - first > 1; ++first) {
      if (keyOf(first[0]).first == keyOf(first[1]).first) {
        filed_[first[1]].source = {};
      }
    }
  }

  const PointHomes& homes_;
  std::vector<FiledTriangle> filed_;
  std::vector<Index> starts_;
  std::vector<Index> members_;
};

/// The triangles within the rings, by rank and then in each rank's order. `known` holds the points to start
/// from, and then all points of those triangles, ascending.
std::vector<FiledTriangle> CollectRings(const Stars& stars, int rings, std::vector<Index>& known) {
  SortDistinct(known);
  std::vector<FiledTriangle> triangles;
  std::vector<Index> front = known;
  for (int ring = 0; ring < rings; ++ring) {
    const std::vector<FiledTriangle> around = stars.Around(std::exchange(front, {}));
    for (const FiledTriangle& triangle : around) {
      std::copy_if(triangle.ids.items, triangle.ids.items + 3, std::back_inserter(front),
                   [&](Index number) { return !std::binary_search(known.begin(), known.end(), number); });
    }
    SortDistinct(front);
    const auto middle = known.insert(known.end(), front.begin(), front.end());
    std::inplace_merge(known.begin(), middle, known.end());
    triangles.insert(triangles.end(), around.begin(), around.end());
    Run::Current().Poll();
  }
  std::sort(triangles.begin(), triangles.end(),
            [](const FiledTriangle& a, const FiledTriangle& b) { return a.source.Key() < b.source.Key(); });
  const auto isSame = [](const FiledTriangle& a, const FiledTriangle& b) {
    return a.source.Key() == b.source.Key();
  };
  triangles.erase(std::unique(triangles.begin(), triangles.end(), isSame), triangles.end());
  return triangles;
}

Buffer<Vec3> FetchPoints(Span<const Vec3> given, const PointHomes& homes, const std::vector<Index>& numbers) {
  std::vector<Address> addresses(numbers.size());
  std::transform(numbers.begin(), numbers.end(), addresses.begin(),
                 [&](Index number) { return homes.Of(number); });
  return GatherPlan(Upload(addresses).Read())
      .Fetch<Vec3>(
          "read ghost points", GYRE_LAMBDA(Index i) { return given[i]; });
}

/// Each triangle's rank, and its place among the triangles and ghosts there.
Buffer<Address> FetchOwners(const std::vector<FiledTriangle>& triangles, std::size_t ownCount) {
  std::vector<Address> sources(triangles.size());
  std::vector<Address> places(ownCount);
  for (std::size_t t = 0; t < triangles.size(); ++t) {
    sources[t] = triangles[t].source;
    if (sources[t].rank == Ranks().Rank()) {
      places[sources[t].id] = {sources[t].rank, static_cast<Index>(t)};
    }
  }
  const Buffer<Address> placeBuffer = Upload(places);
  const Span<const Address> ofOwn = placeBuffer.Read();
  return GatherPlan(Upload(sources).Read())
      .Fetch<Address>(
          "read places of ghosts", GYRE_LAMBDA(Index t) { return ofOwn[t]; });
}

} // namespace

SurfaceShare AddGhostRings(Soup& soup, int rings) {
  const ProfiledStep step("add ghost rings");
  const PointHomes homes(soup.given.Count());
  std::vector<Index> numbers = Download(soup.numbers);
  std::vector<Index> known;
  std::copy_if(numbers.begin(), numbers.end(), std::back_inserter(known),
               [](Index number) { return number != kNone; });
  const std::vector<FiledTriangle> triangles =
      CollectRings(Stars(Download(soup.triangles), homes, soup.given.Count()), rings, known);
  Buffer<Address> owners = FetchOwners(triangles, soup.triangles.Size());
  soup.points = FetchPoints(soup.points.Read(), homes, known);

  const auto renumbered = [&known](Index number) {
    return number == kNone
               ? kNone
               : static_cast<Index>(std::lower_bound(known.begin(), known.end(), number) - known.begin());
  };
  std::transform(numbers.begin(), numbers.end(), numbers.begin(), renumbered);
  soup.numbers = Upload(numbers);
  std::vector<Corners> corners(triangles.size());
  std::transform(triangles.begin(), triangles.end(), corners.begin(), [&](const FiledTriangle& triangle) {
    return Corners{{renumbered(triangle.ids[0]), renumbered(triangle.ids[1]), renumbered(triangle.ids[2])}};
  });
  soup.triangles = Upload(corners);
  return SurfaceShare(std::move(owners));
}

} // namespace gyre::GYRE_BACKEND
