#include "Toolkit/Linear/RecordedCycle.h"

namespace gyre::GYRE_BACKEND {

bool IsWorthRecording(const Halo& layout) {
  constexpr Index kMaxUnknowns = 1 << 20;
  return kOnGpu && !layout.IsDistributed() && layout.Size() <= kMaxUnknowns;
}

LinearMap RecordCycle(const Multigrid& multigrid, Index size, LaunchGraph& graph) {
  struct Recording {
    LinearMap cycle;
    Buffer<double> rhs;
    Buffer<double> x;
  };
  const auto own = std::make_shared<Recording>(
      Recording{multigrid.MakeCycle(), Buffer<double>(size), Buffer<double>::Zeros(size)});
  graph.Outdate();
  return [own, &graph](Span<double> rhs, Span<double> x) {
    CopyBytes(own->rhs.Write().Data(), rhs.Data(), own->rhs.Size() * sizeof(double));
    graph.Run("multigrid cycle", [&] { own->cycle(own->rhs.Write(), own->x.Write()); });
    CopyBytes(x.Data(), own->x.Read().Data(), own->x.Size() * sizeof(double));
  };
}

} // namespace gyre::GYRE_BACKEND
