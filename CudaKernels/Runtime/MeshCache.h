#pragma once

#include "Runtime/MeshIdentity.h"

#include <memory>

namespace gyre {

/// A device mesh, shared by the filters that last ran on it. It goes when the last of them lets go.
struct CachedMesh {
  /// Null once dropped to make room.
  std::unique_ptr<Mesh> mesh;
  int gpuIndex = kNone;
  /// A number that all the ranks that built the mesh together share. A rank's seams depend on the other
  /// ranks' pieces, so a mesh is reused only if all ranks hold parts of one build.
  std::uint64_t build = 0;
  const void* controller = nullptr;
  std::vector<std::uint64_t> stamps;
  std::uint64_t sizes = 0;
  MeshFingerprint fingerprint;
  Invariance invariance = Invariance::All;
  MeshOptions options;
};

/// Points `held` at this mesh on the current run's device, and builds it unless some filter has it already. A
/// mesh that has only moved starts from the topology of a cached one. Returns whether the whole mesh was
/// reused. Collective.
bool AcquireMesh(const MeshDescription& wanted, const void* controller, std::shared_ptr<CachedMesh>& held);

/// Warns of what the mesh leaves out of its input. Returns false where nothing is left to work on.
bool CheckMesh(const Mesh& mesh);

/// Frees every cached mesh on a GPU, and returns whether there was any.
bool DropCachedMeshes(int gpuIndex);
void DropAllCachedMeshes();
/// Starts an empty cache without reading or freeing the old one, which may be in any state.
void AbandonCachedMeshes();

} // namespace gyre
