#include "Mesh/Boundary/Coupling/PointImages.h"

#include "Core/Exec/Primitives/GroupByKey.h"
#include "Mesh/Fields/PointSums.h"

#include <map>

namespace gyre::GYRE_BACKEND {
namespace {

/// A bit for each coupling on whose faces a point lies, and the shortest edge there.
struct Incidence {
  Word couplings;
  double edge;

  GYRE_FN Incidence& operator+=(const Incidence& other) {
    if (other.couplings != 0) {
      edge = couplings == 0 ? other.edge : Min(edge, other.edge);
      couplings |= other.couplings;
    }
    return *this;
  }
};

struct CoupledPoint {
  Vec3 position;
  Incidence incidence;

  /// The search radius. Solvers match the two sides of a periodic pair far less tightly than those of a seam.
  GYRE_HOST_FN double Reach() const { return 0.05 * incidence.edge; }
};

Buffer<CoupledPoint> ListCoupledPoints(const MeshView& mesh, const SkinView& skin,
                                       Span<const ClassifiedFace> faces, const PointGroups& groups,
                                       Buffer<Index>& ids) {
  const auto pointsOf = GYRE_LAMBDA(Index i, const EmitKey& emit) {
    const ClassifiedFace& face = faces[i];
    const Facet& facet = skin.facets[face.facet];
    for (int k = 0; face.coupling != kNone && k < facet.size; ++k) {
      // A facet has all its cell's higher-order nodes, of which only some lie on it.
      const MergeCandidate& candidate = skin.candidates[skin.CandidatesOf(facet)[k]];
      if (k < facet.corners ||
          std::fabs(Dot(candidate.position - face.centroid, Normalized(face.area))) < 0.05 * face.edge) {
        emit(candidate.address.id);
      }
    }
  };
  const Lists<Index> lists = GroupByKey("link points to couplings", mesh.pointCount, faces.Count(), pointsOf);
  const ListsView<Index> facesAt = lists.Read();
  const auto sums = SumAroundPoints<Incidence>(
      "couplings on seams", groups, GYRE_LAMBDA(Index p) {
        Incidence sum{};
        for (const Index i : facesAt[p]) {
          sum += {Word{1} << faces[i].coupling, faces[i].edge};
        }
        return sum;
      });
  const auto incidenceAt = sums.Read();
  ids = Select(
      "select coupled points", mesh.pointCount,
      GYRE_LAMBDA(Index p) { return incidenceAt(p).couplings != 0; });
  const Span<const Index> selected = ids.Read();
  return Tabulate<CoupledPoint>(
      "place coupled points", selected.Count(), GYRE_LAMBDA(Index i) {
        return CoupledPoint{mesh.Position(selected[i]), incidenceAt(selected[i])};
      });
}

struct Image {
  Address source;
  /// The couplings of the source point, a bit each.
  Word couplings;
  /// Indices into the coupled points, and into the transforms.
  Index point;
  Index transform;
};

/// Finds each point's orbit under the couplings by a breadth-first search. The table of transforms stays as
/// small as the symmetry group.
class OrbitSearch {
public:
  OrbitSearch(std::vector<CoupledPoint> points, const std::vector<Index>& ids,
              const std::vector<Coupling>& couplings)
      : points_(std::move(points)), couplings_(couplings), orbits_(points_.size()), transforms_(1) {
    for (Index i = 0; i < static_cast<Index>(ids.size()); ++i) {
      Add({{Ranks().Rank(), ids[i]}, points_[i].incidence.couplings, i, 0});
    }
  }

  /// Adds the images that are copies of points already found, and returns those whose points must be sought.
  std::vector<Image> Grow() {
    std::vector<Image> sought;
    for (std::size_t next = 0; next < frontier_.size(); ++next) {
      const Image from = frontier_[next];
      for (Word bits = from.couplings; bits != 0; bits &= bits - 1) {
        const int k = LowestSetBit(bits);
        const Vec3 place = PlaceOf(from);
        const bool isFixedPoint = Norm(couplings_[k].transform(place) - place) <= points_[from.point].Reach();
        Image image = from;
        image.transform = Compose(from.transform, k, isFixedPoint, points_[from.point]);
        if (isFixedPoint) {
          Add(image);
        } else if (IsNew(image)) {
          sought.push_back(image);
        }
      }
    }
    frontier_.clear();
    return sought;
  }

  void Add(const Image& image) {
    if (IsNew(image)) {
      orbits_[image.point].push_back(image);
      frontier_.push_back(image);
    }
  }

  /// The position of the image's source.
  Vec3 PlaceOf(const Image& image) const {
    return transforms_[image.transform].Inverted()(points_[image.point].position);
  }
  double ReachOf(const Image& image) const { return points_[image.point].Reach(); }
  const std::vector<std::vector<Image>>& Orbits() const { return orbits_; }
  const std::vector<Rigid>& Transforms() const { return transforms_; }

private:
  /// Two symmetry planes at an angle that does not divide the circle have infinitely many images.
  static constexpr std::size_t kMaxImages = 96;
  /// For tensors of rank below this, the mean over this many equal rotations about an axis equals the mean
  /// over any more.
  static constexpr double kMaxTurns = 8;

  bool IsNew(const Image& image) const {
    const std::vector<Image>& orbit = orbits_[image.point];
    return orbit.size() < kMaxImages && std::none_of(orbit.begin(), orbit.end(), [&](const Image& other) {
             return other.transform == image.transform;
           });
  }

