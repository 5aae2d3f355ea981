#include "Analysis/Gradient/PatchGradients.h"

#include "Mesh/Boundary/BoundaryValues.h"
#include "Toolkit/Derivatives/CellData/FiniteVolume.h"
#include "Toolkit/Walls/WallGradient.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// How a patch gets its gradient.
enum class PatchRule : std::uint8_t { OfCell, AsSolver, AtRest, Corrected };

/// A patch of unknown kind is a wall where all its values are zero.
std::vector<PatchRule> ChooseRules(const DeviceMesh& mesh, const DeviceField& field, GradientMethod method) {
  const std::vector<Index> survey = SurveyPatches(mesh, field);
  const std::vector<BoundaryCondition> conditions = Download(field.Conditions());
  std::vector<PatchRule> rules(survey.size(), PatchRule::OfCell);
  for (std::size_t patch = 0; patch < rules.size(); ++patch) {
    const BoundaryKind kind = mesh.Boundaries().kinds[patch];
    const bool isAtRest = survey[patch] == kHasValues;
    // Such values were derived from the cell's, along the normal.
    const bool isDerived = !conditions.empty() && (conditions[patch] == BoundaryCondition::Neumann ||
                                                   conditions[patch] == BoundaryCondition::Slip);
    if (kind == BoundaryKind::Wall ? survey[patch] != 0 : kind == BoundaryKind::Unknown && isAtRest) {
      rules[patch] = method == GradientMethod::FiniteVolume || isDerived
                         ? PatchRule::AsSolver
                         : (isAtRest ? PatchRule::AtRest : PatchRule::Corrected);
    }
  }
  return rules;
}

template <int N>
GYRE_FN Mat<N> ApplyRule(PatchRule rule, const Mat<N>& nearby, const Sample<N>& cell, const Sample<N>& wall,
                         const Vec3& normal) {
  return GradientOnWall(rule == PatchRule::AtRest ? Mat<N>{} : nearby, cell, wall, normal,
                        rule != PatchRule::AsSolver);
}

template <int N>
void PutInCells(const DeviceMesh& deviceMesh, CellSamples<N> samples, Span<const std::uint8_t> carried,
                Span<const PatchRule> rules, GradientRows<N> out) {
  const BlockLabelsView labels = deviceMesh.Labels();
  const auto put = GYRE_LAMBDA(Index c, const Sample<N>& covered) {
    const PatchRule rule = rules[labels.Of(c).patch];
    if (rule != PatchRule::OfCell && (carried.Empty() || carried[c] != 0)) {
      const FaceGeometry face =
          GeometryOfBoundaryCell(samples.mesh, samples.mesh.CellAt(c), covered.position);
      out.Set(c, ApplyRule(rule, out.Get(c), covered, {face.centroid, samples.field[c]}, face.area));
    }
  };
  deviceMesh.BoundaryCells().Apply<Sample<N>>(
      GYRE_LAMBDA(Index c) { return samples.OfCell(c); }, put);
}

/// A patch's point gets the mean over the wall faces around it.
template <int N>
void PutAtPoints(const DeviceMesh& deviceMesh, CellSamples<N> samples, Span<const std::uint8_t> carried,
                 Span<const PatchRule> rules, GradientRows<N> out) {
  const MeshView mesh = samples.mesh;
  const BlockLabelsView labels = deviceMesh.Labels();
  const Span<const Index> covers = deviceMesh.BoundaryCells().targets.Read();
  Buffer<std::uint8_t> markBuffer = Buffer<std::uint8_t>::Zeros(mesh.pointCount);
  const Span<std::uint8_t> isOnWall = markBuffer.Write();
  ForEach(
      "mark wall points", covers.Count(), GYRE_LAMBDA(Index i) {
        const Cell cell = mesh.CellAt(covers[i]);
        for (int k = 0; rules[labels.Of(covers[i]).patch] != PatchRule::OfCell && k < cell.size; ++k) {
          AtomicStore<std::uint8_t>(isOnWall[cell[k]], 1);
        }
      });
  const Buffer<SampleBehind<N>> behind = FetchBehindContacts(deviceMesh, samples, carried, true);
  samples.behindContacts = behind.Read();
  const auto wallsAround = GYRE_LAMBDA(Index p) {
    GradientSum<N> sum{};
    for (const Index i : samples.contacts.BoundariesAt(p)) {
      const Contact& contact = samples.contacts.all[i];
      const SampleBehind<N> wall = samples.BehindContact(i);
      if (wall.kind == Behind::Wall && rules[contact.patch] != PatchRule::OfCell) {
        const Cell cell = samples.mesh.CellAt(contact.cell);
        const Vec3 area = GeometryOfFace(samples.mesh, cell, contact.face, FaceOf(cell, contact.face)).area;
        sum += GradientSum<N>::OfCell(ApplyRule(rules[contact.patch], out.Get(p),
                                                samples.OfCell(contact.cell), wall.sample, Normalized(area)),
                                      Norm(area));
      }
    }
    return sum;
  };
  const auto sums = SumAroundPoints<GradientSum<N>>("wall gradients on seams", deviceMesh, wallsAround);
  deviceMesh.CopiesAt(Location::Points)
      .Apply<GradientSum<N>>(
          sums.Read(), GYRE_LAMBDA(Index p, const GradientSum<N>& sum) {
            if (isOnWall[p] != 0 && sum.weight > 0) {
              out.Set(p, sum.Mean());
            }
          });
}

template <int N>
void PutComponents(DeviceMesh& mesh, const DeviceField& field, int first, const GradientScheme& scheme,
                   Span<const PatchRule> rules, RealRows gradients) {
  const CellSamples<N> samples{mesh.View(),
                               field.Components<N>(first),
                               scheme.method == GradientMethod::FiniteVolume
                                   ? mesh.Derived<FiniteVolumes>().Read()
                                   : mesh.Derived<CellMeasures>().Read(),
                               {},
                               mesh.FaceContacts().Read(),
                               {}};
  (scheme.resultLocation == Location::Cells
       ? PutInCells<N>
       : PutAtPoints<N>)(mesh, samples, field.Carried(), rules,
                         {gradients ? gradients.From(3 * first) : gradients});
}

} // namespace

void PutWallGradients(DeviceMesh& mesh, const DeviceField& field, const GradientScheme& scheme,
                      RealRows gradients) {
  if (field.Where() == Location::Points || !scheme.useBoundaryValues || !mesh.HasBoundaryCells()) {
    return;
  }
  const std::vector<PatchRule> rules = ChooseRules(mesh, field, scheme.method);
  if (std::all_of(rules.begin(), rules.end(), [](PatchRule rule) { return rule == PatchRule::OfCell; })) {
    return;
  }
  const Buffer<PatchRule> ruleBuffer = Upload(rules);
  ForEachComponentGroup(field.Width(), [&](auto width, int first) {
    PutComponents<width>(mesh, field, first, scheme, ruleBuffer.Read(), gradients);
  });
}

} // namespace gyre::GYRE_BACKEND
