//! Bindings for what each player has on the screen: the camera, the HUD, menus and the playback speed.

use sunder_content::{Decode, Decoder, Name, Node, Type, decode};
use sunder_sim::{CameraRig, HudStyle, LineDef, MenuDef, PanelDef, PlayerId, SpriteDef, Text, ViewModelDef};

use super::from_lua::ShortName;
use super::world::PART_STEPS;
use crate::context::{read, write};
use crate::vm::Vm;

/// Simulated seconds per real second.
struct Pace(f32);

impl Decode for Pace {
    fn decode(node: &Node, cx: &mut Decoder) -> Option<Self> {
        f32::decode_in(node, cx, (0.01..=8.0).into()).map(Self)
    }

    fn schema() -> Type {
        f32::schema()
    }
}

/// Each mod has ids of its own.
pub(super) fn own(vm: &Vm, id: ShortName) -> Name {
    format!("{}:{}", vm.id, id.0).into()
}

functions! { "The screen", Play:
    /// Places the camera, and says how it moves.
    [Setter(0)] fn "camera"(_, def: CameraRig) {
        write(|sim| sim.set_camera(def))
    }

    /// Shows or changes a line of text, or with nil removes it. Each mod has ids of its own.
    [Setter(1)] fn "hud"(vm, id: ShortName, text: Option<Text>, style: Option<HudStyle>) {
        let plain = || decode(&Node::record(Vec::new(), None), &vm.mods.borrow(), &vm.id);
        let style: HudStyle = style.map_or_else(plain, Ok)?;
        Ok(write(|sim| sim.set_hud_for(style.player, own(vm, id), text.map(|text| (text.0, style))))??)
    }

    /// Shows or changes a panel of text, images and bars. With nil it removes `player`'s, or everyone's.
    [Setter(1)] fn "panel"(vm, id: ShortName, def: Option<PanelDef>, player: Option<PlayerId>) {
        let def = def.map(|def| PanelDef { player: def.player.or(player), ..def });
        Ok(write(|sim| sim.set_panel(player, own(vm, id), def))??)
    }

    /// Shows or changes a menu, which `choose` calls `mod:id`. With nil it removes `player`'s, or everyone's.
    [Setter(1)] fn "menu"(vm, id: ShortName, def: Option<MenuDef>, player: Option<PlayerId>) {
        vm.charge(def.as_ref().map_or(0, |def| def.items.len()))?;
        let def = def.map(|def| MenuDef { player: def.player.or(player), ..def });
        Ok(write(|sim| sim.set_menu_for(player, own(vm, id), def))??)
    }

    /// Shows or changes a line in the world. With nil it removes `player`'s, or everyone's.
    [Setter(1)] fn "line"(vm, id: ShortName, def: Option<LineDef>, player: Option<PlayerId>) {
        vm.charge(PART_STEPS)?;
        let def = def.map(|def| LineDef { player: def.player.or(player), ..def });
        Ok(write(|sim| sim.set_line(player, own(vm, id), def))??)
    }

    /// Shows or changes an image in the world. With nil it removes `player`'s, or everyone's.
    [Setter(1)] fn "sprite"(vm, id: ShortName, def: Option<SpriteDef>, player: Option<PlayerId>) {
        vm.charge(PART_STEPS)?;
        let def = def.map(|def| SpriteDef { player: def.player.or(player), ..def });
        Ok(write(|sim| sim.set_sprite(player, own(vm, id), def))??)
    }

    /// Shows or changes what is held in the first person, which never pokes through a wall. With nil it removes
    /// `player`'s, or everyone's.
    [Setter(1)] fn "viewModel"(vm, id: ShortName, def: Option<ViewModelDef>, player: Option<PlayerId>) {
        let def = def.map(|def| ViewModelDef { player: def.player.or(player), ..def });
        Ok(write(|sim| sim.set_view_model(player, own(vm, id), def))??)
    }

    /// Translates a text into a language, using the mods' `locale` tables. You rarely need it, because the window
    /// translates what it shows.
    [Always] fn "translate"(vm, text: Text, language: ShortName) -> Name {
        vm.charge(50 * PART_STEPS + text.0.len())?;
        Ok(read(|sim| sim.catalog().translations().translate(&text.0, &language.0)).into())
    }

    /// Shows or hides the bar under the scene. By default it is hidden while the camera follows the look.
    [Setter(0)] fn "bar"(_, shown: bool) {
        write(|sim| sim.set_bar(shown))
    }

    /// Sets slow motion or fast forward, from 0.01 to 8 times normal speed. It does not change the simulation.
    [Setter(0)] fn "setPace"(_, speed: Pace) {
        write(|sim| sim.set_pace(speed.0))
    }

    /// Returns the speed that `setPace` last set, which starts at 1.
    [Query] fn "pace"(_) -> f32 {
        Ok(read(|sim| sim.show().interface.pace.unwrap_or(1.0)))
    }

    /// Opens or closes the inspector of the part under the pointer. The player can switch it too.
    [Setter(0)] fn "inspector"(_, open: bool) {
        write(|sim| sim.set_inspector(open))
    }
}
