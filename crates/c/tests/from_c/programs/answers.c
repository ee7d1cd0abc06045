// Everything that reads a world gives the right answer.

#include "support.h"

static void queries(ThrongWorld *world) {
  ThrongNeighbour found[4];
  ThrongAgentId ids[4];
  size_t count;
  OK(throng_world_k_nearest(world, V(2.25f, 1, 0), NULL, found, sizeof *found, 2, &count));
  CHECK(count == 2 && found[0].id == 2 && found[1].id == 3 && found[1].distance == 0.75f);
  ThrongFilter filter = throng_default_filter();
  filter.kind = 0, filter.team = 1;
  OK(throng_world_within_radius(world, V(0, 1, 0), 2, &filter, found, sizeof *found, 4, &count));
  CHECK(count == 1 && found[0].id == 1);
  filter.team = THRONG_ANY, filter.except_team = 1, filter.except_agent = 0;
  OK(throng_world_within_box(world, V(0, 0, 0), V(5, 5, 5), &filter, ids, 4, &count));
  CHECK(count == 1 && ids[0] == 2);
  ThrongKindId kind = 9;
  OK(throng_world_find_kind(world, "soldier", &kind));
  CHECK(kind == 0);
  REFUSED(throng_world_find_kind(world, "tank", &kind), INVALID, "tank");
}

static void scenery(ThrongWorld *world) {
  ThrongObstacleId ball;
  ThrongRayHit hit;
  ThrongBool truth;
  ThrongVec3 spot;
  OK(throng_world_add_ball(world, V(10, 0, 0), 2, &ball));
  OK(throng_world_ray_cast(world, V(5, 0, 0), V(20, 0, 0), &hit, sizeof hit));
  CHECK(hit.found && hit.point.x == 8 && hit.normal.x == -1 && hit.distance == 3);
  OK(throng_world_line_of_sight(world, V(5, 0, 0), V(20, 0, 0), &truth));
  CHECK(!truth);
  OK(throng_world_remove_obstacle(world, ball));
  OK(throng_world_ray_cast(world, V(5, 0, 0), V(20, 0, 0), &hit, sizeof hit));
  CHECK(!hit.found);
  OK(throng_world_free_spot(world, 0, V(0, 1, 0), &spot, &truth));
  CHECK(truth && hypot(spot.x, spot.y - 1) >= 0.499);
}

static void orders_and_events(ThrongWorld *world) {
  ThrongCandidate candidates[4];
  ThrongAgentId target;
  size_t count;
  OK(throng_world_candidates(world, 0, candidates, sizeof *candidates, 4, &count));
  CHECK(count == 2 && candidates[1].id == 3 && candidates[1].distance == 3);
  OK(throng_world_lock(world, 0, &target));
  OK(throng_world_set_tag(world, 0, 42));
  ThrongOrder order = throng_default_order();
  order.goal = V(0, 3, 0);
  ThrongOrderId id;
  OK(throng_world_order(world, &(ThrongAgentId){0}, 1, &order, &id));

  ThrongEvent event;
  ThrongAgent agent;
  OK(throng_world_step(world));
  OK(throng_world_events(world, &event, sizeof event, 1, &count));
  CHECK(count == 1 && event.kind == THRONG_EVENT_KIND_LOCKED);
  CHECK(target == 1 && event.other == 1 && event.order == THRONG_NONE);
  OK(throng_world_agent(world, 0, &agent, sizeof agent));
  CHECK(agent.order == id && agent.target == 1 && agent.tag == 42 && agent.radius == 0.25f);

  int steps = 0;
  do {
    OK(throng_world_step(world));
    OK(throng_world_events(world, &event, sizeof event, 1, &count));
  } while (count == 0 && ++steps < 100);
  CHECK(event.kind == THRONG_EVENT_KIND_ARRIVED && event.agent == 0 && event.order == id);
  OK(throng_world_agent(world, 0, &agent, sizeof agent));
  CHECK(agent.position.y == 3 && agent.order == THRONG_NONE);
}

static void maps(void) {
  FILE *file = fopen("answers.map", "w");
  fputs("type octile\nheight 3\nwidth 5\nmap\n....@\n.....\n.....\n", file);
  fclose(file);
  ThrongWorld *world = row_of_four(2);
  ThrongMap map = throng_default_map();
  map.path = "answers.map", map.tile_size = 4;
  OK(throng_world_set_map(world, &map));
  OK(throng_world_set_tiles(world, 2, 0, 2, 1, 'T'));
  uint8_t tiles[15];
  uint32_t columns;
  size_t count;
  float length, tile_size;
  OK(throng_world_tiles(world, tiles, 15, &count, &columns, &tile_size));
  CHECK(columns == 5 && tile_size == 4 && !memcmp(tiles, "..T.@..T.......", 15));

  ThrongVec3 from = {2, 2, 0}, to = {14, 2, 0}, points[8];
  OK(throng_world_route(world, 0, from, to, points, 8, &count, &length));
  CHECK(count > 2 && points[count - 1].x == 14 && length > 16 && length < 26);
  OK(throng_world_set_tiles(world, 2, 2, 2, 2, '@'));
  OK(throng_world_route(world, 0, from, to, points, 8, &count, &length));
  ThrongBool can;
  OK(throng_world_can_reach(world, 0, from, to, &can));
  CHECK(count == 0 && isinf(length) && !can);
  throng_world_free(world);
}

