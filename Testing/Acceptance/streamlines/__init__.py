"""The stream tracers and GyreParticlePaths against exact solutions, ParaView and real flows."""
