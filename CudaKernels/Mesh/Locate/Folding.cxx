#include "Mesh/Locate/Folding.h"

namespace gyre::GYRE_BACKEND {
namespace {

Buffer<std::uint8_t> FindInCells(const MeshLocator& meshLocator, Span<const Vec3> points, bool isLenient) {
  const double maxMiss = isLenient ? kInfinity : 0;
  if (Ranks().Size() == 1) {
    constexpr int kCost = 16;
    const Locator locator = meshLocator.Locate();
    Buffer<std::uint8_t> result(points.Size());
    const Span<std::uint8_t> isInside = result.Write();
    ForEachLong(
        "find points", points.Count(), kCost, GYRE_LAMBDA(Index i) {
          const Found found = locator.Find({points[i]});
          isInside[i] = found.Exists() && found.miss <= maxMiss;
        });
    return result;
  }
  std::vector<Probe> probes;
  for (const Vec3& point : Download(points)) {
    probes.push_back({point});
  }
  std::vector<std::uint8_t> isInside;
  for (const FoundOnRank& answer : meshLocator.FindOnAllRanks(probes)) {
    isInside.push_back(answer.found.Exists() && answer.found.miss <= maxMiss ? 1 : 0);
  }
  return Upload(isInside);
}

/// A periodic image of the mesh near a point: the image whose centre is nearest, shifted or turned by some
/// more periods.
struct NearbyImage {
  Vec3 middle{};
  Mat3 shifts{};
  Vec3 extraShifts{};
  Axis axis{};
  double angle = 0;
  double extraTurns = 0;

