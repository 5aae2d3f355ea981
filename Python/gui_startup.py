"""What ParaView's GUI runs when `./gyre gui` starts it."""

from gyre_run.gui import inside_paraview

inside_paraview()
