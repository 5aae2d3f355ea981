#ifndef vtkSMGyreMeshDomain_h
#define vtkSMGyreMeshDomain_h

#include "vtkGyreServerManagerModule.h"

#include <vtkSMDomain.h>

/**
 * @class vtkSMGyreMeshDomain
 * @brief Admits inputs with cells, to enable a filter's menu entry.
 *
 * The attribute `axes` is the least number of axes that the input must span, and `time_steps` the least
 * number of time steps that it must have.
 */
class VTKGYRESERVERMANAGER_EXPORT vtkSMGyreMeshDomain : public vtkSMDomain {
public:
  static vtkSMGyreMeshDomain* New();
  vtkTypeMacro(vtkSMGyreMeshDomain, vtkSMDomain);

  int IsInDomain(vtkSMProperty* property) override;

  vtkSMGyreMeshDomain(const vtkSMGyreMeshDomain&) = delete;
  void operator=(const vtkSMGyreMeshDomain&) = delete;

protected:
  vtkSMGyreMeshDomain() = default;
  ~vtkSMGyreMeshDomain() override = default;

  int ReadXMLAttributes(vtkSMProperty* property, vtkPVXMLElement* element) override;

private:
  int Axes = 1;
  int TimeSteps = 0;
};

#endif
