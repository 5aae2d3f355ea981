#pragma once

#include "Core/Exec/Primitives/Algorithms.h"

namespace gyre::GYRE_BACKEND {

/// A point or cell on some rank.
struct Address {
  Index rank = kNone;
  Index id = kNone;

  GYRE_HOST_FN static Address OfKey(std::uint64_t key) {
    return {static_cast<Index>(key >> 32), static_cast<Index>(key)};
  }

  GYRE_HOST_FN bool Exists() const { return rank != kNone; }
  GYRE_HOST_FN std::uint64_t Key() const {
    return static_cast<std::uint64_t>(static_cast<std::uint32_t>(rank)) << 32 |
           static_cast<std::uint32_t>(id);
  }
};

/// Reads values at a fixed list of addresses, on whichever ranks they are. Making one and fetching are
/// collective. In a serial run nothing leaves the device.
class GatherPlan {
public:
  GatherPlan() = default;
  explicit GatherPlan(Span<const Address> addresses);

  /// valueOf(id), run on the rank that owns it, for each address in order.
  template <class T, class ValueOf>
  Buffer<T> Fetch(const char* label, const ValueOf& valueOf) const {
    const Span<const Index> ids = servedIds_.Read();
    Buffer<T> served = Tabulate<T>(
        label, ids.Count(), GYRE_LAMBDA(Index i) { return valueOf(ids[i]); });
    if (!isDistributed_) {
      return served;
    }
    Buffer<T> answerBuffer(places_.Size());
    Route(*this, served.Read().Data(), answerBuffer.Write().Data(), sizeof(T)).Travel();
    const Span<const T> answers = answerBuffer.Read();
    const Span<const Index> places = places_.Read();
    return Tabulate<T>(
        "unpack answers", places.Count(), GYRE_LAMBDA(Index i) { return answers[places[i]]; });
  }

  /// What the ranks ask of this one, rank after rank.
  Span<const Index> ServedIds() const { return servedIds_.Read(); }
  /// For each address, its place among the answers, which lie rank after rank.
  Span<const Index> Places() const { return places_.Read(); }

  /// The messages that take a value for each of ServedIds() to the answers. Both lie on the device, and must
  /// outlast it. It may be used many times.
  class Route {
  public:
    Route(const GatherPlan& plan, const void* served, void* answers, std::size_t valueBytes);
    Route(const Route&) = delete;
    Route& operator=(const Route&) = delete;

    /// Load(), a swap of Messages(), and Unload(). Collective.
    void Travel();

    void Load();
    const std::vector<Message>& Messages() const { return messages_; }
    void Unload();

  private:
    const char* served_;
    char* answers_;
    std::size_t ownBytes_;
    std::size_t outgoingBytes_;
    std::size_t incomingBytes_;
    /// The host's copies of a GPU's buffers. The CPU's buffers are the messages.
    Bytes sent_;
    Bytes received_;
    std::vector<Message> messages_;
  };

private:
  /// The rows that one rank asks of this one, and those that it answers with.
  struct Neighbour {
    int rank;
    std::size_t served;
    std::size_t fetched;
  };

  bool isDistributed_ = false;
  std::vector<Neighbour> neighbours_;
  /// The rows that this rank asks of itself. They come last, and never leave the device.
  std::size_t ownRows_ = 0;
  Buffer<Index> servedIds_;
  Buffer<Index> places_;
};

} // namespace gyre::GYRE_BACKEND
