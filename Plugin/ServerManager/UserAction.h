#pragma once

namespace gyre {

/// Whether the user is at work in the GUI's menus or panels, as opposed to a script, which may run there too.
bool IsUserAction();

} // namespace gyre
