"""The real ParaView under Xvfb."""
