// A world that is saved or rolled back goes on with the same hash.

#include "support.h"

static void resumes(const char *name, int steps) {
  ThrongWorld *world = start(name, 100), *loaded;
  ThrongSave *save, *filed, *copied, *later;
  hash_after(world, 5);
  OK(throng_world_save(world, &save));
  OK(throng_write_save("c.save", save));
  OK(throng_read_save("c.save", &filed));
  const uint8_t *bytes;
  size_t count;
  OK(throng_save_as_bytes(filed, &bytes, &count));
  CHECK(throng_save_from_bytes(bytes, count - 1, &copied) == THRONG_STATUS_INVALID && !copied);
  OK(throng_save_from_bytes(bytes, count, &copied));
  OK(throng_world_load(copied, NULL, &loaded));

  char text[400];
  OK(throng_save_difference(save, copied, text, sizeof text, &count));
  CHECK(count == 1 && text[0] == 0);
  OK(throng_world_set_team(loaded, 7, 9));
  OK(throng_world_save(loaded, &later));
  OK(throng_save_difference(save, later, text, sizeof text, &count));
  CHECK(strstr(text, "agent 7") && count == strlen(text) + 1);
  throng_world_free(loaded);

  OK(throng_world_load(copied, NULL, &loaded));
  CHECK(hash_after(loaded, steps) == hash_after(world, steps));
  REFUSED(throng_write_save("no/such/folder.save", save), FILE, "no/such/folder.save");
  throng_save_free(save);
  throng_save_free(filed);
  throng_save_free(copied);
  throng_save_free(later);
  throng_world_free(loaded);
  throng_world_free(world);
}

static void rolls_back(const char *name, uint32_t other_dimensions) {
  ThrongWorld *world = start(name, 100), *other = empty_world(other_dimensions);
  ThrongSnapshot *snapshot;
  OK(throng_world_snapshot(world, &snapshot));
  uint64_t at_five = hash_after(world, 5);
  OK(throng_world_restore(world, snapshot));
  CHECK(hash_after(world, 5) == at_five);
  OK(throng_world_snapshot_into(world, snapshot));
  CHECK(hash_after(world, 5) != at_five);
  OK(throng_world_restore(world, snapshot));
  CHECK(hash_after(world, 0) == at_five);
  REFUSED(throng_world_restore(other, snapshot), INVALID, "dimensions");
  REFUSED(throng_world_snapshot_into(other, snapshot), INVALID, "dimensions");
  throng_snapshot_free(snapshot);
  throng_world_free(other);
  throng_world_free(world);
}

static void records(void) {
  ThrongWorld *world = start("group-move", 100), *replay;
  FILE *file = fopen("c.recording", "wb");
  OK(throng_world_start_recording(world, 2));
  uint64_t hash = 0;
  for (ThrongBool stop = 0; stop < 2; stop++) {
    ThrongRecorded *piece;
    const uint8_t *bytes;
    size_t count;
    OK(throng_world_set_team(world, 7, 1 + stop));
    hash = hash_after(world, 5);
    OK((stop ? throng_world_stop_recording : throng_world_take_recording)(world, &piece));
    OK(throng_recorded_as_bytes(piece, &bytes, &count));
    CHECK(fwrite(bytes, 1, count, file) == count);
    throng_recorded_free(piece);
  }
  fclose(file);

  ThrongScenario *recording;
  OK(throng_scenario_open("c.recording", &recording));
  OK(throng_scenario_start(recording, NULL, &replay));
  CHECK(hash_after(replay, 10) == hash);
  throng_scenario_free(recording);
  throng_world_free(replay);
  throng_world_free(world);
}

int main(void) {
  records();
  // Its second order, at step 600, comes from the save.
  resumes("group-move", 620);
  resumes("flock-3d", 10);
  rolls_back("flock-2d", 3);
  rolls_back("flock-3d", 2);
  ThrongSave *save;
  REFUSED(throng_read_save("missing.save", &save), FILE, "missing.save");
}
