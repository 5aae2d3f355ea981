"""Translation to and from VTK 9.2 and later. Only this package imports VTK, apart from the command."""
