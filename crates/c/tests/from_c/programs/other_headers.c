// A struct from the header of another version is refused before it is touched. Each is on the heap,
// so that valgrind sees any step past its end.

#include "support.h"

static void other_definitions(ThrongWorld *world, size_t size) {
  size_t *other = calloc(1, size);
  REFUSED(throng_defaults("ThrongKind", other, size), INVALID, "another version");
  CHECK(*other == 0);
  *other = size;
  REFUSED(throng_world_add_kind(world, (ThrongKind *)other, NULL), INVALID, "another version");
  free(other);
}

static void other_results(const ThrongWorld *world, size_t size) {
  ThrongAgent *agents = calloc(4, size);
  size_t count;
  REFUSED(throng_world_agents(world, agents, size, 4, &count), INVALID, "another version");
  REFUSED(throng_world_agent(world, 3, agents, size), INVALID, "another version");
  CHECK(*(ThrongAgentId *)agents == 0);
  free(agents);
}

static void wrong_sizes(ThrongWorld *world) {
  ThrongSpawn spawns[2] = {throng_default_spawn()};
  REFUSED(throng_world_spawn(world, &spawns[1], 1, NULL), INVALID, "`struct_size` is 0");
  REFUSED(throng_world_spawn(world, spawns, 2, NULL), INVALID, "item 1");
  ThrongAgent agents[3] = {[2] = {.id = 99}};
  size_t count;
  REFUSED(throng_world_agents(world, agents, 3, sizeof *agents, &count), INVALID, "`item_size`");
  REFUSED(throng_world_agents(world, agents, sizeof *agents, 2, &count), TOO_SMALL, "there are 4");
  CHECK(count == 4 && agents[1].id == 1 && agents[2].id == 99);
}

int main(void) {
  ThrongWorld *world = row_of_four(2);
  for (int change = -8; change <= 8; change += 16) {
    other_definitions(world, sizeof(ThrongKind) + change);
    other_results(world, sizeof(ThrongAgent) + change);
  }
  wrong_sizes(world);
  throng_world_free(world);
}
