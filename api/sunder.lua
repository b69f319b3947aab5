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

---@alias sunder.Key "gravity"|"toughness"|"damageThreshold"|"damageScale"|"pieces"|"burst"|"maxGenerations"|"crackSpread"|"strikeCells"|"maxPieces"|"debrisLifetime"|"buoyancy"|"crushRatio"|"governor"|"awakeBudget"|"contactBudget"|"birthBudget"|"clumpParts"|"dustSize"|"settleSpeed"|"minImpactSpeed"|"impulsePerDamage"|"contactTime"|"ramLinear"|"ramQuadratic"|"collapseThreshold"|"collapseRate"|"severKick"|"detachKickMin"|"detachKickMax"|"detachSpinMin"|"detachSpinMax"|"attachmentBias"|"strengthScale"|"bondStrength"|"pressure"|"loadSmoothing"|"minBearingParts"|"loadWork"|"markCost"|"minChunkVolume"|"markMinRadius"|"markMergeReach"|"markMergeMax"|"markBudget"|"joulesPerDamage"|"impactShare"|"grazingAngle"|"skinDepth"|"ejectaSpeed"|"seamShare"|"boxSection"|"maxFragments"|"coolingTime"|"fireSpeed"|"referenceSpeed"|"kineticMin"|"kineticMax"|"pierceMin"|"pierceMax"|"piercePower"|"pierceLayers"|"blastTransmission"|"blastThrow"|"blastsPerTick"|"eventsPerTick"|"plateHealth"|string

---One rigid body.
---@class sunder.Body
---@field alive boolean # Whether it still exists.
---@field position vector # The position of its origin. If you move or turn a body on wheels, what is joined to it follows in the next tick. It can be assigned.
---@field rotation sunder.Rotation # Its rotation about its origin. It can be assigned.
---@field velocity vector # The velocity of its centre of mass, m/s. It can be assigned.
---@field spin vector # Its angular velocity about the world's axes, rad/s. It can be assigned.
---@field center vector # Its centre of mass.
---@field name? string # The name that it was spawned with. Pieces and wrecks have no name.
---@field origin sunder.Body # The spawned body that it came from, or itself.
---@field mass number # In kg.
---@field volume number # In m³.
---@field inertia vector # Its principal moments of inertia, kg·m². Each is listed under the local axis that is nearest to its own.
---@field inertiaTensor vector[] # The three rows of its inertia tensor about its centre of mass, in its own frame.
---@field bounds sunder.Bounds # A box around it, in its own frame.
---@field maxHealth number # Its health when it was whole. Losing parts does not lower it.
---@field parts sunder.Part[] # Its parts, in the order that they were placed. Each read makes a new list.
---@field plates sunder.Part[] # The plates of its skin.
---@field bonds sunder.Bond[] # Its live bonds.
---@field joints sunder.Joint[] # The joints that hold it.
---@field marks sunder.Mark[] # Where hits have landed.
---@field static boolean # Whether it is fixed in place, either as a whole or by an anchored part. Setting it to false also frees its anchors. It can be assigned.
---@field kinematic boolean # Whether it moves only at its `velocity` and `spin`. It can be assigned.
---@field lockRotation boolean # Whether nothing can turn it.
---@field drag number # The rate at which its velocity and its spin die away, 1/s.
---@field tags string[] # The words that queries can find it by. Assign a whole list to change them. It can be assigned.
---@field contacts sunder.Contact[] # Its contacts in the last tick. A sleeping body keeps those that it fell asleep with.
---@field submerged number # The share of its matter that is under water, from 0 to 1.
---@field flooded number # The water in its compartments, m³.
---@field character boolean # Whether it is a character.
---@field ground? sunder.Part # The part that a character stands on; nil in the air, and on a slope that is too steep.
---@field crouching boolean # Whether a character crouches. Set to false, it stays true until there is room to stand. It can be assigned.
---@field layer string # The name of its collision layer.
---@field ignores string[] # The layers that it passes through.
---@field debris boolean # Whether it is a piece: short-lived, and counted against `maxPieces`.
---@field invulnerable boolean # Whether hits do nothing to it.
---@field solid boolean # Whether it is made of voxels.
---@field rubble boolean # Whether the governor has frozen it as rubble. It then costs nothing, and any push frees it.
---@field collapsing boolean # Whether it has begun to come apart.
---@field loadBearing boolean # Whether its bonds fail under load.
---@field load number # The highest ratio of stress to strength anywhere in it. Above 1, something fails.
---@field loadState? string # The state of a `loadBearing` body's stress solve: `working` while it catches up with a change, `stalled` if it found no solution, or else `solved`.
---@field userData? any # A copy of what it was spawned with.

---One convex piece of a body: a section, a shard, a plate or a decoration.
---@class sunder.Part
---@field alive boolean # Whether it still exists.
---@field body sunder.Body # The body that it belongs to now.
---@field position vector # The position of its centre, in world coordinates.
---@field rotation sunder.Rotation # In the world.
---@field offset vector # Its position in its body's frame.
---@field name? string # The name given in its placement.
---@field section? string # The id of its section.
---@field material string # The id of its material.
---@field mass number # In kg.
---@field size vector # The size of its shape's bounding box, m.
---@field maxHealth number # Its health when it was whole.
---@field level number # How damaged it is, from 0 for whole to 1 for destroyed.
---@field temperature number # Its temperature at its hottest point, K. It cools to 293.15. Assigning it heats the whole part. It can be assigned.
---@field burning boolean # Whether it is on fire.
---@field charred number # The share of its cross-section that has burnt away, from 0 to 1.
---@field flames vector[] # Points of the world at which it burns: its centre, or for a solid up to 32 of its cells.
---@field model? string # `toughness`, `health`, `strength`, `energy` or the id of a DamageModel; nil if nothing breaks it.
---@field color sunder.Color # The colour that it is drawn in: that of `sunder.look`, or else the part's, or else its material's.
---@field anchored boolean # Whether it holds its body in place.
---@field bonds sunder.Bond[] # Its live bonds.
---@field load number # In a `loadBearing` body, the highest ratio of stress to strength in this part or its bonds.
---@field behavior? string # The id of its behavior.
---@field params? any # A copy of its behavior's parameters.
---@field userData? any # A copy of what it and its section were given as `userData`.
---@field look sunder.Look # What `sunder.look` has changed.
---@field emitters table<string, sunder.Emitter> # Its emitters, by key.
---@field host? sunder.Part # For a plate, its section; for a decoration, its plate.
---@field relief? string # For a plate: `peak`, `flat`, `step`, `ridge`, `bevel`, `brink` or `spur`.
---@field decor? string # For a decoration or the plate that carries it, the id of its scatter rule.

---A joint between two bodies.
---@class sunder.Joint
---@field alive boolean # Whether it still exists.
---@field type "rod"|"rope"|"fixed"|"hinge"|"slider"|"ball"|"spring"|"wheel" # What it allows.
---@field a? sunder.Body # The body that has its first end now.
---@field b? sunder.Body # The body that has its second end now.
---@field force number # What it carried in the last tick, N.
---@field torque number # The torque that it carried in the last tick, N·m.
---@field maxForce number # The force that breaks it.
---@field maxTorque number # The torque that breaks it.
---@field load number # The greater of its force and its torque, as a share of the limit.
---@field length number # The length of a rod, rope or spring, m.
---@field angle? number # How far a hinge or a wheel has turned, or a ball joint has twisted, rad. It does not wrap.
---@field offset? number # How far a slider has moved along its axis, or a wheel up its suspension, m.
---@field steer? number # How far a wheel is turned to the left, rad. It can be assigned.
---@field motor? sunder.MotorDef # A copy of what drives it. Assign nil to stop it. It can be assigned.
---@field hidden boolean # Whether it is left undrawn. It can be assigned.
---@field userData? any # A copy of what it was made with.

---What holds two parts together.
---@class sunder.Bond
---@field alive boolean # Whether it still exists.
---@field a sunder.Part # One part.
---@field b sunder.Part # The other.
---@field area number # Of the face that they share, m².
---@field tension number # In a `loadBearing` body: the stress at its most stretched fibre, with bending, Pa.
---@field compression number # In a `loadBearing` body: the stress at its most squeezed fibre, with bending, Pa.
---@field shear number # The peak shear from sideways force and torsion, Pa.
---@field load number # Its stress as a share of its strength. Above 1, it fails.
---@field yielded boolean # Whether it has been stretched past its yield strength.

---A box of space that tells what enters and leaves it.
---@class sunder.Zone
---@field alive boolean # Whether it still exists.
---@field position vector # Of its centre.
---@field rotation sunder.Rotation # How it is turned.
---@field size vector # Its full size, m.
---@field bodies sunder.Body[] # The bodies that reach into it now and are not static, oldest first.
---@field water boolean # Whether it is water.
---@field hidden boolean # Whether its outline, or its water, is left undrawn. It can be assigned.

---A round in flight.
---@class sunder.Round
---@field alive boolean # Whether it still exists.
---@field position vector # Where it is.
---@field velocity vector # In m/s.
---@field kind "kinetic"|"pierce" # How it travels through matter.
---@field damage number # The damage that it has left.
---@field power number # The power that it has left.

---Someone who plays. They are `alive` until they leave.
---@class sunder.Player
---@field alive boolean # Whether it still exists.
---@field id integer # Their place in the order of joining, from 1.
---@field name string # What they are called.
---@field look sunder.Rotation # Where they look: along -Z of this rotation. The mouse and the right stick turn it. It can be assigned.

---A body. It has one of `shape`, `parts`, `solid`, `character` and `blueprint`; its own fields win over its blueprint's.
---@class sunder.BodyDef
---@field name? string # The name that `find` knows it by.
---@field shape? sunder.BodyShape # The shape of a body of one piece: a convex form, or a model.
---@field parts? sunder.PartDef[] # The parts of a structure. The body's material, colour, durability and effects are their defaults.
---@field solid? sunder.SolidDef # Matter made of voxels, which can be carved.
---@field character? sunder.CharacterDef # Makes it a capsule that stays upright and walks.
---@field blueprint? string # The id of a blueprint to start from.
---@field position? sunder.VectorLike # The position of its origin, m.
---@field rotation? sunder.RotationLike # Its rotation about its origin.
---@field velocity? sunder.VectorLike # The velocity of its centre of mass, m/s.
---@field spin? sunder.VectorLike # Its angular velocity about the world's axes, rad/s.
---@field static? boolean # Whether it never moves.
---@field kinematic? boolean # Whether it moves only at its `velocity` and `spin`. It feels no force, and carries what lies on it.
---@field lockRotation? boolean # Whether nothing can turn it.
---@field drag? number # The rate at which its velocity and its spin die away, 1/s.
---@field tags? string[] # Words that queries can find it by. Its pieces have them too.
---@field layer? string # The name of its collision layer; `default` if left out.
---@field ignores? string[] # The layers that it passes through.
---@field mass? number # The mass of the whole body, kg. By default it follows from the materials.
---@field restitution? number # Share of the closing speed that a bounce gives back, in place of the material's.
---@field friction? number # Coefficient of friction, in place of the material's.
---@field invulnerable? boolean # Whether hits do nothing to it.
---@field mesh? string|sunder.Mesh # With a convex `shape`: a glTF or OBJ model to draw in its place.
---@field fracture? sunder.FractureDef # How it cracks, and how a `shape` is pre-cut.
---@field bonds? "links"|"faces" # With `parts`: whether they bond at link points (the default) or, like masonry, wherever faces touch.
---@field joints? sunder.PartJointDef[] # With `parts`, joints that replace some of their bonds. Parts that are then held only by joints become separate bodies.
---@field loadBearing? boolean # Whether its bonds fail under load, at the limits of their materials.
---@field skin? boolean # With `parts`: whether plates clad the outside. True if it names a `style`.
---@field style? string # The id of the skin's style; `default` if there is one.
---@field userData? any # Any value, kept for scripts.
---@field material? string # The id of a material; `wood` if nothing names one.
---@field bondMaterial? string # The id of the material that its bonds are made of, such as `mortar` or `weld`. It counts under `loadBearing`.
---@field color? sunder.ColorLike # A colour in place of the material's.
---@field damageEffects? string[] # The ids of the effects that observe its damage; `{"cracks"}` if nothing lists any.
---@field impactSound? string|string[] # A file or a list of files in place of the material's `impactSound`; an empty list is silence.
---@field breakSound? string|string[] # A file or a list of files in place of the material's `breakSound`.
---@field toughness? number # The total contact impulse that breaks it, N·s. Give at most one of `toughness`, `health`, `strength` and `model`.
---@field health? number # Hit points, spent by weapons, rams and blasts.
---@field strength? number|"material" # The force that knocks it off in one piece, N. `"material"` derives it from the material.
---@field model? string # `"energy"` for the energy ledger, or the id of a damage model written in Lua.
---@field gravity? sunder.VectorLike # Acceleration of free fall, m/s².
---@field damageThreshold? number # The impulse that is subtracted from each hit before it wears down `toughness`, N·s.
---@field damageScale? number # Multiplies the impulse above the threshold.
---@field pieces? integer|sunder.PieceDef[] # How many pieces it breaks into, or, with `shape`, a list of designed pieces.
---@field burst? number # Speed at which pieces leave the point of the break, m/s.
---@field maxGenerations? integer # How many generations can break. At 2, a body's pieces can break again, but their pieces cannot.
---@field crackSpread? number # After a collision or a round breaks one cell of a pre-cut body, this share of its remaining damage goes to the cells around it.
---@field strikeCells? integer # The number of cells that a strike cuts a body into, if the body is not pre-cut.
---@field debrisLifetime? number # Seconds that a piece lives.
---@field buoyancy? number # The share of its volume by which a body displaces water. It is under 1 for one that lets water in everywhere.
---@field governor? boolean # Whether the governor may act while the physics is over budget. It freezes slow pieces, breaks parts off in clumps, and turns tiny pieces into particles.
---@field clumpParts? integer # While over budget, parts come off in clumps of about this many. Clumps grow with the overload.
---@field dustSize? number # While over budget, pieces smaller than this become particles, m. The size grows with the overload.
---@field settleSpeed? number # While over budget, a piece that is slower than this and lies on something still is frozen as rubble, m/s. The speed grows with the overload.
---@field impulsePerDamage? number # Impulse that one hit point stands for, N·s.
---@field contactTime? number # Seconds over which a hit acts: force is impulse over this.
---@field ramLinear? number # Hit points of a ram for each tonne and m/s.
---@field ramQuadratic? number # Hit points of a ram for each tonne and (m/s)².
---@field collapseThreshold? number # Share of its greatest health at which a structure collapses.
---@field collapseRate? number # The share of its parts that a collapsing structure loses in a tick, when none of them hangs by a single bond. It always loses at least one.
---@field severKick? number # Speed at which severed islands leave the cut, m/s.
---@field detachKickMin? number # Least speed at which a destroyed part leaves, m/s.
---@field detachKickMax? number # Greatest speed at which a destroyed part leaves, m/s.
---@field detachSpinMin? number # Least spin of a destroyed part, rad/s.
---@field detachSpinMax? number # Greatest spin of a destroyed part, rad/s.
---@field attachmentBias? number # Share that each bond or joint after the first adds to a part's strength.
---@field strengthScale? number # Multiplies a strength taken from the material, which is tensile strength × cross-section.
---@field bondStrength? number # Multiplies every limit of a `loadBearing` body. At `math.huge` it has stresses and never fails.
---@field pressure? number # Pressure inside a closed `loadBearing` body, above that outside, Pa. It falls to 0 when the body is holed.
---@field loadSmoothing? number # Seconds over which a `loadBearing` body feels a blow, or a change in what pushes on it.
---@field minBearingParts? integer # A loose fragment of a `loadBearing` body with fewer parts than this bears no load.
---@field markCost? number # The damage that makes a cubic metre of crater, in hit points.
---@field minChunkVolume? number # A piece of a solid that is smaller than this raises `spew` and makes no body, m³. For cells under 0.25 m, it shrinks with the cell's volume.
---@field markMinRadius? number # Smaller craters leave no mark, m.
---@field markMergeReach? number # A hit joins a mark within this many of its own radii.
---@field markMergeMax? number # A hit never joins a mark farther away than this, m.
---@field markBudget? integer # The most marks that a body keeps. Beyond that, the smallest merges into its neighbour.
---@field joulesPerDamage? number # Joules that one hit point stands for in the energy model.
---@field impactShare? number # The greatest share of a body's volume that one impact may remove. One part may always go.
---@field skinDepth? number # Depth of the skin that a graze heats on a part, m.
---@field ejectaSpeed? number # Speed of what an impact throws, as a share of the impact's.
---@field seamShare? number # The energy that breaks a bond, as a share of the energy that tears the same area of the part.
---@field boxSection? number # How a part that is lighter than its material is taken to be built, from 0 for a foam to 1 for a hollow box section.
---@field maxFragments? integer # The most pieces that the energy model breaks a part into.
---@field referenceSpeed? number # The closing speed at which a round does exactly its listed damage, m/s.
---@field kineticMin? number # Least factor that speed puts on a kinetic round's damage.
---@field kineticMax? number # Greatest factor that speed puts on a kinetic round's damage.
---@field pierceMin? number # Least factor that speed puts on a piercing round's power.
---@field pierceMax? number # Greatest factor that speed puts on a piercing round's power.
---@field blastTransmission? number # Share of a blast that passes a part which it destroys.
---@field blastThrow? number # The speed at which a blast throws the parts that it breaks off at its centre, m/s. It does not apply to `tnt`.
---@field plateHealth? number # Hit points of a skin plate that fills its cell. Read when a body spawns.

