#include "Mesh/Boundary/Coupling/BackedFaces.h"

#include "Mesh/Boundary/Coupling/Mortars.h"

namespace gyre::GYRE_BACKEND {

Buffer<std::uint8_t> MarkBackedFaces(const SkinView& skin, const SkinMatchView& match,
                                     const Neighbourhood& neighbourhood, const std::vector<Patch>& patches,
                                     int dimension) {
  std::vector<BoundaryKind> kindsOnHost(patches.size());
  std::transform(patches.begin(), patches.end(), kindsOnHost.begin(),
                 [](const Patch& patch) { return patch.kind; });
  const Buffer<BoundaryKind> kindBuffer = Upload(kindsOnHost);
  const Span<const BoundaryKind> kinds = kindBuffer.Read();
  const auto isUnknown = GYRE_LAMBDA(Index i) {
    const Index cover = match.Of(i).cover;
    return skin.facets[i].role == Role::Mesh && cover != kNone &&
           kinds[skin.facets[cover].patch] == BoundaryKind::Unknown;
  };
  if (!Ranks().Any(CountIf("look for unknown patches", match.matches.Empty() ? 0 : skin.ownFacetCount,
                           isUnknown) > 0)) {
    return {};
  }
  const Buffer<FaceOpening> openings = Tabulate<FaceOpening>(
      "open unknown patches", skin.ownFacetCount, GYRE_LAMBDA(Index i) {
        return FaceOpening{kNone, isUnknown(i) || match.Of(i).cover == kNone, false};
      });
  const Mortars found =
      FindMortars(ListOpenFaces(skin, match, openings.Read(), neighbourhood, {}, dimension), {});
  const MortarsView mortars = found.Read();
  Buffer<std::uint8_t> marks = Buffer<std::uint8_t>::Zeros(skin.ownFacetCount);
  const Span<std::uint8_t> isBacked = marks.Write();
  ForEach(
      "mark backed faces", found.faces.ownCount,
      GYRE_LAMBDA(Index i) { isBacked[mortars.faces[i].facet] = mortars.CoveredShareOf(i) > 0.5; });
  return marks;
}

} // namespace gyre::GYRE_BACKEND
