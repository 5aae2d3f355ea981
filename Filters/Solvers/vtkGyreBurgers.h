#ifndef vtkGyreBurgers_h
#define vtkGyreBurgers_h

#include "Properties/Burgers.h"
#include "vtkGyreSolver.h"

/**
 * @class vtkGyreBurgers
 * @brief Burgers' equation in a periodic unit square, where smooth waves steepen into shocks.
 */
class VTKGYREFILTERS_EXPORT vtkGyreBurgers : public vtkGyreSolver {
public:
  static vtkGyreBurgers* New();
  vtkTypeMacro(vtkGyreBurgers, vtkGyreSolver);
  GYRE_BURGERS_PROPERTIES();

protected:
  vtkGyreBurgers() = default;
  ~vtkGyreBurgers() override = default;

#ifndef __VTK_WRAP__
  gyre::Scenario Describe() const override;
#endif
};

#endif
