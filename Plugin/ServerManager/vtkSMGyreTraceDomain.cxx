#include "vtkSMGyreTraceDomain.h"

#include "Runtime/HostPython.h"
#include <vtkSMTrace.h>

#include <utility>

namespace {

constexpr const char* kKeepLiterals = R"(exec('''
from paraview.smtrace import PropertyTraceHelper

rewrite = PropertyTraceHelper.create_multiline_string

def create_multiline_string(self, literal):
    return literal if self.get_proxy().GetXMLName().startswith("Gyre") else rewrite(self, literal)

PropertyTraceHelper.create_multiline_string = create_multiline_string
''', {})
)";

/// vtkTypeMacro has taken IsA() in the class itself.
class WatchingDomain : public vtkSMGyreTraceDomain {
public:
  vtkTypeBool IsA(const char* type) override {
    static bool isDone = false;
    if (vtkSMTrace::GetActiveTracer() != nullptr && !std::exchange(isDone, true)) {
      gyre::python::Run(kKeepLiterals);
    }
    return this->vtkSMGyreTraceDomain::IsA(type);
  }
};

} // namespace

vtkSMGyreTraceDomain* vtkSMGyreTraceDomain::New() {
  auto* domain = new WatchingDomain;
  domain->InitializeObjectBase();
  return domain;
}
