#pragma once

#include "Core/Exec/Types.h"

#include <algorithm>
#include <cstring>
#include <exception>
#include <functional>
#include <type_traits>
#include <vector>

namespace gyre {

using Bytes = std::vector<char>;

/// The lists end to end.
template <class T>
std::vector<T> Joined(const std::vector<std::vector<T>>& lists) {
  std::vector<T> all;
  for (const std::vector<T>& list : lists) {
    all.insert(all.end(), list.begin(), list.end());
  }
  return all;
}

/// How a rank's work ended, from best to worst.
enum class Outcome : std::uint8_t { Done, Retry, Aborted, Failed };

/// Thrown on the healthy ranks when another rank has left the shared work.
struct PeerStopped : std::exception {
  explicit PeerStopped(Outcome worstOutcome) : worst(worstOutcome) {}
  Outcome worst;
};

/// What this rank and one other send each other. Either part may be empty.
struct Message {
  int rank = kNone;
  const void* outgoing = nullptr;
  std::size_t outgoingBytes = 0;
  void* incoming = nullptr;
  std::size_t incomingBytes = 0;
};

/// Collective operations over ranks; this base class is the serial case.
///
/// Every operation but Swap() opens with the rounds of recursive doubling, whose packets carry each rank's
/// outcome. A rank that fails calls Announce() once with its failure, which meets the others at whichever
/// operation they reach next, so nobody waits for it.
class Communicator {
public:
  virtual ~Communicator() = default;

  virtual int Rank() const { return 0; }
  virtual int Size() const { return 1; }

  /// Returns the worst outcome of all ranks.
  Outcome Announce(Outcome mine);
  /// Throws PeerStopped unless all ranks are well.
  void Agree();

  /// Combines equally long lists entry by entry. Lower ranks come first, in one tree, so all get the same
  /// bits.
  template <class T, class Combine>
  std::vector<T> AllReduceEach(std::vector<T> values, Combine combine) {
    ReduceInPlace(values.data(), values.size(), combine);
    return values;
  }

  template <class T, class Combine>
  T AllReduce(T mine, Combine combine) {
    ReduceInPlace(&mine, 1, combine);
    return mine;
  }

  template <class T>
  T Max(T mine) {
    return AllReduce(mine, [](T a, T b) { return std::max(a, b); });
  }
  template <class T>
  T Sum(T mine) {
    return AllReduce(mine, [](T a, T b) { return a + b; });
  }
  bool Any(bool mine) { return Max<int>(mine ? 1 : 0) != 0; }
  template <class T>
  T OfFirstRank(const T& mine) {
    return AllReduce(mine, [](const T& a, const T& /*b*/) { return a; });
  }

  /// Its traffic grows with the number of ranks. Prefer a reduction.
  template <class T>
  std::vector<T> AllGather(const T& mine) {
    static_assert(std::is_trivially_copyable_v<T>);
    std::vector<T> all(Size());
    std::memcpy(all.data(), Concatenate(&mine, sizeof(T), all.size() * sizeof(T)).data(),
                all.size() * sizeof(T));
    return all;
  }

  /// Where each rank's items start in a common numbering, followed by their total. `what` names them.
  std::vector<Index> StartsOfRanks(Index mine, const char* what);

  /// Every rank's list, in rank order. Its traffic grows with their total.
  template <class T>
  std::vector<std::vector<T>> AllGatherLists(const std::vector<T>& mine) {
    static_assert(std::is_trivially_copyable_v<T>);
    if (Size() == 1) {
      return {mine};
    }
    std::vector<std::vector<T>> lists;
    std::size_t total = 0;
    for (const std::size_t count : AllGather(mine.size())) {
      lists.emplace_back(count);
      total += count * sizeof(T);
    }
    const Bytes all = Concatenate(mine.data(), mine.size() * sizeof(T), total);
    const char* next = all.data();
    for (std::vector<T>& list : lists) {
      std::copy_n(next, list.size() * sizeof(T), reinterpret_cast<char*>(list.data()));
      next += list.size() * sizeof(T);
    }
    return lists;
  }

