-- Sunder's Lua API, for luau-lsp. Generated from the bindings: do not edit.

export type SunderRotation = { [number]: number, x: number, y: number, z: number, w: number }
export type SunderAngles = { yaw: number?, pitch: number?, roll: number? }
export type SunderVectorLike = vector | { number } | { x: number, y: number, z: number }
export type SunderRotationLike = SunderRotation | SunderAngles | { number }
export type SunderColor = { number }
export type SunderColorLike = string | { number }
export type SunderTask = () -> ()
export type SunderStorage = { [any]: any }
export type SunderSubscription = { alive: boolean, cancel: (self: SunderSubscription) -> () }
export type SunderCallbacks = {
	tick: ((dt: number) -> ())?,
	disabled: SunderTask?,
	severed: SunderTask?,
	destroyed: SunderTask?,
}

export type SunderKey = "gravity" | "toughness" | "damageThreshold" | "damageScale" | "pieces" | "burst" | "maxGenerations" | "crackSpread" | "strikeCells" | "maxPieces" | "debrisLifetime" | "buoyancy" | "crushRatio" | "governor" | "awakeBudget" | "contactBudget" | "birthBudget" | "clumpParts" | "dustSize" | "settleSpeed" | "minImpactSpeed" | "impulsePerDamage" | "contactTime" | "ramLinear" | "ramQuadratic" | "collapseThreshold" | "collapseRate" | "severKick" | "detachKickMin" | "detachKickMax" | "detachSpinMin" | "detachSpinMax" | "attachmentBias" | "strengthScale" | "bondStrength" | "pressure" | "loadSmoothing" | "minBearingParts" | "loadWork" | "markCost" | "minChunkVolume" | "markMinRadius" | "markMergeReach" | "markMergeMax" | "markBudget" | "joulesPerDamage" | "impactShare" | "grazingAngle" | "skinDepth" | "ejectaSpeed" | "seamShare" | "boxSection" | "maxFragments" | "coolingTime" | "fireSpeed" | "referenceSpeed" | "kineticMin" | "kineticMax" | "pierceMin" | "pierceMax" | "piercePower" | "pierceLayers" | "blastTransmission" | "blastThrow" | "blastsPerTick" | "eventsPerTick" | "plateHealth" | string

--- One rigid body.
export type SunderBody = {
	--- Whether it still exists.
	alive: boolean,
	--- The position of its origin. If you move or turn a body on wheels, what is joined to it follows in the next tick.
	position: vector,
	--- Its rotation about its origin.
	rotation: SunderRotation,
	--- The velocity of its centre of mass, m/s.
	velocity: vector,
	--- Its angular velocity about the world's axes, rad/s.
	spin: vector,
	--- Its centre of mass.
	center: vector,
	--- The name that it was spawned with. Pieces and wrecks have no name.
	name: string?,
	--- The spawned body that it came from, or itself.
	origin: SunderBody,
	--- In kg.
	mass: number,
	--- In m³.
	volume: number,
	--- Its principal moments of inertia, kg·m². Each is listed under the local axis that is nearest to its own.
	inertia: vector,
	--- The three rows of its inertia tensor about its centre of mass, in its own frame.
	inertiaTensor: { vector },
	--- A box around it, in its own frame.
	bounds: SunderBounds,
	--- Its health when it was whole. Losing parts does not lower it.
	maxHealth: number,
	--- Its parts, in the order that they were placed. Each read makes a new list.
	parts: { SunderPart },
	--- The plates of its skin.
	plates: { SunderPart },
	--- Its live bonds.
	bonds: { SunderBond },
	--- The joints that hold it.
	joints: { SunderJoint },
	--- Where hits have landed.
	marks: { SunderMark },
	--- Whether it is fixed in place, either as a whole or by an anchored part. Setting it to false also frees its anchors.
	static: boolean,
	--- Whether it moves only at its `velocity` and `spin`.
	kinematic: boolean,
	--- Whether nothing can turn it.
	lockRotation: boolean,
	--- The rate at which its velocity and its spin die away, 1/s.
	drag: number,
	--- The words that queries can find it by. Assign a whole list to change them.
	tags: { string },
	--- Its contacts in the last tick. A sleeping body keeps those that it fell asleep with.
	contacts: { SunderContact },
	--- The share of its matter that is under water, from 0 to 1.
	submerged: number,
	--- The water in its compartments, m³.
	flooded: number,
	--- Whether it is a character.
	character: boolean,
	--- The part that a character stands on; nil in the air, and on a slope that is too steep.
	ground: SunderPart?,
	--- Whether a character crouches. Set to false, it stays true until there is room to stand.
	crouching: boolean,
	--- The name of its collision layer.
	layer: string,
	--- The layers that it passes through.
	ignores: { string },
	--- Whether it is a piece: short-lived, and counted against `maxPieces`.
	debris: boolean,
	--- Whether hits do nothing to it.
	invulnerable: boolean,
	--- Whether it is made of voxels.
	solid: boolean,
	--- Whether the governor has frozen it as rubble. It then costs nothing, and any push frees it.
	rubble: boolean,
	--- Whether it has begun to come apart.
	collapsing: boolean,
	--- Whether its bonds fail under load.
	loadBearing: boolean,
	--- The highest ratio of stress to strength anywhere in it. Above 1, something fails.
	load: number,
	--- The state of a `loadBearing` body's stress solve: `working` while it catches up with a change, `stalled` if it found no solution, or else `solved`.
	loadState: string?,
	--- A copy of what it was spawned with.
	userData: any,
}

--- One convex piece of a body: a section, a shard, a plate or a decoration.
export type SunderPart = {
	--- Whether it still exists.
	alive: boolean,
	--- The body that it belongs to now.
	body: SunderBody,
	--- The position of its centre, in world coordinates.
	position: vector,
	--- In the world.
	rotation: SunderRotation,
	--- Its position in its body's frame.
	offset: vector,
	--- The name given in its placement.
	name: string?,
	--- The id of its section.
	section: string?,
	--- The id of its material.
	material: string,
	--- In kg.
	mass: number,
	--- The size of its shape's bounding box, m.
	size: vector,
	--- Its health when it was whole.
	maxHealth: number,
	--- How damaged it is, from 0 for whole to 1 for destroyed.
	level: number,
	--- Its temperature at its hottest point, K. It cools to 293.15. Assigning it heats the whole part.
	temperature: number,
	--- Whether it is on fire.
	burning: boolean,
	--- The share of its cross-section that has burnt away, from 0 to 1.
	charred: number,
	--- Points of the world at which it burns: its centre, or for a solid up to 32 of its cells.
	flames: { vector },
	--- `toughness`, `health`, `strength`, `energy` or the id of a DamageModel; nil if nothing breaks it.
	model: string?,
	--- The colour that it is drawn in: that of `sunder.look`, or else the part's, or else its material's.
	color: SunderColor,
	--- Whether it holds its body in place.
	anchored: boolean,
	--- Its live bonds.
	bonds: { SunderBond },
	--- In a `loadBearing` body, the highest ratio of stress to strength in this part or its bonds.
	load: number,
	--- The id of its behavior.
	behavior: string?,
	--- A copy of its behavior's parameters.
	params: any,
	--- A copy of what it and its section were given as `userData`.
	userData: any,
	--- What `sunder.look` has changed.
	look: SunderLook,
	--- Its emitters, by key.
	emitters: { [string]: SunderEmitter },
	--- For a plate, its section; for a decoration, its plate.
	host: SunderPart?,
	--- For a plate: `peak`, `flat`, `step`, `ridge`, `bevel`, `brink` or `spur`.
	relief: string?,
	--- For a decoration or the plate that carries it, the id of its scatter rule.
	decor: string?,
}

--- A joint between two bodies.
export type SunderJoint = {
	--- Whether it still exists.
	alive: boolean,
	--- What it allows.
	type: "rod" | "rope" | "fixed" | "hinge" | "slider" | "ball" | "spring" | "wheel",
	--- The body that has its first end now.
	a: SunderBody?,
	--- The body that has its second end now.
	b: SunderBody?,
	--- What it carried in the last tick, N.
	force: number,
	--- The torque that it carried in the last tick, N·m.
	torque: number,
	--- The force that breaks it.
	maxForce: number,
	--- The torque that breaks it.
	maxTorque: number,
	--- The greater of its force and its torque, as a share of the limit.
	load: number,
	--- The length of a rod, rope or spring, m.
	length: number,
	--- How far a hinge or a wheel has turned, or a ball joint has twisted, rad. It does not wrap.
	angle: number?,
	--- How far a slider has moved along its axis, or a wheel up its suspension, m.
	offset: number?,
	--- How far a wheel is turned to the left, rad.
	steer: number?,
	--- A copy of what drives it. Assign nil to stop it.
	motor: SunderMotorDef?,
	--- Whether it is left undrawn.
	hidden: boolean,
	--- A copy of what it was made with.
	userData: any,
}

--- What holds two parts together.
export type SunderBond = {
	--- Whether it still exists.
	alive: boolean,
	--- One part.
	a: SunderPart,
	--- The other.
	b: SunderPart,
	--- Of the face that they share, m².
	area: number,
	--- In a `loadBearing` body: the stress at its most stretched fibre, with bending, Pa.
	tension: number,
	--- In a `loadBearing` body: the stress at its most squeezed fibre, with bending, Pa.
	compression: number,
	--- The peak shear from sideways force and torsion, Pa.
	shear: number,
	--- Its stress as a share of its strength. Above 1, it fails.
	load: number,
	--- Whether it has been stretched past its yield strength.
	yielded: boolean,
}

--- A box of space that tells what enters and leaves it.
export type SunderZone = {
	--- Whether it still exists.
	alive: boolean,
	--- Of its centre.
	position: vector,
	--- How it is turned.
	rotation: SunderRotation,
	--- Its full size, m.
	size: vector,
	--- The bodies that reach into it now and are not static, oldest first.
	bodies: { SunderBody },
	--- Whether it is water.
	water: boolean,
	--- Whether its outline, or its water, is left undrawn.
	hidden: boolean,
}

--- A round in flight.
export type SunderRound = {
	--- Whether it still exists.
	alive: boolean,
	--- Where it is.
	position: vector,
	--- In m/s.
	velocity: vector,
	--- How it travels through matter.
	kind: "kinetic" | "pierce",
	--- The damage that it has left.
	damage: number,
	--- The power that it has left.
	power: number,
}

--- Someone who plays. They are `alive` until they leave.
export type SunderPlayer = {
	--- Whether it still exists.
	alive: boolean,
	--- Their place in the order of joining, from 1.
	id: number,
	--- What they are called.
	name: string,
	--- Where they look: along -Z of this rotation. The mouse and the right stick turn it.
	look: SunderRotation,
}

--- A body. It has one of `shape`, `parts`, `solid`, `character` and `blueprint`; its own fields win over its blueprint's.
export type SunderBodyDef = {
	--- The name that `find` knows it by.
	name: string?,
	--- The shape of a body of one piece: a convex form, or a model.
	shape: SunderBodyShape?,
	--- The parts of a structure. The body's material, colour, durability and effects are their defaults.
	parts: { SunderPartDef }?,
	--- Matter made of voxels, which can be carved.
	solid: SunderSolidDef?,
	--- Makes it a capsule that stays upright and walks.
	character: SunderCharacterDef?,
	--- The id of a blueprint to start from.
	blueprint: string?,
	--- The position of its origin, m.
	position: SunderVectorLike?,
	--- Its rotation about its origin.
	rotation: SunderRotationLike?,
	--- The velocity of its centre of mass, m/s.
	velocity: SunderVectorLike?,
	--- Its angular velocity about the world's axes, rad/s.
	spin: SunderVectorLike?,
	--- Whether it never moves.
	static: boolean?,
	--- Whether it moves only at its `velocity` and `spin`. It feels no force, and carries what lies on it.
	kinematic: boolean?,
	--- Whether nothing can turn it.
	lockRotation: boolean?,
	--- The rate at which its velocity and its spin die away, 1/s.
	drag: number?,
	--- Words that queries can find it by. Its pieces have them too.
	tags: { string }?,
	--- The name of its collision layer; `default` if left out.
	layer: string?,
	--- The layers that it passes through.
	ignores: { string }?,
	--- The mass of the whole body, kg. By default it follows from the materials.
	mass: number?,
	--- Share of the closing speed that a bounce gives back, in place of the material's.
	restitution: number?,
	--- Coefficient of friction, in place of the material's.
	friction: number?,
	--- Whether hits do nothing to it.
	invulnerable: boolean?,
	--- With a convex `shape`: a glTF or OBJ model to draw in its place.
	mesh: (string | SunderMesh)?,
	--- How it cracks, and how a `shape` is pre-cut.
	fracture: SunderFractureDef?,
	--- With `parts`: whether they bond at link points (the default) or, like masonry, wherever faces touch.
	bonds: ("links" | "faces")?,
	--- With `parts`, joints that replace some of their bonds. Parts that are then held only by joints become separate bodies.
	joints: { SunderPartJointDef }?,
	--- Whether its bonds fail under load, at the limits of their materials.
	loadBearing: boolean?,
	--- With `parts`: whether plates clad the outside. True if it names a `style`.
	skin: boolean?,
	--- The id of the skin's style; `default` if there is one.
	style: string?,
	--- Any value, kept for scripts.
	userData: any,
	--- The id of a material; `wood` if nothing names one.
	material: string?,
	--- The id of the material that its bonds are made of, such as `mortar` or `weld`. It counts under `loadBearing`.
	bondMaterial: string?,
	--- A colour in place of the material's.
	color: SunderColorLike?,
	--- The ids of the effects that observe its damage; `{"cracks"}` if nothing lists any.
	damageEffects: { string }?,
	--- A file or a list of files in place of the material's `impactSound`; an empty list is silence.
	impactSound: (string | { string })?,
	--- A file or a list of files in place of the material's `breakSound`.
	breakSound: (string | { string })?,
	--- The total contact impulse that breaks it, N·s. Give at most one of `toughness`, `health`, `strength` and `model`.
	toughness: number?,
	--- Hit points, spent by weapons, rams and blasts.
	health: number?,
	--- The force that knocks it off in one piece, N. `"material"` derives it from the material.
	strength: (number | "material")?,
	--- `"energy"` for the energy ledger, or the id of a damage model written in Lua.
	model: string?,
	--- Acceleration of free fall, m/s².
	gravity: SunderVectorLike?,
	--- The impulse that is subtracted from each hit before it wears down `toughness`, N·s.
	damageThreshold: number?,
	--- Multiplies the impulse above the threshold.
	damageScale: number?,
	--- How many pieces it breaks into, or, with `shape`, a list of designed pieces.
	pieces: (number | { SunderPieceDef })?,
	--- Speed at which pieces leave the point of the break, m/s.
	burst: number?,
	--- How many generations can break. At 2, a body's pieces can break again, but their pieces cannot.
	maxGenerations: number?,
	--- After a collision or a round breaks one cell of a pre-cut body, this share of its remaining damage goes to the cells around it.
	crackSpread: number?,
	--- The number of cells that a strike cuts a body into, if the body is not pre-cut.
	strikeCells: number?,
	--- Seconds that a piece lives.
	debrisLifetime: number?,
	--- The share of its volume by which a body displaces water. It is under 1 for one that lets water in everywhere.
	buoyancy: number?,
	--- Whether the governor may act while the physics is over budget. It freezes slow pieces, breaks parts off in clumps, and turns tiny pieces into particles.
	governor: boolean?,
	--- While over budget, parts come off in clumps of about this many. Clumps grow with the overload.
	clumpParts: number?,
	--- While over budget, pieces smaller than this become particles, m. The size grows with the overload.
	dustSize: number?,
	--- While over budget, a piece that is slower than this and lies on something still is frozen as rubble, m/s. The speed grows with the overload.
	settleSpeed: number?,
	--- Impulse that one hit point stands for, N·s.
	impulsePerDamage: number?,
	--- Seconds over which a hit acts: force is impulse over this.
	contactTime: number?,
	--- Hit points of a ram for each tonne and m/s.
	ramLinear: number?,
	--- Hit points of a ram for each tonne and (m/s)².
	ramQuadratic: number?,
	--- Share of its greatest health at which a structure collapses.
	collapseThreshold: number?,
	--- The share of its parts that a collapsing structure loses in a tick, when none of them hangs by a single bond. It always loses at least one.
	collapseRate: number?,
	--- Speed at which severed islands leave the cut, m/s.
	severKick: number?,
	--- Least speed at which a destroyed part leaves, m/s.
	detachKickMin: number?,
	--- Greatest speed at which a destroyed part leaves, m/s.
	detachKickMax: number?,
	--- Least spin of a destroyed part, rad/s.
	detachSpinMin: number?,
	--- Greatest spin of a destroyed part, rad/s.
	detachSpinMax: number?,
	--- Share that each bond or joint after the first adds to a part's strength.
	attachmentBias: number?,
	--- Multiplies a strength taken from the material, which is tensile strength × cross-section.
	strengthScale: number?,
	--- Multiplies every limit of a `loadBearing` body. At `math.huge` it has stresses and never fails.
	bondStrength: number?,
	--- Pressure inside a closed `loadBearing` body, above that outside, Pa. It falls to 0 when the body is holed.
	pressure: number?,
	--- Seconds over which a `loadBearing` body feels a blow, or a change in what pushes on it.
	loadSmoothing: number?,
	--- A loose fragment of a `loadBearing` body with fewer parts than this bears no load.
	minBearingParts: number?,
	--- The damage that makes a cubic metre of crater, in hit points.
	markCost: number?,
	--- A piece of a solid that is smaller than this raises `spew` and makes no body, m³. For cells under 0.25 m, it shrinks with the cell's volume.
	minChunkVolume: number?,
	--- Smaller craters leave no mark, m.
	markMinRadius: number?,
	--- A hit joins a mark within this many of its own radii.
	markMergeReach: number?,
	--- A hit never joins a mark farther away than this, m.
	markMergeMax: number?,
	--- The most marks that a body keeps. Beyond that, the smallest merges into its neighbour.
	markBudget: number?,
	--- Joules that one hit point stands for in the energy model.
	joulesPerDamage: number?,
	--- The greatest share of a body's volume that one impact may remove. One part may always go.
	impactShare: number?,
	--- Depth of the skin that a graze heats on a part, m.
	skinDepth: number?,
	--- Speed of what an impact throws, as a share of the impact's.
	ejectaSpeed: number?,
	--- The energy that breaks a bond, as a share of the energy that tears the same area of the part.
	seamShare: number?,
	--- How a part that is lighter than its material is taken to be built, from 0 for a foam to 1 for a hollow box section.
	boxSection: number?,
	--- The most pieces that the energy model breaks a part into.
	maxFragments: number?,
	--- The closing speed at which a round does exactly its listed damage, m/s.
	referenceSpeed: number?,
	--- Least factor that speed puts on a kinetic round's damage.
	kineticMin: number?,
	--- Greatest factor that speed puts on a kinetic round's damage.
	kineticMax: number?,
	--- Least factor that speed puts on a piercing round's power.
	pierceMin: number?,
	--- Greatest factor that speed puts on a piercing round's power.
	pierceMax: number?,
	--- Share of a blast that passes a part which it destroys.
	blastTransmission: number?,
	--- The speed at which a blast throws the parts that it breaks off at its centre, m/s. It does not apply to `tnt`.
	blastThrow: number?,
	--- Hit points of a skin plate that fills its cell. Read when a body spawns.
	plateHealth: number?,
}

