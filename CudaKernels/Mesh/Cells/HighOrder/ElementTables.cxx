#include "Mesh/Cells/HighOrder/ElementTables.h"

#include "Core/Exec/Memory/Transfer.h"
#include "Mesh/Cells/HighOrder/ReferenceElement.h"

#include <map>

namespace gyre::GYRE_BACKEND {
namespace {

/// For each cell, a key to its element: its number of points, and then its three orders and its shape code, a
/// byte each. The key is 0 for a linear cell.
Buffer<std::uint64_t> KindsOfCells(const MeshInput& input, const MeshView& mesh) {
  const Buffer<std::uint8_t> codeBuffer = Upload(input.shapes);
  const Buffer<double> orderBuffer = Upload(input.cellOrders);
  const Span<const std::uint8_t> codes = codeBuffer.Read();
  const Span<const double> orders = orderBuffer.Read();
  return Tabulate<std::uint64_t>(
      "tell elements apart", mesh.listedCellCount, GYRE_LAMBDA(Index c) {
        const int corners = FixedCornerCount(mesh.ListedShapeOf(c));
        std::uint64_t kind = mesh.ListedPointsOf(c).Size();
        if (corners == 0 || static_cast<int>(kind) <= corners) {
          return std::uint64_t{0};
        }
        for (int axis = 0; axis < 3; ++axis) {
          const double order = orders.Empty() ? 0 : orders[std::size_t{3} * c + axis];
          kind = kind << 8 | (order > 0 && order < 256 ? static_cast<unsigned>(order) : 0);
        }
        return kind << 8 | codes[c];
      });
}

/// Each kind, with the first cell that has it.
std::map<std::uint64_t, Index> DistinctKinds(Span<const std::uint64_t> kinds) {
  Buffer<std::uint64_t> sortedBuffer = Copy(kinds);
  const Buffer<Index> cellBuffer = SortKeys(sortedBuffer, 64);
  const Span<const std::uint64_t> sorted = sortedBuffer.Read();
  const Span<const Index> cells = cellBuffer.Read();
  using Entry = Tuple<std::uint64_t, 2>;
  const auto firstOfKind = GYRE_LAMBDA(Index i, Emit<Entry> & emit) {
    if (sorted[i] != (i == 0 ? 0 : sorted[i - 1])) {
      emit({{sorted[i], static_cast<std::uint64_t>(cells[i])}});
    }
  };
  std::map<std::uint64_t, Index> distinct;
  for (const Entry& entry : Download(Expand<Entry>("list elements", sorted.Count(), firstOfKind).items)) {
    distinct[entry[0]] = static_cast<Index>(entry[1]);
  }
  return distinct;
}

struct HostTables {
  std::vector<Element> elements;
  std::vector<Vec3> nodes;
  std::vector<Tuple<int, 3>> monomials;
  std::vector<double> coefficients;
  std::vector<Shape> shapes;
  std::vector<Index> partOffsets{0};
  std::vector<Index> partNodes;
  std::vector<Index> faceOffsets{0};
  std::vector<Index> faces;