static void timings_and_metrics(void) {
  ThrongWorld *world = start("flock-3d", 500);
  ThrongStepStats stats;
  ThrongPassTime passes[64];
  ThrongMetrics metrics;
  ThrongSettings settings;
  size_t count;
  uint64_t steps, planned;
  OK(throng_world_step(world));
  OK(throng_world_stats(world, &stats, sizeof stats));
  OK(throng_world_pass_times(world, passes, sizeof *passes, 64, &count));
  double total = 0;
  for (size_t i = 0; i < count; i++) total += passes[i].seconds;
  CHECK(!strcmp(passes[0].name, "index") && fabs(total - stats.total) < 1e-9 && total > 0);
  OK(throng_world_set_profiling(world, 1));
  OK(throng_world_call_times(world, passes, sizeof *passes, 64, &count));
  CHECK(count == 4 && !strcmp(passes[2].name, "spawns") && passes[2].seconds == 0);
  CHECK(stats.neighbours > 1 && stats.pairs_tested >= stats.neighbours);
  OK(throng_world_metrics(world, 1000, &metrics, sizeof metrics));
  CHECK(metrics.groups == 1 && metrics.largest_group == 500 && metrics.polarisation < 0.5);
  OK(throng_world_settings(world, &settings, sizeof settings));
  CHECK(settings.dimensions == 3 && settings.seed == 5 && settings.boundary == THRONG_BOUNDARY_WRAP);
  OK(throng_world_steps(world, &steps));
  OK(throng_world_planned_steps(world, &planned));
  CHECK(steps == 1 && planned > 1);
  throng_world_free(world);
}

// The host's left is `up x forward` where it is right-handed, and the opposite where it is not.
static void left_stays_left(ThrongAxes axes, float handedness) {
  ThrongVec3 forward, left, back;
  OK(throng_axes_to_host(axes, V(1, 0, 0), &forward));
  OK(throng_axes_to_host(axes, V(0, 1, 0), &left));
  CHECK(left.x == handedness * forward.z && left.z == -handedness * forward.x);
  OK(throng_axes_to_engine(axes, V(0, 2, 0), &back));
  CHECK(back.z == 2);

  float yaw, heading;
  OK(throng_axes_yaw(axes, 0.5f, &yaw));
  OK(throng_axes_heading(axes, yaw, &heading));
  NEAR(heading, 0.5);

  ThrongWorld *world = row_of_four(2);
  ThrongTransform then[4], now[4], between[4];
  size_t count;
  OK(throng_world_drive(world, 3, V(cosf(0.5f), sinf(0.5f), 0)));
  hash_after(world, 3);
  OK(throng_world_transforms(world, axes, 0, then, sizeof *then, 4, &count));
  OK(throng_world_transforms(world, axes, 1, now, sizeof *now, 4, &count));
  OK(throng_world_transforms(world, axes, 0.5f, between, sizeof *between, 4, &count));
  CHECK(now[3].tag == 103 && now[3].position.y == 0 && now[3].position.x != then[3].position.x);
  NEAR(between[3].position.x, (then[3].position.x + now[3].position.x) / 2);
  NEAR(now[3].rotation[1] / now[3].rotation[3], tan(yaw / 2));
  throng_world_free(world);
}

static void notes(void) {
  FILE *table = fopen("lost.csv", "w");
  fputs("x,y\n1,2\nnan,nan\n", table);
  fclose(table);
  ThrongScenario *scenario;
  ThrongWorld *world;
  OK(throng_scenario_open("lost.csv", &scenario));
  OK(throng_scenario_start(scenario, NULL, &world));
  char text[200];
  size_t count;
  OK(throng_world_notes(world, text, sizeof text, &count));
  CHECK(strstr(text, "lost.csv:3: 1 agent is missing") && count == strlen(text) + 1);
  throng_world_free(world);
  throng_scenario_free(scenario);
}

int main(void) {
  for (uint32_t dimensions = 2; dimensions <= 3; dimensions++) {
    ThrongWorld *world = row_of_four(dimensions);
    queries(world);
    scenery(world);
    orders_and_events(world);
    throng_world_free(world);
  }
  maps();
  notes();
  timings_and_metrics();
  left_stays_left(THRONG_AXES_Y_UP_RIGHT_HANDED, 1);
  left_stays_left(THRONG_AXES_Y_UP_LEFT_HANDED, -1);
}