--- A convex shape or a model. It has exactly one of these fields.
export type SunderBodyShape = {
	--- A glTF or OBJ model, which is divided into convex cells and drawn on them.
	mesh: (string | SunderModelOptions)?,
	--- A box of this full size, in metres.
	box: SunderVectorLike?,
	--- A sphere of this radius.
	sphere: number?,
	--- A capsule along Y: its radius and the length of its straight part.
	capsule: (SunderTube | { number })?,
	--- A cylinder along Y: its radius and its length.
	cylinder: (SunderTube | { number })?,
	--- The convex hull of these points.
	hull: { SunderVectorLike }?,
}

--- A model, and how it is divided into convex cells.
export type SunderModelOptions = {
	--- A .gltf, .glb or .obj file.
	path: string,
	--- The name of one node of the file, which is taken with its children, about its own origin.
	node: string?,
	--- One factor, or one for each of the model's axes. Default: `{1, 1, 1}`.
	scale: (number | SunderVectorLike)?,
	--- A second model in the same frame, each of whose shells is one convex cell.
	proxy: string?,
	--- Without a `proxy`: the most convex cells that follow the model's outline. By default, as many as it takes to come within 10% of its volume.
	cells: number?,
}

--- A round shape along Y.
export type SunderTube = {
	--- Metres.
	radius: number,
	--- Metres along Y: a cylinder from end to end, or a capsule's straight part.
	length: number?,
	--- Another name for `length`.
	height: number?,
}

--- One part of a body: a section, its own fields, or both. Its own fields win.
export type SunderPartDef = {
	--- Its name, for scripts and messages.
	name: string?,
	--- The id of the section that it is.
	section: string?,
	--- Metres, in the body's frame. Default: `{0, 0, 0}`.
	position: SunderVectorLike?,
	--- In the body's frame. Default: `{0, 0, 0, 1}`.
	rotation: SunderRotationLike?,
	--- Whether it holds what is bonded to it still. Default: `false`.
	anchored: boolean?,
	--- Its collider, which also gives its volume. A section's is a 1 m cube if left out.
	shape: SunderShape?,
	--- Its mass, kg. By default it is the material's density times the volume.
	mass: number?,
	--- The height from which it can fall on hard ground with no wear, m. Faster and heavier blows hurt it as before.
	dropHeight: number?,
	--- Coefficient of friction, in place of its body's and its material's.
	friction: number?,
	--- Share of the closing speed that a bounce gives back, in place of its body's and its material's.
	restitution: number?,
	--- The points at which it bonds to its neighbours. By default there is one in the middle of each side. `"cells"` puts one on each outer face of each 1 m cell of a box.
	links: ({ SunderLinkDef } | "cells")?,
	--- Faces, such as a muzzle's or a nozzle's, in front of which no part may stand.
	exits: { "+x" | "-x" | "+y" | "-y" | "+z" | "-z" }?,
	--- A glTF or OBJ model to draw in place of the shape.
	mesh: (string | SunderMesh)?,
	--- When the body splits, the side with the highest total priority keeps the name. The default is 0.
	priority: number?,
	--- The id of the behavior that it runs.
	behavior: string?,
	--- The behavior's parameters. A placement's merge over its section's.
	params: any,
	--- Any value, kept for scripts. A placement's merges over its section's.
	userData: any,
	--- The id of a material; `wood` if nothing names one.
	material: string?,
	--- The id of the material that its bonds are made of, such as `mortar` or `weld`. It counts under `loadBearing`.
	bondMaterial: string?,
	--- A colour in place of the material's.
	color: SunderColorLike?,
	--- The ids of the effects that observe its damage; `{"cracks"}` if nothing lists any.
	damageEffects: { string }?,
	--- A file or a list of files in place of the material's `impactSound`; an empty list is silence.
	impactSound: (string | { string })?,
	--- A file or a list of files in place of the material's `breakSound`.
	breakSound: (string | { string })?,
	--- The total contact impulse that breaks it, N·s. Give at most one of `toughness`, `health`, `strength` and `model`.
	toughness: number?,
	--- Hit points, spent by weapons, rams and blasts.
	health: number?,
	--- The force that knocks it off in one piece, N. `"material"` derives it from the material.
	strength: (number | "material")?,
	--- `"energy"` for the energy ledger, or the id of a damage model written in Lua.
	model: string?,
}

--- A convex shape. It has exactly one of these fields.
export type SunderShape = {
	--- A box of this full size, in metres.
	box: SunderVectorLike?,
	--- A sphere of this radius.
	sphere: number?,
	--- A capsule along Y: its radius and the length of its straight part.
	capsule: (SunderTube | { number })?,
	--- A cylinder along Y: its radius and its length.
	cylinder: (SunderTube | { number })?,
	--- The convex hull of these points.
	hull: { SunderVectorLike }?,
}

--- A point that bonds to a neighbour's point in the same place with the opposite normal.
export type SunderLinkDef = {
	--- Its name, for messages.
	id: string?,
	--- Metres, in the part's frame.
	position: SunderVectorLike,
	--- The direction out of the part.
	normal: SunderVectorLike,
}

--- A model, and how it sits on the part.
export type SunderMesh = {
	--- A .gltf, .glb or .obj file.
	path: string,
	--- The name of one node of the file, which is taken with its children, about its own origin.
	node: string?,
	--- Metres, in the part's frame. Default: `{0, 0, 0}`.
	position: SunderVectorLike?,
	--- In the part's frame. Default: `{0, 0, 0, 1}`.
	rotation: SunderRotationLike?,
	--- One factor, or one for each of the model's axes. Default: `{1, 1, 1}`.
	scale: (number | SunderVectorLike)?,
}

--- Matter made of voxels, which can be carved. It has one of `shape`, `asteroid`, `heights` and `vox`.
export type SunderSolidDef = {
	--- The side of a voxel, m.
	cell: number,
	--- A convex form, or a closed model.
	shape: SunderBodyShape?,
	--- A seeded rock.
	asteroid: SunderAsteroidDef?,
	--- Ground under a field of heights.
	heights: SunderHeightsDef?,
	--- A MagicaVoxel file, which keeps its colours.
	vox: string?,
	--- With `vox`: the name of the one object of the file that it is.
	node: string?,
	--- With `vox`: the colours of its palette that are not of the body's material.
	palette: { SunderPaletteEntry }?,
	--- With `shape` or `asteroid`: makes it a shell with a wall this thick, m.
	hollow: number?,
	--- Materials from the outside in. The body's own lies under the last.
	layers: { SunderLayerDef }?,
	--- Which way `layers` go: `down` for a box or `heights` unless set, otherwise `inward`.
	layering: ("down" | "inward")?,
	--- Whether it is drawn as cubes. Only a `vox` is, unless set.
	blocky: boolean?,
}

--- A lumpy, cratered rock.
export type SunderAsteroidDef = {
	--- Its mean radius, or one for each axis, m.
	radius: number | SunderVectorLike,
	--- Chooses its lumps and craters. Default: `0`.
	seed: number?,
	--- From 0, a smooth ellipsoid, to 1. Default: `0.6`.
	roughness: number?,
	--- How many craters pit it. Default: `12`.
	craters: number?,
}

--- Ground, centred on the body's origin along X and Z.
export type SunderHeightsDef = {
	--- Along X, m.
	width: number,
	--- Along Z, m.
	length: number,
	--- Evenly spaced rows from -Z to +Z, each with its heights from -X to +X, m.
	rows: { { number } },
	--- How far the ground goes on below its lowest height, m. Default: `2`.
	depth: number?,
}

--- What one colour of a MagicaVoxel palette is made of.
export type SunderPaletteEntry = {
	--- The colour's number, as MagicaVoxel shows it.
	index: number,
	--- The id of a material.
	material: string,
}

--- One layer of a solid.
export type SunderLayerDef = {
	--- The id of its material.
	material: string,
	--- In metres.
	thickness: number,
	--- In place of the material's.
	color: SunderColorLike?,
}

--- A body that stays upright and walks. Its origin is at its feet.
export type SunderCharacterDef = {
	--- From its feet to the top of its head, m. Default: `1.8`.
	height: number?,
	--- Half its width, m. Default: `0.3`.
	radius: number?,
	--- The highest ledge that it walks onto, m. By default two ninths of its height.
	step: number?,
	--- The steepest ground that it stands on, rad. Default: `0.8`.
	slope: number?,
	--- Its height while it crouches, m. By default three fifths of its height.
	crouchHeight: number?,
	--- How quickly it starts and stops on rough ground, m/s². Default: `30`.
	acceleration: number?,
	--- How quickly it steers in the air, m/s². Default: `5`.
	airAcceleration: number?,
	--- How hard it pushes what is in its way, as a share of its weight on Earth. Default: `0.75`.
	strength: number?,
}

--- How a body cracks, overriding its material, and how a `shape` is pre-cut.
export type SunderFractureDef = {
	--- With `shape`, pre-cuts it into this many bonded cells.
	cells: number?,
	--- With `shape`: chooses among the ways to cut it. A model's is taken from its path if left out.
	seed: number?,
	--- With `shape`: the sides of its bounds that hold it still. The cells that touch them are anchored.
	anchor: { "+x" | "-x" | "+y" | "-y" | "+z" | "-z" }?,
	--- With a model as `shape`: the names of nodes or objects that come off whole, each as one named part.
	intact: { string }?,
	--- The family of cracks; `"uniform"` if nothing names one.
	pattern: ("uniform" | "radial" | "splinters" | "slices")?,
	--- The grain of splinters, or the normal of slices, in the part's frame; its longest axis if left out.
	axis: SunderVectorLike?,
	--- From even sizes at 0 to very uneven ones at 1; 0.25 if left out.
	spread: number?,
	--- Cracks prefer the planes across this axis, as in slate.
	weakAxis: SunderVectorLike?,
	--- How strongly they prefer them, from 0 to 1; 0.5 if left out.
	weakness: number?,
	--- At 0 sizes ignore the impact, and at 1 pieces are much smaller near it; 0.5 if left out.
	focus: number?,
	--- How uneven cut faces are drawn, from 0 to 1; 0 if left out.
	roughness: number?,
	--- How worn the edges of pieces are drawn, from 0 to 1; 0 if left out.
	rounding: number?,
}

--- A joint between two parts of a body, in place of their bond. Its anchors and its axis are in the body's frame.
export type SunderPartJointDef = {
	--- The `name` of a part.
	a: string,
	--- The `name` of the other part.
	b: string,
	--- What it allows.
	type: "rod" | "rope" | "fixed" | "hinge" | "slider" | "ball" | "spring" | "wheel",
	--- Where it holds `a`. By default the centre of `a`; for a joint that meets at a point, `anchorB` if given; for a wheel, the centre of `b`.
	anchorA: SunderVectorLike?,
	--- Where it holds `b`. By default the centre of `b`; for a joint that meets at a point, `anchorA`.
	anchorB: SunderVectorLike?,
	--- The axis of a hinge, a wheel or a slider, or the middle of a ball joint's cone. Default: `{0, 1, 0}`.
	axis: SunderVectorLike?,
	--- The length of a rod, rope or spring, m. By default it is the current distance.
	length: number?,
	--- The force that breaks it, N.
	maxForce: number?,
	--- With `area`, another way to give `maxForce`, Pa.
	tensile: number?,
	--- Its cross-section, m².
	area: number?,
	--- The torque that breaks it, N·m.
	maxTorque: number?,
	--- The lower and upper limits of a hinge's angle, a slider's or a wheel's offset, a ball joint's twist, or a rod's length.
	limits: { number }?,
	--- The greatest angle between a ball joint's sides and `axis`, rad.
	swing: number?,
	--- The stiffness of a spring or a wheel's suspension, N/m. The default is 1000.
	stiffness: number?,
	--- The damping of a spring or a wheel's suspension, N·s/m.
	damping: number?,
	--- Drives a hinge, a wheel, a slider, a ball joint, a rod or a rope.
	motor: SunderMotorDef?,
	--- Whether the two bodies collide. By default only across a rod, rope or spring.
	collide: boolean?,
	--- Whether it is left undrawn. Default: `false`.
	hidden: boolean?,
	--- Any data; `jointBreak` hands it back.
	userData: any,
}

--- Drives a hinge, a wheel, a slider, a ball joint's twist, or the length of a rod or rope.
export type SunderMotorDef = {
	--- The speed to drive at, in rad/s for an angle or else m/s. With a `target` it is a limit, which a spring ignores. A limit of 0 is none, except that a winch then stays still. Default: `0`.
	speed: number?,
	--- The angle, offset or length to go to and hold.
	target: number?,
	--- The most it can exert: N·m for an angle, otherwise N. Default: `math.huge`.
	maxForce: number?,
	--- Makes it a spring that pulls toward `target`: N·m/rad or N/m. With none it holds exactly.
	stiffness: number?,
	--- Makes it a damper that pulls toward `speed`, or toward rest with a `target`: N·m·s/rad or N·s/m.
	damping: number?,
}

--- A piece that a body breaks into, as its designer cut it.
export type SunderPieceDef = {
	--- Its shape.
	shape: SunderShape,
	--- Metres, in the body's frame. Default: `{0, 0, 0}`.
	position: SunderVectorLike?,
	--- In the body's frame. Default: `{0, 0, 0, 1}`.
	rotation: SunderRotationLike?,
	--- The id of a material; the body's if left out.
	material: string?,
	--- A colour; the body's if left out.
	color: SunderColorLike?,
}

--- A joint between two bodies.
export type SunderJointDef = {
	--- One end.
	a: SunderBody | SunderPart,
	--- The other end.
	b: SunderBody | SunderPart,
	--- What it allows.
	type: "rod" | "rope" | "fixed" | "hinge" | "slider" | "ball" | "spring" | "wheel",
	--- Where it holds `a`. By default the centre of `a`; for a joint that meets at a point, `anchorB` if given; for a wheel, the centre of `b`.
	anchorA: SunderVectorLike?,
	--- Where it holds `b`. By default the centre of `b`; for a joint that meets at a point, `anchorA`.
	anchorB: SunderVectorLike?,
	--- The axis of a hinge, a wheel or a slider, or the middle of a ball joint's cone. Default: `{0, 1, 0}`.
	axis: SunderVectorLike?,
	--- The length of a rod, rope or spring, m. By default it is the current distance.
	length: number?,
	--- The force that breaks it, N.
	maxForce: number?,
	--- With `area`, another way to give `maxForce`, Pa.
	tensile: number?,
	--- Its cross-section, m².
	area: number?,
	--- The torque that breaks it, N·m.
	maxTorque: number?,
	--- The lower and upper limits of a hinge's angle, a slider's or a wheel's offset, a ball joint's twist, or a rod's length.
	limits: { number }?,
	--- The greatest angle between a ball joint's sides and `axis`, rad.
	swing: number?,
	--- The stiffness of a spring or a wheel's suspension, N/m. The default is 1000.
	stiffness: number?,
	--- The damping of a spring or a wheel's suspension, N·s/m.
	damping: number?,
	--- Drives a hinge, a wheel, a slider, a ball joint, a rod or a rope.
	motor: SunderMotorDef?,
	--- Whether the two bodies collide. By default only across a rod, rope or spring.
	collide: boolean?,
	--- Whether it is left undrawn. Default: `false`.
	hidden: boolean?,
	--- Any data; `jointBreak` hands it back.
	userData: any,
}

--- A box of space that tells what enters and leaves it, and can have tuning of its own.
export type SunderZoneDef = {
	--- Its centre. Default: `{0, 0, 0}`.
	position: SunderVectorLike?,
	--- Its full size, m.
	size: SunderVectorLike,
	--- How it is turned. Default: `{0, 0, 0, 1}`.
	rotation: SunderRotationLike?,
	--- Whether its outline is left undrawn. Default: `false`.
	hidden: boolean?,
}

--- The work that the physics did in a tick.
export type SunderWorkload = {
	--- Live bodies.
	bodies: number,
	--- The number of bodies that were awake.
	awake: number,
	--- The number of contact patches.
	contacts: number,
	--- The number of new bodies that breaks made.
	births: number,
	--- Pieces that lie as rubble.
	rubble: number,
	--- The greatest share of its budget that `awake`, `contacts` or `births` took.
	pressure: number,
}

--- Which bodies a query looks at.
export type SunderFilterDef = {
	--- Bodies to ignore.
	ignore: (SunderBody | { SunderBody })?,
	--- Only bodies with this tag.
	tag: string?,
	--- Only bodies in this layer.
	layer: string?,
}

--- Where a ray or a shape met a part.
export type SunderRayHit = {
	--- The body.
	body: SunderBody,
	--- The part.
	part: SunderPart,
	--- On its surface, or the ray's start if that is inside.
	point: vector,
	--- The surface's outward normal.
	normal: vector,
	--- How far the ray or the shape got, m.
	distance: number,
}

