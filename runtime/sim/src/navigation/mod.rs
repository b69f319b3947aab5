//! Paths for characters, over and around what is there now.
//!
//! Space is a grid of columns, in tiles. Each column lists the floors on which a character has room to stand, as in Mikko
//! Mononen's Recast. A tile is built when a search first reaches it, and again once a part in it has changed. It follows from
//! the world alone, so the cache is not saved and never changes a result.

mod columns;
mod grid;
mod search;
mod tile;

use std::sync::{Mutex, PoisonError};

use bevy::math::{Vec3, ops};
use sunder_content::{CharacterDef, Diagnostic, record};
use sunder_world::ext::*;
use sunder_world::{Bodies, Body, BodyId, Handle, World};

use crate::motion::{APOTHEM, PEBBLE_SHARE};
use grid::{Grid, Tiles};

/// Sizes of character whose tiles are kept.
const MAX_AGENTS: usize = 4;
/// What moves faster than this is not counted on to stay, m/s.
const MAX_SPEED: f32 = 0.5;

record! {
    /// The character that a path is for, and how to search.
    pub struct PathOptions("a path's options") {
        /// A character, whose sizes and layers count.
        body: Option<BodyId>,
        /// The sizes of a character, in place of a `body`'s. By default those of `character = {}`.
        character: Option<CharacterDef>,
        /// The greatest height that it will jump down from, m.
        drop: f32 = 1.5; in 0.0..=1e3,
        /// Bodies that are not in its way, such as doors that it can push.
        ignore: Option<Bodies>,
        /// The longest path that is looked for, m. By default 50 more than three times the distance.
        range: Option<f32>; in 0.0..=1e5,
        /// Whether to return a path to the nearest reachable place, if the goal cannot be reached.
        partial: bool = false,
    }
}

/// What decides where a character can go, m.
#[derive(Clone, Copy, PartialEq)]
struct Agent {
    radius: f32,
    height: f32,
    step: f32,
    drop: f32,
    /// The cosine of the steepest ground.
    min_cosine: f32,
    /// The side of a column.
    cell: f32,
    /// The most that it rises from one column to the next.
    climb: f32,
}

impl Agent {
    fn new(def: CharacterDef, drop: f32) -> Agent {
        let (step, cell) = (def.step_height(), def.radius * 2.0 / 3.0);
        let climb = step.max(cell * ops::tan(def.slope)) + 1e-3;
        let min_cosine = ops::cos(def.slope) - 1e-4;
        Agent { radius: APOTHEM * def.radius, height: def.height, step, drop: drop.max(climb), min_cosine, cell, climb }
    }
}

/// The outcome of a search.
pub struct Path {
    /// Where to walk to in turn, ending near the goal. `None` if there is no way.
    pub points: Option<Vec<Vec3>>,
    /// The tiles that were looked at, built or not.
    pub tiles: usize,
}

/// The tiles that searches have built, for each size of character.
#[derive(Default)]
pub(crate) struct Navigation(Mutex<Vec<(Agent, Tiles)>>);

impl Navigation {
    pub fn path(&self, world: &World, from: Vec3, to: Vec3, options: &PathOptions) -> Result<Path, Diagnostic> {
        let walker = options.body.map(|id| world.require(id).map(|()| &world[id])).transpose()?;
        let def = match (options.character, options.body.zip(walker)) {
            (Some(def), _) => def,
            (None, Some((id, body))) => body.character().map(|it| it.def).ok_or_else(|| {
                Diagnostic::error(format!("{} is not a character", Handle::from(id)))
                    .help("give its sizes as `character`")
            })?,
            (None, None) => CharacterDef::default(),
        };
        let agent = Agent::new(def, options.drop);
        let is_obstacle = |id: BodyId, body: &Body| {
            let is_pebble = !body.is_static() && body.bounds().half_extents().length() < PEBBLE_SHARE * agent.step;
            let is_ignored = Some(id) == options.body || options.ignore.as_ref().is_some_and(|all| all.contains(id));
            let stays = body.is_asleep() || body.velocity().length() < MAX_SPEED;
            let collides = walker.is_none_or(|walker| walker.collides_with(body));
            stays && collides && !is_pebble && !is_ignored && body.character().is_none()
        };
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = all.iter().position(|own| own.0 == agent).map(|nth| all.remove(nth));
        all.truncate(MAX_AGENTS - 1);
        all.insert(0, known.unwrap_or_else(|| (agent, Tiles::default())));
        let mut grid = Grid::new(world, agent, &is_obstacle, &mut all[0].1);
        let range = options.range.unwrap_or(50.0 + 3.0 * from.distance(to));
        let points = search::path(&mut grid, from, to, range, options.partial);
        Ok(Path { points, tiles: grid.visited() })
    }
}
