/* The C interface of libgyre, on which every front end stands. docs/c-interface.md shows its use.
 *
 * Text is UTF-8, and ends in a zero. A function or a callback that returns int32_t as a flag returns 0 for
 * failure. Callbacks run on the thread that called in, except for GyreReadRows. The numbers of types, cell
 * types, roles and ghost flags are those of VTK's file formats. */
#ifndef GYRE_H
#define GYRE_H

/* NOLINTBEGIN(modernize-use-using, modernize-deprecated-headers) */
#include <stdint.h>

#if !defined(GYRE_EXPORTS)
#define GYRE_API
#elif defined(_WIN32)
#define GYRE_API __declspec(dllexport)
#else
#define GYRE_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* It rises with any change to this file that a compiled caller would notice. */
#define GYRE_INTERFACE_VERSION 1

typedef enum GyreType {
  GYRE_VOID = 0,
  GYRE_CHAR = 2,
  GYRE_UINT8 = 3,
  GYRE_INT16 = 4,
  GYRE_UINT16 = 5,
  GYRE_INT32 = 6,
  GYRE_UINT32 = 7,
  GYRE_LONG = 8,
  GYRE_ULONG = 9,
  GYRE_FLOAT32 = 10,
  GYRE_FLOAT64 = 11,
  GYRE_ID = 12,   /* 64 bits */
  GYRE_TEXT = 13, /* each value is a const char* */
  GYRE_INT8 = 15,
  GYRE_INT64 = 16,
  GYRE_UINT64 = 17
} GyreType;

/* What an array is to its block. Each array of offsets starts with 0, has one entry more than there are
 * lists, and is followed here by the array that it divides. */
typedef enum GyrePlace {
  GYRE_POINT_DATA,
  GYRE_CELL_DATA,
  GYRE_FIELD_DATA,
  GYRE_ROW_DATA,
  GYRE_POINTS,
  GYRE_X_COORDINATES,
  GYRE_Y_COORDINATES,
  GYRE_Z_COORDINATES,
  /* Unstructured grids. */
  GYRE_CELL_TYPES,
  GYRE_CELL_OFFSETS,
  GYRE_CELL_POINTS,
  /* Poly data, whose cells are numbered in this order. */
  GYRE_VERTEX_OFFSETS,
  GYRE_VERTEX_POINTS,
  GYRE_LINE_OFFSETS,
  GYRE_LINE_POINTS,
  GYRE_POLYGON_OFFSETS,
  GYRE_POLYGON_POINTS,
  GYRE_STRIP_OFFSETS,
  GYRE_STRIP_POINTS,
  /* Polyhedra as a stream: at each cell's start (or -1), its number of faces, then each face's size and
     points. */
  GYRE_FACE_STARTS,
  GYRE_FACE_STREAM,
  /* Or as lists: the faces of each cell, and the points of each face. */
  GYRE_CELL_FACE_OFFSETS,
  GYRE_CELL_FACES,
  GYRE_FACE_OFFSETS,
  GYRE_FACE_POINTS,
  /* The names along a further path to the block, as in an assembly. */
  GYRE_ALIAS
} GyrePlace;

typedef enum GyreRole {
  GYRE_SCALARS = 1 << 0,
  GYRE_VECTORS = 1 << 1,
  GYRE_NORMALS = 1 << 2,
  GYRE_RATIONAL_WEIGHTS = 1 << 9,
  GYRE_HIGHER_ORDER_DEGREES = 1 << 10
} GyreRole;

/* Writes some rows of an array to `out`, in the array's type. Several threads may call it at once. */
typedef int32_t (*GyreReadRows)(void* source, int64_t first, int64_t rows, void* out);

typedef struct GyreArray {
  const char* name;
  /* Row after row, aligned for the type. If null, `read` gives them. */
  const void* values;
  GyreReadRows read;
  /* In an input, the argument of `read`. In an output, see GyreHost::write_output. */
  void* source;
  int64_t rows;
  /* A number that changes whenever the values at this address may have, so that they need not be hashed to
   * recognise a mesh. 0 promises nothing. */
  uint64_t stamp;
  int32_t components;
  int32_t type;  /* GyreType */
  int32_t place; /* GyrePlace */
  int32_t roles; /* GyreRole bits */
} GyreArray;

typedef enum GyreKind {
  GYRE_GROUP, /* holds other blocks, or nothing that Gyre reads */
  GYRE_IMAGE,
  GYRE_RECTILINEAR,
  GYRE_CURVILINEAR,
  GYRE_POLY_DATA,
  GYRE_UNSTRUCTURED,
  GYRE_TABLE
} GyreKind;

