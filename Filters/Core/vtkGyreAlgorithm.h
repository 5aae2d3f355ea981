#ifndef vtkGyreAlgorithm_h
#define vtkGyreAlgorithm_h

#include "vtkGyreFiltersModule.h"

#include <vtkPassInputTypeAlgorithm.h>

#include <map>
#include <memory>
#include <string>
#include <vector>

class vtkImplicitFunction;
class vtkMultiProcessController;

/**
 * @class vtkGyreAlgorithm
 * @brief Runs one of libgyre's filters in VTK's pipeline.
 *
 * Its subclasses are generated from the descriptions. After an error every output is empty, and
 * GetErrorCode() is set.
 */
class VTKGYREFILTERS_EXPORT vtkGyreAlgorithm : public vtkPassInputTypeAlgorithm {
public:
  vtkTypeMacro(vtkGyreAlgorithm, vtkPassInputTypeAlgorithm);

  ///@{
  /** The ranks that update together. The default is the global controller; null is serial. */
  void SetController(vtkMultiProcessController* controller);
  vtkMultiProcessController* GetController();
  ///@}

  vtkMTimeType GetMTime() override;

  /** ParaView needs a method for a property that holds a proxy, even if that is ignored. */
  void IgnoreHelper(vtkObject* /*helper*/) {}

  vtkGyreAlgorithm(const vtkGyreAlgorithm&) = delete;
  void operator=(const vtkGyreAlgorithm&) = delete;

protected:
#ifndef __VTK_WRAP__
  /** How many connections a port takes. Passed is Optional, and the output takes after it. */
  enum class Input { One, Optional, Passed, Any };

  /** An output of the type vtkDataObject has the input's. `arrays` names the property of each input array. */
  vtkGyreAlgorithm(const char* filter, std::vector<Input> inputs, std::vector<const char*> outputs,
                   std::map<int, const char*> arrays);

  void SetNumbers(const char* property, const std::vector<double>& values);
  void AddNumber(const char* property, double value);
  void ClearNumbers(const char* property);
  void SetFunction(const char* property, vtkImplicitFunction* function);
  /** Null is an empty text. */
  void SetText(const char* property, const char* value);
  void AddName(const char* property, const char* name);
  void ClearNames(const char* property);
  /** They last until the next call. */
  double* GetNumbers(const char* property, int count);
  const char* GetText(const char* property);
#endif
  ~vtkGyreAlgorithm() override;

  int FillInputPortInformation(int port, vtkInformation* information) override;
  int FillOutputPortInformation(int port, vtkInformation* information) override;
  int RequestDataObject(vtkInformation* request, vtkInformationVector** inputs,
                        vtkInformationVector* outputs) override;
  int RequestInformation(vtkInformation* request, vtkInformationVector** inputs,
                         vtkInformationVector* outputs) override;
  int RequestUpdateExtent(vtkInformation* request, vtkInformationVector** inputs,
                          vtkInformationVector* outputs) override;
  int RequestData(vtkInformation* request, vtkInformationVector** inputs,
                  vtkInformationVector* outputs) override;

private:
  struct Internals;
  std::unique_ptr<Internals> State;
};

#endif
