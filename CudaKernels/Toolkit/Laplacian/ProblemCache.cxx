#include "Toolkit/Laplacian/ProblemCache.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// Something that all ranks built together.
template <class T>
class Shared {
public:
  /// A failure can leave one rank with a newer one than the others, so they compare when theirs was built.
  template <class Fits>
  bool FitsAllRanks(const Fits& fits) {
    const std::vector<std::int64_t> all = Ranks().AllGather(value_ && fits(*value_) ? build_ : -build_ - 1);
    if (all[0] >= 0 && std::equal(all.begin() + 1, all.end(), all.begin())) {
      return true;
    }
    value_.reset();
    build_ = Ranks().Max(build_) + 1;
    return false;
  }

  std::shared_ptr<T>& Value() { return value_; }

private:
  std::shared_ptr<T> value_;
  std::int64_t build_ = 0;
};

struct KeptProblems {
  struct AtLocation {
    Shared<const DiscreteLaplacian> laplacian;
    std::array<Shared<PoissonProblem>, 2> problems;
  };
  /// Each without couplings and with them.
  std::array<std::array<AtLocation, 2>, 2> locations;
};

KeptProblems KeepNoProblems(DeviceMesh& /*mesh*/) {
  return {};
}

KeptProblems::AtLocation& KeptAt(DeviceMesh& mesh, Location location, bool isCoupled) {
  return mesh.DerivedOnAllRanks(KeepNoProblems).locations[static_cast<int>(location)][isCoupled ? 1 : 0];
}

template <class T>
bool AreEqual(Span<const T> a, Span<const T> b) {
  const auto differs = GYRE_LAMBDA(Index i) {
    return a[i] != b[i];
  };
  return a.Size() == b.Size() && CountIf("compare with the kept problem", a.Count(), differs) == 0;
}

} // namespace

std::shared_ptr<const DiscreteLaplacian> LaplacianOf(DeviceMesh& mesh, Location location,
                                                     Buffer<std::uint8_t> liveCells, bool isCoupled) {
  KeptProblems::AtLocation& kept = KeptAt(mesh, location, isCoupled);
  if (!kept.laplacian.FitsAllRanks(
          [&](const DiscreteLaplacian& old) { return AreEqual(old.liveCells.Read(), liveCells.Read()); })) {
    for (Shared<PoissonProblem>& problem : kept.problems) {
      problem.Value().reset();
    }
    kept.laplacian.Value() = std::make_shared<const DiscreteLaplacian>(
        BuildLaplacian(mesh, location, std::move(liveCells), isCoupled));
  }
  return kept.laplacian.Value();
}

PoissonProblem& ProblemOf(DeviceMesh& mesh, const DiscreteLaplacian& laplacian, bool isDirichlet,
                          Conditions conditions) {
  KeptProblems::AtLocation& kept = KeptAt(mesh, laplacian.location, laplacian.isCoupled);
  Shared<PoissonProblem>& problem = kept.problems[isDirichlet ? 1 : 0];
  const auto holdsTheSame = [&](const PoissonProblem& old) {
    return AreEqual(old.Held().states, conditions.states.Read()) &&
           AreEqual(old.Held().rimKinds, conditions.rimKinds.Read());
  };
  if (!problem.FitsAllRanks(holdsTheSame)) {
    problem.Value() = std::make_shared<PoissonProblem>(kept.laplacian.Value(), std::move(conditions));
  }
  return *problem.Value();
}

} // namespace gyre::GYRE_BACKEND
