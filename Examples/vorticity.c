/* Computes the vorticity of a solid body's rotation through libgyre's C interface. */
#include "gyre.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { kSide = 3, kPoints = kSide * kSide * kSide };

typedef struct Flow {
  double velocity[kPoints][3];
  GyreArray array;
  GyreBlock block;
} Flow;

static void Describe(Flow* flow) {
  for (int i = 0; i < kPoints; ++i) {
    flow->velocity[i][0] = -(i / kSide % kSide);
    flow->velocity[i][1] = i % kSide;
  }
  flow->array = (GyreArray){.name = "U",
                            .values = flow->velocity,
                            .rows = kPoints,
                            .components = 3,
                            .type = GYRE_FLOAT64,
                            .place = GYRE_POINT_DATA};
  flow->block = (GyreBlock){.arrays = &flow->array,
                            .array_count = 1,
                            .kind = GYRE_IMAGE,
                            .parent = -1,
                            .lattice = {.extent = {0, kSide - 1, 0, kSide - 1, 0, kSide - 1},
                                        .spacing = {1, 1, 1},
                                        .direction = {1, 0, 0, 0, 1, 0, 0, 0, 1}}};
}

static int32_t ReadInput(void* self, int32_t port, int32_t connection, double time, GyreData* data) {
  (void)port, (void)connection, (void)time;
  *data = (GyreData){.blocks = &((Flow*)self)->block, .block_count = 1, .time = NAN};
  return 1;
}

static int32_t WriteOutput(void* self, int32_t port, const GyreData* data) {
  (void)self, (void)port;
  for (int i = 0; i < data->blocks[0].array_count; ++i) {
    const GyreArray* array = &data->blocks[0].arrays[i];
    if (array->name != NULL && strcmp(array->name, "Vorticity") == 0) {
      const double* first = array->values;
      printf("The vorticity is (%.3f, %.3f, %.3f).\n", first[0], first[1], first[2]);
    }
  }
  return 1;
}

static void Report(void* self, int32_t isError, const char* text) {
  (void)self;
  fprintf(stderr, "%s: %s\n", isError ? "Error" : "Warning", text);
}

int main(void) {
  static Flow flow;
  Describe(&flow);
  const GyreInput input = {.connections = 1};
  const GyreHost host = {.self = &flow,
                         .rank_count = 1,
                         .report = Report,
                         .read_input = ReadInput,
                         .write_output = WriteOutput,
                         .inputs = &input,
                         .input_count = 1,
                         .time = NAN};
  const char* const array[] = {"POINTS", "U"};
  const double on = 1;

  if (gyre_interface_version() != GYRE_INTERFACE_VERSION) {
    return 2;
  }
  GyreFilter* filter = gyre_new("Gradient");
  gyre_set_texts(filter, "ScalarArray", array, 2);
  gyre_set_numbers(filter, "ComputeVorticity", &on, 1);
  const int32_t outcome = gyre_update(filter, &host);
  gyre_delete(filter);
  return outcome == GYRE_DONE ? 0 : 1;
}