  void Add(const ReferenceElement& element, bool isBezier) {
    const auto sizeOf = [](const auto& list) { return static_cast<Index>(list.size()); };
    elements.push_back({{element.orders[0], element.orders[1], element.orders[2]},
                        sizeOf(nodes),
                        sizeOf(element.nodes),
                        sizeOf(monomials),
                        sizeOf(element.monomials),
                        sizeOf(coefficients),
                        sizeOf(shapes),
                        sizeOf(element.parts),
                        element.shape,
                        isBezier && element.monomials.empty(),
                        {}});
    nodes.insert(nodes.end(), element.nodes.begin(), element.nodes.end());
    Vec3& middle = nodes.emplace_back();
    for (const Vec3& corner : ReferenceCorners(element.shape)) {
      middle += corner / FixedCornerCount(element.shape);
    }
    for (const Monomial& powers : element.monomials) {
      monomials.push_back({{powers[0], powers[1], powers[2]}});
    }
    coefficients.insert(coefficients.end(), element.coefficients.begin(), element.coefficients.end());
    for (const ElementPart& part : element.parts) {
      shapes.push_back(part.shape);
      partNodes.insert(partNodes.end(), part.nodes.begin(), part.nodes.end());
      faces.insert(faces.end(), part.faces.begin(), part.faces.end());
      partOffsets.push_back(sizeOf(partNodes));
      faceOffsets.push_back(sizeOf(faces));
    }
  }
};

} // namespace

Buffer<Index> ListElements(const MeshInput& input, const MeshView& mesh, HighOrderCells::Tables& tables) {
  const Buffer<std::uint64_t> kindBuffer = KindsOfCells(input, mesh);
  const Span<const std::uint64_t> kinds = kindBuffer.Read();
  HostTables host;
  // Kinds that differ only in orders that do not apply are one element.
  std::map<std::array<int, 5>, Index> made;
  std::vector<Tuple<std::uint64_t, 2>> lookup;
  for (const auto& [kind, cell] : DistinctKinds(kinds)) {
    const auto byteAt = [kind = kind](int place) { return static_cast<int>(kind >> (8 * place) & 255); };
    const auto code = static_cast<std::uint8_t>(byteAt(0));
    const auto count = static_cast<int>(kind >> 32);
    const std::optional<ReferenceElement> element =
        MakeReferenceElement(ShapeOfCode(code), count, {byteAt(3), byteAt(2), byteAt(1)});
    if (!element) {
      throw Error(Text(input.describeCell(cell), " has ", count, " points, which fit no order up to ",
                       kMaxOrder,
                       " of its cell type. Repair the mesh's cells, or its HigherOrderDegrees array."));
    }
    const auto [entry, isNew] =
        made.try_emplace({code, count, element->orders[0], element->orders[1], element->orders[2]},
                         static_cast<Index>(made.size()));
    if (isNew) {
      host.Add(*element, (code & kBezier) != 0);
    }
    lookup.push_back({{kind, static_cast<std::uint64_t>(entry->second)}});
  }
  tables = {Upload(host.elements),
            Upload(host.nodes),
            Upload(host.monomials),
            Upload(host.coefficients),
            Upload(host.shapes),
            {Upload(host.partOffsets), Upload(host.partNodes)},
            {Upload(host.faceOffsets), Upload(host.faces)}};
  const Buffer<Tuple<std::uint64_t, 2>> lookupBuffer = Upload(lookup);
  const Span<const Tuple<std::uint64_t, 2>> known = lookupBuffer.Read();
  return Tabulate<Index>(
      "name elements", kinds.Count(), GYRE_LAMBDA(Index c) {
        Index element = kNone;
        for (const Tuple<std::uint64_t, 2>& entry : known) {
          element = entry[0] == kinds[c] ? static_cast<Index>(entry[1]) : element;
        }
        return element;
      });
}

Lists<NodeTerm> TabulateAtNodes(const BasisView& basis, bool ofBezier) {
  return Expand<NodeTerm>(
      "tabulate shape functions", basis.nodes.Count(), GYRE_LAMBDA(Index node, Emit<NodeTerm> & emit) {
        const Element& element =
            LastAtOrBefore(basis.elements, node, [](const Element& each) { return each.firstNode; });
        for (int k = 0; k < (ofBezier && !element.isBezier ? 0 : element.nodeCount); ++k) {
          const Jet jet = ofBezier ? Jet{basis.Bernstein(element, k, basis.nodes[node]), {}}
                                   : basis.Nodal(element, k, basis.nodes[node]);
          if (ofBezier ? jet.value != 0 : MaxAbs(jet.slopes) > 1e-11) {
            emit({jet, k});
          }
        }
      });
}

} // namespace gyre::GYRE_BACKEND
