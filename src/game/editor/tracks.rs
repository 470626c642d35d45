//! Drawing patrols and links with the mouse: click the first tile and then the next, or drag.

use super::{Document, Prompt, stroke::Pen, tools::Tool};
use crate::{game::view::Pointer, grid::Tile, level::Level};
use bevy::prelude::*;

pub(super) fn draw(
    pointer: Res<Pointer>,
    (mut pen, mut document, mut prompt): (ResMut<Pen>, ResMut<Document>, ResMut<Prompt>),
    mut pressed: Local<Option<Tile>>,
) {
    let tool = pen.tool;
    let click = match tool {
        Tool::Patrol => click_patrol,
        Tool::Link => click_link,
        _ => return pen.track.clear(),
    };
    if pointer.right_clicked.is_some() {
        pen.track.clear();
    }
    let down = pointer.pressed.map(Tile::containing);
    *pressed = down.or(*pressed);
    let up = pointer.tile().filter(|&tile| pointer.released && pressed.take() != Some(tile));
    for tile in down.into_iter().chain(up) {
        let mut level = document.level().plain();
        match click(&mut level, &mut pen.track, tile) {
            Ok(true) => document.change(|history| history.push(level, 0)),
            Ok(false) => {}
            Err(cause) => {
                return prompt.notify(format!("{}{}.", cause[..1].to_uppercase(), &cause[1..]));
            }
        }
    }
}

/// `track` is the enemy's tile and the stops so far. It says whether the level changed.
fn click_patrol(level: &mut Level, track: &mut Vec<Tile>, tile: Tile) -> Result<bool, String> {
    let kind = level.enemy_at(tile).and_then(|marker| level.legend().enemy(marker.kind));
    match (track.first().copied(), kind) {
        // Back at its start a round is done, and one with no stops takes the old one away.
        (Some(start), _) if start == tile => {
            let is_removed = std::mem::take(track).len() == 1 && level.patrol_from(start).is_some();
            if is_removed { level.set_patrol(start, &[]).map(|()| true) } else { Ok(false) }
        }
        (_, Some(kind)) if kind.sight.is_some() => {
            *track = vec![tile];
            Ok(false)
        }
        (None, Some(_)) => {
            Err("that enemy always hunts; one with a sight patrols, such as a guard".into())
        }
        (None, None) => Err("click a guard's starting tile first, and then its stops".into()),
        (Some(start), _) => {
            level.set_patrol(start, &[&track[1..], &[tile]].concat())?;
            track.push(tile);
            Ok(true)
        }
    }
}

fn click_link(level: &mut Level, track: &mut Vec<Tile>, tile: Tile) -> Result<bool, String> {
    let is_open = level.grid().is_open(tile);
    match track.last().copied() {
        _ if (track.is_empty() || !is_open) && level.remove_links(tile) => Ok(true),
        _ if !is_open => Err("a cave's mouth must be on open ground".into()),
        None => {
            track.push(tile);
            Ok(false)
        }
        Some(first) => {
            track.clear();
            if first == tile { Ok(false) } else { level.add_link([first, tile]).map(|()| true) }
        }
    }
}
