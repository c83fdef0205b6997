/* A Lua module for the specs: it measures capes from their triangles, which are too many for Lua. */
#include "bind/mesh_types.h"
#include "math/scalar.h"

#include <stdlib.h>
#include <string.h>

/* Segments are compared at this many samples a cell, over at most SPAN samples each way. */
enum { SAMPLES = 32, SPAN = 2 * SAMPLES };

/* A segment's heights, seen from above. */
typedef struct sheet {
  int cape, x, z, width, depth;
  float heights[SPAN][SPAN]; /* NaN where there is no cloth */
} sheet;

static poise_geometry geometry_at(lua_State *L, int index) {
  return poise_vertices_describe(bind_check(L, index, &bind_vertices_type));
}

static void paint_triangle(sheet *into, const float *a, const float *b, const float *c) {
  double bx = b[0] - a[0], bz = b[2] - a[2], cx = c[0] - a[0], cz = c[2] - a[2], area = bx * cz - bz * cx;
  if (fabs(area) < 1e-9) return;
  int left = (int)ceilf(min_float(a[0], min_float(b[0], c[0])) * SAMPLES);
  int near = (int)ceilf(min_float(a[2], min_float(b[2], c[2])) * SAMPLES);
  float right = max_float(a[0], max_float(b[0], c[0])) * SAMPLES,
        far = max_float(a[2], max_float(b[2], c[2])) * SAMPLES;
  for (int j = near; (float)j <= far; j++) {
    for (int i = left; (float)i <= right; i++) {
      double x = (double)i / SAMPLES - a[0], z = (double)j / SAMPLES - a[2];
      double u = (x * cz - z * cx) / area, v = (bx * z - bz * x) / area;
      if (u >= 0 && v >= 0 && u + v <= 1)
        into->heights[j - into->z][i - into->x] = (float)(a[1] + u * (b[1] - a[1]) + v * (c[1] - a[1]));
    }
  }
}

static void paint(lua_State *L, sheet *into, poise_geometry geometry) {
  float low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY};
  for (const poise_vertex *vertex = geometry.vertices; vertex < geometry.vertices + geometry.vertex_count;
       vertex++) {
    if (!all_finite(vertex->position, 3) || !all_finite(vertex->normal, 3))
      luaL_error(L, "a vertex is not finite");
    for (int axis = 0; axis < 2; axis++) {
      low[axis] = min_float(low[axis], vertex->position[2 * axis]);
      high[axis] = max_float(high[axis], vertex->position[2 * axis]);
    }
  }
  into->x = (int)floorf(low[0] * SAMPLES);
  into->z = (int)floorf(low[1] * SAMPLES);
  into->width = (int)floorf(high[0] * SAMPLES) - into->x + 1;
  into->depth = (int)floorf(high[1] * SAMPLES) - into->z + 1;
  if (into->width > SPAN || into->depth > SPAN) luaL_error(L, "a segment is two cells long");
  memset(into->heights, 0xFF, sizeof into->heights);
  for (const uint32_t *index = geometry.indices; index < geometry.indices + geometry.index_count;
       index += 3) {
    const poise_vertex *vertices = geometry.vertices;
    paint_triangle(into, vertices[index[0]].position, vertices[index[1]].position,
                   vertices[index[2]].position);
  }
}

typedef struct range {
  double low, high;
} range;

static void widen(range *bounds, double value) {
  if (value < bounds->low) bounds->low = value;
  if (value > bounds->high) bounds->high = value;
}

/* How far apart two sheets are where they overlap. Negative if they pass through each other. */
static double gap_between(const sheet *a, const sheet *b) {
  range over = {INFINITY, -INFINITY};
  for (int z = max_int(a->z, b->z); z < min_int(a->z + a->depth, b->z + b->depth); z++) {
    for (int x = max_int(a->x, b->x); x < min_int(a->x + a->width, b->x + b->width); x++) {
      /* Two capes may rest end to end on a cell's edge. */
      if (abs(x) % SAMPLES == SAMPLES / 2 || abs(z) % SAMPLES == SAMPLES / 2) continue;
      widen(&over, a->heights[z - a->z][x - a->x] - b->heights[z - b->z][x - b->x]);
    }
  }
  return fmax(over.low, -over.high);
}

/* The true ground over a square, at the sheets' own samples. */
typedef struct terrain {
  int first, side;
  float heights[];
} terrain;

