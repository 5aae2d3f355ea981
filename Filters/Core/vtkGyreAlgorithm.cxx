#include "vtkGyreAlgorithm.h"

#include "Core/PipelineHost.h"
#include "Input/ImplicitFunctions.h"
#include "Output/VtkOutput.h"

#include <vtkDataObjectTypes.h>
#include <vtkErrorCode.h>
#include <vtkImplicitFunction.h>
#include <vtkInformation.h>
#include <vtkInformationDoubleVectorKey.h>
#include <vtkInformationIntegerVectorKey.h>
#include <vtkInformationVector.h>
#include <vtkMultiProcessController.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <algorithm>
#include <cmath>
#include <optional>

namespace {

using Pipeline = vtkStreamingDemandDrivenPipeline;

void ClearOutputs(vtkInformationVector* outputs) {
  for (int port = 0; port < outputs->GetNumberOfInformationObjects(); ++port) {
    if (vtkDataObject* output = vtkDataObject::GetData(outputs, port)) {
      output->Initialize();
    }
  }
}

const char* AssociationOf(vtkInformation* array) {
  switch (array->Get(vtkDataObject::FIELD_ASSOCIATION())) {
  case vtkDataObject::FIELD_ASSOCIATION_POINTS: return "POINTS";
  case vtkDataObject::FIELD_ASSOCIATION_CELLS: return "CELLS";
  case vtkDataObject::FIELD_ASSOCIATION_POINTS_THEN_CELLS: return "POINTS_THEN_CELLS";
  default: return "NONE";
  }
}

void OfferOutput(const GyreOutputPlan& plan, int port, bool hasOwnType, vtkInformation* output) {
  if (plan.time_count > 0) {
    const double range[2] = {plan.times[0], plan.times[plan.time_count - 1]};
    output->Set(Pipeline::TIME_STEPS(), plan.times, static_cast<int>(plan.time_count));
    output->Set(Pipeline::TIME_RANGE(), range, 2);
  }
  if (port == 0 && (plan.kind == GYRE_IMAGE || plan.kind == GYRE_RECTILINEAR)) {
    output->Set(Pipeline::WHOLE_EXTENT(), plan.lattice.extent, 6);
    output->Set(vtkDataObject::ORIGIN(), plan.lattice.origin, 3);
    output->Set(vtkDataObject::SPACING(), plan.lattice.spacing, 3);
  } else if (hasOwnType) {
    output->Remove(Pipeline::WHOLE_EXTENT());
  }
  if (plan.splits != GYRE_SPLITS_AS_INPUT) {
    const bool byExtent = plan.splits == GYRE_SPLITS_IN_EXTENTS;
    output->Set(byExtent ? vtkAlgorithm::CAN_PRODUCE_SUB_EXTENT() : vtkAlgorithm::CAN_HANDLE_PIECE_REQUEST(),
                1);
    output->Remove(byExtent ? vtkAlgorithm::CAN_HANDLE_PIECE_REQUEST()
                            : vtkAlgorithm::CAN_PRODUCE_SUB_EXTENT());
  }
}

} // namespace

struct vtkGyreAlgorithm::Internals {
  std::unique_ptr<GyreFilter, void (*)(GyreFilter*)> filter;
  std::vector<Input> inputs;
  std::vector<const char*> outputs;
  std::map<int, const char*> arrays;
  std::map<std::string, std::vector<std::string>> names;
  std::map<std::string, std::vector<double>> lists;
  std::map<std::string, vtkSmartPointer<vtkImplicitFunction>> functions;
  std::vector<double> numbers;
  std::optional<vtkSmartPointer<vtkMultiProcessController>> controller;
  /// The time that the output which asks for an update wants.
  double askedTime = NAN;

  bool HasOwnType(int port) const { return std::string(outputs[port]) != "vtkDataObject"; }

  /// The input that the outputs take after.
  int PassedPort(vtkAlgorithm* algorithm) const {
    return inputs.size() > 1 && inputs[1] == Input::Passed && algorithm->GetNumberOfInputConnections(1) > 0
               ? 1
               : 0;
  }

  bool SetTexts(const char* property, const std::vector<std::string>& values) const {
    std::vector<const char*> texts(values.size());
    std::transform(values.begin(), values.end(), texts.begin(),
                   [](const std::string& text) { return text.c_str(); });
    return gyre_set_texts(filter.get(), property, texts.data(), static_cast<int32_t>(texts.size())) ==
           GYRE_CHANGED;
  }

