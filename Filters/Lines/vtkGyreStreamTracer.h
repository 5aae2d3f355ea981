#ifndef vtkGyreStreamTracer_h
#define vtkGyreStreamTracer_h

#include "Properties/StreamTracer.h"
#include "vtkGyreLineFilter.h"

/**
 * @class vtkGyreStreamTracer
 * @brief Streamlines from the seeds: one polyline a seed and direction, the forward ones first.
 */
class VTKGYREFILTERS_EXPORT vtkGyreStreamTracer : public vtkGyreLineFilter {
public:
  static vtkGyreStreamTracer* New();
  vtkTypeMacro(vtkGyreStreamTracer, vtkGyreLineFilter);
  GYRE_STREAM_TRACER_PROPERTIES();

protected:
  vtkGyreStreamTracer() = default;
  ~vtkGyreStreamTracer() override = default;

  void Execute(vtkInformationVector** inputs, vtkInformationVector* outputs) override;
};

#endif
