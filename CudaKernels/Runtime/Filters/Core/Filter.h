#pragma once

#include "Properties/Algorithm.h"
#include "Runtime/Filters/Core/Pipeline.h"
#include "Runtime/Update.h"

namespace gyre {

/// What a filter will give. GyreOutputPlan explains its members.
struct OutputPlan {
  std::vector<double> times;
  GyreKind kind = GYRE_GROUP;
  GyreSplits splits = GYRE_SPLITS_AS_INPUT;
  GyreLattice lattice = kEmptyLattice;

  /// Invalid frames become a single one, and the update refuses them.
  void Offer(const Frames& frames);
};

/// The base of every filter and source. A subclass reports a problem by throwing Error on any rank, at any
/// point; every output is then empty.
class Filter {
public:
  virtual ~Filter() = default;

  PropertyRef Property(const char* name);
  void NoteChange() { ++revision_; }

  /// The plans are made before the properties are checked, so they must bear any value.
  virtual OutputPlan PlanOutputs(const Pipeline& /*pipeline*/) const { return {}; }
  virtual void PlanInputs(const Pipeline& /*pipeline*/, GyreInputPlan* /*plans*/) {}

  /// Runs Execute() through an Updater, which chooses the device and keeps the ranks in step. Collective.
  UpdateReport Update(const std::string& kind, Pipeline& pipeline, Communicator& ranks);
  /// Hands the outputs to the host, and returns whether all ranks that worked together could. Collective.
  bool Deliver(const Pipeline& pipeline, Communicator& ranks) const;

protected:
  explicit Filter(AlgorithmProperties& properties) : properties_(properties) {}

  /// Does the work. It starts afresh on every rank when one of them falls back to the CPU.
  virtual void Execute(Pipeline& pipeline) = 0;
  /// Roughly how long Execute() would take on one CPU core, for Auto to weigh.
  virtual double EstimateCoreSeconds(Pipeline& pipeline) = 0;
  /// If not, Ranks() is this rank alone during Execute().
  virtual bool SharesWorkAmongRanks() const { return true; }

  ScalarType ResultType(bool inputIsSingle) const;
  /// For the filters that can compute in single precision. Collective.
  bool ComputesInSingle(bool inputIsSingle) const;

  /// It changes with the properties and with all that is upstream, but not with the time that is asked for.
  using Version = std::pair<std::uint64_t, std::uint64_t>;
  Version VersionOf(const Pipeline& pipeline) const { return {revision_, pipeline.Host().stamp}; }

private:
  AlgorithmProperties& properties_;
  Updater updater_;
  std::uint64_t revision_ = 0;
};

template <class Properties>
struct PropertyHolder {
  Properties properties;
};

/// A kind of filter, with the generated properties of one description as its member `properties`.
template <class Base, class Properties>
class Described : protected PropertyHolder<Properties>, public Base {
public:
  Described() : Base(this->properties) {}
};

/// Null for an unknown name. The generated Catalogue.cxx calls each filter's function NewName().
std::unique_ptr<Filter> NewFilter(const std::string& name);
int InputCountOf(const std::string& name);

} // namespace gyre