  /// The lists that differ, in the order of the first ranks that have them. Its traffic grows with their
  /// total alone.
  template <class T>
  std::vector<std::vector<T>> AllDistinctLists(const std::vector<T>& mine) {
    static_assert(std::is_trivially_copyable_v<T>);
    const auto* first = reinterpret_cast<const char*>(mine.data());
    std::vector<std::vector<T>> lists;
    for (const Bytes& bytes : UniteBytes({first, first + mine.size() * sizeof(T)})) {
      std::copy(bytes.begin(), bytes.end(),
                reinterpret_cast<char*>(lists.emplace_back(bytes.size() / sizeof(T)).data()));
    }
    return lists;
  }

  /// Sends outgoing[r] to rank r, this rank included, and returns what each rank sent here. `meanwhile` runs
  /// while the messages travel, and may not be collective.
  template <class T>
  std::vector<std::vector<T>> Exchange(std::vector<std::vector<T>> outgoing,
                                       const std::function<void()>& meanwhile = {}) {
    static_assert(std::is_trivially_copyable_v<T>);
    std::vector<Message> messages;
    for (int rank = 0; rank < Size(); ++rank) {
      if (rank != Rank() && !outgoing[rank].empty()) {
        messages.push_back({rank, outgoing[rank].data(), outgoing[rank].size() * sizeof(T)});
      }
    }
    FindSenders(messages);
    std::vector<std::vector<T>> incoming(Size());
    for (Message& message : messages) {
      incoming[message.rank].resize(message.incomingBytes / sizeof(T));
      message.incoming = incoming[message.rank].data();
    }
    SwapWithNeighbours(messages, meanwhile);
    incoming[Rank()] = std::move(outgoing[Rank()]);
    return incoming;
  }

  /// An exchange whose sizes both sides know. Each other rank has at most one message.
  void SwapWithNeighbours(const std::vector<Message>& messages, const std::function<void()>& meanwhile = {});
  /// The same without the rounds, so even a rank that has failed must take part. HaloSequence sees to that.
  void Swap(const std::vector<Message>& messages);

protected:
  /// Starts all the messages. By default it completes them too, by ordering calls of Send() and Receive().
  virtual void Post(const std::vector<Message>& messages);
  /// Completes what was posted.
  virtual void Wait() {}
  /// May block until the other rank receives.
  virtual void Send(int rank, const void* data, std::size_t bytes);
  virtual void Receive(int rank, void* data, std::size_t bytes);

private:
  /// Sets the values at `result` from those of lower and of higher ranks. It may be either of them.
  using CombineBytes = void (*)(const void* context, const char* lower, const char* higher, char* result,
                                std::size_t bytes);

  template <class T, class Combine>
  void ReduceInPlace(T* values, std::size_t count, const Combine& combine) {
    static_assert(std::is_trivially_copyable_v<T>);
    const CombineBytes combineBytes = [](const void* context, const char* lower, const char* higher,
                                         char* result, std::size_t bytes) {
      for (std::size_t at = 0; at < bytes; at += sizeof(T)) {
        T a;
        T b;
        std::memcpy(&a, lower + at, sizeof(T));
        std::memcpy(&b, higher + at, sizeof(T));
        const T both = (*static_cast<const Combine*>(context))(a, b);
        std::memcpy(result + at, &both, sizeof(T));
      }
    };
    ReduceBytes(reinterpret_cast<char*>(values), count * sizeof(T), combineBytes, &combine);
  }

  struct Round;
  std::vector<Round> Rounds() const;
  template <class Give, class Take>
  Outcome Double(Outcome outcome, std::size_t room, const Give& give, const Take& take);

  void ReduceBytes(char* values, std::size_t bytes, CombineBytes combine, const void* context);
  Bytes Concatenate(const void* mine, std::size_t bytes, std::size_t total);
  std::vector<Bytes> UniteBytes(Bytes mine);
  /// Sets the incoming sizes, and adds a message for each rank that only sends.
  void FindSenders(std::vector<Message>& messages);
};

} // namespace gyre
