// The twin of ../same_hash.rs.

#include <inttypes.h>

#include "support.h"

static void report(ThrongWorld *world, int steps) {
  size_t events = 0, count, len;
  while (steps-- > 0) {
    OK(throng_world_step(world));
    OK(throng_world_events(world, NULL, 0, 0, &count));
    events += count;
  }
  OK(throng_world_len(world, &len));
  printf("%016" PRIx64 " %zu %zu\n", hash_after(world, 0), len, events);
}

static void add_models(ThrongWorld *world) {
  ThrongVicsek vicsek = throng_default_vicsek();
  vicsek.range = 2, vicsek.noise = 0.5f;
  ThrongZones zones = throng_default_zones();
  zones.repulsion = 0.5f, zones.orientation = 2, zones.attraction = 5;
  zones.view = 4, zones.noise = 0.1f;
  ThrongKind flier = throng_default_kind();
  flier.max_speed = 3, flier.vicsek = &vicsek;
  OK(throng_world_add_kind(world, &flier, NULL));
  flier.vicsek = NULL, flier.zones = &zones;
  OK(throng_world_add_kind(world, &flier, NULL));
}

static void add_bird(ThrongWorld *world) {
  ThrongReaction reactions[2] = {throng_default_reaction(), throng_default_reaction()};
  reactions[0].kind = 0, reactions[0].range = 3, reactions[0].weight = 2, reactions[0].flees = 1;
  reactions[1].kind = 1, reactions[1].range = 5, reactions[1].weight = 0.7f;
  ThrongBoids boids = throng_default_boids();
  boids.range = 4, boids.separation_range = 1.5f;
  boids.cohesion = 0.4f, boids.separation = 3, boids.alignment = 0.9f;
  boids.goal = V(20, 15, 10), boids.goal_weight = 0.1f, boids.goal_speed = 6;
  boids.goal_path = &V(5, 6, 7), boids.goal_path_count = 1;
  boids.coast = 0.8f, boids.horizon = 1.1f, boids.solver = THRONG_SOLVER_LITERAL;
  boids.view = 5, boids.nearest = 7, boids.wander = 0.3f;
  boids.cruise_speed = 4.5f, boids.cruise_weight = 0.6f;
  boids.margin = 2.5f, boids.margin_weight = 1.2f;
  boids.reactions = reactions, boids.reaction_count = 2;
  ThrongKind bird = throng_default_kind();
  bird.min_speed = 2, bird.max_speed = 8, bird.max_accel = 30, bird.drag = 0.1f;
  bird.turn_rate = 3, bird.turn_radius = 0.5f, bird.boids = &boids;
  OK(throng_world_add_kind(world, &bird, NULL));
}

static void flocks(uint32_t dimensions) {
  ThrongSettings settings = throng_default_settings();
  settings.dimensions = dimensions, settings.dt = 0.02f, settings.seed = 7;
  settings.size = V(40, 30, 20);
  settings.boundary = dimensions == 2 ? THRONG_BOUNDARY_WRAP : THRONG_BOUNDARY_BOUNCE;
  ThrongExecution execution = throng_default_execution();
  execution.threads = 3, execution.index = "kiddo";
  ThrongWorld *world;
  OK(throng_world_new(&settings, &execution, &world));
  add_models(world);
  add_bird(world);
  ThrongScatter scatter = throng_default_scatter();
  scatter.count = 100, scatter.speed = 3;
  for (; scatter.kind < 3; scatter.kind++) OK(throng_world_scatter(world, &scatter, NULL));
  OK(throng_world_add_ball(world, V(10, 10, 10), 3, NULL));
  OK(throng_world_add_cuboid(world, V(25, 5, 5), V(30, 9, 15), NULL));
  report(world, 60);
  throng_world_free(world);
}

static void lay_map(ThrongWorld *world) {
  uint8_t tiles[16][24];
  memset(tiles, '.', sizeof tiles);
  for (int row = 0; row < 16; row++) tiles[row][10] = row < 10 ? '@' : 'W';
  ThrongMap map = throng_default_map();
  map.columns = 24, map.rows = 16, map.tiles = (uint8_t *)tiles, map.opaque = "OTW";
  map.tile_size = 2, map.route_budget = 100, map.route_memory = 1 << 20;
  OK(throng_world_set_map(world, &map));
  OK(throng_world_set_tiles(world, 14, 8, 15, 11, 'T'));
}

// Ours are agents 0 to 11, and theirs follow.
enum { THEIRS = 12 };
static const ThrongAgentId ours[THEIRS] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};

