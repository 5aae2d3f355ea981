#include "Analysis/Cleaning/Cleaning.h"

#include "Analysis/Cleaning/Outliers.h"
#include "Analysis/Cleaning/Smoothing.h"
#include "Core/Exec/Memory/DeviceResult.h"
#include "Core/Math/Hash.h"
#include "Mesh/Fields/DeviceField.h"
#include "Mesh/Topology/StandIns.h"
#include "Toolkit/Holes/Inpainting.h"
#include "Toolkit/Holes/SmallHoles.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// Noise is known to be no body, so a larger region of it is filled, such as a core that lost its seeding.
constexpr int kReachOfNoise = 32;
/// Far below any measurement's noise.
constexpr double kInpaintingTolerance = 1e-5;

/// 1 for the nodes that get a new vector. Collective.
Buffer<std::uint8_t> ChooseReplaced(const NodeGraph& nodeGraph, Span<const Verdict> verdicts,
                                    bool fillsHoles) {
  const NodeGraphView graph = nodeGraph.Read();
  const Index count = nodeGraph.layout.Size();
  const Buffer<std::uint8_t> isMissing = Tabulate<std::uint8_t>(
      "mark holes", count, GYRE_LAMBDA(Index i) { return graph.Has(i) && verdicts[i] == Verdict::Missing; });
  const Buffer<std::uint8_t> smallBuffer = MarkSmallHoles(nodeGraph, isMissing.Read());
  const Span<const std::uint8_t> isSmall = smallBuffer.Read();
  const Buffer<std::uint8_t> isVoid = Tabulate<std::uint8_t>(
      "mark noise", count, GYRE_LAMBDA(Index i) { return isSmall[i] != 0 || verdicts[i] == Verdict::Noise; });
  const Buffer<std::uint8_t> enclosedBuffer = MarkSmallHoles(nodeGraph, isVoid.Read(), kReachOfNoise, true);
  const Span<const std::uint8_t> isEnclosed = enclosedBuffer.Read();
  const Buffer<std::uint8_t> speckBuffer = MarkSmallHoles(nodeGraph, isVoid.Read());
  const Span<const std::uint8_t> isSpeck = speckBuffer.Read();
  return Tabulate<std::uint8_t>(
      "choose replaced vectors", count, GYRE_LAMBDA(Index i) {
        return verdicts[i] == Verdict::Outlier ||
               (verdicts[i] == Verdict::Noise && isEnclosed[i] + isSpeck[i] > 0) ||
               (fillsHoles && isSmall[i] != 0);
      });
}

/// 1 or -1. It follows from the position, which no partition or numbering changes.
GYRE_FN double ProbeAt(const Vec3& position, double scale) {
  std::uint64_t hash = 0;
  for (int k = 0; k < 3; ++k) {
    // The odd shift keeps round numbers away from the steps, where round-off would decide.
    hash = Scramble(hash + static_cast<std::int64_t>(std::floor(position[k] / scale + 0.3719)));
  }
  return (hash & 1) != 0 ? 1 : -1;
}

/// A length far below the spacing of the nodes, and far above the round-off of their positions. Collective.
double FineScaleOf(const NodeGraph& nodeGraph) {
  const NodeGraphView graph = nodeGraph.Read();
  const auto sizeAt = GYRE_LAMBDA(Index i) {
    return graph.Has(i) ? MaxAbs(graph.positions[i]) : 0;
  };
  return 0x1p-26 * Ranks().Max(Reduce("size the mesh", nodeGraph.layout.Owned(), 1e-200, sizeAt, Maximum()));
}

struct CleanedRow {
  Vec3 vector;
  /// A flag, 64 bits wide so that the struct has no padding.
  std::int64_t isReplaced;
};

