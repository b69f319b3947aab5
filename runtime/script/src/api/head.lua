---@meta
-- Sunder's Lua API, for lua-language-server. Generated from the bindings: do not edit.

---@class sunder.Axes
---@field x number
---@field y number
---@field z number

-- `partial` lets a list be assigned to a property that reads as a vector or a quaternion.

---Luau's own vector: three 32-bit numbers, which cannot be changed.
---@class (partial) vector: sunder.Axes
---@operator add(vector): vector
---@operator sub(vector): vector
---@operator mul(number|vector): vector
---@operator div(number|vector): vector
---@operator unm: vector

---@class vectorlib
---@field zero vector
---@field one vector
---@field create fun(x: number, y: number, z?: number): vector
---@field magnitude fun(v: vector): number
---@field normalize fun(v: vector): vector
---@field cross fun(a: vector, b: vector): vector
---@field dot fun(a: vector, b: vector): number
---@field angle fun(a: vector, b: vector, axis?: vector): number
---@field floor fun(v: vector): vector
---@field ceil fun(v: vector): vector
---@field abs fun(v: vector): vector
---@field sign fun(v: vector): vector
---@field clamp fun(v: vector, least: vector, greatest: vector): vector
---@field max fun(...: vector): vector
---@field min fun(...: vector): vector
---@field lerp fun(a: vector, b: vector, t: number): vector
vector = {}

-- What Luau adds to Lua's libraries.

---@type fun(n: number, least: number, greatest: number): number
math.clamp = nil
---@type fun(n: number): integer
math.sign = nil
---@type fun(n: number): integer
math.round = nil
---@type fun(a: number, b: number, t: number): number
math.lerp = nil
---@type fun(n: number, fromLeast: number, fromGreatest: number, toLeast: number, toGreatest: number): number
math.map = nil
---@type fun(x: number, y?: number, z?: number): number
math.noise = nil
---@type fun(list: any[], value: any, start?: integer): integer?
table.find = nil
---@type fun(t: table)
table.clear = nil
---@type fun(t: table): boolean
table.isfrozen = nil
---@type fun(text: string, separator?: string): string[]
string.split = nil
---@type fun(value: any): string
typeof = nil

---@type table<string, fun(...: number): integer>
bit32 = nil
---@type table<string, function>
buffer = nil

---@generic T: table
---@param t T
---@return T
function table.clone(t) end

---@generic T: table
---@param t T
---@return T
function table.freeze(t) end

---@generic T
---@param count integer
---@param value? T
---@return T[]
function table.create(count, value) end

---@class sunder.FourAxes: sunder.Axes
---@field w number

---A quaternion. It reads both as `[1]` to `[4]` and as `x`, `y`, `z` and `w`.
---@class (partial) sunder.Rotation: sunder.FourAxes
---@field [integer] number

---Radians about Y, then about the turned X, then about the turned Z.
---@class sunder.Angles
---@field yaw? number
---@field pitch? number
---@field roll? number

---@alias sunder.VectorLike vector|number[]|sunder.Axes
---@alias sunder.RotationLike sunder.Rotation|sunder.Angles|number[]
---@alias sunder.Color number[]
---@alias sunder.ColorLike string|number[]
---@alias sunder.Task fun()
---@alias sunder.Storage table<any, any>

---A handler or a timer.
---@class sunder.Subscription
---@field alive boolean # Whether it may still be called.
---@field cancel fun(self: sunder.Subscription) # Ends it.

---What a behavior's function may return.
---@class sunder.Callbacks
---@field tick? fun(dt: number) # Every tick, until any of the others.
---@field disabled? fun() # Its body has begun to collapse.
---@field severed? fun() # It has left its body.
---@field destroyed? fun() # It has died.
