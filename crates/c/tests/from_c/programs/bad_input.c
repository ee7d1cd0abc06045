// Bad input is an error that names its cause, and leaves the world as it was.

#include "support.h"

static void null_pointers(ThrongWorld *world) {
  ThrongSettings settings = throng_default_settings();
  ThrongOrder order = throng_default_order();
  ThrongWorld *made = world;
  ThrongSave *save;
  ThrongAgent agent;
  size_t count;
  REFUSED(throng_world_new(NULL, NULL, &made), NULL, "`settings`");
  CHECK(made == NULL);
  REFUSED(throng_world_new(&settings, NULL, NULL), NULL, "`world`");
  REFUSED(throng_world_step(NULL), NULL, "`world`");
  REFUSED(throng_world_len(NULL, &count), NULL, "`world`");
  REFUSED(throng_world_len(world, NULL), NULL, "`len`");
  REFUSED(throng_world_save(NULL, &save), NULL, "`world`");
  REFUSED(throng_world_load(NULL, NULL, &made), NULL, "`save`");
  REFUSED(throng_world_restore(world, NULL), NULL, "`snapshot`");
  REFUSED(throng_scenario_start(NULL, NULL, &made), NULL, "`scenario`");
  REFUSED(throng_read_save(NULL, &save), NULL, "`path`");
  REFUSED(throng_world_order(world, NULL, 1, &order, NULL), NULL, "`agents`");
  order.point_count = 2;
  REFUSED(throng_world_order(world, NULL, 0, &order, NULL), NULL, "`points`");
  REFUSED(throng_world_agent(world, 0, NULL, sizeof agent), NULL, "`agent`");
  REFUSED(throng_world_agents(world, NULL, sizeof agent, 4, &count), NULL, "`agents`");
  REFUSED(throng_world_agents(world, &agent, sizeof agent, 1, NULL), NULL, "`count`");
  REFUSED(throng_world_set_camera(world, 0, &V(0, 0, 0), NULL), NULL, "`direction`");
  OK(throng_world_despawn(world, NULL, 0));
  throng_world_free(NULL);
  throng_save_free(NULL);
  throng_snapshot_free(NULL);
  throng_scenario_free(NULL);
}

// Agent 2 is stowed, and agent 3 has been despawned.
static void stale_ids(ThrongWorld *world) {
  ThrongOrder order = throng_default_order();
  ThrongAgent agent;
  REFUSED(throng_world_agent(world, 3, &agent, sizeof agent), STALE_ID, "agent 3");
  REFUSED(throng_world_agent(world, 2, &agent, sizeof agent), STOWED, "agent 2");
  REFUSED(throng_world_drive(world, THRONG_NONE, V(0, 0, 0)), STALE_ID, "not in this world");
  REFUSED(throng_world_order(world, (ThrongAgentId[]){0, 3}, 2, &order, NULL), STALE_ID, "agent 3");
  REFUSED(throng_world_despawn(world, (ThrongAgentId[]){0, 9}, 2), STALE_ID, "agent 9");
  REFUSED(throng_world_set_kind(world, 0, 65536), INVALID, "kind 65536");
  REFUSED(throng_world_remove_obstacle(world, 0), INVALID, "obstacle");
}

static void bad_values(ThrongWorld *world) {
  ThrongWorld *made;
  ThrongSettings settings = throng_default_settings();
  ThrongExecution execution = throng_default_execution();
  execution.index = "octree";
  REFUSED(throng_world_new(&settings, &execution, &made), INVALID, "octree");
  settings.boundary = 3;
  REFUSED(throng_world_new(&settings, NULL, &made), INVALID, "`boundary` is 3");
  settings.dimensions = 4;
  REFUSED(throng_world_new(&settings, NULL, &made), INVALID, "`dimensions` is 4");

  ThrongKind kind = throng_default_kind();
  kind.foresight = NAN;
  REFUSED(throng_world_add_kind(world, &kind, NULL), INVALID, "`foresight`");
  kind.name = "\xff";
  REFUSED(throng_world_add_kind(world, &kind, NULL), INVALID, "UTF-8");
  ThrongOrder order = throng_default_order();
  order.shape = 77;
  REFUSED(throng_world_order(world, NULL, 0, &order, NULL), INVALID, "THRONG_SHAPE_");
  order.kind = 77;
  REFUSED(throng_world_order(world, NULL, 0, &order, NULL), INVALID, "THRONG_ORDER_KIND_");
  ThrongSpawn spawns[2] = {throng_default_spawn(), throng_default_spawn()};
  spawns[1].team = 65536;
  REFUSED(throng_world_spawn(world, spawns, 2, NULL), INVALID, "`team`");
  REFUSED(throng_world_spawn(world, spawns, (size_t)-1, NULL), INVALID, "more than memory");
  ThrongScatter scatter = throng_default_scatter();
  scatter.max = V(1, 1, 1);
  REFUSED(throng_world_scatter(world, &scatter, NULL), INVALID, "`min`");
  ThrongMap map = throng_default_map();
  REFUSED(throng_world_set_map(world, &map), INVALID, "2D");
  map.columns = map.rows = 1 << 16;
  REFUSED(throng_world_set_map(world, &map), INVALID, "65536");
  float yaw;
  REFUSED(throng_axes_yaw(3, 0, &yaw), INVALID, "`axes`");
  REFUSED(throng_defaults("ThrongTank", &kind, sizeof kind), INVALID, "ThrongKind");
}

static void bad_scenarios(void) {
  ThrongScenario *scenario;
  ThrongWorld *world;
  REFUSED(throng_scenario_open("flok", &scenario), FILE, "`flock`");
  OK(throng_scenario_parse("mine", "[world]\ndt = -1\n", &scenario));
  REFUSED(throng_scenario_start(scenario, NULL, &world), FILE, "mine:2");
  throng_scenario_free(scenario);
}

int main(void) {
  CHECK(*throng_last_error() == 0);
  ThrongWorld *world = row_of_four(3);
  OK(throng_world_stow(world, 2));
  OK(throng_world_despawn(world, &(ThrongAgentId){3}, 1));
  uint64_t before = hash_after(world, 0);
  null_pointers(world);
  stale_ids(world);
  bad_values(world);
  bad_scenarios();
  CHECK(hash_after(world, 0) == before);
  throng_world_free(world);
}
