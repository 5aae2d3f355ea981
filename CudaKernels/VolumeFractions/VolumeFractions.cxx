#include "VolumeFractions/VolumeFractions.h"

#include "Exec/DeviceResult.h"
#include "Mesh/DeviceMesh.h"
#include "Mesh/Walk.h"
#include "VolumeFractions/Tally.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// A smaller share of a cell is what rounding leaves where a boundary touches it.
constexpr double kSmallestShare = 4e-15;

struct Heights {
  Box bounds;
  /// The least height in z of any cell.
  double thinnest = kInfinity;

  GYRE_HOST_FN Heights& operator+=(const Heights& other) {
    bounds += other.bounds;
    thinnest = Min(thinnest, other.thinnest);
    return *this;
  }
};

/// Throws Error for a 2D shape, unless every cell spans the mesh in z.
MeshPlace PlaceOf(const MeshView& mesh, const ShapeList& shapes) {
  const auto planar = std::find_if(shapes.statements.begin(), shapes.statements.end(),
                                   [](const ShapeStatement& shape) { return shape.isPlanar; });
  const bool hasPlanar = planar != shapes.statements.end();
  if (!hasPlanar && mesh.dimension == 3) {
    return {};
  }
  const auto heightsOf = GYRE_LAMBDA(Index c) {
    const Cell cell = mesh.CellAt(c);
    const Box box = mesh.IsMesh(c) ? BoundsOf(mesh, cell, cell.CornerCount()) : Box();
    return IsFinite(box.high - box.low) ? Heights{box, box.high[2] - box.low[2]} : Heights();
  };
  const Heights all = Ranks().AllReduce(
      Reduce("measure the mesh's height", mesh.cellCount, Heights(), heightsOf, Plus()), Plus());
  const Vec3 sides = all.bounds.high - all.bounds.low;
  if (hasPlanar && sides[2] - all.thinnest > 1e-3 * sides[2] + 1e-6 * Min(sides[0], sides[1])) {
    throw Error(shapes.At(planar->line) +
                "this shape has 2D points, but the mesh is neither flat in z nor one cell " +
                "thick in z. Give each point three coordinates, and use sphere or cylinder for circle.");
  }
  MeshPlace place;
  for (int axis = 0; axis < 3; ++axis) {
    place.low[axis] = all.bounds.low[axis];
    place.high[axis] = all.bounds.high[axis];
    place.flatAxis = sides[axis] <= kRounding * MaxAbs(sides) ? axis : place.flatAxis;
  }
  return place;
}

/// Turns the tallies into fractions that lie in [0, 1] and sum to 1.
struct Shares {
  struct Summary {
    /// Of the materials that count. It is negative in an inverted cell.
    double total;
    Index count;
    Index dominant;
  };

  Span<const MixedCell> mixed;
  Tally tally;
  Span<const Summary> summaries;

  GYRE_FN static bool Counts(double size, double total) {
    return (total < 0 ? -size : size) > kSmallestShare;
  }

  /// Two halves within the coordinates' rounding are equal: such a plane runs through the cell's nodes.
  GYRE_FN bool IsHalved(Index i, const Summary& summary, double size) const {
    const double rounding = 2 * kRounding * (1 + MaxAbs(mixed[i].origin) / mixed[i].extent);
    return summary.count == 2 && std::fabs(size / summary.total - 0.5) < rounding;
  }

  GYRE_FN Summary Summarise(Index i) const {
    double signedTotal = 0;
    for (Index m = 0; m < tally.materialCount; ++m) {
      signedTotal += tally.Get(i, m).size;
    }
    Summary summary{0, 0, 0};
    Index first = 0;
    double largest = 0;
    for (Index m = 0; m < tally.materialCount; ++m) {
      if (const double size = tally.Get(i, m).size; Counts(size, signedTotal)) {
        summary.total += size;
        first = summary.count++ == 0 ? m : first;
        summary.dominant = std::fabs(size) > largest ? m : summary.dominant;
        largest = Max(largest, std::fabs(size));
      }
    }
    summary.dominant = IsHalved(i, summary, tally.Get(i, first).size) ? first : summary.dominant;
    return summary;
  }