/* cloth.terrain(height, low, high): samples a function over the square from (low, low) to (high, high). */
static int sample_terrain(lua_State *L) {
  int first = (int)luaL_checkinteger(L, 2) * SAMPLES,
      side = (int)luaL_checkinteger(L, 3) * SAMPLES - first + 1;
  terrain *ground = lua_newuserdata(L, sizeof *ground + (size_t)side * side * sizeof(float));
  *ground = (terrain){first, side};
  for (int z = 0; z < side; z++) {
    for (int x = 0; x < side; x++) {
      lua_pushvalue(L, 1);
      lua_pushnumber(L, (double)(first + x) / SAMPLES);
      lua_pushnumber(L, (double)(first + z) / SAMPLES);
      lua_call(L, 2, 1);
      ground->heights[z * side + x] = (float)lua_tonumber(L, -1);
      lua_pop(L, 1);
    }
  }
  return 1;
}

static void measure_clearance(lua_State *L, const sheet *cloth, const terrain *ground, range *clearance) {
  int left = cloth->x - ground->first, near = cloth->z - ground->first;
  if (min_int(left, near) < 0 || max_int(left + cloth->width, near + cloth->depth) > ground->side)
    luaL_error(L, "a segment is off the terrain");
  for (int z = 0; z < cloth->depth; z++) {
    for (int x = 0; x < cloth->width; x++)
      widen(clearance, cloth->heights[z][x] - ground->heights[(near + z) * ground->side + left + x]);
  }
}

/* A stock mesh has v = 1 on its back ring and 0 on its front. Counts the pairs, or -1 if any differs. */
static int compare_seam(poise_geometry ahead, poise_geometry behind) {
  int pairs = 0;
  for (const poise_vertex *a = ahead.vertices; a < ahead.vertices + ahead.vertex_count; a++) {
    for (int i = 0; a->uv[1] == 1 && i < behind.vertex_count; i++) {
      const poise_vertex *b = &behind.vertices[i];
      if (b->uv[1] != 0 || b->uv[0] != a->uv[0]) continue;
      if (memcmp((const char *)a, (const char *)b, offsetof(poise_vertex, uv)) != 0) return -1;
      pairs++;
    }
  }
  return pairs;
}

/* cloth.survey(terrain, segments), where `segments` lists vertices, with false between one cape and the next.
 * Raises if a vertex is not finite or a seam is open. Returns the least and greatest height above the ground,
 * and the least gap between layers. */
static int survey(lua_State *L) {
  static sheet sheets[128];
  int count = 0, cape = 0;
  range clearance = {INFINITY, -INFINITY};
  poise_geometry ahead = {0};
  for (int i = 1; i <= (int)lua_rawlen(L, 2); i++, lua_pop(L, 1)) {
    if (lua_rawgeti(L, 2, i) == LUA_TBOOLEAN) {
      cape++;
      continue;
    }
    if (count == sizeof sheets / sizeof *sheets) luaL_error(L, "too many segments");
    poise_geometry geometry = geometry_at(L, -1);
    if (count > 0 && sheets[count - 1].cape == cape && compare_seam(ahead, geometry) < 5)
      luaL_error(L, "a seam is open");
    ahead = geometry;
    sheets[count].cape = cape;
    paint(L, &sheets[count], geometry);
    measure_clearance(L, &sheets[count++], lua_touserdata(L, 1), &clearance);
  }
  double gap = INFINITY;
  for (int a = 0; a < count; a++) {
    for (int b = a + 1; b < count; b++) {
      if (b > a + 1 || sheets[a].cape != sheets[b].cape) gap = fmin(gap, gap_between(&sheets[a], &sheets[b]));
    }
  }
  lua_pushnumber(L, clearance.low);
  lua_pushnumber(L, clearance.high);
  lua_pushnumber(L, gap);
  return 3;
}

/* cloth.bytes(vertices): all of them, as a string. */
static int bytes(lua_State *L) {
  poise_geometry geometry = geometry_at(L, 1);
  lua_pushlstring(L, (const char *)geometry.vertices, (size_t)geometry.vertex_count * sizeof(poise_vertex));
  return 1;
}

/* cloth.travel(vertices, bytes): the farthest that any has gone since `bytes` were taken. */
static int travel(lua_State *L) {
  poise_geometry now = geometry_at(L, 1);
  size_t size;
  const char *then = luaL_checklstring(L, 2, &size);
  if (size != (size_t)now.vertex_count * sizeof(poise_vertex)) luaL_error(L, "the variant has changed");
  float farthest = 0;
  for (int i = 0; i < now.vertex_count; i++) {
    float before[3], squared = 0;
    memcpy(before, then + i * sizeof(poise_vertex), sizeof before);
    for (int axis = 0; axis < 3; axis++) {
      float step = now.vertices[i].position[axis] - before[axis];
      squared += step * step;
    }
    farthest = max_float(farthest, squared);
  }
  lua_pushnumber(L, sqrtf(farthest));
  return 1;
}

POISE_API int luaopen_cloth(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"terrain", sample_terrain}, {"survey", survey}, {"bytes", bytes}, {"travel", travel}, {0}};
  lua_newtable(L);
  luaL_setfuncs(L, functions, 0);
  return 1;
}