  bool SetNumbers(const char* property, const std::vector<double>& values) const {
    return gyre_set_numbers(filter.get(), property, values.data(), static_cast<int32_t>(values.size())) ==
           GYRE_CHANGED;
  }

  void PassFunctions() const {
    for (const auto& [property, function] : functions) {
      for (const auto& [part, values] : gyre::PropertiesOf(property, function)) {
        SetNumbers(part.c_str(), values);
      }
    }
  }

  /// VTK keeps the input arrays, and tells no subclass when they change.
  void PassArrays(vtkAlgorithm* algorithm) const {
    for (const auto& [index, property] : arrays) {
      vtkInformation* array = algorithm->GetInputArrayInformation(index);
      const char* name = array->Get(vtkDataObject::FIELD_NAME());
      SetTexts(property, {AssociationOf(array), name != nullptr ? name : ""});
    }
  }
};

vtkGyreAlgorithm::vtkGyreAlgorithm(const char* filter, std::vector<Input> inputs,
                                   std::vector<const char*> outputs, std::map<int, const char*> arrays)
    : State(new Internals{
          {gyre_new(filter), gyre_delete}, std::move(inputs), std::move(outputs), std::move(arrays)}) {
  this->SetNumberOfInputPorts(static_cast<int>(this->State->inputs.size()));
  this->SetNumberOfOutputPorts(static_cast<int>(this->State->outputs.size()));
}

vtkGyreAlgorithm::~vtkGyreAlgorithm() = default;

void vtkGyreAlgorithm::SetController(vtkMultiProcessController* controller) {
  this->State->controller = controller;
  this->Modified();
}

vtkMultiProcessController* vtkGyreAlgorithm::GetController() {
  return this->State->controller ? this->State->controller->Get()
                                 : vtkMultiProcessController::GetGlobalController();
}

void vtkGyreAlgorithm::SetNumbers(const char* property, const std::vector<double>& values) {
  if (this->State->SetNumbers(property, values)) {
    this->Modified();
  }
}

void vtkGyreAlgorithm::AddNumber(const char* property, double value) {
  this->State->lists[property].push_back(value);
  this->SetNumbers(property, this->State->lists[property]);
}

void vtkGyreAlgorithm::ClearNumbers(const char* property) {
  this->State->lists.erase(property);
  this->SetNumbers(property, {});
}

void vtkGyreAlgorithm::SetFunction(const char* property, vtkImplicitFunction* function) {
  this->State->functions[property] = function;
  this->Modified();
}

vtkMTimeType vtkGyreAlgorithm::GetMTime() {
  vtkMTimeType latest = this->Superclass::GetMTime();
  for (const auto& [property, function] : this->State->functions) {
    latest = std::max(latest, function ? function->GetMTime() : 0);
  }
  return latest;
}

void vtkGyreAlgorithm::SetText(const char* property, const char* value) {
  if (this->State->SetTexts(property, {value != nullptr ? value : ""})) {
    this->Modified();
  }
}

void vtkGyreAlgorithm::AddName(const char* property, const char* name) {
  this->State->names[property].emplace_back(name != nullptr ? name : "");
  if (this->State->SetTexts(property, this->State->names[property])) {
    this->Modified();
  }
}

void vtkGyreAlgorithm::ClearNames(const char* property) {
  this->State->names.erase(property);
  if (this->State->SetTexts(property, {})) {
    this->Modified();
  }
}

double* vtkGyreAlgorithm::GetNumbers(const char* property, int count) {
  this->State->numbers.assign(count, 0);
  gyre_get_numbers(this->State->filter.get(), property, this->State->numbers.data(), count);
  return this->State->numbers.data();
}

const char* vtkGyreAlgorithm::GetText(const char* property) {
  return gyre_get_text(this->State->filter.get(), property);
}

int vtkGyreAlgorithm::FillInputPortInformation(int port, vtkInformation* information) {
  information->Set(vtkAlgorithm::INPUT_REQUIRED_DATA_TYPE(), "vtkDataSet");
  information->Append(vtkAlgorithm::INPUT_REQUIRED_DATA_TYPE(), "vtkCompositeDataSet");
  information->Append(vtkAlgorithm::INPUT_REQUIRED_DATA_TYPE(), "vtkHyperTreeGrid");
  information->Set(vtkAlgorithm::INPUT_IS_OPTIONAL(), this->State->inputs[port] != Input::One ? 1 : 0);
  information->Set(vtkAlgorithm::INPUT_IS_REPEATABLE(), this->State->inputs[port] == Input::Any ? 1 : 0);
  return 1;
}

