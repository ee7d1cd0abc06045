// Polygons, gates, terrain speeds and the orders that go to buildings.

#include "support.h"

static ThrongEventKind ending_of(ThrongWorld *world, ThrongAgentId agent, ThrongOrder order) {
  OK(throng_world_order(world, &agent, 1, &order, NULL));
  ThrongEvent event;
  size_t count = 0;
  for (int step = 0; count == 0; step++) {
    CHECK(step < 600);
    OK(throng_world_step(world));
    OK(throng_world_events(world, &event, sizeof event, 1, &count));
  }
  return event.kind;
}

int main(void) {
  ThrongWorld *world = row_of_four(2);
  ThrongVec3 land[] = {{-2, -2, 0}, {20, -2, 0}, {20, 6, 0}, {-2, 6, 0}};
  ThrongVec3 tower[] = {{14, 0, 0}, {17, 1, 0}, {15, 3, 0}};
  uint32_t triangles[] = {0, 1, 2, 0, 2, 3};
  uint16_t team = 1;
  ThrongObstacle walls[3] = {throng_default_obstacle(), throng_default_obstacle(), throng_default_obstacle()};
  walls[0].kind = THRONG_OBSTACLE_KIND_OUTSIDE;
  walls[0].points = land, walls[0].point_count = 4;
  walls[0].indices = triangles, walls[0].index_count = 5;
  walls[1].kind = THRONG_OBSTACLE_KIND_CUBOID;
  walls[1].min = V(8, -2, 0), walls[1].max = V(9, 6, 0);
  walls[1].open_to = &team, walls[1].open_to_count = 1;
  walls[2].points = tower, walls[2].point_count = 3;
  REFUSED(throng_world_add_obstacles(world, walls, 3, NULL), INVALID, "ring_sizes");
  walls[0].index_count = 6;
  ThrongObstacleId first, found_id;
  OK(throng_world_add_obstacles(world, walls, 3, &first));

  ThrongBool yes;
  OK(throng_world_obstacle_at(world, V(15, 1, 0), &found_id, &yes));
  CHECK(yes && found_id == first + 2);
  OK(throng_world_can_reach(world, 0, V(0, 4, 0), V(12, 4, 0), &yes));
  CHECK(!yes);
  OK(throng_world_can_reach_for_team(world, 0, team, V(0, 4, 0), V(12, 4, 0), &yes));
  CHECK(yes);

  ThrongOrder approach = throng_default_order();
  approach.kind = THRONG_ORDER_KIND_APPROACH;
  approach.building = first + 2, approach.range = 0.5f;
  CHECK(ending_of(world, 3, approach) == THRONG_EVENT_KIND_ARRIVED);
  CHECK(ending_of(world, 2, approach) == THRONG_EVENT_KIND_UNREACHABLE);
  OK(throng_world_can_see(world, 2, 3, &yes));
  CHECK(!yes);

  team = 0;
  OK(throng_world_set_gate(world, first + 1, &team, 1));
  ThrongOrder any = throng_default_order();
  ThrongVec3 goals[] = {{19, 5, 0}, {12, 4, 0}};
  any.kind = THRONG_ORDER_KIND_MOVE_TO_ANY;
  any.goals = goals, any.goal_count = 2, any.within = 1;
  CHECK(ending_of(world, 2, any) == THRONG_EVENT_KIND_ARRIVED);

  ThrongObstacleId ids[3];
  size_t count;
  OK(throng_world_obstacles(world, ids, 3, &count));
  OK(throng_world_remove_obstacles(world, ids, count));
  OK(throng_world_obstacles(world, ids, 3, &count));
  CHECK(count == 0);

  ThrongKind slow = throng_default_kind();
  slow.speeds['S'] = 0;
  REFUSED(throng_world_add_kind(world, &slow, NULL), INVALID, "speeds");
  FILE *file = fopen("a.mesh", "w");
  CHECK(file && fputs("mesh 3 3 1  0 0  9 0  0 9  1 3 1 2 3 0 0 0", file) >= 0 && fclose(file) == 0);
  OK(throng_world_add_level(world, "a.mesh", 2, NULL, 0));
  OK(throng_world_line_of_sight(world, V(1, 1, 0), V(16, 1, 0), &yes));
  CHECK(yes);
  OK(throng_world_line_of_sight(world, V(1, 1, 0), V(18, 1, 0), &yes));
  CHECK(!yes);
  throng_world_free(world);
}