---A convex shape or a model. It has exactly one of these fields.
---@class sunder.BodyShape
---@field mesh? string|sunder.ModelOptions # A glTF or OBJ model, which is divided into convex cells and drawn on them.
---@field box? sunder.VectorLike # A box of this full size, in metres.
---@field sphere? number # A sphere of this radius.
---@field capsule? sunder.Tube|number[] # A capsule along Y: its radius and the length of its straight part.
---@field cylinder? sunder.Tube|number[] # A cylinder along Y: its radius and its length.
---@field hull? sunder.VectorLike[] # The convex hull of these points.

---A model, and how it is divided into convex cells.
---@class sunder.ModelOptions
---@field path string # A .gltf, .glb or .obj file.
---@field node? string # The name of one node of the file, which is taken with its children, about its own origin.
---@field scale? number|sunder.VectorLike # One factor, or one for each of the model's axes. Default: `{1, 1, 1}`.
---@field proxy? string # A second model in the same frame, each of whose shells is one convex cell.
---@field cells? integer # Without a `proxy`: the most convex cells that follow the model's outline. By default, as many as it takes to come within 10% of its volume.

---A round shape along Y.
---@class sunder.Tube
---@field radius number # Metres.
---@field length? number # Metres along Y: a cylinder from end to end, or a capsule's straight part.
---@field height? number # Another name for `length`.

---One part of a body: a section, its own fields, or both. Its own fields win.
---@class sunder.PartDef
---@field name? string # Its name, for scripts and messages.
---@field section? string # The id of the section that it is.
---@field position? sunder.VectorLike # Metres, in the body's frame. Default: `{0, 0, 0}`.
---@field rotation? sunder.RotationLike # In the body's frame. Default: `{0, 0, 0, 1}`.
---@field anchored? boolean # Whether it holds what is bonded to it still. Default: `false`.
---@field shape? sunder.Shape # Its collider, which also gives its volume. A section's is a 1 m cube if left out.
---@field mass? number # Its mass, kg. By default it is the material's density times the volume.
---@field dropHeight? number # The height from which it can fall on hard ground with no wear, m. Faster and heavier blows hurt it as before.
---@field friction? number # Coefficient of friction, in place of its body's and its material's.
---@field restitution? number # Share of the closing speed that a bounce gives back, in place of its body's and its material's.
---@field links? sunder.LinkDef[]|"cells" # The points at which it bonds to its neighbours. By default there is one in the middle of each side. `"cells"` puts one on each outer face of each 1 m cell of a box.
---@field exits? ("+x"|"-x"|"+y"|"-y"|"+z"|"-z")[] # Faces, such as a muzzle's or a nozzle's, in front of which no part may stand.
---@field mesh? string|sunder.Mesh # A glTF or OBJ model to draw in place of the shape.
---@field priority? number # When the body splits, the side with the highest total priority keeps the name. The default is 0.
---@field behavior? string # The id of the behavior that it runs.
---@field params? any # The behavior's parameters. A placement's merge over its section's.
---@field userData? any # Any value, kept for scripts. A placement's merges over its section's.
---@field material? string # The id of a material; `wood` if nothing names one.
---@field bondMaterial? string # The id of the material that its bonds are made of, such as `mortar` or `weld`. It counts under `loadBearing`.
---@field color? sunder.ColorLike # A colour in place of the material's.
---@field damageEffects? string[] # The ids of the effects that observe its damage; `{"cracks"}` if nothing lists any.
---@field impactSound? string|string[] # A file or a list of files in place of the material's `impactSound`; an empty list is silence.
---@field breakSound? string|string[] # A file or a list of files in place of the material's `breakSound`.
---@field toughness? number # The total contact impulse that breaks it, N·s. Give at most one of `toughness`, `health`, `strength` and `model`.
---@field health? number # Hit points, spent by weapons, rams and blasts.
---@field strength? number|"material" # The force that knocks it off in one piece, N. `"material"` derives it from the material.
---@field model? string # `"energy"` for the energy ledger, or the id of a damage model written in Lua.

---A convex shape. It has exactly one of these fields.
---@class sunder.Shape
---@field box? sunder.VectorLike # A box of this full size, in metres.
---@field sphere? number # A sphere of this radius.
---@field capsule? sunder.Tube|number[] # A capsule along Y: its radius and the length of its straight part.
---@field cylinder? sunder.Tube|number[] # A cylinder along Y: its radius and its length.
---@field hull? sunder.VectorLike[] # The convex hull of these points.

---A point that bonds to a neighbour's point in the same place with the opposite normal.
---@class sunder.LinkDef
---@field id? string # Its name, for messages.
---@field position sunder.VectorLike # Metres, in the part's frame.
---@field normal sunder.VectorLike # The direction out of the part.

---A model, and how it sits on the part.
---@class sunder.Mesh
---@field path string # A .gltf, .glb or .obj file.
---@field node? string # The name of one node of the file, which is taken with its children, about its own origin.
---@field position? sunder.VectorLike # Metres, in the part's frame. Default: `{0, 0, 0}`.
---@field rotation? sunder.RotationLike # In the part's frame. Default: `{0, 0, 0, 1}`.
---@field scale? number|sunder.VectorLike # One factor, or one for each of the model's axes. Default: `{1, 1, 1}`.

---Matter made of voxels, which can be carved. It has one of `shape`, `asteroid`, `heights` and `vox`.
---@class sunder.SolidDef
---@field cell number # The side of a voxel, m.
---@field shape? sunder.BodyShape # A convex form, or a closed model.
---@field asteroid? sunder.AsteroidDef # A seeded rock.
---@field heights? sunder.HeightsDef # Ground under a field of heights.
---@field vox? string # A MagicaVoxel file, which keeps its colours.
---@field node? string # With `vox`: the name of the one object of the file that it is.
---@field palette? sunder.PaletteEntry[] # With `vox`: the colours of its palette that are not of the body's material.
---@field hollow? number # With `shape` or `asteroid`: makes it a shell with a wall this thick, m.
---@field layers? sunder.LayerDef[] # Materials from the outside in. The body's own lies under the last.
---@field layering? "down"|"inward" # Which way `layers` go: `down` for a box or `heights` unless set, otherwise `inward`.
---@field blocky? boolean # Whether it is drawn as cubes. Only a `vox` is, unless set.

---A lumpy, cratered rock.
---@class sunder.AsteroidDef
---@field radius number|sunder.VectorLike # Its mean radius, or one for each axis, m.
---@field seed? integer # Chooses its lumps and craters. Default: `0`.
---@field roughness? number # From 0, a smooth ellipsoid, to 1. Default: `0.6`.
---@field craters? integer # How many craters pit it. Default: `12`.

---Ground, centred on the body's origin along X and Z.
---@class sunder.HeightsDef
---@field width number # Along X, m.
---@field length number # Along Z, m.
---@field rows number[][] # Evenly spaced rows from -Z to +Z, each with its heights from -X to +X, m.
---@field depth? number # How far the ground goes on below its lowest height, m. Default: `2`.

---What one colour of a MagicaVoxel palette is made of.
---@class sunder.PaletteEntry
---@field index integer # The colour's number, as MagicaVoxel shows it.
---@field material string # The id of a material.

---One layer of a solid.
---@class sunder.LayerDef
---@field material string # The id of its material.
---@field thickness number # In metres.
---@field color? sunder.ColorLike # In place of the material's.

---A body that stays upright and walks. Its origin is at its feet.
---@class sunder.CharacterDef
---@field height? number # From its feet to the top of its head, m. Default: `1.8`.
---@field radius? number # Half its width, m. Default: `0.3`.
---@field step? number # The highest ledge that it walks onto, m. By default two ninths of its height.
---@field slope? number # The steepest ground that it stands on, rad. Default: `0.8`.
---@field crouchHeight? number # Its height while it crouches, m. By default three fifths of its height.
---@field acceleration? number # How quickly it starts and stops on rough ground, m/s². Default: `30`.
---@field airAcceleration? number # How quickly it steers in the air, m/s². Default: `5`.
---@field strength? number # How hard it pushes what is in its way, as a share of its weight on Earth. Default: `0.75`.

---How a body cracks, overriding its material, and how a `shape` is pre-cut.
---@class sunder.FractureDef
---@field cells? integer # With `shape`, pre-cuts it into this many bonded cells.
---@field seed? integer # With `shape`: chooses among the ways to cut it. A model's is taken from its path if left out.
---@field anchor? ("+x"|"-x"|"+y"|"-y"|"+z"|"-z")[] # With `shape`: the sides of its bounds that hold it still. The cells that touch them are anchored.
---@field intact? string[] # With a model as `shape`: the names of nodes or objects that come off whole, each as one named part.
---@field pattern? "uniform"|"radial"|"splinters"|"slices" # The family of cracks; `"uniform"` if nothing names one.
---@field axis? sunder.VectorLike # The grain of splinters, or the normal of slices, in the part's frame; its longest axis if left out.
---@field spread? number # From even sizes at 0 to very uneven ones at 1; 0.25 if left out.
---@field weakAxis? sunder.VectorLike # Cracks prefer the planes across this axis, as in slate.
---@field weakness? number # How strongly they prefer them, from 0 to 1; 0.5 if left out.
---@field focus? number # At 0 sizes ignore the impact, and at 1 pieces are much smaller near it; 0.5 if left out.
---@field roughness? number # How uneven cut faces are drawn, from 0 to 1; 0 if left out.
---@field rounding? number # How worn the edges of pieces are drawn, from 0 to 1; 0 if left out.

---A joint between two parts of a body, in place of their bond. Its anchors and its axis are in the body's frame.
---@class sunder.PartJointDef
---@field a string # The `name` of a part.
---@field b string # The `name` of the other part.
---@field type "rod"|"rope"|"fixed"|"hinge"|"slider"|"ball"|"spring"|"wheel" # What it allows.
---@field anchorA? sunder.VectorLike # Where it holds `a`. By default the centre of `a`; for a joint that meets at a point, `anchorB` if given; for a wheel, the centre of `b`.
---@field anchorB? sunder.VectorLike # Where it holds `b`. By default the centre of `b`; for a joint that meets at a point, `anchorA`.
---@field axis? sunder.VectorLike # The axis of a hinge, a wheel or a slider, or the middle of a ball joint's cone. Default: `{0, 1, 0}`.
---@field length? number # The length of a rod, rope or spring, m. By default it is the current distance.
---@field maxForce? number # The force that breaks it, N.
---@field tensile? number # With `area`, another way to give `maxForce`, Pa.
---@field area? number # Its cross-section, m².
---@field maxTorque? number # The torque that breaks it, N·m.
---@field limits? number[] # The lower and upper limits of a hinge's angle, a slider's or a wheel's offset, a ball joint's twist, or a rod's length.
---@field swing? number # The greatest angle between a ball joint's sides and `axis`, rad.
---@field stiffness? number # The stiffness of a spring or a wheel's suspension, N/m. The default is 1000.
---@field damping? number # The damping of a spring or a wheel's suspension, N·s/m.
---@field motor? sunder.MotorDef # Drives a hinge, a wheel, a slider, a ball joint, a rod or a rope.
---@field collide? boolean # Whether the two bodies collide. By default only across a rod, rope or spring.
---@field hidden? boolean # Whether it is left undrawn. Default: `false`.
---@field userData? any # Any data; `jointBreak` hands it back.

---Drives a hinge, a wheel, a slider, a ball joint's twist, or the length of a rod or rope.
---@class sunder.MotorDef
---@field speed? number # The speed to drive at, in rad/s for an angle or else m/s. With a `target` it is a limit, which a spring ignores. A limit of 0 is none, except that a winch then stays still. Default: `0`.
---@field target? number # The angle, offset or length to go to and hold.
---@field maxForce? number # The most it can exert: N·m for an angle, otherwise N. Default: `math.huge`.
---@field stiffness? number # Makes it a spring that pulls toward `target`: N·m/rad or N/m. With none it holds exactly.
---@field damping? number # Makes it a damper that pulls toward `speed`, or toward rest with a `target`: N·m·s/rad or N·s/m.

---A piece that a body breaks into, as its designer cut it.
---@class sunder.PieceDef
---@field shape sunder.Shape # Its shape.
---@field position? sunder.VectorLike # Metres, in the body's frame. Default: `{0, 0, 0}`.
---@field rotation? sunder.RotationLike # In the body's frame. Default: `{0, 0, 0, 1}`.
---@field material? string # The id of a material; the body's if left out.
---@field color? sunder.ColorLike # A colour; the body's if left out.

---A joint between two bodies.
---@class sunder.JointDef
---@field a sunder.Body|sunder.Part # One end.
---@field b sunder.Body|sunder.Part # The other end.
---@field type "rod"|"rope"|"fixed"|"hinge"|"slider"|"ball"|"spring"|"wheel" # What it allows.
---@field anchorA? sunder.VectorLike # Where it holds `a`. By default the centre of `a`; for a joint that meets at a point, `anchorB` if given; for a wheel, the centre of `b`.
---@field anchorB? sunder.VectorLike # Where it holds `b`. By default the centre of `b`; for a joint that meets at a point, `anchorA`.
---@field axis? sunder.VectorLike # The axis of a hinge, a wheel or a slider, or the middle of a ball joint's cone. Default: `{0, 1, 0}`.
---@field length? number # The length of a rod, rope or spring, m. By default it is the current distance.
---@field maxForce? number # The force that breaks it, N.
---@field tensile? number # With `area`, another way to give `maxForce`, Pa.
---@field area? number # Its cross-section, m².
---@field maxTorque? number # The torque that breaks it, N·m.
---@field limits? number[] # The lower and upper limits of a hinge's angle, a slider's or a wheel's offset, a ball joint's twist, or a rod's length.
---@field swing? number # The greatest angle between a ball joint's sides and `axis`, rad.
---@field stiffness? number # The stiffness of a spring or a wheel's suspension, N/m. The default is 1000.
---@field damping? number # The damping of a spring or a wheel's suspension, N·s/m.
---@field motor? sunder.MotorDef # Drives a hinge, a wheel, a slider, a ball joint, a rod or a rope.
---@field collide? boolean # Whether the two bodies collide. By default only across a rod, rope or spring.
---@field hidden? boolean # Whether it is left undrawn. Default: `false`.
---@field userData? any # Any data; `jointBreak` hands it back.

---A box of space that tells what enters and leaves it, and can have tuning of its own.
---@class sunder.ZoneDef
---@field position? sunder.VectorLike # Its centre. Default: `{0, 0, 0}`.
---@field size sunder.VectorLike # Its full size, m.
---@field rotation? sunder.RotationLike # How it is turned. Default: `{0, 0, 0, 1}`.
---@field hidden? boolean # Whether its outline is left undrawn. Default: `false`.

---The work that the physics did in a tick.
---@class sunder.Workload
---@field bodies integer # Live bodies.
---@field awake integer # The number of bodies that were awake.
---@field contacts integer # The number of contact patches.
---@field births integer # The number of new bodies that breaks made.
---@field rubble integer # Pieces that lie as rubble.
---@field pressure number # The greatest share of its budget that `awake`, `contacts` or `births` took.

---Which bodies a query looks at.
---@class sunder.FilterDef
---@field ignore? sunder.Body|sunder.Body[] # Bodies to ignore.
---@field tag? string # Only bodies with this tag.
---@field layer? string # Only bodies in this layer.

---Where a ray or a shape met a part.
---@class sunder.RayHit
---@field body sunder.Body # The body.
---@field part sunder.Part # The part.
---@field point vector # On its surface, or the ray's start if that is inside.
---@field normal vector # The surface's outward normal.
---@field distance number # How far the ray or the shape got, m.

---A convex shape. It has exactly one of these fields.
---@class sunder.QueryShape
---@field box? sunder.VectorLike # A box of this full size, in metres.
---@field sphere? number # A sphere of this radius.
---@field capsule? sunder.Tube|number[] # A capsule along Y: its radius and the length of its straight part.
---@field cylinder? sunder.Tube|number[] # A cylinder along Y: its radius and its length.
---@field hull? sunder.VectorLike[] # The convex hull of these points.
---@field rotation? sunder.RotationLike # How it is turned.