int vtkGyreAlgorithm::FillOutputPortInformation(int port, vtkInformation* information) {
  information->Set(vtkDataObject::DATA_TYPE_NAME(), this->State->outputs[port]);
  return 1;
}

int vtkGyreAlgorithm::RequestDataObject(vtkInformation* /*request*/, vtkInformationVector** inputs,
                                        vtkInformationVector* outputs) {
  vtkSmartPointer<vtkDataObject> like;
  if (!this->State->HasOwnType(0)) {
    vtkDataObject* passed = vtkDataObject::GetData(inputs[this->State->PassedPort(this)]);
    if (passed == nullptr) {
      return 0;
    }
    like = gyre::NewOutputFor(passed);
  } else if (std::string(this->State->outputs[0]) == "vtkDataSet") {
    const gyre::PipelineHost pipeline(this, nullptr, outputs, NAN);
    GyreOutputPlan plan{};
    gyre_plan_outputs(this->State->filter.get(), &pipeline.host, &plan);
    like.TakeReference(vtkDataObjectTypes::NewDataObject(plan.kind == GYRE_IMAGE ? VTK_IMAGE_DATA
                                                         : plan.kind == GYRE_RECTILINEAR
                                                             ? VTK_RECTILINEAR_GRID
                                                             : VTK_UNSTRUCTURED_GRID));
  }
  vtkDataObject* output = vtkDataObject::GetData(outputs);
  if (like && (output == nullptr || output->GetDataObjectType() != like->GetDataObjectType())) {
    outputs->GetInformationObject(0)->Set(vtkDataObject::DATA_OBJECT(), like);
  }
  return 1;
}

int vtkGyreAlgorithm::RequestInformation(vtkInformation* /*request*/, vtkInformationVector** inputs,
                                         vtkInformationVector* outputs) {
  if (const int port = this->State->PassedPort(this); port > 0) {
    // The pipeline has copied those of the first input.
    for (vtkInformationKey* key : std::initializer_list<vtkInformationKey*>{
             Pipeline::WHOLE_EXTENT(), vtkDataObject::ORIGIN(), vtkDataObject::SPACING()}) {
      outputs->GetInformationObject(0)->CopyEntry(inputs[port]->GetInformationObject(0), key);
    }
  }
  const gyre::PipelineHost pipeline(this, nullptr, outputs, NAN);
  GyreOutputPlan plan{};
  gyre_plan_outputs(this->State->filter.get(), &pipeline.host, &plan);
  for (int port = 0; port < this->GetNumberOfOutputPorts(); ++port) {
    OfferOutput(plan, port, this->State->HasOwnType(port), outputs->GetInformationObject(port));
  }
  return 1;
}

int vtkGyreAlgorithm::RequestUpdateExtent(vtkInformation* request, vtkInformationVector** /*inputs*/,
                                          vtkInformationVector* outputs) {
  vtkInformation* asking =
      outputs->GetInformationObject(std::max(request->Get(Pipeline::FROM_OUTPUT_PORT()), 0));
  const bool hasTime = asking->Has(Pipeline::UPDATE_TIME_STEP()) != 0;
  this->State->askedTime = hasTime ? asking->Get(Pipeline::UPDATE_TIME_STEP()) : NAN;
  this->State->PassArrays(this);
  this->State->PassFunctions();
  gyre::PipelineHost(this, nullptr, outputs, this->State->askedTime).RequestInputs(this->State->filter.get());
  return 1;
}

int vtkGyreAlgorithm::RequestData(vtkInformation* /*request*/, vtkInformationVector** /*inputs*/,
                                  vtkInformationVector* outputs) {
  // The memory of the last results can be used again once VTK has let go of it.
  ClearOutputs(outputs);
  gyre::PipelineHost pipeline(this, this->GetController(), outputs, this->State->askedTime);
  pipeline.passedPort = this->State->PassedPort(this);
  const int32_t outcome = gyre_update(this->State->filter.get(), &pipeline.host);
  if (outcome != GYRE_DONE) {
    ClearOutputs(outputs);
    pipeline.RestoreTimes();
  }
  for (const std::string& warning : pipeline.warnings) {
    vtkWarningMacro(<< warning);
  }
  if (outcome == GYRE_ABORTED) {
    this->SetAbortOutput(true);
  } else if (outcome == GYRE_FAILED) {
    vtkErrorMacro(<< pipeline.error);
  }
  this->SetErrorCode(outcome == GYRE_FAILED ? vtkErrorCode::UserError : vtkErrorCode::NoError);
  // If this returned 0, the pipeline would keep this request's extent, and the next valid request could fail.
  return 1;
}
