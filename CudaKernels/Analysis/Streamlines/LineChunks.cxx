#include "Analysis/Streamlines/LineChunks.h"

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

/// Which rows go where. One plan serves every column.
struct Plan {
  /// From the chunks to the lines, from the chunks to each rank's message, and from the messages to the
  /// lines.
  std::vector<Move> kept;
  std::vector<std::vector<Move>> sent;
  std::vector<Move> received;
  std::vector<std::size_t> rowsFrom;

  std::size_t RowsFor(int rank) const {
    return sent[rank].empty() ? 0 : sent[rank].back().to + sent[rank].back().rows;
  }
};

Plan MakePlan(const std::vector<LineChunk>& chunks, const std::vector<Index>& firstRows) {
  const auto place = [&](std::vector<Move>& moves, std::size_t source, const PathFragment& fragment) {
    if (firstRows[fragment.line] < firstRows[fragment.line + 1]) {
      moves.push_back({source, static_cast<std::size_t>(fragment.row),
                       static_cast<std::size_t>(firstRows[fragment.line]) + fragment.firstPoint,
                       static_cast<std::size_t>(fragment.count)});
    }
  };
  const int ownRank = Ranks().Rank();
  Plan plan{{}, std::vector<std::vector<Move>>(Ranks().Size()), {}, std::vector<std::size_t>(Ranks().Size())};
  std::vector<std::vector<PathFragment>> outgoing(Ranks().Size());
  for (std::size_t chunk = 0; chunk < chunks.size(); ++chunk) {
    for (PathFragment fragment : chunks[chunk].fragments) {
      if (fragment.count > 0 && fragment.rank == ownRank) {
        place(plan.kept, chunk, fragment);
      } else if (fragment.count > 0) {
        const std::size_t row = plan.RowsFor(fragment.rank);
        plan.sent[fragment.rank].push_back(
            {chunk, static_cast<std::size_t>(fragment.row), row, static_cast<std::size_t>(fragment.count)});
        fragment.row = static_cast<Index>(row);
        outgoing[fragment.rank].push_back(fragment);
      }
    }
  }
  const std::vector<std::vector<PathFragment>> incoming = Ranks().Exchange(std::move(outgoing));
  for (std::size_t rank = 0; rank < incoming.size(); ++rank) {
    for (const PathFragment& fragment : incoming[rank]) {
      place(plan.received, rank, fragment);
      plan.rowsFrom[rank] += fragment.count;
    }
  }
  return plan;
}

void JoinColumn(const Plan& plan, const std::vector<const char*>& ofChunks, char* room,
                const HostArray& joined) {
  const std::size_t rowBytes = joined.RowBytes();
  std::vector<Message> messages;
  std::vector<const char*> ofRanks(Ranks().Size());
  for (int rank = 0; rank < Ranks().Size(); ++rank) {
    const std::size_t outgoing = plan.RowsFor(rank) * rowBytes;
    const std::size_t incoming = plan.rowsFrom[rank] * rowBytes;
    if (outgoing + incoming > 0) {
      Apply(plan.sent[rank], ofChunks, room, rowBytes);
      messages.push_back({rank, room, outgoing, room + outgoing, incoming});
      ofRanks[rank] = room + outgoing;
      room += outgoing + incoming;
    }
  }
  Ranks().SwapWithNeighbours(messages, [&] { Apply(plan.kept, ofChunks, joined.Values<char>(), rowBytes); });
  Apply(plan.received, ofRanks, joined.Values<char>(), rowBytes);
}

/// Room for the messages of the widest column. All columns share it, since fresh pages are slow to fill.
HostArray MakeRoomForMessages(const Plan& plan, const std::vector<HostArray>& layout) {
  HostArray room =
      *std::max_element(layout.begin(), layout.end(),
                        [](const HostArray& a, const HostArray& b) { return a.RowBytes() < b.RowBytes(); });
  room.rows = 0;
  for (int rank = 0; rank < Ranks().Size(); ++rank) {
    room.rows += plan.RowsFor(rank) + plan.rowsFrom[rank];
  }
  room.memory.reset(AllocateHost(room.rows * room.RowBytes()), FreeHost);
  TouchPages(room);
  return room;
}

} // namespace

std::vector<Index> FirstRowsOf(const std::vector<Index>& pointCounts, Index minPoints) {
  std::vector<Index> firstRows(pointCounts.size() + 1);
  for (std::size_t line = 0; line < pointCounts.size(); ++line) {
    const double rows = pointCounts[line] < minPoints ? 0 : pointCounts[line];
    firstRows[line + 1] = CheckedIndex(firstRows[line] + rows, "points of lines");
  }
  return firstRows;
}

std::vector<HostArray> JoinChunks(const std::vector<LineChunk>& chunks, const std::vector<HostArray>& layout,
                                  const std::vector<Index>& firstRows) {
  const ProfiledStep step("join chunks");
  const Plan plan = MakePlan(chunks, firstRows);
  const HostArray room = MakeRoomForMessages(plan, layout);
  std::vector<HostArray> joined(layout.size());
  for (std::size_t column = 0; column < layout.size(); ++column) {
    if (layout[column]) {
      std::vector<const char*> ofChunks(chunks.size());
      std::transform(chunks.begin(), chunks.end(), ofChunks.begin(),
                     [column](const LineChunk& chunk) { return chunk.columns[column].Values<char>(); });
      joined[column] =
          Run::Current().AllocateResult(firstRows.back(), layout[column].width, layout[column].type);
      JoinColumn(plan, ofChunks, room.Values<char>(), joined[column]);
    }
  }
  return joined;
}

} // namespace gyre
