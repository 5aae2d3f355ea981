#ifndef vtkSMGyreVelocityDomain_h
#define vtkSMGyreVelocityDomain_h

#include "vtkGyreServerManagerModule.h"

#include <vtkSMArrayListDomain.h>

/**
 * @class vtkSMGyreVelocityDomain
 * @brief A list of arrays whose default is the velocity.
 *
 * In the GUI the name decides. A script gets the default of ParaView's filters, unless a vector is wanted,
 * none is active, and that default's name rules it out.
 */
class VTKGYRESERVERMANAGER_EXPORT vtkSMGyreVelocityDomain : public vtkSMArrayListDomain {
public:
  static vtkSMGyreVelocityDomain* New();
  vtkTypeMacro(vtkSMGyreVelocityDomain, vtkSMArrayListDomain);

  void Update(vtkSMProperty* changed) override;
  int SetDefaultValues(vtkSMProperty* property, bool useUnchecked) override;

  vtkSMGyreVelocityDomain(const vtkSMGyreVelocityDomain&) = delete;
  void operator=(const vtkSMGyreVelocityDomain&) = delete;

protected:
  vtkSMGyreVelocityDomain() = default;
  ~vtkSMGyreVelocityDomain() override = default;
};

#endif
