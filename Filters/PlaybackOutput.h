#pragma once

#include "Playback.h"

class vtkImageData;
class vtkTable;

namespace gyre {

void FillImage(const ImageShape& shape, const Snapshot& snapshot, vtkImageData* image);
void FillHistory(const std::vector<PlaybackRow>& rows, vtkTable* table);

} // namespace gyre
