// Prints the hash at which a scenario ends.

#include <inttypes.h>
#include <stdio.h>

#include "throng.h"

int main(int count, char **arguments) {
  ThrongScenario *scenario;
  ThrongWorld *world;
  uint64_t steps, hash;
  int failed = count != 2 || throng_scenario_open(arguments[1], &scenario) ||
               throng_scenario_start(scenario, NULL, &world) || throng_world_planned_steps(world, &steps);
  while (!failed && steps--) failed = throng_world_step(world);
  if (failed || throng_world_state_hash(world, &hash)) {
    fprintf(stderr, "%s\n", throng_last_error());
    return 1;
  }
  printf("%016" PRIx64, hash);
}