--- A convex shape. It has exactly one of these fields.
export type SunderQueryShape = {
	--- A box of this full size, in metres.
	box: SunderVectorLike?,
	--- A sphere of this radius.
	sphere: number?,
	--- A capsule along Y: its radius and the length of its straight part.
	capsule: (SunderTube | { number })?,
	--- A cylinder along Y: its radius and its length.
	cylinder: (SunderTube | { number })?,
	--- The convex hull of these points.
	hull: { SunderVectorLike }?,
	--- How it is turned.
	rotation: SunderRotationLike?,
}

--- The character that a path is for, and how to search.
export type SunderPathOptions = {
	--- A character, whose sizes and layers count.
	body: SunderBody?,
	--- The sizes of a character, in place of a `body`'s. By default those of `character = {}`.
	character: SunderCharacterDef?,
	--- The greatest height that it will jump down from, m. Default: `1.5`.
	drop: number?,
	--- Bodies that are not in its way, such as doors that it can push.
	ignore: (SunderBody | { SunderBody })?,
	--- The longest path that is looked for, m. By default 50 more than three times the distance.
	range: number?,
	--- Whether to return a path to the nearest reachable place, if the goal cannot be reached. Default: `false`.
	partial: boolean?,
}

--- Options for a whole level. Any field of a body is a default for every node, except that `position` and `rotation` place the level itself.
export type SunderLevelOptions = {
	--- Metres for each unit of a model file. Default: `1`.
	scale: number?,
	--- The most convex cells of each node. By default, as many as it takes to fit.
	cells: number?,
	--- The side of a voxel of a .vox file, m. Default: `0.1`.
	cell: number?,
	--- The materials of the colours of a .vox file.
	palette: { SunderPaletteEntry }?,
	--- Fields for single nodes, by their names. They win over the file's.
	nodes: any,
	--- The position of its origin, m.
	position: SunderVectorLike?,
	--- Its rotation about its origin.
	rotation: SunderRotationLike?,
	--- The velocity of its centre of mass, m/s.
	velocity: SunderVectorLike?,
	--- Its angular velocity about the world's axes, rad/s.
	spin: SunderVectorLike?,
	--- Whether it never moves.
	static: boolean?,
	--- Whether it moves only at its `velocity` and `spin`. It feels no force, and carries what lies on it.
	kinematic: boolean?,
	--- Whether nothing can turn it.
	lockRotation: boolean?,
	--- The rate at which its velocity and its spin die away, 1/s.
	drag: number?,
	--- Words that queries can find it by. Its pieces have them too.
	tags: { string }?,
	--- The name of its collision layer; `default` if left out.
	layer: string?,
	--- The layers that it passes through.
	ignores: { string }?,
	--- The mass of the whole body, kg. By default it follows from the materials.
	mass: number?,
	--- Share of the closing speed that a bounce gives back, in place of the material's.
	restitution: number?,
	--- Coefficient of friction, in place of the material's.
	friction: number?,
	--- Whether hits do nothing to it.
	invulnerable: boolean?,
	--- How it cracks, and how a `shape` is pre-cut.
	fracture: SunderFractureDef?,
	--- With `parts`: whether they bond at link points (the default) or, like masonry, wherever faces touch.
	bonds: ("links" | "faces")?,
	--- Whether its bonds fail under load, at the limits of their materials.
	loadBearing: boolean?,
	--- With `parts`: whether plates clad the outside. True if it names a `style`.
	skin: boolean?,
	--- The id of the skin's style; `default` if there is one.
	style: string?,
	--- Any value, kept for scripts.
	userData: any,
	--- The id of a material; `wood` if nothing names one.
	material: string?,
	--- The id of the material that its bonds are made of, such as `mortar` or `weld`. It counts under `loadBearing`.
	bondMaterial: string?,
	--- A colour in place of the material's.
	color: SunderColorLike?,
	--- The ids of the effects that observe its damage; `{"cracks"}` if nothing lists any.
	damageEffects: { string }?,
	--- A file or a list of files in place of the material's `impactSound`; an empty list is silence.
	impactSound: (string | { string })?,
	--- A file or a list of files in place of the material's `breakSound`.
	breakSound: (string | { string })?,
	--- The total contact impulse that breaks it, N·s. Give at most one of `toughness`, `health`, `strength` and `model`.
	toughness: number?,
	--- Hit points, spent by weapons, rams and blasts.
	health: number?,
	--- The force that knocks it off in one piece, N. `"material"` derives it from the material.
	strength: (number | "material")?,
	--- `"energy"` for the energy ledger, or the id of a damage model written in Lua.
	model: string?,
	--- Acceleration of free fall, m/s².
	gravity: SunderVectorLike?,
	--- The impulse that is subtracted from each hit before it wears down `toughness`, N·s.
	damageThreshold: number?,
	--- Multiplies the impulse above the threshold.
	damageScale: number?,
	--- How many pieces it breaks into, or, with `shape`, a list of designed pieces.
	pieces: (number | { SunderPieceDef })?,
	--- Speed at which pieces leave the point of the break, m/s.
	burst: number?,
	--- How many generations can break. At 2, a body's pieces can break again, but their pieces cannot.
	maxGenerations: number?,
	--- After a collision or a round breaks one cell of a pre-cut body, this share of its remaining damage goes to the cells around it.
	crackSpread: number?,
	--- The number of cells that a strike cuts a body into, if the body is not pre-cut.
	strikeCells: number?,
	--- Seconds that a piece lives.
	debrisLifetime: number?,
	--- The share of its volume by which a body displaces water. It is under 1 for one that lets water in everywhere.
	buoyancy: number?,
	--- Whether the governor may act while the physics is over budget. It freezes slow pieces, breaks parts off in clumps, and turns tiny pieces into particles.
	governor: boolean?,
	--- While over budget, parts come off in clumps of about this many. Clumps grow with the overload.
	clumpParts: number?,
	--- While over budget, pieces smaller than this become particles, m. The size grows with the overload.
	dustSize: number?,
	--- While over budget, a piece that is slower than this and lies on something still is frozen as rubble, m/s. The speed grows with the overload.
	settleSpeed: number?,
	--- Impulse that one hit point stands for, N·s.
	impulsePerDamage: number?,
	--- Seconds over which a hit acts: force is impulse over this.
	contactTime: number?,
	--- Hit points of a ram for each tonne and m/s.
	ramLinear: number?,
	--- Hit points of a ram for each tonne and (m/s)².
	ramQuadratic: number?,
	--- Share of its greatest health at which a structure collapses.
	collapseThreshold: number?,
	--- The share of its parts that a collapsing structure loses in a tick, when none of them hangs by a single bond. It always loses at least one.
	collapseRate: number?,
	--- Speed at which severed islands leave the cut, m/s.
	severKick: number?,
	--- Least speed at which a destroyed part leaves, m/s.
	detachKickMin: number?,
	--- Greatest speed at which a destroyed part leaves, m/s.
	detachKickMax: number?,
	--- Least spin of a destroyed part, rad/s.
	detachSpinMin: number?,
	--- Greatest spin of a destroyed part, rad/s.
	detachSpinMax: number?,
	--- Share that each bond or joint after the first adds to a part's strength.
	attachmentBias: number?,
	--- Multiplies a strength taken from the material, which is tensile strength × cross-section.
	strengthScale: number?,
	--- Multiplies every limit of a `loadBearing` body. At `math.huge` it has stresses and never fails.
	bondStrength: number?,
	--- Pressure inside a closed `loadBearing` body, above that outside, Pa. It falls to 0 when the body is holed.
	pressure: number?,
	--- Seconds over which a `loadBearing` body feels a blow, or a change in what pushes on it.
	loadSmoothing: number?,
	--- A loose fragment of a `loadBearing` body with fewer parts than this bears no load.
	minBearingParts: number?,
	--- The damage that makes a cubic metre of crater, in hit points.
	markCost: number?,
	--- A piece of a solid that is smaller than this raises `spew` and makes no body, m³. For cells under 0.25 m, it shrinks with the cell's volume.
	minChunkVolume: number?,
	--- Smaller craters leave no mark, m.
	markMinRadius: number?,
	--- A hit joins a mark within this many of its own radii.
	markMergeReach: number?,
	--- A hit never joins a mark farther away than this, m.
	markMergeMax: number?,
	--- The most marks that a body keeps. Beyond that, the smallest merges into its neighbour.
	markBudget: number?,
	--- Joules that one hit point stands for in the energy model.
	joulesPerDamage: number?,
	--- The greatest share of a body's volume that one impact may remove. One part may always go.
	impactShare: number?,
	--- Depth of the skin that a graze heats on a part, m.
	skinDepth: number?,
	--- Speed of what an impact throws, as a share of the impact's.
	ejectaSpeed: number?,
	--- The energy that breaks a bond, as a share of the energy that tears the same area of the part.
	seamShare: number?,
	--- How a part that is lighter than its material is taken to be built, from 0 for a foam to 1 for a hollow box section.
	boxSection: number?,
	--- The most pieces that the energy model breaks a part into.
	maxFragments: number?,
	--- The closing speed at which a round does exactly its listed damage, m/s.
	referenceSpeed: number?,
	--- Least factor that speed puts on a kinetic round's damage.
	kineticMin: number?,
	--- Greatest factor that speed puts on a kinetic round's damage.
	kineticMax: number?,
	--- Least factor that speed puts on a piercing round's power.
	pierceMin: number?,
	--- Greatest factor that speed puts on a piercing round's power.
	pierceMax: number?,
	--- Share of a blast that passes a part which it destroys.
	blastTransmission: number?,
	--- The speed at which a blast throws the parts that it breaks off at its centre, m/s. It does not apply to `tnt`.
	blastThrow: number?,
	--- Hit points of a skin plate that fills its cell. Read when a body spawns.
	plateHealth: number?,
}

--- The bodies, joints and markers of a level, by the names of their nodes.
export type SunderLevel = {
	--- The nodes that are bodies.
	bodies: { [string]: SunderBody },
	--- The nodes that are joints.
	joints: { [string]: SunderJoint },
	--- Every node that is no body, such as an empty.
	markers: { [string]: SunderMarker },
}

--- A named place in a level.
export type SunderMarker = {
	--- In the world, m.
	position: vector,
	--- In the world.
	rotation: SunderRotation,
	--- The node's extras.
	userData: any,
}

--- A round to fire.
export type SunderRoundDef = {
	--- Where it starts.
	position: SunderVectorLike,
	--- In m/s.
	velocity: SunderVectorLike,
	--- How it travels through matter. Default: `"kinetic"`.
	kind: ("kinetic" | "pierce")?,
	--- In hit points.
	damage: number,
	--- Hit points of thickness that a piercing round can cross. By default the key `piercePower`.
	power: number?,
	--- Radius of the channel that a piercing round leaves in what it passes through and does not destroy, m.
	bore: number?,
	--- The body that fired it, which it passes through.
	source: SunderBody?,
	--- Its mass, kg. It pushes what stops it, and in the energy model it takes the place of `damage`. Default: `0`.
	mass: number?,
	--- Seconds until it is gone. Default: `5`.
	lifetime: number?,
	--- Of its tracer.
	color: SunderColorLike?,
}

--- A blast wave where it arrives.
export type SunderAirblast = {
	--- Peak overpressure in the open, Pa.
	incidentPressure: number,
	--- Peak overpressure on a wall that faces it, Pa.
	reflectedPressure: number,
	--- In the open, Pa·s.
	incidentImpulse: number,
	--- On a wall that faces it, Pa·s.
	reflectedImpulse: number,
	--- Seconds after the burst.
	arrival: number,
	--- Of the overpressure, s.
	duration: number,
	--- Of the front, m/s.
	speed: number,
}

--- An explosion. A `damage` or a `force` falls off linearly to nothing at `radius`, measured to the nearest point of each part's middle.
export type SunderBlastDef = {
	--- Its centre.
	position: SunderVectorLike,
	--- Its reach, m. With `tnt` it may be left out, and is then 40 m for each kg^⅓.
	radius: number?,
	--- Its damage at the centre, in hit points.
	damage: number?,
	--- Its force at the centre, N. Use it instead of `damage`.
	force: number?,
	--- Its charge, in kg of TNT. Use it instead of `damage`, for a blast wave that follows real measurements.
	tnt: number?,
	--- The body that it came from, for hooks.
	source: SunderBody?,
}

--- One step in a chain of causes: an event, or a script's call.
export type SunderCause = {
	--- The event's name, or `script`.
	event: string,
	--- The event's id.
	id: number?,
	--- When it happened.
	tick: number,
	--- What happened, in words. The wording may change.
	text: string,
	--- The function that the script called, or the property that it assigned.
	call: string?,
	--- The mod that holds the script.
	modId: string?,
	--- The script's path in that mod.
	file: string?,
	--- The line.
	line: number?,
}

--- A blow that breaks bonds, whatever their parts' durability.
export type SunderStrikeDef = {
	--- Its shape.
	kind: "projectile" | "slash" | "blade" | "blast" | "pull" | "plane",
	--- Where a projectile, a blast, a pull or a plane is.
	point: SunderVectorLike?,
	--- One end of a slash or of a blade's edge.
	from: SunderVectorLike?,
	--- The other end.
	to: SunderVectorLike?,
	--- How far a blade moves.
	sweep: SunderVectorLike?,
	--- The way a pull goes. For any other strike, the way that what comes off is thrown.
	direction: SunderVectorLike?,
	--- The normal of a plane.
	normal: SunderVectorLike?,
	--- How far from the point, line or surface it is felt, m. Default: `0.3`.
	radius: number?,
	--- The severity at which a bond parts. Default: `0.5`.
	threshold: number?,
	--- The speed at which pieces are thrown along `direction`, m/s. Default: `3`.
	speed: number?,
	--- The seed for the cells of a body that is not pre-cut.
	seed: number?,
}

--- How hard a strike would hit one bond.
export type SunderSeverity = {
	--- The bond.
	bond: SunderBond,
	--- From 0 to 1. The bond parts at the strike's `threshold`.
	severity: number,
}

--- A channel to bore. What was in it leaves as ejecta.
export type SunderBoreDef = {
	--- Where it starts.
	from: SunderVectorLike,
	--- Where it ends.
	to: SunderVectorLike,
	--- At its start, m.
	radius: number,
	--- The number of sides of its cross-section. Default: `8`.
	sides: number?,
	--- How unevenly the sides lie. Default: `0.2`.
	raggedness: number?,
	--- Share of `radius` by which it has widened at its end. Default: `0`.
	flare: number?,
	--- How many pieces the plug leaves in. Default: `3`.
	pieces: number?,
	--- The speed at which those pieces leave, m/s. Default: `6`.
	speed: number?,
	--- Seeds the sides and the pieces.
	seed: number?,
}

--- One cell of a solid.
export type SunderVoxel = {
	--- The id of what it is made of.
	material: string,
	--- The share of it that is matter, above 0 and up to 1. From 0.5 it is drawn and collides.
	fill: number,
	--- Kelvin above its surroundings.
	heat: number,
	--- Its centre, in the world.
	center: vector,
}

--- A box of water, whose top is its surface.
export type SunderWaterDef = {
	--- Its centre. Default: `{0, 0, 0}`.
	position: SunderVectorLike?,
	--- Its full size, m.
	size: SunderVectorLike,
	--- kg/m³. Default: `1000`.
	density: number?,
	--- Of its current, m/s. Default: `{0, 0, 0}`.
	velocity: SunderVectorLike?,
	--- Its colour, whose opacity is that of a metre of it. Default: `"#33667acc"`.
	color: SunderColorLike?,
	--- Whether it is left undrawn. Default: `false`.
	hidden: boolean?,
}

--- What a body would carry without some of its parts, before anything else broke.
export type SunderForecast = {
	--- The highest ratio of stress to strength. Above 1, something would fail.
	load: number,
	--- How that place would fail: `tension`, `crushing`, `shear` or `buckling`.
	mode: string?,
	--- The bonds that would be past their limit, the worst first.
	failing: { SunderBond },
	--- The parts that would be past their limit, inside or at a bond, the worst first.
	overloaded: { SunderPart },
	--- The parts that nothing would hold any more.
	loose: { SunderPart },
	--- Every bond that would be left.
	bonds: { SunderBondLoad },
}

--- What a bond would carry.
export type SunderBondLoad = {
	--- The bond.
	bond: SunderBond,
	--- Peak, Pa.
	tension: number,
	--- Peak, Pa.
	compression: number,
	--- Peak, Pa.
	shear: number,
	--- The share of its limit.
	load: number,
}

--- Changes to how a part looks. What is left out stays as it is.
export type SunderLookDef = {
	--- Which of the eight shared crack materials it wears; 0 is whole.
	cracks: number?,
	--- Takes the place of its material's colour.
	color: SunderColorLike?,
	--- How brightly it shines in its own colour; 0 is not at all.
	glow: number?,
	--- Whether it is left undrawn. Its props are still drawn.
	hidden: boolean?,
}

--- A shape or a model drawn on a part, with no mass and no collider. What is left out stays as it is.
export type SunderPropDef = {
	--- Its shape. A new prop needs this or a `mesh`.
	shape: SunderShape?,
	--- A glTF or OBJ model, in place of a shape.
	mesh: (string | SunderMesh)?,
	--- Its place in the part's frame.
	position: SunderVectorLike?,
	--- Its rotation in the part's frame.
	rotation: SunderRotationLike?,
	--- Stretches it along its own axes.
	scale: SunderVectorLike?,
	--- By default, the part's.
	color: SunderColorLike?,
	--- How brightly it shines in its own colour.
	glow: number?,
}

