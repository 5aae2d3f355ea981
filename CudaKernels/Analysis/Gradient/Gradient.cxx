#include "Analysis/Gradient/Gradient.h"

#include "Analysis/Gradient/PatchGradients.h"
#include "Mesh/Topology/StandIns.h"
#include "Toolkit/Derivatives/Differentiate.h"
#include "Toolkit/Derivatives/TopQ.h"
#include "Toolkit/Holes/Holes.h"

namespace gyre::GYRE_BACKEND {
namespace {

void Derive(GradientRows<3> gradients, Index rows, double topQ, PerQuantity<DeviceResult>& results) {
  const RealRows divergence = results.Of(Quantity::Divergence).Reals();
  const RealRows vorticity = results.Of(Quantity::Vorticity).Reals();
  const RealRows q = results.Of(Quantity::QCriterion).Reals();
  const RealRows lambda2 = results.Of(Quantity::Lambda2).Reals();
  const RealRows strength = results.Of(Quantity::SwirlingStrength).Reals();
  const RealRows helicity = results.Of(Quantity::EigenHelicity).Reals();
  const RealRows liutex = results.Of(Quantity::Liutex).Reals();
  const RealRows omega = results.Of(Quantity::Omega).Reals();
  ForEach(
      "derive quantities", rows, GYRE_LAMBDA(Index row) {
        const Mat3 j = gradients.Get(row);
        const Vec3 curl = Vorticity(j);
        if (divergence) {
          divergence.Set(row, 0, Trace(j));
        }
        if (vorticity) {
          GradientRows<1>{vorticity}.Set(row, {curl});
        }
        if (q) {
          q.Set(row, 0, QCriterion(j));
        }
        if (lambda2) {
          lambda2.Set(row, 0, Lambda2(j));
        }
        if (omega) {
          omega.Set(row, 0, Omega(j, topQ));
        }
        if (strength || helicity || liutex) {
          const Swirl swirl = SwirlOf(j);
          if (strength) {
            strength.Set(row, 0, swirl.strength);
          }
          if (liutex) {
            GradientRows<1>{liutex}.Set(row, {Liutex(j, swirl)});
          }
          if (helicity) {
            helicity.Set(row, 0, swirl.strength == 0 ? 0 : Dot(curl, SwirlPlaneNormal(j, swirl)));
          }
        }
      });
}

void DifferentiateWithStandIns(DeviceMesh& mesh, DeviceField& field, const GradientScheme& scheme,
                               RealRows out) {
  const Holes holes(mesh, field);
  Differentiate(mesh, field, scheme, out);
  PutWallGradients(mesh, field, scheme, out);
  holes.MendGradients(field, scheme.resultLocation, out);
  if (scheme.resultLocation == field.Where()) {
    holes.Blank(out, 3 * field.Width());
  }
  CopyGradients(StandInsAt(mesh, scheme.resultLocation), field.Width(), out);
}

/// Fills each of the input's rows. A high-order cell gets the gradient of its first part.
void DifferentiateForInput(DeviceMesh& mesh, DeviceField& field, const GradientScheme& scheme,
                           RealRows rows) {
  if (scheme.resultLocation == Location::Points || !mesh.HighOrder().Exist()) {
    DifferentiateWithStandIns(mesh, field, scheme, rows.Through(mesh.InputRows(scheme.resultLocation)));
    return;
  }
  const int width = 3 * field.Width();
  Buffer<double> partBuffer(static_cast<std::size_t>(width) * mesh.UnlinkedView().cellCount);
  const RealRows ofParts(partBuffer.Write().Data(), ScalarType::Float64, width);
  DifferentiateWithStandIns(mesh, field, scheme, ofParts);
  const Span<const Index> firstParts = mesh.HighOrder().Read().firstParts;
  ForEach(
      "keep first parts", mesh.InputCount(Location::Cells), GYRE_LAMBDA(Index row) {
        for (int column = 0; column < width; ++column) {
          rows.Set(row, column, ofParts.Get(firstParts[row], column));
        }
      });
}

GradientResult Compute(DeviceMesh& mesh, const FieldInput& input, const GradientOptions& options) {
  const Index rows = mesh.InputCount(options.scheme.resultLocation);
  const int width = 3 * input.values.Width();
  PerQuantity<DeviceResult> results;
  for (int i = 0; i < kQuantityCount; ++i) {
    const auto quantity = static_cast<Quantity>(i);
    if (options.wanted[i]) {
      const bool isVector = quantity == Quantity::Vorticity || quantity == Quantity::Liutex;
      const int columns = quantity == Quantity::Gradient ? width : (isVector ? 3 : 1);
      results[i] = DeviceResult(rows, columns, options.resultType);
    }
  }
  const bool keepsGradient = options.wanted.Of(Quantity::Gradient);
  Buffer<char> scratch(keepsGradient ? 0 : SizeOf(options.resultType) * width * rows);
  const RealRows gradients = keepsGradient ? results.Of(Quantity::Gradient).Reals()
                                           : RealRows(scratch.Write().Data(), options.resultType, width);

  if (kOnGpu && options.scheme.resultLocation == Location::Points) {
    mesh.View(); // The GPU links points to cells while the host reads the field.
  }
  GradientResult result;
  {
    DeviceField field(input, mesh);
    DifferentiateForInput(mesh, field, options.scheme, gradients);
  }
  if (std::count(options.wanted.begin() + 1, options.wanted.end(), true) > 0) {
    const GradientRows<3> ofVelocity{gradients};
    const auto gradientAt = GYRE_LAMBDA(Index row) {
      return ofVelocity.Get(row);
    };
    Derive(ofVelocity, rows, options.wanted.Of(Quantity::Omega) ? FindTopQ(rows, gradientAt) : 0, results);
  }
  for (int i = 0; i < kQuantityCount; ++i) {
    result.arrays[i] = results[i].DeliverField();
  }
  return result;
}

} // namespace
} // namespace gyre::GYRE_BACKEND

template <>
gyre::GradientResult
gyre::ComputeGradientOn<gyre::GYRE_BACKEND::kThisDevice>(Mesh& mesh, const FieldInput& field,
                                                         const GradientOptions& options) {
  return GYRE_BACKEND::Compute(GYRE_BACKEND::DeviceMesh::From(mesh), field, options);
}
