#pragma once

#include <functional>

/// The Python interpreter that the process may have. Gyre does not link one.
namespace gyre::python {

/// Lets other Python threads run during wait(), which must not throw.
void WithoutInterpreterLock(const std::function<void()>& wait);

/// Runs the statements in `__main__`. Does nothing unless Python has started.
void Run(const char* code);

} // namespace gyre::python
