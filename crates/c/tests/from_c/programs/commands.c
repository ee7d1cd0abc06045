// A call that is sent as a command does what the call itself does.

#include "support.h"

int main(void) {
  ThrongWorld *sender = start("group-move", 20), *caller = start("group-move", 20);
  ThrongAgentId squad[] = {1, 2, 3}, left[] = {1, 3};
  ThrongOrder order = throng_default_order();
  order.goal = V(4, 3, 0);
  uint64_t before = hash_after(sender, 0), id, callers_id;

  uint8_t bytes[200];
  size_t count;
  OK(throng_world_start_command(sender));
  OK(throng_world_order(sender, squad, 3, &order, &id));
  REFUSED(throng_world_step(sender), INVALID, "take it first");
  OK(throng_world_take_command(sender, NULL, 0, &count));
  REFUSED(throng_world_take_command(sender, bytes, count - 1, &count), TOO_SMALL, "room");
  OK(throng_world_take_command(sender, bytes, sizeof bytes, &count));
  CHECK(id == THRONG_NONE && hash_after(sender, 0) == before);

  // One of the squad dies while the command is on its way.
  OK(throng_world_despawn(sender, squad + 1, 1));
  OK(throng_world_despawn(caller, squad + 1, 1));
  REFUSED(throng_world_apply(sender, bytes, count - 1, &id), INVALID, "damaged");
  OK(throng_world_apply(sender, bytes, count, &id));
  REFUSED(throng_world_order(caller, squad, 3, &order, NULL), STALE_ID, "2");
  OK(throng_world_order(caller, left, 2, &order, &callers_id));
  CHECK(id == callers_id && hash_after(sender, 20) == hash_after(caller, 20));

  // A refused call does not let a later one through, which would change this peer alone.
  OK(throng_world_start_command(sender));
  REFUSED(throng_world_stow(sender, 2), STALE_ID, "2");
  OK(throng_world_stow(sender, 1));
  REFUSED(throng_world_stow(sender, 3), INVALID, "take it first");
  OK(throng_world_take_command(sender, bytes, sizeof bytes, &count));
  CHECK(hash_after(sender, 1) == hash_after(caller, 1));

  order.kind = THRONG_ORDER_KIND_ATTACK;
  OK(throng_world_add_ball(sender, V(9, 9, 0), 1, NULL));
  OK(throng_world_start_command(sender));
  REFUSED(throng_world_order(sender, left, 2, &order, NULL), INVALID, "`target` is none");
  REFUSED(throng_world_take_command(sender, bytes, sizeof bytes, &count), INVALID, "make one call");
  OK(throng_world_step(sender));
  throng_world_free(sender);
  throng_world_free(caller);
}
