"""The command `gyre`: from a CFD file to its features and a picture.

launch -> run -> reading -> analysis -> picture -> results. All is computed and drawn with VTK. Beside each
result goes a Recipe, the ParaView pipeline that gives the same, from which the state is written.
"""
