"""What every filter and source does. A filter joins these tests by having a description."""
