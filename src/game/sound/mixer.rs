//! Adds up the sounds that are playing.

use super::tunes::{self, RATE};
use crate::rules::Deed;

/// A sound doesn't start again within this many samples, or a horde would deafen.
const RESPITE: usize = RATE as usize / 12;

#[derive(Clone, Copy)]
pub struct Sound {
    pub deed: Deed,
    pub gain: f32,
}

/// Each sound that is playing, and how many of its samples have been.
#[derive(Default)]
pub struct Mixer(Vec<(Sound, usize)>);

impl Mixer {
    pub fn start(&mut self, sound: Sound) {
        if !self.0.iter().any(|&(other, played)| other.deed == sound.deed && played < RESPITE) {
            self.0.push((sound, 0));
        }
    }

    pub fn fill(&mut self, samples: &mut [f32]) {
        samples.fill(0.0);
        self.0.retain_mut(|(sound, played)| {
            for sample in samples.iter_mut() {
                let Some(own) = tunes::sample(sound.deed, *played) else { return false };
                *sample += own * sound.gain;
                *played += 1;
            }
            true
        });
        samples.iter_mut().for_each(|sample| *sample = sample.tanh());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn heard(deeds: &[Deed], gain: f32) -> Vec<f32> {
        let (mut mixer, mut samples) = (Mixer::default(), vec![1.0; 3 * RATE as usize]);
        deeds.iter().for_each(|&deed| mixer.start(Sound { deed, gain }));
        samples.chunks_mut(441).for_each(|chunk| mixer.fill(chunk));
        assert!(mixer.0.is_empty());
        samples
    }

    #[test]
    fn each_sound_is_audible_and_starts_and_ends_without_a_click() {
        use Deed::*;
        let peak = |samples: &[f32]| samples.iter().fold(0.0_f32, |peak, it| peak.max(it.abs()));
        for deed in [
            Ordered, Refused, Collected, Unlocked, Descended, Spotted, Built, Chopped, Broken,
            KnockedOut, Hit, Won, Lost,
        ] {
            let samples = heard(&[deed], 1.0);
            let end = samples.iter().rposition(|&sample| sample != 0.0).unwrap();
            assert!((0.1..0.9).contains(&peak(&samples)), "{deed:?}: {}", peak(&samples));
            assert!(peak(&samples[..4]).max(peak(&samples[end - 20..])) < 0.02, "{deed:?}");
        }
        assert_eq!(heard(&[Spotted; 500], 1.0), heard(&[Spotted], 1.0));
        assert_eq!(peak(&heard(&[Won], 0.0)), 0.0);
    }
}
