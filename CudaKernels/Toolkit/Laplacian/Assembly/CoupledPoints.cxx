// Periodic and symmetry constraints for point data, by eliminating unknowns. A point and its images form an
// orbit, and are one node: the leader, which has the lowest address. It takes over the links of all members,
// each with the transform that brings the far end into the leader's frame. A point that is its own image, as
// on a symmetry plane or an axis, has its links several times over. Dividing by that number keeps the matrix
// symmetric.

#include "Toolkit/Laplacian/Assembly/LiveMesh.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// A node's leader, and the transform from the leader to the node.
struct NodeImage {
  Address leader;
  Rigid transform;
};

struct CoupledLink {
  Rigid transform;
  double conductance;
  std::int64_t other;
};

/// The orbits of this rank's points.
struct NodeOrbits {
  /// For each point with images: its leader, and the transform from there.
  std::vector<Address> leaders;
  std::vector<Index> leaderTransforms;
  /// Each point's range in `members`, which is empty unless it is a leader.
  std::vector<Index> offsets{0};
  std::vector<Address> members;
  std::vector<Index> memberTransforms;
  std::vector<double> weights;
};

/// The address of the node of each image's source.
std::vector<Address> NodesOfImages(const PointImages& images, const DiscreteLaplacian& laplacian) {
  const Buffer<Address> ghosts = Upload(laplacian.layout.Ghosts());
  return Download(
      images.sources.Fetch<Address>("address nodes of images", NodeAddresses::Of(laplacian, ghosts)));
}

NodeOrbits ListOrbits(const PointImages& images, const DiscreteLaplacian& laplacian) {
  const std::vector<Address> nodes = NodesOfImages(images, laplacian);
  const std::vector<Index> points = Download(images.points);
  const std::vector<Index> offsets = Download(images.offsets);
  const std::vector<Index> transforms = Download(images.transformOfImage);
  NodeOrbits orbits;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const auto first = nodes.begin() + offsets[i];
    const auto last = nodes.begin() + offsets[i + 1];
    const auto leader =
        std::min_element(first, last, [](const Address& a, const Address& b) { return a.Key() < b.Key(); });
    orbits.leaders.push_back(*leader);
    orbits.leaderTransforms.push_back(transforms[leader - nodes.begin()]);
    if (leader->Key() == Address{Ranks().Rank(), points[i]}.Key()) {
      orbits.members.insert(orbits.members.end(), first, last);
      orbits.memberTransforms.insert(orbits.memberTransforms.end(), transforms.begin() + offsets[i],
                                     transforms.begin() + offsets[i + 1]);
    }
    orbits.offsets.push_back(static_cast<Index>(orbits.members.size()));
    const auto repeats =
        std::count_if(first, last, [&](const Address& node) { return node.Key() == leader->Key(); });
    orbits.weights.push_back(1 / static_cast<double>(repeats));
  }
  return orbits;
}

struct LinkMerger {
  CsrView own;
  CsrView ofMembers;
  /// Less `firstSlot`, each point's index among those with images. That is negative for a point without any.
  Span<const Index> slots;
  Index firstSlot;
  Span<const Index> offsets;
  Span<const Index> memberTransforms;
  Span<const Rigid> transforms;
  Span<const double> weights;
  Span<const NodeImage> nodeImages;
  Span<const Index> localLeaders;
  Span<const Vec3> positions;

  GYRE_FN Index SlotOf(Index p) const { return slots.Empty() ? kNone : slots[p] - firstSlot; }

  GYRE_FN void EmitLinks(Index p, Emit<CoupledLink>& emit) const {
    const Index slot = SlotOf(p);
    if (slot < 0) {
      own.ForEachInRow(p, [&](Index q, double conductance) {
        emit({nodeImages[q].transform, conductance, localLeaders[q]});
      });
      return;
    }
    // An edge in a coupled face has a part on each side.
    const Index first = ofMembers.offsets[offsets[slot]];
    const Index last = ofMembers.offsets[offsets[slot + 1]];
    for (Index entry = first; entry < last; ++entry) {
      const Index other = localLeaders[ofMembers.columns[entry]];
      CoupledLink link{TransformOf(slot, entry), 0, other};
      const double length = Norm(link.transform(positions[other]) - positions[p]);
      bool isFirst = true;
      for (Index twin = first; isFirst && twin < last; ++twin) {
        if (twin == entry || (localLeaders[ofMembers.columns[twin]] == other &&
                              AreSame(TransformOf(slot, twin), link.transform, positions[other], length))) {
          isFirst = twin >= entry;
          link.conductance += ofMembers.values[twin] * weights[slot];
        }
      }
      if (isFirst) {
        emit(link);
      }
    }
  }

private:
  GYRE_FN Rigid TransformOf(Index slot, Index entry) const {
    Index member = offsets[slot];
    while (ofMembers.offsets[member + 1] <= entry) {
      ++member;
    }
    return transforms[memberTransforms[member]] * nodeImages[ofMembers.columns[entry]].transform;
  }
};

