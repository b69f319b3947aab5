//! Bindings for appearance, particles and sound.

use glam::Vec3;
use sunder_content::{LightDef, Name};
use sunder_sim::{
    LookDef, LoopDef, MusicDef, PartId, ParticlesDef, PlayerId, PropDef, Sky, SoundDef, StainDef, Target,
};

use super::from_lua::ShortName;
use super::screen::own;
use super::world::{PART_STEPS, members};
use crate::context::{read, write};

table! {
    /// A sound that has begun.
    struct Heard {
        /// Its file, as `mod:path`.
        file: Name,
        /// Where it comes from.
        position: Option<Vec3>,
        /// 1 is as loud as the file, nearby.
        volume: f32,
        /// 1 is the file's own speed.
        pitch: f32,
        /// The one player who hears it.
        player: Option<PlayerId>,
    }
}

functions! { "What is shown", Play:
    /// Chooses the sky.
    [Setter(0)] fn "sky"(_, name: Sky) {
        write(|sim| sim.set_sky(name))
    }

    /// Colours the parts of `loadBearing` bodies by their share of their limit, or stops. The player can switch it too.
    [Setter(0)] fn "heatMap"(_, on: bool) {
        write(|sim| sim.set_heat_map(on))
    }

    /// Changes how a part, or every part of a body, looks. A dead target is left as it is.
    [Setter(1)] fn "look"(vm, target: Target, def: LookDef) {
        vm.charge(read(|sim| members(sim, target)))?;
        write(|sim| sim.set_look(target, &def))
    }

    /// Adds or changes a shape or a model that is drawn on a part, or with nil removes it.
    [Setter(2)] fn "prop"(_, part: PartId, key: ShortName, def: Option<PropDef>) {
        Ok(write(|sim| sim.set_prop(part, key.0, def.as_ref()))??)
    }

    /// Throws a burst of particles.
    [Skipped] fn "particles"(vm, def: ParticlesDef) {
        vm.charge(PART_STEPS)?;
        write(|sim| sim.particles(def))
    }

    /// Starts or changes bursts from a part, or with nil stops them. They end with the part.
    [Setter(2)] fn "emitter"(_, part: PartId, key: ShortName, def: Option<ParticlesDef>) {
        Ok(write(|sim| sim.set_emitter(part, key.0, def))??)
    }

    /// Adds or replaces a light, or with nil removes it. It follows its part and ends with it. With nil for the part, it
    /// is fixed in the world, and each mod has keys of its own.
    [Setter(2)] fn "light"(vm, part: Option<PartId>, key: ShortName, def: Option<LightDef>) {
        let key = if part.is_some() { key.0 } else { own(vm, key) };
        Ok(write(|sim| sim.set_light(part, key, def))??)
    }

    /// Leaves a stain on the surface at a point.
    [Skipped] fn "stain"(vm, def: StainDef) {
        vm.charge(2 * PART_STEPS)?;
        write(|sim| sim.stain(&def))
    }

    /// Plays a sound once. A run with no window or no speakers only lists it.
    [Skipped] fn "sound"(vm, def: SoundDef) {
        vm.charge(PART_STEPS)?;
        Ok(write(|sim| sim.sound(&def))??)
    }

    /// Starts or changes a sound that repeats, or with nil stops it. It follows its part and ends with it. With nil for
    /// the part, each mod has keys of its own.
    [Setter(2)] fn "loop"(vm, part: Option<PartId>, key: ShortName, def: Option<LoopDef>) {
        let key = if part.is_some() { key.0 } else { own(vm, key) };
        Ok(write(|sim| sim.set_loop(part, key, def))??)
    }

    /// Starts or changes the music. With nil it stops `player`'s, or everyone's.
    [Setter(0)] fn "music"(vm, def: Option<MusicDef>, player: Option<PlayerId>) {
        vm.charge(100 * PART_STEPS)?;
        let def = def.map(|def| MusicDef { player: def.player.or(player), ..def });
        Ok(write(|sim| sim.set_music(player, def))??)
    }

    /// The sounds that have begun in this tick, for tests. Those of impacts and breaks are added at its end.
    [Query] fn "sounds"(_) -> Vec<Heard> {
        Ok(read(|sim| {
            let heard = sim.show().cues.iter().filter(|cue| cue.tick == sim.tick()).map(|cue| Heard {
                file: format!("{}:{}", cue.file.mod_id, cue.file.path).into(),
                position: cue.position,
                volume: cue.volume,
                pitch: cue.pitch,
                player: cue.player,
            });
            heard.collect()
        }))
    }

    /// Displaces the camera for one tick, in metres.
    [Skipped] fn "shake"(_, offset: Vec3) {
        write(|sim| sim.shake(offset))
    }

    /// Freezes the picture for this many ticks, to give a hit weight. It does not change the simulation.
    [Skipped] fn "hitStop"(_, ticks: u32) {
        write(|sim| sim.hit_stop(ticks))
    }

    /// How many particles there are in the bursts that are still showing.
    [Query] fn "particleCount"(vm) -> u32 {
        let (bursts, count) = read(|sim| (sim.show().particles.bursts(sim.tick()).count(), sim.show().particles.bursts(sim.tick()).map(|burst| burst.def.count).sum()));
        vm.charge(bursts / 8)?;
        Ok(count)
    }
}
