#include "Mesh/Fields/DeviceField.h"

#include "Core/Exec/Memory/FieldCache.h"
#include "Mesh/Boundary/BoundaryValues.h"
#include "Mesh/Boundary/Coupling/ImageSums.h"

namespace gyre::GYRE_BACKEND {
namespace {

template <int N>
void MergeComponents(const DeviceMesh& mesh, OnSeams onSeams, Span<double> values, RowMap slots, int width,
                     int first) {
  const SparseFieldView<N> field{{values.Empty() ? nullptr : values.Data() + first, width}, slots};
  const auto set = GYRE_LAMBDA(Index p, const Vec<N>& mean) {
    for (int i = 0; i < N; ++i) {
      values[static_cast<std::size_t>(slots(p)) * width + first + i] = mean[i];
    }
  };
  const auto get = GYRE_LAMBDA(Index p) {
    return field[p];
  };
  AverageOverSeams<Vec<N>>(mesh.Groups(), get, set);
  if (onSeams == OnSeams::Merge) {
    AverageOverImages<Vec<N>>(mesh.Images(), get, set);
  }
}

/// Corrects the mean on a seam, which has counted a zero for each block that lacks the array.
void LeaveOutMissing(const PointGroups& groups, Span<double> values, RowMap slots, int width,
                     Span<std::uint8_t> carried) {
  const auto set = GYRE_LAMBDA(Index p, double share) {
    for (int i = 0; i < width && share > 0; ++i) {
      values[static_cast<std::size_t>(slots(p)) * width + i] /= share;
    }
    if (!carried.Empty()) {
      carried[slots(p)] = share > 0;
    }
  };
  AverageOverSeams<double>(
      groups, GYRE_LAMBDA(Index p) { return carried.Empty() ? 1.0 : carried[slots(p)]; }, set);
}

/// A cell has no data if a corner is masked, and a point if all cells around it are. Collective.
void SpreadMask(const DeviceMesh& deviceMesh, Location location, Span<const std::uint8_t> valid,
                Span<double> values, RowMap slots, int width) {
  const MeshView mesh = deviceMesh.View();
  const bool onPoints = location == Location::Points;
  const auto countCells = GYRE_LAMBDA(Index p) {
    Vec<2> allAndValid{};
    mesh.ForEachCellAround(p, [&](Index c) { allAndValid += {1, valid.Empty() ? 1.0 : valid[c]}; });
    return allAndValid;
  };
  const auto empty = GYRE_LAMBDA(Index row) {
    for (int i = 0; i < width && (slots.IsIdentity() || slots(row) != 0); ++i) {
      values[static_cast<std::size_t>(slots(row)) * width + i] = kNotANumber;
    }
  };
  if (onPoints) {
    const auto counts = SumAroundPoints<Vec<2>>("count valid cells", deviceMesh.Groups(), countCells);
    const auto countsAt = counts.Read();
    ForEach(
        "mask points", mesh.pointCount, GYRE_LAMBDA(Index p) {
          if (const Vec<2> found = countsAt(p); found[0] > 0 && found[1] == 0) {
            empty(p);
          }
        });
    return;
  }
  ForEach(
      "mask cells", valid.Empty() ? 0 : mesh.cellCount, GYRE_LAMBDA(Index c) {
        const Cell cell = mesh.CellAt(c);
        for (int k = 0; k < cell.CornerCount(); ++k) {
          if (valid[cell[k]] == 0) {
            empty(c);
          }
        }
      });
}

} // namespace

DeviceField::DeviceField(const FieldInput& input, const DeviceMesh& mesh, OnSeams onSeams)
    : location_(input.location), width_(input.values.Width()),
      values_(LoadField(input.values, input.inputRows)), carried_(Upload(input.carried)),
      conditions_(Upload(mesh.HasBoundaryCells() ? input.conditions : std::vector<BoundaryCondition>())),
      validElsewhere_(Upload(input.validElsewhere)) {
  FitTo(mesh, onSeams);
}

DeviceField::DeviceField(const FieldInput& input, const DeviceMesh& mesh, const RowSubset& rows,
                         OnSeams onSeams)
    : location_(input.location), width_(input.values.Width()),
      values_(rows.IsWhole() ? LoadField(input.values, input.inputRows)
                             : DeviceInput<double>(Upload(rows.Pick(input.values)))),
      carried_(Upload(rows.IsWhole() ? input.carried : rows.Pick(input.carried))),
      conditions_(Upload(mesh.HasBoundaryCells() ? input.conditions : std::vector<BoundaryCondition>())),
      validElsewhere_(Upload(input.validElsewhere)), slots_(rows.Slots()) {
  FitTo(mesh, onSeams);
}

DeviceField::DeviceField(Location location, int width, Buffer<double> values, const DeviceMesh& mesh)
    : location_(location), width_(width), values_(std::move(values)) {
  FitTo(mesh, OnSeams::Merge);
}

void DeviceField::FitTo(const DeviceMesh& mesh, OnSeams onSeams) {
  const std::size_t inputRows = RowCount();
  if (slots_.IsIdentity()) {
    Permute(values_, mesh.InputRows(location_), width_);
    Permute(carried_, mesh.InputRows(location_));
  }
  if (Ranks().Any(!validElsewhere_.Empty())) {
    Permute(validElsewhere_, mesh.InputRows(Other(location_)));
    SpreadMask(mesh, location_, validElsewhere_.Read(), values_.Write(), slots_, width_);
  }
  if (location_ == Location::Points && mesh.HighOrder().HasBezierCells()) {
    mesh.HighOrder().EvaluateAtNodes(values_.Write(), width_);
  }
  if (location_ == Location::Cells && !conditions_.Empty()) {
    if (carried_.Empty()) {
      carried_ = Buffer<std::uint8_t>::AllBitsSet(inputRows);
    }
    EvaluateBoundaryConditions(mesh, conditions_.Read(), slots_, width_, values_.Write(), carried_.Write());
  }
  if (location_ == Location::Points && !conditions_.Empty() && width_ == 3 && mesh.Frames().Exist()) {
    MoveWallPoints(mesh, conditions_.Read(), WriteVectors());
  }
  const PointGroups& groups = mesh.Groups();
  if (location_ == Location::Cells || onSeams == OnSeams::Keep ||
      (groups.Count() == 0 && Ranks().Size() == 1 && !(onSeams == OnSeams::Merge && mesh.Images().exist))) {
    return;
  }
  ForEachComponentGroup(width_, [&](auto count, int first) {
    MergeComponents<count>(mesh, onSeams, values_.Write(), slots_, width_, first);
  });
  if (Ranks().Any(!carried_.Empty())) {
    LeaveOutMissing(groups, values_.Write(), slots_, width_, carried_.Write());
  }
}

} // namespace gyre::GYRE_BACKEND
