//! Turns a key or a click into a barricade.

use super::Switches;
use crate::{
    game::{
        editor::Prompt,
        view::{Keys, Pointer},
    },
    grid::Tile,
    rules::{Barricades, CurrentLevel, Deed, Happening},
};
use bevy::prelude::*;

pub(super) fn build(
    (keys, level): (Keys, Res<CurrentLevel>),
    (mut pointer, mut switches, mut prompt): (ResMut<Pointer>, ResMut<Switches>, ResMut<Prompt>),
    mut barricades: Barricades,
    mut commands: Commands,
) {
    // Taken from the pointer, since this click is no order.
    let clicked = pointer.pressed.take_if(|_| switches.building);
    let is_cancelled = pointer.right_clicked.take_if(|_| switches.building).is_some();
    switches.building &= clicked.is_none() && !is_cancelled;
    let Some(point) = clicked.or(pointer.point.filter(|_| keys.typed('b'))) else {
        switches.building ^= keys.typed('b') && level.barricades > 0;
        return;
    };
    if let Err(refusal) = barricades.toggle(Tile::containing(point)) {
        let none = (level.barricades == 0).then(|| "This level has no barricades.".into());
        prompt.notify(none.unwrap_or_else(|| refusal.to_string()));
        commands.write_message(Happening(Deed::Refused, point));
    }
}
