#include "Analysis/VolumeFractions/VolumeFractions.h"

#include "Analysis/VolumeFractions/CellMaterials.h"
#include "Analysis/VolumeFractions/MomentSums.h"
#include "Core/Exec/Memory/DeviceResult.h"
#include "Mesh/Cells/Geometry.h"
#include "Mesh/DeviceMesh.h"

namespace gyre::GYRE_BACKEND {
namespace {

struct ZExtent {
  Box bounds;
  /// The minimum extent in z of any cell.
  double thinnest = kInfinity;

  GYRE_HOST_FN ZExtent& operator+=(const ZExtent& other) {
    bounds += other.bounds;
    thinnest = Min(thinnest, other.thinnest);
    return *this;
  }
};

/// Throws Error for a 2D shape, unless every cell spans the mesh in z.
MeshExtent MeshExtentOf(const MeshView& mesh, const ShapeList& shapes) {
  const auto planar = std::find_if(shapes.statements.begin(), shapes.statements.end(),
                                   [](const ShapeStatement& shape) { return shape.isPlanar; });
  const bool hasPlanar = planar != shapes.statements.end();
  if (!hasPlanar && mesh.dimension == 3) {
    return {};
  }
  const auto extentOf = GYRE_LAMBDA(Index c) {
    const Cell cell = mesh.CellAt(c);
    const Box box = mesh.IsMesh(c) ? BoundsOf(mesh, cell, cell.CornerCount()) : Box();
    return IsFinite(box.high - box.low) ? ZExtent{box, box.high[2] - box.low[2]} : ZExtent();
  };
  const ZExtent all = Ranks().AllReduce(
      Reduce("measure the mesh's height", mesh.cellCount, ZExtent(), extentOf, Plus()), Plus());
  const Vec3 sides = all.bounds.high - all.bounds.low;
  if (hasPlanar && sides[2] - all.thinnest > 1e-3 * sides[2] + 1e-6 * Min(sides[0], sides[1])) {
    throw Error(shapes.At(planar->line) +
                "this shape has 2D points, but the mesh is neither flat in z nor one cell " +
                "thick in z. Give each point three coordinates, and use sphere or cylinder for circle.");
  }
  MeshExtent place;
  for (int axis = 0; axis < 3; ++axis) {
    place.low[axis] = all.bounds.low[axis];
    place.high[axis] = all.bounds.high[axis];
    place.flatAxis = sides[axis] <= kRounding * MaxAbs(sides) ? axis : place.flatAxis;
  }
  return place;
}

/// Calls set(row, get(c)) for each of the input's cells. Going by rows keeps the stores in order.
template <class T, class Get, class Set>
void WriteCells(const char* label, const DeviceMesh& mesh, RowMap ownCell, const CellMaterials& cellMaterials,
                const Get& get, const Set& set) {
  const Span<const Index> contents = cellMaterials.contents;
  const Span<const CellMeasure> measures = cellMaterials.measures.stored;
  const bool readsMeasures = std::is_same_v<T, MaterialFraction> && !measures.Empty();
  ForEach(
      label, mesh.InputCount(Location::Cells), GYRE_LAMBDA(Index row) {
        ownCell.Prefetch(contents.Data(), sizeof(Index), row);
        if (readsMeasures) {
          ownCell.Prefetch(measures.Data(), sizeof(CellMeasure), row);
        }
        set(row, get(ownCell(row)));
      });
  const RowMap inputCell = mesh.InputRows(Location::Cells);
  mesh.CopiesAt(Location::Cells)
      .Apply<T>(
          get, GYRE_LAMBDA(Index c, const T& value) {
            if (cellMaterials.FirstPartOf(c) == c) {
              set(inputCell(c), value);
            }
          });
}

void DeliverCounts(const DeviceMesh& mesh, RowMap ownCell, const CellMaterials& cellMaterials,
                   const ShapeList& shapes, FractionResult& result) {
  using Labels = Tuple<Index, 2>;
  DeviceResult countResult(mesh.InputCount(Location::Cells), 1, ScalarType::Int32);
  DeviceResult dominantResult(mesh.InputCount(Location::Cells), 1, ScalarType::Int32);
  const Span<Index> counts = countResult.Write<Index>();
  const Span<Index> dominants = dominantResult.Write<Index>();
  const Buffer<Index> idBuffer = Upload(shapes.materials);
  const Span<const Index> ids = idBuffer.Read();
  const auto get = GYRE_LAMBDA(Index c) {
    return cellMaterials.Count(c);
  };
  const auto set = GYRE_LAMBDA(Index c, const Labels& labels) {
    counts[c] = labels[0];
    dominants[c] = labels[1] == kNone ? 0 : ids[labels[1]];
  };
  WriteCells<Labels>("count materials", mesh, ownCell, cellMaterials, get, set);
  result.materialCounts = countResult.Deliver();
  result.dominantMaterials = dominantResult.Deliver();
}

void DeliverMaterial(const DeviceMesh& mesh, RowMap ownCell, const CellMaterials& cellMaterials,
                     Index material, const FractionOptions& options, FractionResult& result) {
  const Index rows = mesh.InputCount(Location::Cells);
  DeviceResult fractionResult(rows, 1, options.resultType);
  DeviceResult centroidResult =
      options.computesCentroids ? DeviceResult(rows, 3, options.resultType) : DeviceResult();
  const RealRows fractions = fractionResult.Reals();
  const RealRows centroids = centroidResult.Reals();
  const bool wantsCentroids = options.computesCentroids;
  const auto get = GYRE_LAMBDA(Index c) {
    return cellMaterials.Of(c, material, wantsCentroids);
  };
  const auto set = GYRE_LAMBDA(Index c, const MaterialFraction& portion) {
    fractions.Set(c, 0, portion.fraction);
    for (int axis = 0; axis < 3 && centroids; ++axis) {
      centroids.Set(c, axis, portion.centroid[axis]);
    }
  };
  WriteCells<MaterialFraction>("write a material", mesh, ownCell, cellMaterials, get, set);
  result.fractions.push_back(fractionResult.DeliverField());
  result.centroids.push_back(centroidResult.Deliver());
}

FractionResult Compute(DeviceMesh& deviceMesh, const ShapeList& shapes,
                       const std::vector<PolygonSoup>& surfaces, const FractionOptions& options) {
  const MeshView mesh = deviceMesh.UnlinkedView();
  const auto materialCount = static_cast<Index>(shapes.materials.size());
  RequireHostMemory(SizeOf(options.resultType) * (options.computesCentroids ? 4 : 1) * materialCount *
                    mesh.cellCount);
  const PackedScene packed = PackScene(shapes, surfaces, MeshExtentOf(mesh, shapes));
  const Scene scene(packed);
  const CellMeasuresView measures = deviceMesh.Derived<CellMeasures>().Read();
  const Classification cells = Classify(mesh, measures, scene.Read());

  FractionResult result;
  result.warnings = packed.warnings;
  Buffer<Word> words = Buffer<Word>::Zeros(cells.mixed.Size() * materialCount * MomentSums::kWordsPerEntry);
  MixedFractions mixedFractions{cells.mixed.Read(), {words.Write(), materialCount}, {}};
  if (options.samplesPerCell > 0) {
    IntegrateBySampling(mesh, scene.Read(), cells, options.samplesPerCell, options.seed, mixedFractions.sums);
    result.testedSamples = Ranks().Sum(1.0 * cells.mixed.Count() * options.samplesPerCell);
  } else if (const auto inexact =
                 Ranks().Sum<std::int64_t>(IntegrateExactly(mesh, scene.Read(), cells, mixedFractions.sums));
             inexact > 0) {
    result.warnings.push_back(
        Text("In ", inexact, " cells, more boundaries nearly coincide than can be clipped, so ",
             "the fractions there are approximate. Remove repeated shapes, or use Sampling."));
  }
  const Buffer<MixedFractions::Summary> summaries = Tabulate<MixedFractions::Summary>(
      "sum mixed cells", cells.mixed.Count(), GYRE_LAMBDA(Index i) { return mixedFractions.Summarise(i); });
  mixedFractions.summaries = summaries.Read();
  const CellMaterials cellMaterials{mesh, measures, cells.contents.Read(), mixedFractions,
                                    deviceMesh.HighOrder().Read()};
  const Buffer<Index> ownCells = InverseOf(deviceMesh.InputOrder(Location::Cells));
  const RowMap ownCell{deviceMesh.HighOrder().Exist() ? cellMaterials.highOrder.firstParts : ownCells.Read()};
  DeliverCounts(deviceMesh, ownCell, cellMaterials, shapes, result);
  for (Index material = 0; material < materialCount; ++material) {
    DeliverMaterial(deviceMesh, ownCell, cellMaterials, material, options, result);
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