/// rowAt(row) gives a row of the mesh. Copies show their originals', except boundary cells with values of
/// their own.
template <class RowAt>
void DeliverCleaned(DeviceMesh& deviceMesh, const DeviceField& field, const RowAt& rowAt,
                    const CleaningOptions& options, CleanedVectors& result) {
  const MeshView mesh = deviceMesh.UnlinkedView();
  const Location location = field.Where();
  const Span<const std::uint8_t> carried = field.Carried();
  const Index count = deviceMesh.InputCount(location);
  DeviceResult vectorResult(count, 3, options.resultType);
  DeviceResult replacedResult(count, 1, ScalarType::UInt8);
  DeviceResult validResult(count, 1, ScalarType::UInt8);
  const RealRows vectors = vectorResult.Reals();
  const Span<std::uint8_t> isReplaced = replacedResult.Write<std::uint8_t>();
  const Span<std::uint8_t> isValid = validResult.Write<std::uint8_t>();
  const RowMap inputRow = deviceMesh.InputRows(location);
  const auto set = GYRE_LAMBDA(Index row, const CleanedRow& cleaned) {
    for (int k = 0; k < 3; ++k) {
      vectors.Set(inputRow(row), k, cleaned.vector[k]);
    }
    isReplaced[inputRow(row)] = cleaned.isReplaced != 0;
    isValid[inputRow(row)] = IsFinite(cleaned.vector);
  };
  ForEach(
      "write cleaned vectors", count, GYRE_LAMBDA(Index row) { set(row, rowAt(row)); });
  const auto setCopy = GYRE_LAMBDA(Index row, const CleanedRow& cleaned) {
    if (location == Location::Points || mesh.RoleOf(row) != Role::Boundary ||
        (!carried.Empty() && carried[row] == 0)) {
      set(row, cleaned);
    }
  };
  deviceMesh.CopiesAt(location).Apply<CleanedRow>(rowAt, setCopy);
  StandInsAt(deviceMesh, location).Apply<CleanedRow>(rowAt, set);
  result.vectors = vectorResult.DeliverField();
  result.isReplaced = replacedResult.Deliver();
  result.isValid = validResult.Deliver();
}

CleanedVectors Clean(DeviceMesh& mesh, const FieldInput& input, const CleaningOptions& options) {
  const DeviceField field(input, mesh, OnSeams::MergeCoincident);
  const FieldView<3> given = field.Components<3>();
  const NodeGraph& nodeGraph = NodeGraphOf(mesh, input.location);
  const NodeGraphView graph = nodeGraph.Read();
  const Surroundings& surroundings = SurroundingsOf(mesh, input.location);
  const Vec3 none{kNotANumber, kNotANumber, kNotANumber};
  const Buffer<Vec3> vectorBuffer = surroundings.layout.Tabulate<Vec3>(
      "read vectors", GYRE_LAMBDA(Index i) { return graph.Has(i) ? given[i] : none; });
  const Span<const Vec3> vectors = vectorBuffer.Read();
  const Buffer<Verdict> verdictBuffer = JudgeVectors(surroundings, vectors, options.outlierThreshold);
  const Span<const Verdict> verdicts = verdictBuffer.Read();

  const Index count = nodeGraph.layout.Size();
  const Buffer<std::uint8_t> measuredBuffer = Tabulate<std::uint8_t>(
      "mark good vectors", count, GYRE_LAMBDA(Index i) { return verdicts[i] == Verdict::Good; });
  const Span<const std::uint8_t> isMeasured = measuredBuffer.Read();
  const double scale = FineScaleOf(nodeGraph);
  Buffer<Packet> valueBuffer = Tabulate<Packet>(
      "pack vectors", count, GYRE_LAMBDA(Index i) {
        const Vec3 u = vectors[i];
        return isMeasured[i] != 0 ? Packet{u[0], u[1], u[2], ProbeAt(graph.positions[i], scale)} : Packet{};
      });
  Buffer<std::uint8_t> knownBuffer = Copy(isMeasured);
  Inpaint(nodeGraph, ChooseReplaced(nodeGraph, verdicts, options.fillsHoles).Read(), knownBuffer.Write(),
          valueBuffer.Write(), kInpaintingTolerance);
  const Span<const std::uint8_t> isKnown = knownBuffer.Read();
  const SmoothingReport report = Smooth(nodeGraph, isKnown, isMeasured, options.smoothing, valueBuffer);

  const Span<const Packet> values = valueBuffer.Read();
  const auto rowAt = GYRE_LAMBDA(Index row) {
    const Index node = graph.NodeOf(row);
    if (!graph.Has(node)) {
      return CleanedRow{given[row], 0};
    }
    return isKnown[node] != 0 ? CleanedRow{VectorIn(values[node]), isMeasured[node] == 0}
                              : CleanedRow{none, 0};
  };
  CleanedVectors result{{}, {}, {}, report.radius, report.noise, report.gradientNoise};
  DeliverCleaned(mesh, field, rowAt, options, result);
  return result;
}

} // namespace
} // namespace gyre::GYRE_BACKEND

template <>
gyre::CleanedVectors gyre::CleanVectorsOn<gyre::GYRE_BACKEND::kThisDevice>(Mesh& mesh,
                                                                           const FieldInput& vectors,
                                                                           const CleaningOptions& options) {
  return GYRE_BACKEND::Clean(GYRE_BACKEND::DeviceMesh::From(mesh), vectors, options);
}
