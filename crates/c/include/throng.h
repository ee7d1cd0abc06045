// throng: a data-oriented, parallel crowd engine. Made by cbindgen from crates/c/src: edit that.
//
// Failures     A call returns a ThrongStatus, and throng_last_error() says why it failed. A refused
//              call leaves the world as it was, and a handle that it was to make is set to null.
// Pointers     Each is null, or aligned and valid for what the function says. Null is an error unless
//              the comment allows it, its array is empty, or it is being freed. Nothing that is passed
//              in is kept, and no two results overlap. Strings are UTF-8 and end with a zero.
// Definitions  A struct that starts with `struct_size` comes from its throng_default_ function, at
//              the end of this header. Set the fields that you need.
// Results      `item_size` is the `sizeof` one result. An array is filled up to its `capacity`, and
//              `count` gets the number of items in all. A null array with no capacity only counts.
// Versions     Use the header that came with the library. A struct of another size is refused.
// Threads      Any thread may use a handle. Calls that take it as const may overlap, and no others.
// Units        World units, seconds and radians. z is up, and a heading turns from +x toward +y.

#ifndef THRONG_H
#define THRONG_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

// No agent, or no order.
#define THRONG_NONE 18446744073709551615ull

// An optional number that is not given. An optional vector has it in both x and y.
#define THRONG_UNSET -1e10

// In a filter, a kind or a team that is not asked about.
#define THRONG_ANY 4294967295

// How a call went. Later versions may add failures, so compare with `THRONG_STATUS_OK`.
enum ThrongStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It worked.
  THRONG_STATUS_OK = 0,
  // A pointer that is needed is null.
  THRONG_STATUS_NULL = 1,
  // A setting or an argument has a value that it cannot take.
  THRONG_STATUS_INVALID = 2,
  // The agent has been despawned, or this world never had it.
  THRONG_STATUS_STALE_ID = 3,
  // The agent is stowed.
  THRONG_STATUS_STOWED = 4,
  // The array is full, and `count` says how many items there are in all.
  THRONG_STATUS_TOO_SMALL = 5,
  // A file or a scenario could not be read, accepted or written.
  THRONG_STATUS_FILE = 6,
  // The system would not start the threads.
  THRONG_STATUS_THREADS = 7,
  // A fault in throng. If it was changing a world, that world can only be freed.
  THRONG_STATUS_PANIC = 8,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ThrongStatus ThrongStatus;
#else
typedef uint32_t ThrongStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What an event reports. An order ends with exactly one of the first five.
// Later versions may add more.
enum ThrongEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The order is done.
  THRONG_EVENT_KIND_ARRIVED = 0,
  // The spot is taken, and the unit has come as near as the others let it.
  THRONG_EVENT_KIND_ARRIVED_NEAR = 1,
  // There is no way to the goal, and the unit has come as near as it can.
  THRONG_EVENT_KIND_UNREACHABLE = 2,
  // The unit gave up after making no progress.
  THRONG_EVENT_KIND_STUCK = 3,
  // The order was replaced, its target was lost, or the unit left the world.
  THRONG_EVENT_KIND_CANCELLED = 4,
  // The unit has a new target.
  THRONG_EVENT_KIND_LOCKED = 5,
  // Its target died, left or went out of view.
  THRONG_EVENT_KIND_LOST = 6,
  // Its target is in range with no wall between, so it can fire.
  THRONG_EVENT_KIND_IN_RANGE = 7,
  // That is no longer so. One follows each of those, before the order ends.
  THRONG_EVENT_KIND_OUT_OF_RANGE = 8,
  // It cannot get in range of its target, and waits as near as it can.
  THRONG_EVENT_KIND_OUT_OF_REACH = 9,
  // It has come in range of a building that it means to breach.
  THRONG_EVENT_KIND_BLOCKED = 10,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ThrongEventKind ThrongEventKind;
#else
typedef uint32_t ThrongEventKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A piece of a recording. The pieces, end to end, are the recording.
typedef struct ThrongRecorded ThrongRecorded;

// A whole world as portable, checksummed bytes, with what its scenario has still to do.
typedef struct ThrongSave ThrongSave;

// A scenario that has been read, and can still be changed before it starts.
typedef struct ThrongScenario ThrongScenario;

// A copy of a world in memory, for rollback.
typedef struct ThrongSnapshot ThrongSnapshot;

// A crowd in 2D or 3D, with whatever its scenario has still to do to it.
typedef struct ThrongWorld ThrongWorld;

// An agent's number in spawn order. It is never reused.
typedef uint64_t ThrongAgentId;

// A point or a vector. A 2D world ignores z, and gives it back as 0.
typedef struct ThrongVec3 {
  float x;
  float y;
  float z;
} ThrongVec3;

// A kind's place in the order that they were added.
typedef uint32_t ThrongKindId;

// 0 is false, and anything else is true.
typedef uint32_t ThrongBool;

// Names an order in its events. Every agent of a group shares the one id.
typedef uint64_t ThrongOrderId;

// An obstacle of one world.
typedef uint64_t ThrongObstacleId;

// One agent, as it is now.
typedef struct ThrongAgent {
  // Its id.
  ThrongAgentId id;
  // Where it is.
  struct ThrongVec3 position;
  // Its velocity.
  struct ThrongVec3 velocity;
  // The unit vector that it faces along, which it keeps when it stands still.
  struct ThrongVec3 direction;
  // The angle of that about z, from +x toward +y.
  float heading;
  // The radius of its body, or zero.
  float radius;
  // Its kind.
  ThrongKindId kind;
  // Its team.
  uint32_t team;
  // Whether it is at rest and costs nothing, until it is touched, ordered or edited.
  ThrongBool is_asleep;
  // The number that the host gave it.
  uint64_t tag;
  // The agent that it has locked on to, or `THRONG_NONE`.
  ThrongAgentId target;
  // The order in hand, or `THRONG_NONE`.
  ThrongOrderId order;
  // How it really moved in the last step, for each second, with pushes and walls.
  struct ThrongVec3 motion;
  // The agent that it can strike now, or `THRONG_NONE`.
  ThrongAgentId agent_in_range;
  // The obstacle that it can strike now, or `THRONG_NONE`.
  ThrongObstacleId building_in_range;
} ThrongAgent;

// A host's axes. Under each, left is still left.
typedef uint32_t ThrongAxes;
// The engine's own.
#define THRONG_AXES_Z_UP 0
// As in Bevy and Godot. A model faces -z.
#define THRONG_AXES_Y_UP_RIGHT_HANDED 1
// As in Unity. A model faces +z.
#define THRONG_AXES_Y_UP_LEFT_HANDED 2

// Where to draw one agent, in the host's axes.
typedef struct ThrongTransform {
  // Its id.
  ThrongAgentId id;
  // The number that the host gave it.
  uint64_t tag;
  // Its blended position.
  struct ThrongVec3 position;
  // The radius of its body, or zero.
  float radius;
  // The quaternion x, y, z, w that turns a model the way that it faces.
  float rotation[4];
} ThrongTransform;

