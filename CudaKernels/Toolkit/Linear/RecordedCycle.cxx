#include "Toolkit/Linear/RecordedCycle.h"

#include "Core/Exec/Launch/LaunchGraph.h"

namespace gyre::GYRE_BACKEND {

bool IsWorthRecording(const Halo& layout) {
  constexpr Index kMaxUnknowns = 1 << 20;
  return kOnGpu && !layout.IsDistributed() && layout.Size() <= kMaxUnknowns;
}

LinearMap RecordCycle(const Multigrid& multigrid, Index size) {
  struct Recording {
    LinearMap cycle;
    Buffer<double> rhs;
    Buffer<double> x;
    LaunchGraph graph;
  };
  const auto own = std::make_shared<Recording>(
      Recording{multigrid.MakeCycle(), Buffer<double>(size), Buffer<double>::Zeros(size), {}});
  return [own](Span<double> rhs, Span<double> x) {
    CopyBytes(own->rhs.Write().Data(), rhs.Data(), own->rhs.Size() * sizeof(double));
    own->graph.Run("multigrid cycle", [&] { own->cycle(own->rhs.Write(), own->x.Write()); });
    CopyBytes(x.Data(), own->x.Read().Data(), own->x.Size() * sizeof(double));
  };
}

} // namespace gyre::GYRE_BACKEND
