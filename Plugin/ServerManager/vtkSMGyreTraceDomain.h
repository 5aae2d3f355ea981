#ifndef vtkSMGyreTraceDomain_h
#define vtkSMGyreTraceDomain_h

#include "vtkGyreServerManagerModule.h"

#include <vtkSMDomain.h>

/**
 * @class vtkSMGyreTraceDomain
 * @brief Makes Python states and traces quote the text of Gyre's properties exactly. It admits any value.
 *
 * ParaView's tracer rewrites a string literal that has the characters `\n` into triple quotes. That breaks
 * a backslash before an n, a closing quotation mark, and any list. A plugin gets no notice of a trace, but
 * the tracer asks each of a proxy's domains for its class before it writes a value. So one property of each
 * proxy has this domain, which then turns the rewriting off for Gyre's proxies alone.
 */
class VTKGYRESERVERMANAGER_EXPORT vtkSMGyreTraceDomain : public vtkSMDomain {
public:
  static vtkSMGyreTraceDomain* New();
  vtkTypeMacro(vtkSMGyreTraceDomain, vtkSMDomain);

  int IsInDomain(vtkSMProperty* /*property*/) override { return IN_DOMAIN; }

  vtkSMGyreTraceDomain(const vtkSMGyreTraceDomain&) = delete;
  void operator=(const vtkSMGyreTraceDomain&) = delete;

protected:
  vtkSMGyreTraceDomain() = default;
  ~vtkSMGyreTraceDomain() override = default;
};

#endif