// Something that happened to an agent.
typedef struct ThrongEvent {
  // Who it happened to.
  ThrongAgentId agent;
  // What happened.
  ThrongEventKind kind;
  // The order that ended, or `THRONG_NONE`.
  ThrongOrderId order;
  // The target if that is an agent, or `THRONG_NONE`.
  ThrongAgentId other;
  // The target if that is an obstacle, the obstacle of an approach that has ended, or `THRONG_NONE`.
  ThrongObstacleId building;
} ThrongEvent;

// A formula that has given infinity or NaN. Such a result is left out.
typedef struct ThrongNotFinite {
  // Its key in a scenario, such as "kind.fish.rules.school.offset", as a string that may be cut short.
  char key[256];
  // The kind whose formula it is.
  ThrongKindId kind;
  // The first step whose state would have shown such a result.
  uint64_t step;
  // The lowest id among the agents that it failed for in that step.
  ThrongAgentId agent;
  // How many results have been left out since then.
  uint64_t count;
} ThrongNotFinite;

// Whom a body gives way to, unless it is holding or driven.
typedef uint32_t ThrongYields;
// To its own team and its allies, by mass.
#define THRONG_YIELDS_TO_FRIENDS 0
// To enemies too.
#define THRONG_YIELDS_TO_ALL 1
// To nobody.
#define THRONG_YIELDS_NEVER 2

// How the summed offset `R` becomes an acceleration over the horizon `t`.
typedef uint32_t ThrongSolver;
// `a = 2 (R - v t) / t^2`
#define THRONG_SOLVER_KINEMATIC 0
// `a = 2 (R - v) / t^2`
#define THRONG_SOLVER_LITERAL 1

// How a boid answers the nearest agent of a kind.
typedef struct ThrongReaction {
  // Set by `throng_default_reaction`.
  size_t struct_size;
  // The kind that it answers. Default: 0.
  ThrongKindId kind;
  // How far it sees one. Default: 1.
  float range;
  // The weight of the offset. Default: 1.
  float weight;
  // Whether it flees, and does not pursue. Default: false.
  ThrongBool flees;
} ThrongReaction;

// The rules of a flock. Each rule asks for an offset, and a weight of zero turns it off.
typedef struct ThrongBoids {
  // Set by `throng_default_boids`.
  size_t struct_size;
  // Agents of the same kind within this distance are flockmates. Default: 1.
  float range;
  // Agents of any kind nearer than this are steered away from. Default: 0.
  float separation_range;
  // The weight of the offset to the flockmates' centre. Default: 0.
  float cohesion;
  // The weight of the offset out of the others' separation range. Default: 0.
  float separation;
  // The weight of matching the flockmates' mean velocity. Default: 0.
  float alignment;
  // A point that draws the flock. Default: unset.
  struct ThrongVec3 goal;
  // The weight of the offset to the goal. Default: 0.05.
  float goal_weight;
  // The speed of the goal along `goal_path`. Default: 0.
  float goal_speed;
  // How much of its velocity an agent wants to keep, from 0 to 1. Default: 1.
  float coast;
  // The seconds in which an agent means to cover its offsets. Default: 1.
  float horizon;
  // Default: kinematic.
  ThrongSolver solver;
  // The full width of the view in which it sees flockmates. Default: a whole turn.
  float view;
  // Only so many of the nearest within `range` are flockmates. Default: 0, which is all.
  uint32_t nearest;
  // A speed that it tends back to. Default: unset.
  float cruise_speed;
  // The weight of that. Default: 0.5.
  float cruise_weight;
  // The size of a random offset. Default: 0.
  float wander;
  // Within this distance of a side of the world, it is steered back in. Default: 0.
  float margin;
  // The weight of the offset out of the margin. Default: 2.
  float margin_weight;
  // Points that the goal goes on to in turn, and then back to its start.
  const struct ThrongVec3 *goal_path;
  // Default: 0.
  size_t goal_path_count;
  // Whom it flees and pursues.
  const struct ThrongReaction *reactions;
  // Default: 0.
  size_t reaction_count;
  // Other kinds that count as its flockmates.
  const ThrongKindId *flocks_with;
  // Default: 0.
  size_t flocks_with_count;
} ThrongBoids;

// Vicsek's model: take the mean heading of all in range, and add noise.
typedef struct ThrongVicsek {
  // Set by `throng_default_vicsek`.
  size_t struct_size;
  // How far agents of the same kind are seen. Default: 1.
  float range;
  // The full width of the uniform noise on the heading. Default: 0.
  float noise;
  // It follows only so many of the nearest within `range`. Default: 0, which is all.
  uint32_t nearest;
  // Other kinds that count as its flockmates.
  const ThrongKindId *flocks_with;
  // Default: 0.
  size_t flocks_with_count;
} ThrongVicsek;

// Couzin's zones: turn away from any that are too near, or else line up and draw together.
typedef struct ThrongZones {
  // Set by `throng_default_zones`.
  size_t struct_size;
  // The outer radius of the zone of repulsion. Default: 1.
  float repulsion;
  // The outer radius of the zone of orientation. Default: 1.
  float orientation;
  // The outer radius of the zone of attraction. Default: 1.
  float attraction;
  // The full width of its view. Default: a whole turn.
  float view;
  // The standard deviation of the noise on the wanted heading. Default: 0.
  float noise;
  // Other kinds that count as its flockmates.
  const ThrongKindId *flocks_with;
  // Default: 0.
  size_t flocks_with_count;
} ThrongZones;

// Which target is the best.
typedef uint32_t ThrongPriority;
// The one most nearly ahead.
#define THRONG_PRIORITY_AHEAD 0
// The nearest.
#define THRONG_PRIORITY_NEAREST 1

// What a kind can lock on to.
typedef struct ThrongLockOn {
  // Set by `throng_default_lock_on`.
  size_t struct_size;
  // The furthest that a target's centre can be from the unit's. Default: 1.
  float range;
  // How far to either side it sees. Default: half a turn, which is all round.
  float half_angle;
  // How much further to the side a locked target may go. Default: a 24th of a turn.
  float keep_angle;
  // The seconds for which a lock outlasts a target that is out of view. Default: 0.5.
  float grace;
  // Default: ahead.
  ThrongPriority priority;
  // The kinds that it can target. Default: null, which is all.
  const ThrongKindId *targets;
  // Default: 0.
  size_t target_count;
  // The reach of its weapon, edge to edge, under an order that gives none. Default: unset, so it
  // closes until it touches, and does not fight while it holds.
  float attack_range;
  // A target nearer than this is out of range, and it backs off. Default: 0.
  float min_range;
  // How far it leaves the way of an attack-move or a patrol. Default: unset, which is 1.5 `range`.
  float leash;
} ThrongLockOn;

