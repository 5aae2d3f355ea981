#ifndef vtkGyreDevices_h
#define vtkGyreDevices_h

#include "vtkGyreFiltersModule.h"

#include <vtkDoubleArray.h>
#include <vtkIntArray.h>
#include <vtkNew.h>
#include <vtkObject.h>
#include <vtkStringArray.h>

/**
 * @class vtkGyreDevices
 * @brief The processors that Gyre can use on all ranks, and their memory.
 *
 * The arrays have a row for each machine's CPU, followed by one for each of its GPUs. Memory is in MiB.
 */
class VTKGYREFILTERS_EXPORT vtkGyreDevices : public vtkObject {
public:
  static vtkGyreDevices* New();
  vtkTypeMacro(vtkGyreDevices, vtkObject);

  /** Fills the arrays. Collective over the global controller. */
  void Survey();

  /** Frees the cached meshes on all devices, and returns idle GPU memory to the driver. */
  void ReleaseMemory();

  /** The devices' names, as the filters' LastDevice has them. */
  vtkStringArray* GetNames() { return this->Names; }
  vtkStringArray* GetHosts() { return this->Hosts; }
  /** How many ranks see the device. */
  vtkIntArray* GetRanks() { return this->Ranks; }
  vtkDoubleArray* GetTotalMemory() { return this->TotalMemory; }
  /** -1 for a GPU that Gyre has not started. */
  vtkDoubleArray* GetFreeMemory() { return this->FreeMemory; }
  /** What Gyre has taken, on all those ranks. */
  vtkDoubleArray* GetHeldMemory() { return this->HeldMemory; }
  /** Why the first rank has no GPU; empty if it has one. */
  const char* GetWhyNoGpu() const;

  vtkGyreDevices(const vtkGyreDevices&) = delete;
  void operator=(const vtkGyreDevices&) = delete;

protected:
  vtkGyreDevices() = default;
  ~vtkGyreDevices() override = default;

private:
  vtkNew<vtkStringArray> Names;
  vtkNew<vtkStringArray> Hosts;
  vtkNew<vtkIntArray> Ranks;
  vtkNew<vtkDoubleArray> TotalMemory;
  vtkNew<vtkDoubleArray> FreeMemory;
  vtkNew<vtkDoubleArray> HeldMemory;
};

#endif
