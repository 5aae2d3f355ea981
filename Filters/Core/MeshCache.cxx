#include "Core/MeshCache.h"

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

/// Whether what the field has a say in would come out the same. Collective.
bool Suits(const CachedMesh& entry, const MarshalledMesh& wanted) {
  const BoundaryInput& boundaries = wanted.input.boundaries;
  const BoundaryReport& report = entry.mesh->Report();
  return (!report.dependsOnInvariance || entry.invariance == boundaries.invariance) &&
         (!entry.mesh->HasSplitPolyhedra() ||
          entry.options.regroupsPolyhedra == wanted.options.regroupsPolyhedra) &&
         (!entry.mesh->HasHighOrderCells() ||
          entry.options.splitsHighOrderCells == wanted.options.splitsHighOrderCells) &&
         (report.inner.patches.empty() || boundaries.findCrossed(report.inner) == report.crossedPatches);
}

std::shared_ptr<CachedMesh> FindOnAllRanks(const MarshalledMesh& wanted, std::uint64_t fingerprint,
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

std::uint64_t FingerprintOf(const MeshIdentity& identity) {
  for (const auto& weak : registry) {
    const std::shared_ptr<CachedMesh> entry = weak.lock();
    if (entry && entry->stamps == identity.Stamps()) {
      return entry->fingerprint;
    }
  }
  return identity.Fingerprint();
}

} // namespace

bool AcquireMesh(MarshalledMesh& wanted, const void* controller, std::shared_ptr<CachedMesh>& held) {
  const std::uint64_t fingerprint = FingerprintOf(wanted.identity);
  // On a miss this lets the old mesh go before the new one needs the memory.
  held = FindOnAllRanks(wanted, fingerprint, controller);
  if (held) {
    held->stamps = wanted.identity.Stamps();
    return true;
  }
  lastBuild = Ranks().Max(lastBuild) + 1;
  wanted.addFaces(wanted.input);
  held = std::make_shared<CachedMesh>(
      CachedMesh{BuildMesh(wanted.input, wanted.options), Run::Current().GpuIndex(), lastBuild, controller,
                 wanted.identity.Stamps(), fingerprint, wanted.input.boundaries.invariance, wanted.options});
  registry.push_back(held);
  return false;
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