// A value that agents keep, and a formula for it.
typedef struct ThrongValue {
  // Its name.
  const char *name;
  // In a kind, its first number. In a rule, its next.
  const char *formula;
} ThrongValue;

// A number that formulas name.
typedef struct ThrongParam {
  // Its name.
  const char *name;
  // Its number.
  float number;
} ThrongParam;

// A rule that is written as formulas. Each is a string, or null to leave it out.
typedef struct ThrongFormula {
  // Set by `throng_default_formula`.
  size_t struct_size;
  // What reports call it. Default: "rule".
  const char *name;
  // Agents of any kind within this distance are its neighbours. Default: unset.
  float range;
  // Only so many of the nearest are its neighbours. Default: 0, which is all in range.
  uint32_t nearest;
  // A distance to cover, which is added to the offsets of the other rules.
  const char *offset;
  // A direction to turn to within the turn limits, and to fly along at top speed.
  const char *heading;
  // A velocity that carries the agent without turning it.
  const char *drift;
  // Numbers that its formulas name.
  const struct ThrongParam *params;
  // Default: 0.
  size_t param_count;
  // What each of these values of the agent is after the step.
  const struct ThrongValue *next;
  // Default: 0.
  size_t next_count;
} ThrongFormula;

// How a kind of agent moves.
typedef struct ThrongKind {
  // Set by `throng_default_kind`.
  size_t struct_size;
  // What reports and `throng_world_find_kind` call it. Default: null.
  const char *name;
  // The top speed. Default: infinity.
  float max_speed;
  // The lowest speed. An agent with one can never rest. Default: 0.
  float min_speed;
  // The greatest acceleration. Default: infinity.
  float max_accel;
  // The hardest braking under orders. Default: unset, which is `max_accel`.
  float max_brake;
  // Outside orders, speed decays by `exp(-drag)` each second. Default: 0.
  float drag;
  // The fastest turn, in radians a second. Default: infinity.
  float turn_rate;
  // The tightest circle. Default: 0, which turns on the spot.
  float turn_radius;
  // The radius of its body. Default: 0, which is no body, so no avoidance and no contacts.
  float radius;
  // Of two bodies that give way to each other, the lighter moves more. Default: 1.
  float mass;
  // One bit for each collision layer. Two bodies meet if they share one. Default: 1.
  uint32_t layers;
  // Default: to friends.
  ThrongYields yields;
  // How far from its edge it looks for bodies to avoid. Default: unset, which is a few radii.
  float foresight;
  // The flock rules. Default: null, so the agent coasts.
  const struct ThrongBoids *boids;
  // Vicsek's model, in place of the boids rules. Default: null.
  const struct ThrongVicsek *vicsek;
  // Couzin's zones, in place of the boids rules. Default: null.
  const struct ThrongZones *zones;
  // What it can lock on to. Default: null.
  const struct ThrongLockOn *lock;
  // Its movement class: how many tiles of the way each terrain counts as, or 0 if it blocks.
  // Default: 1 for '.', 'G' and 'S', and 0 for the rest.
  uint8_t costs[256];
  // The factor on its speeds on each terrain, from 0.01 to 100. Default: 1 for all.
  float speeds[256];
  // With a `turn_radius`, its top speed in reverse. Default: 0, so it has no reverse gear.
  float reverse_speed;
  // Numbers that each agent keeps, each with the formula of its first value.
  const struct ThrongValue *values;
  // Default: 0.
  size_t value_count;
  // Rules that are written as formulas.
  const struct ThrongFormula *rules;
  // Default: 0.
  size_t rule_count;
} ThrongKind;

// An agent that a unit could lock on to.
typedef struct ThrongCandidate {
  // Who it is.
  ThrongAgentId id;
  // Its angle from the middle of the view, positive to the left.
  float bearing;
  // How far its centre is from the unit's.
  float distance;
} ThrongCandidate;

// A way to move a lock to the next target.
typedef uint32_t ThrongCycle;
// To the next greater bearing.
#define THRONG_CYCLE_LEFT 0
// To the next smaller bearing.
#define THRONG_CYCLE_RIGHT 1

// A grid of tiles from the origin, outside which all is blocked. A terrain is any byte. These have
// names: '.' ground, 'G' grass, 'S' swamp, 'W' water, 'T' trees, '@' wall and 'O' void.
typedef struct ThrongMap {
  // Set by `throng_default_map`.
  size_t struct_size;
  // A Moving AI map file, in place of `columns`, `rows` and `tiles`. Default: null.
  const char *path;
  // Tiles along x. Default: 1.
  uint32_t columns;
  // Tiles along y. Default: 1.
  uint32_t rows;
  // `columns * rows` terrains, row by row from y = 0. Default: null, which is open ground.
  const uint8_t *tiles;
  // The terrains that block sight, as a string. Default: null, which is "@OT".
  const char *opaque;
  // The side of a tile in world units. Default: 1.
  float tile_size;
  // How many tiles route finding may visit in a step. Default: 40,000.
  uint32_t route_budget;
  // The bytes that finished flow fields may hold. Default: 64 MiB.
  size_t route_memory;
} ThrongMap;

// The time and the counts of one step.
typedef struct ThrongStepStats {
  // The seconds that the whole step took.
  double total;
  // The mean number of flockmates an agent.
  double neighbours;
  // The mean number of candidates that each agent was tested against.
  double pairs_tested;
  // How many times a body was found touching another.
  uint64_t contacts;
  // How many bodies and units under orders were awake.
  uint64_t awake;
  // How many agents were asleep.
  uint64_t asleep;
  // How many tiles route finding visited.
  uint64_t route_work;
  // The memory that flow fields held after the step.
  uint64_t route_bytes;
} ThrongStepStats;

// The time of one stage of the step, or of one sort of call.
typedef struct ThrongPassTime {
  // The name used in reports and docs, as a string.
  char name[32];
  // Zero if no agent needed it.
  double seconds;
} ThrongPassTime;

// Measures of all the agents together.
typedef struct ThrongMetrics {
  // The length of the mean heading: 1 when all face one way.
  double polarisation;
  // 1 when all circle their centroid.
  double milling;
  // The mean speed.
  double mean_speed;
  // The mean distance to the nearest other agent.
  double nearest_neighbour;
  // How many groups there are. An agent on its own is a group of one.
  uint64_t groups;
  // The size of the largest.
  uint64_t largest_group;
} ThrongMetrics;

// The shape of an obstacle, and which of its fields count. All but the first two are 2D only.
typedef uint32_t ThrongObstacleKind;
// A disc or a sphere, of `centre` and `radius`.
#define THRONG_OBSTACLE_KIND_BALL 0
// A box from `min` to `max`.
#define THRONG_OBSTACLE_KIND_CUBOID 1
// The `points` are its corners. With `ring_sizes`, they are its outline and then its holes.
#define THRONG_OBSTACLE_KIND_POLYGON 2
// A wall of no thickness through the `points`.
#define THRONG_OBSTACLE_KIND_FENCE 3
// All that a navigation mesh leaves out. The `points` are its vertices, `indices` lists the
// corners of each polygon in turn, and `ring_sizes` says how many each has.
#define THRONG_OBSTACLE_KIND_OUTSIDE 4