  Index Compose(Index transform, int k, bool isFixedPoint, const CoupledPoint& nearby) {
    const auto [entry, isNew] = products_.try_emplace({transform, 2 * k + (isFixedPoint ? 1 : 0)}, 0);
    if (isNew) {
      const Coupling& coupling = couplings_[k];
      const bool isOnAxis = isFixedPoint && coupling.angle != 0 && coupling.kind != BoundaryKind::Axis;
      const double turns = isOnAxis ? std::min(kMaxTurns, std::rint(2 * kPi / std::fabs(coupling.angle))) : 1;
      const Rigid product = transforms_[transform] *
                            (isOnAxis ? Rigid::Rotation(coupling.axis, 2 * kPi / turns) : coupling.transform);
      const auto same = std::find_if(transforms_.begin(), transforms_.end(), [&](const Rigid& known) {
        return AreSame(known, product, nearby.position, 10 * nearby.incidence.edge);
      });
      entry->second = static_cast<Index>(same - transforms_.begin());
      if (same == transforms_.end()) {
        transforms_.push_back(product);
      }
    }
    return entry->second;
  }

  std::vector<CoupledPoint> points_;
  const std::vector<Coupling>& couplings_;
  std::vector<std::vector<Image>> orbits_;
  std::vector<Image> frontier_;
  std::vector<Rigid> transforms_;
  std::map<std::pair<Index, int>, Index> products_;
};

/// Finds the point that each image is a copy of, on any rank.
void FindSources(std::vector<Image> sought, const Neighbourhood& neighbourhood,
                 Span<const CoupledPoint> points, Span<const Index> ids, OrbitSearch& search) {
  const Index rank = Ranks().Rank();
  std::vector<MergeCandidate> queries;
  queries.reserve(sought.size());
  for (const Image& image : sought) {
    queries.push_back(
        {search.PlaceOf(image), search.ReachOf(image), {rank, static_cast<Index>(queries.size())}});
  }
  const Buffer<Vec3> targets = Tabulate<Vec3>(
      "place coupled points", points.Count(), GYRE_LAMBDA(Index i) { return points[i].position; });
  std::vector<Address> twins = Download(FindTwins(neighbourhood, Upload(queries), targets.Read()));
  std::size_t found = 0;
  for (std::size_t i = 0; i < sought.size(); ++i) {
    if (twins[i].Exists()) {
      sought[found] = sought[i];
      twins[found++] = twins[i];
    }
  }
  twins.resize(found);
  const auto describe = GYRE_LAMBDA(Index i) {
    return Image{{rank, ids[i]}, points[i].incidence.couplings, kNone, kNone};
  };
  const std::vector<Image> sources =
      Download(GatherPlan(Upload(twins).Read()).Fetch<Image>("describe images", describe));
  for (std::size_t i = 0; i < found; ++i) {
    search.Add({sources[i].source, sources[i].couplings, sought[i].point, sought[i].transform});
  }
}

Buffer<Index> AssignSlots(Index pointCount, const PointGroups& groups, Span<const Index> points) {
  Buffer<Index> slotBuffer =
      groups.groupOfPoint.Empty() ? Buffer<Index>::AllBitsSet(pointCount) : Copy(groups.groupOfPoint.Read());
  const Span<Index> slots = slotBuffer.Write();
  const Index first = groups.Count();
  ForEach(
      "number coupled points", points.Count(), GYRE_LAMBDA(Index i) { slots[points[i]] = first + i; });
  return slotBuffer;
}

} // namespace

PointImages FindPointImages(const MeshView& mesh, const Neighbourhood& neighbourhood, const SkinView& skin,
                            const BoundaryModel& model, const PointGroups& groups) {
  // A corner of three periodic pairs is three translations from its furthest image.
  constexpr int kMaxRounds = 6;
  PointImages images;
  images.exist = !model.couplings.empty();
  if (!images.exist) {
    return images;
  }
  const Buffer<CoupledPoint> points =
      ListCoupledPoints(mesh, skin, model.faces.Read(), groups, images.points);
  OrbitSearch search(Download(points), Download(images.points), model.couplings);
  std::vector<Image> sought = search.Grow();
  for (int round = 0; round < kMaxRounds && Ranks().Any(!sought.empty()); ++round) {
    FindSources(std::move(sought), neighbourhood, points.Read(), images.points.Read(), search);
    sought = search.Grow();
  }
  std::vector<Index> offsets{0};
  std::vector<Address> addresses;
  std::vector<Index> transforms;
  for (const std::vector<Image>& orbit : search.Orbits()) {
    for (const Image& image : orbit) {
      addresses.push_back(image.source);
      transforms.push_back(image.transform);
    }
    offsets.push_back(CheckedIndex(static_cast<double>(addresses.size()), "images of points"));
  }
  images.offsets = Upload(offsets);
  images.addresses = Upload(addresses);
  images.sources = GatherPlan(images.addresses.Read());
  images.transformOfImage = Upload(transforms);
  images.transforms = Upload(search.Transforms());
  if (!images.points.Empty()) {
    images.slotOfPoint = AssignSlots(mesh.pointCount, groups, images.points.Read());
  }
  return images;
}

} // namespace gyre::GYRE_BACKEND
