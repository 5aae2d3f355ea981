#pragma once

#include "Input/Mesh/MeshMarshaller.h"

#include <memory>

namespace gyre {

/// A device mesh, shared by the filters that last ran on it. It goes when the last of them lets go.
struct CachedMesh {
  /// Null once dropped to make room.
  std::unique_ptr<Mesh> mesh;
  int gpuIndex = kNone;
  /// The same on all the ranks that built it together. A rank's seams depend on the other ranks' pieces, so a
  /// mesh is reused only where all ranks hold parts of one build.
  std::uint64_t build = 0;
  const void* controller = nullptr;
  std::vector<std::uint64_t> stamps;
  std::uint64_t fingerprint = 0;
  Invariance invariance = Invariance::All;
  MeshOptions options;
};

/// Points `held` at this mesh on the current run's device, building it unless some filter has it already.
/// Returns whether it was reused. Collective.
bool AcquireMesh(MarshalledMesh& wanted, const void* controller, std::shared_ptr<CachedMesh>& held);

/// Frees every cached mesh on a GPU, and returns whether there was any.
bool DropCachedMeshes(int gpuIndex);
void DropAllCachedMeshes();
/// Starts an empty cache without reading or freeing the old one, which may be in any state.
void AbandonCachedMeshes();

} // namespace gyre
