"""Random inputs, corrupt ones, long use, absurd requests and abort."""