/* Point (i, j, k) of an image is at origin + direction * (i, j, k) * spacing. Other grids use only the
 * extent. */
typedef struct GyreLattice {
  int32_t extent[6];
  double origin[3];
  double spacing[3];
  double direction[9]; /* by rows */
} GyreLattice;

typedef struct GyreBlock {
  const char* name; /* may be null */
  const GyreArray* arrays;
  int32_t array_count;
  int32_t kind;   /* GyreKind */
  int32_t parent; /* the index of an earlier block; -1 for the first */
  int32_t id;     /* the number by which users know it: VTK's flat index */
  GyreLattice lattice;
} GyreBlock;

typedef enum GyreKeeps { GYRE_KEEPS_NOTHING, GYRE_KEEPS_FIELD_DATA, GYRE_KEEPS_INPUT } GyreKeeps;

/* A dataset, or a tree of them. */
typedef struct GyreData {
  const GyreBlock* blocks;
  int32_t block_count;
  /* GyreKeeps: what an output takes over from input 0. With GYRE_KEEPS_INPUT, it has a block for each of that
   * input's, whose arrays are to be added in order. Of those, one of type GYRE_VOID removes the array of its
   * name, or without a name, clears its roles. For FTLE it is input 1, where that is connected. */
  int32_t keeps;
  double time; /* NaN for none */
  /* A number that changes when the user marks any block as modified. */
  uint64_t stamp;
} GyreData;

/* What is known of an input before it is read. */
typedef struct GyreInput {
  /* Its time steps. Or with `is_continuous`, the two ends of a range in which any time can be read. */
  const double* times;
  int64_t time_count;
  int32_t is_continuous;
  int32_t connections;
  /* How many points its source is about to make; 0 where that is unknown. */
  double planned_points;
} GyreInput;

typedef struct GyreCaseRequest {
  const char* folder;
  /* The patches to read, as ParaView's OpenFOAM reader names them. */
  const char* const* patches;
  int32_t patch_count;
  int32_t with_zones;
  double time;
} GyreCaseRequest;

/* What this rank and another send each other. A part of 0 bytes is left out on both sides. */
typedef struct GyreMessage {
  int32_t rank;
  const void* outgoing;
  int64_t outgoing_bytes;
  void* incoming;
  int64_t incoming_bytes;
} GyreMessage;

/* The program that runs a filter. Each callback gets `self` first. */
typedef struct GyreHost {
  void* self;

  /* The ranks that update together. With a `rank_count` of 1, the next five may be null. */
  int32_t rank;
  int32_t rank_count;
  const void* group; /* the same for all calls on one set of ranks */
  int32_t (*send)(void* self, int32_t rank, const void* bytes, int64_t count);
  int32_t (*receive)(void* self, int32_t rank, void* bytes, int64_t count);
  /* In place of `send` and `receive`: `post` starts all the messages of an exchange, and the `wait` that
   * follows completes them. Gyre may compute in between. Both may be null, which is slower. */
  int32_t (*post)(void* self, const GyreMessage* messages, int32_t count);
  int32_t (*wait)(void* self);

  /* Takes the fraction done, and returns 0 to abort. May be null. */
  int32_t (*progress)(void* self, double fraction);
  /* Takes a warning, or the cause of a failure. */
  void (*report)(void* self, int32_t is_error, const char* text);

  /* Describes an input, after bringing it to `time` unless that is NaN. The values of its arrays must last
   * until that input is read again, or the update ends. The structs and text must last until the next call.
   */
  int32_t (*read_input)(void* self, int32_t port, int32_t connection, double time, GyreData* data);
  /* Describes some patches of an OpenFOAM case, without fields. They are copied before the next call. It is
   * needed only for inputs that have the field array CasePath. */
  int32_t (*read_case)(void* self, const GyreCaseRequest* request, GyreData* data);
  /* Takes an output, once the update has succeeded on all ranks. To keep the values of a numeric array beyond
   * the call, pass its `source` to gyre_retain(). */
  int32_t (*write_output)(void* self, int32_t port, const GyreData* data);

  const GyreInput* inputs;
  int32_t input_count;
  /* The part that a source is to make: a piece, or for a grid an extent. */
  int32_t piece;
  int32_t piece_count;
  int32_t extent[6];
  /* How outputs store cells: polyhedra as lists instead of a stream, and wedges wound as from VTK 9.7 on. */
  int32_t wants_face_lists;
  int32_t wants_reversed_wedges;
  /* The time that is asked for; NaN for none. */
  double time;
  /* A number that changes with anything upstream, but not with the time. While it and the properties stay the
   * same, a filter that steps through time goes on from where it was. */
  uint64_t stamp;
} GyreHost;