// Something solid, which agents go round and cannot enter or see through.
typedef struct ThrongObstacle {
  // Set by `throng_default_obstacle`.
  size_t struct_size;
  // Default: polygon.
  ThrongObstacleKind kind;
  // Default: the origin.
  struct ThrongVec3 centre;
  // Default: 0.
  float radius;
  // Default: the origin.
  struct ThrongVec3 min;
  // Default: the origin.
  struct ThrongVec3 max;
  // Default: null.
  const struct ThrongVec3 *points;
  // Default: 0.
  size_t point_count;
  // Places among the `points`. Default: null.
  const uint32_t *indices;
  // Default: 0.
  size_t index_count;
  // Default: null, which is one ring of a polygon, and the triangles of a mesh.
  const uint32_t *ring_sizes;
  // Default: 0.
  size_t ring_count;
  // The teams that walk and see through it, which make it a gate. Default: null.
  const uint16_t *open_to;
  // Default: 0.
  size_t open_to_count;
  // The seconds that it takes to break through, for hostile units on an attack-move. Default: unset,
  // so that they never try.
  float breach;
  // Its owner. Default: -1, so that every team is hostile to it.
  int32_t team;
} ThrongObstacle;

// What an order asks for, and which of its fields count.
typedef uint32_t ThrongOrderKind;
// Go to `goal` and rest there. A group takes the `shape` or the `slots`, the `facing`, `spacing`,
// `match_speed` and `march`.
#define THRONG_ORDER_KIND_MOVE 0
// Go through the `points` in turn, and rest on the last.
#define THRONG_ORDER_KIND_WAYPOINTS 1
// Stop in exactly `distance`, straight ahead.
#define THRONG_ORDER_KIND_BRAKE 2
// Stop, and `turn` to `heading`.
#define THRONG_ORDER_KIND_FACE 3
// Follow the locked target to within `range`, until it is lost.
#define THRONG_ORDER_KIND_CHASE 4
// Brake as hard as the unit can.
#define THRONG_ORDER_KIND_STOP 5
// Stop, and do not be pushed. It lasts until it is replaced.
#define THRONG_ORDER_KIND_HOLD 6
// Go back to the kind's flock rules. It has no ending event.
#define THRONG_ORDER_KIND_RESUME 7
// Go to whichever of the `goals` is soonest, and rest there.
#define THRONG_ORDER_KIND_MOVE_TO_ANY 8
// Go to the nearest free place within `range` of the `building`, and rest there.
#define THRONG_ORDER_KIND_APPROACH 9
// Stay within `range` of the `target` or, if that is none, of the `building`, until it is gone.
#define THRONG_ORDER_KIND_ATTACK 10
// Go to `goal`, fight at `range` what comes into view, and breach what is in the way.
#define THRONG_ORDER_KIND_ATTACK_MOVE 11
// Go round and round the `points`, and fight at `range` what comes into view.
#define THRONG_ORDER_KIND_PATROL 12
// Keep within `range` of the `leader`, until it is gone.
#define THRONG_ORDER_KIND_FOLLOW 13

// The figure that a group forms.
typedef uint32_t ThrongShape;
// No slots: they crowd round the goal.
#define THRONG_SHAPE_GATHER 0
// Ranks and files, about as wide as deep.
#define THRONG_SHAPE_BOX 1
// One rank, side by side.
#define THRONG_SHAPE_LINE 2
// As they stand now, relative to their middle.
#define THRONG_SHAPE_KEEP 3
// One at the point, and one more in each rank behind.
#define THRONG_SHAPE_WEDGE 4
// Two abreast.
#define THRONG_SHAPE_COLUMN 5

// Which way round to turn.
typedef uint32_t ThrongTurn;
// The short way.
#define THRONG_TURN_SHORTEST 0
// From +x toward +y.
#define THRONG_TURN_LEFT 1
// From +y toward +x.
#define THRONG_TURN_RIGHT 2

// Something for units to do.
typedef struct ThrongOrder {
  // Set by `throng_default_order`.
  size_t struct_size;
  // Default: move.
  ThrongOrderKind kind;
  // Whether each agent first finishes the orders that it has in hand. Default: false.
  ThrongBool queue;
  // Default: the origin.
  struct ThrongVec3 goal;
  // Default: gather.
  ThrongShape shape;
  // The heading that the ranks are square to. Default: unset, which is the way they came.
  float facing;
  // The distance between slots. Default: unset, so each body takes 3 of its radii.
  float spacing;
  // Whether all go at the slowest one's top speed. Default: false.
  ThrongBool match_speed;
  // Default: 0.
  float distance;
  // Default: 0.
  float heading;
  // Default: shortest.
  ThrongTurn turn;
  // Edge to edge. Default: unset, which is each kind's `attack_range` in a fight, and otherwise 0.
  float range;
  // The waypoints, or the round of a patrol.
  const struct ThrongVec3 *points;
  // Default: 0.
  size_t point_count;
  // A move ends as soon as a unit is this near. Default: 0.
  float within;
  // The obstacle to approach or to attack. Default: `THRONG_NONE`.
  ThrongObstacleId building;
  // The goals of which any will do.
  const struct ThrongVec3 *goals;
  // How many `goals` there are.
  size_t goal_count;
  // The agent to attack. Default: `THRONG_NONE`.
  ThrongAgentId target;
  // The agent to follow. Default: `THRONG_NONE`.
  ThrongAgentId leader;
  // Offsets from the goal in place of the shape's, with x ahead and y to the left. Default: null.
  const struct ThrongVec3 *slots;
  // Default: 0.
  size_t slot_count;
  // Whether a group holds its shape on the way. Default: false.
  ThrongBool march;
} ThrongOrder;

// Whom a query may find. A null filter lets it find anybody.
typedef struct ThrongFilter {
  // Set by `throng_default_filter`.
  size_t struct_size;
  // Only this kind. Default: `THRONG_ANY`.
  ThrongKindId kind;
  // Only this team. Default: `THRONG_ANY`.
  uint32_t team;
  // Not this team. Default: `THRONG_ANY`, which leaves none out.
  uint32_t except_team;
  // Not this agent. Default: `THRONG_NONE`.
  ThrongAgentId except_agent;
} ThrongFilter;

// An agent that a query found.
typedef struct ThrongNeighbour {
  // Who it is.
  ThrongAgentId id;
  // How far its centre is, by the shortest way.
  float distance;
} ThrongNeighbour;

