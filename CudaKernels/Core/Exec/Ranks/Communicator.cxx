#include "Core/Exec/Ranks/Communicator.h"

#include "Core/Exec/Error.h"

#include <array>
#include <map>
#include <stdexcept>
#include <string_view>

namespace gyre {
namespace {

/// The first message of a round. Its size is fixed, so that a rank that has failed can answer any operation.
struct Packet {
  std::uint64_t outcome;
  std::uint64_t bytes;
  /// The payload, if it fits.
  std::array<char, 240> head;
};

/// Tells a rank what it will receive.
struct Notice {
  std::int32_t from;
  std::int32_t to;
  std::uint64_t bytes;
};

void RequireDone(Outcome worst) {
  if (worst != Outcome::Done) {
    throw PeerStopped(worst);
  }
}

std::string_view ViewOf(const Bytes& bytes) {
  return {bytes.data(), bytes.size()};
}

Bytes JoinWithSizes(const std::vector<Bytes>& entries) {
  Bytes joined;
  for (const Bytes& entry : entries) {
    const std::uint64_t size = entry.size();
    const auto* head = reinterpret_cast<const char*>(&size);
    joined.insert(joined.end(), head, head + sizeof(size));
    joined.insert(joined.end(), entry.begin(), entry.end());
  }
  return joined;
}

std::vector<Bytes> SplitBySizes(std::string_view joined) {
  std::vector<Bytes> entries;
  for (std::uint64_t size = 0; !joined.empty(); joined.remove_prefix(size)) {
    joined.remove_prefix(joined.copy(reinterpret_cast<char*>(&size), sizeof(size)));
    entries.emplace_back(joined.begin(), joined.begin() + size);
  }
  return entries;
}

} // namespace

/// Ranks in excess of a power of two pair up with their neighbours, who stand in for them (Thakur,
/// Rabenseifner and Gropp 2005). The first `2 * excess` ranks form these pairs.
struct Communicator::Round {
  enum Kind : std::uint8_t { HandIn, TakeIn, Both, HandBack, TakeBack };

  Kind kind;
  int partner;
  int excess;
  int bit;

