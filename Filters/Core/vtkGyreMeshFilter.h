#ifndef vtkGyreMeshFilter_h
#define vtkGyreMeshFilter_h

#include "Properties/MeshFilter.h"
#include "vtkGyreAlgorithm.h"

#include <optional>
#include <vector>

class vtkDataSet;

#ifndef __VTK_WRAP__
namespace gyre {
struct BoundaryRequest;
struct CachedMesh;
struct HostArray;
struct MeshWork;
enum class FieldKind : std::uint8_t;
enum class Location : std::uint8_t;
} // namespace gyre
#endif

/**
 * @class vtkGyreMeshFilter
 * @brief The base of the Gyre filters that take a mesh and a field on it.
 *
 * All blocks on all ranks are one mesh. It is built on the device once, and shared with other Gyre filters.
 */
class VTKGYREFILTERS_EXPORT vtkGyreMeshFilter : public vtkGyreAlgorithm {
public:
  vtkTypeMacro(vtkGyreMeshFilter, vtkGyreAlgorithm);
  GYRE_MESH_FILTER_PROPERTIES();

protected:
  vtkGyreMeshFilter();
  ~vtkGyreMeshFilter() override;

  int FillInputPortInformation(int port, vtkInformation* information) override;
  /** Output 0 has the input's type, unless its port names another. */
  int RequestDataObject(vtkInformation* request, vtkInformationVector** inputs,
                        vtkInformationVector* outputs) override;
  int RequestInformation(vtkInformation* request, vtkInformationVector** inputs,
                         vtkInformationVector* outputs) override;
  int RequestUpdateExtent(vtkInformation* request, vtkInformationVector** inputs,
                          vtkInformationVector* outputs) override;
  double EstimateCoreSeconds(vtkInformationVector** inputs) override;
  bool MergesPoints() const { return this->Properties.mergePoints; }
  /** The input that has the field, and the blocks that InterfaceBlocks names. */
  virtual int FieldPort() const { return 0; }
  /** Whether the result follows from the field's continuity, as a derivative or a line does. */
  virtual bool NeedsContinuousField() const { return true; }
  /** A filter downstream may want only part of a grid, whose cut edges would then act as walls. */
  static void RequestWholeExtent(vtkInformation* input);

#ifndef __VTK_WRAP__
  /**
   * Finds input array 0, which users know as `arrayProperty`, and gets the mesh that it lives on. The work
   * has no mesh where no rank has cells. Collective.
   */
  gyre::MeshWork PrepareMesh(vtkDataObject* input, const char* arrayProperty, gyre::FieldKind kind);
  /** PrepareMesh() for the 2D or 3D cells of input 0 as they are, without a field or kinds of boundary. */
  gyre::MeshWork PrepareCells(vtkDataObject* input);
  /** PrepareCells() with the kinds of boundary. */
  gyre::MeshWork PrepareBoundedCells(vtkDataObject* input, bool isForDisplay);
  /** Gets the mesh of the work's blocks, which the filter holds in one of its slots. Collective. */
  gyre::MeshWork AddMesh(gyre::MeshWork work, int slot, bool regroupsPolyhedra);
  void DropMesh(int slot);
  /** Warns where the relative frame is asked for, and nothing rotates. */
  void CheckFrame(const gyre::MeshWork& work, bool isRelative);
  /** Gives each block's output its rows of a result, which is where the field is unless `location` is given.
   */
  static void AddResult(const gyre::MeshWork& work, const std::vector<vtkDataSet*>& targets,
                        const gyre::HostArray& result, const std::string& name,
                        std::optional<gyre::Location> location = {});
  /** Names the array that ActivateResult is about. */
  void SetMainResult(const std::vector<vtkDataSet*>& targets, gyre::Location location,
                     const std::string& name) const;
#endif

private:
#ifndef __VTK_WRAP__
  /** That of input 0; that of another FieldPort() or of the walls; and one for a computed field that the
   * first does not fit. */
  std::shared_ptr<gyre::CachedMesh> HeldMeshes[3];
  /** What the last update read of a case, so that the next one need not. */
  std::vector<std::shared_ptr<const void>> HeldFiles;

  /** Returns whether the field is one that the input's case has. */
  bool AddBoundaries(gyre::MeshWork& work, vtkDataObject* input, gyre::BoundaryRequest request);
#endif
};

#endif
