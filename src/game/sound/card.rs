//! The sound card, which mixes on a thread of its own.

use super::{Speaker, mixer::Mixer};
use maudio::{
    audio::sample_rate::SampleRate,
    backend::Backend,
    context::ContextBuilder,
    device::device_builder::{DeviceBuilder, DeviceBuilderOps},
};
use std::sync::mpsc::channel;

pub(super) fn open() -> maudio::MaResult<Speaker> {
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
    Ok(Speaker(Box::new(move |sound| {
        // It plays for as long as it is kept.
        let _playing = &device;
        _ = sounds.send(sound);
    })))
}
