#pragma once

#include <map>
#include <string>
#include <vector>

class vtkImplicitFunction;

namespace gyre {

/// A plane, sphere or cylinder as a filter's properties. The one of this name gets the number of its kind, in
/// that order, or -1 for any other function.
std::map<std::string, std::vector<double>> PropertiesOf(const std::string& name,
                                                        vtkImplicitFunction* function);

} // namespace gyre