--- A burst of particles. They collide with nothing.
export type SunderParticlesDef = {
	--- Where they start; for an emitter, in the part's frame. Default: `{0, 0, 0}`.
	position: SunderVectorLike?,
	--- The way they fly; for an emitter, in the part's frame. Default: `{0, 1, 0}`.
	direction: SunderVectorLike?,
	--- How far from `direction` they may stray, rad. Default: `3.1415927`.
	spread: number?,
	--- The speed of the fastest particle, m/s. The slowest has half of it. Default: `3`.
	speed: number?,
	--- How much they differ; at 0 all have the full speed and lifetime. Default: `1`.
	variety: number?,
	--- Added to every particle. An emitter adds its part's too. Default: `{0, 0, 0}`.
	velocity: SunderVectorLike?,
	--- How many. Default: `8`.
	count: number?,
	--- How they are drawn. Default: `"spark"`.
	shape: ("spark" | "puff" | "shard")?,
	--- The size of a new particle, m. Default: `0.05`.
	size: number?,
	--- The size at the end of its life. The default is `size`.
	endSize: number?,
	--- The colour of a new particle. Default: `"#ffffff"`.
	color: SunderColorLike?,
	--- The colour at the end of its life. The default is `color`.
	endColor: SunderColorLike?,
	--- How brightly they shine in their own colour. Default: `0`.
	glow: number?,
	--- The lifetime of the longest-lived particle, s. Default: `1`.
	lifetime: number?,
	--- Share of its life in which a puff swells and fades in. Default: `0`.
	onset: number?,
	--- Share of the world's gravity that they feel; smoke rises with a negative one. Default: `1`.
	gravity: number?,
	--- How fast they lose their own speed, 1/s. Default: `0`.
	drag: number?,
	--- For an emitter, seconds between bursts. Default: `0.1`.
	interval: number?,
}

--- A source of light.
export type SunderLightDef = {
	--- How it shines. Default: `"point"`.
	type: ("point" | "spot" | "sun")?,
	--- Metres, in its part's frame. Default: `{0, 0, 0}`.
	position: SunderVectorLike?,
	--- The way that a spot or a sun shines, in its part's frame. Default: `{0, -1, 0}`.
	direction: SunderVectorLike?,
	--- Its colour. Default: `"#ffffff"`.
	color: SunderColorLike?,
	--- Candela, or lux for a sun. The daytime sun gives about 2,000 lux, and so do 2,000 candela at 1 m. Default: `10000`.
	intensity: number?,
	--- The distance beyond which it lights nothing, m. By default, where it would be too faint to see.
	range: number?,
	--- From a spot's direction to the edge of its cone, rad. Default: `0.7853982`.
	angle: number?,
	--- The angle at which a spot starts to fade, rad. By default three quarters of `angle`.
	innerAngle: number?,
	--- Whether it casts shadows. Default: `true`.
	shadows: boolean?,
}

--- A blot on a surface. It moves with the part that it is on, and ends with it.
export type SunderStainDef = {
	--- What it is on.
	target: SunderBody | SunderPart,
	--- Its centre.
	position: SunderVectorLike,
	--- The surface's outward normal. Default: `{0, 1, 0}`.
	normal: SunderVectorLike?,
	--- Half its width, m.
	radius: number,
	--- The direction in which it is stretched, along the surface. Default: `{1, 0, 0}`.
	direction: SunderVectorLike?,
	--- Its length along `direction` over its width. Default: `1`.
	stretch: number?,
	--- Its colour.
	color: SunderColorLike,
}

--- A sound to play once.
export type SunderSoundDef = {
	--- A .wav or .ogg file, or a list of which one is picked.
	file: string | { string },
	--- Where it comes from. With none it is heard alike everywhere.
	position: SunderVectorLike?,
	--- At 1 it is as loud as the file within 10 m. A greater one carries that many times as far. Default: `1`.
	volume: number?,
	--- Its speed: 2 is an octave higher, and half as long. Default: `1`.
	pitch: number?,
	--- Only this player gets it.
	player: SunderPlayer?,
}

--- A sound that repeats. While its file stays the same, it goes on through any other change.
export type SunderLoopDef = {
	--- A .wav or .ogg file.
	file: string,
	--- Where it comes from, in its part's frame. With no part and no position, it is heard alike everywhere.
	position: SunderVectorLike?,
	--- At 1 it is as loud as the file within 10 m. A greater one carries that many times as far. Default: `1`.
	volume: number?,
	--- Its speed: 2 is an octave higher. Default: `1`.
	pitch: number?,
	--- Only this player gets it.
	player: SunderPlayer?,
}

--- Music of any length. While its file stays the same, it goes on through any other change.
export type SunderMusicDef = {
	--- A .wav or .ogg file.
	file: string,
	--- At 1 it is as loud as the file. Default: `1`.
	volume: number?,
	--- Whether it starts again at its end. Default: `true`.
	repeats: boolean?,
	--- Only this player gets it.
	player: SunderPlayer?,
}

--- A sound that has begun.
export type SunderHeard = {
	--- Its file, as `mod:path`.
	file: string,
	--- Where it comes from.
	position: vector?,
	--- 1 is as loud as the file, nearby.
	volume: number,
	--- 1 is the file's own speed.
	pitch: number,
	--- The one player who hears it.
	player: SunderPlayer?,
}

--- Where the camera is and what it looks at.
export type SunderCameraRig = {
	--- How it moves. By default `orbit`, or with `follow`, `chase`.
	mode: ("orbit" | "chase" | "fixed" | "firstPerson" | "thirdPerson")?,
	--- Where it is. In the third person, the point that it turns about, and that offset turns with the look. Default: `{0, 0, 0}`.
	position: SunderVectorLike?,
	--- What it looks at, unless it follows the look. Default: `{0, 0, 0}`.
	target: SunderVectorLike?,
	--- A body in whose frame `position` and `target` are.
	follow: SunderBody?,
	--- In the third person, how far behind `position` it is, m. Default: `3`.
	distance: number?,
	--- The vertical field of view, rad. By default 0.8, or 1.15 where it follows the look.
	fov: number?,
	--- If `follow` is the player's own character: how their keys move it now.
	walk: SunderWalkDef?,
	--- Only this player gets it.
	player: SunderPlayer?,
}

--- How a player's keys move their character. A guest's window shows the walk from this before the host has answered.
export type SunderWalkDef = {
	--- The axis that walks along the look, as `mod:name`.
	forward: string,
	--- The axis that walks to the right of it.
	right: string,
	--- The speed with the stick or the key fully pressed, m/s.
	speed: number,
}

--- How a line of HUD text is shown.
export type SunderHudStyle = {
	--- Where on the screen. Default: `"topLeft"`.
	anchor: ("topLeft" | "top" | "topRight" | "left" | "right" | "center" | "bottomLeft" | "bottom" | "bottomRight")?,
	--- Shows it over this point of the world instead.
	at: SunderVectorLike?,
	--- Its colour. Default: `"#ffffff"`.
	color: SunderColorLike?,
	--- Its height, in pixels. Default: `20`.
	size: number?,
	--- Only this player gets it.
	player: SunderPlayer?,
}

--- A widget, and where on the screen it is.
export type SunderPanelDef = {
	--- Where on the screen. Panels in one place stack. Default: `"topLeft"`.
	anchor: ("topLeft" | "top" | "topRight" | "left" | "right" | "center" | "bottomLeft" | "bottom" | "bottomRight")?,
	--- Shows it over this point of the world instead.
	at: SunderVectorLike?,
	--- Only this player gets it.
	player: SunderPlayer?,
	--- What it says. It wraps at its `width`.
	text: (string | number)?,
	--- A PNG or JPEG file. With one of `width` and `height`, it keeps its proportions.
	image: string?,
	--- How full a bar is, from 0 to 1.
	bar: number?,
	--- Widgets inside it, with these same fields. Default: `{}`.
	children: { { [string]: any } }?,
	--- How its children are lined up. Default: `"column"`.
	direction: ("column" | "row")?,
	--- How its children are aligned across that direction. Default: `"start"`.
	align: ("start" | "center" | "end")?,
	--- Between its children, in pixels. Default: `6`.
	gap: number?,
	--- Around its contents, in pixels. By default 10 if it has a `background`.
	padding: number?,
	--- Of its contents, in pixels. By default what they need.
	width: number?,
	--- Of its contents, in pixels. By default what they need.
	height: number?,
	--- The height of its text, in pixels. Default: `18`.
	size: number?,
	--- The colour of its text or its bar, or a tint for its image. Default: `"#ffffff"`.
	color: SunderColorLike?,
	--- A colour behind it.
	background: SunderColorLike?,
}

--- Buttons, sliders and fields, whose use raises `choose`. While one is shown, the mouse is not captured.
export type SunderMenuDef = {
	--- What it offers.
	items: { SunderMenuItem },
	--- Where on the screen. Default: `"topLeft"`.
	anchor: ("topLeft" | "top" | "topRight" | "left" | "right" | "center" | "bottomLeft" | "bottom" | "bottomRight")?,
	--- How its items are lined up. By default in a row at the top, the centre and the bottom, and elsewhere in a column.
	direction: ("column" | "row")?,
	--- A heading.
	title: string?,
	--- The id of the item that is shown as chosen.
	selected: string?,
	--- Only this player gets it.
	player: SunderPlayer?,
}

--- One button, slider or field of a menu.
export type SunderMenuItem = {
	--- What `choose` calls it.
	id: string,
	--- What the player reads; by default the id.
	label: string?,
	--- Faint text beside the label, such as a key.
	note: string?,
	--- Shown while the pointer rests on it.
	description: string?,
	--- Makes it a slider.
	slider: SunderSliderDef?,
	--- Makes it a field to type in, which holds this text.
	text: string?,
	--- Whether it is greyed out. Default: `false`.
	disabled: boolean?,
}

--- A number that the player chooses.
export type SunderSliderDef = {
	--- Where it stands. By default at `min`.
	value: number?,
	--- Its left end. Default: `0`.
	min: number?,
	--- Its right end. Default: `1`.
	max: number?,
	--- It stops only at multiples of this from `min`.
	step: number?,
}

--- A line through points of the world.
export type SunderLineDef = {
	--- At least two.
	points: { SunderVectorLike },
	--- A part in whose frame the points are. The line ends with it.
	part: SunderPart?,
	--- In metres. It is never drawn thinner than a pixel. Default: `0.02`.
	width: number?,
	--- Its colour. Default: `"#ffffff"`.
	color: SunderColorLike?,
	--- How much brighter than white it is. Default: `0`.
	glow: number?,
	--- Only this player gets it.
	player: SunderPlayer?,
}

--- An image in the world that faces the camera.
export type SunderSpriteDef = {
	--- A PNG or JPEG file. With none, it is a soft disc.
	image: string?,
	--- Its centre. Default: `{0, 0, 0}`.
	position: SunderVectorLike?,
	--- A part in whose frame `position` is. The sprite ends with it.
	part: SunderPart?,
	--- Its height, m. Default: `0.5`.
	size: number?,
	--- A tint for its image. Default: `"#ffffff"`.
	color: SunderColorLike?,
	--- How much brighter than white it is. Default: `0`.
	glow: number?,
	--- Only this player gets it.
	player: SunderPlayer?,
}

--- What a player holds in the first person, in the camera's frame: -Z is ahead. What is left out stays as it is.
export type SunderViewModelDef = {
	--- What it is made of. A new view model needs them.
	props: { SunderPropDef }?,
	--- Where it is.
	position: SunderVectorLike?,
	--- How it is turned.
	rotation: SunderRotationLike?,
	--- Only this player gets it.
	player: SunderPlayer?,
}

--- What moves an axis, from -1 to 1.
export type SunderAxisDef = {
	--- Keys that give -1.
	negative: (string | { string })?,
	--- Keys that give 1.
	positive: (string | { string })?,
	--- A device's axis, which is added to theirs.
	analog: ("leftX" | "leftY" | "rightX" | "rightY" | "leftTrigger" | "rightTrigger" | "wheel")?,
}

--- A model among a mod's files.
export type SunderModelFile = {
	--- The id of the mod.
	owner: string,
	--- From that mod's root.
	path: string,
}

--- What a player does, in this order.
export type SunderTestInput = {
	--- Who does it. By default the first player.
	player: SunderPlayer?,
	--- Where they look from now on.
	look: SunderRotationLike?,
	--- With `toward`, the start of the pointer's ray.
	from: SunderVectorLike?,
	--- A point that the ray goes through.
	toward: SunderVectorLike?,
	--- With `value`, an axis of a device.
	axis: ("leftX" | "leftY" | "rightX" | "rightY" | "leftTrigger" | "rightTrigger" | "wheel")?,
	--- Keys or buttons that go down.
	down: (string | { string })?,
	--- Those that go up.
	up: (string | { string })?,
	--- Whether to click along the ray. Default: `false`.
	click: boolean?,
	--- With `item`, a menu to use, as `mod:id`.
	menu: string?,
	--- The id of the item.
	item: string?,
	--- What the `axis` or the slider `item` is moved to.
	value: number?,
	--- What is typed into the field `item`.
	text: string?,
}

--- A box in a body's own frame.
export type SunderBounds = {
	--- The corner with the lowest coordinates.
	min: vector,
	--- The corner with the highest coordinates.
	max: vector,
}

--- Where hits have landed on a body.
export type SunderMark = {
	--- In the body's frame.
	at: vector,
	--- Of the crater, m.
	radius: number,
}

--- Where another body touches one.
export type SunderContact = {
	--- The other body.
	body: SunderBody,
	--- The part of it that touches.
	part: SunderPart,
	--- The middle of the patch.
	point: vector,
	--- Out of the other body.
	normal: vector,
	--- How hard the two press on each other, N.
	force: number,
}

--- What scripts have changed of a part's appearance.
export type SunderLook = {
	--- The crack material that it wears; 0 is whole.
	cracks: number,
	--- In place of its material's.
	color: SunderColor?,
	--- In place of its material's.
	glow: number?,
	--- Whether it is left undrawn.
	hidden: boolean,
}

--- Bursts of particles from a part.
export type SunderEmitter = {
	--- Seconds between bursts.
	interval: number,
	--- Particles in a burst.
	count: number,
	--- Of a particle at birth, m.
	size: number,
}

--- What a part is made of: how heavy, how strong, and how it looks.
export type SunderMaterial = {
	--- Its name. The last definition of a kind and id wins.
	id: string,
	--- The id of a definition of the same kind, whose fields it starts from.
	extends: string?,
	--- What it is, in a sentence.
	description: string?,
	--- kg/m³.
	density: number,
	--- Young's modulus, Pa.
	modulus: number?,
	--- Stress at which it starts to flow, Pa.
	yieldStrength: number?,
	--- Strength in tension, Pa.
	tensile: number?,
	--- Strength in compression, Pa.
	compressive: number?,
	--- Strength in shear, Pa.
	shear: number?,
	--- Strain at failure, as a fraction.
	elongation: number?,
	--- Resistance to a crack's growth, Pa·√m.
	fractureToughness: number?,
	--- J/(kg·K).
	specificHeat: number?,
	--- K.
	meltingPoint: number?,
	--- Thermal conductivity, W/(m·K). Default: `1`.
	conductivity: number?,
	--- The temperature of its surface at which it catches fire, K. With none it never burns.
	ignition: number?,
	--- How fast fire eats into each open face, m/s. By default softwood's 0.65 mm a minute. Default: `1.0833333e-5`.
	charRate: number?,
	--- Pairs of a temperature in K and the share of its strength that it has there, with straight lines between. Default: `{}`.
	hotStrength: { { number } }?,
	--- Work to dig it out, J/m³.
	excavationEnergy: number?,
	--- Where its figures come from, and which of them are estimates.
	source: string?,
	--- Coefficient of friction. Default: `0.6`.
	friction: number?,
	--- Coefficient of rolling resistance: the force that slows a ball or a wheel, as a share of its load. Default: `0.001`.
	rollingFriction: number?,
	--- Share of the closing speed that a bounce gives back. Default: `0.1`.
	restitution: number?,
	--- Colour of the outside. An opacity under 1 makes it translucent. Default: `"#9e9e9e"`.
	color: SunderColorLike?,
	--- Colour of cut faces. Left out, it is a lighter `color`. Default: `"#bbbbbb"`.
	innerColor: SunderColorLike?,
	--- 0 for paint or stone, 1 for bare metal. Default: `0`.
	metallic: number?,
	--- 0 for a mirror, 1 for chalk. Default: `0.8`.
	roughness: number?,
	--- Light that it gives off, as a multiple of `color`. Default: `0`.
	glow: number?,
	--- A PNG or JPEG file that is laid over the outside. With a `color`, it is tinted so that its average is that.
	texture: (string | boolean)?,
	--- The normals of the outside, with green up the image.
	normalMap: (string | boolean)?,
	--- The texture of cut faces, which `innerColor` tints.
	innerTexture: (string | boolean)?,
	--- The width that one copy of its textures covers, m. Default: `1`.
	textureSize: number?,
	--- What it sounds like when struck: a .wav or .ogg file, or a list of which one is picked each time.
	impactSound: (string | { string })?,
	--- What it sounds like when it breaks.
	breakSound: (string | { string })?,
	--- How it cracks, unless a body says otherwise.
	fracture: SunderFractureStyle?,
	--- Any value, kept for scripts.
	userData: any,
}

--- How something cracks, and how its cut faces look.
export type SunderFractureStyle = {
	--- The family of cracks; `"uniform"` if nothing names one.
	pattern: ("uniform" | "radial" | "splinters" | "slices")?,
	--- The grain of splinters, or the normal of slices, in the part's frame; its longest axis if left out.
	axis: SunderVectorLike?,
	--- From even sizes at 0 to very uneven ones at 1; 0.25 if left out.
	spread: number?,
	--- Cracks prefer the planes across this axis, as in slate.
	weakAxis: SunderVectorLike?,
	--- How strongly they prefer them, from 0 to 1; 0.5 if left out.
	weakness: number?,
	--- At 0 sizes ignore the impact, and at 1 pieces are much smaller near it; 0.5 if left out.
	focus: number?,
	--- How uneven cut faces are drawn, from 0 to 1; 0 if left out.
	roughness: number?,
	--- How worn the edges of pieces are drawn, from 0 to 1; 0 if left out.
	rounding: number?,
}

