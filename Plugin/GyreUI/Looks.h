#pragma once

#include <string>

class pqDataRepresentation;

namespace gyre {

/// Styles a filter's first representation in a render view, and the walls around it.
/// ServerManagerXML/README.md lists the looks.
void ApplyLook(const std::string& look, pqDataRepresentation* shown);

} // namespace gyre