  GYRE_FN Rigid Fold(const Vec3& point) const {
    Rigid fold;
    if (angle != 0) {
      const Vec3 from = axis.Radial(point);
      const Vec3 to = axis.Radial(middle);
      const double apart = std::atan2(Dot(Cross(from, to), axis.direction), Dot(from, to));
      fold = Rigid::Rotation(axis, angle * (std::rint(apart / angle) + extraTurns));
    }
    // Periods need not be at right angles, so one pass may not settle them.
    for (int pass = 0; pass < 24; ++pass) {
      const Vec3 shift = shifts[pass % 3];
      fold.shift += SquaredNorm(shift) > 0
                        ? shift * std::rint(Dot(middle - fold(point), shift) / SquaredNorm(shift))
                        : Vec3{};
    }
    fold.shift += Transposed(shifts) * extraShifts;
    return fold;
  }
};

/// The images to try, nearest first.
std::vector<NearbyImage> ListNearbyImages(const MeshLocator& meshLocator) {
  // A twisted blade passage winds past several of its neighbours.
  constexpr int kMaxTurns = 4;
  NearbyImage base{(meshLocator.Bounds().low + meshLocator.Bounds().high) * 0.5};
  std::vector<Coupling> rotations;
  int shiftCount = 0;
  const std::vector<Coupling>& couplings = meshLocator.Boundaries().couplings;
  for (std::size_t k = 0; k < couplings.size(); k += 2) {
    if (couplings[k].kind == BoundaryKind::Periodic && couplings[k].angle != 0) {
      rotations.push_back(couplings[k]);
    } else if (couplings[k].kind == BoundaryKind::Periodic && shiftCount < 3) {
      base.shifts[shiftCount++] = couplings[k].transform.shift;
    }
  }
  std::vector<NearbyImage> images(rotations.empty() ? 1 : 0, base);
  for (const Coupling& rotation : rotations) {
    for (int turns = -kMaxTurns; turns <= kMaxTurns; ++turns) {
      images.push_back({base.middle, base.shifts, {}, rotation.axis, rotation.angle, 1.0 * turns});
    }
  }
  for (int i = 0; i < shiftCount; ++i) {
    for (NearbyImage image : std::vector(images)) {
      for (const double extra : {-1, 1}) {
        image.extraShifts[i] = extra;
        images.push_back(image);
      }
    }
  }
  std::stable_sort(images.begin(), images.end(), [](const NearbyImage& a, const NearbyImage& b) {
    return SquaredNorm(a.extraShifts) + std::fabs(a.extraTurns) <
           SquaredNorm(b.extraShifts) + std::fabs(b.extraTurns);
  });
  return images;
}

/// Sets the folds, and returns the points that none takes into a cell.
Buffer<Index> SearchImages(const MeshLocator& meshLocator, Span<const Vec3> points, bool isLenient,
                           Span<Rigid> folds) {
  const Revolution body = meshLocator.Boundaries().revolution;
  std::vector<NearbyImage> images =
      meshLocator.Boundaries().IsPeriodic() ? ListNearbyImages(meshLocator) : std::vector<NearbyImage>();
  images.insert(images.begin(), NearbyImage());
  Buffer<Index> remainingBuffer = Tabulate<Index>(
      "list points to fold", points.Count(), GYRE_LAMBDA(Index i) { return i; });
  for (std::size_t k = 0; k < images.size() && Ranks().Any(!remainingBuffer.Empty()); ++k) {
    const NearbyImage image = images[k];
    const Span<const Index> remaining = remainingBuffer.Read();
    const Buffer<Vec3> folded = Tabulate<Vec3>(
        "fold points", remaining.Count(), GYRE_LAMBDA(Index i) {
          const Vec3 point = points[remaining[i]];
          const Rigid turn = body.Exists() ? body.Fold(point, point) : Rigid();
          folds[remaining[i]] = image.Fold(turn(point)) * turn;
          return folds[remaining[i]](point);
        });
    const Buffer<std::uint8_t> answerBuffer = FindInCells(meshLocator, folded.Read(), isLenient);
    const Span<const std::uint8_t> isInside = answerBuffer.Read();
    const auto keepOutside = GYRE_LAMBDA(Index i, Emit<Index> & emit) {
      if (isInside[i] == 0) {
        emit(remaining[i]);
      }
    };
    remainingBuffer = Expand<Index>("list remaining points", remaining.Count(), keepOutside).items;
  }
  return remainingBuffer;
}

} // namespace

Buffer<Rigid> FoldIntoMesh(const MeshLocator& meshLocator, Span<const Vec3> points, bool throughPairs) {
  const Revolution body = meshLocator.Boundaries().revolution;
  Buffer<Rigid> folds = Tabulate<Rigid>(
      "fold points", points.Count(),
      GYRE_LAMBDA(Index i) { return body.Exists() ? body.Fold(points[i], points[i]) : Rigid(); });
  if (throughPairs && meshLocator.Boundaries().IsPeriodic()) {
    SearchImages(meshLocator, points, true, folds.Write());
  }
  if (body.form == Revolution::Form::Wedge) {
    // The fitted axis is off by the points' rounding divided by the wedge's angle, so a rotation may take a
    // point on the axis out of the mesh.
    const Buffer<std::uint8_t> insideBuffer = FindInCells(meshLocator, points, true);
    const Span<const std::uint8_t> isInside = insideBuffer.Read();
    const Span<Rigid> turns = folds.Write();
    ForEach(
        "leave points inside", points.Count(),
        GYRE_LAMBDA(Index i) { turns[i] = isInside[i] != 0 ? Rigid() : turns[i]; });
  }
  return folds;
}

Buffer<std::uint8_t> FindInside(const MeshLocator& meshLocator, Span<const Vec3> points, bool isLenient) {
  if (!meshLocator.Boundaries().Repeats()) {
    return FindInCells(meshLocator, points, isLenient);
  }
  Buffer<Rigid> folds(points.Size());
  const Buffer<Index> outsideBuffer = SearchImages(meshLocator, points, isLenient, folds.Write());
  const Span<const Index> outside = outsideBuffer.Read();
  Buffer<std::uint8_t> result = Tabulate<std::uint8_t>(
      "mark points inside", points.Count(), GYRE_LAMBDA(Index) { return 1; });
  const Span<std::uint8_t> isInside = result.Write();
  ForEach(
      "mark points outside", outside.Count(), GYRE_LAMBDA(Index i) { isInside[outside[i]] = 0; });
  return result;
}

} // namespace gyre::GYRE_BACKEND