// How a world is computed. It changes the speed and never the result.
typedef struct ThrongExecution {
  // Set by `throng_default_execution`.
  size_t struct_size;
  // The threads that the world starts, and ends when it is freed. With 1 it starts none.
  // Default: 0, which is one a core.
  size_t threads;
  // How neighbours are found: "tiles", "kiddo" or "brute". Default: null, which is "tiles".
  const char *index;
  // The instruction set, such as "off" or "avx2". Default: null, which is the best there is.
  const char *simd;
} ThrongExecution;

// Where a ray meets a wall or an obstacle.
typedef struct ThrongRayHit {
  // Whether it meets one. If not, the rest is zero.
  ThrongBool found;
  // The point.
  struct ThrongVec3 point;
  // The unit vector out of the surface.
  struct ThrongVec3 normal;
  // How far along the ray it is.
  float distance;
} ThrongRayHit;

// An agent to spawn.
typedef struct ThrongSpawn {
  // Set by `throng_default_spawn`.
  size_t struct_size;
  // Default: 0.
  ThrongKindId kind;
  // Default: the origin.
  struct ThrongVec3 position;
  // Default: zero.
  struct ThrongVec3 velocity;
  // Default: unset, which faces along the velocity, or +x when there is none.
  float heading;
  // 0 to 65535. Default: 0.
  uint32_t team;
  // A number that the engine keeps for the host, such as an entity. Default: 0.
  uint64_t tag;
} ThrongSpawn;

// Agents to spawn at random places. Each one's place depends on the world's seed and its own id.
typedef struct ThrongScatter {
  // Set by `throng_default_scatter`.
  size_t struct_size;
  // Default: 0.
  size_t count;
  // Default: 0.
  ThrongKindId kind;
  // The lowest corner of the box to fill. Default: unset, which fills the world or its map.
  struct ThrongVec3 min;
  // Its highest corner. Default: unset.
  struct ThrongVec3 max;
  // Default: 0.
  float speed;
  // Default: unset, which sends each in a random direction.
  float heading;
  // 0 to 65535. Default: 0.
  uint32_t team;
} ThrongScatter;

// What happens at the sides of a world's `size`.
typedef uint32_t ThrongBoundary;
// Nothing.
#define THRONG_BOUNDARY_OPEN 0
// An agent that leaves one side comes in at the other.
#define THRONG_BOUNDARY_WRAP 1
// Agents are reflected.
#define THRONG_BOUNDARY_BOUNCE 2

// The shape and the pace of a world. Peers in lockstep need equal settings.
typedef struct ThrongSettings {
  // Set by `throng_default_settings`.
  size_t struct_size;
  // Keys every random number. Default: 1.
  uint64_t seed;
  // 2 or 3. Default: 2.
  uint32_t dimensions;
  // Seconds a step. Default: 1/60.
  float dt;
  // The far corner of a box from the origin, which wrapping and bouncing need. Default: unset.
  struct ThrongVec3 size;
  // Default: open.
  ThrongBoundary boundary;
  // Where the world's zero is in the coordinates of files. Every call measures from there. Default: 0.
  double origin[3];
} ThrongSettings;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Why this thread's last failed call failed, or "". The text lasts until its next failure.
const char *throng_last_error(void);

// One agent.
ThrongStatus throng_world_agent(const struct ThrongWorld *world,
                                ThrongAgentId id,
                                struct ThrongAgent *agent,
                                size_t item_size);

// Every agent, in id order. For drawing, `throng_world_transforms` is cheaper.
ThrongStatus throng_world_agents(const struct ThrongWorld *world,
                                 struct ThrongAgent *agents,
                                 size_t item_size,
                                 size_t capacity,
                                 size_t *count);

// Puts an agent somewhere else. It keeps its velocity and its orders, and is not drawn in between.
ThrongStatus throng_world_teleport(struct ThrongWorld *world,
                                   ThrongAgentId agent,
                                   struct ThrongVec3 position);

// Knocks an agent back, at a velocity of `impulse / mass` that dies away.
ThrongStatus throng_world_knock(struct ThrongWorld *world,
                                ThrongAgentId agent,
                                struct ThrongVec3 impulse);

// Sets factors on one agent's limits: a slow, a haste or a stun. At first each is 1.
ThrongStatus throng_world_set_scale(struct ThrongWorld *world,
                                    ThrongAgentId agent,
                                    float speed,
                                    float accel,
                                    float turn);

// Makes an agent one of another kind. It keeps its id and its orders.
ThrongStatus throng_world_set_kind(struct ThrongWorld *world,
                                   ThrongAgentId agent,
                                   ThrongKindId kind);

// Moves an agent to another team.
ThrongStatus throng_world_set_team(struct ThrongWorld *world, ThrongAgentId agent, uint32_t team);

// Changes the number that the engine keeps for the host.
ThrongStatus throng_world_set_tag(struct ThrongWorld *world, ThrongAgentId agent, uint64_t tag);

// Every agent's transform, in id order. `blend` is how far the host's clock is into the next step:
// 0 gives the positions before the last step, and 1 gives them as they are now.
ThrongStatus throng_world_transforms(const struct ThrongWorld *world,
                                     ThrongAxes axes,
                                     float blend,
                                     struct ThrongTransform *transforms,
                                     size_t item_size,
                                     size_t capacity,
                                     size_t *count);

// A point or a vector of the engine's, in the host's axes.
ThrongStatus throng_axes_to_host(ThrongAxes axes,
                                 struct ThrongVec3 engine,
                                 struct ThrongVec3 *host);

// A point or a vector of the host's, in the engine's axes.
ThrongStatus throng_axes_to_engine(ThrongAxes axes,
                                   struct ThrongVec3 host,
                                   struct ThrongVec3 *engine);

// The host's angle about its up axis for an engine's heading.
ThrongStatus throng_axes_yaw(ThrongAxes axes, float heading, float *yaw);

// The engine's heading for a host's angle about its up axis.
ThrongStatus throng_axes_heading(ThrongAxes axes, float yaw, float *heading);

// Has the next call that changes agents, kinds or the level kept as a command, and not made. That
// call gives no id. Nothing changes the world until `throng_world_take_command`, even if that call
// is refused.
ThrongStatus throng_world_start_command(struct ThrongWorld *world);

// The call that was kept, as bytes for `throng_world_apply`. Once they have all been copied, calls
// are made again.
ThrongStatus throng_world_take_command(struct ThrongWorld *world,
                                       uint8_t *bytes,
                                       size_t capacity,
                                       size_t *count);

// Makes the call that a command stands for. One for a group leaves out agents that have gone since.
// `id` may be null, and gets the id that the call gives, or `THRONG_NONE`.
ThrongStatus throng_world_apply(struct ThrongWorld *world,
                                const uint8_t *command,
                                size_t count,
                                uint64_t *id);

// Fills a definition with its defaults, given the name of its type, such as "ThrongKind". In C and
// C++, use the `throng_default_` functions at the end of this header, which call this one.
ThrongStatus throng_defaults(const char *type_name, void *definition, size_t struct_size);

