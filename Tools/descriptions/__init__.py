"""Reads the filters' descriptions in ServerManagerXML/, and generates what follows from them."""
