/* Triangles in OpenGL's memory. */
#include "viewer.h"

#include <epoxy/gl.h>
#include <math.h>

#define GEOMETRY "poise.viewer.geometry"

/* The layout that poise's vertices:write fills. */
typedef struct vertex {
  float position[3], normal[3], uv[2];
} vertex;

enum { POSITION, NORMAL, UV, COLOR }; /* the shaders' attribute locations */
enum { VERTICES, COLORS, INDICES, BUFFER_COUNT };

typedef struct geometry {
  GLuint array, buffers[BUFFER_COUNT];
  size_t vertex_count, color_count, index_count;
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
  lua_pushinteger(L, (lua_Integer)(count * sizeof *vertices));
  lua_call(L, 3, 0);
  upload(self, VERTICES, vertices, count * sizeof *vertices);
  self->vertex_count = count;
  return push_bounds(L, vertices, count);
}

static int set_colors(lua_State *L) {
  geometry *self = luaL_checkudata(L, 1, GEOMETRY);
  size_t count = lua_rawlen(L, 2);
  float *colors = staging(L, count, sizeof *colors);
  viewer_floats(L, 2, colors, count);
  upload(self, COLORS, colors, count * sizeof *colors);
  self->color_count = count / 4;
  return 0;
}

static int set_indices(lua_State *L) {
  geometry *self = luaL_checkudata(L, 1, GEOMETRY);
  luaL_checktype(L, 2, LUA_TTABLE);
  size_t count = lua_rawlen(L, 2), needed = 0;
  GLuint *indices = staging(L, count, sizeof *indices);
  for (size_t i = 0; i < count; i++) {
    lua_rawgeti(L, 2, (int)i + 1);
    indices[i] = (GLuint)lua_tointeger(L, -1) - 1;
    lua_pop(L, 1);
    if (indices[i] >= needed) needed = (size_t)indices[i] + 1;
  }
  upload(self, INDICES, indices, count * sizeof *indices);
  self->index_count = count;
  self->vertices_needed = needed;
  return 0;
}

static int draw(lua_State *L) {
  static const char *const sides[] = {"front", "back", "both", NULL};
  static const GLenum culled[] = {GL_BACK, GL_FRONT, GL_NONE};
  const geometry *self = luaL_checkudata(L, 1, GEOMETRY);
  GLenum cull = culled[luaL_checkoption(L, 2, NULL, sides)];
  if (self->vertices_needed > self->vertex_count) return luaL_error(L, "a triangle names a missing vertex");

  (cull ? glEnable : glDisable)(GL_CULL_FACE);
  if (cull) glCullFace(cull);
  (lua_toboolean(L, 3) ? glEnable : glDisable)(GL_BLEND);
  glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
  glBindVertexArray(self->array);
  (self->color_count >= self->vertex_count ? glEnableVertexAttribArray : glDisableVertexAttribArray)(COLOR);
  glVertexAttrib4f(COLOR, 1, 1, 1, 1);
  glDrawElements(GL_TRIANGLES, (GLsizei)self->index_count, GL_UNSIGNED_INT, NULL);
  return 0;
}

static void describe(GLuint location, GLint width, size_t stride, size_t offset) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer.
  glVertexAttribPointer(location, width, GL_FLOAT, GL_FALSE, (GLsizei)stride, (const void *)offset);
  glEnableVertexAttribArray(location);
}

static int new_geometry(lua_State *L) {
  static const luaL_Reg methods[] = {{"__gc", delete_geometry}, {"colors", set_colors},     {"draw", draw},
                                     {"indices", set_indices},  {"vertices", set_vertices}, {NULL, NULL}};
  geometry *self = viewer_new(L, sizeof *self, GEOMETRY, methods);
  glGenVertexArrays(1, &self->array);
  glGenBuffers(BUFFER_COUNT, self->buffers);
  glBindVertexArray(self->array);
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, self->buffers[INDICES]);
  glBindBuffer(GL_ARRAY_BUFFER, self->buffers[VERTICES]);
  describe(POSITION, 3, sizeof(vertex), offsetof(vertex, position));
  describe(NORMAL, 3, sizeof(vertex), offsetof(vertex, normal));
  describe(UV, 2, sizeof(vertex), offsetof(vertex, uv));
  glBindBuffer(GL_ARRAY_BUFFER, self->buffers[COLORS]);
  describe(COLOR, 4, 0, 0);
  return 1;
}

const luaL_Reg viewer_geometry_functions[] = {{"geometry", new_geometry}, {NULL, NULL}};
