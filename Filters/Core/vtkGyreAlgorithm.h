#ifndef vtkGyreAlgorithm_h
#define vtkGyreAlgorithm_h

#include "Properties/Algorithm.h"
#include "vtkGyreFiltersModule.h"

#include <vtkPassInputTypeAlgorithm.h>

#include <cstdint>
#include <memory>
#include <string>

class vtkMultiProcessController;

#ifndef __VTK_WRAP__
namespace gyre {
enum class ScalarType : std::uint8_t;
}
#endif

/**
 * @class vtkGyreAlgorithm
 * @brief The base of every Gyre filter and source.
 *
 * It runs Execute() through a gyre::Updater, which chooses the device and keeps the ranks in step. A subclass
 * reports a problem by throwing gyre::Error on any rank, at any point; every output is then empty, and
 * GetErrorCode() is set.
 */
class VTKGYREFILTERS_EXPORT vtkGyreAlgorithm : public vtkPassInputTypeAlgorithm {
public:
  vtkTypeMacro(vtkGyreAlgorithm, vtkPassInputTypeAlgorithm);
  GYRE_ALGORITHM_PROPERTIES();

  ///@{
  /** The ranks that update together. The default is the global controller; null is serial. */
  void SetController(vtkMultiProcessController* controller);
  vtkMultiProcessController* GetController();
  ///@}

  /** The MiB that all Gyre filters of this process hold now, on all devices. */
  double GetHeldMemory() const;

protected:
  vtkGyreAlgorithm();
  ~vtkGyreAlgorithm() override;

  int RequestData(vtkInformation* request, vtkInformationVector** inputs,
                  vtkInformationVector* outputs) final;

  /** Does the work. It starts afresh on every rank when one of them falls back to the CPU. */
  virtual void Execute(vtkInformationVector** inputs, vtkInformationVector* outputs) = 0;

  /** Roughly how long Execute() would take on one CPU core, for Auto to weigh. */
  virtual double EstimateCoreSeconds(vtkInformationVector** inputs) = 0;

  /** If not, gyre::Ranks() is this rank alone during Execute(). */
  virtual bool SharesWorkAmongRanks() const { return true; }

  /** Shown once, by the first rank that raises it, if the update succeeds. */
  static void Warn(const std::string& text);

#ifndef __VTK_WRAP__
  gyre::ScalarType ResultType(bool inputIsSingle) const;
#endif

private:
  struct Internals;
  std::unique_ptr<Internals> State;
};

#endif
