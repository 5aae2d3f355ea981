#include "Streamlines/Particles.h"

#include "Exec/Error.h"

#include <utility>

namespace gyre {

Particles::Particles(std::vector<Seed> seeds, double startTime, int releases)
    : seeds_(std::move(seeds)), time_(startTime), releases_(releases) {
  Release(startTime);
}

void Particles::Release(double time) {
  for (const auto& [x, y, z] : seeds_) {
    moving_.push_back(static_cast<Index>(particles_.size()));
    particles_.push_back({time, 0, Reason::Length});
    starts_.push_back({{x, y, z}, time, 1});
  }
}

void Particles::Advance(const LoadedFlow& earlier, TraceOptions options) {
  const double end = options.interval->endTime;
  CheckedIndex(static_cast<double>(particles_.size()) + static_cast<double>(seeds_.size()) * releases_,
               "particles");
  for (int ago = releases_ - 1; ago >= 0 && end > time_; --ago) {
    Release(end - (end - time_) * ago / releases_);
  }
  options.onlyEnds = releases_ > 0;
  options.positionType = ScalarType::Float64;
  const TracedLines traced = TraceFlow(earlier, starts_, options);
  if (outside_ == kNone) {
    outside_ = std::count(traced.reasons.begin(), traced.reasons.begin() + static_cast<Index>(seeds_.size()),
                          Reason::NotStarted);
  }
  if (options.onlyEnds) {
    parts_.clear();
  }
  Part& part = parts_.emplace_back(Part{{}, traced.columns});
  starts_.clear();
  const std::vector<Index> moved = std::exchange(moving_, {});
  for (std::size_t i = 0; i < moved.size(); ++i) {
    Particle& particle = particles_[moved[i]];
    particle.reason = traced.reasons[i] == Reason::NotStarted ? Reason::OutOfDomain : traced.reasons[i];
    const Index last = traced.firstRows[i + 1];
    // A pathline has its first point already, as the last of the interval before.
    const Index first = traced.firstRows[i] + (particle.points > 0 && !options.onlyEnds ? 1 : 0);
    for (Index row = first; row < last; ++row) {
      traced.columns[TracedLines::kTimes].Values<double>()[row] -= particle.releaseTime;
    }
    if (first < last) {
      part.stretches.push_back({Ranks().Rank(), moved[i], particle.points, last - first, first});
      particle.points += last - first;
    }
    if (particle.reason == Reason::Length && traced.PointCount(i) > 0) {
      const double* at =
          traced.columns[TracedLines::kPositions].Values<double>() + std::size_t{3} * (last - 1);
      moving_.push_back(moved[i]);
      starts_.push_back({{at[0], at[1], at[2]}, end, 1});
    }
  }
  time_ = end;
}

SeededLines Particles::Lines(Index leastPoints) const {
  SeededLines result;
  std::vector<Index> pointCounts;
  std::vector<Part> parts = parts_;
  const auto addLine = [&](std::size_t seed, Index points, Reason reason) {
    result.seeds.push_back(static_cast<Index>(seed));
    pointCounts.push_back(points);
    result.lines.reasons.push_back(reason);
  };
  if (releases_ == 0) {
    for (std::size_t seed = 0; seed < seeds_.size(); ++seed) {
      addLine(seed, particles_[seed].points, particles_[seed].reason);
    }
  } else {
    std::vector<Index> rowOf(particles_.size(), kNone);
    for (const Stretch& stretch : std::exchange(parts[0].stretches, {})) {
      rowOf[stretch.line] = particles_[stretch.line].reason == Reason::Length ? stretch.row : kNone;
    }
    for (std::size_t seed = 0; seed < seeds_.size(); ++seed) {
      bool isOpen = false;
      for (std::size_t newer = particles_.size(); newer > 0; newer -= seeds_.size()) {
        const std::size_t i = newer - seeds_.size() + seed;
        if (rowOf[i] != kNone) {
          if (!isOpen) {
            addLine(seed, 0, Reason::Length);
          }
          const auto line = static_cast<Index>(pointCounts.size() - 1);
          parts[0].stretches.push_back({Ranks().Rank(), line, pointCounts.back()++, 1, rowOf[i]});
        } else if (isOpen) {
          result.lines.reasons.back() = particles_[i].reason;
        }
        isOpen = rowOf[i] != kNone;
      }
    }
  }
  result.lines.firstRows = FirstRowsOf(pointCounts, leastPoints);
  result.lines.columns = JoinParts(parts, parts[0].columns, result.lines.firstRows);
  return result;
}

} // namespace gyre
