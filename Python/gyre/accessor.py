"""`dataset.gyre`, which PyVista loads through the entry point `pyvista.accessors`."""

import pyvista

from .methods import Methods

for _target in (pyvista.DataSet, pyvista.MultiBlock, pyvista.PartitionedDataSet):
    pyvista.register_dataset_accessor("gyre", _target)(Methods)
