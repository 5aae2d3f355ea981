// Separation and attachment lines by parallel vectors (Kenwright, Henze and Levit 1999): the shear is
// parallel to an eigenvector of its own gradient there. Gyre asks instead that it be normal to the other left
// eigenvector. That is the same line on a surface, and also gives the points of a 2D flow.

#include "Analysis/WallLoads/Separation.h"

#include "Analysis/WallLoads/LineSegments.h"
#include "Core/Math/Hash.h"
#include "Toolkit/Walls/OuterSurface.h"
#include "Toolkit/Walls/WallGradient.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// The rate at which friction lines converge or diverge must be this share of the shear's gradient, at least.
constexpr double kMinRateShare = 0.08;
/// They must also gather by a factor of e within this many times the size of the walls.
constexpr double kMaxGatheringLength = 1;
/// The least cosine between the eigenvectors at the ends of an edge.
constexpr double kMinAgreement = 0.7;
/// The greatest cosine between a line and the left eigenvector.
constexpr double kMaxObliquity = 0.5;

/// The unit direction across a line of one kind, and the shear along it. Both are zero where there can be no
/// such line.
struct Across {
  Vec3 direction;
  double shear;
};

struct WallNode {
  Vec3 shear;
  Across kinds[2];
};

/// The size of the walls, and the mean shear on them.
struct WallScale {
  double size;
  double shear;
};

struct WallExtent {
  Box box;
  double area = 0;
  double force = 0;

  GYRE_HOST_FN WallExtent& operator+=(const WallExtent& other) {
    return *this = {box + other.box, area + other.area, force + other.force};
  }
};

/// Collective.
WallScale MeasureWalls(const OuterSurfaceView& surface, Span<const Vec3> shear) {
  const auto extentOf = GYRE_LAMBDA(Index own) {
    const Index f = surface.firstOwn + own;
    const double area = Norm(surface.faces[f].area);
    return IsFinite(shear[f])
               ? WallExtent{Box::Around(surface.faces[f].centroid), area, area * Norm(shear[f])}
               : WallExtent();
  };
  const WallExtent extent = Ranks().AllReduce(
      Reduce("measure the walls", surface.ownCount, WallExtent(), extentOf, Plus()), Plus());
  return {Norm(extent.box.high - extent.box.low), extent.force / extent.area};
}

/// Inverse-distance means, which are exact for a linear field along a line of faces.
Buffer<Vec3> AverageShearAtNodes(const OuterSurfaceView& surface, Span<const Vec3> shear) {
  return Tabulate<Vec3>(
      "average the shear", surface.positions.Count(), GYRE_LAMBDA(Index node) {
        Vec3 sum{};
        double total = 0;
        for (const Index f : surface.facesOfNode[node]) {
          const double distance = Norm(surface.faces[f].centroid - surface.positions[node]);
          if (IsFinite(shear[f]) && distance > 0) {
            sum += shear[f] / distance;
            total += 1 / distance;
          }
        }
        return total > 0 ? sum / total : Vec3{};
      });
}

/// `gradient` lies in the wall's plane, onto which `along` projects.
GYRE_FN WallNode AnalyseNode(const Vec3& shear, const Mat3& gradient, const Mat3& along,
                             const WallScale& scale) {
  WallNode node{shear, {}};
  const double trace = Trace(gradient);
  const double discriminant = 2 * Trace(gradient * gradient) - trace * trace;
  const double least = Max(kMinRateShare * Norm(gradient),
                           Max(Norm(shear), 0.01 * scale.shear) / (kMaxGatheringLength * scale.size));
  for (int kind = 0; kind < 2 && discriminant > 0; ++kind) {
    const double sign = kind == static_cast<int>(LineKind::Separation) ? -1 : 1;
    const double rate = (trace + sign * std::sqrt(discriminant)) / 2;
    if (sign * rate > least) {
      // Less the other eigenvalue, every row is a multiple of the left eigenvector.
      const Mat3 rows = gradient - along * (trace - rate);
      Vec3 longest = SquaredNorm(rows[1]) > SquaredNorm(rows[0]) ? rows[1] : rows[0];
      longest = Normalized(SquaredNorm(rows[2]) > SquaredNorm(longest) ? rows[2] : longest);
      node.kinds[kind] = {longest, Dot(longest, shear)};
    }
  }
  return node;
}

/// It is right at the nodes of this rank's own faces. Collective.
Buffer<WallNode> AnalyseNodes(const OuterSurface& whole, Span<const Vec3> shear) {
  const OuterSurfaceView surface = whole.Read();
  const WallScale scale = MeasureWalls(surface, shear);
  const Buffer<Vec3> nodalBuffer = AverageShearAtNodes(surface, shear);
  const Span<const Vec3> atNodes = nodalBuffer.Read();
  const Buffer<Mat3> gradientBuffer = whole.sources.Fetch<Mat3>(
      "differentiate the shear", GYRE_LAMBDA(Index own) {
        const Span<const Index> nodes = surface.nodesOfFace[surface.firstOwn + own];
        return GradientInFace<3>(nodes.Count(), [&](int k) {
          return Sample<3>{surface.positions[nodes[k]], atNodes[nodes[k]]};
        });
      });
  const Span<const Mat3> gradients = gradientBuffer.Read();
  return Tabulate<WallNode>(
      "analyse wall nodes", atNodes.Count(), GYRE_LAMBDA(Index node) {
        Mat3 sum{};
        Vec3 area{};
        double total = 0;
        for (const Index f : surface.facesOfNode[node]) {
          if (IsFinite(shear[f])) {
            sum += gradients[f] * Norm(surface.faces[f].area);
            area += surface.faces[f].area;
            total += Norm(surface.faces[f].area);
          }
        }
        const Mat3 along = Identity() - Outer(Normalized(area), Normalized(area));
        return total > 0 ? AnalyseNode(atNodes[node], along * sum * along / total, along, scale) : WallNode{};
      });
}

