//! A sound for each thing that happens. With no sound card, there is silence.

mod mixer;
mod tunes;

use super::data::Progress;
use crate::rules::Happening;
use bevy::prelude::*;
use maudio::{
    audio::sample_rate::SampleRate,
    backend::Backend,
    context::ContextBuilder,
    device::{
        Device,
        device_builder::{DeviceBuilder, DeviceBuilderOps},
    },
};
use mixer::Mixer;
use std::sync::mpsc::{Sender, channel};

/// The sound card, and the way to its thread.
struct Speaker {
    _device: Device<f32>,
    sounds: Sender<mixer::Sound>,
}

pub(super) fn plugin(app: &mut App) {
    match open() {
        Ok(speaker) => _ = app.insert_non_send(speaker).add_systems(Update, play),
        Err(error) => debug!("no sound: {error}"),
    }
}

fn open() -> maudio::MaResult<Speaker> {
    // With no card, ALSA fills the terminal with errors.
    let alsa = std::path::Path::new("/dev/snd").exists().then_some(Backend::Alsa);
    let backends =
        [Backend::Wasapi, Backend::CoreAudio, Backend::PulseAudio].into_iter().chain(alsa);
    let context = ContextBuilder::new().preferred_backends(backends).build()?;
    let ((sounds, arriving), mut mixer) = (channel(), Mixer::default());
    let mut device = DeviceBuilder::playback()
        .f32()
        .context(&context)
        .playback_channels(1)
        .sample_rate(SampleRate::Sr44100)
        .with_callback(move |_, samples| {
            arriving.try_iter().for_each(|sound| mixer.start(sound));
            mixer.fill(samples);
        })?;
    device.device_start()?;
    Ok(Speaker { _device: device, sounds })
}

fn play(
    speaker: NonSend<Speaker>,
    progress: Res<Progress>,
    mut happenings: MessageReader<Happening>,
) {
    for &Happening(deed, _) in happenings.read().filter(|_| !progress.muted) {
        // The ear hears loudness about as the root of the amplitude.
        _ = speaker.sounds.send(mixer::Sound { deed, gain: progress.volume.powi(2) });
    }
}
