---@meta

---@class poise.NativeWorld
---@class poise.NativeSetup

---@class poise.StepField
---@field name string
---@field type string
---@field size integer
---@field optional boolean
---@field fields? poise.StepField[]

---Each method ends with a table that may have `read` and `list` functions.
---@class poise.Reader
---@field text fun(self: poise.Reader, path: string, source?: table): string?, number|string
---@field folder fun(self: poise.Reader, path: string, source?: table): string?, number?
---@field text_digest fun(self: poise.Reader, path: string, source?: table): number?
---@field folder_digest fun(self: poise.Reader, path: string, source?: table): number?
---@field stamp fun(self: poise.Reader, path: string, source?: table): number?

---@class poise.core.world
---@field create fun(threads: integer): poise.NativeWorld
---@field define fun(world: poise.World, setups: poise.NativeSetup[])
---@field spawn fun(world: poise.World, kind: integer): integer
---@field add_prop fun(world: poise.World): integer
---@field update fun(world: poise.World, dt: number, run_script: function, find_ground: function): boolean
---@field snapshot fun(world: poise.World): userdata
---@field restore fun(world: poise.World, snapshot: userdata): boolean?, string?
---@field check_idle fun(world: poise.World)

---@class poise.core.character
---@field valid fun(self: poise.Character): boolean
---@field remove fun(self: poise.Character)
---@field place fun(self: poise.Character, x: number, y: number, z: number, yaw?: number)
---@field teleport fun(self: poise.Character, x: number, y: number, z: number, yaw?: number)
---@field set_update_rate fun(self: poise.Character, poses_a_second?: number)
---@field position fun(self: poise.Character, joint?: poise.Joint): number, number, number
---@field rotation fun(self: poise.Character, joint?: poise.Joint): number, number, number, number
---@field matrix fun(self: poise.Character): ...: number
---@field fill_pose fun(self: poise.Character, pose: poise.Pose): poise.Pose
---@field read fun(self: poise.Character, offset: integer, width: integer): ...: number
---@field write fun(self: poise.Character, offset: integer, number: number)
---@field steer fun(self: poise.Character, control: integer, goal: number, seconds?: number)
---@field held fun(self: poise.Character, hand: integer): integer?
---@field measure fun(self: poise.Character, hand: integer, target?: integer): number, number, number, number

---@class poise.core.prop
---@field valid fun(self: poise.Prop): boolean
---@field remove fun(self: poise.Prop)
---@field release fun(self: poise.Prop)
---@field place fun(self: poise.Prop, x: number, y: number, z: number, yaw?: number)
---@field point fun(self: poise.Prop, x: number, y: number, z: number): number, number, number
---@field rotation fun(self: poise.Prop): number, number, number, number
---@field matrix fun(self: poise.Prop): ...: number
---@field visible fun(self: poise.Prop): boolean
---@field holder fun(self: poise.Prop): integer?, integer?
---@field resize fun(self: poise.Prop, scale: number)
---@field give fun(self: poise.Prop, character: poise.Character, hand: integer, seconds: number)
---@field attach fun(self: poise.Prop, position: number[], rotation: number[], shown?: integer, appears?: boolean)

---@class poise.core
---@field world poise.core.world
---@field character poise.core.character
---@field prop poise.core.prop
---@field setup fun(skeleton: poise.Skeleton, compiled: table): poise.NativeSetup
---@field step_kinds table<string, poise.StepField[]>
---@field turn fun(pose: poise.Pose, joint: poise.Joint, rotation: number[])
---@field reader fun(): poise.Reader
---@field clock fun(): number
---@field guard fun(instructions: number, bytes: number, action: function, ...: any): boolean, ...: any
