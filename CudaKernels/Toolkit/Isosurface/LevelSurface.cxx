#include "Toolkit/Isosurface/LevelSurface.h"

#include "Mesh/Fields/DeviceField.h"
#include "Mesh/Fields/PointSums.h"
#include "Toolkit/Isosurface/VertexNormals.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// Puts values on the levels that they only miss by rounding, gives all copies of a point the same bits, and
/// appends the foreign nodes' values.
Buffer<double> SettleValues(const DeviceMesh& deviceMesh, const ConformingMesh& conforming,
                            Buffer<double> buffer, Span<const double> levels, LevelRounding rounding) {
  const MeshView mesh = deviceMesh.UnlinkedView();
  const Span<double> values = buffer.Write();
  const bool usesPosition = MaxAbs(rounding.ofPosition) > 0;
  ForEach(
      "snap to levels", levels.Empty() ? 0 : values.Count(), GYRE_LAMBDA(Index p) {
        const double value = values[p];
        const Index next =
            Min(FirstAtOrAfter(levels, value, [](double each) { return each; }), levels.Count() - 1);
        const double level =
            next > 0 && value - levels[next - 1] < levels[next] - value ? levels[next - 1] : levels[next];
        const double slack = rounding.ofLevel * std::fabs(level) +
                             (usesPosition ? Dot(rounding.ofPosition, Abs(mesh.Position(p))) : 0);
        values[p] = std::fabs(value - level) <= slack && slack < kInfinity ? level : value;
      });
  const auto get = GYRE_LAMBDA(Index p) {
    return values[p];
  };
  AverageOverSeams<double>(
      deviceMesh.Groups(), get, GYRE_LAMBDA(Index p, double mean) { values[p] = mean; });
  const Buffer<double> foreign = conforming.foreign.Fetch<double>("read foreign values", get);
  return foreign.Empty() ? std::move(buffer) : Concatenate(buffer.Read(), foreign.Read());
}

/// Gives each point valueOf(vertex), or at a hub the mean of that over its loop.
template <class ValueOf>
HostArray DeliverAtPoints(const char* label, const WeldedLoops& welded, int width, ScalarType type,
                          const ValueOf& valueOf) {
  DeviceResult result(welded.PointCount(), width, type);
  const RealRows out = result.Reals();
  const ListsView<Index> ids = welded.verticesOfLoop.Read();
  const Span<const Index> hubs = welded.loopOfHub.Read();
  const Index vertexCount = welded.vertices.Count();
  ForEach(
      label, welded.PointCount(), GYRE_LAMBDA(Index v) {
        const Span<const Index> sources =
            v < vertexCount ? Span<const Index>(&v, 1) : ids[hubs[v - vertexCount]];
        for (int k = 0; k < width; ++k) {
          const double first = valueOf(sources[0], k);
          double excess = 0;
          for (Index i = 1; i < sources.Count(); ++i) {
            excess += (valueOf(sources[i], k) - first) / sources.Count();
          }
          out.Set(v, k, first + excess);
        }
      });
  return result.Deliver();
}

HostArray DeliverVectors(Span<const Vec3> vectors, ScalarType type) {
  DeviceResult result(vectors.Size(), 3, type);
  const RealRows out = result.Reals();
  ForEach(
      "store normals", vectors.Count(),
      GYRE_LAMBDA(Index v) { ForEachUnrolled<3>(3, [&](int k) { out.Set(v, k, vectors[v][k]); }); });
  return result.Deliver();
}

HostArray DeliverIds(Span<const Index> ids) {
  HostArray result = Run::Current().AllocateResult(ids.Size(), 1, ScalarType::Int32);
  DownloadBytes(result.memory.get(), ids.Data(), ids.Size() * sizeof(Index));
  return result;
}

HostArray DeliverPositions(const WeldedLoops& welded, ScalarType type) {
  const Span<const Vec3> positions = welded.positions.Read();
  return DeliverAtPoints(
      "store points", welded, 3, type, GYRE_LAMBDA(Index v, int k) { return positions[v][k]; });
}

HostArray DeliverNearestPoints(const DeviceMesh& mesh, const ConformingMesh& conforming,
                               const WeldedLoops& welded) {
  const RowMap inputRow = mesh.InputRows(Location::Points);
  const Index rank = Ranks().Rank();
  const auto rowOf = GYRE_LAMBDA(Index p) {
    return Address{rank, inputRow(p)};
  };
  const Buffer<Address> foreignBuffer = conforming.foreign.Fetch<Address>("find foreign rows", rowOf);
  const Span<const Address> foreign = foreignBuffer.Read();
  const Index pointCount = mesh.UnlinkedView().pointCount;
  const Span<const EdgeVertex> vertices = welded.vertices.Read();
  const ListsView<Index> ids = welded.verticesOfLoop.Read();
  const Span<const Index> hubs = welded.loopOfHub.Read();
  DeviceResult result(welded.PointCount(), 2, ScalarType::Int32);
  const Span<Address> out = result.Write<Address>();
  ForEach(
      "find nearest nodes", out.Count(), GYRE_LAMBDA(Index v) {
        const EdgeVertex vertex = vertices[v < vertices.Count() ? v : ids[hubs[v - vertices.Count()]][0]];
        const Index node = vertex.share <= 0.5 ? vertex.edge.above : vertex.edge.below;
        out[v] = node < pointCount ? rowOf(node) : foreign[node - pointCount];
      });
  return result.Deliver();
}