--- A part that bodies place by its id.
export type SunderSection = {
	--- Its name. The last definition of a kind and id wins.
	id: string,
	--- The id of a definition of the same kind, whose fields it starts from.
	extends: string?,
	--- What it is, in a sentence.
	description: string?,
	--- Its collider, which also gives its volume. A section's is a 1 m cube if left out.
	shape: SunderShape?,
	--- Its mass, kg. By default it is the material's density times the volume.
	mass: number?,
	--- The height from which it can fall on hard ground with no wear, m. Faster and heavier blows hurt it as before.
	dropHeight: number?,
	--- Coefficient of friction, in place of its body's and its material's.
	friction: number?,
	--- Share of the closing speed that a bounce gives back, in place of its body's and its material's.
	restitution: number?,
	--- The points at which it bonds to its neighbours. By default there is one in the middle of each side. `"cells"` puts one on each outer face of each 1 m cell of a box.
	links: ({ SunderLinkDef } | "cells")?,
	--- Faces, such as a muzzle's or a nozzle's, in front of which no part may stand.
	exits: { "+x" | "-x" | "+y" | "-y" | "+z" | "-z" }?,
	--- A glTF or OBJ model to draw in place of the shape.
	mesh: (string | SunderMesh)?,
	--- When the body splits, the side with the highest total priority keeps the name. The default is 0.
	priority: number?,
	--- The id of the behavior that it runs.
	behavior: string?,
	--- The behavior's parameters. A placement's merge over its section's.
	params: any,
	--- Any value, kept for scripts. A placement's merges over its section's.
	userData: any,
	--- The id of a material; `wood` if nothing names one.
	material: string?,
	--- The id of the material that its bonds are made of, such as `mortar` or `weld`. It counts under `loadBearing`.
	bondMaterial: string?,
	--- A colour in place of the material's.
	color: SunderColorLike?,
	--- The ids of the effects that observe its damage; `{"cracks"}` if nothing lists any.
	damageEffects: { string }?,
	--- A file or a list of files in place of the material's `impactSound`; an empty list is silence.
	impactSound: (string | { string })?,
	--- A file or a list of files in place of the material's `breakSound`.
	breakSound: (string | { string })?,
	--- The total contact impulse that breaks it, N·s. Give at most one of `toughness`, `health`, `strength` and `model`.
	toughness: number?,
	--- Hit points, spent by weapons, rams and blasts.
	health: number?,
	--- The force that knocks it off in one piece, N. `"material"` derives it from the material.
	strength: (number | "material")?,
	--- `"energy"` for the energy ledger, or the id of a damage model written in Lua.
	model: string?,
}

--- A body that is spawned by its id.
export type SunderBlueprint = {
	--- Its name. The last definition of a kind and id wins.
	id: string,
	--- The id of a definition of the same kind, whose fields it starts from.
	extends: string?,
	--- What it is, in a sentence.
	description: string?,
	--- The name that `find` knows it by.
	name: string?,
	--- The shape of a body of one piece: a convex form, or a model.
	shape: SunderBodyShape?,
	--- The parts of a structure. The body's material, colour, durability and effects are their defaults.
	parts: { SunderPartDef }?,
	--- Matter made of voxels, which can be carved.
	solid: SunderSolidDef?,
	--- Makes it a capsule that stays upright and walks.
	character: SunderCharacterDef?,
	--- The position of its origin, m.
	position: SunderVectorLike?,
	--- Its rotation about its origin.
	rotation: SunderRotationLike?,
	--- The velocity of its centre of mass, m/s.
	velocity: SunderVectorLike?,
	--- Its angular velocity about the world's axes, rad/s.
	spin: SunderVectorLike?,
	--- Whether it never moves.
	static: boolean?,
	--- Whether it moves only at its `velocity` and `spin`. It feels no force, and carries what lies on it.
	kinematic: boolean?,
	--- Whether nothing can turn it.
	lockRotation: boolean?,
	--- The rate at which its velocity and its spin die away, 1/s.
	drag: number?,
	--- Words that queries can find it by. Its pieces have them too.
	tags: { string }?,
	--- The name of its collision layer; `default` if left out.
	layer: string?,
	--- The layers that it passes through.
	ignores: { string }?,
	--- The mass of the whole body, kg. By default it follows from the materials.
	mass: number?,
	--- Share of the closing speed that a bounce gives back, in place of the material's.
	restitution: number?,
	--- Coefficient of friction, in place of the material's.
	friction: number?,
	--- Whether hits do nothing to it.
	invulnerable: boolean?,
	--- With a convex `shape`: a glTF or OBJ model to draw in its place.
	mesh: (string | SunderMesh)?,
	--- How it cracks, and how a `shape` is pre-cut.
	fracture: SunderFractureDef?,
	--- With `parts`: whether they bond at link points (the default) or, like masonry, wherever faces touch.
	bonds: ("links" | "faces")?,
	--- With `parts`, joints that replace some of their bonds. Parts that are then held only by joints become separate bodies.
	joints: { SunderPartJointDef }?,
	--- Whether its bonds fail under load, at the limits of their materials.
	loadBearing: boolean?,
	--- With `parts`: whether plates clad the outside. True if it names a `style`.
	skin: boolean?,
	--- The id of the skin's style; `default` if there is one.
	style: string?,
	--- Any value, kept for scripts.
	userData: any,
	--- The id of a material; `wood` if nothing names one.
	material: string?,
	--- The id of the material that its bonds are made of, such as `mortar` or `weld`. It counts under `loadBearing`.
	bondMaterial: string?,
	--- A colour in place of the material's.
	color: SunderColorLike?,
	--- The ids of the effects that observe its damage; `{"cracks"}` if nothing lists any.
	damageEffects: { string }?,
	--- A file or a list of files in place of the material's `impactSound`; an empty list is silence.
	impactSound: (string | { string })?,
	--- A file or a list of files in place of the material's `breakSound`.
	breakSound: (string | { string })?,
	--- The total contact impulse that breaks it, N·s. Give at most one of `toughness`, `health`, `strength` and `model`.
	toughness: number?,
	--- Hit points, spent by weapons, rams and blasts.
	health: number?,
	--- The force that knocks it off in one piece, N. `"material"` derives it from the material.
	strength: (number | "material")?,
	--- `"energy"` for the energy ledger, or the id of a damage model written in Lua.
	model: string?,
	--- Acceleration of free fall, m/s².
	gravity: SunderVectorLike?,
	--- The impulse that is subtracted from each hit before it wears down `toughness`, N·s.
	damageThreshold: number?,
	--- Multiplies the impulse above the threshold.
	damageScale: number?,
	--- How many pieces it breaks into, or, with `shape`, a list of designed pieces.
	pieces: (number | { SunderPieceDef })?,
	--- Speed at which pieces leave the point of the break, m/s.
	burst: number?,
	--- How many generations can break. At 2, a body's pieces can break again, but their pieces cannot.
	maxGenerations: number?,
	--- After a collision or a round breaks one cell of a pre-cut body, this share of its remaining damage goes to the cells around it.
	crackSpread: number?,
	--- The number of cells that a strike cuts a body into, if the body is not pre-cut.
	strikeCells: number?,
	--- Seconds that a piece lives.
	debrisLifetime: number?,
	--- The share of its volume by which a body displaces water. It is under 1 for one that lets water in everywhere.
	buoyancy: number?,
	--- Whether the governor may act while the physics is over budget. It freezes slow pieces, breaks parts off in clumps, and turns tiny pieces into particles.
	governor: boolean?,
	--- While over budget, parts come off in clumps of about this many. Clumps grow with the overload.
	clumpParts: number?,
	--- While over budget, pieces smaller than this become particles, m. The size grows with the overload.
	dustSize: number?,
	--- While over budget, a piece that is slower than this and lies on something still is frozen as rubble, m/s. The speed grows with the overload.
	settleSpeed: number?,
	--- Impulse that one hit point stands for, N·s.
	impulsePerDamage: number?,
	--- Seconds over which a hit acts: force is impulse over this.
	contactTime: number?,
	--- Hit points of a ram for each tonne and m/s.
	ramLinear: number?,
	--- Hit points of a ram for each tonne and (m/s)².
	ramQuadratic: number?,
	--- Share of its greatest health at which a structure collapses.
	collapseThreshold: number?,
	--- The share of its parts that a collapsing structure loses in a tick, when none of them hangs by a single bond. It always loses at least one.
	collapseRate: number?,
	--- Speed at which severed islands leave the cut, m/s.
	severKick: number?,
	--- Least speed at which a destroyed part leaves, m/s.
	detachKickMin: number?,
	--- Greatest speed at which a destroyed part leaves, m/s.
	detachKickMax: number?,
	--- Least spin of a destroyed part, rad/s.
	detachSpinMin: number?,
	--- Greatest spin of a destroyed part, rad/s.
	detachSpinMax: number?,
	--- Share that each bond or joint after the first adds to a part's strength.
	attachmentBias: number?,
	--- Multiplies a strength taken from the material, which is tensile strength × cross-section.
	strengthScale: number?,
	--- Multiplies every limit of a `loadBearing` body. At `math.huge` it has stresses and never fails.
	bondStrength: number?,
	--- Pressure inside a closed `loadBearing` body, above that outside, Pa. It falls to 0 when the body is holed.
	pressure: number?,
	--- Seconds over which a `loadBearing` body feels a blow, or a change in what pushes on it.
	loadSmoothing: number?,
	--- A loose fragment of a `loadBearing` body with fewer parts than this bears no load.
	minBearingParts: number?,
	--- The damage that makes a cubic metre of crater, in hit points.
	markCost: number?,
	--- A piece of a solid that is smaller than this raises `spew` and makes no body, m³. For cells under 0.25 m, it shrinks with the cell's volume.
	minChunkVolume: number?,
	--- Smaller craters leave no mark, m.
	markMinRadius: number?,
	--- A hit joins a mark within this many of its own radii.
	markMergeReach: number?,
	--- A hit never joins a mark farther away than this, m.
	markMergeMax: number?,
	--- The most marks that a body keeps. Beyond that, the smallest merges into its neighbour.
	markBudget: number?,
	--- Joules that one hit point stands for in the energy model.
	joulesPerDamage: number?,
	--- The greatest share of a body's volume that one impact may remove. One part may always go.
	impactShare: number?,
	--- Depth of the skin that a graze heats on a part, m.
	skinDepth: number?,
	--- Speed of what an impact throws, as a share of the impact's.
	ejectaSpeed: number?,
	--- The energy that breaks a bond, as a share of the energy that tears the same area of the part.
	seamShare: number?,
	--- How a part that is lighter than its material is taken to be built, from 0 for a foam to 1 for a hollow box section.
	boxSection: number?,
	--- The most pieces that the energy model breaks a part into.
	maxFragments: number?,
	--- The closing speed at which a round does exactly its listed damage, m/s.
	referenceSpeed: number?,
	--- Least factor that speed puts on a kinetic round's damage.
	kineticMin: number?,
	--- Greatest factor that speed puts on a kinetic round's damage.
	kineticMax: number?,
	--- Least factor that speed puts on a piercing round's power.
	pierceMin: number?,
	--- Greatest factor that speed puts on a piercing round's power.
	pierceMax: number?,
	--- Share of a blast that passes a part which it destroys.
	blastTransmission: number?,
	--- The speed at which a blast throws the parts that it breaks off at its centre, m/s. It does not apply to `tnt`.
	blastThrow: number?,
	--- Hit points of a skin plate that fills its cell. Read when a body spawns.
	plateHealth: number?,
}

--- Something to play: bodies, tuning and a script.
export type SunderScenario = {
	--- Its name. The last definition of a kind and id wins.
	id: string,
	--- The id of a definition of the same kind, whose fields it starts from.
	extends: string?,
	--- What it is, in a sentence.
	description: string?,
	--- The name that the player sees.
	title: string?,
	--- The script that runs at its start, after every mod's `main.lua`.
	script: string?,
	--- How long a headless run lasts, at 60 ticks a second.
	ticks: number?,
	--- A file whose nodes are spawned at its start, as by `spawnLevel`.
	level: (string | SunderLevelFile)?,
	--- Bodies that are spawned at its start. Default: `{}`.
	bodies: { SunderBodyDef }?,
	--- Tuning keys for the level.
	set: { [string]: any }?,
	--- Where the camera starts.
	camera: SunderCameraDef?,
	--- Whether the window starts with the stress heat map on. Default: `false`.
	heatMap: boolean?,
	--- Whether the launcher leaves it out, as it should a level that only `startScenario` leads to. Default: `false`.
	hidden: boolean?,
}

--- A file of a level, and what holds for all of it.
export type SunderLevelFile = {
	--- A .glb, .gltf, .obj or .vox file.
	path: string,
	--- Metres for each unit of a model file. Default: `1`.
	scale: number?,
	--- The most convex cells of each node. By default, as many as it takes to fit.
	cells: number?,
	--- The side of a voxel of a .vox file, m. Default: `0.1`.
	cell: number?,
	--- The materials of the colours of a .vox file.
	palette: { SunderPaletteEntry }?,
	--- Fields for single nodes, by their names. They win over the file's.
	nodes: any,
	--- The position of its origin, m.
	position: SunderVectorLike?,
	--- Its rotation about its origin.
	rotation: SunderRotationLike?,
	--- The velocity of its centre of mass, m/s.
	velocity: SunderVectorLike?,
	--- Its angular velocity about the world's axes, rad/s.
	spin: SunderVectorLike?,
	--- Whether it never moves.
	static: boolean?,
	--- Whether it moves only at its `velocity` and `spin`. It feels no force, and carries what lies on it.
	kinematic: boolean?,
	--- Whether nothing can turn it.
	lockRotation: boolean?,
	--- The rate at which its velocity and its spin die away, 1/s.
	drag: number?,
	--- Words that queries can find it by. Its pieces have them too.
	tags: { string }?,
	--- The name of its collision layer; `default` if left out.
	layer: string?,
	--- The layers that it passes through.
	ignores: { string }?,
	--- The mass of the whole body, kg. By default it follows from the materials.
	mass: number?,
	--- Share of the closing speed that a bounce gives back, in place of the material's.
	restitution: number?,
	--- Coefficient of friction, in place of the material's.
	friction: number?,
	--- Whether hits do nothing to it.
	invulnerable: boolean?,
	--- How it cracks, and how a `shape` is pre-cut.
	fracture: SunderFractureDef?,
	--- With `parts`: whether they bond at link points (the default) or, like masonry, wherever faces touch.
	bonds: ("links" | "faces")?,
	--- Whether its bonds fail under load, at the limits of their materials.
	loadBearing: boolean?,
	--- With `parts`: whether plates clad the outside. True if it names a `style`.
	skin: boolean?,
	--- The id of the skin's style; `default` if there is one.
	style: string?,
	--- Any value, kept for scripts.
	userData: any,
	--- The id of a material; `wood` if nothing names one.
	material: string?,
	--- The id of the material that its bonds are made of, such as `mortar` or `weld`. It counts under `loadBearing`.
	bondMaterial: string?,
	--- A colour in place of the material's.
	color: SunderColorLike?,
	--- The ids of the effects that observe its damage; `{"cracks"}` if nothing lists any.
	damageEffects: { string }?,
	--- A file or a list of files in place of the material's `impactSound`; an empty list is silence.
	impactSound: (string | { string })?,
	--- A file or a list of files in place of the material's `breakSound`.
	breakSound: (string | { string })?,
	--- The total contact impulse that breaks it, N·s. Give at most one of `toughness`, `health`, `strength` and `model`.
	toughness: number?,
	--- Hit points, spent by weapons, rams and blasts.
	health: number?,
	--- The force that knocks it off in one piece, N. `"material"` derives it from the material.
	strength: (number | "material")?,
	--- `"energy"` for the energy ledger, or the id of a damage model written in Lua.
	model: string?,
	--- Acceleration of free fall, m/s².
	gravity: SunderVectorLike?,
	--- The impulse that is subtracted from each hit before it wears down `toughness`, N·s.
	damageThreshold: number?,
	--- Multiplies the impulse above the threshold.
	damageScale: number?,
	--- How many pieces it breaks into, or, with `shape`, a list of designed pieces.
	pieces: (number | { SunderPieceDef })?,
	--- Speed at which pieces leave the point of the break, m/s.
	burst: number?,
	--- How many generations can break. At 2, a body's pieces can break again, but their pieces cannot.
	maxGenerations: number?,
	--- After a collision or a round breaks one cell of a pre-cut body, this share of its remaining damage goes to the cells around it.
	crackSpread: number?,
	--- The number of cells that a strike cuts a body into, if the body is not pre-cut.
	strikeCells: number?,
	--- Seconds that a piece lives.
	debrisLifetime: number?,
	--- The share of its volume by which a body displaces water. It is under 1 for one that lets water in everywhere.
	buoyancy: number?,
	--- Whether the governor may act while the physics is over budget. It freezes slow pieces, breaks parts off in clumps, and turns tiny pieces into particles.
	governor: boolean?,
	--- While over budget, parts come off in clumps of about this many. Clumps grow with the overload.
	clumpParts: number?,
	--- While over budget, pieces smaller than this become particles, m. The size grows with the overload.
	dustSize: number?,
	--- While over budget, a piece that is slower than this and lies on something still is frozen as rubble, m/s. The speed grows with the overload.
	settleSpeed: number?,
	--- Impulse that one hit point stands for, N·s.
	impulsePerDamage: number?,
	--- Seconds over which a hit acts: force is impulse over this.
	contactTime: number?,
	--- Hit points of a ram for each tonne and m/s.
	ramLinear: number?,
	--- Hit points of a ram for each tonne and (m/s)².
	ramQuadratic: number?,
	--- Share of its greatest health at which a structure collapses.
	collapseThreshold: number?,
	--- The share of its parts that a collapsing structure loses in a tick, when none of them hangs by a single bond. It always loses at least one.
	collapseRate: number?,
	--- Speed at which severed islands leave the cut, m/s.
	severKick: number?,
	--- Least speed at which a destroyed part leaves, m/s.
	detachKickMin: number?,
	--- Greatest speed at which a destroyed part leaves, m/s.
	detachKickMax: number?,
	--- Least spin of a destroyed part, rad/s.
	detachSpinMin: number?,
	--- Greatest spin of a destroyed part, rad/s.
	detachSpinMax: number?,
	--- Share that each bond or joint after the first adds to a part's strength.
	attachmentBias: number?,
	--- Multiplies a strength taken from the material, which is tensile strength × cross-section.
	strengthScale: number?,
	--- Multiplies every limit of a `loadBearing` body. At `math.huge` it has stresses and never fails.
	bondStrength: number?,
	--- Pressure inside a closed `loadBearing` body, above that outside, Pa. It falls to 0 when the body is holed.
	pressure: number?,
	--- Seconds over which a `loadBearing` body feels a blow, or a change in what pushes on it.
	loadSmoothing: number?,
	--- A loose fragment of a `loadBearing` body with fewer parts than this bears no load.
	minBearingParts: number?,
	--- The damage that makes a cubic metre of crater, in hit points.
	markCost: number?,
	--- A piece of a solid that is smaller than this raises `spew` and makes no body, m³. For cells under 0.25 m, it shrinks with the cell's volume.
	minChunkVolume: number?,
	--- Smaller craters leave no mark, m.
	markMinRadius: number?,
	--- A hit joins a mark within this many of its own radii.
	markMergeReach: number?,
	--- A hit never joins a mark farther away than this, m.
	markMergeMax: number?,
	--- The most marks that a body keeps. Beyond that, the smallest merges into its neighbour.
	markBudget: number?,
	--- Joules that one hit point stands for in the energy model.
	joulesPerDamage: number?,
	--- The greatest share of a body's volume that one impact may remove. One part may always go.
	impactShare: number?,
	--- Depth of the skin that a graze heats on a part, m.
	skinDepth: number?,
	--- Speed of what an impact throws, as a share of the impact's.
	ejectaSpeed: number?,
	--- The energy that breaks a bond, as a share of the energy that tears the same area of the part.
	seamShare: number?,
	--- How a part that is lighter than its material is taken to be built, from 0 for a foam to 1 for a hollow box section.
	boxSection: number?,
	--- The most pieces that the energy model breaks a part into.
	maxFragments: number?,
	--- The closing speed at which a round does exactly its listed damage, m/s.
	referenceSpeed: number?,
	--- Least factor that speed puts on a kinetic round's damage.
	kineticMin: number?,
	--- Greatest factor that speed puts on a kinetic round's damage.
	kineticMax: number?,
	--- Least factor that speed puts on a piercing round's power.
	pierceMin: number?,
	--- Greatest factor that speed puts on a piercing round's power.
	pierceMax: number?,
	--- Share of a blast that passes a part which it destroys.
	blastTransmission: number?,
	--- The speed at which a blast throws the parts that it breaks off at its centre, m/s. It does not apply to `tnt`.
	blastThrow: number?,
	--- Hit points of a skin plate that fills its cell. Read when a body spawns.
	plateHealth: number?,
}

