"""GyreHimeno: the benchmark's speed and its check sum."""

from common import load_gyre
from paraview import simple

load_gyre()
benchmark = simple.GyreHimeno(Size="S", Iterations=3)
benchmark.UpdatePipeline()
benchmark.UpdatePropertyInformation()
print(f"{1000 * benchmark.LastTimings[2]:.1f} ms on {benchmark.LastDevice}")
print("Gosa:", benchmark.FieldData["Gosa"].GetRange()[0])
