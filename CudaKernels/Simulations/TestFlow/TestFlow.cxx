#include "Simulations/TestFlow/TestFlow.h"

#include "Core/Exec/Memory/DeviceResult.h"
#include "Mesh/Cells/CellStore.h"
#include "Mesh/Cells/Geometry.h"
#include "Simulations/TestFlow/Flows.h"
#include "Simulations/TestFlow/Lattice.h"

namespace gyre::GYRE_BACKEND {
namespace {

template <class VectorAt>
HostArray DeliverVectors(const char* label, Index count, ScalarType type, const VectorAt& vectorAt) {
  DeviceResult result(count, 3, type);
  const RealRows rows = result.Reals();
  ForEach(
      label, count, GYRE_LAMBDA(Index i) {
        const Vec3 vector = vectorAt(i);
        for (int axis = 0; axis < 3; ++axis) {
          rows.Set(i, axis, vector[axis]);
        }
      });
  return result.Deliver();
}

template <class To, class From>
HostArray DeliverAs(ScalarType type, Span<const From> values) {
  DeviceResult result(values.Size(), 1, type);
  const Span<To> out = result.Write<To>();
  ForEach(
      "copy cells", values.Count(), GYRE_LAMBDA(Index i) { out[i] = values[i]; });
  return result.Deliver();
}

HostArray DeliverIds(Span<const Index> ids) {
  return DeliverAs<std::int64_t>(ScalarType::Int64, ids);
}

CellStore CutCubes(const Lattice& lattice, bool isPolyhedral) {
  CellStore store;
  store.points = Tabulate<Vec3>(
      "place points", lattice.PointCount(), GYRE_LAMBDA(Index p) { return lattice.Position(p); });
  const auto shapesOf = GYRE_LAMBDA(Index cube, Emit<Shape> & emit) {
    ForEachWord(lattice.CellsOf(cube), [&](const char*, int size) { emit(Lattice::ShapeOfSize(size)); });
  };
  store.shapes = Expand<Shape>("shape cells", lattice.CubeCount(), shapesOf).items;
  const auto pointsOf = GYRE_LAMBDA(Index cube, Emit<Index> & emit) {
    for (const char* name = lattice.CellsOf(cube); *name != '\0'; ++name) {
      if (*name != ' ') {
        emit(lattice.PointOf(cube, *name));
      }
    }
  };
  store.connectivity = Expand<Index>("connect cells", lattice.CubeCount(), pointsOf).items;
  const Span<const Shape> shapes = store.shapes.Read();
  Index entries = 0;
  const auto sizeOf = GYRE_LAMBDA(Index c) {
    return isPolyhedral ? 12 : FixedCornerCount(shapes[c]);
  };
  store.offsets = OffsetsFromCounts("size cells", shapes.Count(), sizeOf, entries);
  const auto facesOf = GYRE_LAMBDA(Index cube, Emit<Index> & emit) {
    emit(6);
    ForEachWord(Lattice::PolyhedronFaces(), [&](const char* names, int size) {
      emit(size);
      for (int i = 0; i < size; ++i) {
        emit(lattice.PointOf(cube, names[i]));
      }
    });
  };
  if (isPolyhedral) {
    store.polyhedronFaces = Expand<Index>("list faces", lattice.CubeCount(), facesOf);
  }
  store.header.listedCellCount = store.header.cellCount = shapes.Count();
  return store;
}

TestFlowResult Make(const TestFlowOptions& options) {
  const Lattice lattice(options);
  const Flow flow = options.flow;
  TestFlowResult result;
  if (lattice.CubeCount() == 0) {
    return result;
  }
  Run::Current().BeginStage(0.3);
  result.pointVelocity = DeliverVectors(
      "velocity at points", lattice.PointCount(), options.type,
      GYRE_LAMBDA(Index p) { return VelocityOf(flow, lattice.Position(p)); });
  Run::Current().BeginStage(1);
  if (options.cells == TestCells::Image) {
    result.cellVelocity = DeliverVectors(
        "velocity in cells", lattice.CubeCount(), options.type,
        GYRE_LAMBDA(Index c) { return VelocityOf(flow, lattice.CubeMiddle(c)); });
    return result;
  }
  const CellStore store = CutCubes(lattice, options.cells == TestCells::Polyhedra);
  const MeshView mesh = store.View();
  result.points = DeliverVectors(
      "copy points", lattice.PointCount(), options.type, GYRE_LAMBDA(Index p) { return mesh.points[p]; });
  result.cellVelocity = DeliverVectors(
      "velocity in cells", mesh.cellCount, options.type,
      GYRE_LAMBDA(Index c) { return VelocityOf(flow, MeasureCell(mesh, mesh.CellAt(c)).centroid); });
  result.shapes = DeliverAs<Shape>(ScalarType::UInt8, mesh.shapes);
  result.offsets = DeliverIds(mesh.offsets);
  result.connectivity = DeliverIds(mesh.connectivity);
  if (!mesh.polyhedronFaces.Empty()) {
    result.faceStarts = DeliverIds(mesh.polyhedronFaces.offsets.Slice(0, mesh.cellCount));
    result.faceStream = DeliverIds(mesh.polyhedronFaces.items);
  }
  return result;
}

} // namespace
} // namespace gyre::GYRE_BACKEND

template <>
gyre::TestFlowResult gyre::MakeTestFlowOn<gyre::GYRE_BACKEND::kThisDevice>(const TestFlowOptions& options) {
  return GYRE_BACKEND::Make(options);
}
