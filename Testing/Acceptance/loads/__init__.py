"""GyreWallLoads and GyreFlowRates."""
