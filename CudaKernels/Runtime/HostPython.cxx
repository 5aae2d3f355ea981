#include "Runtime/HostPython.h"

#include "Core/Exec/System/System.h"

namespace gyre::python {
namespace {

template <class Signature>
Signature* Function(const char* name) {
  return reinterpret_cast<Signature*>(system::FindPythonFunction(name));
}

bool HasStarted() {
  auto* const isInitialized = Function<int()>("Py_IsInitialized");
  return isInitialized != nullptr && isInitialized() != 0;
}

} // namespace

void WithoutInterpreterLock(const std::function<void()>& wait) {
  if (!HasStarted() || Function<int()>("PyGILState_Check")() == 0) {
    wait();
    return;
  }
  void* const thread = Function<void*()>("PyEval_SaveThread")();
  wait();
  Function<void(void*)>("PyEval_RestoreThread")(thread);
}

void Run(const char* code) {
  if (HasStarted()) {
    const int before = Function<int()>("PyGILState_Ensure")();
    Function<int(const char*, void*)>("PyRun_SimpleStringFlags")(code, nullptr);
    Function<void(int)>("PyGILState_Release")(before);
  }
}

} // namespace gyre::python