static void add_armies(ThrongWorld *world) {
  ThrongLockOn lock = throng_default_lock_on();
  lock.range = 30, lock.half_angle = 2, lock.keep_angle = 0.4f, lock.grace = 1;
  lock.priority = THRONG_PRIORITY_NEAREST;
  ThrongKind kind = throng_default_kind();
  kind.max_speed = 4, kind.max_accel = 6, kind.max_brake = 9, kind.radius = 0.4f, kind.mass = 2;
  kind.layers = 3, kind.yields = THRONG_YIELDS_TO_ALL, kind.foresight = 2.5f, kind.lock = &lock;
  kind.costs['W'] = 3;
  ThrongKindId other;
  OK(throng_world_add_kind(world, &kind, NULL));
  OK(throng_world_add_kind(world, &kind, &other));
  kind.max_speed = 2;
  OK(throng_world_replace_kind(world, other, &kind));

  ThrongScatter scatter = throng_default_scatter();
  scatter.count = 12, scatter.min = V(2, 2, 0), scatter.max = V(12, 12, 2);
  scatter.heading = 1, scatter.team = 2;
  OK(throng_world_scatter(world, &scatter, NULL));
  ThrongSpawn spawns[8];
  for (int i = 0; i < 8; i++) {
    spawns[i] = throng_default_spawn();
    spawns[i].kind = other, spawns[i].position = V(40, 3 + 3 * i, 1);
    spawns[i].velocity = V(-1, 0, 0), spawns[i].heading = 3, spawns[i].team = 1, spawns[i].tag = i;
  }
  ThrongAgentId first;
  OK(throng_world_spawn(world, spawns, 8, &first));
  CHECK(first == THEIRS);
}

static void tell(ThrongWorld *world, ThrongAgentId agent, ThrongOrderKind kind) {
  ThrongVec3 points[] = {{44, 9, 0}, {44, 4, 2}};
  ThrongOrder order = throng_default_order();
  order.kind = kind, order.distance = 0.5f, order.heading = 2, order.turn = THRONG_TURN_LEFT;
  order.points = points, order.point_count = 2;
  OK(throng_world_order(world, &agent, 1, &order, NULL));
}

static void units(uint32_t dimensions) {
  ThrongWorld *world = empty_world(dimensions);
  if (dimensions == 2) lay_map(world);
  add_armies(world);

  OK(throng_world_set_kind(world, 0, 1));
  OK(throng_world_set_auto_lock(world, ours, 12, 1));
  ThrongOrder order = throng_default_order();
  order.goal = V(34, 8, 1), order.shape = THRONG_SHAPE_BOX;
  order.facing = 0.5f, order.spacing = 1.5f, order.match_speed = 1;
  OK(throng_world_order(world, ours, 12, &order, NULL));
  order.kind = THRONG_ORDER_KIND_CHASE, order.range = 1, order.queue = 1;
  OK(throng_world_order(world, ours, 12, &order, NULL));
  tell(world, THEIRS, THRONG_ORDER_KIND_BRAKE);
  tell(world, THEIRS + 1, THRONG_ORDER_KIND_FACE);
  tell(world, THEIRS + 2, THRONG_ORDER_KIND_WAYPOINTS);
  tell(world, THEIRS + 3, THRONG_ORDER_KIND_HOLD);
  tell(world, THEIRS + 4, THRONG_ORDER_KIND_STOP);
  OK(throng_world_drive(world, THEIRS + 5, V(0, 0.5f, 0)));
  report(world, 100);

  tell(world, THEIRS + 4, THRONG_ORDER_KIND_RESUME);
  OK(throng_world_teleport(world, THEIRS, V(36, 3, 0)));
  OK(throng_world_knock(world, THEIRS + 1, V(3, 1, 0)));
  OK(throng_world_set_scale(world, 1, 0.5f, 0.6f, 0.7f));
  OK(throng_world_set_team(world, THEIRS + 6, 3));
  OK(throng_world_set_allied(world, 3, 2, 1));
  OK(throng_world_set_targetable(world, THEIRS + 2, 0));
  OK(throng_world_set_camera(world, THEIRS + 3, &V(40, 9, 0), &V(-1, 0, 0)));
  OK(throng_world_lock(world, THEIRS + 3, NULL));
  OK(throng_world_cycle_lock(world, THEIRS + 3, THRONG_CYCLE_RIGHT, NULL));
  OK(throng_world_lock_on(world, THEIRS + 4, 5));
  OK(throng_world_unlock(world, 2));
  OK(throng_world_stow(world, 3));
  OK(throng_world_unstow(world, 3, V(30, 3, 0)));
  OK(throng_world_despawn(world, &(ThrongAgentId){THEIRS + 7}, 1));
  report(world, 200);
  throng_world_free(world);
}

static void scenario(const char *name) {
  ThrongWorld *world = start(name, 200);
  OK(throng_world_step(world));
  report(world, 20);
  throng_world_free(world);
}

int main(void) {
  flocks(2);
  flocks(3);
  units(2);
  units(3);
  scenario("group-move");
  scenario("flock-3d");
}