// What happened in the last step and in the calls just before it, by agent id. The next step
// replaces them.
ThrongStatus throng_world_events(const struct ThrongWorld *world,
                                 struct ThrongEvent *events,
                                 size_t item_size,
                                 size_t capacity,
                                 size_t *count);

// Reads a save from a file.
ThrongStatus throng_read_save(const char *path, struct ThrongSave **save);

// Writes a save to a file, which is replaced whole or not at all.
ThrongStatus throng_write_save(const char *path, const struct ThrongSave *save);

// Reads a level into an open 2D world: a Tiled `.tmx`, a `.png` in which dark is wall, a `.mesh` or
// a Moving AI map. `walls` names the Tiled layers that are solid. If it is null, they are those
// named "collision" or "walls".
ThrongStatus throng_world_add_level(struct ThrongWorld *world,
                                    const char *path,
                                    float tile_size,
                                    const char *const *walls,
                                    size_t wall_count);

// Reads a named value of `count` agents into as many `numbers`. It is NaN for an agent whose kind lacks it.
ThrongStatus throng_world_values(const struct ThrongWorld *world,
                                 const char *name,
                                 const ThrongAgentId *agents,
                                 size_t count,
                                 float *numbers);

// Sets a named value of `count` agents from as many `numbers`.
ThrongStatus throng_world_set_values(struct ThrongWorld *world,
                                     const char *name,
                                     const ThrongAgentId *agents,
                                     size_t count,
                                     const float *numbers);

// Each formula that has given a result that is not finite. The list only grows.
ThrongStatus throng_world_not_finite(const struct ThrongWorld *world,
                                     struct ThrongNotFinite *reports,
                                     size_t item_size,
                                     size_t capacity,
                                     size_t *count);

// Adds a kind of agent. `id` may be null.
ThrongStatus throng_world_add_kind(struct ThrongWorld *world,
                                   const struct ThrongKind *kind,
                                   ThrongKindId *id);

// Replaces the settings of a kind. Its agents follow them from the next step.
ThrongStatus throng_world_replace_kind(struct ThrongWorld *world,
                                       ThrongKindId id,
                                       const struct ThrongKind *kind);

// The first kind with this name, as in a scenario or a save.
ThrongStatus throng_world_find_kind(const struct ThrongWorld *world,
                                    const char *name,
                                    ThrongKindId *id);

// The hostile, targetable agents in a unit's range and view, from left to right.
ThrongStatus throng_world_candidates(const struct ThrongWorld *world,
                                     ThrongAgentId agent,
                                     struct ThrongCandidate *candidates,
                                     size_t item_size,
                                     size_t capacity,
                                     size_t *count);

// Locks the best candidate, if there is one. `target` may be null, and gets the unit's target or
// `THRONG_NONE`.
ThrongStatus throng_world_lock(struct ThrongWorld *world,
                               ThrongAgentId agent,
                               ThrongAgentId *target);

// Locks the next candidate on one side. `target` may be null, and gets the unit's target or
// `THRONG_NONE`.
ThrongStatus throng_world_cycle_lock(struct ThrongWorld *world,
                                     ThrongAgentId agent,
                                     ThrongCycle way,
                                     ThrongAgentId *target);

// Locks a given hostile, targetable agent. One that is out of view is held until it has been seen.
ThrongStatus throng_world_lock_on(struct ThrongWorld *world,
                                  ThrongAgentId agent,
                                  ThrongAgentId target);

// Lets go of the target, with no event, and stops acquiring.
ThrongStatus throng_world_unlock(struct ThrongWorld *world, ThrongAgentId agent);

// Sets whether these units lock the best candidate whenever they are without a target.
ThrongStatus throng_world_set_auto_lock(struct ThrongWorld *world,
                                        const ThrongAgentId *agents,
                                        size_t count,
                                        ThrongBool on);

// Gives a unit's view cone a position and a direction of its own or, if both are null, the unit's.
ThrongStatus throng_world_set_camera(struct ThrongWorld *world,
                                     ThrongAgentId agent,
                                     const struct ThrongVec3 *position,
                                     const struct ThrongVec3 *direction);

// Sets whether others can lock on to an agent. At first they can.
ThrongStatus throng_world_set_targetable(struct ThrongWorld *world,
                                         ThrongAgentId agent,
                                         ThrongBool targetable);

// Hides an agent from these teams, as fog or a cloak does, and shows it to all others.
ThrongStatus throng_world_set_hidden(struct ThrongWorld *world,
                                     ThrongAgentId agent,
                                     const uint16_t *teams,
                                     size_t team_count);

// Sets whether two teams are friends. At first, different teams are hostile.
ThrongStatus throng_world_set_allied(struct ThrongWorld *world,
                                     uint32_t team,
                                     uint32_t other,
                                     ThrongBool allied);

// Lays a map over an open 2D world, in place of any other. From now on walls are hard and moves
// find their own way.
ThrongStatus throng_world_set_map(struct ThrongWorld *world, const struct ThrongMap *map);

// Sets the tiles between two opposite corners, both included: a building, a gate or a felled wood.
ThrongStatus throng_world_set_tiles(struct ThrongWorld *world,
                                    uint32_t column,
                                    uint32_t row,
                                    uint32_t opposite_column,
                                    uint32_t opposite_row,
                                    uint8_t terrain);

// The map's terrains with their edits, row by row. With no map, there are none. `columns` and
// `tile_size` may be null.
ThrongStatus throng_world_tiles(const struct ThrongWorld *world,
                                uint8_t *tiles,
                                size_t capacity,
                                size_t *count,
                                uint32_t *columns,
                                float *tile_size);

// Whether an agent of this kind and of team 0 can get from one point to the other. It needs no search.
ThrongStatus throng_world_can_reach(const struct ThrongWorld *world,
                                    ThrongKindId kind,
                                    struct ThrongVec3 from,
                                    struct ThrongVec3 to,
                                    ThrongBool *can);

// As `throng_world_can_reach`, through the gates that are open to a team.
ThrongStatus throng_world_can_reach_for_team(const struct ThrongWorld *world,
                                             ThrongKindId kind,
                                             uint32_t team,
                                             struct ThrongVec3 from,
                                             struct ThrongVec3 to,
                                             ThrongBool *can);

// The corners of the way that an agent of this kind and of team 0 would take, both ends included. If there is no
// way, there are none and the length is infinite. `length` may be null.
ThrongStatus throng_world_route(const struct ThrongWorld *world,
                                ThrongKindId kind,
                                struct ThrongVec3 from,
                                struct ThrongVec3 to,
                                struct ThrongVec3 *points,
                                size_t capacity,
                                size_t *count,
                                float *length);

// As `throng_world_route`, through the gates that are open to a team.
ThrongStatus throng_world_route_for_team(const struct ThrongWorld *world,
                                         ThrongKindId kind,
                                         uint32_t team,
                                         struct ThrongVec3 from,
                                         struct ThrongVec3 to,
                                         struct ThrongVec3 *points,
                                         size_t capacity,
                                         size_t *count,
                                         float *length);