HostArray DeliverSourceCells(RowMap inputRow, Span<const Loop> loops, Span<const Index> loopOfCell) {
  const Index rank = Ranks().Rank();
  DeviceResult result(loopOfCell.Size(), 2, ScalarType::Int32);
  const Span<Address> out = result.Write<Address>();
  ForEach(
      "find source cells", out.Count(), GYRE_LAMBDA(Index c) {
        out[c] = {rank, inputRow(loops[loopOfCell[c]].cell)};
      });
  return result.Deliver();
}

} // namespace

ValueRange RangeOf(Span<const double> values) {
  const auto rangeAt = GYRE_LAMBDA(Index p) {
    return std::isfinite(values[p]) ? ValueRange{values[p], values[p]} : ValueRange();
  };
  return Ranks().AllReduce(Reduce("find the range", values.Count(), ValueRange(), rangeAt, Plus()), Plus());
}

LevelSurface::LevelSurface(DeviceMesh& mesh, Buffer<double> values, std::vector<double> levels,
                           const LevelRounding& rounding, const CutOptions& options)
    : mesh_(mesh), options_(options), conforming_(mesh.DerivedOnAllRanks(MakeConforming)),
      dimension_(options.keepsWholeCells ? std::min(mesh.Dimension(), 2) : mesh.Dimension() - 1) {
  std::sort(levels.begin(), levels.end());
  levels.erase(std::unique(levels.begin(), levels.end()), levels.end());
  levels_ = Upload(levels);
  values = SettleValues(mesh, conforming_, std::move(values), levels_.Read(), rounding);
  // Nodes on a level count as above it, unless none is below. So a slice along either side of the mesh shows
  // that side.
  const double lowest = RangeOf(values.Read()).low;
  std::replace(levels.begin(), levels.end(), lowest, std::nextafter(lowest, kInfinity));
  const ConformingView nodes = conforming_.Read(mesh);
  const LevelField field{values.Read(), levels_.Read()};
  loops_ = TraceLoops(nodes, mesh.InputRows(Location::Cells), field, Upload(levels).Read(),
                      options.keepsWholeCells);
  welded_ = WeldLoops(nodes, mesh.InputRows(Location::Points), field, loops_, dimension_, options);
}

HostArray LevelSurface::Sample(const double* values, int width, ScalarType type) const {
  const FieldView<1> own{values, width};
  // One component follows another.
  Buffer<double> foreignBuffer;
  for (int k = 0; k < width; ++k) {
    const Buffer<double> component = conforming_.foreign.Fetch<double>(
        "read foreign arrays", GYRE_LAMBDA(Index p) { return own.RowAt(p)[k]; });
    foreignBuffer = Concatenate(foreignBuffer.Read(), component.Read());
  }
  const Span<const double> foreign = foreignBuffer.Read();
  const std::size_t foreignCount = foreign.Size() / width;
  const Index pointCount = mesh_.UnlinkedView().pointCount;
  const Span<const EdgeVertex> vertices = welded_.vertices.Read();
  const auto valueOf = GYRE_LAMBDA(Index v, int k) {
    const auto at = [&](Index node) {
      return node < pointCount ? own.RowAt(node)[k] : foreign[k * foreignCount + node - pointCount];
    };
    const EdgeVertex vertex = vertices[v];
    const double start = at(vertex.edge.above);
    return vertex.share == 0 ? start : start + (at(vertex.edge.below) - start) * vertex.share;
  };
  return DeliverAtPoints("interpolate on edges", welded_, width, type, valueOf);
}

HostArray LevelSurface::SampleLevels(ScalarType type) const {
  const Span<const double> levels = levels_.Read();
  const Span<const Loop> loops = loops_.all.Read();
  const ListsView<Index> around = welded_.loopsOfVertex.Read();
  return DeliverAtPoints(
      "store levels", welded_, 1, type,
      GYRE_LAMBDA(Index v, int) { return levels[loops[around[v][0]].level]; });
}

CutSurface LevelSurface::Deliver() const {
  CutSurface surface{dimension_, DeliverPositions(welded_, options_.pointType),
                     DeliverIds(welded_.cells.offsets.Read()), DeliverIds(welded_.cells.items.Read())};
  if (options_.wantsNormals && dimension_ == 2) {
    surface.normals = DeliverVectors(
        FindVertexNormals(conforming_.Read(mesh_), loops_.all.Read(), welded_).Read(), options_.pointType);
  }
  for (const CarriedField& array : options_.carried.fields) {
    const DeviceField field(array.input, mesh_, OnSeams::MergeCoincident);
    surface.carried.fields.push_back(Sample(field.Components<1>().values, field.Width(), array.resultType));
  }
  if (options_.carried.wantsNearestPoints) {
    surface.carried.nearestPoints = DeliverNearestPoints(mesh_, conforming_, welded_);
  }
  if (options_.carried.wantsCells) {
    surface.carried.cells =
        DeliverSourceCells(mesh_.InputRows(Location::Cells), loops_.all.Read(), welded_.loopOfCell.Read());
  }
  return surface;
}

} // namespace gyre::GYRE_BACKEND