--- Where the camera starts.
export type SunderCameraDef = {
	--- Where it is, in metres.
	position: SunderVectorLike,
	--- The point that it looks at. Default: `{0, 0, 0}`.
	target: SunderVectorLike?,
}

--- An observer of damage to the parts that list it in `damageEffects`.
export type SunderEffect = {
	--- Its name. The last definition of a kind and id wins.
	id: string,
	--- The id of a definition of the same kind, whose fields it starts from.
	extends: string?,
	--- What it is, in a sentence.
	description: string?,
	--- The event that it is called with. Default: `"damage"`.
	on: ("damage" | "break" | "spew")?,
	--- The script, which returns the function to call.
	script: string,
}

--- A damage model written in Lua.
export type SunderDamageModel = {
	--- Its name. The last definition of a kind and id wins.
	id: string,
	--- The id of a definition of the same kind, whose fields it starts from.
	extends: string?,
	--- What it is, in a sentence.
	description: string?,
	--- The script, which returns the function that works out a hit's damage. Only a `native` model may leave it out.
	script: string?,
	--- In a game that embeds Sunder, the id of a damage model written in Rust. It is used if there is no `script`.
	native: string?,
	--- What a whole part has, in the model's own unit. Default: `100`.
	health: number?,
}

--- An option that the player sets, with `--set MOD.ID=VALUE` or in settings.ron.
export type SunderSetting = {
	--- Its name. The last definition of a kind and id wins.
	id: string,
	--- The id of a definition of the same kind, whose fields it starts from.
	extends: string?,
	--- What it is, in a sentence.
	description: string?,
	--- What it holds.
	type: "number" | "integer" | "boolean" | "string",
	--- Its value unless the player gives another.
	default: any,
	--- The least that a number may be.
	min: number?,
	--- The most that a number may be.
	max: number?,
	--- The only values that it may have.
	choices: { any }?,
}

--- The look of a skin: a material for each surface role, and an ordered list of scatter rules.
export type SunderStyle = {
	--- Its name. The last definition of a kind and id wins.
	id: string,
	--- The id of a definition of the same kind, whose fields it starts from.
	extends: string?,
	--- What it is, in a sentence.
	description: string?,
	--- The material of the plates' tops; `steel` if left out.
	top: string?,
	--- The material of surfaces that fall toward an edge; that of `top` if left out.
	slope: string?,
	--- The material of the walls, which show once a neighbour is gone; that of `slope` if left out.
	side: string?,
	--- The ids of scatter rules. The first to claim a plate has it. Default: `{}`.
	scatter: { string }?,
	--- The mass of a plate that fills its cell, kg. Cladding is thin, so its mass does not follow from its volume. Default: `40`.
	plateMass: number?,
}

--- A decoration, and the plates that it stands on. The order is filters, `stride`, `chance`, then `patch`.
export type SunderScatter = {
	--- Its name. The last definition of a kind and id wins.
	id: string,
	--- The id of a definition of the same kind, whose fields it starts from.
	extends: string?,
	--- What it is, in a sentence.
	description: string?,
	--- The decoration's collider, +Y outward. Its lowest point stands on the plate.
	shape: SunderShape,
	--- The id of its material; `steel` if left out.
	material: string?,
	--- A colour in place of the material's.
	color: SunderColorLike?,
	--- A glTF model to draw in place of the shape, in the shape's frame.
	mesh: (string | SunderMesh)?,
	--- Its hit points. Default: `10`.
	health: number?,
	--- kg. Default: `2`.
	mass: number?,
	--- The reliefs that it stands on; any, if empty. Default: `{}`.
	relief: { "peak" | "flat" | "step" | "ridge" | "bevel" | "brink" | "spur" }?,
	--- Which way the plate must face, in the body's frame. Default: `"any"`.
	facing: ("any" | "up" | "down" | "side")?,
	--- Whether the plate's top must be one plane. Default: `"any"`.
	seat: ("any" | "planar")?,
	--- The shortest run of like plates; runs count up to 8. Default: `0`.
	minRun: number?,
	--- The least that the plate fills of its cell, in quarters. Default: `0`.
	minHeight: number?,
	--- The fewest like plates between it and the end of a run. Default: `0`.
	minBorder: number?,
	--- The most like plates between it and the nearest end of a run.
	maxBorder: number?,
	--- The fewest filled cells in a row behind the plate; they count up to 4. Default: `0`.
	minDepth: number?,
	--- The fewest closed cells among the plate's eight neighbours. Default: `0`.
	minEnclosure: number?,
	--- The most cells to an exit in the plate's plane: 1 or 2.
	nearFitting: number?,
	--- It takes only every this many cells, both ways in the plate's plane. Default: `1`.
	stride: number?,
	--- The share of the remaining plates that it takes. Default: `1`.
	chance: number?,
	--- Unless 0, it takes at least one plate for each facing in each cube of this many cells. Default: `0`.
	patch: number?,
	--- Where the decoration's +Z points: any way, along the run, or out over the edge. Default: `"free"`.
	align: ("free" | "run" | "outward")?,
}

--- What a section does: a script that runs for each part that names it.
export type SunderBehavior = {
	--- Its name. The last definition of a kind and id wins.
	id: string,
	--- The id of a definition of the same kind, whose fields it starts from.
	extends: string?,
	--- What it is, in a sentence.
	description: string?,
	--- The script.
	script: string,
	--- The parameters that a section may set, by name.
	params: { [string]: SunderParam }?,
}

--- One parameter of a behavior.
export type SunderParam = {
	--- What it holds.
	type: "number" | "integer" | "boolean" | "string" | "vector" | "rotation" | "color" | "list" | "record" | "section" | "material" | "blueprint" | "id" | "file" | "any",
	--- Its value when a section leaves it out. With none it must be set, unless it is `optional` or a record.
	default: any,
	--- Whether it may be nil. Default: `false`.
	optional: boolean?,
	--- The least number allowed.
	min: number?,
	--- The greatest number allowed.
	max: number?,
	--- The strings allowed.
	choices: { string }?,
	--- For an id: the kind of definition that it names.
	kind: ("material" | "section" | "blueprint" | "scenario" | "effect" | "damageModel" | "setting" | "style" | "scatter" | "behavior" | "kind" | "tuningKey" | string)?,
	--- What it means.
	description: string?,
	--- For a list: the parameter that each item is.
	items: { [string]: any }?,
	--- For a record: its parameters, by name.
	fields: { [string]: { [string]: any } }?,
}

--- A kind of definition of a mod's own. With the id `lootTable`, mods then write `LootTable(id: ...)`.
export type SunderKind = {
	--- Its name. The last definition of a kind and id wins.
	id: string,
	--- The id of a definition of the same kind, whose fields it starts from.
	extends: string?,
	--- What it is, in a sentence.
	description: string?,
	--- The fields of its definitions, by name, declared as a behavior's parameters are.
	fields: { [string]: SunderParam }?,
}

--- A tuning key of a mod's own. It is set and read as the built-in ones are.
export type SunderTuningKey = {
	--- Its name. The last definition of a kind and id wins.
	id: string,
	--- The id of a definition of the same kind, whose fields it starts from.
	extends: string?,
	--- What it is, in a sentence.
	description: string?,
	--- What it holds. Default: `"number"`.
	type: ("number" | "integer" | "boolean")?,
	--- Its value where no scope sets one.
	default: any,
	--- The least number allowed.
	min: number?,
	--- The greatest number allowed.
	max: number?,
	--- Whether a zone or a body may have its own value. It is then a field of `spawn` too. Default: `true`.
	perBody: boolean?,
}

--- Play begins: every `main.lua` and the scenario's script have run.
export type SunderStartEvent = {
	--- Its name.
	event: string,
	--- Counts up through a run.
	id: number,
	--- The id of the event that led to it.
	cause: number?,
	--- The tick in which it happened.
	tick: number,
}

--- A save was loaded: storage is back, and every top level and behavior has run again. `start` is not raised.
export type SunderLoadEvent = {
	--- Its name.
	event: string,
	--- Counts up through a run.
	id: number,
	--- The id of the event that led to it.
	cause: number?,
	--- The tick in which it happened.
	tick: number,
}

--- Before `load`, and only for a mod whose version is not the one that the save was made with.
export type SunderMigrateEvent = {
	--- Its name.
	event: string,
	--- Counts up through a run.
	id: number,
	--- The id of the event that led to it.
	cause: number?,
	--- The tick in which it happened.
	tick: number,
	--- Its version in the save.
	from: string,
	--- Its version now.
	to: string,
}

--- Once a tick, after the physics and before the tick's other events.
export type SunderTickEvent = {
	--- Its name.
	event: string,
	--- Counts up through a run.
	id: number,
	--- The id of the event that led to it.
	cause: number?,
	--- The tick in which it happened.
	tick: number,
	--- Seconds in a tick.
	dt: number,
}

--- A body was spawned. Pieces and wrecks are announced by `break` and `sever` instead.
export type SunderSpawnEvent = {
	--- Its name.
	event: string,
	--- Counts up through a run.
	id: number,
	--- The id of the event that led to it.
	cause: number?,
	--- The tick in which it happened.
	tick: number,
	--- The body.
	body: SunderBody,
	--- Its name.
	name: string?,
}

--- Two bodies collided, closing faster than `minImpactSpeed`.
export type SunderContactEvent = {
	--- Its name.
	event: string,
	--- Counts up through a run.
	id: number,
	--- The id of the event that led to it.
	cause: number?,
	--- The tick in which it happened.
	tick: number,
	--- One body.
	a: SunderBody,
	--- The other.
	b: SunderBody,
	--- Where they met.
	point: vector,
	--- From `a` to `b`.
	normal: vector,
	--- The impulse needed to stop the approach, N·s.
	impulse: number,
	--- Closing speed, m/s.
	speed: number,
}

--- A hit is about to land. The handler runs inside the hit: it may change `amount`, set `stop = true` to end a round, read the world and `emit`, and nothing else.
export type SunderBeforeDamageEvent = {
	--- Its name.
	event: string,
	--- Counts up through a run.
	id: number,
	--- The id of the event that led to it.
	cause: number?,
	--- The tick in which it happened.
	tick: number,
	--- The body if it was spawned from a `shape`, otherwise the part.
	target: SunderBody | SunderPart,
	--- The body that is hit.
	body: SunderBody,
	--- The part that is hit.
	part: SunderPart,
	--- The body's name.
	name: string?,
	--- The striker, or the body that a round or blast came from.
	source: SunderBody?,
	--- `toughness`, `health`, `strength`, `energy`, `carve` for a solid with no durability, `stress` for a bond under load, or a DamageModel's id.
	model: string,
	--- The hit in the model's unit, not limited to what the part has left.
	amount: number,
	--- What kind of hit it is.
	kind: "contact" | "kinetic" | "pierce" | "blast" | "load" | "script",
	--- Where it lands.
	point: vector,
	--- The way it travels.
	direction: vector,
	--- Set it to end a round.
	stop: boolean,
}

--- A part absorbed a hit.
export type SunderDamageEvent = {
	--- Its name.
	event: string,
	--- Counts up through a run.
	id: number,
	--- The id of the event that led to it.
	cause: number?,
	--- The tick in which it happened.
	tick: number,
	--- The body if it was spawned from a `shape`, otherwise the part.
	target: SunderBody | SunderPart,
	--- The body that was hit.
	body: SunderBody,
	--- The part that was hit.
	part: SunderPart,
	--- The body's name.
	name: string?,
	--- The striker, or the body that a round or blast came from.
	source: SunderBody?,
	--- `toughness`, `health`, `strength`, `energy`, `carve` for a solid with no durability, or a DamageModel's id.
	model: string,
	--- What was absorbed, in the model's unit.
	amount: number,
	--- What kind of hit it was.
	kind: "contact" | "kinetic" | "pierce" | "blast" | "load" | "script",
	--- Where it landed.
	point: vector,
	--- The way it travelled.
	direction: vector,
	--- What the part has left.
	health: number,
	--- The part's damage level, from 0 to 1.
	level: number,
}

--- One body's share of a hit in the energy model. `absorbed` is the sum of the five amounts after it.
export type SunderImpactEvent = {
	--- Its name.
	event: string,
	--- Counts up through a run.
	id: number,
	--- The id of the event that led to it.
	cause: number?,
	--- The tick in which it happened.
	tick: number,
	--- The body.
	body: SunderBody,
	--- The first of its parts that was hit.
	part: SunderPart,
	--- The body's name.
	name: string?,
	--- The other body, or the one that a round or blast came from.
	source: SunderBody?,
	--- What kind of hit it was.
	kind: "contact" | "kinetic" | "pierce" | "blast" | "load" | "script",
	--- Where it landed.
	point: vector,
	--- The way it travelled.
	direction: vector,
	--- `grazing`, `elastic`, `plastic` or `hydrodynamic`.
	regime: string,
	--- What became of most of the matter: `dent`, `tear`, `fracture`, `pulverise` or `dig`.
	outcome: string?,
	--- The total energy that the body absorbed, J.
	absorbed: number,
	--- The energy spent on denting and grinding, J.
	plastic: number,
	--- The energy spent on cracks and tears, J.
	separation: number,
	--- The energy spent on throwing fragments, J.
	fragments: number,
	--- The energy spent on crushing rock and lifting soil, J.
	excavation: number,
	--- The energy that `impactShare` or a hook kept from doing damage, J.
	refused: number,
	--- The energy that became heat, which is 90% of `plastic`, J.
	heat: number,
	--- The volume that the body lost, m³.
	volume: number,
	--- The depth of the dent or the crater, m.
	depth: number,
	--- The typical size of the fragments, by Grady's law, m.
	fragmentSize: number?,
}

--- A part was healed. Effects that observe `damage` are called with this too.
export type SunderHealEvent = {
	--- Its name.
	event: string,
	--- Counts up through a run.
	id: number,
	--- The id of the event that led to it.
	cause: number?,
	--- The tick in which it happened.
	tick: number,
	--- The body if it was spawned from a `shape`, otherwise the part.
	target: SunderBody | SunderPart,
	--- The part's body.
	body: SunderBody,
	--- The part.
	part: SunderPart,
	--- What was restored.
	amount: number,
	--- What the part has now.
	health: number,
	--- The part's damage level, from 0 to 1.
	level: number,
}

--- A part failed.
export type SunderBreakEvent = {
	--- Its name.
	event: string,
	--- Counts up through a run.
	id: number,
	--- The id of the event that led to it.
	cause: number?,
	--- The tick in which it happened.
	tick: number,
	--- The body if it was spawned from a `shape`, otherwise the part.
	target: SunderBody | SunderPart,
	--- The body it belonged to.
	body: SunderBody,
	--- The part.
	part: SunderPart,
	--- The body's name.
	name: string?,
	--- Where it broke.
	point: vector,
	--- The whole hit, N·s.
	impulse: number,
	--- What it became.
	pieces: { SunderBody },
	--- Gives the same pieces when passed to `breakNow` with the point.
	seed: number,
}

--- A joint passed its limit, or was torn off with its part.
export type SunderJointBreakEvent = {
	--- Its name.
	event: string,
	--- Counts up through a run.
	id: number,
	--- The id of the event that led to it.
	cause: number?,
	--- The tick in which it happened.
	tick: number,
	--- The joint.
	joint: SunderJoint,
	--- What it carried, N.
	force: number,
	--- The torque it carried, N·m.
	torque: number,
	--- What was given to `joint`.
	userData: any,
}

