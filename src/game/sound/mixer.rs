//! Adds up the sounds that are playing.

use super::tunes;
use crate::rules::Deed;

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
        self.0.push((sound, 0));
    }

    /// One sound from its start to its end, for a browser, which does its own mixing.
    #[cfg(any(target_family = "wasm", test))]
    pub fn whole(sound: Sound) -> Vec<f32> {
        let (mut mixer, mut samples) = (Self::default(), Vec::new());
        mixer.start(sound);
        while !mixer.0.is_empty() {
            let mut chunk = [0.0; 512];
            mixer.fill(&mut chunk);
            samples.extend(chunk);
        }
        samples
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

    #[test]
    fn each_sound_is_audible_and_starts_and_ends_without_a_click() {
        use Deed::*;
        let peak = |samples: &[f32]| samples.iter().fold(0.0_f32, |peak, it| peak.max(it.abs()));
        for deed in [
            Ordered, Refused, Collected, Unlocked, Descended, Spotted, Built, Chopped, Broken,
            KnockedOut, Hit, Won, Lost,
        ] {
            let samples = Mixer::whole(Sound { deed, gain: 1.0 });
            let end = samples.iter().rposition(|&sample| sample != 0.0).unwrap();
            assert!((0.1..0.9).contains(&peak(&samples)), "{deed:?}: {}", peak(&samples));
            assert!(peak(&samples[..4]).max(peak(&samples[end - 20..])) < 0.02, "{deed:?}");
        }
        assert_eq!(peak(&Mixer::whole(Sound { deed: Won, gain: 0.0 })), 0.0);
    }
}
