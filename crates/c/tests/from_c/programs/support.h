// Assertions and small worlds for the test programs.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "throng.h"

#define CHECK(truth)                                                                            \
  do {                                                                                          \
    if (!(truth)) {                                                                             \
      fprintf(stderr, "%s:%d: %s\nlast error: %s\n", __FILE__, __LINE__, #truth, throng_last_error()); \
      exit(1);                                                                                  \
    }                                                                                           \
  } while (0)

#define OK(call) CHECK((call) == THRONG_STATUS_OK)
#define REFUSED(call, status, words) \
  CHECK((call) == THRONG_STATUS_##status && strstr(throng_last_error(), words))
#define NEAR(found, wanted) CHECK(fabs((found) - (wanted)) < 1e-4)
#define V(x, y, z) ((ThrongVec3){x, y, z})

static inline ThrongWorld *empty_world(uint32_t dimensions) {
  ThrongSettings settings = throng_default_settings();
  settings.dimensions = dimensions;
  settings.dt = 0.05f;
  ThrongWorld *world;
  OK(throng_world_new(&settings, NULL, &world));
  return world;
}

// Agents 0 to 3 stand at x = 0 to 3, with tags from 100. The odd ones are of team 1.
static inline ThrongWorld *row_of_four(uint32_t dimensions) {
  ThrongWorld *world = empty_world(dimensions);
  ThrongLockOn lock = throng_default_lock_on();
  lock.range = 10;
  ThrongKind kind = throng_default_kind();
  kind.name = "soldier";
  kind.max_speed = 2;
  kind.radius = 0.25f;
  kind.lock = &lock;
  OK(throng_world_add_kind(world, &kind, NULL));
  ThrongSpawn spawns[4];
  for (int i = 0; i < 4; i++) {
    spawns[i] = throng_default_spawn();
    spawns[i].position = V(i, 1, 0);
    spawns[i].team = i % 2;
    spawns[i].tag = 100 + i;
  }
  OK(throng_world_spawn(world, spawns, 4, NULL));
  return world;
}

static inline ThrongWorld *start(const char *name, size_t agents) {
  ThrongScenario *scenario;
  ThrongWorld *world;
  OK(throng_scenario_open(name, &scenario));
  OK(throng_scenario_set(scenario, "world.seed", "5"));
  OK(throng_scenario_scale_to(scenario, agents));
  OK(throng_scenario_start(scenario, NULL, &world));
  throng_scenario_free(scenario);
  return world;
}

static inline uint64_t hash_after(ThrongWorld *world, int steps) {
  uint64_t hash;
  while (steps-- > 0) OK(throng_world_step(world));
  OK(throng_world_state_hash(world, &hash));
  return hash;
}
