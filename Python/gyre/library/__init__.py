"""libgyre through ctypes. gyre.h is the reference for all names here."""
