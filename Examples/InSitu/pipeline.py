# script-version: 2.0
"""The Catalyst script of decaying_vortex. ParaView must find Gyre: installed, or through PV_PLUGIN_PATH."""

from typing import Any

from paraview import catalyst, simple

options = catalyst.Options()

grid = simple.TrivialProducer(registrationName="grid")
velocity = ["POINTS", "Velocity"]
cores = simple.GyreVortexCores(Input=grid, VectorField=velocity)
seeds = simple.Line(Point1=[-0.9, 0, 0.05], Point2=[-0.9, 0, 0.5], Resolution=9)
lines = simple.GyreStreamTracerWithCustomSource(
    Input=grid, SeedSource=seeds, Vectors=velocity, IntegrationDirection="FORWARD", MaximumStreamlineLength=5
)


def catalyst_execute(info: Any) -> None:
    for result in (cores, lines):
        result.UpdatePipeline(info.time)
    cores.UpdatePropertyInformation()
    # Only the features reach the disk, never the field.
    simple.SaveData(f"cores-{info.timestep}.pvtp", cores)
    simple.SaveData(f"streamlines-{info.timestep}.pvtp", lines)
    # The first rank holds the cores.
    if simple.servermanager.vtkProcessModule.GetProcessModule().GetPartitionId() == 0:
        peak = cores.PointData["Vorticity"].GetRange(-1)[1]
        mesh = "reused" if cores.LastMeshReused else "built"
        print(f"t = {info.time:g}: vorticity {peak:.6f} in the core; mesh {mesh} on {cores.LastDevice}")
