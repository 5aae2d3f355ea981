"""GyreContour, GyreSlice, GyreResampleWithDataset and GyreResampleToImage."""
