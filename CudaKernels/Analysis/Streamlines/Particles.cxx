#include "Analysis/Streamlines/Particles.h"

#include "Core/Exec/Error.h"
#include "Core/Exec/System/MachineMemory.h"

#include <utility>

namespace gyre {

void RequireRoomForSeeds(double count, const char* what, const char* wayOut) {
  // A lower bound on the memory that a line takes before its first step.
  constexpr double kBytesPerSeed = 200;
  constexpr double kSurelyFits = 1e6;
  if (count > kMaxIndex) {
    throw Error(
        Text("This needs ", count, " ", what, ", past the limit of 2^31 - 1 (", kMaxIndex, "). ", wayOut));
  }
  const MachineMemory memory = count > kSurelyFits ? ReadMachineMemory() : MachineMemory();
  if (memory.total > 0 && count * kBytesPerSeed > static_cast<double>(memory.available + memory.freeSwap)) {
    throw Error(Text("There is not enough host memory for ", count, " ", what, ". ", wayOut));
  }
}

Particles::Particles(std::vector<Seed> seeds, double startTime, int releases)
    : seeds_(std::move(seeds)), time_(startTime), releases_(releases) {
  Release(startTime);
}

void Particles::Release(double time) {
  for (const auto& [x, y, z] : seeds_) {
    moving_.Add(static_cast<Index>(particles_.size()), {{x, y, z}, time, 1});
    particles_.push_back({time, 0, Reason::NotStarted});
  }
}

void Particles::Advance(const std::vector<FlowInterval>& flowIntervals, TraceOptions options) {
  const double end = flowIntervals.back().interval.endTime;
  RequireRoomForSeeds(static_cast<double>(particles_.size()) + static_cast<double>(seeds_.size()) * releases_,
                      "particles", "Use fewer seeds, or lower ReleasesPerStep.");
  for (int ago = releases_ - 1; ago >= 0 && end > time_; --ago) {
    Release(end - (end - time_) * ago / releases_);
  }
  options.onlyEnds = releases_ > 0;
  options.positionType = ScalarType::Float64;
  if (options.onlyEnds) {
    chunks_.clear();
  }
  Group underWay = std::exchange(moving_, {});
  for (const FlowInterval& flowInterval : flowIntervals) {
    options.interval = flowInterval.interval;
    underWay =
        Follow(underWay, TraceFlow(*flowInterval.flow, underWay.starts, options), flowInterval.interval, end);
    if (&flowInterval != &flowIntervals.back() && !Ranks().Any(!underWay.numbers.empty())) {
      break;
    }
  }
  if (outside_ == kNone) {
    outside_ = std::count_if(particles_.begin(), particles_.begin() + static_cast<Index>(seeds_.size()),
                             [](const Particle& particle) { return particle.reason == Reason::NotStarted; });
  }
  time_ = end;
}

Particles::Group Particles::Follow(const Group& group, const TracedLines& traced, const Interval& interval,
                                   double end) {
  LineChunk& chunk = chunks_.emplace_back(LineChunk{{}, traced.columns});
  double* times = traced.columns[TracedLines::kTimes].Values<double>();
  Group unfinished;
  for (std::size_t i = 0; i < group.numbers.size(); ++i) {
    const Index number = group.numbers[i];
    Particle& particle = particles_[number];
    const Reason reason = traced.reasons[i];
    const bool isLost = reason == Reason::NotStarted && particle.reason != Reason::NotStarted;
    particle.reason = isLost ? Reason::OutOfDomain : reason;
    const Index last = traced.firstRows[i + 1];
    LineStart next = group.starts[i];
    if (traced.PointCount(i) > 0) {
      std::copy_n(traced.columns[TracedLines::kPositions].Values<double>() + std::size_t{3} * (last - 1), 3,
                  next.position);
      if (const HostArray& copies = traced.columns[TracedLines::kCopies]) {
        next.copy = copies.Values<double>()[last - 1];
      }
      next.time = reason == Reason::Length ? std::max(next.time, interval.endTime) : times[last - 1];
    }
    // A pathline has its first point already, as the last of the interval before.
    const Index first = traced.firstRows[i] + (particle.points > 0 && releases_ == 0 ? 1 : 0);
    std::for_each(times + std::min(first, last), times + last,
                  [&](double& time) { time -= particle.releaseTime; });
    if (first < last) {
      chunk.fragments.push_back({Ranks().Rank(), number, particle.points, last - first, first});
      particle.points += last - first;
    }
    // A moving mesh is known only at its own time step, so a particle that missed it at another time is tried
    // again.
    const bool mayBeInside = reason == Reason::NotStarted && next.time != interval.earlierTime;
    if (reason == Reason::Length && interval.endTime == end) {
      moving_.Add(number, next);
    } else if (reason == Reason::Length || reason == Reason::OutOfDomain || mayBeInside) {
      unfinished.Add(number, next);
    }
  }
  return unfinished;
}

SeededLines Particles::Lines(Index minPoints) const {
  SeededLines result;
  std::vector<Index> pointCounts;
  std::vector<LineChunk> chunks = chunks_;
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
    std::vector<LineChunk*> chunkOf(particles_.size());
    for (LineChunk& chunk : chunks) {
      for (const PathFragment& fragment : std::exchange(chunk.fragments, {})) {
        rowOf[fragment.line] = particles_[fragment.line].reason == Reason::Length ? fragment.row : kNone;
        chunkOf[fragment.line] = &chunk;
      }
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
          chunkOf[i]->fragments.push_back({Ranks().Rank(), line, pointCounts.back()++, 1, rowOf[i]});
        } else if (isOpen) {
          const Reason reason = particles_[i].reason;
          result.lines.reasons.back() = reason == Reason::NotStarted ? Reason::OutOfDomain : reason;
        }
        isOpen = rowOf[i] != kNone;
      }
    }
  }
  result.lines.firstRows = FirstRowsOf(pointCounts, minPoints);
  result.lines.columns = JoinChunks(chunks, chunks[0].columns, result.lines.firstRows);
  return result;
}

} // namespace gyre
