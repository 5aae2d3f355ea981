#ifndef vtkGyreVortexCores_h
#define vtkGyreVortexCores_h

#include "vtkGyreMeshFilter.h"

#ifndef __VTK_WRAP__
namespace gyre {
struct VortexCoreOptions;
}
#endif

/**
 * @class vtkGyreVortexCores
 * @brief The vortex cores of the velocity in input array 0: one polyline each, or one vertex in 2D.
 *
 * The first rank's output holds all cores whole.
 */
class VTKGYREFILTERS_EXPORT vtkGyreVortexCores : public vtkGyreMeshFilter {
public:
  static vtkGyreVortexCores* New();
  vtkTypeMacro(vtkGyreVortexCores, vtkGyreMeshFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  enum Criteria { SUJUDI_HAIMES, LEVY, EIGEN_HELICITY, CUSTOM };
  enum Vectors { VELOCITY, VORTICITY, ACCELERATION, REAL_EIGENVECTOR, SWIRL_EIGENVECTOR };

  ///@{
  /** One of Criteria. */
  vtkSetMacro(Criterion, int);
  vtkGetMacro(Criterion, int);
  ///@}

  ///@{
  /** For CUSTOM: the two of Vectors that are parallel on a core. */
  vtkSetMacro(FirstVector, int);
  vtkGetMacro(FirstVector, int);
  vtkSetMacro(SecondVector, int);
  vtkGetMacro(SecondVector, int);
  ///@}

  ///@{
  /** Replaces the criterion by velocity parallel to J J u. */
  vtkSetMacro(HigherOrderMethod, bool);
  vtkGetMacro(HigherOrderMethod, bool);
  ///@}

  ///@{
  /** The velocity with which the vortices travel; it is taken off the flow's. */
  vtkSetVector3Macro(ReferenceVelocity, double);
  vtkGetVector3Macro(ReferenceVelocity, double);
  ///@}

  ///@{
  /** Whether to search only where the flow swirls. On by default. */
  vtkSetMacro(PreFilter, bool);
  vtkGetMacro(PreFilter, bool);
  ///@}

  ///@{
  /** Whether boundary blocks that carry a cell array give its values on their faces. On by default. */
  vtkSetMacro(UseBoundaryValues, bool);
  vtkGetMacro(UseBoundaryValues, bool);
  ///@}

  ///@{
  /** The least swirling strength, over its volume-weighted RMS; 0 is off. */
  vtkSetMacro(MinimumStrength, double);
  vtkGetMacro(MinimumStrength, double);
  ///@}

  ///@{
  /** The most degrees between a line and J's real eigenvector; 90 is off. */
  vtkSetMacro(MaximumAngle, double);
  vtkGetMacro(MaximumAngle, double);
  ///@}

  ///@{
  /** The least length of a line, in local cell lengths; 0 is off. */
  vtkSetMacro(MinimumLength, double);
  vtkGetMacro(MinimumLength, double);
  ///@}

  ///@{
  /** The fewest points of a line; 0 is off. */
  vtkSetMacro(MinimumPoints, int);
  vtkGetMacro(MinimumPoints, int);
  ///@}

  ///@{
  /** One of Frames. */
  vtkSetMacro(Frame, int);
  vtkGetMacro(Frame, int);
  ///@}

  vtkGyreVortexCores(const vtkGyreVortexCores&) = delete;
  void operator=(const vtkGyreVortexCores&) = delete;

protected:
  vtkGyreVortexCores() = default;
  ~vtkGyreVortexCores() override = default;

  int FillOutputPortInformation(int port, vtkInformation* information) override;
  void Execute(vtkInformationVector** inputs, vtkInformationVector* outputs) override;

private:
  int Frame = ABSOLUTE_FRAME;
#ifndef __VTK_WRAP__
  /** Throws gyre::Error for an impossible property. */
  gyre::VortexCoreOptions ChooseOptions() const;
#endif

  int Criterion = SUJUDI_HAIMES;
  int FirstVector = VELOCITY;
  int SecondVector = ACCELERATION;
  bool HigherOrderMethod = false;
  double ReferenceVelocity[3] = {};
  bool PreFilter = true;
  bool UseBoundaryValues = true;
  double MinimumStrength = 0.5;
  double MaximumAngle = 80;
  double MinimumLength = 4;
  int MinimumPoints = 0;
};

#endif
