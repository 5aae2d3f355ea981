#include "Mesh/Boundary/RotatingFrames.h"

#include "Mesh/Boundary/Coupling/ImageSums.h"

namespace gyre::GYRE_BACKEND {
namespace {

struct ZoneMember {
  Address cell;
  Index frame;
};

struct HighestFrame {
  Index number;

  GYRE_FN HighestFrame& operator+=(const HighestFrame& other) {
    number = Max(number, other.number);
    return *this;
  }
  friend GYRE_FN HighestFrame Transformed(const Rigid& /*transform*/, HighestFrame frame) { return frame; }
};

} // namespace

RotatingFrames AssignFrames(const MeshView& mesh, const BlockLabelsView& labels,
                            Span<const Word> sourceOfCell, const std::vector<RotatingFrame>& frames) {
  if (frames.empty()) {
    return {};
  }
  std::vector<FrameMotion> motions(1);
  for (const auto& [origin, rate] : frames) {
    motions.push_back({{origin[0], origin[1], origin[2]}, {rate[0], rate[1], rate[2]}});
  }
  RotatingFrames result{Upload(motions), Tabulate<Index>(
                                             "assign frames", mesh.cellCount,
                                             GYRE_LAMBDA(Index c) { return labels.Of(c).frame + 1; })};
  const Span<Index> frameOfCell = result.frameOfCell.Write();
  const auto listMembers = GYRE_LAMBDA(Index c, Emit<ZoneMember> & emit) {
    if (frameOfCell[c] != 0 && Address::OfKey(sourceOfCell[c]).Exists()) {
      emit({Address::OfKey(sourceOfCell[c]), frameOfCell[c]});
    }
  };
  std::vector<std::vector<ZoneMember>> outgoing(Ranks().Size());
  for (const ZoneMember& member :
       Download(Expand<ZoneMember>("list zones", sourceOfCell.Count(), listMembers).items)) {
    outgoing[member.cell.rank].push_back(member);
  }
  const Buffer<ZoneMember> memberBuffer = UploadJoined(Ranks().Exchange(std::move(outgoing)));
  const Span<const ZoneMember> members = memberBuffer.Read();
  // Where zones overlap the first one wins, whatever the order of the threads.
  ForEach(
      "join zones", members.Count(), GYRE_LAMBDA(Index i) {
        Index& frame = frameOfCell[members[i].cell.id];
        AtomicReplace(frame, 0, members[i].frame);
        AtomicMin(frame, members[i].frame);
      });
  return result;
}

Buffer<Index> FramesOfPoints(const DeviceMesh& deviceMesh) {
  const MeshView mesh = deviceMesh.View();
  const RotatingFramesView frames = deviceMesh.Frames().Read();
  const auto sums = SumAroundPoints<HighestFrame>(
      "frames on seams", deviceMesh, GYRE_LAMBDA(Index p) {
        HighestFrame highest{};
        mesh.ForEachCellAround(p, [&](Index c) { highest += {frames.NumberOf(c)}; });
        return highest;
      });
  const auto highestAt = sums.Read();
  return Tabulate<Index>(
      "frames at points", mesh.pointCount, GYRE_LAMBDA(Index p) { return highestAt(p).number; });
}

} // namespace gyre::GYRE_BACKEND
