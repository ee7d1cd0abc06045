// Rules as formulas, with values, mistakes and results that are not finite.

#include "support.h"

int main(void) {
  ThrongWorld *world = empty_world(2);
  ThrongParam params[] = {{"k", 2}};
  ThrongValue first[] = {{"heat", "id"}}, next[] = {{"heat", "mean(other.heat) / (step < 1)"}};
  ThrongFormula rule = throng_default_formula();
  rule.name = "share";
  rule.nearest = 1;
  rule.params = params, rule.param_count = 1;
  rule.next = next, rule.next_count = 1;
  rule.drift = "vec(k * heet, 0)";
  ThrongKind kind = throng_default_kind();
  kind.name = "cell";
  kind.values = first, kind.value_count = 1;
  kind.rules = &rule, kind.rule_count = 1;
  REFUSED(throng_world_add_kind(world, &kind, NULL), INVALID, "column 9: unknown name `heet`: did you mean `heat`");
  rule.drift = "vec(k * heat, 0)";
  OK(throng_world_add_kind(world, &kind, NULL));

  ThrongSpawn spawns[2] = {throng_default_spawn(), throng_default_spawn()};
  spawns[1].position = V(0, 5, 0);
  OK(throng_world_spawn(world, spawns, 2, NULL));
  ThrongAgentId ids[] = {0, 1};
  float heat[] = {10, 0};
  OK(throng_world_set_values(world, "heat", ids, 1, heat));
  OK(throng_world_step(world));
  ThrongAgent agent;
  OK(throng_world_agent(world, 0, &agent, sizeof agent));
  NEAR(agent.position.x, 1);

  OK(throng_world_step(world));
  OK(throng_world_values(world, "heat", ids, 2, heat));
  CHECK(heat[0] == 1 && heat[1] == 10);
  REFUSED(throng_world_values(world, "heet", ids, 2, heat), INVALID, "`heat`");
  ThrongNotFinite report;
  size_t count;
  OK(throng_world_not_finite(world, &report, sizeof report, 1, &count));
  CHECK(count == 1 && report.step == 2 && report.agent == 0 && report.count == 2);
  CHECK(strcmp(report.key, "kind.cell.rules.share.next.heat") == 0);

  ThrongKindId mates[] = {0, 9};
  ThrongVicsek model = throng_default_vicsek();
  model.nearest = 3;
  model.flocks_with = mates, model.flocks_with_count = 2;
  kind = throng_default_kind();
  kind.max_speed = 1;
  kind.vicsek = &model;
  CHECK(throng_world_add_kind(world, &kind, NULL) != THRONG_STATUS_OK);
  model.flocks_with_count = 1;
  OK(throng_world_add_kind(world, &kind, NULL));
  throng_world_free(world);
  return 0;
}
