#include "Mesh/Cells/HighOrder/HighOrder.h"

#include "Core/Exec/Memory/Transfer.h"
#include "Mesh/Cells/HighOrder/ElementTables.h"

namespace gyre::GYRE_BACKEND {
namespace {

Lists<Index> CopyIdsOfCells(const MeshView& mesh) {
  const auto offsetOf = GYRE_LAMBDA(Index c) {
    return mesh.offsets.Empty() ? c * mesh.uniformSize : mesh.offsets[c];
  };
  return {Tabulate<Index>("keep cell offsets", mesh.listedCellCount + 1, offsetOf), Copy(mesh.connectivity)};
}

/// Before VTK 9.0, a Lagrange hexahedron listed its last two edges the other way round. The XML readers
/// correct that in old files, but legacy files and solvers' own arrays still have it, and the nodes'
/// positions reveal it.
void ReorderLegacyHexahedra(Span<const Vec3> points, Span<const Element> elements,
                            Span<const Index> elementOfCell, Lists<Index>& idsOfCell) {
  const Span<const Index> offsets = idsOfCell.offsets.Read();
  const Span<Index> all = idsOfCell.items.Write();
  ForEach(
      "reorder legacy hexahedra", elementOfCell.Count(), GYRE_LAMBDA(Index c) {
        if (elementOfCell[c] == kNone || elements[elementOfCell[c]].shape != Shape::Hexahedron) {
          return;
        }
        const int* orders = elements[elementOfCell[c]].orders;
        const int length = orders[2] - 1;
        Index* const ids = &all[offsets[c]];
        const int first = 4 * (orders[0] + orders[1]) + 2 * length;
        if (length > 0 &&
            Dot(points[ids[first]] - points[ids[first + length]], points[ids[2]] - points[ids[3]]) < 0) {
          for (int k = first; k < first + length; ++k) {
            Swap(ids[k], ids[k + length]);
          }
        }
      });
}

Buffer<Index> NumberParts(const MeshView& mesh, Span<const Element> elements, Span<const Index> elementOfCell,
                          Buffer<Index>& firstPartBuffer) {
  const auto partsOf = GYRE_LAMBDA(Index c) {
    return c < elementOfCell.Count() && elementOfCell[c] != kNone ? elements[elementOfCell[c]].partCount : 1;
  };
  Index total = 0;
  firstPartBuffer = OffsetsFromCounts("count parts", mesh.cellCount, partsOf, total);
  const Span<const Index> firstParts = firstPartBuffer.Read();
  return Tabulate<Index>(
      "find parents", total, GYRE_LAMBDA(Index c) {
        return static_cast<Index>(&LastAtOrBefore(firstParts, c, [](Index first) { return first; }) -
                                  firstParts.Data());
      });
}

/// Lists the parts in place of the input's cells.
void ReplaceByParts(const HighOrderView& cells, const HighOrderCells::Tables& tables, bool hasPolyhedra,
                    CellStore& store) {
  const MeshView before = store.View();
  const Index added = cells.parents.Count() - before.cellCount;
  const Index listed = before.listedCellCount + added;
  const Span<const Shape> shapesOfParts = tables.shapesOfParts.Read();
  const ListsView<Index> facesOfParts = tables.facesOfParts.Read();
  const auto partOf = GYRE_LAMBDA(Index c, const WholeCell& whole) {
    return whole.element->firstPart + c - cells.firstParts[cells.parents[c]];
  };
  Buffer<Shape> shapes = Tabulate<Shape>(
      "shape parts", listed, GYRE_LAMBDA(Index c) {
        const WholeCell whole = cells.WholeOf(c);
        return whole.element == nullptr ? before.ListedShapeOf(cells.parents[c])
                                        : shapesOfParts[partOf(c, whole)];
      });
  Lists<Index> ids = Expand<Index>(
      "list parts", listed, GYRE_LAMBDA(Index c, Emit<Index> & emit) {
        const WholeCell whole = cells.WholeOf(c);
        for (const Index k :
             whole.element == nullptr ? cells.idsOfCell[cells.parents[c]] : whole.nodesOfPart) {
          emit(whole.element == nullptr ? k : whole.ids[k]);
        }
      });
  const auto facesOf = GYRE_LAMBDA(Index c, Emit<Index> & emit) {
    const WholeCell whole = cells.WholeOf(c);
    if (whole.element == nullptr && before.polyhedronFaces.Empty()) {
      return;
    }
    const Span<const Index> stream =
        whole.element == nullptr ? before.polyhedronFaces[cells.parents[c]] : facesOfParts[partOf(c, whole)];
    for (Index i = 0, nextSize = 1; i < stream.Count(); ++i) {
      emit(i == 0 || i == nextSize || whole.element == nullptr ? stream[i] : whole.ids[stream[i]]);
      nextSize += i == nextSize ? 1 + stream[i] : 0;
    }
  };
  store.polyhedronFaces =
      hasPolyhedra ? Expand<Index>("list faces of parts", listed, facesOf) : Lists<Index>();
  const Span<const Shape> allShapes = shapes.Read();
  const auto isOther = GYRE_LAMBDA(Index c) {
    return allShapes[c] != allShapes[0] || FixedCornerCount(allShapes[c]) == 0;
  };
  MeshView& header = store.header;
  const bool isUniform = CountIf("compare parts", listed, isOther) == 0;
  header.uniformShape = isUniform ? DownloadOne(shapes) : Shape::Empty;
  header.uniformSize = FixedCornerCount(header.uniformShape);
  header.cellCount += added;
  header.listedCellCount += added;
  header.storedCellCount += added;
  store.shapes = isUniform ? Buffer<Shape>() : std::move(shapes);
  store.offsets = isUniform ? Buffer<Index>() : std::move(ids.offsets);
  store.connectivity = std::move(ids.items);
  Permute(store.roles, {cells.parents});
  const Span<GridBlock> grids = store.grids.Write();
  ForEach(
      "renumber grids", grids.Count(), GYRE_LAMBDA(Index g) { grids[g].firstCell += added; });
  store.reach = SurveyCells(store.View());
}

/// For each point, the lowest Bezier cell that uses it, or kMaxIndex where none does. Empty without Bezier
/// cells.
Buffer<Index> ChooseOwners(const HighOrderView& cells, Index pointCount) {
  const auto isBezier = GYRE_LAMBDA(Index e) {
    return cells.basis.elements[e].isBezier;
  };
  if (CountIf("look for Bezier cells", cells.basis.elements.Count(), isBezier) == 0) {
    return {};
  }
  Buffer<Index> ownerBuffer = Tabulate<Index>(
      "clear owners", pointCount, GYRE_LAMBDA(Index) { return kMaxIndex; });
  const Span<Index> owners = ownerBuffer.Write();
  ForEach(
      "choose owners", cells.elementOfCell.Count(), GYRE_LAMBDA(Index c) {
        if (cells.elementOfCell[c] != kNone && isBezier(cells.elementOfCell[c])) {
          for (const Index p : cells.idsOfCell[c]) {
            AtomicMin(owners[p], c);
          }
        }
      });
  return ownerBuffer;
}

} // namespace

bool HasHighOrderCells(const MeshView& mesh) {
  const auto isHighOrder = GYRE_LAMBDA(Index c) {
    const int corners = FixedCornerCount(mesh.ListedShapeOf(c));
    return corners > 0 && mesh.ListedPointsOf(c).Count() > corners;
  };
  if (mesh.offsets.Empty()) {
    return FixedCornerCount(mesh.uniformShape) > 0 && mesh.uniformSize > FixedCornerCount(mesh.uniformShape);
  }
  return CountIf("look for high-order cells", mesh.listedCellCount, isHighOrder) > 0;
}

HighOrderCells::HighOrderCells(const MeshInput& input, CellStore& store) {
  const MeshView mesh = store.View();
  elementOfCell_ = ListElements(input, mesh, tables_);
  idsOfCell_ = CopyIdsOfCells(mesh);
  ReorderLegacyHexahedra(mesh.points, tables_.elements.Read(), elementOfCell_.Read(), idsOfCell_);
  slopes_ = TabulateAtNodes(tables_.Basis(), false);
  parents_ = NumberParts(mesh, tables_.elements.Read(), elementOfCell_.Read(), firstParts_);
  view_ = Upload(std::vector{Read()});
  ownerOfPoint_ = ChooseOwners(Read(), mesh.listedPointCount);
  if (HasBezierCells()) {
    blends_ = TabulateAtNodes(tables_.Basis(), true);
    weights_ = Upload(input.pointWeights);
    EvaluateAtNodes({reinterpret_cast<double*>(store.points.Write().Data()), 3 * store.points.Size()}, 3);
  }
  ReplaceByParts(Read(), tables_, !mesh.polyhedronFaces.Empty() || !tables_.facesOfParts.items.Empty(),
                 store);
}

HighOrderView HighOrderCells::Read() const {
  return {tables_.Basis(),  slopes_.Read(),     tables_.nodesOfParts.Read(),
          parents_.Read(),  firstParts_.Read(), elementOfCell_.Read(),
          idsOfCell_.Read()};
}

void HighOrderCells::EvaluateAtNodes(Span<double> values, int width) const {
  const HighOrderView cells = Read();
  const ListsView<NodeTerm> blends = blends_.Read();
  const Span<const double> weights = weights_.Read();
  const Span<const Index> owners = ownerOfPoint_.Read();
  const auto stride = static_cast<std::size_t>(width);
  const Buffer<double> controlBuffer = Copy<double>(values.Slice(0, owners.Size() * stride));
  const Span<const double> controls = controlBuffer.Read();
  ForEach(
      "evaluate Bezier cells", owners.Count(), GYRE_LAMBDA(Index p) {
        if (owners[p] == kMaxIndex) {
          return;
        }
        const Span<const Index> ids = cells.idsOfCell[owners[p]];
        const Index node = cells.basis.elements[cells.elementOfCell[owners[p]]].firstNode +
                           Cell{{}, ids.Count(), ids.Data()}.Find(p);
        for (int i = 0; i < width; ++i) {
          double sum = 0;
          double total = 0;
          for (const NodeTerm& term : blends[node]) {
            const double weight = term.jet.value * (weights.Empty() ? 1 : weights[ids[term.node]]);
            sum += weight * (controls[ids[term.node] * stride + i] - controls[p * stride + i]);
            total += weight;
          }
          values[p * stride + i] += sum / total;
        }
      });
}

} // namespace gyre::GYRE_BACKEND
