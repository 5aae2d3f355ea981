#include "Toolkit/Isosurface/WeldedPoints.h"

namespace gyre::GYRE_BACKEND {

WeldedPoints WeldPoints(const DeviceMesh& mesh) {
  const PointGroups& groups = mesh.Groups();
  const Span<const Index> groupOfPoint = groups.groupOfPoint.Read();
  const RowMap inputRow = mesh.InputRows(Location::Points);
  // The node is the copy that comes first in the input, however the mesh is renumbered.
  Buffer<Word> firstBuffer = Buffer<Word>::AllBitsSet(groups.Count());
  const Span<Word> firsts = firstBuffer.Write();
  ForEach(
      "find first copies", groupOfPoint.Count(), GYRE_LAMBDA(Index p) {
        if (groupOfPoint[p] != kNone) {
          AtomicMin(firsts[groupOfPoint[p]], static_cast<Word>(inputRow(p)) << 32 | static_cast<Word>(p));
        }
      });
  const Index rank = Ranks().Rank();
  const Buffer<std::uint64_t> memberBuffer = groups.members.Fetch<std::uint64_t>(
      "address copies", GYRE_LAMBDA(Index p) {
        return Address{rank, p}.Key();
      });
  const ListsView<std::uint64_t> members{groups.memberOffsets.Read(), memberBuffer.Read()};
  return {groupOfPoint,
          Tabulate<Index>(
              "choose nodes", groups.Count(), GYRE_LAMBDA(Index g) { return static_cast<Index>(firsts[g]); }),
          Tabulate<std::uint64_t>(
              "name nodes", groups.Count(), GYRE_LAMBDA(Index g) { return members[g][0]; })};
}

} // namespace gyre::GYRE_BACKEND