---The character that a path is for, and how to search.
---@class sunder.PathOptions
---@field body? sunder.Body # A character, whose sizes and layers count.
---@field character? sunder.CharacterDef # The sizes of a character, in place of a `body`'s. By default those of `character = {}`.
---@field drop? number # The greatest height that it will jump down from, m. Default: `1.5`.
---@field ignore? sunder.Body|sunder.Body[] # Bodies that are not in its way, such as doors that it can push.
---@field range? number # The longest path that is looked for, m. By default 50 more than three times the distance.
---@field partial? boolean # Whether to return a path to the nearest reachable place, if the goal cannot be reached. Default: `false`.

---Options for a whole level. Any field of a body is a default for every node, except that `position` and `rotation` place the level itself.
---@class sunder.LevelOptions
---@field scale? number # Metres for each unit of a model file. Default: `1`.
---@field cells? integer # The most convex cells of each node. By default, as many as it takes to fit.
---@field cell? number # The side of a voxel of a .vox file, m. Default: `0.1`.
---@field palette? sunder.PaletteEntry[] # The materials of the colours of a .vox file.
---@field nodes? any # Fields for single nodes, by their names. They win over the file's.
---@field position? sunder.VectorLike # The position of its origin, m.
---@field rotation? sunder.RotationLike # Its rotation about its origin.
---@field velocity? sunder.VectorLike # The velocity of its centre of mass, m/s.
---@field spin? sunder.VectorLike # Its angular velocity about the world's axes, rad/s.
---@field static? boolean # Whether it never moves.
---@field kinematic? boolean # Whether it moves only at its `velocity` and `spin`. It feels no force, and carries what lies on it.
---@field lockRotation? boolean # Whether nothing can turn it.
---@field drag? number # The rate at which its velocity and its spin die away, 1/s.
---@field tags? string[] # Words that queries can find it by. Its pieces have them too.
---@field layer? string # The name of its collision layer; `default` if left out.
---@field ignores? string[] # The layers that it passes through.
---@field mass? number # The mass of the whole body, kg. By default it follows from the materials.
---@field restitution? number # Share of the closing speed that a bounce gives back, in place of the material's.
---@field friction? number # Coefficient of friction, in place of the material's.
---@field invulnerable? boolean # Whether hits do nothing to it.
---@field fracture? sunder.FractureDef # How it cracks, and how a `shape` is pre-cut.
---@field bonds? "links"|"faces" # With `parts`: whether they bond at link points (the default) or, like masonry, wherever faces touch.
---@field loadBearing? boolean # Whether its bonds fail under load, at the limits of their materials.
---@field skin? boolean # With `parts`: whether plates clad the outside. True if it names a `style`.
---@field style? string # The id of the skin's style; `default` if there is one.
---@field userData? any # Any value, kept for scripts.
---@field material? string # The id of a material; `wood` if nothing names one.
---@field bondMaterial? string # The id of the material that its bonds are made of, such as `mortar` or `weld`. It counts under `loadBearing`.
---@field color? sunder.ColorLike # A colour in place of the material's.
---@field damageEffects? string[] # The ids of the effects that observe its damage; `{"cracks"}` if nothing lists any.
---@field impactSound? string|string[] # A file or a list of files in place of the material's `impactSound`; an empty list is silence.
---@field breakSound? string|string[] # A file or a list of files in place of the material's `breakSound`.
---@field toughness? number # The total contact impulse that breaks it, N·s. Give at most one of `toughness`, `health`, `strength` and `model`.
---@field health? number # Hit points, spent by weapons, rams and blasts.
---@field strength? number|"material" # The force that knocks it off in one piece, N. `"material"` derives it from the material.
---@field model? string # `"energy"` for the energy ledger, or the id of a damage model written in Lua.
---@field gravity? sunder.VectorLike # Acceleration of free fall, m/s².
---@field damageThreshold? number # The impulse that is subtracted from each hit before it wears down `toughness`, N·s.
---@field damageScale? number # Multiplies the impulse above the threshold.
---@field pieces? integer|sunder.PieceDef[] # How many pieces it breaks into, or, with `shape`, a list of designed pieces.
---@field burst? number # Speed at which pieces leave the point of the break, m/s.
---@field maxGenerations? integer # How many generations can break. At 2, a body's pieces can break again, but their pieces cannot.
---@field crackSpread? number # After a collision or a round breaks one cell of a pre-cut body, this share of its remaining damage goes to the cells around it.
---@field strikeCells? integer # The number of cells that a strike cuts a body into, if the body is not pre-cut.
---@field debrisLifetime? number # Seconds that a piece lives.
---@field buoyancy? number # The share of its volume by which a body displaces water. It is under 1 for one that lets water in everywhere.
---@field governor? boolean # Whether the governor may act while the physics is over budget. It freezes slow pieces, breaks parts off in clumps, and turns tiny pieces into particles.
---@field clumpParts? integer # While over budget, parts come off in clumps of about this many. Clumps grow with the overload.
---@field dustSize? number # While over budget, pieces smaller than this become particles, m. The size grows with the overload.
---@field settleSpeed? number # While over budget, a piece that is slower than this and lies on something still is frozen as rubble, m/s. The speed grows with the overload.
---@field impulsePerDamage? number # Impulse that one hit point stands for, N·s.
---@field contactTime? number # Seconds over which a hit acts: force is impulse over this.
---@field ramLinear? number # Hit points of a ram for each tonne and m/s.
---@field ramQuadratic? number # Hit points of a ram for each tonne and (m/s)².
---@field collapseThreshold? number # Share of its greatest health at which a structure collapses.
---@field collapseRate? number # The share of its parts that a collapsing structure loses in a tick, when none of them hangs by a single bond. It always loses at least one.
---@field severKick? number # Speed at which severed islands leave the cut, m/s.
---@field detachKickMin? number # Least speed at which a destroyed part leaves, m/s.
---@field detachKickMax? number # Greatest speed at which a destroyed part leaves, m/s.
---@field detachSpinMin? number # Least spin of a destroyed part, rad/s.
---@field detachSpinMax? number # Greatest spin of a destroyed part, rad/s.
---@field attachmentBias? number # Share that each bond or joint after the first adds to a part's strength.
---@field strengthScale? number # Multiplies a strength taken from the material, which is tensile strength × cross-section.
---@field bondStrength? number # Multiplies every limit of a `loadBearing` body. At `math.huge` it has stresses and never fails.
---@field pressure? number # Pressure inside a closed `loadBearing` body, above that outside, Pa. It falls to 0 when the body is holed.
---@field loadSmoothing? number # Seconds over which a `loadBearing` body feels a blow, or a change in what pushes on it.
---@field minBearingParts? integer # A loose fragment of a `loadBearing` body with fewer parts than this bears no load.
---@field markCost? number # The damage that makes a cubic metre of crater, in hit points.
---@field minChunkVolume? number # A piece of a solid that is smaller than this raises `spew` and makes no body, m³. For cells under 0.25 m, it shrinks with the cell's volume.
---@field markMinRadius? number # Smaller craters leave no mark, m.
---@field markMergeReach? number # A hit joins a mark within this many of its own radii.
---@field markMergeMax? number # A hit never joins a mark farther away than this, m.
---@field markBudget? integer # The most marks that a body keeps. Beyond that, the smallest merges into its neighbour.
---@field joulesPerDamage? number # Joules that one hit point stands for in the energy model.
---@field impactShare? number # The greatest share of a body's volume that one impact may remove. One part may always go.
---@field skinDepth? number # Depth of the skin that a graze heats on a part, m.
---@field ejectaSpeed? number # Speed of what an impact throws, as a share of the impact's.
---@field seamShare? number # The energy that breaks a bond, as a share of the energy that tears the same area of the part.
---@field boxSection? number # How a part that is lighter than its material is taken to be built, from 0 for a foam to 1 for a hollow box section.
---@field maxFragments? integer # The most pieces that the energy model breaks a part into.
---@field referenceSpeed? number # The closing speed at which a round does exactly its listed damage, m/s.
---@field kineticMin? number # Least factor that speed puts on a kinetic round's damage.
---@field kineticMax? number # Greatest factor that speed puts on a kinetic round's damage.
---@field pierceMin? number # Least factor that speed puts on a piercing round's power.
---@field pierceMax? number # Greatest factor that speed puts on a piercing round's power.
---@field blastTransmission? number # Share of a blast that passes a part which it destroys.
---@field blastThrow? number # The speed at which a blast throws the parts that it breaks off at its centre, m/s. It does not apply to `tnt`.
---@field plateHealth? number # Hit points of a skin plate that fills its cell. Read when a body spawns.

---The bodies, joints and markers of a level, by the names of their nodes.
---@class sunder.Level
---@field bodies table<string, sunder.Body> # The nodes that are bodies.
---@field joints table<string, sunder.Joint> # The nodes that are joints.
---@field markers table<string, sunder.Marker> # Every node that is no body, such as an empty.

---A named place in a level.
---@class sunder.Marker
---@field position vector # In the world, m.
---@field rotation sunder.Rotation # In the world.
---@field userData any # The node's extras.

---A round to fire.
---@class sunder.RoundDef
---@field position sunder.VectorLike # Where it starts.
---@field velocity sunder.VectorLike # In m/s.
---@field kind? "kinetic"|"pierce" # How it travels through matter. Default: `"kinetic"`.
---@field damage number # In hit points.
---@field power? number # Hit points of thickness that a piercing round can cross. By default the key `piercePower`.
---@field bore? number # Radius of the channel that a piercing round leaves in what it passes through and does not destroy, m.
---@field source? sunder.Body # The body that fired it, which it passes through.
---@field mass? number # Its mass, kg. It pushes what stops it, and in the energy model it takes the place of `damage`. Default: `0`.
---@field lifetime? number # Seconds until it is gone. Default: `5`.
---@field color? sunder.ColorLike # Of its tracer.

---A blast wave where it arrives.
---@class sunder.Airblast
---@field incidentPressure number # Peak overpressure in the open, Pa.
---@field reflectedPressure number # Peak overpressure on a wall that faces it, Pa.
---@field incidentImpulse number # In the open, Pa·s.
---@field reflectedImpulse number # On a wall that faces it, Pa·s.
---@field arrival number # Seconds after the burst.
---@field duration number # Of the overpressure, s.
---@field speed number # Of the front, m/s.

---An explosion. A `damage` or a `force` falls off linearly to nothing at `radius`, measured to the nearest point of each part's middle.
---@class sunder.BlastDef
---@field position sunder.VectorLike # Its centre.
---@field radius? number # Its reach, m. With `tnt` it may be left out, and is then 40 m for each kg^⅓.
---@field damage? number # Its damage at the centre, in hit points.
---@field force? number # Its force at the centre, N. Use it instead of `damage`.
---@field tnt? number # Its charge, in kg of TNT. Use it instead of `damage`, for a blast wave that follows real measurements.
---@field source? sunder.Body # The body that it came from, for hooks.

---One step in a chain of causes: an event, or a script's call.
---@class sunder.Cause
---@field event string # The event's name, or `script`.
---@field id? number # The event's id.
---@field tick number # When it happened.
---@field text string # What happened, in words. The wording may change.
---@field call? string # The function that the script called, or the property that it assigned.
---@field modId? string # The mod that holds the script.
---@field file? string # The script's path in that mod.
---@field line? integer # The line.

---A blow that breaks bonds, whatever their parts' durability.
---@class sunder.StrikeDef
---@field kind "projectile"|"slash"|"blade"|"blast"|"pull"|"plane" # Its shape.
---@field point? sunder.VectorLike # Where a projectile, a blast, a pull or a plane is.
---@field from? sunder.VectorLike # One end of a slash or of a blade's edge.
---@field to? sunder.VectorLike # The other end.
---@field sweep? sunder.VectorLike # How far a blade moves.
---@field direction? sunder.VectorLike # The way a pull goes. For any other strike, the way that what comes off is thrown.
---@field normal? sunder.VectorLike # The normal of a plane.
---@field radius? number # How far from the point, line or surface it is felt, m. Default: `0.3`.
---@field threshold? number # The severity at which a bond parts. Default: `0.5`.
---@field speed? number # The speed at which pieces are thrown along `direction`, m/s. Default: `3`.
---@field seed? integer # The seed for the cells of a body that is not pre-cut.

---How hard a strike would hit one bond.
---@class sunder.Severity
---@field bond sunder.Bond # The bond.
---@field severity number # From 0 to 1. The bond parts at the strike's `threshold`.

---A channel to bore. What was in it leaves as ejecta.
---@class sunder.BoreDef
---@field from sunder.VectorLike # Where it starts.
---@field to sunder.VectorLike # Where it ends.
---@field radius number # At its start, m.
---@field sides? integer # The number of sides of its cross-section. Default: `8`.
---@field raggedness? number # How unevenly the sides lie. Default: `0.2`.
---@field flare? number # Share of `radius` by which it has widened at its end. Default: `0`.
---@field pieces? integer # How many pieces the plug leaves in. Default: `3`.
---@field speed? number # The speed at which those pieces leave, m/s. Default: `6`.
---@field seed? integer # Seeds the sides and the pieces.

---One cell of a solid.
---@class sunder.Voxel
---@field material string # The id of what it is made of.
---@field fill number # The share of it that is matter, above 0 and up to 1. From 0.5 it is drawn and collides.
---@field heat number # Kelvin above its surroundings.
---@field center vector # Its centre, in the world.

---A box of water, whose top is its surface.
---@class sunder.WaterDef
---@field position? sunder.VectorLike # Its centre. Default: `{0, 0, 0}`.
---@field size sunder.VectorLike # Its full size, m.
---@field density? number # kg/m³. Default: `1000`.
---@field velocity? sunder.VectorLike # Of its current, m/s. Default: `{0, 0, 0}`.
---@field color? sunder.ColorLike # Its colour, whose opacity is that of a metre of it. Default: `"#33667acc"`.
---@field hidden? boolean # Whether it is left undrawn. Default: `false`.

---What a body would carry without some of its parts, before anything else broke.
---@class sunder.Forecast
---@field load number # The highest ratio of stress to strength. Above 1, something would fail.
---@field mode? string # How that place would fail: `tension`, `crushing`, `shear` or `buckling`.
---@field failing sunder.Bond[] # The bonds that would be past their limit, the worst first.
---@field overloaded sunder.Part[] # The parts that would be past their limit, inside or at a bond, the worst first.
---@field loose sunder.Part[] # The parts that nothing would hold any more.
---@field bonds sunder.BondLoad[] # Every bond that would be left.

---What a bond would carry.
---@class sunder.BondLoad
---@field bond sunder.Bond # The bond.
---@field tension number # Peak, Pa.
---@field compression number # Peak, Pa.
---@field shear number # Peak, Pa.
---@field load number # The share of its limit.

---Changes to how a part looks. What is left out stays as it is.
---@class sunder.LookDef
---@field cracks? integer # Which of the eight shared crack materials it wears; 0 is whole.
---@field color? sunder.ColorLike # Takes the place of its material's colour.
---@field glow? number # How brightly it shines in its own colour; 0 is not at all.
---@field hidden? boolean # Whether it is left undrawn. Its props are still drawn.

---A shape or a model drawn on a part, with no mass and no collider. What is left out stays as it is.
---@class sunder.PropDef
---@field shape? sunder.Shape # Its shape. A new prop needs this or a `mesh`.
---@field mesh? string|sunder.Mesh # A glTF or OBJ model, in place of a shape.
---@field position? sunder.VectorLike # Its place in the part's frame.
---@field rotation? sunder.RotationLike # Its rotation in the part's frame.
---@field scale? sunder.VectorLike # Stretches it along its own axes.
---@field color? sunder.ColorLike # By default, the part's.
---@field glow? number # How brightly it shines in its own colour.

---A burst of particles. They collide with nothing.
---@class sunder.ParticlesDef
---@field position? sunder.VectorLike # Where they start; for an emitter, in the part's frame. Default: `{0, 0, 0}`.
---@field direction? sunder.VectorLike # The way they fly; for an emitter, in the part's frame. Default: `{0, 1, 0}`.
---@field spread? number # How far from `direction` they may stray, rad. Default: `3.1415927`.
---@field speed? number # The speed of the fastest particle, m/s. The slowest has half of it. Default: `3`.
---@field variety? number # How much they differ; at 0 all have the full speed and lifetime. Default: `1`.
---@field velocity? sunder.VectorLike # Added to every particle. An emitter adds its part's too. Default: `{0, 0, 0}`.
---@field count? integer # How many. Default: `8`.
---@field shape? "spark"|"puff"|"shard" # How they are drawn. Default: `"spark"`.
---@field size? number # The size of a new particle, m. Default: `0.05`.
---@field endSize? number # The size at the end of its life. The default is `size`.
---@field color? sunder.ColorLike # The colour of a new particle. Default: `"#ffffff"`.
---@field endColor? sunder.ColorLike # The colour at the end of its life. The default is `color`.
---@field glow? number # How brightly they shine in their own colour. Default: `0`.
---@field lifetime? number # The lifetime of the longest-lived particle, s. Default: `1`.
---@field onset? number # Share of its life in which a puff swells and fades in. Default: `0`.
---@field gravity? number # Share of the world's gravity that they feel; smoke rises with a negative one. Default: `1`.
---@field drag? number # How fast they lose their own speed, 1/s. Default: `0`.
---@field interval? number # For an emitter, seconds between bursts. Default: `0.1`.