typedef enum GyreSplits { GYRE_SPLITS_AS_INPUT, GYRE_SPLITS_IN_PIECES, GYRE_SPLITS_IN_EXTENTS } GyreSplits;

/* What a filter will give. */
typedef struct GyreOutputPlan {
  /* The times that it offers, valid until the next call; none where they are the input's. */
  const double* times;
  int64_t time_count;
  int32_t kind;        /* a source's first output; GYRE_GROUP for a filter */
  int32_t splits;      /* GyreSplits */
  GyreLattice lattice; /* of the whole, if that output is a grid */
} GyreOutputPlan;

/* What a filter wants of an input. */
typedef struct GyreInputPlan {
  double time; /* NaN for the time that is asked for */
  int32_t wants_whole_extent;
  /* The update will refuse this input for its size, so it had better not be made. */
  int32_t is_refused;
} GyreInputPlan;

/* Memory is in MiB. */
typedef struct GyreDevice {
  const char* name;
  const char* host;
  double total;
  double free; /* -1 for a GPU that has not been started */
  double held;
  int32_t ranks;
} GyreDevice;

typedef enum GyreOutcome { GYRE_FAILED, GYRE_DONE, GYRE_ABORTED } GyreOutcome;
typedef enum GyreChange { GYRE_REFUSED, GYRE_CHANGED, GYRE_UNCHANGED } GyreChange;
typedef struct GyreFilter GyreFilter;

GYRE_API int32_t gyre_interface_version(void);

/* Takes a name such as "Gradient"; null for an unknown one. A filter is for one thread at a time, and keeps
 * its last mesh on the device until it is deleted. */
GYRE_API GyreFilter* gyre_new(const char* name);
GYRE_API void gyre_delete(GyreFilter* filter);

/* Each returns a GyreChange, and refuses an unknown property or values of the wrong kind or number. Ranges
 * are checked by the update. A choice is set by its number. An array is set by two texts: "POINTS", "CELLS",
 * "POINTS_THEN_CELLS" or "CELLS_THEN_POINTS", and its name, which is empty for the default. With
 * "CELLS_THEN_POINTS" that is the likeliest velocity. */
GYRE_API int32_t gyre_set_numbers(GyreFilter* filter, const char* name, const double* values, int32_t count);
GYRE_API int32_t gyre_set_texts(GyreFilter* filter, const char* name, const char* const* values,
                                int32_t count);
GYRE_API int32_t gyre_get_numbers(GyreFilter* filter, const char* name, double* values, int32_t count);
/* Null for what is no text. It lasts until the property changes. */
GYRE_API const char* gyre_get_text(GyreFilter* filter, const char* name);

/* For a host with a pipeline. Neither calls back. `plans` has room for host->input_count. */
GYRE_API int32_t gyre_plan_outputs(GyreFilter* filter, const GyreHost* host, GyreOutputPlan* plan);
GYRE_API int32_t gyre_plan_inputs(GyreFilter* filter, const GyreHost* host, GyreInputPlan* plans);

/* Returns a GyreOutcome, the same on all ranks, which must all call it. */
GYRE_API int32_t gyre_update(GyreFilter* filter, const GyreHost* host);

/* Each call of gyre_retain() keeps an output array's values until one of gyre_release() with their address.
 * Any thread may release, at any time. */
GYRE_API int32_t gyre_retain(const void* source);
/* The same for values that are retained already. It fails for any other address. */
GYRE_API int32_t gyre_retain_again(const void* values);
GYRE_API void gyre_release(void* values);

/* The names of the only field data that Gyre reads, up to a null. */
GYRE_API const char* const* gyre_field_arrays(void);
/* How likely a vector of this name is to be the velocity, as VelocityOdds counts it. */
GYRE_API int32_t gyre_odds_of_velocity(const char* name);

/* Calls `found` for each machine's CPU, followed by its GPUs. All ranks must call it. */
GYRE_API int32_t gyre_survey_devices(const GyreHost* host,
                                     void (*found)(void* self, const GyreDevice* device));
/* Empty where this process can use a GPU. */
GYRE_API const char* gyre_why_no_gpu(void);
/* Frees the cached meshes on all devices, and returns idle GPU memory to the driver. During an update, this
 * and gyre_delete() take effect when it ends. */
GYRE_API void gyre_release_memory(void);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-use-using, modernize-deprecated-headers) */

#endif