  GYRE_FN double FractionOf(Index i, Index material) const {
    const Summary summary = summaries[i];
    const double size = tally.Get(i, material).size;
    return Counts(size, summary.total) ? (IsHalved(i, summary, size) ? 0.5 : size / summary.total) : 0;
  }

  /// That of a trace is mostly rounding, and is kept near its cell.
  GYRE_FN Vec3 CentroidOf(Index i, Index material) const {
    const Vec3 offset = tally.Get(i, material).Centroid();
    return mixed[i].origin + offset * (mixed[i].extent / Max(1.0, MaxAbs(offset)));
  }
};

/// Calls set(row, get(c)) for each of the input's cells. Going by rows keeps the stores in order; get() reads
/// the contents, and the measures where there are any.
template <class T, class Get, class Set>
void WriteCells(const char* label, const DeviceMesh& mesh, RowMap ownCell, Span<const Index> contents,
                Span<const CellMeasure> measures, const Get& get, const Set& set) {
  ForEach(
      label, mesh.UnlinkedView().cellCount, GYRE_LAMBDA(Index row) {
        ownCell.Prefetch(contents.Data(), sizeof(Index), row);
        if (!measures.Empty()) {
          ownCell.Prefetch(measures.Data(), sizeof(CellMeasure), row);
        }
        set(row, get(ownCell(row)));
      });
  const RowMap inputCell = mesh.InputRows(Location::Cells);
  mesh.CopiesAt(Location::Cells)
      .Apply<T>(
          get, GYRE_LAMBDA(Index c, const T& value) { set(inputCell(c), value); });
}

void DeliverCounts(const DeviceMesh& mesh, RowMap ownCell, Span<const Index> contents, const Shares& shares,
                   const ShapeList& shapes, FractionResult& result) {
  using Labels = Tuple<Index, 2>;
  DeviceResult countResult(contents.Size(), 1, ScalarType::Int32);
  DeviceResult dominantResult(contents.Size(), 1, ScalarType::Int32);
  const Span<Index> counts = countResult.Write<Index>();
  const Span<Index> dominants = dominantResult.Write<Index>();
  const Buffer<Index> idBuffer = Upload(shapes.materials);
  const Span<const Index> ids = idBuffer.Read();
  const auto get = GYRE_LAMBDA(Index c) {
    if (contents[c] > content::kFirstMixed) {
      return contents[c] >= 0 ? Labels{{1, ids[contents[c]]}} : Labels{};
    }
    const Shares::Summary summary = shares.summaries[content::Mixed(contents[c])];
    return Labels{{summary.count, ids[summary.dominant]}};
  };
  const auto set = GYRE_LAMBDA(Index c, const Labels& labels) {
    counts[c] = labels[0];
    dominants[c] = labels[1];
  };
  WriteCells<Labels>("count materials", mesh, ownCell, contents, {}, get, set);
  result.materialCounts = countResult.Deliver();
  result.dominantMaterials = dominantResult.Deliver();
}