---A source of light.
---@class sunder.LightDef
---@field type? "point"|"spot"|"sun" # How it shines. Default: `"point"`.
---@field position? sunder.VectorLike # Metres, in its part's frame. Default: `{0, 0, 0}`.
---@field direction? sunder.VectorLike # The way that a spot or a sun shines, in its part's frame. Default: `{0, -1, 0}`.
---@field color? sunder.ColorLike # Its colour. Default: `"#ffffff"`.
---@field intensity? number # Candela, or lux for a sun. The daytime sun gives about 2,000 lux, and so do 2,000 candela at 1 m. Default: `10000`.
---@field range? number # The distance beyond which it lights nothing, m. By default, where it would be too faint to see.
---@field angle? number # From a spot's direction to the edge of its cone, rad. Default: `0.7853982`.
---@field innerAngle? number # The angle at which a spot starts to fade, rad. By default three quarters of `angle`.
---@field shadows? boolean # Whether it casts shadows. Default: `true`.

---A blot on a surface. It moves with the part that it is on, and ends with it.
---@class sunder.StainDef
---@field target sunder.Body|sunder.Part # What it is on.
---@field position sunder.VectorLike # Its centre.
---@field normal? sunder.VectorLike # The surface's outward normal. Default: `{0, 1, 0}`.
---@field radius number # Half its width, m.
---@field direction? sunder.VectorLike # The direction in which it is stretched, along the surface. Default: `{1, 0, 0}`.
---@field stretch? number # Its length along `direction` over its width. Default: `1`.
---@field color sunder.ColorLike # Its colour.

---A sound to play once.
---@class sunder.SoundDef
---@field file string|string[] # A .wav or .ogg file, or a list of which one is picked.
---@field position? sunder.VectorLike # Where it comes from. With none it is heard alike everywhere.
---@field volume? number # At 1 it is as loud as the file within 10 m. A greater one carries that many times as far. Default: `1`.
---@field pitch? number # Its speed: 2 is an octave higher, and half as long. Default: `1`.
---@field player? sunder.Player # Only this player gets it.

---A sound that repeats. While its file stays the same, it goes on through any other change.
---@class sunder.LoopDef
---@field file string # A .wav or .ogg file.
---@field position? sunder.VectorLike # Where it comes from, in its part's frame. With no part and no position, it is heard alike everywhere.
---@field volume? number # At 1 it is as loud as the file within 10 m. A greater one carries that many times as far. Default: `1`.
---@field pitch? number # Its speed: 2 is an octave higher. Default: `1`.
---@field player? sunder.Player # Only this player gets it.

---Music of any length. While its file stays the same, it goes on through any other change.
---@class sunder.MusicDef
---@field file string # A .wav or .ogg file.
---@field volume? number # At 1 it is as loud as the file. Default: `1`.
---@field repeats? boolean # Whether it starts again at its end. Default: `true`.
---@field player? sunder.Player # Only this player gets it.

---A sound that has begun.
---@class sunder.Heard
---@field file string # Its file, as `mod:path`.
---@field position? vector # Where it comes from.
---@field volume number # 1 is as loud as the file, nearby.
---@field pitch number # 1 is the file's own speed.
---@field player? sunder.Player # The one player who hears it.

---Where the camera is and what it looks at.
---@class sunder.CameraRig
---@field mode? "orbit"|"chase"|"fixed"|"firstPerson"|"thirdPerson" # How it moves. By default `orbit`, or with `follow`, `chase`.
---@field position? sunder.VectorLike # Where it is. In the third person, the point that it turns about, and that offset turns with the look. Default: `{0, 0, 0}`.
---@field target? sunder.VectorLike # What it looks at, unless it follows the look. Default: `{0, 0, 0}`.
---@field follow? sunder.Body # A body in whose frame `position` and `target` are.
---@field distance? number # In the third person, how far behind `position` it is, m. Default: `3`.
---@field fov? number # The vertical field of view, rad. By default 0.8, or 1.15 where it follows the look.
---@field walk? sunder.WalkDef # If `follow` is the player's own character: how their keys move it now.
---@field player? sunder.Player # Only this player gets it.

---How a player's keys move their character. A guest's window shows the walk from this before the host has answered.
---@class sunder.WalkDef
---@field forward string # The axis that walks along the look, as `mod:name`.
---@field right string # The axis that walks to the right of it.
---@field speed number # The speed with the stick or the key fully pressed, m/s.

---How a line of HUD text is shown.
---@class sunder.HudStyle
---@field anchor? "topLeft"|"top"|"topRight"|"left"|"right"|"center"|"bottomLeft"|"bottom"|"bottomRight" # Where on the screen. Default: `"topLeft"`.
---@field at? sunder.VectorLike # Shows it over this point of the world instead.
---@field color? sunder.ColorLike # Its colour. Default: `"#ffffff"`.
---@field size? number # Its height, in pixels. Default: `20`.
---@field player? sunder.Player # Only this player gets it.

---A widget, and where on the screen it is.
---@class sunder.PanelDef
---@field anchor? "topLeft"|"top"|"topRight"|"left"|"right"|"center"|"bottomLeft"|"bottom"|"bottomRight" # Where on the screen. Panels in one place stack. Default: `"topLeft"`.
---@field at? sunder.VectorLike # Shows it over this point of the world instead.
---@field player? sunder.Player # Only this player gets it.
---@field text? string|number # What it says. It wraps at its `width`.
---@field image? string # A PNG or JPEG file. With one of `width` and `height`, it keeps its proportions.
---@field bar? number # How full a bar is, from 0 to 1.
---@field children? table<string, any>[] # Widgets inside it, with these same fields. Default: `{}`.
---@field direction? "column"|"row" # How its children are lined up. Default: `"column"`.
---@field align? "start"|"center"|"end" # How its children are aligned across that direction. Default: `"start"`.
---@field gap? number # Between its children, in pixels. Default: `6`.
---@field padding? number # Around its contents, in pixels. By default 10 if it has a `background`.
---@field width? number # Of its contents, in pixels. By default what they need.
---@field height? number # Of its contents, in pixels. By default what they need.
---@field size? number # The height of its text, in pixels. Default: `18`.
---@field color? sunder.ColorLike # The colour of its text or its bar, or a tint for its image. Default: `"#ffffff"`.
---@field background? sunder.ColorLike # A colour behind it.

---Buttons, sliders and fields, whose use raises `choose`. While one is shown, the mouse is not captured.
---@class sunder.MenuDef
---@field items sunder.MenuItem[] # What it offers.
---@field anchor? "topLeft"|"top"|"topRight"|"left"|"right"|"center"|"bottomLeft"|"bottom"|"bottomRight" # Where on the screen. Default: `"topLeft"`.
---@field direction? "column"|"row" # How its items are lined up. By default in a row at the top, the centre and the bottom, and elsewhere in a column.
---@field title? string # A heading.
---@field selected? string # The id of the item that is shown as chosen.
---@field player? sunder.Player # Only this player gets it.

---One button, slider or field of a menu.
---@class sunder.MenuItem
---@field id string # What `choose` calls it.
---@field label? string # What the player reads; by default the id.
---@field note? string # Faint text beside the label, such as a key.
---@field description? string # Shown while the pointer rests on it.
---@field slider? sunder.SliderDef # Makes it a slider.
---@field text? string # Makes it a field to type in, which holds this text.
---@field disabled? boolean # Whether it is greyed out. Default: `false`.

---A number that the player chooses.
---@class sunder.SliderDef
---@field value? number # Where it stands. By default at `min`.
---@field min? number # Its left end. Default: `0`.
---@field max? number # Its right end. Default: `1`.
---@field step? number # It stops only at multiples of this from `min`.

---A line through points of the world.
---@class sunder.LineDef
---@field points sunder.VectorLike[] # At least two.
---@field part? sunder.Part # A part in whose frame the points are. The line ends with it.
---@field width? number # In metres. It is never drawn thinner than a pixel. Default: `0.02`.
---@field color? sunder.ColorLike # Its colour. Default: `"#ffffff"`.
---@field glow? number # How much brighter than white it is. Default: `0`.
---@field player? sunder.Player # Only this player gets it.

---An image in the world that faces the camera.
---@class sunder.SpriteDef
---@field image? string # A PNG or JPEG file. With none, it is a soft disc.
---@field position? sunder.VectorLike # Its centre. Default: `{0, 0, 0}`.
---@field part? sunder.Part # A part in whose frame `position` is. The sprite ends with it.
---@field size? number # Its height, m. Default: `0.5`.
---@field color? sunder.ColorLike # A tint for its image. Default: `"#ffffff"`.
---@field glow? number # How much brighter than white it is. Default: `0`.
---@field player? sunder.Player # Only this player gets it.

---What a player holds in the first person, in the camera's frame: -Z is ahead. What is left out stays as it is.
---@class sunder.ViewModelDef
---@field props? sunder.PropDef[] # What it is made of. A new view model needs them.
---@field position? sunder.VectorLike # Where it is.
---@field rotation? sunder.RotationLike # How it is turned.
---@field player? sunder.Player # Only this player gets it.

---What moves an axis, from -1 to 1.
---@class sunder.AxisDef
---@field negative? string|string[] # Keys that give -1.
---@field positive? string|string[] # Keys that give 1.
---@field analog? "leftX"|"leftY"|"rightX"|"rightY"|"leftTrigger"|"rightTrigger"|"wheel" # A device's axis, which is added to theirs.

---A model among a mod's files.
---@class sunder.ModelFile
---@field owner string # The id of the mod.
---@field path string # From that mod's root.

---What a player does, in this order.
---@class sunder.TestInput
---@field player? sunder.Player # Who does it. By default the first player.
---@field look? sunder.RotationLike # Where they look from now on.
---@field from? sunder.VectorLike # With `toward`, the start of the pointer's ray.
---@field toward? sunder.VectorLike # A point that the ray goes through.
---@field axis? "leftX"|"leftY"|"rightX"|"rightY"|"leftTrigger"|"rightTrigger"|"wheel" # With `value`, an axis of a device.
---@field down? string|string[] # Keys or buttons that go down.
---@field up? string|string[] # Those that go up.
---@field click? boolean # Whether to click along the ray. Default: `false`.
---@field menu? string # With `item`, a menu to use, as `mod:id`.
---@field item? string # The id of the item.
---@field value? number # What the `axis` or the slider `item` is moved to.
---@field text? string # What is typed into the field `item`.

---A box in a body's own frame.
---@class sunder.Bounds
---@field min vector # The corner with the lowest coordinates.
---@field max vector # The corner with the highest coordinates.

---Where hits have landed on a body.
---@class sunder.Mark
---@field at vector # In the body's frame.
---@field radius number # Of the crater, m.

---Where another body touches one.
---@class sunder.Contact
---@field body sunder.Body # The other body.
---@field part sunder.Part # The part of it that touches.
---@field point vector # The middle of the patch.
---@field normal vector # Out of the other body.
---@field force number # How hard the two press on each other, N.

---What scripts have changed of a part's appearance.
---@class sunder.Look
---@field cracks integer # The crack material that it wears; 0 is whole.
---@field color? sunder.Color # In place of its material's.
---@field glow? number # In place of its material's.
---@field hidden boolean # Whether it is left undrawn.

---Bursts of particles from a part.
---@class sunder.Emitter
---@field interval number # Seconds between bursts.
---@field count integer # Particles in a burst.
---@field size number # Of a particle at birth, m.

---What a part is made of: how heavy, how strong, and how it looks.
---@class sunder.Material
---@field id string # Its name. The last definition of a kind and id wins.
---@field extends? string # The id of a definition of the same kind, whose fields it starts from.
---@field description? string # What it is, in a sentence.
---@field density number # kg/m³.
---@field modulus? number # Young's modulus, Pa.
---@field yieldStrength? number # Stress at which it starts to flow, Pa.
---@field tensile? number # Strength in tension, Pa.
---@field compressive? number # Strength in compression, Pa.
---@field shear? number # Strength in shear, Pa.
---@field elongation? number # Strain at failure, as a fraction.
---@field fractureToughness? number # Resistance to a crack's growth, Pa·√m.
---@field specificHeat? number # J/(kg·K).
---@field meltingPoint? number # K.
---@field conductivity? number # Thermal conductivity, W/(m·K). Default: `1`.
---@field ignition? number # The temperature of its surface at which it catches fire, K. With none it never burns.
---@field charRate? number # How fast fire eats into each open face, m/s. By default softwood's 0.65 mm a minute. Default: `1.0833333e-5`.
---@field hotStrength? number[][] # Pairs of a temperature in K and the share of its strength that it has there, with straight lines between. Default: `{}`.
---@field excavationEnergy? number # Work to dig it out, J/m³.
---@field source? string # Where its figures come from, and which of them are estimates.
---@field friction? number # Coefficient of friction. Default: `0.6`.
---@field rollingFriction? number # Coefficient of rolling resistance: the force that slows a ball or a wheel, as a share of its load. Default: `0.001`.
---@field restitution? number # Share of the closing speed that a bounce gives back. Default: `0.1`.
---@field color? sunder.ColorLike # Colour of the outside. An opacity under 1 makes it translucent. Default: `"#9e9e9e"`.
---@field innerColor? sunder.ColorLike # Colour of cut faces. Left out, it is a lighter `color`. Default: `"#bbbbbb"`.
---@field metallic? number # 0 for paint or stone, 1 for bare metal. Default: `0`.
---@field roughness? number # 0 for a mirror, 1 for chalk. Default: `0.8`.
---@field glow? number # Light that it gives off, as a multiple of `color`. Default: `0`.
---@field texture? string|boolean # A PNG or JPEG file that is laid over the outside. With a `color`, it is tinted so that its average is that.
---@field normalMap? string|boolean # The normals of the outside, with green up the image.
---@field innerTexture? string|boolean # The texture of cut faces, which `innerColor` tints.
---@field textureSize? number # The width that one copy of its textures covers, m. Default: `1`.
---@field impactSound? string|string[] # What it sounds like when struck: a .wav or .ogg file, or a list of which one is picked each time.
---@field breakSound? string|string[] # What it sounds like when it breaks.
---@field fracture? sunder.FractureStyle # How it cracks, unless a body says otherwise.
---@field userData? any # Any value, kept for scripts.

---How something cracks, and how its cut faces look.
---@class sunder.FractureStyle
---@field pattern? "uniform"|"radial"|"splinters"|"slices" # The family of cracks; `"uniform"` if nothing names one.
---@field axis? sunder.VectorLike # The grain of splinters, or the normal of slices, in the part's frame; its longest axis if left out.
---@field spread? number # From even sizes at 0 to very uneven ones at 1; 0.25 if left out.
---@field weakAxis? sunder.VectorLike # Cracks prefer the planes across this axis, as in slate.
---@field weakness? number # How strongly they prefer them, from 0 to 1; 0.5 if left out.
---@field focus? number # At 0 sizes ignore the impact, and at 1 pieces are much smaller near it; 0.5 if left out.
---@field roughness? number # How uneven cut faces are drawn, from 0 to 1; 0 if left out.
---@field rounding? number # How worn the edges of pieces are drawn, from 0 to 1; 0 if left out.

---A part that bodies place by its id.
---@class sunder.Section
---@field id string # Its name. The last definition of a kind and id wins.
---@field extends? string # The id of a definition of the same kind, whose fields it starts from.
---@field description? string # What it is, in a sentence.
---@field shape? sunder.Shape # Its collider, which also gives its volume. A section's is a 1 m cube if left out.
---@field mass? number # Its mass, kg. By default it is the material's density times the volume.
---@field dropHeight? number # The height from which it can fall on hard ground with no wear, m. Faster and heavier blows hurt it as before.
---@field friction? number # Coefficient of friction, in place of its body's and its material's.
---@field restitution? number # Share of the closing speed that a bounce gives back, in place of its body's and its material's.
---@field links? sunder.LinkDef[]|"cells" # The points at which it bonds to its neighbours. By default there is one in the middle of each side. `"cells"` puts one on each outer face of each 1 m cell of a box.
---@field exits? ("+x"|"-x"|"+y"|"-y"|"+z"|"-z")[] # Faces, such as a muzzle's or a nozzle's, in front of which no part may stand.
---@field mesh? string|sunder.Mesh # A glTF or OBJ model to draw in place of the shape.
---@field priority? number # When the body splits, the side with the highest total priority keeps the name. The default is 0.
---@field behavior? string # The id of the behavior that it runs.
---@field params? any # The behavior's parameters. A placement's merge over its section's.
---@field userData? any # Any value, kept for scripts. A placement's merges over its section's.
---@field material? string # The id of a material; `wood` if nothing names one.
---@field bondMaterial? string # The id of the material that its bonds are made of, such as `mortar` or `weld`. It counts under `loadBearing`.
---@field color? sunder.ColorLike # A colour in place of the material's.
---@field damageEffects? string[] # The ids of the effects that observe its damage; `{"cracks"}` if nothing lists any.
---@field impactSound? string|string[] # A file or a list of files in place of the material's `impactSound`; an empty list is silence.
---@field breakSound? string|string[] # A file or a list of files in place of the material's `breakSound`.
---@field toughness? number # The total contact impulse that breaks it, N·s. Give at most one of `toughness`, `health`, `strength` and `model`.
---@field health? number # Hit points, spent by weapons, rams and blasts.
---@field strength? number|"material" # The force that knocks it off in one piece, N. `"material"` derives it from the material.
---@field model? string # `"energy"` for the energy ledger, or the id of a damage model written in Lua.