// What the last step cost.
ThrongStatus throng_world_stats(const struct ThrongWorld *world,
                                struct ThrongStepStats *stats,
                                size_t item_size);

// The time of each pass of the last step, in the order of the pipeline.
ThrongStatus throng_world_pass_times(const struct ThrongWorld *world,
                                     struct ThrongPassTime *times,
                                     size_t item_size,
                                     size_t capacity,
                                     size_t *count);

// The time of the host's `orders`, `edits`, `spawns` and `queries` just before the last step.
ThrongStatus throng_world_call_times(const struct ThrongWorld *world,
                                     struct ThrongPassTime *times,
                                     size_t item_size,
                                     size_t capacity,
                                     size_t *count);

// Sets whether queries are timed too. That slows steps a little.
ThrongStatus throng_world_set_profiling(struct ThrongWorld *world, ThrongBool on);

// Measures the flock, which costs some tens of steps. Two agents are in one group if a chain of
// gaps no longer than `group_range` joins them.
ThrongStatus throng_world_metrics(const struct ThrongWorld *world,
                                  float group_range,
                                  struct ThrongMetrics *metrics,
                                  size_t item_size);

// Adds all of these obstacles or, if one is refused, none. Their ids count up by one from `first`,
// which may be null. Agents that they cover go out at once.
ThrongStatus throng_world_add_obstacles(struct ThrongWorld *world,
                                        const struct ThrongObstacle *obstacles,
                                        size_t count,
                                        ThrongObstacleId *first);

// Adds one disc or sphere. `id` may be null.
ThrongStatus throng_world_add_ball(struct ThrongWorld *world,
                                   struct ThrongVec3 centre,
                                   float radius,
                                   ThrongObstacleId *id);

// Adds one box whose sides lie along the axes. `id` may be null.
ThrongStatus throng_world_add_cuboid(struct ThrongWorld *world,
                                     struct ThrongVec3 min,
                                     struct ThrongVec3 max,
                                     ThrongObstacleId *id);

// Removes an obstacle.
ThrongStatus throng_world_remove_obstacle(struct ThrongWorld *world, ThrongObstacleId id);

// Removes all of these obstacles or, if one is not there, none.
ThrongStatus throng_world_remove_obstacles(struct ThrongWorld *world,
                                           const ThrongObstacleId *ids,
                                           size_t count);

// Opens an obstacle to these teams, and shuts it to all others.
ThrongStatus throng_world_set_gate(struct ThrongWorld *world,
                                   ThrongObstacleId id,
                                   const uint16_t *open_to,
                                   size_t open_to_count);

// The id of every obstacle, in the order they were added.
ThrongStatus throng_world_obstacles(const struct ThrongWorld *world,
                                    ThrongObstacleId *ids,
                                    size_t capacity,
                                    size_t *count);

// The newest obstacle that covers a point, if one is `found`.
ThrongStatus throng_world_obstacle_at(const struct ThrongWorld *world,
                                      struct ThrongVec3 point,
                                      ThrongObstacleId *id,
                                      ThrongBool *found);

// Gives one order to these agents, as a group. Each reports its end with one event that carries
// `id`, which may be null.
ThrongStatus throng_world_order(struct ThrongWorld *world,
                                const ThrongAgentId *agents,
                                size_t count,
                                const struct ThrongOrder *order,
                                ThrongOrderId *id);

// Has an agent follow a wanted velocity within its limits, as from a stick, until it is given
// another or an order.
ThrongStatus throng_world_drive(struct ThrongWorld *world,
                                ThrongAgentId agent,
                                struct ThrongVec3 velocity);

// The `k` nearest agents to `point`, or all if there are fewer, by distance and then id.
// `found` has room for `k`.
ThrongStatus throng_world_k_nearest(const struct ThrongWorld *world,
                                    struct ThrongVec3 point,
                                    const struct ThrongFilter *filter,
                                    struct ThrongNeighbour *found,
                                    size_t item_size,
                                    size_t k,
                                    size_t *count);

// The agents whose centres are within `radius` of `point`, by distance and then id.
ThrongStatus throng_world_within_radius(const struct ThrongWorld *world,
                                        struct ThrongVec3 point,
                                        float radius,
                                        const struct ThrongFilter *filter,
                                        struct ThrongNeighbour *found,
                                        size_t item_size,
                                        size_t capacity,
                                        size_t *count);

// The agents whose centres are in a box, edges included, in id order.
ThrongStatus throng_world_within_box(const struct ThrongWorld *world,
                                     struct ThrongVec3 min,
                                     struct ThrongVec3 max,
                                     const struct ThrongFilter *filter,
                                     ThrongAgentId *found,
                                     size_t capacity,
                                     size_t *count);

// Starts to record a save of the world and every later call that changes it, with the hash of
// every `hash_every`-th step.
ThrongStatus throng_world_start_recording(struct ThrongWorld *world, uint64_t hash_every);

// Takes what has been recorded since the last piece was taken.
ThrongStatus throng_world_take_recording(struct ThrongWorld *world, struct ThrongRecorded **piece);

// Ends the recording, and takes its last piece.
ThrongStatus throng_world_stop_recording(struct ThrongWorld *world, struct ThrongRecorded **piece);

// Lends a piece's bytes, which last until it is freed.
ThrongStatus throng_recorded_as_bytes(const struct ThrongRecorded *piece,
                                      const uint8_t **bytes,
                                      size_t *count);

// Frees a piece of a recording.
void throng_recorded_free(struct ThrongRecorded *piece);

// Saves a world.
ThrongStatus throng_world_save(const struct ThrongWorld *world, struct ThrongSave **save);

// Makes the world that was saved, with the same ids. `execution` may be null.
ThrongStatus throng_world_load(const struct ThrongSave *save,
                               const struct ThrongExecution *execution,
                               struct ThrongWorld **world);

// Frees a save.
void throng_save_free(struct ThrongSave *save);

// Lends a save's bytes, which last until it is freed.
ThrongStatus throng_save_as_bytes(const struct ThrongSave *save,
                                  const uint8_t **bytes,
                                  size_t *count);

// Copies bytes into a save. Cut, damaged or newer ones are refused.
ThrongStatus throng_save_from_bytes(const uint8_t *bytes, size_t count, struct ThrongSave **save);

// Names the first agent and field in which two saves differ, as a string that is empty if they are
// equal. `count` includes its closing zero, which a string that does not fit lacks.
ThrongStatus throng_save_difference(const struct ThrongSave *save,
                                    const struct ThrongSave *other,
                                    char *text,
                                    size_t capacity,
                                    size_t *count);

// Takes a snapshot.
ThrongStatus throng_world_snapshot(const struct ThrongWorld *world,
                                   struct ThrongSnapshot **snapshot);

// Takes a snapshot in the memory of an old one.
ThrongStatus throng_world_snapshot_into(const struct ThrongWorld *world,
                                        struct ThrongSnapshot *snapshot);