--- A bond between two live parts let go.
export type SunderBondBreakEvent = {
	--- Its name.
	event: string,
	--- Counts up through a run.
	id: number,
	--- The id of the event that led to it.
	cause: number?,
	--- The tick in which it happened.
	tick: number,
	--- The bond.
	bond: SunderBond,
	--- `cut`, `strike` or `strength`; under load `tension`, `crushing`, `shear`, `buckling`, `backBreak` or `rupture`.
	mode: string,
	--- The body that it held together.
	body: SunderBody,
	--- The middle of its face.
	point: vector,
	--- What it carried, if it failed under load, Pa.
	stress: number?,
	--- What it could carry, Pa.
	limit: number?,
}

--- Live parts separated.
export type SunderSeverEvent = {
	--- Its name.
	event: string,
	--- Counts up through a run.
	id: number,
	--- The id of the event that led to it.
	cause: number?,
	--- The tick in which it happened.
	tick: number,
	--- The side that kept the handle and the name.
	body: SunderBody,
	--- Its name.
	name: string?,
	--- The other sides.
	pieces: { SunderBody },
}

--- A part was welded on.
export type SunderWeldEvent = {
	--- Its name.
	event: string,
	--- Counts up through a run.
	id: number,
	--- The id of the event that led to it.
	cause: number?,
	--- The tick in which it happened.
	tick: number,
	--- The body that gained it.
	body: SunderBody,
	--- The part.
	part: SunderPart,
}

--- A structure fell to its collapse threshold and is coming apart.
export type SunderCollapseEvent = {
	--- Its name.
	event: string,
	--- Counts up through a run.
	id: number,
	--- The id of the event that led to it.
	cause: number?,
	--- The tick in which it happened.
	tick: number,
	--- The body.
	body: SunderBody,
	--- Its name.
	name: string?,
}

--- A body ended.
export type SunderDestroyedEvent = {
	--- Its name.
	event: string,
	--- Counts up through a run.
	id: number,
	--- The id of the event that led to it.
	cause: number?,
	--- The tick in which it happened.
	tick: number,
	--- The body.
	body: SunderBody,
	--- Its name.
	name: string?,
	--- `broken`, `collapsed`, `despawned` or `expired`.
	reason: string,
}

--- A hit made or widened a mark.
export type SunderSpewEvent = {
	--- Its name.
	event: string,
	--- Counts up through a run.
	id: number,
	--- The id of the event that led to it.
	cause: number?,
	--- The tick in which it happened.
	tick: number,
	--- The body that carries the mark.
	body: SunderBody,
	--- The part that was hit.
	part: SunderPart,
	--- Where.
	at: vector,
	--- The radius of the crater that a hit of this size makes, m.
	radius: number,
	--- What kind of hit it was.
	kind: "contact" | "kinetic" | "pierce" | "blast" | "load" | "script",
	--- The way the hit travelled.
	direction: vector,
}

--- An inner face was exposed, on one side of a broken bond or in the wall of a bore.
export type SunderWoundEvent = {
	--- Its name.
	event: string,
	--- Counts up through a run.
	id: number,
	--- The id of the event that led to it.
	cause: number?,
	--- The tick in which it happened.
	tick: number,
	--- The body that has the wound.
	body: SunderBody,
	--- The part that has it.
	part: SunderPart,
	--- The id of that part's material.
	material: string,
	--- The middle of the face.
	at: vector,
	--- The way it opens.
	normal: vector,
	--- In m².
	area: number,
	--- How hard it was hit, from 0 to 1.
	severity: number,
	--- `sever` or `bore`.
	kind: string,
}

--- A round met a part, breakable or not.
export type SunderRoundHitEvent = {
	--- Its name.
	event: string,
	--- Counts up through a run.
	id: number,
	--- The id of the event that led to it.
	cause: number?,
	--- The tick in which it happened.
	tick: number,
	--- The round.
	round: SunderRound,
	--- Its kind.
	kind: "kinetic" | "pierce",
	--- The body it met.
	body: SunderBody,
	--- The part it met.
	part: SunderPart,
	--- Where.
	point: vector,
	--- The surface's normal there.
	normal: vector,
}

--- A blast went off.
export type SunderBlastEvent = {
	--- Its name.
	event: string,
	--- Counts up through a run.
	id: number,
	--- The id of the event that led to it.
	cause: number?,
	--- The tick in which it happened.
	tick: number,
	--- Its centre.
	point: vector,
	--- Its reach, m.
	radius: number,
	--- Its charge, if it was given as one, kg.
	tnt: number?,
	--- The body it came from.
	source: SunderBody?,
}

--- An input action was pressed or released.
export type SunderActionEvent = {
	--- Its name.
	event: string,
	--- Counts up through a run.
	id: number,
	--- The id of the event that led to it.
	cause: number?,
	--- The tick in which it happened.
	tick: number,
	--- The action's name.
	action: string,
	--- Whether it is down now.
	pressed: boolean,
	--- The start of the player's aim at that moment.
	from: vector?,
	--- The direction of that ray.
	direction: vector?,
	--- The mod whose action it is.
	mod: string?,
	--- Who pressed it.
	player: SunderPlayer?,
}

--- A player has joined. It is raised for the first player too, after `start`.
export type SunderJoinEvent = {
	--- Its name.
	event: string,
	--- Counts up through a run.
	id: number,
	--- The id of the event that led to it.
	cause: number?,
	--- The tick in which it happened.
	tick: number,
	--- Who it is.
	player: SunderPlayer,
}

--- A player has left.
export type SunderLeaveEvent = {
	--- Its name.
	event: string,
	--- Counts up through a run.
	id: number,
	--- The id of the event that led to it.
	cause: number?,
	--- The tick in which it happened.
	tick: number,
	--- Who it was.
	player: SunderPlayer,
}

--- A body that is not static has begun to reach into a zone.
export type SunderEnterEvent = {
	--- Its name.
	event: string,
	--- Counts up through a run.
	id: number,
	--- The id of the event that led to it.
	cause: number?,
	--- The tick in which it happened.
	tick: number,
	--- The zone.
	zone: SunderZone,
	--- The body.
	body: SunderBody,
}

--- A body has left a zone, or has ended or become static in it.
export type SunderExitEvent = {
	--- Its name.
	event: string,
	--- Counts up through a run.
	id: number,
	--- The id of the event that led to it.
	cause: number?,
	--- The tick in which it happened.
	tick: number,
	--- The zone.
	zone: SunderZone,
	--- The body.
	body: SunderBody,
}

--- A part has caught fire, or is a burning piece of another.
export type SunderIgniteEvent = {
	--- Its name.
	event: string,
	--- Counts up through a run.
	id: number,
	--- The id of the event that led to it.
	cause: number?,
	--- The tick in which it happened.
	tick: number,
	--- Its body.
	body: SunderBody,
	--- The part.
	part: SunderPart,
	--- Where it burns.
	point: vector,
}

--- A part has stopped burning, and is still there.
export type SunderExtinguishEvent = {
	--- Its name.
	event: string,
	--- Counts up through a run.
	id: number,
	--- The id of the event that led to it.
	cause: number?,
	--- The tick in which it happened.
	tick: number,
	--- Its body.
	body: SunderBody,
	--- The part.
	part: SunderPart,
	--- Where it is.
	point: vector,
}

--- A player clicked a button of a menu, moved a slider or entered a text.
export type SunderChooseEvent = {
	--- Its name.
	event: string,
	--- Counts up through a run.
	id: number,
	--- The id of the event that led to it.
	cause: number?,
	--- The tick in which it happened.
	tick: number,
	--- The menu, as `mod:id`.
	menu: string,
	--- The item's id.
	item: string,
	--- A slider's new value.
	value: number?,
	--- A field's new text.
	text: string?,
	--- Who did it.
	player: SunderPlayer?,
}

--- The player clicked a body.
export type SunderClickEvent = {
	--- Its name.
	event: string,
	--- Counts up through a run.
	id: number,
	--- The id of the event that led to it.
	cause: number?,
	--- The tick in which it happened.
	tick: number,
	--- The body under the pointer.
	body: SunderBody,
	--- The part under the pointer.
	part: SunderPart,
	--- The point under the pointer.
	point: vector,
	--- The surface's normal there.
	normal: vector,
	--- From the camera to the point.
	direction: vector,
	--- Who clicked.
	player: SunderPlayer?,
}

--- The scenario was won or lost.
export type SunderFinishEvent = {
	--- Its name.
	event: string,
	--- Counts up through a run.
	id: number,
	--- The id of the event that led to it.
	cause: number?,
	--- The tick in which it happened.
	tick: number,
	--- `won` or `lost`.
	outcome: string,
	--- What the player is told.
	message: string?,
}