---A body that is spawned by its id.
---@class sunder.Blueprint
---@field id string # Its name. The last definition of a kind and id wins.
---@field extends? string # The id of a definition of the same kind, whose fields it starts from.
---@field description? string # What it is, in a sentence.
---@field name? string # The name that `find` knows it by.
---@field shape? sunder.BodyShape # The shape of a body of one piece: a convex form, or a model.
---@field parts? sunder.PartDef[] # The parts of a structure. The body's material, colour, durability and effects are their defaults.
---@field solid? sunder.SolidDef # Matter made of voxels, which can be carved.
---@field character? sunder.CharacterDef # Makes it a capsule that stays upright and walks.
---@field position? sunder.VectorLike # The position of its origin, m.
---@field rotation? sunder.RotationLike # Its rotation about its origin.
---@field velocity? sunder.VectorLike # The velocity of its centre of mass, m/s.
---@field spin? sunder.VectorLike # Its angular velocity about the world's axes, rad/s.
---@field static? boolean # Whether it never moves.
---@field kinematic? boolean # Whether it moves only at its `velocity` and `spin`. It feels no force, and carries what lies on it.
---@field lockRotation? boolean # Whether nothing can turn it.
---@field drag? number # The rate at which its velocity and its spin die away, 1/s.
---@field tags? string[] # Words that queries can find it by. Its pieces have them too.
---@field layer? string # The name of its collision layer; `default` if left out.
---@field ignores? string[] # The layers that it passes through.
---@field mass? number # The mass of the whole body, kg. By default it follows from the materials.
---@field restitution? number # Share of the closing speed that a bounce gives back, in place of the material's.
---@field friction? number # Coefficient of friction, in place of the material's.
---@field invulnerable? boolean # Whether hits do nothing to it.
---@field mesh? string|sunder.Mesh # With a convex `shape`: a glTF or OBJ model to draw in its place.
---@field fracture? sunder.FractureDef # How it cracks, and how a `shape` is pre-cut.
---@field bonds? "links"|"faces" # With `parts`: whether they bond at link points (the default) or, like masonry, wherever faces touch.
---@field joints? sunder.PartJointDef[] # With `parts`, joints that replace some of their bonds. Parts that are then held only by joints become separate bodies.
---@field loadBearing? boolean # Whether its bonds fail under load, at the limits of their materials.
---@field skin? boolean # With `parts`: whether plates clad the outside. True if it names a `style`.
---@field style? string # The id of the skin's style; `default` if there is one.
---@field userData? any # Any value, kept for scripts.
---@field material? string # The id of a material; `wood` if nothing names one.
---@field bondMaterial? string # The id of the material that its bonds are made of, such as `mortar` or `weld`. It counts under `loadBearing`.
---@field color? sunder.ColorLike # A colour in place of the material's.
---@field damageEffects? string[] # The ids of the effects that observe its damage; `{"cracks"}` if nothing lists any.
---@field impactSound? string|string[] # A file or a list of files in place of the material's `impactSound`; an empty list is silence.
---@field breakSound? string|string[] # A file or a list of files in place of the material's `breakSound`.
---@field toughness? number # The total contact impulse that breaks it, N·s. Give at most one of `toughness`, `health`, `strength` and `model`.
---@field health? number # Hit points, spent by weapons, rams and blasts.
---@field strength? number|"material" # The force that knocks it off in one piece, N. `"material"` derives it from the material.
---@field model? string # `"energy"` for the energy ledger, or the id of a damage model written in Lua.
---@field gravity? sunder.VectorLike # Acceleration of free fall, m/s².
---@field damageThreshold? number # The impulse that is subtracted from each hit before it wears down `toughness`, N·s.
---@field damageScale? number # Multiplies the impulse above the threshold.
---@field pieces? integer|sunder.PieceDef[] # How many pieces it breaks into, or, with `shape`, a list of designed pieces.
---@field burst? number # Speed at which pieces leave the point of the break, m/s.
---@field maxGenerations? integer # How many generations can break. At 2, a body's pieces can break again, but their pieces cannot.
---@field crackSpread? number # After a collision or a round breaks one cell of a pre-cut body, this share of its remaining damage goes to the cells around it.
---@field strikeCells? integer # The number of cells that a strike cuts a body into, if the body is not pre-cut.
---@field debrisLifetime? number # Seconds that a piece lives.
---@field buoyancy? number # The share of its volume by which a body displaces water. It is under 1 for one that lets water in everywhere.
---@field governor? boolean # Whether the governor may act while the physics is over budget. It freezes slow pieces, breaks parts off in clumps, and turns tiny pieces into particles.
---@field clumpParts? integer # While over budget, parts come off in clumps of about this many. Clumps grow with the overload.
---@field dustSize? number # While over budget, pieces smaller than this become particles, m. The size grows with the overload.
---@field settleSpeed? number # While over budget, a piece that is slower than this and lies on something still is frozen as rubble, m/s. The speed grows with the overload.
---@field impulsePerDamage? number # Impulse that one hit point stands for, N·s.
---@field contactTime? number # Seconds over which a hit acts: force is impulse over this.
---@field ramLinear? number # Hit points of a ram for each tonne and m/s.
---@field ramQuadratic? number # Hit points of a ram for each tonne and (m/s)².
---@field collapseThreshold? number # Share of its greatest health at which a structure collapses.
---@field collapseRate? number # The share of its parts that a collapsing structure loses in a tick, when none of them hangs by a single bond. It always loses at least one.
---@field severKick? number # Speed at which severed islands leave the cut, m/s.
---@field detachKickMin? number # Least speed at which a destroyed part leaves, m/s.
---@field detachKickMax? number # Greatest speed at which a destroyed part leaves, m/s.
---@field detachSpinMin? number # Least spin of a destroyed part, rad/s.
---@field detachSpinMax? number # Greatest spin of a destroyed part, rad/s.
---@field attachmentBias? number # Share that each bond or joint after the first adds to a part's strength.
---@field strengthScale? number # Multiplies a strength taken from the material, which is tensile strength × cross-section.
---@field bondStrength? number # Multiplies every limit of a `loadBearing` body. At `math.huge` it has stresses and never fails.
---@field pressure? number # Pressure inside a closed `loadBearing` body, above that outside, Pa. It falls to 0 when the body is holed.
---@field loadSmoothing? number # Seconds over which a `loadBearing` body feels a blow, or a change in what pushes on it.
---@field minBearingParts? integer # A loose fragment of a `loadBearing` body with fewer parts than this bears no load.
---@field markCost? number # The damage that makes a cubic metre of crater, in hit points.
---@field minChunkVolume? number # A piece of a solid that is smaller than this raises `spew` and makes no body, m³. For cells under 0.25 m, it shrinks with the cell's volume.
---@field markMinRadius? number # Smaller craters leave no mark, m.
---@field markMergeReach? number # A hit joins a mark within this many of its own radii.
---@field markMergeMax? number # A hit never joins a mark farther away than this, m.
---@field markBudget? integer # The most marks that a body keeps. Beyond that, the smallest merges into its neighbour.
---@field joulesPerDamage? number # Joules that one hit point stands for in the energy model.
---@field impactShare? number # The greatest share of a body's volume that one impact may remove. One part may always go.
---@field skinDepth? number # Depth of the skin that a graze heats on a part, m.
---@field ejectaSpeed? number # Speed of what an impact throws, as a share of the impact's.
---@field seamShare? number # The energy that breaks a bond, as a share of the energy that tears the same area of the part.
---@field boxSection? number # How a part that is lighter than its material is taken to be built, from 0 for a foam to 1 for a hollow box section.
---@field maxFragments? integer # The most pieces that the energy model breaks a part into.
---@field referenceSpeed? number # The closing speed at which a round does exactly its listed damage, m/s.
---@field kineticMin? number # Least factor that speed puts on a kinetic round's damage.
---@field kineticMax? number # Greatest factor that speed puts on a kinetic round's damage.
---@field pierceMin? number # Least factor that speed puts on a piercing round's power.
---@field pierceMax? number # Greatest factor that speed puts on a piercing round's power.
---@field blastTransmission? number # Share of a blast that passes a part which it destroys.
---@field blastThrow? number # The speed at which a blast throws the parts that it breaks off at its centre, m/s. It does not apply to `tnt`.
---@field plateHealth? number # Hit points of a skin plate that fills its cell. Read when a body spawns.

---Something to play: bodies, tuning and a script.
---@class sunder.Scenario
---@field id string # Its name. The last definition of a kind and id wins.
---@field extends? string # The id of a definition of the same kind, whose fields it starts from.
---@field description? string # What it is, in a sentence.
---@field title? string # The name that the player sees.
---@field script? string # The script that runs at its start, after every mod's `main.lua`.
---@field ticks? integer # How long a headless run lasts, at 60 ticks a second.
---@field level? string|sunder.LevelFile # A file whose nodes are spawned at its start, as by `spawnLevel`.
---@field bodies? sunder.BodyDef[] # Bodies that are spawned at its start. Default: `{}`.
---@field set? table<string, any> # Tuning keys for the level.
---@field camera? sunder.CameraDef # Where the camera starts.
---@field heatMap? boolean # Whether the window starts with the stress heat map on. Default: `false`.
---@field hidden? boolean # Whether the launcher leaves it out, as it should a level that only `startScenario` leads to. Default: `false`.

---A file of a level, and what holds for all of it.
---@class sunder.LevelFile
---@field path string # A .glb, .gltf, .obj or .vox file.
---@field scale? number # Metres for each unit of a model file. Default: `1`.
---@field cells? integer # The most convex cells of each node. By default, as many as it takes to fit.
---@field cell? number # The side of a voxel of a .vox file, m. Default: `0.1`.
---@field palette? sunder.PaletteEntry[] # The materials of the colours of a .vox file.
---@field nodes? any # Fields for single nodes, by their names. They win over the file's.
---@field position? sunder.VectorLike # The position of its origin, m.
---@field rotation? sunder.RotationLike # Its rotation about its origin.
---@field velocity? sunder.VectorLike # The velocity of its centre of mass, m/s.
---@field spin? sunder.VectorLike # Its angular velocity about the world's axes, rad/s.
---@field static? boolean # Whether it never moves.
---@field kinematic? boolean # Whether it moves only at its `velocity` and `spin`. It feels no force, and carries what lies on it.
---@field lockRotation? boolean # Whether nothing can turn it.
---@field drag? number # The rate at which its velocity and its spin die away, 1/s.
---@field tags? string[] # Words that queries can find it by. Its pieces have them too.
---@field layer? string # The name of its collision layer; `default` if left out.
---@field ignores? string[] # The layers that it passes through.
---@field mass? number # The mass of the whole body, kg. By default it follows from the materials.
---@field restitution? number # Share of the closing speed that a bounce gives back, in place of the material's.
---@field friction? number # Coefficient of friction, in place of the material's.
---@field invulnerable? boolean # Whether hits do nothing to it.
---@field fracture? sunder.FractureDef # How it cracks, and how a `shape` is pre-cut.
---@field bonds? "links"|"faces" # With `parts`: whether they bond at link points (the default) or, like masonry, wherever faces touch.
---@field loadBearing? boolean # Whether its bonds fail under load, at the limits of their materials.
---@field skin? boolean # With `parts`: whether plates clad the outside. True if it names a `style`.
---@field style? string # The id of the skin's style; `default` if there is one.
---@field userData? any # Any value, kept for scripts.
---@field material? string # The id of a material; `wood` if nothing names one.
---@field bondMaterial? string # The id of the material that its bonds are made of, such as `mortar` or `weld`. It counts under `loadBearing`.
---@field color? sunder.ColorLike # A colour in place of the material's.
---@field damageEffects? string[] # The ids of the effects that observe its damage; `{"cracks"}` if nothing lists any.
---@field impactSound? string|string[] # A file or a list of files in place of the material's `impactSound`; an empty list is silence.
---@field breakSound? string|string[] # A file or a list of files in place of the material's `breakSound`.
---@field toughness? number # The total contact impulse that breaks it, N·s. Give at most one of `toughness`, `health`, `strength` and `model`.
---@field health? number # Hit points, spent by weapons, rams and blasts.
---@field strength? number|"material" # The force that knocks it off in one piece, N. `"material"` derives it from the material.
---@field model? string # `"energy"` for the energy ledger, or the id of a damage model written in Lua.
---@field gravity? sunder.VectorLike # Acceleration of free fall, m/s².
---@field damageThreshold? number # The impulse that is subtracted from each hit before it wears down `toughness`, N·s.
---@field damageScale? number # Multiplies the impulse above the threshold.
---@field pieces? integer|sunder.PieceDef[] # How many pieces it breaks into, or, with `shape`, a list of designed pieces.
---@field burst? number # Speed at which pieces leave the point of the break, m/s.
---@field maxGenerations? integer # How many generations can break. At 2, a body's pieces can break again, but their pieces cannot.
---@field crackSpread? number # After a collision or a round breaks one cell of a pre-cut body, this share of its remaining damage goes to the cells around it.
---@field strikeCells? integer # The number of cells that a strike cuts a body into, if the body is not pre-cut.
---@field debrisLifetime? number # Seconds that a piece lives.
---@field buoyancy? number # The share of its volume by which a body displaces water. It is under 1 for one that lets water in everywhere.
---@field governor? boolean # Whether the governor may act while the physics is over budget. It freezes slow pieces, breaks parts off in clumps, and turns tiny pieces into particles.
---@field clumpParts? integer # While over budget, parts come off in clumps of about this many. Clumps grow with the overload.
---@field dustSize? number # While over budget, pieces smaller than this become particles, m. The size grows with the overload.
---@field settleSpeed? number # While over budget, a piece that is slower than this and lies on something still is frozen as rubble, m/s. The speed grows with the overload.
---@field impulsePerDamage? number # Impulse that one hit point stands for, N·s.
---@field contactTime? number # Seconds over which a hit acts: force is impulse over this.
---@field ramLinear? number # Hit points of a ram for each tonne and m/s.
---@field ramQuadratic? number # Hit points of a ram for each tonne and (m/s)².
---@field collapseThreshold? number # Share of its greatest health at which a structure collapses.
---@field collapseRate? number # The share of its parts that a collapsing structure loses in a tick, when none of them hangs by a single bond. It always loses at least one.
---@field severKick? number # Speed at which severed islands leave the cut, m/s.
---@field detachKickMin? number # Least speed at which a destroyed part leaves, m/s.
---@field detachKickMax? number # Greatest speed at which a destroyed part leaves, m/s.
---@field detachSpinMin? number # Least spin of a destroyed part, rad/s.
---@field detachSpinMax? number # Greatest spin of a destroyed part, rad/s.
---@field attachmentBias? number # Share that each bond or joint after the first adds to a part's strength.
---@field strengthScale? number # Multiplies a strength taken from the material, which is tensile strength × cross-section.
---@field bondStrength? number # Multiplies every limit of a `loadBearing` body. At `math.huge` it has stresses and never fails.
---@field pressure? number # Pressure inside a closed `loadBearing` body, above that outside, Pa. It falls to 0 when the body is holed.
---@field loadSmoothing? number # Seconds over which a `loadBearing` body feels a blow, or a change in what pushes on it.
---@field minBearingParts? integer # A loose fragment of a `loadBearing` body with fewer parts than this bears no load.
---@field markCost? number # The damage that makes a cubic metre of crater, in hit points.
---@field minChunkVolume? number # A piece of a solid that is smaller than this raises `spew` and makes no body, m³. For cells under 0.25 m, it shrinks with the cell's volume.
---@field markMinRadius? number # Smaller craters leave no mark, m.
---@field markMergeReach? number # A hit joins a mark within this many of its own radii.
---@field markMergeMax? number # A hit never joins a mark farther away than this, m.
---@field markBudget? integer # The most marks that a body keeps. Beyond that, the smallest merges into its neighbour.
---@field joulesPerDamage? number # Joules that one hit point stands for in the energy model.
---@field impactShare? number # The greatest share of a body's volume that one impact may remove. One part may always go.
---@field skinDepth? number # Depth of the skin that a graze heats on a part, m.
---@field ejectaSpeed? number # Speed of what an impact throws, as a share of the impact's.
---@field seamShare? number # The energy that breaks a bond, as a share of the energy that tears the same area of the part.
---@field boxSection? number # How a part that is lighter than its material is taken to be built, from 0 for a foam to 1 for a hollow box section.
---@field maxFragments? integer # The most pieces that the energy model breaks a part into.
---@field referenceSpeed? number # The closing speed at which a round does exactly its listed damage, m/s.
---@field kineticMin? number # Least factor that speed puts on a kinetic round's damage.
---@field kineticMax? number # Greatest factor that speed puts on a kinetic round's damage.
---@field pierceMin? number # Least factor that speed puts on a piercing round's power.
---@field pierceMax? number # Greatest factor that speed puts on a piercing round's power.
---@field blastTransmission? number # Share of a blast that passes a part which it destroys.
---@field blastThrow? number # The speed at which a blast throws the parts that it breaks off at its centre, m/s. It does not apply to `tnt`.
---@field plateHealth? number # Hit points of a skin plate that fills its cell. Read when a body spawns.

