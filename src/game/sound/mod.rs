//! A sound for each thing that happens. With no sound card, there is silence.

#[cfg(not(target_family = "wasm"))]
mod card;
mod mixer;
mod tunes;

use super::data::Progress;
use crate::rules::{Deed, Happening};
use bevy::prelude::*;
use mixer::Sound;

/// A sound doesn't start again within this many seconds, or a horde would deafen.
const RESPITE: f32 = 1.0 / 12.0;

/// What makes a sound heard.
struct Speaker(Box<dyn Fn(Sound)>);

pub(super) fn plugin(app: &mut App) {
    let speaker = cfg_select! {
        target_family = "wasm" => Some(Speaker(Box::new(|sound| {
            super::sharing::page::sound(&mixer::Mixer::whole(sound), tunes::RATE as u32)
        }))),
        _ => card::open().inspect_err(|error| debug!("no sound: {error}")).ok(),
    };
    if let Some(speaker) = speaker {
        app.insert_non_send(speaker).add_systems(Update, play);
    }
}

fn play(
    speaker: NonSend<Speaker>,
    (progress, time): (Res<Progress>, Res<Time<Real>>),
    mut happenings: MessageReader<Happening>,
    mut recent: Local<Vec<(Deed, f32)>>,
) {
    recent.retain(|&(_, began)| time.elapsed_secs() - began < RESPITE);
    for &Happening(deed, _) in happenings.read().filter(|_| !progress.muted) {
        if recent.iter().all(|&(other, _)| other != deed) {
            recent.push((deed, time.elapsed_secs()));
            // The ear hears loudness about as the root of the amplitude.
            speaker.0(Sound { deed, gain: progress.volume.powi(2) });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::mpsc::channel;

    #[test]
    fn a_horde_that_spots_the_orc_is_heard_once() {
        let (mut app, (sender, heard)) = (App::new(), channel());
        app.init_resource::<Progress>().init_resource::<Time<Real>>().add_message::<Happening>();
        app.insert_non_send(Speaker(Box::new(move |sound| sender.send(sound.deed).unwrap())));
        let deeds = [Deed::Spotted; 500].into_iter().chain([Deed::Hit]);
        app.world_mut().write_message_batch(deeds.map(|deed| Happening(deed, Vec2::ZERO)));
        app.add_systems(Update, play).update();
        assert_eq!(Vec::from_iter(heard.try_iter()), [Deed::Spotted, Deed::Hit]);
    }
}