  int SeatOf(int rank) const { return rank < 2 * excess ? rank / 2 : rank - excess; }
  bool Gives() const { return kind != TakeIn && kind != TakeBack; }
  bool Takes() const { return kind != HandIn && kind != HandBack; }
  /// Whether the way to a rank passes through the partner.
  bool LeadsTo(int rank) const {
    return kind == Both ? ((SeatOf(rank) ^ SeatOf(partner)) & bit) == 0 : kind == HandIn || rank == partner;
  }
};

std::vector<Communicator::Round> Communicator::Rounds() const {
  const int rank = Rank();
  int seats = 1;
  while (seats <= Size() / 2) {
    seats *= 2;
  }
  const int excess = Size() - seats;
  const bool isPaired = rank < 2 * excess;
  if (isPaired && rank % 2 == 1) {
    return {{Round::HandIn, rank - 1, excess, 0}, {Round::TakeBack, rank - 1, excess, 0}};
  }
  std::vector<Round> rounds;
  if (isPaired) {
    rounds.push_back({Round::TakeIn, rank + 1, excess, 0});
  }
  for (int bit = 1; bit < seats; bit *= 2) {
    const int seat = (isPaired ? rank / 2 : rank - excess) ^ bit;
    rounds.push_back({Round::Both, seat < excess ? 2 * seat : seat + excess, excess, bit});
  }
  if (isPaired) {
    rounds.push_back({Round::HandBack, rank + 1, excess, 0});
  }
  return rounds;
}

/// Recursive doubling. In each round, give(round) goes to the partner, whose bytes go to take(round, bytes).
/// `room` for them is made first, since a rank that ran out of memory between rounds would hang the others.
template <class Give, class Take>
Outcome Communicator::Double(Outcome outcome, std::size_t room, const Give& give, const Take& take) {
  Bytes large;
  large.reserve(Size() > 1 && room > sizeof(Packet::head) ? room : 0);
  for (const Round& round : Rounds()) {
    const std::string_view given =
        outcome == Outcome::Done && round.Gives() ? give(round) : std::string_view();
    Packet mine{static_cast<std::uint64_t>(outcome), given.size(), {}};
    Packet theirs{};
    const bool fits = given.size() <= mine.head.size();
    given.copy(mine.head.data(), fits ? given.size() : 0);
    Swap({{round.partner, &mine, sizeof(Packet), &theirs, sizeof(Packet)}});
    outcome = std::max(outcome, static_cast<Outcome>(theirs.outcome));
    if (outcome != Outcome::Done) {
      continue;
    }
    large.resize(theirs.bytes > theirs.head.size() ? theirs.bytes : 0);
    if (!fits || !large.empty()) {
      Swap({{round.partner, given.data(), fits ? 0 : given.size(), large.data(), large.size()}});
    }
    if (round.Takes()) {
      take(round, large.empty() ? std::string_view(theirs.head.data(), theirs.bytes) : ViewOf(large));
    }
  }
  return outcome;
}

Outcome Communicator::Announce(Outcome mine) {
  return Double(
      mine, 0, [](const Round&) { return std::string_view(); }, [](const Round&, std::string_view) {});
}

std::vector<Index> Communicator::StartsOfRanks(Index mine, const char* what) {
  std::vector<Index> starts{0};
  for (const Index count : AllGather(mine)) {
    starts.push_back(CheckedIndex(static_cast<double>(starts.back()) + count, what));
  }
  return starts;
}

void Communicator::Agree() {
  RequireDone(Announce(Outcome::Done));
}

void Communicator::ReduceBytes(char* values, std::size_t bytes, CombineBytes combine, const void* context) {
  const auto take = [&](const Round& round, std::string_view theirs) {
    const std::size_t common = std::min(bytes, theirs.size());
    if (round.kind == Round::TakeBack) {
      theirs.copy(values, common);
    } else if (round.partner < Rank()) {
      combine(context, theirs.data(), values, values, common);
    } else {
      combine(context, values, theirs.data(), values, common);
    }
  };
  RequireDone(Double(
      Outcome::Done, bytes, [&](const Round&) { return std::string_view(values, bytes); }, take));
}

Bytes Communicator::Concatenate(const void* mine, std::size_t bytes, std::size_t total) {
  Bytes all;
  all.reserve(total);
  all.assign(static_cast<const char*>(mine), static_cast<const char*>(mine) + bytes);
  const auto take = [&](const Round& round, std::string_view theirs) {
    if (round.kind == Round::TakeBack) {
      all.clear();
    }
    all.insert(round.partner < Rank() ? all.begin() : all.end(), theirs.begin(), theirs.end());
  };
  RequireDone(Double(
      Outcome::Done, total, [&](const Round&) { return ViewOf(all); }, take));
  return all;
}

std::vector<Bytes> Communicator::UniteBytes(Bytes mine) {
  std::vector<Bytes> known;
  known.push_back(std::move(mine));
  Bytes joined;
  const auto give = [&](const Round&) {
    joined = JoinWithSizes(known);
    return ViewOf(joined);
  };
  const auto take = [&](const Round& round, std::string_view theirs) {
    std::vector<Bytes> higher = SplitBySizes(theirs);
    if (round.partner < Rank()) {
      std::swap(known, higher);
    }
    for (Bytes& entry : higher) {
      if (std::find(known.begin(), known.end(), entry) == known.end()) {
        known.push_back(std::move(entry));
      }
    }
  };
  RequireDone(Double(Outcome::Done, 0, give, take));
  return known;
}

// Fox's crystal router: in each round, a notice goes on to the partner if that is nearer to its goal.
void Communicator::FindSenders(std::vector<Message>& messages) {
  std::map<int, Message> byRank;
  std::vector<Notice> held;
  for (const Message& message : messages) {
    byRank[message.rank] = message;
    held.push_back({Rank(), message.rank, message.outgoingBytes});
  }
  std::vector<Notice> leaving;
  const auto give = [&](const Round& round) {
    const auto stays = [&](const Notice& notice) { return !round.LeadsTo(notice.to); };
    const auto end = std::partition(held.begin(), held.end(), stays);
    leaving.assign(end, held.end());
    held.erase(end, held.end());
    return std::string_view(reinterpret_cast<const char*>(leaving.data()), leaving.size() * sizeof(Notice));
  };
  const auto take = [&](const Round&, std::string_view theirs) {
    const std::size_t before = held.size();
    held.resize(before + theirs.size() / sizeof(Notice));
    theirs.copy(reinterpret_cast<char*>(held.data() + before), theirs.size());
  };
  RequireDone(Double(Outcome::Done, 0, give, take));
  for (const Notice& notice : held) {
    byRank[notice.from].rank = notice.from;
    byRank[notice.from].incomingBytes = notice.bytes;
  }
  messages.clear();
  for (const auto& entry : byRank) {
    messages.push_back(entry.second);
  }
}

void Communicator::SwapWithNeighbours(const std::vector<Message>& messages,
                                      const std::function<void()>& meanwhile) {
  Agree();
  Post(messages);
  try {
    if (meanwhile) {
      meanwhile();
    }
  } catch (...) {
    Wait();
    throw;
  }
  Wait();
}

void Communicator::Swap(const std::vector<Message>& messages) {
  Post(messages);
  Wait();
}

void Communicator::Post(const std::vector<Message>& messages) {
  // All ranks order their pairs by XOR, and the lower one sends first: blocking calls cannot deadlock.
  std::vector<Message> ordered = messages;
  std::sort(ordered.begin(), ordered.end(),
            [this](const Message& a, const Message& b) { return (a.rank ^ Rank()) < (b.rank ^ Rank()); });
  for (const Message& message : ordered) {
    for (const bool sending : {Rank() < message.rank, Rank() > message.rank}) {
      if (sending && message.outgoingBytes > 0) {
        Send(message.rank, message.outgoing, message.outgoingBytes);
      } else if (!sending && message.incomingBytes > 0) {
        Receive(message.rank, message.incoming, message.incomingBytes);
      }
    }
  }
}

void Communicator::Send(int /*rank*/, const void* /*data*/, std::size_t /*bytes*/) {
  throw std::logic_error("A serial run has no rank to send to.");
}

void Communicator::Receive(int /*rank*/, void* /*data*/, std::size_t /*bytes*/) {
  throw std::logic_error("A serial run has no rank to receive from.");
}

} // namespace gyre