---Where the camera starts.
---@class sunder.CameraDef
---@field position sunder.VectorLike # Where it is, in metres.
---@field target? sunder.VectorLike # The point that it looks at. Default: `{0, 0, 0}`.

---An observer of damage to the parts that list it in `damageEffects`.
---@class sunder.Effect
---@field id string # Its name. The last definition of a kind and id wins.
---@field extends? string # The id of a definition of the same kind, whose fields it starts from.
---@field description? string # What it is, in a sentence.
---@field on? "damage"|"break"|"spew" # The event that it is called with. Default: `"damage"`.
---@field script string # The script, which returns the function to call.

---A damage model written in Lua.
---@class sunder.DamageModel
---@field id string # Its name. The last definition of a kind and id wins.
---@field extends? string # The id of a definition of the same kind, whose fields it starts from.
---@field description? string # What it is, in a sentence.
---@field script? string # The script, which returns the function that works out a hit's damage. Only a `native` model may leave it out.
---@field native? string # In a game that embeds Sunder, the id of a damage model written in Rust. It is used if there is no `script`.
---@field health? number # What a whole part has, in the model's own unit. Default: `100`.

---An option that the player sets, with `--set MOD.ID=VALUE` or in settings.ron.
---@class sunder.Setting
---@field id string # Its name. The last definition of a kind and id wins.
---@field extends? string # The id of a definition of the same kind, whose fields it starts from.
---@field description? string # What it is, in a sentence.
---@field type "number"|"integer"|"boolean"|"string" # What it holds.
---@field default any # Its value unless the player gives another.
---@field min? number # The least that a number may be.
---@field max? number # The most that a number may be.
---@field choices? any[] # The only values that it may have.

---The look of a skin: a material for each surface role, and an ordered list of scatter rules.
---@class sunder.Style
---@field id string # Its name. The last definition of a kind and id wins.
---@field extends? string # The id of a definition of the same kind, whose fields it starts from.
---@field description? string # What it is, in a sentence.
---@field top? string # The material of the plates' tops; `steel` if left out.
---@field slope? string # The material of surfaces that fall toward an edge; that of `top` if left out.
---@field side? string # The material of the walls, which show once a neighbour is gone; that of `slope` if left out.
---@field scatter? string[] # The ids of scatter rules. The first to claim a plate has it. Default: `{}`.
---@field plateMass? number # The mass of a plate that fills its cell, kg. Cladding is thin, so its mass does not follow from its volume. Default: `40`.

---A decoration, and the plates that it stands on. The order is filters, `stride`, `chance`, then `patch`.
---@class sunder.Scatter
---@field id string # Its name. The last definition of a kind and id wins.
---@field extends? string # The id of a definition of the same kind, whose fields it starts from.
---@field description? string # What it is, in a sentence.
---@field shape sunder.Shape # The decoration's collider, +Y outward. Its lowest point stands on the plate.
---@field material? string # The id of its material; `steel` if left out.
---@field color? sunder.ColorLike # A colour in place of the material's.
---@field mesh? string|sunder.Mesh # A glTF model to draw in place of the shape, in the shape's frame.
---@field health? number # Its hit points. Default: `10`.
---@field mass? number # kg. Default: `2`.
---@field relief? ("peak"|"flat"|"step"|"ridge"|"bevel"|"brink"|"spur")[] # The reliefs that it stands on; any, if empty. Default: `{}`.
---@field facing? "any"|"up"|"down"|"side" # Which way the plate must face, in the body's frame. Default: `"any"`.
---@field seat? "any"|"planar" # Whether the plate's top must be one plane. Default: `"any"`.
---@field minRun? integer # The shortest run of like plates; runs count up to 8. Default: `0`.
---@field minHeight? integer # The least that the plate fills of its cell, in quarters. Default: `0`.
---@field minBorder? integer # The fewest like plates between it and the end of a run. Default: `0`.
---@field maxBorder? integer # The most like plates between it and the nearest end of a run.
---@field minDepth? integer # The fewest filled cells in a row behind the plate; they count up to 4. Default: `0`.
---@field minEnclosure? integer # The fewest closed cells among the plate's eight neighbours. Default: `0`.
---@field nearFitting? integer # The most cells to an exit in the plate's plane: 1 or 2.
---@field stride? integer # It takes only every this many cells, both ways in the plate's plane. Default: `1`.
---@field chance? number # The share of the remaining plates that it takes. Default: `1`.
---@field patch? integer # Unless 0, it takes at least one plate for each facing in each cube of this many cells. Default: `0`.
---@field align? "free"|"run"|"outward" # Where the decoration's +Z points: any way, along the run, or out over the edge. Default: `"free"`.

---What a section does: a script that runs for each part that names it.
---@class sunder.Behavior
---@field id string # Its name. The last definition of a kind and id wins.
---@field extends? string # The id of a definition of the same kind, whose fields it starts from.
---@field description? string # What it is, in a sentence.
---@field script string # The script.
---@field params? table<string, sunder.Param> # The parameters that a section may set, by name.

---One parameter of a behavior.
---@class sunder.Param
---@field type "number"|"integer"|"boolean"|"string"|"vector"|"rotation"|"color"|"list"|"record"|"section"|"material"|"blueprint"|"id"|"file"|"any" # What it holds.
---@field default? any # Its value when a section leaves it out. With none it must be set, unless it is `optional` or a record.
---@field optional? boolean # Whether it may be nil. Default: `false`.
---@field min? number # The least number allowed.
---@field max? number # The greatest number allowed.
---@field choices? string[] # The strings allowed.
---@field kind? "material"|"section"|"blueprint"|"scenario"|"effect"|"damageModel"|"setting"|"style"|"scatter"|"behavior"|"kind"|"tuningKey"|string # For an id: the kind of definition that it names.
---@field description? string # What it means.
---@field items? table<string, any> # For a list: the parameter that each item is.
---@field fields? table<string, table<string, any>> # For a record: its parameters, by name.

---A kind of definition of a mod's own. With the id `lootTable`, mods then write `LootTable(id: ...)`.
---@class sunder.Kind
---@field id string # Its name. The last definition of a kind and id wins.
---@field extends? string # The id of a definition of the same kind, whose fields it starts from.
---@field description? string # What it is, in a sentence.
---@field fields? table<string, sunder.Param> # The fields of its definitions, by name, declared as a behavior's parameters are.

---A tuning key of a mod's own. It is set and read as the built-in ones are.
---@class sunder.TuningKey
---@field id string # Its name. The last definition of a kind and id wins.
---@field extends? string # The id of a definition of the same kind, whose fields it starts from.
---@field description? string # What it is, in a sentence.
---@field type? "number"|"integer"|"boolean" # What it holds. Default: `"number"`.
---@field default any # Its value where no scope sets one.
---@field min? number # The least number allowed.
---@field max? number # The greatest number allowed.
---@field perBody? boolean # Whether a zone or a body may have its own value. It is then a field of `spawn` too. Default: `true`.

---What every event has.
---@class sunder.Event
---@field event string # Its name.
---@field id integer # Counts up through a run.
---@field cause? integer # The id of the event that led to it.
---@field tick integer # The tick in which it happened.

---Play begins: every `main.lua` and the scenario's script have run.
---@class sunder.StartEvent: sunder.Event

---A save was loaded: storage is back, and every top level and behavior has run again. `start` is not raised.
---@class sunder.LoadEvent: sunder.Event

---Before `load`, and only for a mod whose version is not the one that the save was made with.
---@class sunder.MigrateEvent: sunder.Event
---@field from string # Its version in the save.
---@field to string # Its version now.

---Once a tick, after the physics and before the tick's other events.
---@class sunder.TickEvent: sunder.Event
---@field dt number # Seconds in a tick.

---A body was spawned. Pieces and wrecks are announced by `break` and `sever` instead.
---@class sunder.SpawnEvent: sunder.Event
---@field body sunder.Body # The body.
---@field name? string # Its name.

---Two bodies collided, closing faster than `minImpactSpeed`.
---@class sunder.ContactEvent: sunder.Event
---@field a sunder.Body # One body.
---@field b sunder.Body # The other.
---@field point vector # Where they met.
---@field normal vector # From `a` to `b`.
---@field impulse number # The impulse needed to stop the approach, N·s.
---@field speed number # Closing speed, m/s.

---A hit is about to land. The handler runs inside the hit: it may change `amount`, set `stop = true` to end a round, read the world and `emit`, and nothing else.
---@class sunder.BeforeDamageEvent: sunder.Event
---@field target sunder.Body|sunder.Part # The body if it was spawned from a `shape`, otherwise the part.
---@field body sunder.Body # The body that is hit.
---@field part sunder.Part # The part that is hit.
---@field name? string # The body's name.
---@field source? sunder.Body # The striker, or the body that a round or blast came from.
---@field model string # `toughness`, `health`, `strength`, `energy`, `carve` for a solid with no durability, `stress` for a bond under load, or a DamageModel's id.
---@field amount number # The hit in the model's unit, not limited to what the part has left.
---@field kind "contact"|"kinetic"|"pierce"|"blast"|"load"|"script" # What kind of hit it is.
---@field point vector # Where it lands.
---@field direction vector # The way it travels.
---@field stop boolean # Set it to end a round.

---A part absorbed a hit.
---@class sunder.DamageEvent: sunder.Event
---@field target sunder.Body|sunder.Part # The body if it was spawned from a `shape`, otherwise the part.
---@field body sunder.Body # The body that was hit.
---@field part sunder.Part # The part that was hit.
---@field name? string # The body's name.
---@field source? sunder.Body # The striker, or the body that a round or blast came from.
---@field model string # `toughness`, `health`, `strength`, `energy`, `carve` for a solid with no durability, or a DamageModel's id.
---@field amount number # What was absorbed, in the model's unit.
---@field kind "contact"|"kinetic"|"pierce"|"blast"|"load"|"script" # What kind of hit it was.
---@field point vector # Where it landed.
---@field direction vector # The way it travelled.
---@field health number # What the part has left.
---@field level number # The part's damage level, from 0 to 1.

---One body's share of a hit in the energy model. `absorbed` is the sum of the five amounts after it.
---@class sunder.ImpactEvent: sunder.Event
---@field body sunder.Body # The body.
---@field part sunder.Part # The first of its parts that was hit.
---@field name? string # The body's name.
---@field source? sunder.Body # The other body, or the one that a round or blast came from.
---@field kind "contact"|"kinetic"|"pierce"|"blast"|"load"|"script" # What kind of hit it was.
---@field point vector # Where it landed.
---@field direction vector # The way it travelled.
---@field regime string # `grazing`, `elastic`, `plastic` or `hydrodynamic`.
---@field outcome? string # What became of most of the matter: `dent`, `tear`, `fracture`, `pulverise` or `dig`.
---@field absorbed number # The total energy that the body absorbed, J.
---@field plastic number # The energy spent on denting and grinding, J.
---@field separation number # The energy spent on cracks and tears, J.
---@field fragments number # The energy spent on throwing fragments, J.
---@field excavation number # The energy spent on crushing rock and lifting soil, J.
---@field refused number # The energy that `impactShare` or a hook kept from doing damage, J.
---@field heat number # The energy that became heat, which is 90% of `plastic`, J.
---@field volume number # The volume that the body lost, m³.
---@field depth number # The depth of the dent or the crater, m.
---@field fragmentSize? number # The typical size of the fragments, by Grady's law, m.

---A part was healed. Effects that observe `damage` are called with this too.
---@class sunder.HealEvent: sunder.Event
---@field target sunder.Body|sunder.Part # The body if it was spawned from a `shape`, otherwise the part.
---@field body sunder.Body # The part's body.
---@field part sunder.Part # The part.
---@field amount number # What was restored.
---@field health number # What the part has now.
---@field level number # The part's damage level, from 0 to 1.

---A part failed.
---@class sunder.BreakEvent: sunder.Event
---@field target sunder.Body|sunder.Part # The body if it was spawned from a `shape`, otherwise the part.
---@field body sunder.Body # The body it belonged to.
---@field part sunder.Part # The part.
---@field name? string # The body's name.
---@field point vector # Where it broke.
---@field impulse number # The whole hit, N·s.
---@field pieces sunder.Body[] # What it became.
---@field seed integer # Gives the same pieces when passed to `breakNow` with the point.

---A joint passed its limit, or was torn off with its part.
---@class sunder.JointBreakEvent: sunder.Event
---@field joint sunder.Joint # The joint.
---@field force number # What it carried, N.
---@field torque number # The torque it carried, N·m.
---@field userData? any # What was given to `joint`.

---A bond between two live parts let go.
---@class sunder.BondBreakEvent: sunder.Event
---@field bond sunder.Bond # The bond.
---@field mode string # `cut`, `strike` or `strength`; under load `tension`, `crushing`, `shear`, `buckling`, `backBreak` or `rupture`.
---@field body sunder.Body # The body that it held together.
---@field point vector # The middle of its face.
---@field stress? number # What it carried, if it failed under load, Pa.
---@field limit? number # What it could carry, Pa.

---Live parts separated.
---@class sunder.SeverEvent: sunder.Event
---@field body sunder.Body # The side that kept the handle and the name.
---@field name? string # Its name.
---@field pieces sunder.Body[] # The other sides.

---A part was welded on.
---@class sunder.WeldEvent: sunder.Event
---@field body sunder.Body # The body that gained it.
---@field part sunder.Part # The part.

---A structure fell to its collapse threshold and is coming apart.
---@class sunder.CollapseEvent: sunder.Event
---@field body sunder.Body # The body.
---@field name? string # Its name.

---A body ended.
---@class sunder.DestroyedEvent: sunder.Event
---@field body sunder.Body # The body.
---@field name? string # Its name.
---@field reason string # `broken`, `collapsed`, `despawned` or `expired`.

---A hit made or widened a mark.
---@class sunder.SpewEvent: sunder.Event
---@field body sunder.Body # The body that carries the mark.
---@field part sunder.Part # The part that was hit.
---@field at vector # Where.
---@field radius number # The radius of the crater that a hit of this size makes, m.
---@field kind "contact"|"kinetic"|"pierce"|"blast"|"load"|"script" # What kind of hit it was.
---@field direction vector # The way the hit travelled.

---An inner face was exposed, on one side of a broken bond or in the wall of a bore.
---@class sunder.WoundEvent: sunder.Event
---@field body sunder.Body # The body that has the wound.
---@field part sunder.Part # The part that has it.
---@field material string # The id of that part's material.
---@field at vector # The middle of the face.
---@field normal vector # The way it opens.
---@field area number # In m².
---@field severity number # How hard it was hit, from 0 to 1.
---@field kind string # `sever` or `bore`.

---A round met a part, breakable or not.
---@class sunder.RoundHitEvent: sunder.Event
---@field round sunder.Round # The round.
---@field kind "kinetic"|"pierce" # Its kind.
---@field body sunder.Body # The body it met.
---@field part sunder.Part # The part it met.
---@field point vector # Where.
---@field normal vector # The surface's normal there.

---A blast went off.
---@class sunder.BlastEvent: sunder.Event
---@field point vector # Its centre.
---@field radius number # Its reach, m.
---@field tnt? number # Its charge, if it was given as one, kg.
---@field source? sunder.Body # The body it came from.

---An input action was pressed or released.
---@class sunder.ActionEvent: sunder.Event
---@field action string # The action's name.
---@field pressed boolean # Whether it is down now.
---@field from? vector # The start of the player's aim at that moment.
---@field direction? vector # The direction of that ray.
---@field mod? string # The mod whose action it is.
---@field player? sunder.Player # Who pressed it.

---A player has joined. It is raised for the first player too, after `start`.
---@class sunder.JoinEvent: sunder.Event
---@field player sunder.Player # Who it is.

---A player has left.
---@class sunder.LeaveEvent: sunder.Event
---@field player sunder.Player # Who it was.

---A body that is not static has begun to reach into a zone.
---@class sunder.EnterEvent: sunder.Event
---@field zone sunder.Zone # The zone.
---@field body sunder.Body # The body.

