#include "Analysis/FlowRates/FlowRates.h"

#include "Analysis/FlowRates/CrossSections.h"
#include "Toolkit/Walls/FaceRoles.h"
#include "Toolkit/Walls/FaceValues.h"
#include "Toolkit/Walls/SurfaceSums.h"

namespace gyre::GYRE_BACKEND {
namespace {

FaceRoles FindOpenFaces(DeviceMesh& mesh, const FlowRateRequest& request) {
  const DeviceField velocity(request.velocity, mesh, OuterFacesOf(mesh).Near(request.velocity.location),
                             OnSeams::Merge);
  return JudgeFaces(mesh, request.velocity, velocity, FindWallFlow(mesh, velocity, {}).Read(), request.uses,
                    request.searchesBareFaces);
}

/// The rows are the patches, then the openings without a patch, then the surfaces. The points of the outer
/// faces come first.
Buffer<Index> AssignRows(const OuterFacesView& faces, Span<const QuadraturePoint> points,
                         Span<const PatchUse> uses, const FaceRoles& found) {
  const Span<const FaceRole> roles = found.ofFaces.Read();
  const Index firstSurface = uses.Count() + found.openingCount;
  return Tabulate<Index>(
      "assign rows", points.Count(), GYRE_LAMBDA(Index i) {
        const Index item = points[i].item;
        if (i >= faces.points.items.Count()) {
          return firstSurface + item;
        }
        const Index patch = faces.all[item].patch;
        const bool isOpen = !roles.Empty() && roles[item].kind == FaceRole::kOpening;
        if (patch == kNone) {
          return isOpen ? uses.Count() + roles[item].opening : kNone;
        }
        return isOpen || uses[patch] == PatchUse::Take ? patch : kNone;
      });
}

/// At a quadrature point: its area, its volume flux and its mass flux.
Buffer<Vec3> FindFluxes(Span<const QuadraturePoint> points, Span<const double> velocities,
                        Span<const double> scales, Span<const double> densities) {
  const FieldView<3> velocity{velocities.Data(), 3};
  return Tabulate<Vec3>(
      "find fluxes", points.Count(), GYRE_LAMBDA(Index i) {
        const double flux = Dot(velocity[i], points[i].area) * scales[i];
        return Vec3{Norm(points[i].area), flux, flux * densities[i]};
      });
}

void AppendMeans(Span<const Index> rows, Span<const Vec3> fluxes, Span<const double> values,
                 std::size_t width, std::vector<FlowThrough>& flows) {
  for (std::size_t k = 0; k < width; ++k) {
    const auto termOf = GYRE_LAMBDA(Index i) {
      const double value = values[i * width + k];
      return Vec3{value * fluxes[i][0], value * fluxes[i][2], std::fabs(fluxes[i][2])};
    };
    const std::vector<Vec3> sums = SumByGroup<3>("sum means", static_cast<Index>(flows.size()), rows, termOf);
    for (std::size_t row = 0; row < flows.size(); ++row) {
      FlowThrough& flow = flows[row];
      flow.areaMeans.push_back(sums[row][0] / flow.area);
      flow.fluxMeans.push_back(std::fabs(flow.mass) > 1e-6 * sums[row][2] ? sums[row][1] / flow.mass
                                                                          : kNotANumber);
    }
  }
}

std::vector<FlowThrough> SumFluxes(Index rowCount, Span<const Index> rows, Span<const QuadraturePoint> points,
                                   Span<const Vec3> fluxes) {
  const auto termOf = GYRE_LAMBDA(Index i) {
    return Vec<6>{
        {fluxes[i][0], fluxes[i][1], fluxes[i][2], points[i].area[0], points[i].area[1], points[i].area[2]}};
  };
  std::vector<FlowThrough> flows;
  for (const Vec<6>& sum : SumByGroup<6>("sum fluxes", rowCount, rows, termOf)) {
    flows.push_back({sum[0], sum[1], sum[2], {sum[3] / sum[0], sum[4] / sum[0], sum[5] / sum[0]}, {}, {}});
  }
  return flows;
}

FlowRates ComputeRates(DeviceMesh& mesh, const FlowRateRequest& request) {
  const OuterFacesView faces = OuterFacesOf(mesh).Read();
  const FaceRoles roles = FindOpenFaces(mesh, request);
  const Buffer<QuadraturePoint> sections = CutCells(mesh, request.cutters);
  const Buffer<QuadraturePoint> points = Concatenate(faces.points.items, sections.Read());
  const Buffer<Index> rows = AssignRows(faces, points.Read(), Upload(request.uses).Read(), roles);
  const PointSampler sample = [&](const FieldInput& input) {
    if (request.cutters.empty()) {
      return ValuesOnFaces(mesh, input);
    }
    const DeviceField field(input, mesh, OnSeams::MergeCoincident);
    const Buffer<double> onFaces = ValuesOnFaces(mesh, field);
    return Concatenate(onFaces.Read(), ValuesInCells(mesh, field, sections.Read()).Read());
  };
  const Buffer<double> densities = EvaluateProperty(mesh, request.density, points.Read(), sample);
  const Buffer<double> scales = EvaluateProperty(mesh, request.velocityScale, points.Read(), sample);
  const Buffer<Vec3> fluxes =
      FindFluxes(points.Read(), sample(request.velocity).Read(), scales.Read(), densities.Read());
  const auto patchCount = static_cast<Index>(request.uses.size());
  std::vector<FlowThrough> flows = SumFluxes(patchCount + roles.openingCount + request.surfaceCount,
                                             rows.Read(), points.Read(), fluxes.Read());
  for (const FieldInput& array : request.arrays) {
    AppendMeans(rows.Read(), fluxes.Read(), sample(array).Read(), array.values.Width(), flows);
  }
  const auto openings = flows.begin() + patchCount;
  const auto surfaces = openings + roles.openingCount;
  std::stable_sort(openings, surfaces, [](const FlowThrough& a, const FlowThrough& b) {
    return std::isnan(b.volume) ? !std::isnan(a.volume) : a.volume < b.volume;
  });
  return {{flows.begin(), openings}, {openings, surfaces}, {surfaces, flows.end()}};
}

} // namespace
} // namespace gyre::GYRE_BACKEND

template <>
gyre::FlowRates gyre::ComputeFlowRatesOn<gyre::GYRE_BACKEND::kThisDevice>(Mesh& mesh,
                                                                          const FlowRateRequest& request) {
  return GYRE_BACKEND::ComputeRates(GYRE_BACKEND::DeviceMesh::From(mesh), request);
}
