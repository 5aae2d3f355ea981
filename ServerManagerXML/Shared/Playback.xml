<!-- The properties of vtkGyreSolver, but for Resolution, whose meaning differs. -->
<DoubleVectorProperty name="EndTime" command="SetEndTime" number_of_elements="1" default_values="0">
  <DoubleRangeDomain name="range" min="0"/>
  <Documentation>
    The time of the last frame, which is also shown for any later time. 0 suits the problem.
  </Documentation>
</DoubleVectorProperty>

<IntVectorProperty name="NumberOfFrames" command="SetNumberOfFrames" number_of_elements="1" default_values="401">
  <IntRangeDomain name="range" min="2"/>
  <Documentation>
    How many times the animation and the history get, from 0 to EndTime with both included. Playing forward
    goes on from the last frame, and going back starts again.
  </Documentation>
</IntVectorProperty>

<DoubleVectorProperty name="StepFactor" command="SetStepFactor"
    panel_visibility="advanced" number_of_elements="1" default_values="1">
  <DoubleRangeDomain name="range" min="0.01" max="1"/>
  <Documentation>
    The step is chosen for stability, and then multiplied by this.
  </Documentation>
</DoubleVectorProperty>

<DoubleVectorProperty name="TimestepValues" information_only="1" repeatable="1">
  <TimeStepsInformationHelper/>
  <Documentation>
    The times of the frames.
  </Documentation>
</DoubleVectorProperty>

<IdTypeVectorProperty name="LastStepCount" command="GetLastStepCount" information_only="1"
    panel_visibility="advanced" number_of_elements="1" default_values="0">
  @GYRE_HIDDEN@
  <Documentation>
    The steps that the last update took.
  </Documentation>
</IdTypeVectorProperty>

<PropertyGroup label="Time">
  <Property name="EndTime"/>
  <Property name="NumberOfFrames"/>
  <Property name="StepFactor"/>
</PropertyGroup>
