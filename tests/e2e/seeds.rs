//! Breaking by seed, from one process to another.

use crate::sandbox::Sandbox;

/// Things that break in each of the ways that there are, and how to tell of their pieces.
const THINGS: &str = "sunder.set('world', 'gravity', { 0, 0, 0 })
local cube = { box = { 1, 1, 1 } }
local things = {
    { shape = cube, material = 'wood', toughness = 10 },
    { shape = { box = { 0.02, 2, 2 } }, material = 'glass', toughness = 1, pieces = 20 },
    { shape = { sphere = 0.5 }, health = 1 },
    { shape = { mesh = 'gallery:models/ring.obj' }, toughness = 1 },
    { shape = { box = { 0.6, 0.6, 0.6 } }, material = 'glass', model = 'energy' },
    { shape = cube, strength = 1, static = true },
    { shape = cube, health = 4, fracture = { cells = 8 } },
    { solid = { shape = cube, cell = 0.125 }, health = 1 },
    { parts = { { shape = cube, health = 1 }, { shape = cube, position = { 1, 0, 0 } } } },
    { shape = cube, toughness = 1, pieces = 0 },
}
local function spawn(nth, place, turn)
    things[nth].position, things[nth].rotation = place, { yaw = turn, pitch = turn / 3 }
    return sunder.spawn(things[nth])
end
local function tell(nth, pieces)
    local sizes = {}
    for i, piece in ipairs(pieces) do sizes[i] = { piece.volume, piece.mass, #piece.parts } end
    sunder.emit('pieces', { nth = nth, sizes = sizes })
end
";

/// Hits each thing off its centre, and prints its first break as a call.
const SERVER: &str = "for nth = 1, #things do
    local body = spawn(nth, { 10 * nth, 0, 0 }, 0.1 * nth)
    local parts, heard = body.parts, nil
    heard = sunder.on('break', { body = body }, function(e)
        heard:cancel()
        tell(nth, e.pieces)
        local at = sunder.toLocal(body, e.point)
        local call = 'mirror(%d, %d, { %.9g, %.9g, %.9g }, %d)'
        sunder.emit('call', string.format(call, nth, table.find(parts, e.part), at.x, at.y, at.z, e.seed))
    end)
    -- Just where two steps of the point's rounding meet.
    local function edge() return (math.random(250) + 0.5) / 1024 end
    sunder.damage(body, 1e9, sunder.toWorld(body, { -edge(), edge(), edge() }))
end";

/// Has broken other things before, and has its twins elsewhere.
const CLIENT: &str = "for nth = 1, #things do sunder.breakNow(spawn(nth, { 10 * nth, 50, 0 }, 0)) end
things[#things].pieces = 6
local function mirror(nth, part, at, seed)
    local twin = spawn(nth, { -3, 7 * nth, 11 }, 1)
    tell(nth, sunder.breakNow(twin.parts[part], sunder.toWorld(twin, at), seed))
end
";

#[test]
fn the_seed_and_point_of_a_break_make_the_same_pieces_in_another_process() {
    let sandbox = Sandbox::playing("");
    sandbox.add_mod("m", r#"depends: {"gallery": "*"}"#, &[]);
    let run = |script: &str, seed: u32| {
        sandbox.write("mods/m/play.lua", format!("{THINGS}{script}"));
        let events = sandbox.ok(&format!("run m --ticks 1 --seed {seed} --events -")).json_lines();
        let of = |name: &str, key: &str| -> Vec<_> {
            events.iter().filter(|event| event["event"] == name).map(|event| event[key].clone()).collect()
        };
        (of("m:pieces", "sizes"), of("m:call", "data"))
    };
    for seed in 1..=3 {
        let (pieces, calls) = run(SERVER, seed);
        assert_eq!(calls.len(), 10);
        let calls: Vec<_> = calls.iter().map(|call| call.as_str().unwrap()).collect();
        let (twins, _) = run(&format!("{CLIENT}{}", calls.join("\n")), seed + 100);
        assert_eq!(twins.len(), 10);
        for ((pieces, twins), call) in pieces.iter().zip(&twins).zip(calls) {
            assert_eq!(pieces, twins, "{call}");
        }
        // The energy model chose its own number of pieces, so the seed must have carried that.
        assert_ne!(pieces[4].as_array().unwrap().len(), 6);
    }
}
