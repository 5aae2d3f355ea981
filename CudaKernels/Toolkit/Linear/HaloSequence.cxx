#include "Toolkit/Linear/HaloSequence.h"

#include <utility>

namespace gyre::GYRE_BACKEND {

void PickValues(const char* label, Span<const double> from, Span<const Index> picks, Span<double> to) {
  ForEach(
      label, picks.Count(), GYRE_LAMBDA(Index i) { to[i] = from[picks[i]]; });
}

GhostChannel::GhostChannel(const Halo& layout)
    : layout_(layout), served_(Buffer<double>::Zeros(layout.Plan().ServedIds().Size())),
      answers_(layout.Plan().Places().Size()),
      route_(layout.Plan(), served_.Read().Data(), answers_.Write().Data(), sizeof(double)) {}

void GhostChannel::Pack(Span<const double> values) {
  PickValues("read for ghosts", values, layout_.Plan().ServedIds(), served_.Write());
  route_.Load();
}

void GhostChannel::Unpack(Span<double> values) {
  route_.Unload();
  PickValues("write ghosts", answers_.Read(), layout_.Plan().Places(),
             values.Slice(layout_.Owned(), answers_.Size()));
}

void HaloSequence::Begin(const Halo& layout) {
  failure_ = nullptr;
  if (layout.IsDistributed()) {
    Ranks().Agree();
  }
}

void HaloSequence::Fill(GhostChannel& channel, Span<double> values) {
  if (channel.IsDistributed()) {
    const ProfiledStep step("exchange between ranks");
    Do([&] { channel.Pack(values); });
    Ranks().Swap(channel.Messages());
    Do([&] { channel.Unpack(values); });
  }
}

void HaloSequence::RequireWell() {
  if (failure_) {
    std::rethrow_exception(std::exchange(failure_, nullptr));
  }
}

} // namespace gyre::GYRE_BACKEND
