/* All of poise that needs no Lua. A host with a Lua state adds poise/lua.h. */
#ifndef POISE_POISE_H
#define POISE_POISE_H

#include <poise/clip.h>
#include <poise/context.h>
#include <poise/curve.h>
#include <poise/ik.h>
#include <poise/mesh.h>
#include <poise/model.h>
#include <poise/pose.h>
#include <poise/ribbon.h>
#include <poise/skeleton.h>
#include <poise/world.h>

#endif
