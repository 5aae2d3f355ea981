#ifndef vtkGyreAlgorithm_h
#define vtkGyreAlgorithm_h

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
  void PrintSelf(ostream& os, vtkIndent indent) override;

  enum DeviceChoices { DEVICE_AUTO, DEVICE_CPU, DEVICE_CUDA };
  enum PrecisionChoices { PRECISION_AUTO, PRECISION_SINGLE, PRECISION_DOUBLE };

  ///@{
  /** Where to compute. Auto takes a GPU where it pays, and falls back to the CPU. */
  vtkSetMacro(Device, int);
  vtkGetMacro(Device, int);
  ///@}

  ///@{
  /** The GPU to use; -1 is the node-local rank modulo the number of GPUs. */
  vtkSetMacro(DeviceIndex, int);
  vtkGetMacro(DeviceIndex, int);
  ///@}

  ///@{
  /** The type of the results. Auto follows the input field. */
  vtkSetMacro(Precision, int);
  vtkGetMacro(Precision, int);
  ///@}

  ///@{
  /** CPU threads; 0 is this rank's share of the cores. */
  vtkSetMacro(NumberOfThreads, int);
  vtkGetMacro(NumberOfThreads, int);
  ///@}

  ///@{
  /** The MiB of GPU memory that Gyre's buffers may take in this process; 0 is no limit. */
  vtkSetMacro(DeviceMemoryLimit, int);
  vtkGetMacro(DeviceMemoryLimit, int);
  ///@}

  ///@{
  /** The ranks that update together. The default is the global controller; null is serial. */
  void SetController(vtkMultiProcessController* controller);
  vtkMultiProcessController* GetController();
  ///@}

  /** "CPU (16 threads)" or "CUDA (the card's name)"; empty before the first update, or after a failed one. */
  const char* GetLastDevice() const { return this->LastDevice.c_str(); }

  /** The slowest rank's seconds to convert, upload, compute, download, and in total. */
  vtkGetVectorMacro(LastTimings, double, 5);

  /** The most MiB that Gyre's buffers took on any rank's device during the last update. */
  vtkGetMacro(LastPeakMemory, double);

  /** The MiB that all Gyre filters of this process hold now, on all devices. */
  double GetHeldMemory() const;

  vtkGyreAlgorithm(const vtkGyreAlgorithm&) = delete;
  void operator=(const vtkGyreAlgorithm&) = delete;

protected:
  vtkGyreAlgorithm();
  ~vtkGyreAlgorithm() override;

  int RequestData(vtkInformation* request, vtkInformationVector** inputs,
                  vtkInformationVector* outputs) final;

  /** Does the work. It starts afresh on every rank when one of them falls back to the CPU. */
  virtual void Execute(vtkInformationVector** inputs, vtkInformationVector* outputs) = 0;

  /** Roughly how long Execute() would take on one CPU core, for Auto to weigh. */
  virtual double EstimateCoreSeconds(vtkInformationVector** inputs) = 0;

  /** Otherwise gyre::Ranks() is this rank alone during Execute(). */
  virtual bool SharesWorkAmongRanks() const { return true; }

  /** Shown once, by the first rank that raises it, if the update succeeds. */
  static void Warn(const std::string& text);

#ifndef __VTK_WRAP__
  gyre::ScalarType ResultType(bool inputIsSingle) const;

  /** Throws gyre::Error unless low <= value <= high. */
  static void RequireInRange(const char* property, double value, double low, double high);
  static void RequireFinite(const char* property, double value);
  static void RequirePositive(const char* property, double value, double high = VTK_DOUBLE_MAX);
#endif

private:
  struct Internals;
  std::unique_ptr<Internals> State;

  int Device = DEVICE_AUTO;
  int DeviceIndex = -1;
  int Precision = PRECISION_AUTO;
  int NumberOfThreads = 0;
  int DeviceMemoryLimit = 0;
  std::string LastDevice;
  double LastTimings[5] = {};
  double LastPeakMemory = 0;
};

#endif