declare sunder: {
	--- The mod's own table. It is kept across reloads and saves.
	storage: SunderStorage,
	--- The mod's own table for progress. It is kept between scenarios and runs.
	profile: SunderStorage,
	--- A copy of the data that `startScenario` passed to this scenario.
	arguments: any,
	--- The id of the mod that is running.
	mod: string,
	--- The id of the scenario, if there is one.
	scenario: string?,
	--- The functions of the game that embeds Sunder; nil if it adds none.
	game: any,
	--- Whether the script is running again because a file was saved.
	reloading: boolean,
	--- Whether the script is running again because a save is being loaded.
	loading: boolean,
	--- Makes a body from a `shape`, a list of `parts` or a `blueprint`.
	spawn: (def: SunderBodyDef) -> (SunderBody),
	--- Works like `spawn`, but reads the file paths in `def` from the mod `owner`. That may be any loaded mod.
	spawnFrom: (owner: string, def: any) -> (SunderBody),
	--- Removes a body, part, joint, bond, zone or round. It leaves no pieces, and raises no `break` or `jointBreak`. A dead handle is ignored.
	despawn: (handle: SunderBody | SunderPart | SunderJoint | SunderBond | SunderZone | SunderRound) -> (),
	--- Adds a part to a body, placed in the body's frame. It bonds wherever link points meet or faces touch.
	weld: (body: SunderBody, def: SunderPartDef) -> (SunderPart),
	--- Joins two bodies. With no limit the joint never breaks.
	joint: (def: SunderJointDef) -> (SunderJoint),
	--- Makes a trigger box, which raises `enter` and `exit`. You can also `set` tuning keys that apply inside it.
	zone: (def: SunderZoneDef) -> (SunderZone),
	--- Converts a point from a body's or a part's local coordinates to world coordinates.
	toWorld: (target: SunderBody | SunderPart, point: SunderVectorLike) -> (vector),
	--- Converts a point from world coordinates to a body's or a part's local coordinates.
	toLocal: (target: SunderBody | SunderPart, point: SunderVectorLike) -> (vector),
	--- Applies an impulse in N·s, at `point` or else at the centre of mass. It stresses a `loadBearing` body only if you give a `point`.
	impulse: (body: SunderBody, impulse: SunderVectorLike, point: SunderVectorLike?) -> (),
	--- Applies a force in N for the next tick, at `point` or else at the centre of mass. It stresses a `loadBearing` body only if you give a `point`.
	force: (body: SunderBody, force: SunderVectorLike, point: SunderVectorLike?) -> (),
	--- Applies a torque in N·m for the next tick.
	torque: (body: SunderBody, torque: SunderVectorLike) -> (),
	--- Sets a tuning key for the world, the level, a zone or a body. The narrowest scope wins. Pass nil to unset the key.
	set: (scope: "world" | "level" | SunderZone | SunderBody, key: SunderKey, value: any) -> (),
	--- The work that the physics did in the last tick, as the governor counts it.
	workload: () -> (SunderWorkload),
	--- Returns the value of a tuning key in a scope, which may be inherited from a wider scope.
	get: (scope: "world" | "level" | SunderZone | SunderBody, key: SunderKey) -> (any),
	--- The oldest live body with this name.
	find: (name: string) -> (SunderBody?),
	--- Returns every live body that matches a filter, oldest first.
	bodies: (filter: (SunderBody | SunderFilterDef)?) -> ({ SunderBody }),
	--- The live bodies that come within `radius` of a point, oldest first.
	near: (point: SunderVectorLike, radius: number, filter: (SunderBody | SunderFilterDef)?) -> ({ SunderBody }),
	--- The point of a target that is nearest to `point`, and the part that it is on; nil if the target is dead.
	closest: (target: SunderBody | SunderPart, point: SunderVectorLike) -> (vector?, SunderPart?),
	--- Returns the first part that a ray hits. You can pass a body as the `filter`, to ignore that body.
	raycast: (from: SunderVectorLike, direction: SunderVectorLike, distance: number, filter: (SunderBody | SunderFilterDef)?) -> (SunderRayHit?),
	--- Sweeps a shape from `from`, and returns the first part that it hits. A part that it already overlaps counts only if the shape would move deeper into it.
	shapecast: (shape: SunderQueryShape, from: SunderVectorLike, direction: SunderVectorLike, distance: number, filter: (SunderBody | SunderFilterDef)?) -> (SunderRayHit?),
	--- The bodies that a shape overlaps with its centre at `position`, oldest first.
	overlap: (shape: SunderQueryShape, position: SunderVectorLike, filter: (SunderBody | SunderFilterDef)?) -> ({ SunderBody }),
	--- Makes a character walk at this velocity in m/s, relative to its ground, until the next call. The vertical part is ignored, except while it swims.
	move: (body: SunderBody, velocity: SunderVectorLike) -> (),
	--- Finds a path for a character, and returns its waypoints or nil. It avoids the bodies that are at rest now.
	path: (from: SunderVectorLike, to: SunderVectorLike, options: SunderPathOptions?) -> ({ vector }?),
	--- Spawns each node of a .glb, .gltf, .obj or .vox file as a body, with the file's joints and lights.
	spawnLevel: (path: string, defaults: SunderLevelOptions?) -> (SunderLevel),
	--- The level that was last spawned from `path`, as it is after any reload. With no path, the scenario's `level`.
	level: (path: string?) -> (SunderLevel?),
	--- Damages a target, and returns the amount absorbed. The unit is that of the target's damage model. On a body of several parts, the part nearest to `point` takes the hit. With no point, all the parts share it.
	damage: (target: SunderBody | SunderPart, amount: number, point: SunderVectorLike?) -> (number),
	--- Gives back up to `amount` of what a target's live parts have lost, and returns what was restored.
	heal: (target: SunderBody | SunderPart, amount: number) -> (number),
	--- Returns a target's remaining health. It is 0 for a dead target, and `math.huge` for an unbreakable one.
	health: (target: SunderBody | SunderPart) -> (number),
	--- Breaks a target at once, whatever its durability, and returns the pieces. The same point and seed always give the same pieces.
	breakNow: (target: SunderBody | SunderPart, point: SunderVectorLike?, seed: number?) -> ({ SunderBody }),
	--- Cuts a bond, and gives the bodies that came off.
	cut: (bond: SunderBond) -> ({ SunderBody }),
	--- Fires a round. It flies from the next tick on.
	fire: (def: SunderRoundDef) -> (SunderRound),
	--- The rounds in flight.
	rounds: () -> ({ SunderRound }),
	--- Returns the blast wave at `distance` m from `tnt` kg on the ground. The values stay finite at any distance.
	airblast: (tnt: number, distance: number) -> (SunderAirblast),
	--- Sets off an explosion. The blasts of one tick resolve together in the next.
	blast: (def: SunderBlastDef) -> (),
	--- Returns the chain of causes behind an event, or behind the fate of a body, part, joint or bond. The chain runs from the event back to its first cause. The second result is false if the oldest causes have been forgotten.
	why: (subject: { [string]: any } | number | SunderBody | SunderPart | SunderJoint | SunderBond | SunderZone | SunderRound) -> ({ SunderCause }, boolean),
	--- Breaks the bonds that a strike reaches, whatever their durability, and returns the bodies that came off. A body from a `shape` that is not pre-cut is first cut into cells around the strike.
	strike: (body: SunderBody, def: SunderStrikeDef) -> ({ SunderBody }),
	--- Previews a strike. It returns the severity at each bond that the strike would reach, and changes nothing.
	severity: (body: SunderBody, def: SunderStrikeDef) -> ({ SunderSeverity }),
	--- Bores a channel, whatever the durability, and gives the ejecta followed by whatever else came off.
	bore: (body: SunderBody, def: SunderBoreDef) -> ({ SunderBody }),
	--- Takes a sphere out of a solid, whatever its durability, and gives the m³ removed, crumbs included. Whatever that cuts off is a body at once.
	carve: (body: SunderBody, point: SunderVectorLike, radius: number) -> (number),
	--- Adds a sphere to a solid, of `material` or else the body's own, and gives the m³ added.
	fill: (body: SunderBody, point: SunderVectorLike, radius: number, material: string?) -> (number),
	--- The cell of a solid at a point, or nil if there is no matter in it.
	voxel: (body: SunderBody, point: SunderVectorLike) -> (SunderVoxel?),
	--- Heats a body by `kelvin` at a point, and by less out to `radius`. A body glows once it is about 500 K above its surroundings.
	heat: (body: SunderBody, point: SunderVectorLike, radius: number, kelvin: number) -> (),
	--- Sets a target on fire, and returns whether it burns. With a `point`, it lights only the part or the cells there.
	ignite: (target: SunderBody | SunderPart, point: SunderVectorLike?) -> (boolean),
	--- Puts out a fire, and cools the target. With a `point`, it acts only within `radius`, which is 0.5 m by default.
	extinguish: (target: SunderBody | SunderPart, point: SunderVectorLike?, radius: number?) -> (),
	--- Makes a zone of water, whose top is its surface.
	water: (def: SunderWaterDef) -> (SunderZone),
	--- How far a point is under water, m. It is nil in the air, and in the dry space of a hull.
	depth: (point: SunderVectorLike) -> (number?),
	--- Predicts the stresses in a `loadBearing` body if these parts were removed. The world does not change. The solve happens within the call, and a larger body costs more of the mod's steps.
	whatIf: (parts: { SunderPart }) -> (SunderForecast),
	--- Calls `handler` with each such event. `filter` may be left out; it is a table of fields that must be equal. `handler` may be the name of a task, which is called with the event and `data`.
	on: ((event: "start", handler: (e: SunderStartEvent) -> ()) -> SunderSubscription)
		& ((event: "start", filter: { [string]: any }, handler: (e: SunderStartEvent) -> ()) -> SunderSubscription)
		& ((event: "load", handler: (e: SunderLoadEvent) -> ()) -> SunderSubscription)
		& ((event: "load", filter: { [string]: any }, handler: (e: SunderLoadEvent) -> ()) -> SunderSubscription)
		& ((event: "migrate", handler: (e: SunderMigrateEvent) -> ()) -> SunderSubscription)
		& ((event: "migrate", filter: { [string]: any }, handler: (e: SunderMigrateEvent) -> ()) -> SunderSubscription)
		& ((event: "tick", handler: (e: SunderTickEvent) -> ()) -> SunderSubscription)
		& ((event: "tick", filter: { [string]: any }, handler: (e: SunderTickEvent) -> ()) -> SunderSubscription)
		& ((event: "spawn", handler: (e: SunderSpawnEvent) -> ()) -> SunderSubscription)
		& ((event: "spawn", filter: { [string]: any }, handler: (e: SunderSpawnEvent) -> ()) -> SunderSubscription)
		& ((event: "contact", handler: (e: SunderContactEvent) -> ()) -> SunderSubscription)
		& ((event: "contact", filter: { [string]: any }, handler: (e: SunderContactEvent) -> ()) -> SunderSubscription)
		& ((event: "beforeDamage", handler: (e: SunderBeforeDamageEvent) -> ()) -> SunderSubscription)
		& ((event: "beforeDamage", filter: { [string]: any }, handler: (e: SunderBeforeDamageEvent) -> ()) -> SunderSubscription)
		& ((event: "damage", handler: (e: SunderDamageEvent) -> ()) -> SunderSubscription)
		& ((event: "damage", filter: { [string]: any }, handler: (e: SunderDamageEvent) -> ()) -> SunderSubscription)
		& ((event: "impact", handler: (e: SunderImpactEvent) -> ()) -> SunderSubscription)
		& ((event: "impact", filter: { [string]: any }, handler: (e: SunderImpactEvent) -> ()) -> SunderSubscription)
		& ((event: "heal", handler: (e: SunderHealEvent) -> ()) -> SunderSubscription)
		& ((event: "heal", filter: { [string]: any }, handler: (e: SunderHealEvent) -> ()) -> SunderSubscription)
		& ((event: "break", handler: (e: SunderBreakEvent) -> ()) -> SunderSubscription)
		& ((event: "break", filter: { [string]: any }, handler: (e: SunderBreakEvent) -> ()) -> SunderSubscription)
		& ((event: "jointBreak", handler: (e: SunderJointBreakEvent) -> ()) -> SunderSubscription)
		& ((event: "jointBreak", filter: { [string]: any }, handler: (e: SunderJointBreakEvent) -> ()) -> SunderSubscription)
		& ((event: "bondBreak", handler: (e: SunderBondBreakEvent) -> ()) -> SunderSubscription)
		& ((event: "bondBreak", filter: { [string]: any }, handler: (e: SunderBondBreakEvent) -> ()) -> SunderSubscription)
		& ((event: "sever", handler: (e: SunderSeverEvent) -> ()) -> SunderSubscription)
		& ((event: "sever", filter: { [string]: any }, handler: (e: SunderSeverEvent) -> ()) -> SunderSubscription)
		& ((event: "weld", handler: (e: SunderWeldEvent) -> ()) -> SunderSubscription)
		& ((event: "weld", filter: { [string]: any }, handler: (e: SunderWeldEvent) -> ()) -> SunderSubscription)
		& ((event: "collapse", handler: (e: SunderCollapseEvent) -> ()) -> SunderSubscription)
		& ((event: "collapse", filter: { [string]: any }, handler: (e: SunderCollapseEvent) -> ()) -> SunderSubscription)
		& ((event: "destroyed", handler: (e: SunderDestroyedEvent) -> ()) -> SunderSubscription)
		& ((event: "destroyed", filter: { [string]: any }, handler: (e: SunderDestroyedEvent) -> ()) -> SunderSubscription)
		& ((event: "spew", handler: (e: SunderSpewEvent) -> ()) -> SunderSubscription)
		& ((event: "spew", filter: { [string]: any }, handler: (e: SunderSpewEvent) -> ()) -> SunderSubscription)
		& ((event: "wound", handler: (e: SunderWoundEvent) -> ()) -> SunderSubscription)
		& ((event: "wound", filter: { [string]: any }, handler: (e: SunderWoundEvent) -> ()) -> SunderSubscription)
		& ((event: "roundHit", handler: (e: SunderRoundHitEvent) -> ()) -> SunderSubscription)
		& ((event: "roundHit", filter: { [string]: any }, handler: (e: SunderRoundHitEvent) -> ()) -> SunderSubscription)
		& ((event: "blast", handler: (e: SunderBlastEvent) -> ()) -> SunderSubscription)
		& ((event: "blast", filter: { [string]: any }, handler: (e: SunderBlastEvent) -> ()) -> SunderSubscription)
		& ((event: "action", handler: (e: SunderActionEvent) -> ()) -> SunderSubscription)
		& ((event: "action", filter: { [string]: any }, handler: (e: SunderActionEvent) -> ()) -> SunderSubscription)
		& ((event: "join", handler: (e: SunderJoinEvent) -> ()) -> SunderSubscription)
		& ((event: "join", filter: { [string]: any }, handler: (e: SunderJoinEvent) -> ()) -> SunderSubscription)
		& ((event: "leave", handler: (e: SunderLeaveEvent) -> ()) -> SunderSubscription)
		& ((event: "leave", filter: { [string]: any }, handler: (e: SunderLeaveEvent) -> ()) -> SunderSubscription)
		& ((event: "enter", handler: (e: SunderEnterEvent) -> ()) -> SunderSubscription)
		& ((event: "enter", filter: { [string]: any }, handler: (e: SunderEnterEvent) -> ()) -> SunderSubscription)
		& ((event: "exit", handler: (e: SunderExitEvent) -> ()) -> SunderSubscription)
		& ((event: "exit", filter: { [string]: any }, handler: (e: SunderExitEvent) -> ()) -> SunderSubscription)
		& ((event: "ignite", handler: (e: SunderIgniteEvent) -> ()) -> SunderSubscription)
		& ((event: "ignite", filter: { [string]: any }, handler: (e: SunderIgniteEvent) -> ()) -> SunderSubscription)
		& ((event: "extinguish", handler: (e: SunderExtinguishEvent) -> ()) -> SunderSubscription)
		& ((event: "extinguish", filter: { [string]: any }, handler: (e: SunderExtinguishEvent) -> ()) -> SunderSubscription)
		& ((event: "choose", handler: (e: SunderChooseEvent) -> ()) -> SunderSubscription)
		& ((event: "choose", filter: { [string]: any }, handler: (e: SunderChooseEvent) -> ()) -> SunderSubscription)
		& ((event: "click", handler: (e: SunderClickEvent) -> ()) -> SunderSubscription)
		& ((event: "click", filter: { [string]: any }, handler: (e: SunderClickEvent) -> ()) -> SunderSubscription)
		& ((event: "finish", handler: (e: SunderFinishEvent) -> ()) -> SunderSubscription)
		& ((event: "finish", filter: { [string]: any }, handler: (e: SunderFinishEvent) -> ()) -> SunderSubscription)
		& ((event: string, handler: (e: any) -> ()) -> SunderSubscription)
		& ((event: string, filter: { [string]: any }, handler: (e: any) -> ()) -> SunderSubscription)
		& ((event: string, task: string, data: any?) -> SunderSubscription)
		& ((event: string, filter: { [string]: any }, task: string, data: any?) -> SunderSubscription),
	--- Raises an event, which is heard as `mod:event`. A record's fields become the event's, and any other data is its field `data`. The data is copied.
	emit: (event: string, data: any) -> (),
	--- Calls `task` once, in the tick nearest to that time and at the earliest in the next. It is a function, or the name of a task, which is called with `data`.
	after: (seconds: number, task: SunderTask | string, data: any) -> (SunderSubscription),
	--- Calls `task` again and again, at most once a tick.
	every: (seconds: number, task: SunderTask | string, data: any) -> (SunderSubscription),
	--- Returns the simulated time, in seconds.
	time: () -> (number),
	--- Returns the number of the current tick.
	tick: () -> (number),
	--- Ends the scenario as won or lost. Only the first call counts.
	finish: (outcome: "won" | "lost", message: (string | number)?) -> (),
	--- Returns the table `sunder.storage[key]`, and creates it if needed. Any missing field is filled in from `initial`.
	keep: (key: string, initial: any) -> (any),
	--- Names a function, at a file's top level. Timers and handlers that are given the name run its latest version.
	task: (name: string, task: any) -> (),
	--- Chooses the sky.
	sky: (name: "day" | "dusk" | "night" | "space") -> (),
	--- Colours the parts of `loadBearing` bodies by their share of their limit, or stops. The player can switch it too.
	heatMap: (on: boolean) -> (),
	--- Changes how a part, or every part of a body, looks. A dead target is left as it is.
	look: (target: SunderBody | SunderPart, def: SunderLookDef) -> (),
	--- Adds or changes a shape or a model that is drawn on a part, or with nil removes it.
	prop: (part: SunderPart, key: string, def: SunderPropDef?) -> (),
	--- Throws a burst of particles.
	particles: (def: SunderParticlesDef) -> (),
	--- Starts or changes bursts from a part, or with nil stops them. They end with the part.
	emitter: (part: SunderPart, key: string, def: SunderParticlesDef?) -> (),
	--- Adds or replaces a light, or with nil removes it. It follows its part and ends with it. With nil for the part, it is fixed in the world, and each mod has keys of its own.
	light: (part: SunderPart?, key: string, def: SunderLightDef?) -> (),
	--- Leaves a stain on the surface at a point.
	stain: (def: SunderStainDef) -> (),
	--- Plays a sound once. A run with no window or no speakers only lists it.
	sound: (def: SunderSoundDef) -> (),
	--- Starts or changes a sound that repeats, or with nil stops it. It follows its part and ends with it. With nil for the part, each mod has keys of its own.
	loop: (part: SunderPart?, key: string, def: SunderLoopDef?) -> (),
	--- Starts or changes the music. With nil it stops `player`'s, or everyone's.
	music: (def: SunderMusicDef?, player: SunderPlayer?) -> (),
	--- The sounds that have begun in this tick, for tests. Those of impacts and breaks are added at its end.
	sounds: () -> ({ SunderHeard }),
	--- Displaces the camera for one tick, in metres.
	shake: (offset: SunderVectorLike) -> (),
	--- Freezes the picture for this many ticks, to give a hit weight. It does not change the simulation.
	hitStop: (ticks: number) -> (),
	--- How many particles there are in the bursts that are still showing.
	particleCount: () -> (number),
	--- Places the camera, and says how it moves.
	camera: (def: SunderCameraRig) -> (),
	--- Shows or changes a line of text, or with nil removes it. Each mod has ids of its own.
	hud: (id: string, text: (string | number)?, style: SunderHudStyle?) -> (),
	--- Shows or changes a panel of text, images and bars. With nil it removes `player`'s, or everyone's.
	panel: (id: string, def: SunderPanelDef?, player: SunderPlayer?) -> (),
	--- Shows or changes a menu, which `choose` calls `mod:id`. With nil it removes `player`'s, or everyone's.
	menu: (id: string, def: SunderMenuDef?, player: SunderPlayer?) -> (),
	--- Shows or changes a line in the world. With nil it removes `player`'s, or everyone's.
	line: (id: string, def: SunderLineDef?, player: SunderPlayer?) -> (),
	--- Shows or changes an image in the world. With nil it removes `player`'s, or everyone's.
	sprite: (id: string, def: SunderSpriteDef?, player: SunderPlayer?) -> (),
	--- Shows or changes what is held in the first person, which never pokes through a wall. With nil it removes `player`'s, or everyone's.
	viewModel: (id: string, def: SunderViewModelDef?, player: SunderPlayer?) -> (),
	--- Translates a text into a language, using the mods' `locale` tables. You rarely need it, because the window translates what it shows.
	translate: (text: string | number, language: string) -> (string),
	--- Shows or hides the bar under the scene. By default it is hidden while the camera follows the look.
	bar: (shown: boolean) -> (),
	--- Sets slow motion or fast forward, from 0.01 to 8 times normal speed. It does not change the simulation.
	setPace: (speed: number) -> (),
	--- Returns the speed that `setPace` last set, which starts at 1.
	pace: () -> (number),
	--- Opens or closes the inspector of the part under the pointer. The player can switch it too.
	inspector: (open: boolean) -> (),
	--- The players who are present, in the order that they joined.
	players: () -> ({ SunderPlayer }),
	--- Declares an action of the mod, or gives it other keys. Each change raises an `action` event.
	bind: (action: string, keys: string | { string }) -> (),
	--- Declares an axis of the mod, or gives it other keys.
	bindAxis: (axis: string, def: SunderAxisDef) -> (),
	--- Whether a player, by default the first, holds an action down.
	pressed: (action: string, player: SunderPlayer?) -> (boolean),
	--- The value of an axis for a player, by default the first, from -1 to 1.
	axis: (axis: string, player: SunderPlayer?) -> (number),
	--- Presses an action as a player's key would, or with `false` releases it.
	press: (action: string, down: boolean?, player: SunderPlayer?) -> (),
	--- Returns the origin and the direction of a player's aim. That is their look if the camera follows it, or else the ray under the pointer. With neither, it returns nil.
	aim: (player: SunderPlayer?) -> (vector?, vector?),
	--- Keeps the left button for actions bound to `mouseLeft`: it then neither orbits nor raises `click`.
	takePointer: (taken: boolean) -> (),
	--- Starts another scenario when this tick ends. The new scenario finds a copy of `data` in `sunder.arguments`.
	startScenario: (id: string, data: any) -> (),
	--- Converts a rotation in any form to a quaternion. With an `angle`, it returns the rotation about the axis `form`.
	rotation: (form: any, angle: number?) -> (SunderRotation),
	--- A vector turned by a rotation.
	rotate: (rotation: SunderRotationLike, v: SunderVectorLike) -> (vector),
	--- A vector turned back by a rotation.
	unrotate: (rotation: SunderRotationLike, v: SunderVectorLike) -> (vector),
	--- The product `outer × inner`: it turns by `inner`, then by `outer`.
	compose: (outer: SunderRotationLike, inner: SunderRotationLike) -> (SunderRotation),
	--- The rotation that turns -Z to `direction`, with Y as near as it can be to `up` (by default Y).
	lookAt: (direction: SunderVectorLike, up: SunderVectorLike?) -> (SunderRotation),
	--- Offers a table of functions to the mods that depend on this one.
	provide: (functions: any) -> (),
	--- The functions that a dependency provides; nil if it is optional and not loaded. Arguments and results are copied, and the call spends the provider's budget.
	use: (id: string) -> ({ [string]: any }?),
	--- The ids of the loaded mods, in load order.
	mods: () -> ({ string }),
	--- The glTF, OBJ and MagicaVoxel files of every loaded mod, for `spawnFrom`.
	models: () -> ({ SunderModelFile }),
	--- The value of one of the mod's own settings, or with `"other.id"` of another mod's.
	setting: (id: string) -> (any),
	--- Returns a copy of a definition as merged so far, or nil. It has only the fields that some mod wrote. During play, a definition of a mod's own kind also has its defaults.
	definition: (kind: "material" | "section" | "blueprint" | "scenario" | "effect" | "damageModel" | "setting" | "style" | "scatter" | "behavior" | "kind" | "tuningKey" | string, id: string) -> (any),
	--- A copy of every definition of a kind, by id.
	definitions: (kind: "material" | "section" | "blueprint" | "scenario" | "effect" | "damageModel" | "setting" | "style" | "scatter" | "behavior" | "kind" | "tuningKey" | string) -> ({ [string]: any }),
	--- The value in one of the mod's `.json` or `.ron` files, or the text of any other. A dependency's is `other:path`.
	read: (path: string) -> (any),
	--- The ids of a kind of definition, sorted.
	ids: (kind: "material" | "section" | "blueprint" | "scenario" | "effect" | "damageModel" | "setting" | "style" | "scatter" | "behavior" | "kind" | "tuningKey" | string) -> ({ string }),
	--- Declares a definition. It replaces an earlier one of its kind and id, and the patches to that.
	define: (kind: "material" | "section" | "blueprint" | "scenario" | "effect" | "damageModel" | "setting" | "style" | "scatter" | "behavior" | "kind" | "tuningKey" | string, def: { [string]: any }) -> (),
	--- Changes a definition. Plain fields are set; `set`, `unset`, `multiply`, `append`, `remove` and `optional` mean what they do in a `Patch`.
	patch: (kind: "material" | "section" | "blueprint" | "scenario" | "effect" | "damageModel" | "setting" | "style" | "scatter" | "behavior" | "kind" | "tuningKey" | string, id: string, fields: { [string]: any }) -> (),
	--- Removes a definition.
	remove: (kind: "material" | "section" | "blueprint" | "scenario" | "effect" | "damageModel" | "setting" | "style" | "scatter" | "behavior" | "kind" | "tuningKey" | string, id: string) -> (),
}

--- Declares a test. It runs in a fresh world with Earth's gravity and no ground, after every `main.lua`.
declare function test(name: string, body: SunderTask): ()

--- Advances the world by `ticks`, by default 1, and delivers their events.
declare function step(ticks: number?): ()

--- Fails unless two numbers or two vectors are within `tolerance`, by default 1e-6, of each other.
declare function near(actual: number | SunderVectorLike, expected: number | SunderVectorLike, tolerance: number?): ()

--- Simulates a player's input from a device or a menu. Handlers receive it in the next `step`.
declare function input(def: SunderTestInput): ()

--- Adds a player.
declare function join(name: string): (SunderPlayer)

--- Removes a player from the game.
declare function leave(player: SunderPlayer): ()

--- Stages a scenario in the test's world and runs its script, with `data` as its arguments. Call it before the first `step`.
declare function scenario(id: string, data: any): ()