// Puts a world back as it was.
ThrongStatus throng_world_restore(struct ThrongWorld *world, const struct ThrongSnapshot *snapshot);

// Frees a snapshot.
void throng_snapshot_free(struct ThrongSnapshot *snapshot);

// Opens a scenario file or, if there is no such file, the built-in scenario of that name. A
// recording opens as a scenario too.
ThrongStatus throng_scenario_open(const char *path_or_name, struct ThrongScenario **scenario);

// Reads a scenario from its TOML text. Errors call it `name`.
ThrongStatus throng_scenario_parse(const char *name,
                                   const char *text,
                                   struct ThrongScenario **scenario);

// Frees a scenario. The worlds that it started go on.
void throng_scenario_free(struct ThrongScenario *scenario);

// Overrides a dotted key, such as "kind.bird.max_speed", with a TOML value. Its angles are degrees.
ThrongStatus throng_scenario_set(struct ThrongScenario *scenario,
                                 const char *key,
                                 const char *value);

// Scales its counts to this many agents in all, and its world with them.
ThrongStatus throng_scenario_scale_to(struct ThrongScenario *scenario, size_t agents);

// Checks the whole scenario, and builds its world. `execution` may be null.
ThrongStatus throng_scenario_start(const struct ThrongScenario *scenario,
                                   const struct ThrongExecution *execution,
                                   struct ThrongWorld **world);

// What was left out of the tables that the world started from, such as agents that a tracker lost.
// It is a string with a line for each note, to show to the user. `count` includes its zero.
ThrongStatus throng_world_notes(const struct ThrongWorld *world,
                                char *text,
                                size_t capacity,
                                size_t *count);

// How many steps the world's scenario asks for. Nothing stops it from taking more.
ThrongStatus throng_world_planned_steps(const struct ThrongWorld *world, uint64_t *steps);

// Whether no opaque tile and no obstacle lies between two points.
ThrongStatus throng_world_line_of_sight(const struct ThrongWorld *world,
                                        struct ThrongVec3 from,
                                        struct ThrongVec3 to,
                                        ThrongBool *clear);

// Whether no wall hides `other` from `agent`, as lock-on judges it. An aircraft sees over what it
// can fly over, and a team sees through its own gates.
ThrongStatus throng_world_can_see(const struct ThrongWorld *world,
                                  ThrongAgentId agent,
                                  ThrongAgentId other,
                                  ThrongBool *can);

// Where the line from one point to another first meets an opaque tile or an obstacle.
ThrongStatus throng_world_ray_cast(const struct ThrongWorld *world,
                                   struct ThrongVec3 from,
                                   struct ThrongVec3 to,
                                   struct ThrongRayHit *hit,
                                   size_t item_size);

// The nearest place to `point` where a body of this kind overlaps no other and no wall, if one is
// `found`. If not, `spot` is `point`.
ThrongStatus throng_world_free_spot(const struct ThrongWorld *world,
                                    ThrongKindId kind,
                                    struct ThrongVec3 point,
                                    struct ThrongVec3 *spot,
                                    ThrongBool *found);

// Adds all of these agents or, if one is refused, none. Their ids count up from `first`, which may
// be null. One that would be in a wall goes to the nearest free spot.
ThrongStatus throng_world_spawn(struct ThrongWorld *world,
                                const struct ThrongSpawn *spawns,
                                size_t count,
                                ThrongAgentId *first);

// Adds agents at random places, on free ground. Their ids count up from `first`, which may be null.
ThrongStatus throng_world_scatter(struct ThrongWorld *world,
                                  const struct ThrongScatter *scatter,
                                  ThrongAgentId *first);

// Removes all of these agents for good or, if an id is stale, none. Their orders are cancelled.
ThrongStatus throng_world_despawn(struct ThrongWorld *world,
                                  const ThrongAgentId *agents,
                                  size_t count);

// Takes an agent out of the world, as into a transport. It keeps its id.
ThrongStatus throng_world_stow(struct ThrongWorld *world, ThrongAgentId agent);

// Puts a stowed agent back, at rest.
ThrongStatus throng_world_unstow(struct ThrongWorld *world,
                                 ThrongAgentId agent,
                                 struct ThrongVec3 position);

// The library's version, such as "1.2.3". Equal bits are promised within one version.
const char *throng_version(void);

// Makes an empty world. `execution` may be null.
ThrongStatus throng_world_new(const struct ThrongSettings *settings,
                              const struct ThrongExecution *execution,
                              struct ThrongWorld **world);

// Frees a world, and waits for its threads to end.
void throng_world_free(struct ThrongWorld *world);

// Gives its scenario's orders that are due, and advances every agent by one step of `dt`. If one
// of those orders is refused, it is dropped and no step is taken.
ThrongStatus throng_world_step(struct ThrongWorld *world);

// How many steps have been taken.
ThrongStatus throng_world_steps(const struct ThrongWorld *world, uint64_t *steps);

// How many agents there are.
ThrongStatus throng_world_len(const struct ThrongWorld *world, size_t *len);

// A hash of all that a save of the world holds, tags too. Peers in lockstep compare it.
ThrongStatus throng_world_state_hash(const struct ThrongWorld *world, uint64_t *hash);

// The settings that the world was made with.
ThrongStatus throng_world_settings(const struct ThrongWorld *world,
                                   struct ThrongSettings *settings,
                                   size_t struct_size);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* THRONG_H */


#ifndef THRONG_DEFAULTS_H
#define THRONG_DEFAULTS_H

// These are inline so that each passes the size that this header knows, for the library to check.
#define THRONG_DEFAULT(name, Type)                          \
  static inline Type throng_default_##name(void) {          \
    Type definition;                                        \
    memset(&definition, 0, sizeof definition);              \
    definition.struct_size = sizeof definition;             \
    throng_defaults(#Type, &definition, sizeof definition); \
    return definition;                                      \
  }

THRONG_DEFAULT(settings, ThrongSettings)
THRONG_DEFAULT(execution, ThrongExecution)
THRONG_DEFAULT(kind, ThrongKind)
THRONG_DEFAULT(boids, ThrongBoids)
THRONG_DEFAULT(reaction, ThrongReaction)
THRONG_DEFAULT(vicsek, ThrongVicsek)
THRONG_DEFAULT(zones, ThrongZones)
THRONG_DEFAULT(formula, ThrongFormula)
THRONG_DEFAULT(lock_on, ThrongLockOn)
THRONG_DEFAULT(spawn, ThrongSpawn)
THRONG_DEFAULT(scatter, ThrongScatter)
THRONG_DEFAULT(order, ThrongOrder)
THRONG_DEFAULT(map, ThrongMap)
THRONG_DEFAULT(obstacle, ThrongObstacle)
THRONG_DEFAULT(filter, ThrongFilter)

#undef THRONG_DEFAULT

#endif  // THRONG_DEFAULTS_H
