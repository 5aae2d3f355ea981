#include "Analysis/VortexTracks/Tracker.h"

#include "Core/Exec/Run.h"

#include <algorithm>

namespace gyre {
namespace {

/// A vortex near a threshold may be missed at this many steps in a row, and keep its id.
constexpr std::size_t kMaxMissedSteps = 2;
/// Of a core's length, to be the same as another, or a part of it.
constexpr double kLeastShare = 0.4;

/// Whether a periodic image of the earlier position is nearer to the later than it is itself.
bool HasWrapped(const Vortex& earlier, const Vortex& later, const std::vector<on_cpu::Rigid>& periods) {
  return std::any_of(periods.begin(), periods.end(), [&](const on_cpu::Rigid& period) {
    return Norm(period(earlier.position) - later.position) < Norm(earlier.position - later.position);
  });
}

/// The vortices of all ranks, in the order of their cores. Collective.
std::vector<Vortex> AddThoseOfOtherRanks(std::vector<Vortex> own) {
  std::vector<Vortex> all(Ranks().Sum(own.size()));
  for (const auto& ofRank : Ranks().AllGatherLists(std::vector<VortexSummary>(own.begin(), own.end()))) {
    for (const VortexSummary& summary : ofRank) {
      all[summary.core] = {summary, {}};
    }
  }
  for (Vortex& vortex : own) {
    all[vortex.core].points = std::move(vortex.points);
  }
  return all;
}

} // namespace

void Tracker::AddStep(std::vector<Vortex> own, const std::vector<on_cpu::Rigid>& periods) {
  std::vector<Vortex> vortices = AddThoseOfOtherRanks(std::move(own));
  const std::size_t step = StepCount();
  std::vector<const Vortex*> earlier;
  earlier.reserve(open_.size());
  for (const int id : open_) {
    earlier.push_back(&tracks_[id].last);
  }
  std::vector<Overlap> overlaps = FindOverlaps(earlier, vortices, periods);
  const auto wasJustSeen = [&](const Overlap& overlap) {
    return tracks_[open_[overlap.earlier]].lastStep + 1 == step;
  };
  std::stable_partition(overlaps.begin(), overlaps.end(), wasJustSeen);

  std::vector<TrackRow> rows;
  rows.reserve(vortices.size());
  for (const Vortex& vortex : vortices) {
    rows.push_back({kNone, vortex.time, vortex.position, vortex.circulation, vortex.radius,
                    step == 0 ? TrackEvent::None : TrackEvent::Birth, kNone, false});
  }
  std::vector<bool> goesOn(open_.size());
  for (const Overlap& overlap : overlaps) {
    TrackRow& row = rows[overlap.later];
    if (!goesOn[overlap.earlier] && row.track == kNone &&
        std::max(overlap.shareOfEarlier, overlap.shareOfLater) >= kLeastShare) {
      goesOn[overlap.earlier] = true;
      row.track = open_[overlap.earlier];
      row.event = TrackEvent::None;
      row.hasWrapped = HasWrapped(*earlier[overlap.earlier], vortices[overlap.later], periods);
    }
  }
  for (const Overlap& overlap : overlaps) {
    TrackRow& row = rows[overlap.later];
    const int id = open_[overlap.earlier];
    if (!wasJustSeen(overlap)) {
      break;
    }
    if (!goesOn[overlap.earlier] && tracks_[id].mergedAt == 0 && overlap.shareOfEarlier >= kLeastShare) {
      tracks_[id].mergedAt = step;
      row.other = row.event == TrackEvent::Merge ? row.other : id;
      row.event = TrackEvent::Merge;
    } else if (row.event == TrackEvent::Birth && overlap.shareOfLater >= kLeastShare) {
      row.event = TrackEvent::Split;
      row.other = id;
    }
  }

  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].track == kNone) {
      rows[i].track = static_cast<int>(tracks_.size());
      tracks_.emplace_back();
      open_.push_back(rows[i].track);
    }
    tracks_[rows[i].track] = {std::move(vortices[i]), step};
    ids_.push_back(rows[i].track);
  }
  const auto closed = std::stable_partition(open_.begin(), open_.end(), [&](int id) {
    return tracks_[id].mergedAt == 0 && tracks_[id].lastStep + kMaxMissedSteps >= step;
  });
  std::for_each(closed, open_.end(), [&](int id) { tracks_[id].last = {}; });
  open_.erase(closed, open_.end());
  if (Ranks().Rank() == 0) {
    rows_.insert(rows_.end(), rows.begin(), rows.end());
  }
  firstRows_.push_back(ids_.size());
}

std::vector<int> Tracker::TracksAt(std::size_t step) const {
  return {ids_.data() + firstRows_[step], ids_.data() + firstRows_[step + 1]};
}

std::vector<TrackRow> Tracker::RowsUpTo(std::size_t step) const {
  std::vector<TrackRow> rows(rows_.data(), rows_.data() + std::min(firstRows_[step + 1], rows_.size()));
  std::vector<bool> hasLaterRow(tracks_.size());
  for (std::size_t i = rows.size(); i-- > 0;) {
    TrackRow& row = rows[i];
    const std::size_t mergedAt = tracks_[row.track].mergedAt;
    const bool hasMerged = mergedAt != 0 && mergedAt <= step;
    if (i < firstRows_[step] && !hasLaterRow[row.track] && !hasMerged && row.event == TrackEvent::None) {
      row.event = TrackEvent::End;
    }
    hasLaterRow[row.track] = true;
  }
  return rows;
}

} // namespace gyre
