#include "world/pool.h"

#include "base/error.h"
#include "base/object.h"
#include "math/scalar.h"

#include <pthread.h>
#include <stdatomic.h>

/* Items taken at a time. Fewer would not pay for waking a thread. */
enum { BATCH = 32 };

typedef struct worker {
  struct pool *pool;
  pthread_t thread;
} worker;

typedef struct pool {
  poise_object object;
  pthread_mutex_t lock;
  pthread_cond_t started, finished;
  worker workers[POISE_MAX_THREADS]; /* the first stands for the caller */
  int worker_count;

  /* Guarded by `lock`. */
  poise_task *task; /* NULL once a job is closed to latecomers */
  void *work;
  int count, busy;
  unsigned job;
  bool stopping;

  atomic_int next;
} pool;

static void take_batches(pool *crew, poise_task *task, int number) {
  for (int begin;
       (begin = atomic_fetch_add_explicit(&crew->next, BATCH, memory_order_relaxed)) < crew->count;) {
    task(crew->work, begin, min_int(begin + BATCH, crew->count), number);
  }
}

static void *serve(void *argument) {
  const worker *self = argument;
  pool *crew = self->pool;
  unsigned done = 0;
  pthread_mutex_lock(&crew->lock);
  while (!crew->stopping) {
    poise_task *task = crew->task;
    if (!task || crew->job == done) {
      pthread_cond_wait(&crew->started, &crew->lock);
      continue;
    }
    done = crew->job;
    crew->busy++;
    pthread_mutex_unlock(&crew->lock);
    take_batches(crew, task, (int)(self - crew->workers));
    pthread_mutex_lock(&crew->lock);
    if (--crew->busy == 0) pthread_cond_signal(&crew->finished);
  }
  pthread_mutex_unlock(&crew->lock);
  return NULL;
}

static void run(void *user, poise_task *task, void *work, int count) {
  pool *crew = user;
  if (count <= BATCH) {
    task(work, 0, count, 0);
    return;
  }
  pthread_mutex_lock(&crew->lock);
  crew->task = task;
  crew->work = work;
  crew->count = count;
  crew->job++;
  atomic_store(&crew->next, 0);
  pthread_mutex_unlock(&crew->lock);
  pthread_cond_broadcast(&crew->started);

  take_batches(crew, task, 0);
  pthread_mutex_lock(&crew->lock);
  crew->task = NULL;
  while (crew->busy > 0) pthread_cond_wait(&crew->finished, &crew->lock);
  pthread_mutex_unlock(&crew->lock);
}

static void finish(void *object) {
  pool *crew = object;
  pthread_mutex_lock(&crew->lock);
  crew->stopping = true;
  pthread_mutex_unlock(&crew->lock);
  pthread_cond_broadcast(&crew->started);
  for (int i = 1; i < crew->worker_count; i++) pthread_join(crew->workers[i].thread, NULL);
  pthread_cond_destroy(&crew->finished);
  pthread_cond_destroy(&crew->started);
  pthread_mutex_destroy(&crew->lock);
}

static bool start_workers(pool *crew, int threads, poise_error *error) {
  for (crew->worker_count = 1; crew->worker_count < threads; crew->worker_count++) {
    worker *added = &crew->workers[crew->worker_count];
    added->pool = crew;
    if (pthread_create(&added->thread, NULL, serve, added) != 0)
      return FAIL(error, "a thread could not be started");
  }
  return true;
}

void *poise_pool_create(const void *sibling, int threads, poise_jobs *jobs, poise_error *error) {
  pool *crew = poise_object_create_like(sibling, sizeof *crew, error);
  if (!crew) return NULL;
  pthread_mutex_init(&crew->lock, NULL);
  pthread_cond_init(&crew->started, NULL);
  pthread_cond_init(&crew->finished, NULL);
  crew->object.finish = finish;
  *jobs = (poise_jobs){threads, run, crew};
  return poise_built(crew, start_workers(crew, threads, error));
}