---A body has left a zone, or has ended or become static in it.
---@class sunder.ExitEvent: sunder.Event
---@field zone sunder.Zone # The zone.
---@field body sunder.Body # The body.

---A part has caught fire, or is a burning piece of another.
---@class sunder.IgniteEvent: sunder.Event
---@field body sunder.Body # Its body.
---@field part sunder.Part # The part.
---@field point vector # Where it burns.

---A part has stopped burning, and is still there.
---@class sunder.ExtinguishEvent: sunder.Event
---@field body sunder.Body # Its body.
---@field part sunder.Part # The part.
---@field point vector # Where it is.

---A player clicked a button of a menu, moved a slider or entered a text.
---@class sunder.ChooseEvent: sunder.Event
---@field menu string # The menu, as `mod:id`.
---@field item string # The item's id.
---@field value? number # A slider's new value.
---@field text? string # A field's new text.
---@field player? sunder.Player # Who did it.

---The player clicked a body.
---@class sunder.ClickEvent: sunder.Event
---@field body sunder.Body # The body under the pointer.
---@field part sunder.Part # The part under the pointer.
---@field point vector # The point under the pointer.
---@field normal vector # The surface's normal there.
---@field direction vector # From the camera to the point.
---@field player? sunder.Player # Who clicked.

---The scenario was won or lost.
---@class sunder.FinishEvent: sunder.Event
---@field outcome string # `won` or `lost`.
---@field message? string # What the player is told.

---@class sunder
---@field storage sunder.Storage # The mod's own table. It is kept across reloads and saves.
---@field profile sunder.Storage # The mod's own table for progress. It is kept between scenarios and runs.
---@field arguments? any # A copy of the data that `startScenario` passed to this scenario.
---@field mod string # The id of the mod that is running.
---@field scenario? string # The id of the scenario, if there is one.
---@field game any # The functions of the game that embeds Sunder; nil if it adds none.
---@field reloading boolean # Whether the script is running again because a file was saved.
---@field loading boolean # Whether the script is running again because a save is being loaded.
sunder = {}

---Makes a body from a `shape`, a list of `parts` or a `blueprint`.
---@param def sunder.BodyDef
---@return sunder.Body
function sunder.spawn(def) end

---Works like `spawn`, but reads the file paths in `def` from the mod `owner`. That may be any loaded mod.
---@param owner string
---@param def any
---@return sunder.Body
function sunder.spawnFrom(owner, def) end

---Removes a body, part, joint, bond, zone or round. It leaves no pieces, and raises no `break` or `jointBreak`. A dead handle is ignored.
---@param handle sunder.Body|sunder.Part|sunder.Joint|sunder.Bond|sunder.Zone|sunder.Round
function sunder.despawn(handle) end

---Adds a part to a body, placed in the body's frame. It bonds wherever link points meet or faces touch.
---@param body sunder.Body
---@param def sunder.PartDef
---@return sunder.Part
function sunder.weld(body, def) end

---Joins two bodies. With no limit the joint never breaks.
---@param def sunder.JointDef
---@return sunder.Joint
function sunder.joint(def) end

---Makes a trigger box, which raises `enter` and `exit`. You can also `set` tuning keys that apply inside it.
---@param def sunder.ZoneDef
---@return sunder.Zone
function sunder.zone(def) end

---Converts a point from a body's or a part's local coordinates to world coordinates.
---@param target sunder.Body|sunder.Part
---@param point sunder.VectorLike
---@return vector
function sunder.toWorld(target, point) end

---Converts a point from world coordinates to a body's or a part's local coordinates.
---@param target sunder.Body|sunder.Part
---@param point sunder.VectorLike
---@return vector
function sunder.toLocal(target, point) end

---Applies an impulse in N·s, at `point` or else at the centre of mass. It stresses a `loadBearing` body only if you give a `point`.
---@param body sunder.Body
---@param impulse sunder.VectorLike
---@param point? sunder.VectorLike
function sunder.impulse(body, impulse, point) end

---Applies a force in N for the next tick, at `point` or else at the centre of mass. It stresses a `loadBearing` body only if you give a `point`.
---@param body sunder.Body
---@param force sunder.VectorLike
---@param point? sunder.VectorLike
function sunder.force(body, force, point) end

---Applies a torque in N·m for the next tick.
---@param body sunder.Body
---@param torque sunder.VectorLike
function sunder.torque(body, torque) end

---Sets a tuning key for the world, the level, a zone or a body. The narrowest scope wins. Pass nil to unset the key.
---@param scope "world"|"level"|sunder.Zone|sunder.Body
---@param key sunder.Key
---@param value? any
function sunder.set(scope, key, value) end

---The work that the physics did in the last tick, as the governor counts it.
---@return sunder.Workload
function sunder.workload() end

---Returns the value of a tuning key in a scope, which may be inherited from a wider scope.
---@param scope "world"|"level"|sunder.Zone|sunder.Body
---@param key sunder.Key
---@return any
function sunder.get(scope, key) end

---The oldest live body with this name.
---@param name string
---@return sunder.Body?
function sunder.find(name) end

---Returns every live body that matches a filter, oldest first.
---@param filter? sunder.Body|sunder.FilterDef
---@return sunder.Body[]
function sunder.bodies(filter) end

---The live bodies that come within `radius` of a point, oldest first.
---@param point sunder.VectorLike
---@param radius number
---@param filter? sunder.Body|sunder.FilterDef
---@return sunder.Body[]
function sunder.near(point, radius, filter) end

---The point of a target that is nearest to `point`, and the part that it is on; nil if the target is dead.
---@param target sunder.Body|sunder.Part
---@param point sunder.VectorLike
---@return vector?
---@return sunder.Part?
function sunder.closest(target, point) end

---Returns the first part that a ray hits. You can pass a body as the `filter`, to ignore that body.
---@param from sunder.VectorLike
---@param direction sunder.VectorLike
---@param distance number
---@param filter? sunder.Body|sunder.FilterDef
---@return sunder.RayHit?
function sunder.raycast(from, direction, distance, filter) end

---Sweeps a shape from `from`, and returns the first part that it hits. A part that it already overlaps counts only if the shape would move deeper into it.
---@param shape sunder.QueryShape
---@param from sunder.VectorLike
---@param direction sunder.VectorLike
---@param distance number
---@param filter? sunder.Body|sunder.FilterDef
---@return sunder.RayHit?
function sunder.shapecast(shape, from, direction, distance, filter) end

---The bodies that a shape overlaps with its centre at `position`, oldest first.
---@param shape sunder.QueryShape
---@param position sunder.VectorLike
---@param filter? sunder.Body|sunder.FilterDef
---@return sunder.Body[]
function sunder.overlap(shape, position, filter) end

---Makes a character walk at this velocity in m/s, relative to its ground, until the next call. The vertical part is ignored, except while it swims.
---@param body sunder.Body
---@param velocity sunder.VectorLike
function sunder.move(body, velocity) end

---Finds a path for a character, and returns its waypoints or nil. It avoids the bodies that are at rest now.
---@param from sunder.VectorLike
---@param to sunder.VectorLike
---@param options? sunder.PathOptions
---@return vector[]?
function sunder.path(from, to, options) end

---Spawns each node of a .glb, .gltf, .obj or .vox file as a body, with the file's joints and lights.
---@param path string
---@param defaults? sunder.LevelOptions
---@return sunder.Level
function sunder.spawnLevel(path, defaults) end

---The level that was last spawned from `path`, as it is after any reload. With no path, the scenario's `level`.
---@param path? string
---@return sunder.Level?
function sunder.level(path) end

---Damages a target, and returns the amount absorbed. The unit is that of the target's damage model. On a body of several parts, the part nearest to `point` takes the hit. With no point, all the parts share it.
---@param target sunder.Body|sunder.Part
---@param amount number
---@param point? sunder.VectorLike
---@return number
function sunder.damage(target, amount, point) end

---Gives back up to `amount` of what a target's live parts have lost, and returns what was restored.
---@param target sunder.Body|sunder.Part
---@param amount number
---@return number
function sunder.heal(target, amount) end

---Returns a target's remaining health. It is 0 for a dead target, and `math.huge` for an unbreakable one.
---@param target sunder.Body|sunder.Part
---@return number
function sunder.health(target) end

---Breaks a target at once, whatever its durability, and returns the pieces. The same point and seed always give the same pieces.
---@param target sunder.Body|sunder.Part
---@param point? sunder.VectorLike
---@param seed? integer
---@return sunder.Body[]
function sunder.breakNow(target, point, seed) end

---Cuts a bond, and gives the bodies that came off.
---@param bond sunder.Bond
---@return sunder.Body[]
function sunder.cut(bond) end

---Fires a round. It flies from the next tick on.
---@param def sunder.RoundDef
---@return sunder.Round
function sunder.fire(def) end

---The rounds in flight.
---@return sunder.Round[]
function sunder.rounds() end

---Returns the blast wave at `distance` m from `tnt` kg on the ground. The values stay finite at any distance.
---@param tnt number
---@param distance number
---@return sunder.Airblast
function sunder.airblast(tnt, distance) end

---Sets off an explosion. The blasts of one tick resolve together in the next.
---@param def sunder.BlastDef
function sunder.blast(def) end

---Returns the chain of causes behind an event, or behind the fate of a body, part, joint or bond. The chain runs from the event back to its first cause. The second result is false if the oldest causes have been forgotten.
---@param subject table<string, any>|integer|sunder.Body|sunder.Part|sunder.Joint|sunder.Bond|sunder.Zone|sunder.Round
---@return sunder.Cause[]
---@return boolean
function sunder.why(subject) end

---Breaks the bonds that a strike reaches, whatever their durability, and returns the bodies that came off. A body from a `shape` that is not pre-cut is first cut into cells around the strike.
---@param body sunder.Body
---@param def sunder.StrikeDef
---@return sunder.Body[]
function sunder.strike(body, def) end

---Previews a strike. It returns the severity at each bond that the strike would reach, and changes nothing.
---@param body sunder.Body
---@param def sunder.StrikeDef
---@return sunder.Severity[]
function sunder.severity(body, def) end

---Bores a channel, whatever the durability, and gives the ejecta followed by whatever else came off.
---@param body sunder.Body
---@param def sunder.BoreDef
---@return sunder.Body[]
function sunder.bore(body, def) end

---Takes a sphere out of a solid, whatever its durability, and gives the m³ removed, crumbs included. Whatever that cuts off is a body at once.
---@param body sunder.Body
---@param point sunder.VectorLike
---@param radius number
---@return number
function sunder.carve(body, point, radius) end

---Adds a sphere to a solid, of `material` or else the body's own, and gives the m³ added.
---@param body sunder.Body
---@param point sunder.VectorLike
---@param radius number
---@param material? string
---@return number
function sunder.fill(body, point, radius, material) end

---The cell of a solid at a point, or nil if there is no matter in it.
---@param body sunder.Body
---@param point sunder.VectorLike
---@return sunder.Voxel?
function sunder.voxel(body, point) end

---Heats a body by `kelvin` at a point, and by less out to `radius`. A body glows once it is about 500 K above its surroundings.
---@param body sunder.Body
---@param point sunder.VectorLike
---@param radius number
---@param kelvin number
function sunder.heat(body, point, radius, kelvin) end

---Sets a target on fire, and returns whether it burns. With a `point`, it lights only the part or the cells there.
---@param target sunder.Body|sunder.Part
---@param point? sunder.VectorLike
---@return boolean
function sunder.ignite(target, point) end

---Puts out a fire, and cools the target. With a `point`, it acts only within `radius`, which is 0.5 m by default.
---@param target sunder.Body|sunder.Part
---@param point? sunder.VectorLike
---@param radius? number
function sunder.extinguish(target, point, radius) end

---Makes a zone of water, whose top is its surface.
---@param def sunder.WaterDef
---@return sunder.Zone
function sunder.water(def) end

---How far a point is under water, m. It is nil in the air, and in the dry space of a hull.
---@param point sunder.VectorLike
---@return number?
function sunder.depth(point) end