/// Keeps a transform only for the links that need one.
void StoreLinks(Lists<CoupledLink> lists, DiscreteLaplacian& laplacian) {
  const Span<const CoupledLink> links = lists.items.Read();
  const auto needsTransform = GYRE_LAMBDA(Index i) {
    return !links[i].transform.IsShift() || SquaredNorm(links[i].transform.shift) > 0;
  };
  Lists<Rigid> kept = Expand<Rigid>(
      "keep transforms", links.Count(), GYRE_LAMBDA(Index i, Emit<Rigid> & emit) {
        if (needsTransform(i)) {
          emit(links[i].transform);
        }
      });
  const Span<const Index> places = kept.offsets.Read();
  laplacian.linkTransforms = Tabulate<Index>(
      "number transforms", links.Count(),
      GYRE_LAMBDA(Index i) { return places[i + 1] > places[i] ? places[i] : kNone; });
  laplacian.transforms = std::move(kept.items);
  laplacian.conductances = {
      std::move(lists.offsets),
      Tabulate<Index>(
          "keep links", links.Count(), GYRE_LAMBDA(Index i) { return static_cast<Index>(links[i].other); }),
      Tabulate<double>(
          "keep links", links.Count(), GYRE_LAMBDA(Index i) { return links[i].conductance; })};
}

} // namespace

void CouplePoints(const DeviceMesh& deviceMesh, DiscreteLaplacian& laplacian) {
  const MeshView mesh = deviceMesh.View();
  const PointImages& images = deviceMesh.Images();
  const NodeOrbits orbits = ListOrbits(images, laplacian);
  const Buffer<Index> offsets = Upload(orbits.offsets);
  const Buffer<Index> memberTransforms = Upload(orbits.memberTransforms);
  const Buffer<double> weights = Upload(orbits.weights);
  const Buffer<Address> leaderBuffer = Upload(orbits.leaders);
  const Buffer<Index> leaderTransformBuffer = Upload(orbits.leaderTransforms);
  const Span<const Address> leaders = leaderBuffer.Read();
  const Span<const Index> leaderTransforms = leaderTransformBuffer.Read();

  Halo& layout = laplacian.layout;
  const CsrMatrix ofMembers = FetchRows(laplacian.conductances.Read(), layout, orbits.members);
  layout.Connect();
  LinkMerger merger{laplacian.conductances.Read(), ofMembers.Read(), images.slotOfPoint.Read(),
                    deviceMesh.Groups().Count(),   offsets.Read(),   memberTransforms.Read(),
                    images.transforms.Read(),      weights.Read()};
  const Index rank = Ranks().Rank();
  const Buffer<NodeImage> imageBuffer = layout.Tabulate<NodeImage>(
      "find leaders", GYRE_LAMBDA(Index p) {
        const Index slot = merger.SlotOf(p);
        return slot < 0 ? NodeImage{{rank, p}, {}}
                        : NodeImage{leaders[slot], merger.transforms[leaderTransforms[slot]]};
      });
  const Span<const NodeImage> nodeImages = imageBuffer.Read();
  const Buffer<Index> localLeaders = layout.LocalIndicesOf(
      Tabulate<Address>(
          "address leaders", nodeImages.Count(), GYRE_LAMBDA(Index i) { return nodeImages[i].leader; })
          .Read());
  layout.Connect();
  laplacian.positions = layout.Tabulate<Vec3>(
      "place nodes", GYRE_LAMBDA(Index p) { return mesh.Position(p); });
  merger.nodeImages = nodeImages;
  merger.localLeaders = localLeaders.Read();
  merger.positions = laplacian.positions.Read();

  const Span<const double> volumes = laplacian.volumes.Read();
  const Buffer<double> memberVolumeBuffer =
      GatherPlan(Upload(orbits.members).Read())
          .Fetch<double>(
              "read volumes of images", GYRE_LAMBDA(Index i) { return volumes[i]; });
  const ListsView<double> memberVolumes{merger.offsets, memberVolumeBuffer.Read()};
  laplacian.volumes = Tabulate<double>(
      "merge volumes", mesh.pointCount, GYRE_LAMBDA(Index p) {
        const Index slot = merger.SlotOf(p);
        double sum = slot < 0 ? volumes[p] : 0;
        for (const double volume : slot < 0 ? Span<const double>() : memberVolumes[slot]) {
          sum += volume * merger.weights[slot];
        }
        return sum;
      });
  laplacian.imageWeights = Tabulate<double>(
      "weigh images", mesh.pointCount,
      GYRE_LAMBDA(Index p) { return merger.SlotOf(p) < 0 ? 1 : merger.weights[merger.SlotOf(p)]; });
  laplacian.transformOfPoint = Tabulate<Index>(
      "number point transforms", mesh.pointCount,
      GYRE_LAMBDA(Index p) { return merger.SlotOf(p) < 0 ? kNone : leaderTransforms[merger.SlotOf(p)]; });
  const Span<const Index> nodeOfPoint = laplacian.nodeOfPoint.Read();
  laplacian.nodeOfPoint = Tabulate<Index>(
      "number nodes", mesh.pointCount,
      GYRE_LAMBDA(Index p) { return merger.localLeaders[nodeOfPoint.Empty() ? p : nodeOfPoint[p]]; });
  StoreLinks(Expand<CoupledLink>(
                 "merge links of images", mesh.pointCount,
                 GYRE_LAMBDA(Index p, Emit<CoupledLink> & emit) { merger.EmitLinks(p, emit); }),
             laplacian);
}

} // namespace gyre::GYRE_BACKEND
