/* Triangles in OpenGL's memory. */
#include "viewer.h"

#include <epoxy/gl.h>
#include <math.h>

#define GEOMETRY "poise.viewer.geometry"

/* The layout that poise's vertices:write fills. */
typedef struct vertex {
  float position[3], normal[3], uv[2];
} vertex;

/* A buffer for each of the shaders' attribute locations, of which the first three are a vertex's. */
enum { POSITION, NORMAL, UV, ATTRIBUTE_COUNT = 6 };
/* Then two lists of triangles: the true ones, and perhaps fewer that will do for a shadow. */
enum { INDICES = ATTRIBUTE_COUNT, COARSE_INDICES, BUFFER_COUNT };

typedef struct geometry {
  GLuint array, buffers[BUFFER_COUNT];
  size_t counts[BUFFER_COUNT];
  size_t vertices_needed; /* by the indices */
} geometry;

static int delete_geometry(lua_State *L) {
  geometry *self = luaL_checkudata(L, 1, GEOMETRY);
  glDeleteVertexArrays(1, &self->array);
  glDeleteBuffers(BUFFER_COUNT, self->buffers);
  return 0;
}

static void upload(const geometry *self, int buffer, const void *data, size_t size) {
  glBindBuffer(GL_ARRAY_BUFFER, self->buffers[buffer]);
  glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)size, data, GL_DYNAMIC_DRAW);
}

/* Says where an attribute lies in the buffer just uploaded. */
static void describe(geometry *self, int location, int width, size_t count, size_t stride, size_t offset) {
  glBindVertexArray(self->array);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer.
  glVertexAttribPointer((GLuint)location, width, GL_FLOAT, GL_FALSE, (GLsizei)stride, (const void *)offset);
  self->counts[location] = count;
}

/* Pushes memory for `count` items. One block is kept and reused, since vertices arrive every frame. */
static void *staging(lua_State *L, size_t count, size_t size) {
  lua_getfield(L, LUA_REGISTRYINDEX, "poise.viewer.staging");
  if (lua_isnil(L, -1) || lua_rawlen(L, -1) < count * size) {
    lua_newuserdata(L, count * size);
    lua_pushvalue(L, -1);
    lua_setfield(L, LUA_REGISTRYINDEX, "poise.viewer.staging");
  }
  return lua_touserdata(L, -1);
}

static int push_bounds(lua_State *L, const vertex *vertices, size_t count) {
  float bounds[6] = {INFINITY, INFINITY, INFINITY, -INFINITY, -INFINITY, -INFINITY};
  for (size_t i = 0; i < count; i++) {
    for (int axis = 0; axis < 3; axis++) {
      float value = vertices[i].position[axis];
      if (value < bounds[axis]) bounds[axis] = value;
      if (value > bounds[axis + 3]) bounds[axis + 3] = value;
    }
  }
  for (int i = 0; i < 6; i++) lua_pushnumber(L, bounds[i]);
  return 6;
}

static int set_vertices(lua_State *L) {
  geometry *self = luaL_checkudata(L, 1, GEOMETRY);
  size_t count = (unsigned)viewer_int(L, 3);
  vertex *vertices = staging(L, count, sizeof *vertices);
  lua_getfield(L, 2, "write");
  lua_pushvalue(L, 2);
  lua_pushlightuserdata(L, vertices);
  lua_pushinteger(L, (lua_Integer)count * (lua_Integer)sizeof *vertices);
  lua_call(L, 3, 0);
  upload(self, POSITION, vertices, count * sizeof *vertices);
  describe(self, POSITION, 3, count, sizeof(vertex), offsetof(vertex, position));
  describe(self, NORMAL, 3, count, sizeof(vertex), offsetof(vertex, normal));
  describe(self, UV, 2, count, sizeof(vertex), offsetof(vertex, uv));
  return push_bounds(L, vertices, count);
}

static int set_attribute(lua_State *L) {
  geometry *self = luaL_checkudata(L, 1, GEOMETRY);
  int location = viewer_int(L, 2), width = viewer_int(L, 3);
  luaL_argcheck(L, location >= 0 && location < ATTRIBUTE_COUNT && width > 0, 2, "no such attribute");
  self->counts[location] = 0;
  if (lua_isnoneornil(L, 4)) return 0;
  size_t count = lua_rawlen(L, 4);
  float *numbers = staging(L, count, sizeof *numbers);
  viewer_floats(L, 4, numbers, count);
  upload(self, location, numbers, count * sizeof *numbers);
  describe(self, location, width, count / (size_t)width, 0, 0);
  return 0;
}

static int set_indices(lua_State *L) {
  geometry *self = luaL_checkudata(L, 1, GEOMETRY);
  luaL_checktype(L, 2, LUA_TTABLE);
  int list = lua_toboolean(L, 3) ? COARSE_INDICES : INDICES;
  size_t count = lua_rawlen(L, 2), needed = list == INDICES ? 0 : self->vertices_needed;
  GLuint *indices = staging(L, count, sizeof *indices);
  for (size_t i = 0; i < count; i++) {
    lua_rawgeti(L, 2, (int)i + 1);
    indices[i] = (GLuint)lua_tointeger(L, -1) - 1;
    lua_pop(L, 1);
    if (indices[i] >= needed) needed = (size_t)indices[i] + 1;
  }
  upload(self, list, indices, count * sizeof *indices);
  self->counts[COARSE_INDICES] = 0;
  self->counts[list] = count;
  self->vertices_needed = needed;
  return 0;
}

static int draw(lua_State *L) {
  const geometry *self = luaL_checkudata(L, 1, GEOMETRY);
  (lua_toboolean(L, 2) ? glDisable : glEnable)(GL_CULL_FACE);
  (lua_toboolean(L, 3) ? glEnable : glDisable)(GL_BLEND);
  glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
  glBindVertexArray(self->array);
  /* An attribute that is missing, or too short for the indices, reads as all ones: white, for a colour. */
  for (GLuint location = 0; location < ATTRIBUTE_COUNT; location++) {
    bool present = self->counts[location] >= self->vertices_needed;
    (present ? glEnableVertexAttribArray : glDisableVertexAttribArray)(location);
    if (!present) glVertexAttrib4f(location, 1, 1, 1, 1);
  }
  int list = lua_toboolean(L, 4) && self->counts[COARSE_INDICES] > 0 ? COARSE_INDICES : INDICES;
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, self->buffers[list]);
  glDrawElements(GL_TRIANGLES, (GLsizei)self->counts[list], GL_UNSIGNED_INT, NULL);
  return 0;
}

static int new_geometry(lua_State *L) {
  static const luaL_Reg methods[] = {{"__gc", delete_geometry}, {"attribute", set_attribute}, {"draw", draw},
                                     {"indices", set_indices},  {"vertices", set_vertices},   {NULL, NULL}};
  geometry *self = viewer_new(L, sizeof *self, GEOMETRY, methods);
  glGenVertexArrays(1, &self->array);
  glGenBuffers(BUFFER_COUNT, self->buffers);
  return 1;
}

const luaL_Reg viewer_geometry_functions[] = {{"geometry", new_geometry}, {NULL, NULL}};
