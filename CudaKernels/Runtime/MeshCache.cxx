#include "Runtime/MeshCache.h"

#include "Core/Exec/Error.h"
#include "Runtime/Update.h"

#include <optional>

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

/// The oldest build of which every rank has a fitting part. Collective.
std::shared_ptr<CachedMesh> FindOnAllRanks(const MeshDescription& wanted,
                                           const std::optional<MeshFingerprint>& fingerprint,
                                           const void* controller) {
  constexpr std::uint64_t kNoBuild = UINT64_MAX;
  const std::vector<std::shared_ptr<CachedMesh>> meshes = MeshesOn(Run::Current().GpuIndex());
  for (std::uint64_t from = 0;;) {
    const auto own = std::find_if(meshes.begin(), meshes.end(), [&](const auto& entry) {
      return entry->build >= from && entry->fingerprint == fingerprint && entry->controller == controller;
    });
    const std::uint64_t build = own != meshes.end() ? (*own)->build : kNoBuild;
    from = Ranks().Max(build);
    if (from == kNoBuild) {
      return nullptr;
    }
    if (!Ranks().Any(build != from)) {
      if (Suits(**own, wanted)) {
        return *own;
      }
      ++from;
    }
  }
}

std::shared_ptr<CachedMesh> FindSameTopology(const MeshFingerprint& fingerprint) {
  const std::vector<std::shared_ptr<CachedMesh>> meshes = MeshesOn(Run::Current().GpuIndex());
  const auto newest = std::find_if(meshes.rbegin(), meshes.rend(), [&](const auto& entry) {
    return entry->fingerprint.topology == fingerprint.topology;
  });
  return newest != meshes.rend() ? *newest : nullptr;
}

/// Takes the fingerprint of a cached mesh with the same stamps, if there is one, which saves reading the
/// arrays. It gives none where no cached mesh has these sizes: the arrays are then hashed as they are
/// uploaded.
std::optional<MeshFingerprint> FingerprintToLookUp(const MeshIdentity& identity, std::uint64_t sizes) {
  bool mayBeKnown = false;
  for (const auto& weak : registry) {
    const std::shared_ptr<CachedMesh> entry = weak.lock();
    if (entry && entry->stamps == identity.Stamps()) {
      return identity.FingerprintLike(entry->fingerprint);
    }
    mayBeKnown = mayBeKnown || (entry && entry->sizes == sizes);
  }
  return mayBeKnown ? std::optional(identity.Fingerprint()) : std::nullopt;
}

} // namespace

bool AcquireMesh(const MeshDescription& wanted, const void* controller, std::shared_ptr<CachedMesh>& held) {
  const std::uint64_t sizes = wanted.identity.HashOfSizes();
  const std::optional<MeshFingerprint> fingerprint = FingerprintToLookUp(wanted.identity, sizes);
  const std::shared_ptr<CachedMesh> relative = fingerprint ? FindSameTopology(*fingerprint) : nullptr;
  // On a miss this lets a mesh of another topology go before the new one needs the memory.
  held = FindOnAllRanks(wanted, fingerprint, controller);
  if (held) {
    held->stamps = wanted.identity.Stamps();
    return true;
  }
  // If memory runs out, the retry must find the relative in the cache, to drop it.
  held = relative;
  lastBuild = Ranks().Max(lastBuild) + 1;
  std::unique_ptr<Mesh> mesh =
      BuildMesh(wanted.input, wanted.options, relative ? relative->mesh.get() : nullptr);
  held = std::make_shared<CachedMesh>(CachedMesh{std::move(mesh), Run::Current().GpuIndex(), lastBuild,
                                                 controller, wanted.identity.Stamps(), sizes,
                                                 fingerprint ? *fingerprint : wanted.identity.Fingerprint(),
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
