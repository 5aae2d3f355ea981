"""GyreVolumeFractions and GyreInterfaceReconstruction."""
