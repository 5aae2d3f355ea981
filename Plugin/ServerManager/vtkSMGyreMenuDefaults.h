#ifndef vtkSMGyreMenuDefaults_h
#define vtkSMGyreMenuDefaults_h

#include "vtkGyreServerManagerModule.h"

#include <vtkSMProxyInitializationHelper.h>

/**
 * @class vtkSMGyreMenuDefaults
 * @brief Sets up a filter that the user took from the menu, so that its first Apply shows something.
 *
 * It leaves the filters that scripts make as they are.
 */
class VTKGYRESERVERMANAGER_EXPORT vtkSMGyreMenuDefaults : public vtkSMProxyInitializationHelper {
public:
  static vtkSMGyreMenuDefaults* New();
  vtkTypeMacro(vtkSMGyreMenuDefaults, vtkSMProxyInitializationHelper);

  void PostInitializeProxy(vtkSMProxy* proxy, vtkPVXMLElement* hint, vtkMTimeType since) override;

  vtkSMGyreMenuDefaults(const vtkSMGyreMenuDefaults&) = delete;
  void operator=(const vtkSMGyreMenuDefaults&) = delete;

protected:
  vtkSMGyreMenuDefaults() = default;
  ~vtkSMGyreMenuDefaults() override = default;
};

#endif
