#pragma once

#include "Runtime/Time/Playback.h"

class vtkImageData;
class vtkTable;

namespace gyre {

void FillImage(const ImageShape& shape, const ImageContents& contents, vtkImageData* image);
void FillHistory(const std::vector<PlaybackRow>& rows, vtkTable* table);

} // namespace gyre
