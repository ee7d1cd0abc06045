// A squad marches through a gap in a wall, by way of a saved game.

#include <stdio.h>
#include <stdlib.h>

#include "throng.h"

enum { SQUAD = 16 };

static void require(int truth, const char *complaint) {
  if (!truth) {
    fprintf(stderr, "%s\n", complaint);
    exit(1);
  }
}

static void check(ThrongStatus status) { require(status == THRONG_STATUS_OK, throng_last_error()); }

static ThrongWorld *deploy(void) {
  ThrongSettings settings = throng_default_settings();
  settings.dt = 1.0f / 30;
  ThrongWorld *world;
  check(throng_world_new(&settings, NULL, &world));

  ThrongMap map = throng_default_map();
  map.columns = 40;
  map.rows = 24;
  check(throng_world_set_map(world, &map));
  check(throng_world_set_tiles(world, 20, 0, 21, 15, '@'));

  ThrongKind soldier = throng_default_kind();
  soldier.radius = 0.4f;
  soldier.max_speed = 3;
  soldier.max_accel = 6;
  ThrongScatter scatter = throng_default_scatter();
  scatter.count = SQUAD;
  scatter.min = (ThrongVec3){2, 2, 0};
  scatter.max = (ThrongVec3){10, 10, 0};
  check(throng_world_add_kind(world, &soldier, &scatter.kind));
  check(throng_world_scatter(world, &scatter, NULL));

  // The player drags a box, and right-clicks.
  ThrongAgentId selected[SQUAD];
  size_t count;
  check(throng_world_within_box(world, scatter.min, scatter.max, NULL, selected, SQUAD, &count));
  ThrongOrder order = throng_default_order();
  order.goal = (ThrongVec3){32, 6, 0};
  order.shape = THRONG_SHAPE_BOX;
  check(throng_world_order(world, selected, count, &order, NULL));
  return world;
}

static ThrongWorld *save_and_load(ThrongWorld *world) {
  ThrongSave *save;
  check(throng_world_save(world, &save));
  throng_world_free(world);
  check(throng_world_load(save, NULL, &world));
  throng_save_free(save);
  return world;
}

int main(void) {
  ThrongWorld *world = deploy();
  size_t count;
  int steps = 0;
  for (int marching = SQUAD; marching > 0; steps++) {
    require(steps < 3000, "the squad should arrive");
    if (steps == 100) world = save_and_load(world);
    check(throng_world_step(world));
    ThrongEvent events[SQUAD];
    check(throng_world_events(world, events, sizeof *events, SQUAD, &count));
    for (size_t i = 0; i < count; i++) {
      marching -= events[i].kind == THRONG_EVENT_KIND_ARRIVED ||
                  events[i].kind == THRONG_EVENT_KIND_ARRIVED_NEAR;
    }
  }
  ThrongTransform drawn[SQUAD];
  check(throng_world_transforms(world, THRONG_AXES_Y_UP_LEFT_HANDED, 1, drawn, sizeof *drawn, SQUAD,
                                &count));
  printf("%zu arrive after %d steps, and Unity would draw the first at (%.1f, %.1f, %.1f)\n", count,
         steps, drawn->position.x, drawn->position.y, drawn->position.z);
  throng_world_free(world);
}
