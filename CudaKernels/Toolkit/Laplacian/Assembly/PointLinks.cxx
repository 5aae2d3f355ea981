// Finite element assembly, one row at a time: each point gathers from the cells around it, so no atomics are
// needed. Merged points are one node, the first of their group.
#include "Toolkit/Laplacian/Assembly/ConeElements.h"
#include "Toolkit/Laplacian/Assembly/Element.h"
#include "Toolkit/Laplacian/Assembly/LiveMesh.h"
#include "Toolkit/Linear/RowSums.h"

namespace gyre::GYRE_BACKEND {
namespace {

struct MergedNodes {
  /// The node of each group.
  std::vector<Index> leaders;
  /// The other members of the groups that this rank leads, and each group's range among them.
  std::vector<Address> followers;
  std::vector<Index> followerOffsets{0};
};

MergedNodes FindLeaders(const PointGroups& groups, Halo& layout) {
  const int rank = Ranks().Rank();
  const std::vector<Address> members = Download(groups.addresses);
  const std::vector<Index> offsets = Download(groups.memberOffsets);
  MergedNodes merged;
  for (Index group = 0; group < groups.Count(); ++group) {
    const Address leader = members[offsets[group]];
    merged.leaders.push_back(layout.LocalIndexOf(leader));
    if (leader.rank == rank) {
      merged.followers.insert(merged.followers.end(), members.begin() + offsets[group] + 1,
                              members.begin() + offsets[group + 1]);
    }
    merged.followerOffsets.push_back(static_cast<Index>(merged.followers.size()));
  }
  return merged;
}

Buffer<Index> NodesOfPoints(Span<const Index> rootOfPoint, Span<const Index> groupOfPoint,
                            const std::vector<Index>& leadersOnHost) {
  const Buffer<Index> leaderBuffer = Upload(leadersOnHost);
  const Span<const Index> leaders = leaderBuffer.Read();
  return Tabulate<Index>(
      "number nodes", std::max(rootOfPoint.Count(), groupOfPoint.Count()), GYRE_LAMBDA(Index p) {
        const Index root = rootOfPoint.Empty() ? p : rootOfPoint[p];
        return groupOfPoint.Empty() || groupOfPoint[root] == kNone ? root : leaders[groupOfPoint[root]];
      });
}

Index GuessLinksPerPoint(const MeshView& mesh) {
  if (mesh.storedCellCount == 0 || mesh.dimension < 3) {
    return 9;
  }
  return mesh.uniformShape == Shape::Tetrahedron ? 17 : (mesh.polyhedronFaces.Empty() ? 30 : 60);
}

/// Each point's links within its block. The diagonal entry has its control volume instead.
CsrMatrix AssembleElements(const LiveMesh& live, Span<const Index> nodeOfPoint) {
  const ConeElements cones = MakeConeElements(live.mesh);
  const Span<const ConeTerm> terms = cones.terms.Read();
  const ListsView<Index> termsOfPoint = cones.ofPoint.Read();
  const Elements measured(live.mesh, cones.isCone.Read());
  const ElementsView elements = measured.Read();
  const auto addElements = GYRE_LAMBDA(Index root, RowAccumulator & sum) {
    live.ForEachInCluster(root, [&](Index p) {
      double weight = 1;
      const double weightAtPoint = live.WeightOf(&p, 1);
      const auto add = [&](Index q, double value) {
        // A point's share of a cell lies between the point and the cell's middle.
        value *= q == p ? 0.5 * (weight + weightAtPoint) : weight;
        if (nodeOfPoint.Empty()) {
          sum(q, value);
        } else if (q == p || nodeOfPoint[q] != nodeOfPoint[p]) {
          sum(nodeOfPoint[q], value);
        }
      };
      live.ForEachLiveCellAround(p, [&](Index c) {
        weight = live.WeightOfCell(c);
        elements.AddCell(c, p, add);
      });
      for (const Index i : terms.Empty() ? Span<const Index>() : termsOfPoint[p]) {
        if (live.IsLive(static_cast<Index>(terms[i].cell))) {
          add(terms[i].to, terms[i].value);
        }
      }
    });
  };
  return SumRows("assemble elements", live.mesh.pointCount, GuessLinksPerPoint(live.mesh), addElements);
}

CsrMatrix MergeRows(const CsrView& parts, Span<const Index> groupOfPoint, const MergedNodes& merged,
                    Index guess, DiscreteLaplacian& laplacian) {
  const CsrMatrix fetched = FetchRows(parts, laplacian.layout, merged.followers);
  const Buffer<Index> offsetBuffer = Upload(merged.followerOffsets);
  const CsrView followers = fetched.Read();
  const Span<const Index> offsets = offsetBuffer.Read();
  const Span<const Index> nodeOfPoint = laplacian.nodeOfPoint.Read();
  const Buffer<Index> leaderBuffer = Upload(merged.leaders);
  const Span<const Index> leaders = leaderBuffer.Read();
  const auto addRows = GYRE_LAMBDA(Index group, RowAccumulator & sum) {
    const auto add = [&](Index column, double value) { sum(column, value); };
    if (leaders[group] < parts.Rows()) {
      parts.ForEachInRow(leaders[group], add);
      for (Index row = offsets[group]; row < offsets[group + 1]; ++row) {
        followers.ForEachInRow(row, add);
      }
    }
  };
  const CsrMatrix sumMatrix = SumRows("merge rows", leaders.Count(), guess, addRows);
  const CsrView sums = sumMatrix.Read();
  const auto copyRow = GYRE_LAMBDA(Index p, RowWriter & write) {
    const auto copy = [&](Index column, double value) { write(column, value); };
    const Index group = groupOfPoint.Empty() ? kNone : groupOfPoint[p];
    if (group == kNone) {
      parts.ForEachInRow(p, copy);
    } else if (nodeOfPoint[p] == p) {
      sums.ForEachInRow(group, copy);
    }
  };
  return ListRows("place merged rows", parts.Rows(), copyRow);
}

/// Moves the control volumes out of the rows, and drops the links that are zero but for round-off.
void SplitRows(const CsrView& rows, DiscreteLaplacian& laplacian) {
  laplacian.volumes = DiagonalOf(rows);
  const Span<const double> volumes = laplacian.volumes.Read();
  const Span<const Vec3> positions = laplacian.positions.Read();
  const auto keepLinks = GYRE_LAMBDA(Index p, RowWriter & write) {
    double strongest = 0;
    rows.ForEachInRow(p, [&](Index q, double conductance) {
      strongest = q == p ? strongest : Max(strongest, conductance);
    });
    rows.ForEachInRow(p, [&](Index q, double conductance) {
      // Along a thin cell a link is weak but long, and across a sliver strong but short.
      const double size = std::fabs(conductance);
      if (q != p &&
          (size > 1e-6 * strongest || size * SquaredNorm(positions[q] - positions[p]) > 1e-11 * volumes[p])) {
        write(q, conductance);
      }
    });
  };
  laplacian.conductances = ListRows("keep links", rows.Rows(), keepLinks);
}

} // namespace

void LinkPoints(DeviceMesh& deviceMesh, const LiveMesh& live, DiscreteLaplacian& laplacian) {
  const MeshView mesh = live.mesh;
  const PointGroups& groups = deviceMesh.Groups();
  const MergedNodes merged = FindLeaders(groups, laplacian.layout);
  laplacian.nodeOfPoint = NodesOfPoints(live.rootOfPoint, groups.groupOfPoint.Read(), merged.leaders);
  CsrMatrix rows = AssembleElements(live, laplacian.nodeOfPoint.Read());
  if (Ranks().Any(groups.Count() > 0)) {
    rows = MergeRows(rows.Read(), groups.groupOfPoint.Read(), merged, GuessLinksPerPoint(mesh), laplacian);
  }
  laplacian.layout.Connect();
  laplacian.positions = laplacian.layout.Tabulate<Vec3>(
      "place nodes", GYRE_LAMBDA(Index p) { return mesh.Position(p); });
  SplitRows(rows.Read(), laplacian);
}

} // namespace gyre::GYRE_BACKEND
