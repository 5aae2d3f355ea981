#pragma once

#include "Core/Exec/Types.h"

#include <algorithm>
#include <cstring>
#include <exception>
#include <type_traits>
#include <vector>

namespace gyre {

using Bytes = std::vector<char>;

/// How a rank's work ended, from best to worst.
enum class Outcome : std::uint8_t { Done, Retry, Aborted, Failed };

/// Thrown on the healthy ranks when another rank has left the shared work.
struct PeerStopped : std::exception {
  explicit PeerStopped(Outcome worstOutcome) : worst(worstOutcome) {}
  Outcome worst;
};

/// Collective operations over ranks; this base class is the serial case.
///
/// Every operation opens with a round of Announce(). A rank that fails calls Announce() once with its
/// failure, which meets the others at whichever operation they reach next, so nobody waits for it.
class Communicator {
public:
  virtual ~Communicator() = default;

  virtual int Rank() const { return 0; }
  virtual int Size() const { return 1; }

  /// Returns the worst outcome of all ranks.
  Outcome Announce(Outcome mine);
  /// Throws PeerStopped unless all ranks are well.
  void Agree();

  template <class T>
  std::vector<T> AllGather(const T& mine) {
    static_assert(std::is_trivially_copyable_v<T>);
    std::vector<T> all(Size());
    Agree();
    GatherBytes(&mine, all.data(), sizeof(T));
    return all;
  }

  /// Combines in rank order, so all ranks get the same bits.
  template <class T, class Combine>
  T AllReduce(const T& mine, Combine combine) {
    const std::vector<T> all = AllGather(mine);
    T total = all[0];
    for (std::size_t rank = 1; rank < all.size(); ++rank) {
      total = combine(total, all[rank]);
    }
    return total;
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

  /// Sends outgoing[r] to rank r, this rank included, and returns what each rank sent here.
  template <class T>
  std::vector<std::vector<T>> Exchange(std::vector<std::vector<T>> outgoing) {
    static_assert(std::is_trivially_copyable_v<T>);
    std::vector<Message> messages(Size());
    for (int rank = 0; rank < Size(); ++rank) {
      messages[rank].outgoing = outgoing[rank].data();
      messages[rank].outgoingBytes = outgoing[rank].size() * sizeof(T);
    }
    ExchangeSizes(messages);
    std::vector<std::vector<T>> incoming(Size());
    for (int rank = 0; rank < Size(); ++rank) {
      if (rank != Rank()) {
        incoming[rank].resize(messages[rank].incomingBytes / sizeof(T));
        messages[rank].incoming = incoming[rank].data();
      }
    }
    ExchangeContents(messages);
    incoming[Rank()] = std::move(outgoing[Rank()]);
    return incoming;
  }

  /// Every rank's list, in rank order.
  template <class T>
  std::vector<std::vector<T>> AllGatherLists(const std::vector<T>& mine) {
    return Exchange(std::vector<std::vector<T>>(Size(), mine));
  }

protected:
  virtual void GatherBytes(const void* mine, void* all, std::size_t bytes) { std::memcpy(all, mine, bytes); }
  /// May block until the other rank receives.
  virtual void Send(int rank, const void* data, std::size_t bytes);
  virtual void Receive(int rank, void* data, std::size_t bytes);

private:
  struct Message {
    const void* outgoing = nullptr;
    std::size_t outgoingBytes = 0;
    void* incoming = nullptr;
    std::size_t incomingBytes = 0;
  };

  void ExchangeSizes(std::vector<Message>& messages);
  void ExchangeContents(const std::vector<Message>& messages);
};

} // namespace gyre
