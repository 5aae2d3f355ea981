#include "Analysis/Streamlines/Parts.h"

#include "Core/Exec/Error.h"
#include "Core/Exec/Launch/HostThreads.h"

#include <cstring>

namespace gyre {
namespace {

struct Move {
  std::size_t source;
  std::size_t from;
  std::size_t to;
  std::size_t rows;
};

void Apply(const std::vector<Move>& moves, const std::vector<const char*>& sources, char* target,
           std::size_t rowBytes) {
  RunChunks(moves.size(), 1024, [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) {
      const Move& move = moves[i];
      std::memcpy(target + move.to * rowBytes, sources[move.source] + move.from * rowBytes,
                  move.rows * rowBytes);
    }
  });
}

/// The same for every column.
struct Plan {
  /// From the parts to the lines, from the parts to each rank's message, and from the messages to the lines.
  std::vector<Move> kept;
  std::vector<std::vector<Move>> sent;
  std::vector<Move> received;

  std::size_t RowsFor(int rank) const {
    return sent[rank].empty() ? 0 : sent[rank].back().to + sent[rank].back().rows;
  }
};

Plan MakePlan(const std::vector<Part>& parts, const std::vector<Index>& firstRows) {
  const auto place = [&](std::vector<Move>& moves, std::size_t source, const Stretch& stretch) {
    if (firstRows[stretch.line] < firstRows[stretch.line + 1]) {
      moves.push_back({source, static_cast<std::size_t>(stretch.row),
                       static_cast<std::size_t>(firstRows[stretch.line]) + stretch.firstPoint,
                       static_cast<std::size_t>(stretch.count)});
    }
  };
  const int ownRank = Ranks().Rank();
  Plan plan{{}, std::vector<std::vector<Move>>(Ranks().Size()), {}};
  std::vector<std::vector<Stretch>> outgoing(Ranks().Size());
  for (std::size_t part = 0; part < parts.size(); ++part) {
    for (Stretch stretch : parts[part].stretches) {
      if (stretch.count > 0 && stretch.rank == ownRank) {
        place(plan.kept, part, stretch);
      } else if (stretch.count > 0) {
        const std::size_t row = plan.RowsFor(stretch.rank);
        plan.sent[stretch.rank].push_back(
            {part, static_cast<std::size_t>(stretch.row), row, static_cast<std::size_t>(stretch.count)});
        stretch.row = static_cast<Index>(row);
        outgoing[stretch.rank].push_back(stretch);
      }
    }
  }
  const std::vector<std::vector<Stretch>> incoming = Ranks().Exchange(std::move(outgoing));
  for (std::size_t rank = 0; rank < incoming.size(); ++rank) {
    for (const Stretch& stretch : incoming[rank]) {
      place(plan.received, rank, stretch);
    }
  }
  return plan;
}

void JoinColumn(const Plan& plan, const std::vector<const char*>& ofParts, const HostArray& joined) {
  const std::size_t rowBytes = joined.RowBytes();
  Apply(plan.kept, ofParts, joined.Values<char>(), rowBytes);
  std::vector<Bytes> messages(Ranks().Size());
  for (int rank = 0; rank < Ranks().Size(); ++rank) {
    messages[rank].resize(plan.RowsFor(rank) * rowBytes);
    Apply(plan.sent[rank], ofParts, messages[rank].data(), rowBytes);
  }
  messages = Ranks().Exchange(std::move(messages));
  std::vector<const char*> ofRanks(messages.size());
  std::transform(messages.begin(), messages.end(), ofRanks.begin(),
                 [](const Bytes& bytes) { return bytes.data(); });
  Apply(plan.received, ofRanks, joined.Values<char>(), rowBytes);
}

} // namespace

std::vector<Index> FirstRowsOf(const std::vector<Index>& pointCounts, Index least) {
  std::vector<Index> firstRows(pointCounts.size() + 1);
  for (std::size_t line = 0; line < pointCounts.size(); ++line) {
    const double rows = pointCounts[line] < least ? 0 : pointCounts[line];
    firstRows[line + 1] = CheckedIndex(firstRows[line] + rows, "points of lines");
  }
  return firstRows;
}

std::vector<HostArray> JoinParts(const std::vector<Part>& parts, const std::vector<HostArray>& layout,
                                 const std::vector<Index>& firstRows) {
  const ProfiledStep step("join parts");
  const Plan plan = MakePlan(parts, firstRows);
  std::vector<HostArray> joined(layout.size());
  for (std::size_t column = 0; column < layout.size(); ++column) {
    if (layout[column]) {
      std::vector<const char*> ofParts(parts.size());
      std::transform(parts.begin(), parts.end(), ofParts.begin(),
                     [column](const Part& part) { return part.columns[column].Values<char>(); });
      joined[column] =
          Run::Current().AllocateResult(firstRows.back(), layout[column].width, layout[column].type);
      JoinColumn(plan, ofParts, joined[column]);
    }
  }
  return joined;
}

} // namespace gyre
