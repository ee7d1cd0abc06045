// A program built with an older header, whose structs are shorter, still works. Each short struct
// is on the heap, so that valgrind sees any step past its end.

#include "support.h"

typedef struct {
  size_t struct_size;
  ThrongKindId kind;
  ThrongVec3 position;
} OldSpawn;

typedef struct {
  ThrongAgentId id;
  ThrongVec3 position, velocity;
} OldAgent;

static void older_definitions(void) {
  size_t size = offsetof(ThrongKind, drag);
  ThrongKind whole = throng_default_kind(), *old = malloc(size);
  OK(throng_defaults("ThrongKind", old, size));
  CHECK(*(size_t *)old == size);
  whole.max_speed = *(float *)((char *)old + offsetof(ThrongKind, max_speed)) = 3;

  OldSpawn *olds = malloc(2 * sizeof *olds);
  ThrongSpawn spawns[2] = {throng_default_spawn(), throng_default_spawn()};
  for (int i = 0; i < 2; i++) {
    OK(throng_defaults("ThrongSpawn", &olds[i], sizeof *olds));
    spawns[i].position = olds[i].position = V(i, 5, 0);
  }

  ThrongWorld *then = empty_world(2), *now = empty_world(2);
  OK(throng_world_add_kind(then, old, NULL));
  OK(throng_world_add_kind(now, &whole, NULL));
  OK(throng_world_spawn(then, (ThrongSpawn *)olds, 2, NULL));
  OK(throng_world_spawn(now, spawns, 2, NULL));
  OK(throng_world_drive(then, 1, V(9, 0, 0)));
  OK(throng_world_drive(now, 1, V(9, 0, 0)));
  CHECK(hash_after(then, 5) == hash_after(now, 5));
  ThrongAgent agent;
  OK(throng_world_agent(then, 1, &agent, sizeof agent));
  NEAR(agent.velocity.x, 3);
  throng_world_free(then);
  throng_world_free(now);
  free(olds);
  free(old);
}

static void older_results(const ThrongWorld *world) {
  OldAgent *agents = calloc(4, sizeof *agents);
  size_t count;
  OK(throng_world_agents(world, (ThrongAgent *)agents, sizeof *agents, 4, &count));
  for (size_t i = 0; i < 4; i++) CHECK(agents[i].id == i && agents[i].position.x == i);
  OK(throng_world_agent(world, 3, (ThrongAgent *)agents, sizeof *agents));
  CHECK(count == 4 && agents[0].id == 3 && agents[1].id == 1);
  free(agents);
}

static void newer_structs(ThrongWorld *world) {
  struct { ThrongAgent agent; uint64_t more; } agents[4];
  memset(agents, 0xff, sizeof agents);
  size_t count;
  OK(throng_world_agents(world, &agents->agent, sizeof *agents, 4, &count));
  CHECK(agents[3].agent.tag == 103 && agents[3].more == 0);

  // A setting that the library would ignore is refused.
  struct { ThrongKind kind; uint64_t more; } newer = {throng_default_kind(), 1};
  newer.kind.struct_size = sizeof newer;
  REFUSED(throng_world_add_kind(world, &newer.kind, NULL), INVALID, "as new as the header");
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
  older_definitions();
  ThrongWorld *world = row_of_four(2);
  older_results(world);
  newer_structs(world);
  wrong_sizes(world);
  throng_world_free(world);
}