---Predicts the stresses in a `loadBearing` body if these parts were removed. The world does not change. The solve happens within the call, and a larger body costs more of the mod's steps.
---@param parts sunder.Part[]
---@return sunder.Forecast
function sunder.whatIf(parts) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "start"
---@param handler fun(e: sunder.StartEvent)
---@return sunder.Subscription
function sunder.on(event, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "start"
---@param filter table<string, any>
---@param handler fun(e: sunder.StartEvent)
---@return sunder.Subscription
function sunder.on(event, filter, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "load"
---@param handler fun(e: sunder.LoadEvent)
---@return sunder.Subscription
function sunder.on(event, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "load"
---@param filter table<string, any>
---@param handler fun(e: sunder.LoadEvent)
---@return sunder.Subscription
function sunder.on(event, filter, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "migrate"
---@param handler fun(e: sunder.MigrateEvent)
---@return sunder.Subscription
function sunder.on(event, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "migrate"
---@param filter table<string, any>
---@param handler fun(e: sunder.MigrateEvent)
---@return sunder.Subscription
function sunder.on(event, filter, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "tick"
---@param handler fun(e: sunder.TickEvent)
---@return sunder.Subscription
function sunder.on(event, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "tick"
---@param filter table<string, any>
---@param handler fun(e: sunder.TickEvent)
---@return sunder.Subscription
function sunder.on(event, filter, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "spawn"
---@param handler fun(e: sunder.SpawnEvent)
---@return sunder.Subscription
function sunder.on(event, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "spawn"
---@param filter table<string, any>
---@param handler fun(e: sunder.SpawnEvent)
---@return sunder.Subscription
function sunder.on(event, filter, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "contact"
---@param handler fun(e: sunder.ContactEvent)
---@return sunder.Subscription
function sunder.on(event, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "contact"
---@param filter table<string, any>
---@param handler fun(e: sunder.ContactEvent)
---@return sunder.Subscription
function sunder.on(event, filter, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "beforeDamage"
---@param handler fun(e: sunder.BeforeDamageEvent)
---@return sunder.Subscription
function sunder.on(event, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "beforeDamage"
---@param filter table<string, any>
---@param handler fun(e: sunder.BeforeDamageEvent)
---@return sunder.Subscription
function sunder.on(event, filter, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "damage"
---@param handler fun(e: sunder.DamageEvent)
---@return sunder.Subscription
function sunder.on(event, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "damage"
---@param filter table<string, any>
---@param handler fun(e: sunder.DamageEvent)
---@return sunder.Subscription
function sunder.on(event, filter, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "impact"
---@param handler fun(e: sunder.ImpactEvent)
---@return sunder.Subscription
function sunder.on(event, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "impact"
---@param filter table<string, any>
---@param handler fun(e: sunder.ImpactEvent)
---@return sunder.Subscription
function sunder.on(event, filter, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "heal"
---@param handler fun(e: sunder.HealEvent)
---@return sunder.Subscription
function sunder.on(event, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "heal"
---@param filter table<string, any>
---@param handler fun(e: sunder.HealEvent)
---@return sunder.Subscription
function sunder.on(event, filter, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "break"
---@param handler fun(e: sunder.BreakEvent)
---@return sunder.Subscription
function sunder.on(event, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "break"
---@param filter table<string, any>
---@param handler fun(e: sunder.BreakEvent)
---@return sunder.Subscription
function sunder.on(event, filter, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "jointBreak"
---@param handler fun(e: sunder.JointBreakEvent)
---@return sunder.Subscription
function sunder.on(event, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "jointBreak"
---@param filter table<string, any>
---@param handler fun(e: sunder.JointBreakEvent)
---@return sunder.Subscription
function sunder.on(event, filter, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "bondBreak"
---@param handler fun(e: sunder.BondBreakEvent)
---@return sunder.Subscription
function sunder.on(event, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "bondBreak"
---@param filter table<string, any>
---@param handler fun(e: sunder.BondBreakEvent)
---@return sunder.Subscription
function sunder.on(event, filter, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "sever"
---@param handler fun(e: sunder.SeverEvent)
---@return sunder.Subscription
function sunder.on(event, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "sever"
---@param filter table<string, any>
---@param handler fun(e: sunder.SeverEvent)
---@return sunder.Subscription
function sunder.on(event, filter, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "weld"
---@param handler fun(e: sunder.WeldEvent)
---@return sunder.Subscription
function sunder.on(event, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "weld"
---@param filter table<string, any>
---@param handler fun(e: sunder.WeldEvent)
---@return sunder.Subscription
function sunder.on(event, filter, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "collapse"
---@param handler fun(e: sunder.CollapseEvent)
---@return sunder.Subscription
function sunder.on(event, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "collapse"
---@param filter table<string, any>
---@param handler fun(e: sunder.CollapseEvent)
---@return sunder.Subscription
function sunder.on(event, filter, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "destroyed"
---@param handler fun(e: sunder.DestroyedEvent)
---@return sunder.Subscription
function sunder.on(event, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "destroyed"
---@param filter table<string, any>
---@param handler fun(e: sunder.DestroyedEvent)
---@return sunder.Subscription
function sunder.on(event, filter, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "spew"
---@param handler fun(e: sunder.SpewEvent)
---@return sunder.Subscription
function sunder.on(event, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "spew"
---@param filter table<string, any>
---@param handler fun(e: sunder.SpewEvent)
---@return sunder.Subscription
function sunder.on(event, filter, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "wound"
---@param handler fun(e: sunder.WoundEvent)
---@return sunder.Subscription
function sunder.on(event, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "wound"
---@param filter table<string, any>
---@param handler fun(e: sunder.WoundEvent)
---@return sunder.Subscription
function sunder.on(event, filter, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "roundHit"
---@param handler fun(e: sunder.RoundHitEvent)
---@return sunder.Subscription
function sunder.on(event, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "roundHit"
---@param filter table<string, any>
---@param handler fun(e: sunder.RoundHitEvent)
---@return sunder.Subscription
function sunder.on(event, filter, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "blast"
---@param handler fun(e: sunder.BlastEvent)
---@return sunder.Subscription
function sunder.on(event, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "blast"
---@param filter table<string, any>
---@param handler fun(e: sunder.BlastEvent)
---@return sunder.Subscription
function sunder.on(event, filter, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "action"
---@param handler fun(e: sunder.ActionEvent)
---@return sunder.Subscription
function sunder.on(event, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "action"
---@param filter table<string, any>
---@param handler fun(e: sunder.ActionEvent)
---@return sunder.Subscription
function sunder.on(event, filter, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "join"
---@param handler fun(e: sunder.JoinEvent)
---@return sunder.Subscription
function sunder.on(event, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "join"
---@param filter table<string, any>
---@param handler fun(e: sunder.JoinEvent)
---@return sunder.Subscription
function sunder.on(event, filter, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "leave"
---@param handler fun(e: sunder.LeaveEvent)
---@return sunder.Subscription
function sunder.on(event, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "leave"
---@param filter table<string, any>
---@param handler fun(e: sunder.LeaveEvent)
---@return sunder.Subscription
function sunder.on(event, filter, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "enter"
---@param handler fun(e: sunder.EnterEvent)
---@return sunder.Subscription
function sunder.on(event, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "enter"
---@param filter table<string, any>
---@param handler fun(e: sunder.EnterEvent)
---@return sunder.Subscription
function sunder.on(event, filter, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "exit"
---@param handler fun(e: sunder.ExitEvent)
---@return sunder.Subscription
function sunder.on(event, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "exit"
---@param filter table<string, any>
---@param handler fun(e: sunder.ExitEvent)
---@return sunder.Subscription
function sunder.on(event, filter, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "ignite"
---@param handler fun(e: sunder.IgniteEvent)
---@return sunder.Subscription
function sunder.on(event, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "ignite"
---@param filter table<string, any>
---@param handler fun(e: sunder.IgniteEvent)
---@return sunder.Subscription
function sunder.on(event, filter, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "extinguish"
---@param handler fun(e: sunder.ExtinguishEvent)
---@return sunder.Subscription
function sunder.on(event, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "extinguish"
---@param filter table<string, any>
---@param handler fun(e: sunder.ExtinguishEvent)
---@return sunder.Subscription
function sunder.on(event, filter, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "choose"
---@param handler fun(e: sunder.ChooseEvent)
---@return sunder.Subscription
function sunder.on(event, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "choose"
---@param filter table<string, any>
---@param handler fun(e: sunder.ChooseEvent)
---@return sunder.Subscription
function sunder.on(event, filter, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "click"
---@param handler fun(e: sunder.ClickEvent)
---@return sunder.Subscription
function sunder.on(event, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "click"
---@param filter table<string, any>
---@param handler fun(e: sunder.ClickEvent)
---@return sunder.Subscription
function sunder.on(event, filter, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "finish"
---@param handler fun(e: sunder.FinishEvent)
---@return sunder.Subscription
function sunder.on(event, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event "finish"
---@param filter table<string, any>
---@param handler fun(e: sunder.FinishEvent)
---@return sunder.Subscription
function sunder.on(event, filter, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event string
---@param handler fun(e: any)
---@return sunder.Subscription
function sunder.on(event, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event string
---@param filter table<string, any>
---@param handler fun(e: any)
---@return sunder.Subscription
function sunder.on(event, filter, handler) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event string
---@param task string
---@param data? any
---@return sunder.Subscription
function sunder.on(event, task, data) end

---Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
---@param event string
---@param filter table<string, any>
---@param task string
---@param data? any
---@return sunder.Subscription
function sunder.on(event, filter, task, data) end

---Raises an event, which is heard as `mod:event`. A record's fields become the event's, and any other data is its field `data`. The data is copied.
---@param event string
---@param data? any
function sunder.emit(event, data) end

---Calls `task` once, in the tick nearest to that time and at the earliest in the next. It is a function, or the name of a task, which is called with `data`.
---@param seconds number
---@param task sunder.Task|string
---@param data? any
---@return sunder.Subscription
function sunder.after(seconds, task, data) end

---Calls `task` again and again, at most once a tick.
---@param seconds number
---@param task sunder.Task|string
---@param data? any
---@return sunder.Subscription
function sunder.every(seconds, task, data) end

---Returns the simulated time, in seconds.
---@return number
function sunder.time() end

---Returns the number of the current tick.
---@return integer
function sunder.tick() end

---Ends the scenario as won or lost. Only the first call counts.
---@param outcome "won"|"lost"
---@param message? string|number
function sunder.finish(outcome, message) end

---Returns the table `sunder.storage[key]`, and creates it if needed. Any missing field is filled in from `initial`.
---@param key string
---@param initial? any
---@return any
function sunder.keep(key, initial) end

---Names a function, at a file's top level. Timers and handlers that are given the name run its latest version.
---@param name string
---@param task any
function sunder.task(name, task) end

---Chooses the sky.
---@param name "day"|"dusk"|"night"|"space"
function sunder.sky(name) end

---Colours the parts of `loadBearing` bodies by their share of their limit, or stops. The player can switch it too.
---@param on boolean
function sunder.heatMap(on) end

---Changes how a part, or every part of a body, looks. A dead target is left as it is.
---@param target sunder.Body|sunder.Part
---@param def sunder.LookDef
function sunder.look(target, def) end

---Adds or changes a shape or a model that is drawn on a part, or with nil removes it.
---@param part sunder.Part
---@param key string
---@param def? sunder.PropDef
function sunder.prop(part, key, def) end

---Throws a burst of particles.
---@param def sunder.ParticlesDef
function sunder.particles(def) end

---Starts or changes bursts from a part, or with nil stops them. They end with the part.
---@param part sunder.Part
---@param key string
---@param def? sunder.ParticlesDef
function sunder.emitter(part, key, def) end

---Adds or replaces a light, or with nil removes it. It follows its part and ends with it. With nil for the part, it is fixed in the world, and each mod has keys of its own.
---@param part? sunder.Part
---@param key string
---@param def? sunder.LightDef
function sunder.light(part, key, def) end

---Leaves a stain on the surface at a point.
---@param def sunder.StainDef
function sunder.stain(def) end

---Plays a sound once. A run with no window or no speakers only lists it.
---@param def sunder.SoundDef
function sunder.sound(def) end

---Starts or changes a sound that repeats, or with nil stops it. It follows its part and ends with it. With nil for the part, each mod has keys of its own.
---@param part? sunder.Part
---@param key string
---@param def? sunder.LoopDef
function sunder.loop(part, key, def) end

---Starts or changes the music. With nil it stops `player`'s, or everyone's.
---@param def? sunder.MusicDef
---@param player? sunder.Player
function sunder.music(def, player) end

---The sounds that have begun in this tick, for tests. Those of impacts and breaks are added at its end.
---@return sunder.Heard[]
function sunder.sounds() end

---Displaces the camera for one tick, in metres.
---@param offset sunder.VectorLike
function sunder.shake(offset) end

---Freezes the picture for this many ticks, to give a hit weight. It does not change the simulation.
---@param ticks integer
function sunder.hitStop(ticks) end

---How many particles there are in the bursts that are still showing.
---@return integer
function sunder.particleCount() end

---Places the camera, and says how it moves.
---@param def sunder.CameraRig
function sunder.camera(def) end

---Shows or changes a line of text, or with nil removes it. Each mod has ids of its own.
---@param id string
---@param text? string|number
---@param style? sunder.HudStyle
function sunder.hud(id, text, style) end

---Shows or changes a panel of text, images and bars. With nil it removes `player`'s, or everyone's.
---@param id string
---@param def? sunder.PanelDef
---@param player? sunder.Player
function sunder.panel(id, def, player) end

---Shows or changes a menu, which `choose` calls `mod:id`. With nil it removes `player`'s, or everyone's.
---@param id string
---@param def? sunder.MenuDef
---@param player? sunder.Player
function sunder.menu(id, def, player) end

---Shows or changes a line in the world. With nil it removes `player`'s, or everyone's.
---@param id string
---@param def? sunder.LineDef
---@param player? sunder.Player
function sunder.line(id, def, player) end

---Shows or changes an image in the world. With nil it removes `player`'s, or everyone's.
---@param id string
---@param def? sunder.SpriteDef
---@param player? sunder.Player
function sunder.sprite(id, def, player) end

---Shows or changes what is held in the first person, which never pokes through a wall. With nil it removes `player`'s, or everyone's.
---@param id string
---@param def? sunder.ViewModelDef
---@param player? sunder.Player
function sunder.viewModel(id, def, player) end

---Translates a text into a language, using the mods' `locale` tables. You rarely need it, because the window translates what it shows.
---@param text string|number
---@param language string
---@return string
function sunder.translate(text, language) end

---Shows or hides the bar under the scene. By default it is hidden while the camera follows the look.
---@param shown boolean
function sunder.bar(shown) end

---Sets slow motion or fast forward, from 0.01 to 8 times normal speed. It does not change the simulation.
---@param speed number
function sunder.setPace(speed) end

---Returns the speed that `setPace` last set, which starts at 1.
---@return number
function sunder.pace() end

---Opens or closes the inspector of the part under the pointer. The player can switch it too.
---@param open boolean
function sunder.inspector(open) end

---The players who are present, in the order that they joined.
---@return sunder.Player[]
function sunder.players() end

---Declares an action of the mod, or gives it other keys. Each change raises an `action` event.
---@param action string
---@param keys string|string[]
function sunder.bind(action, keys) end

---Declares an axis of the mod, or gives it other keys.
---@param axis string
---@param def sunder.AxisDef
function sunder.bindAxis(axis, def) end

---Whether a player, by default the first, holds an action down.
---@param action string
---@param player? sunder.Player
---@return boolean
function sunder.pressed(action, player) end

---The value of an axis for a player, by default the first, from -1 to 1.
---@param axis string
---@param player? sunder.Player
---@return number
function sunder.axis(axis, player) end

---Presses an action as a player's key would, or with `false` releases it.
---@param action string
---@param down? boolean
---@param player? sunder.Player
function sunder.press(action, down, player) end

---Returns the origin and the direction of a player's aim. That is their look if the camera follows it, or else the ray under the pointer. With neither, it returns nil.
---@param player? sunder.Player
---@return vector?
---@return vector?
function sunder.aim(player) end

---Keeps the left button for actions bound to `mouseLeft`: it then neither orbits nor raises `click`.
---@param taken boolean
function sunder.takePointer(taken) end

---Starts another scenario when this tick ends. The new scenario finds a copy of `data` in `sunder.arguments`.
---@param id string
---@param data? any
function sunder.startScenario(id, data) end

---Converts a rotation in any form to a quaternion. With an `angle`, it returns the rotation about the axis `form`.
---@param form any
---@param angle? number
---@return sunder.Rotation
function sunder.rotation(form, angle) end

---A vector turned by a rotation.
---@param rotation sunder.RotationLike
---@param v sunder.VectorLike
---@return vector
function sunder.rotate(rotation, v) end

---A vector turned back by a rotation.
---@param rotation sunder.RotationLike
---@param v sunder.VectorLike
---@return vector
function sunder.unrotate(rotation, v) end

---The product `outer × inner`: it turns by `inner`, then by `outer`.
---@param outer sunder.RotationLike
---@param inner sunder.RotationLike
---@return sunder.Rotation
function sunder.compose(outer, inner) end

---The rotation that turns -Z to `direction`, with Y as near as it can be to `up` (by default Y).
---@param direction sunder.VectorLike
---@param up? sunder.VectorLike
---@return sunder.Rotation
function sunder.lookAt(direction, up) end

---Offers a table of functions to the mods that depend on this one.
---@param functions any
function sunder.provide(functions) end

---The functions that a dependency provides; nil if it is optional and not loaded. Arguments and results are copied, and the call spends the provider's budget.
---@param id string
---@return table<string, any>?
function sunder.use(id) end

---The ids of the loaded mods, in load order.
---@return string[]
function sunder.mods() end

---The glTF, OBJ and MagicaVoxel files of every loaded mod, for `spawnFrom`.
---@return sunder.ModelFile[]
function sunder.models() end

---The value of one of the mod's own settings, or with `"other.id"` of another mod's.
---@param id string
---@return any
function sunder.setting(id) end

---Returns a copy of a definition as merged so far, or nil. It has only the fields that some mod wrote. During play, a definition of a mod's own kind also has its defaults.
---@param kind "material"|"section"|"blueprint"|"scenario"|"effect"|"damageModel"|"setting"|"style"|"scatter"|"behavior"|"kind"|"tuningKey"|string
---@param id string
---@return any
function sunder.definition(kind, id) end

---A copy of every definition of a kind, by id.
---@param kind "material"|"section"|"blueprint"|"scenario"|"effect"|"damageModel"|"setting"|"style"|"scatter"|"behavior"|"kind"|"tuningKey"|string
---@return table<string, any>
function sunder.definitions(kind) end

---The value in one of the mod's `.json` or `.ron` files, or the text of any other. A dependency's is `other:path`.
---@param path string
---@return any
function sunder.read(path) end

---The ids of a kind of definition, sorted.
---@param kind "material"|"section"|"blueprint"|"scenario"|"effect"|"damageModel"|"setting"|"style"|"scatter"|"behavior"|"kind"|"tuningKey"|string
---@return string[]
function sunder.ids(kind) end

---Declares a definition. It replaces an earlier one of its kind and id, and the patches to that.
---@param kind "material"|"section"|"blueprint"|"scenario"|"effect"|"damageModel"|"setting"|"style"|"scatter"|"behavior"|"kind"|"tuningKey"|string
---@param def table<string, any>
---@overload fun(kind: "material", def: sunder.Material)
---@overload fun(kind: "section", def: sunder.Section)
---@overload fun(kind: "blueprint", def: sunder.Blueprint)
---@overload fun(kind: "scenario", def: sunder.Scenario)
---@overload fun(kind: "effect", def: sunder.Effect)
---@overload fun(kind: "damageModel", def: sunder.DamageModel)
---@overload fun(kind: "setting", def: sunder.Setting)
---@overload fun(kind: "style", def: sunder.Style)
---@overload fun(kind: "scatter", def: sunder.Scatter)
---@overload fun(kind: "behavior", def: sunder.Behavior)
---@overload fun(kind: "kind", def: sunder.Kind)
---@overload fun(kind: "tuningKey", def: sunder.TuningKey)
function sunder.define(kind, def) end

---Changes a definition. Plain fields are set; `set`, `unset`, `multiply`, `append`, `remove` and `optional` mean what they do in a `Patch`.
---@param kind "material"|"section"|"blueprint"|"scenario"|"effect"|"damageModel"|"setting"|"style"|"scatter"|"behavior"|"kind"|"tuningKey"|string
---@param id string
---@param fields table<string, any>
function sunder.patch(kind, id, fields) end

---Removes a definition.
---@param kind "material"|"section"|"blueprint"|"scenario"|"effect"|"damageModel"|"setting"|"style"|"scatter"|"behavior"|"kind"|"tuningKey"|string
---@param id string
function sunder.remove(kind, id) end

---Declares a test. It runs in a fresh world with Earth's gravity and no ground, after every `main.lua`.
---@param name string
---@param body sunder.Task
function test(name, body) end

---Advances the world by `ticks`, by default 1, and delivers their events.
---@param ticks? integer
function step(ticks) end

---Fails unless two numbers or two vectors are within `tolerance`, by default 1e-6, of each other.
---@param actual number|sunder.VectorLike
---@param expected number|sunder.VectorLike
---@param tolerance? number
function near(actual, expected, tolerance) end

---Simulates a player's input from a device or a menu. Handlers receive it in the next `step`.
---@param def sunder.TestInput
function input(def) end

---Adds a player.
---@param name string
---@return sunder.Player
function join(name) end

---Removes a player from the game.
---@param player sunder.Player
function leave(player) end

---Stages a scenario in the test's world and runs its script, with `data` as its arguments. Call it before the first `step`.
---@param id string
---@param data? any
function scenario(id, data) end
