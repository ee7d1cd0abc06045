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

  // After a refused call, or none, there is no command, and the world goes on.
  OK(throng_world_start_command(sender));
  REFUSED(throng_world_stow(sender, 2), STALE_ID, "2");
  OK(throng_world_step(sender));
  OK(throng_world_start_command(sender));
  REFUSED(throng_world_take_command(sender, bytes, sizeof bytes, &count), INVALID, "make one call");
  OK(throng_world_step(sender));
  throng_world_free(sender);
  throng_world_free(caller);
}