struct LineFinder {
  OuterSurfaceView surface;
  Span<const WallNode> nodes;

  /// Both faces at an edge take its ends in the same order, and so agree.
  GYRE_FN bool FindOnEdge(Index one, Index other, int kind, LineEnd& end, Vec3& across) const {
    const Index a = Min(one, other);
    const Index b = Max(one, other);
    const Across& atA = nodes[a].kinds[kind];
    const Across& atB = nodes[b].kinds[kind];
    const double agreement = Dot(atA.direction, atB.direction);
    const bool isFlipped = agreement < 0;
    if (std::fabs(agreement) < kMinAgreement || ((atA.shear < 0) != (atB.shear < 0)) == isFlipped) {
      return false;
    }
    const double total = std::fabs(atA.shear) + std::fabs(atB.shear);
    const double share = total > 0 ? std::fabs(atA.shear) / total : 0.5;
    for (int k = 0; k < 3; ++k) {
      end.position[k] = surface.positions[a][k] * (1 - share) + surface.positions[b][k] * share;
      end.shear[k] = nodes[a].shear[k] * (1 - share) + nodes[b].shear[k] * share;
    }
    end.edge = Scramble(surface.names[a]) ^ surface.names[b];
    end.home = surface.HomeOf(a);
    across = Normalized(atA.direction + atB.direction * (isFlipped ? -1.0 : 1.0));
    return true;
  }

  GYRE_FN void FindInFace(Index f, int kind, Emit<LineSegment>& emit) const {
    const Span<const Index> corners = surface.nodesOfFace[f];
    const int size = corners.Count();
    LineSegment segment{{}, 0, kind};
    Vec3 across{};
    int count = 0;
    for (int k = 0; k < (size == 2 ? 1 : size); ++k) {
      count +=
          FindOnEdge(corners[k], corners[(k + 1) % size], kind, segment.ends[Min(count, 1)], across) ? 1 : 0;
    }
    if (size == 2 && count == 1) {
      segment.ends[1] = segment.ends[0];
      emit(segment);
    }
    if (count != 2) {
      return;
    }
    Vec3 step{};
    for (int k = 0; k < 3; ++k) {
      step[k] = segment.ends[1].position[k] - segment.ends[0].position[k];
    }
    double low = 0;
    double high = 0;
    for (const Index node : corners) {
      const double height = Dot(surface.positions[node] - surface.positions[corners[0]], step);
      low = Min(low, height);
      high = Max(high, height);
    }
    segment.span = high > low ? SquaredNorm(step) / (high - low) : 0;
    // The direction of a step that all but meets a node is round-off.
    if (segment.span < 1e-3 || std::fabs(Dot(Normalized(step), across)) < kMaxObliquity) {
      emit(segment);
    }
  }
};

/// Those in this rank's own faces. Collective.
std::vector<LineSegment> FindSegments(const OuterSurface& surface, Span<const Vec3> ownShear) {
  const Buffer<Vec3> shear = surface.sources.Fetch<Vec3>(
      "share the shear", GYRE_LAMBDA(Index own) { return ownShear[own]; });
  const Buffer<WallNode> nodes = AnalyseNodes(surface, shear.Read());
  const LineFinder finder{surface.Read(), nodes.Read()};
  const auto segmentsIn = GYRE_LAMBDA(Index own, Emit<LineSegment> & emit) {
    for (int kind = 0; kind < 2 && IsFinite(ownShear[own]); ++kind) {
      finder.FindInFace(finder.surface.firstOwn + own, kind, emit);
    }
  };
  return Download(Expand<LineSegment>("find separation lines", ownShear.Count(), segmentsIn).items);
}

/// Sends all segments of a line to the first rank that has one. Collective.
std::vector<LineSegment> BringLinesTogether(const std::vector<LineSegment>& segments) {
  std::vector<Joint> ends;
  for (std::size_t i = 0; Ranks().Size() > 1 && i < segments.size(); ++i) {
    for (const LineEnd& end : segments[i].ends) {
      ends.push_back(
          {Scramble(end.edge) + segments[i].kind, static_cast<Index>(end.home), static_cast<Index>(i)});
    }
  }
  const SpreadSets lines(ends);
  std::vector<std::vector<LineSegment>> outgoing(Ranks().Size());
  for (std::size_t i = 0; i < segments.size(); ++i) {
    outgoing[lines.RootOf(static_cast<Index>(i)).rank].push_back(segments[i]);
  }
  return Joined(Ranks().Exchange(std::move(outgoing)));
}

} // namespace

SeparationLines FindSeparationLines(DeviceMesh& mesh, Span<const Vec3> shear, double minimumLength) {
  const std::vector<LineSegment> segments = FindSegments(OuterSurfaceOf(mesh), shear);
  return OuterFacesOf(mesh).isOfSheet ? ListMidpoints(segments)
                                      : JoinSegments(BringLinesTogether(segments), minimumLength);
}

} // namespace gyre::GYRE_BACKEND