void DeliverMaterial(const DeviceMesh& deviceMesh, RowMap ownCell, CellMeasuresView measures,
                     Span<const Index> contents, const Shares& shares, Index material,
                     const FractionOptions& options, FractionResult& result) {
  const MeshView mesh = deviceMesh.UnlinkedView();
  DeviceResult fractionResult(mesh.cellCount, 1, options.resultType);
  DeviceResult centroidResult =
      options.computesCentroids ? DeviceResult(mesh.cellCount, 3, options.resultType) : DeviceResult();
  const RealRows fractions = fractionResult.Reals();
  const RealRows centroids = centroidResult.Reals();
  const bool wantsCentroids = options.computesCentroids;
  const auto get = GYRE_LAMBDA(Index c) {
    const Index held = contents[c];
    if (held == content::kNotMesh || held == content::kNotFinite) {
      return Vec<4>{} * (held == content::kNotMesh ? 0 : kNotANumber);
    }
    const double fraction =
        held >= 0 ? (held == material ? 1.0 : 0.0) : shares.FractionOf(content::Mixed(held), material);
    Vec3 centroid{};
    if (wantsCentroids) {
      centroid = fraction > 0 && fraction < 1 ? shares.CentroidOf(content::Mixed(held), material)
                                              : measures.Of(mesh, c).centroid;
    }
    return Vec<4>{fraction, centroid[0], centroid[1], centroid[2]};
  };
  const auto set = GYRE_LAMBDA(Index c, const Vec<4>& values) {
    fractions.Set(c, 0, values[0]);
    for (int axis = 0; axis < 3 && centroids; ++axis) {
      centroids.Set(c, axis, values[axis + 1]);
    }
  };
  WriteCells<Vec<4>>("write a material", deviceMesh, ownCell, contents, measures.stored, get, set);
  result.fractions.push_back(fractionResult.Deliver());
  result.centroids.push_back(centroidResult.Deliver());
}

FractionResult Compute(DeviceMesh& deviceMesh, const ShapeList& shapes,
                       const std::vector<PolygonSoup>& surfaces, const FractionOptions& options) {
  const MeshView mesh = deviceMesh.UnlinkedView();
  const auto materialCount = static_cast<Index>(shapes.materials.size());
  RequireHostMemory(SizeOf(options.resultType) * (options.computesCentroids ? 4 : 1) * materialCount *
                    mesh.cellCount);
  const PackedScene packed = PackScene(shapes, surfaces, PlaceOf(mesh, shapes));
  const Scene scene(packed);
  const CellMeasuresView measures = deviceMesh.Derived<CellMeasures>().Read();
  const Classification cells = Classify(mesh, measures, scene.Read());

  FractionResult result;
  result.warnings = packed.warnings;
  Buffer<Word> words = Buffer<Word>::Zeros(cells.mixed.Size() * materialCount * Tally::kWordsPerEntry);
  Shares shares{cells.mixed.Read(), {words.Write(), materialCount}, {}};
  if (options.samplesPerCell > 0) {
    TallySamples(mesh, scene.Read(), cells, options.samplesPerCell, options.seed, shares.tally);
    result.testedSamples = Ranks().Sum(1.0 * cells.mixed.Count() * options.samplesPerCell);
  } else if (const auto inexact =
                 Ranks().Sum<std::int64_t>(TallyExactly(mesh, scene.Read(), cells, shares.tally));
             inexact > 0) {
    result.warnings.push_back(
        Text("In ", inexact, " cells, more boundaries nearly coincide than can be clipped, so ",
             "the fractions there are approximate. Remove repeated shapes, or use Sampling."));
  }
  const Buffer<Shares::Summary> summaries = Tabulate<Shares::Summary>(
      "sum mixed cells", cells.mixed.Count(), GYRE_LAMBDA(Index i) { return shares.Summarise(i); });
  shares.summaries = summaries.Read();
  const Buffer<Index> ownCells = InverseOf(deviceMesh.InputRows(Location::Cells));
  DeliverCounts(deviceMesh, {ownCells.Read()}, cells.contents.Read(), shares, shapes, result);
  for (Index material = 0; material < materialCount; ++material) {
    DeliverMaterial(deviceMesh, {ownCells.Read()}, measures, cells.contents.Read(), shares, material, options,
                    result);
  }
  return result;
}

} // namespace
} // namespace gyre::GYRE_BACKEND

template <>
gyre::FractionResult
gyre::ComputeFractionsOn<gyre::GYRE_BACKEND::kThisDevice>(Mesh& mesh, const ShapeList& shapes,
                                                          const std::vector<PolygonSoup>& surfaces,
                                                          const FractionOptions& options) {
  return GYRE_BACKEND::Compute(GYRE_BACKEND::DeviceMesh::From(mesh), shapes, surfaces, options);
}
