#include "Runtime/Input/FieldSelection.h"

#include "Core/Exec/Error.h"
#include "Runtime/Data/ArrayColumns.h"
#include "Runtime/Input/OpenFoam/ReaderTree.h"
#include "Runtime/VelocityName.h"

#include <set>
#include <utility>

namespace gyre {
namespace {

const char* Adjective(Location location) {
  return location == Location::Points ? "point" : "cell";
}

bool IsOfKind(int components, FieldKind kind) {
  return kind == FieldKind::Any || kind == FieldKind::ScalarFirst ||
         (kind == FieldKind::Scalar ? components == 1 : components == 2 || components == 3);
}

void RequireKind(const FieldSelection& field, const char* property, FieldKind kind) {
  if (field.components > 0 && !IsOfKind(field.components, kind)) {
    const bool wantsScalar = kind == FieldKind::Scalar;
    throw Error(Text(property, wantsScalar ? " needs one component" : " needs a vector of 2 or 3 components",
                     ", but '", field.name, "' has ", field.components, ". Set it to a ",
                     wantsScalar ? "scalar." : "vector."));
  }
}

/// Normals and their like are the velocity only if they were made the active vectors, or nothing else is
/// there.
char MeritOf(const Array& array, FieldKind kind, bool goesByName) {
  if (kind == FieldKind::ScalarFirst && array.components == 1) {
    return std::numeric_limits<signed char>::max();
  }
  if (goesByName && kind != FieldKind::Scalar && IsOfKind(array.components, FieldKind::Vector)) {
    return static_cast<char>(OddsOfVelocity(array.name));
  }
  const bool isUnlikely = kind == FieldKind::Vector && (array.roles & GYRE_VECTORS) == 0 &&
                          OddsOfVelocity(array.name) == VelocityOdds::Excluded;
  return isUnlikely ? 0 : 1;
}

/// Chooses the default array, the same on all ranks. A proposal is a string of a merit, a location and a
/// name, and the first of the highest merit wins.
FieldSelection AgreeOnDefault(const std::vector<Block>& blocks, FieldKind kind, bool goesByName,
                              Location preferred) {
  std::string best;
  const auto consider = [&best](const std::string& proposal) {
    if (!proposal.empty() && (best.empty() || proposal[0] > best[0])) {
      best = proposal;
    }
  };
  for (const Location location : {preferred, Other(preferred)}) {
    for (const Block& block : blocks) {
      std::vector<const Array*> candidates = block.data->Named(location);
      for (const int role : {GYRE_SCALARS, GYRE_VECTORS}) {
        std::stable_partition(candidates.begin(), candidates.end(),
                              [role](const Array* array) { return (array->roles & role) != 0; });
      }
      for (const Array* array : candidates) {
        if (IsOfKind(array->components, kind)) {
          consider(Text(MeritOf(*array, kind, goesByName), static_cast<char>(location), array->name));
        }
      }
    }
  }
  const std::string own = std::exchange(best, {});
  for (const Bytes& text : Ranks().AllDistinctLists(Bytes(own.begin(), own.end()))) {
    consider({text.begin(), text.end()});
  }
  return best.empty() ? FieldSelection() : FieldSelection{best.substr(2), static_cast<Location>(best[1])};
}

std::string ListArrays(const std::vector<Block>& blocks) {
  std::set<std::string> entries;
  for (const Block& block : blocks) {
    for (const Location location : {Location::Points, Location::Cells}) {
      for (const Array* array : block.data->Named(location)) {
        entries.insert(Text("'", array->name, "' (", Adjective(location), "s)"));
      }
    }
  }
  std::string list;
  for (const std::string& entry : entries) {
    list += (list.empty() ? ": " : ", ") + entry;
  }
  return list;
}

/// Sets the number of components and the precision from the blocks of all ranks.
void FindComponentsAndPrecision(FieldSelection& field, const std::vector<Block>& blocks) {
  struct Found {
    int minComponents = kMaxIndex;
    int maxComponents = 0;
    bool allSingle = true;
  };
  const auto combine = [](const Found& a, const Found& b) {
    return Found{std::min(a.minComponents, b.minComponents), std::max(a.maxComponents, b.maxComponents),
                 a.allSingle && b.allSingle};
  };
  Found found;
  for (const Block& block : blocks) {
    const Array* array = field.In(block);
    if (array == nullptr) {
      continue;
    }
    if (array->rows != block.Count(field.location)) {
      throw Error(Text("The ", Adjective(field.location), " array '", field.name, "' has ", array->rows,
                       " tuples, but ", block.Label(), " has ", block.Count(field.location), " ",
                       Adjective(field.location), "s. Give the array the right size."));
    }
    const int components = array->components;
    found = combine(found, {components, components, array->type == GYRE_FLOAT32});
  }
  found = Ranks().AllReduce(found, combine);
  if (found.maxComponents > found.minComponents) {
    throw Error(Text("The array '", field.name, "' has ", found.minComponents,
                     " components in some blocks and ", found.maxComponents,
                     " in others. Extract the blocks that belong together."));
  }
  field.components = found.maxComponents;
  field.isSingle = found.allSingle;
}

} // namespace

const Array* FieldSelection::In(const Block& block) const {
  const Array* array = block.Find(location, name);
  // Fluent's reader gives a zone of inner faces two cells, but one value, for each face.
  return array != nullptr && block.IsZone() && array->rows != block.Count(location) ? nullptr : array;
}

FieldSelection SelectField(const std::vector<Block>& blocks, const ArrayChoice& choice) {
  const auto& [property, kind, association, name] = choice;
  // The Python plugin offers this entry, so a state may bring it to any front end.
  const bool isAutomatic = name == "(automatic)";
  const bool isNamed = !name.empty() && !isAutomatic;
  const bool isEither = association == "POINTS_THEN_CELLS" || association == "CELLS_THEN_POINTS";
  FieldSelection field;
  if (!isNamed) {
    const bool prefersCells = association == "CELLS_THEN_POINTS";
    field = AgreeOnDefault(blocks, kind, isAutomatic || prefersCells,
                           prefersCells ? Location::Cells : Location::Points);
  } else if (isEither || association == "POINTS" || association == "CELLS") {
    field = {name, association[0] == 'C' ? Location::Cells : Location::Points};
  } else {
    throw Error(
        Text("The array '", name, "' is neither point nor cell data. Set ", property, " to one that is."));
  }

  FindComponentsAndPrecision(field, blocks);
  if (field.components == 0 && isEither) {
    field.location = Other(field.location);
    FindComponentsAndPrecision(field, blocks);
  }
  if (field.components == 0 && !isNamed) {
    throw Error(Text("The input has no point or cell ",
                     kind == FieldKind::Vector ? "vector" : (kind == FieldKind::Scalar ? "scalar" : "array"),
                     ". Load or compute one, and set ", property, " to it."));
  }
  if (field.components == 0) {
    throw Error(Text("The input has no numeric ", isEither ? "point or cell" : Adjective(field.location),
                     " array named '", name, "'. Set ", property, " to one of its arrays", ListArrays(blocks),
                     "."));
  }
  RequireKind(field, property, kind);
  return field;
}

FieldSelection FindField(const std::vector<Block>& blocks, const std::string& name, Location location,
                         const char* property, FieldKind kind) {
  FieldSelection field{name, location};
  FindComponentsAndPrecision(field, blocks);
  RequireKind(field, property, kind);
  return field;
}

std::vector<std::string> DropBlocksWithout(const FieldSelection& field, std::vector<Block>& blocks) {
  const auto carries = [&](const Block& block) { return field.In(block) != nullptr; };
  if (!Ranks().Any(!std::all_of(blocks.begin(), blocks.end(), carries))) {
    return {};
  }
  int dimension = kNone;
  for (const Block& block : blocks) {
    dimension = carries(block) && dimension < 3 ? std::max(dimension, block.Dimension()) : dimension;
  }
  dimension = Ranks().Max(dimension);
  const auto dropped = std::stable_partition(blocks.begin(), blocks.end(), [&](const Block& block) {
    return carries(block) || block.IsZone() || block.Dimension() < dimension;
  });
  std::vector<std::string> labels;
  std::transform(dropped, blocks.end(), std::back_inserter(labels),
                 [](const Block& block) { return block.Label(); });
  const std::vector<Block> meshes(dropped, blocks.end());
  blocks.erase(dropped, blocks.end());
  for (const Block& mesh : meshes) {
    const auto goesWithIt = [&](const Block& block) { return foam::IsPartOfRegion(block, mesh); };
    blocks.erase(std::remove_if(blocks.begin(), blocks.end(), goesWithIt), blocks.end());
  }
  return labels;
}

FieldInput MarshalField(const FieldSelection& field, const std::vector<Block>& blocks) {
  FieldInput input{field.location, HostColumn<double>(field.Width()), HostColumn<std::uint8_t>(),
                   field.conditions, CountInputRows(blocks, field.location)};
  bool isEverywhere = true;
  for (const Block& block : blocks) {
    const Array* array =
        block.boundaryRows && !field.conditions.empty() ? block.boundaryRows.get() : field.In(block);
    if (array != nullptr) {
      AppendReals(input.values, *array, block.Count(field.location));
    } else {
      input.values.AppendConstant(block.Count(field.location), 0);
    }
    input.carried.AppendConstant(block.Count(field.location), array != nullptr ? 1 : 0);
    isEverywhere = isEverywhere && array != nullptr;
  }
  if (isEverywhere) {
    input.carried = HostColumn<std::uint8_t>();
  }
  // A mask where the field is goes before one in the other location.
  const Location other = Other(field.location);
  const auto maskElsewhere = [&](const Block& block) {
    return block.valid.at(static_cast<int>(field.location)) ? nullptr
                                                            : block.valid.at(static_cast<int>(other)).get();
  };
  if (std::any_of(blocks.begin(), blocks.end(), maskElsewhere)) {
    for (const Block& block : blocks) {
      if (const Array* valid = maskElsewhere(block)) {
        input.validElsewhere.AppendInPlace(valid->rows, valid->Writable<std::uint8_t>());
      } else {
        input.validElsewhere.AppendConstant(block.Count(other), 1);
      }
    }
  }
  return input;
}

} // namespace gyre
