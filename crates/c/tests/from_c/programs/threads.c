// 100 worlds come and go, and leave no thread behind. It counts threads as Linux shows them.

#define _POSIX_C_SOURCE 200809L

#include <dirent.h>
#include <time.h>

#include "support.h"

static int count_threads(void) {
  DIR *tasks = opendir("/proc/self/task");
  CHECK(tasks != NULL);
  int count = 0;
  for (struct dirent *task; (task = readdir(tasks));) count += task->d_name[0] != '.';
  closedir(tasks);
  return count;
}

int main(void) {
  ThrongScenario *flock;
  OK(throng_scenario_open("flock-2d", &flock));
  OK(throng_scenario_scale_to(flock, 4000));
  ThrongExecution execution = throng_default_execution();
  execution.threads = 3;
  for (int round = 0; round < 100; round++) {
    ThrongWorld *world;
    OK(throng_scenario_start(flock, &execution, &world));
    OK(throng_world_step(world));
    CHECK(count_threads() >= 4);
    throng_world_free(world);
  }
  throng_scenario_free(flock);

  // The kernel lists a thread for a moment after it has been joined.
  for (int waits = 0; count_threads() > 1 && waits < 1000; waits++) {
    nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
  }
  CHECK(count_threads() == 1);
}
