#include "Runtime/MeshCache.h"

#include "Core/Exec/Error.h"
#include "Runtime/Update.h"

namespace gyre {
namespace {

/// Weak, so that no device memory is left to free when the process exits.
std::vector<std::weak_ptr<CachedMesh>> registry;
std::uint64_t lastBuild = 0;

std::vector<std::shared_ptr<CachedMesh>> MeshesOn(int gpuIndex) {
  registry.erase(
      std::remove_if(registry.begin(), registry.end(), [](const auto& entry) { return entry.expired(); }),
      registry.end());
  std::vector<std::shared_ptr<CachedMesh>> meshes;
  for (const auto& weak : registry) {
    std::shared_ptr<CachedMesh> entry = weak.lock();
    if (entry && entry->mesh && entry->gpuIndex == gpuIndex) {
      meshes.push_back(std::move(entry));
    }
  }
  return meshes;
}

/// Whether the choices that depend on the field, and so are not hashed, would come out the same. Collective.
bool Suits(const CachedMesh& entry, const MeshDescription& wanted) {
  const BoundaryInput& boundaries = wanted.input.boundaries;
  const BoundaryReport& report = entry.mesh->Report();
  return (!report.dependsOnInvariance || entry.invariance == boundaries.invariance) &&
         (!entry.mesh->HasSplitPolyhedra() ||
          entry.options.regroupsPolyhedra == wanted.options.regroupsPolyhedra) &&
         (!entry.mesh->HasHighOrderCells() ||
          entry.options.splitsHighOrderCells == wanted.options.splitsHighOrderCells) &&
         (report.inner.patches.empty() || boundaries.findCrossed(report.inner) == report.crossedPatches);
}

std::shared_ptr<CachedMesh> FindOnAllRanks(const MeshDescription& wanted, const MeshFingerprint& fingerprint,
                                           const void* controller) {
  std::vector<std::shared_ptr<CachedMesh>> matches;
  std::vector<std::uint64_t> builds;
  for (const auto& entry : MeshesOn(Run::Current().GpuIndex())) {
    if (entry->fingerprint == fingerprint && entry->controller == controller) {
      matches.push_back(entry);
      builds.push_back(entry->build);
    }
  }
  const auto buildsOfRanks = Ranks().AllGatherLists(builds);
  for (const auto& entry : matches) {
    const auto hasIt = [&](const auto& list) {
      return std::count(list.begin(), list.end(), entry->build) > 0;
    };
    if (std::all_of(buildsOfRanks.begin(), buildsOfRanks.end(), hasIt) && Suits(*entry, wanted)) {
      return entry;
    }
  }
  return nullptr;
}

std::shared_ptr<CachedMesh> FindSameTopology(const MeshFingerprint& fingerprint) {
  const std::vector<std::shared_ptr<CachedMesh>> meshes = MeshesOn(Run::Current().GpuIndex());
  const auto newest = std::find_if(meshes.rbegin(), meshes.rend(), [&](const auto& entry) {
    return entry->fingerprint.topology == fingerprint.topology;
  });
  return newest != meshes.rend() ? *newest : nullptr;
}

/// Takes the fingerprint of a cached mesh with the same stamps, if there is one, which saves reading the
/// arrays.
MeshFingerprint FingerprintOf(const MeshIdentity& identity) {
  for (const auto& weak : registry) {
    const std::shared_ptr<CachedMesh> entry = weak.lock();
    if (entry && entry->stamps == identity.Stamps()) {
      return identity.FingerprintLike(entry->fingerprint);
    }
  }
  return identity.Fingerprint();
}

} // namespace

bool AcquireMesh(const MeshDescription& wanted, const void* controller, std::shared_ptr<CachedMesh>& held) {
  const MeshFingerprint fingerprint = FingerprintOf(wanted.identity);
  const std::shared_ptr<CachedMesh> relative = FindSameTopology(fingerprint);
  // On a miss this lets a mesh of another topology go before the new one needs the memory.
  held = FindOnAllRanks(wanted, fingerprint, controller);
  if (held) {
    held->stamps = wanted.identity.Stamps();
    return true;
  }
  // If memory runs out, the retry must find the relative in the cache, to drop it.
  held = relative;
  lastBuild = Ranks().Max(lastBuild) + 1;
  held = std::make_shared<CachedMesh>(
      CachedMesh{BuildMesh(wanted.input, wanted.options, relative ? relative->mesh.get() : nullptr),
                 Run::Current().GpuIndex(), lastBuild, controller, wanted.identity.Stamps(), fingerprint,
                 wanted.input.boundaries.invariance, wanted.options});
  registry.push_back(held);
  return false;
}

bool CheckMesh(const Mesh& mesh) {
  if (mesh.Dimension() < 1) {
    Warn("The input has points but no cells that join them, so there is no result. Give it cells, for "
         "example with Delaunay 3D.");
    return false;
  }
  if (mesh.StrayCellCount() > 0) {
    Warn(Text(mesh.StrayCellCount(),
              " cells of lower dimension do not lie on the mesh's faces or points, and ",
              "are not part of it. To work on them, extract their block."));
  }
  if (mesh.Report().unmatchedFaces > 0) {
    Warn(Text(mesh.Report().unmatchedFaces,
              " faces of periodic pairs meet no face of the other side. Derivatives are one-sided there, and "
              "Poisson solves do not reach across."));
  }
  return true;
}

bool DropCachedMeshes(int gpuIndex) {
  const auto meshes = MeshesOn(gpuIndex);
  for (const auto& entry : meshes) {
    entry->mesh.reset();
  }
  return !meshes.empty();
}

void AbandonCachedMeshes() {
  new (&registry) decltype(registry);
}

void DropAllCachedMeshes() {
  for (const auto& weak : registry) {
    if (const std::shared_ptr<CachedMesh> entry = weak.lock()) {
      entry->mesh.reset();
    }
  }
}

} // namespace gyre
