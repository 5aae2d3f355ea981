#include "Toolkit/Laplacian/ProblemCache.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// A cached object that all ranks build together.
template <class T>
class CollectiveEntry {
public:
  /// Drops the object unless it is valid on all ranks. A failure can leave one rank with a newer object than
  /// the others, so they also compare its build number.
  template <class IsValid>
  bool IsValidOnAllRanks(const IsValid& isValid) {
    const auto common = [](std::int64_t a, std::int64_t b) { return a == b ? a : -1; };
    if (Ranks().AllReduce(value_ && isValid(*value_) ? build_ : -1, common) >= 0) {
      return true;
    }
    value_.reset();
    build_ = Ranks().Max(build_) + 1;
    return false;
  }

  std::shared_ptr<T>& Get() { return value_; }

private:
  std::shared_ptr<T> value_;
  std::int64_t build_ = 0;
};

struct CachedProblems {
  struct AtLocation {
    CollectiveEntry<const DiscreteLaplacian> laplacian;
    std::array<CollectiveEntry<PoissonProblem>, 2> problems;
  };
  /// Indexed by location, and then by whether the Laplacian is coupled.
  std::array<std::array<AtLocation, 2>, 2> locations;
};

CachedProblems MakeEmptyProblemCache(DeviceMesh& /*mesh*/) {
  return {};
}

CachedProblems::AtLocation& CachedAt(DeviceMesh& mesh, Location location, bool isCoupled) {
  return mesh.DerivedOnAllRanks(MakeEmptyProblemCache)
      .locations[static_cast<int>(location)][isCoupled ? 1 : 0];
}

template <class T>
bool AreEqual(Span<const T> a, Span<const T> b) {
  const auto differs = GYRE_LAMBDA(Index i) {
    return a[i] != b[i];
  };
  return a.Size() == b.Size() && CountIf("compare with the cached problem", a.Count(), differs) == 0;
}

} // namespace

std::shared_ptr<const DiscreteLaplacian> LaplacianOf(DeviceMesh& mesh, Location location,
                                                     Buffer<std::uint8_t> liveCells, bool isCoupled) {
  CachedProblems::AtLocation& cached = CachedAt(mesh, location, isCoupled);
  if (!cached.laplacian.IsValidOnAllRanks(
          [&](const DiscreteLaplacian& old) { return AreEqual(old.liveCells.Read(), liveCells.Read()); })) {
    for (CollectiveEntry<PoissonProblem>& problem : cached.problems) {
      problem.Get().reset();
    }
    cached.laplacian.Get() = std::make_shared<const DiscreteLaplacian>(
        BuildLaplacian(mesh, location, std::move(liveCells), isCoupled));
  }
  return cached.laplacian.Get();
}

PoissonProblem& ProblemOf(DeviceMesh& mesh, const DiscreteLaplacian& laplacian, bool isDirichlet,
                          Conditions conditions) {
  CachedProblems::AtLocation& cached = CachedAt(mesh, laplacian.location, laplacian.isCoupled);
  CollectiveEntry<PoissonProblem>& problem = cached.problems[isDirichlet ? 1 : 0];
  const auto hasSameConditions = [&](const PoissonProblem& old) {
    return AreEqual(old.BoundaryConditions().states, conditions.states.Read()) &&
           AreEqual(old.BoundaryConditions().boundaryKinds, conditions.boundaryKinds.Read());
  };
  if (!problem.IsValidOnAllRanks(hasSameConditions)) {
    problem.Get() = std::make_shared<PoissonProblem>(cached.laplacian.Get(), std::move(conditions));
  }
  return *problem.Get();
}

} // namespace gyre::GYRE_BACKEND
