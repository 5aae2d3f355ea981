#pragma once

#include "Runtime/Input/Blocks.h"

namespace gyre {

/// Adds a column to a table. Only the first rank's table gets the rows.
void AddColumn(const std::vector<double>& values, const std::string& name, Dataset& table,
               int components = 1);
void AddColumn(const Names& texts, const std::string& name, Dataset& table);

} // namespace gyre
