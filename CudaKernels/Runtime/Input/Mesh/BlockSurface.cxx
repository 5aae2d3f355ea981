#include "Runtime/Input/Mesh/BlockSurface.h"

#include "Runtime/Input/Mesh/MeshMarshaller.h"
#include "Toolkit/Surface/Soup.h"

namespace gyre {

PolygonSoup TriangulateBlocks(std::vector<Block> blocks) {
  Run& outer = Run::Current();
  RunOptions onTheHost;
  onTheHost.threads = outer.Threads();
  onTheHost.progress = [&outer](double /*fraction*/) {
    outer.Poll();
    return true;
  };
  const Run alone(onTheHost);

  for (Block& block : blocks) {
    block.hidesGhosts = true;
    block.patch = 0;
    block.frame = kNone;
  }
  NumberBlocks(blocks);
  const MeshDescription description = MarshalMesh(blocks, {false, 0, false});
  const std::unique_ptr<Mesh> mesh = BuildMesh(description.input, description.options);
  PolygonSoup surface;
  if (mesh->Dimension() < 2) {
    return surface;
  }
  const on_cpu::Soup soup =
      on_cpu::GatherSoup(on_cpu::OwnSoup(on_cpu::DeviceMesh::From(*mesh), on_cpu::SoupOrder::OfInput));
  for (const on_cpu::Vec3& point : soup.points.Read()) {
    surface.points.push_back({point[0], point[1], point[2]});
  }
  for (const on_cpu::Corners& ids : soup.triangles.Read()) {
    surface.polygons.insert(surface.polygons.end(), {3, ids[0], ids[1], ids[2]});
  }
  return surface;
}

} // namespace gyre
