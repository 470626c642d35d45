//! The sounds, as a few notes each.

use crate::rules::Deed;
use std::f32::consts::TAU;

/// Samples a second.
pub const RATE: f32 = 44_100.0;
/// The seconds in which a note swells, so that it starts with no click.
const ATTACK: f32 = 0.004;

#[derive(Clone, Copy)]
enum Voice {
    /// Round, as of wood or a drum.
    Soft,
    Bell,
    /// Brassy.
    Horn,
    /// Noise, which is the duller for a lower pitch.
    Rattle,
}

/// Its voice; when it starts and how long it lasts; the pitches that it slides between, as MIDI
/// numbers them; and its loudness.
struct Note(Voice, [f32; 2], [u8; 2], f32);

fn notes(deed: Deed) -> &'static [Note] {
    use Voice::*;
    match deed {
        Deed::Ordered => &[Note(Soft, [0.0, 0.07], [72, 79], 0.22)],
        Deed::Refused => {
            &[Note(Horn, [0.0, 0.08], [50, 50], 0.2), Note(Horn, [0.1, 0.12], [46, 46], 0.2)]
        }
        Deed::Collected => {
            &[Note(Bell, [0.0, 0.12], [83, 83], 0.3), Note(Bell, [0.07, 0.45], [88, 88], 0.35)]
        }
        Deed::Unlocked => &[
            Note(Bell, [0.0, 0.15], [91, 91], 0.25),
            Note(Rattle, [0.14, 0.06], [112, 112], 0.3),
            Note(Soft, [0.24, 0.2], [50, 43], 0.5),
            Note(Bell, [0.24, 0.5], [79, 79], 0.2),
        ],
        Deed::Descended => {
            &[Note(Soft, [0.0, 0.25], [67, 48], 0.35), Note(Soft, [0.25, 0.25], [48, 67], 0.3)]
        }
        Deed::Spotted => {
            &[Note(Horn, [0.0, 0.09], [69, 69], 0.25), Note(Horn, [0.09, 0.25], [75, 76], 0.3)]
        }
        Deed::Built => &[
            Note(Soft, [0.0, 0.09], [55, 45], 0.5),
            Note(Soft, [0.1, 0.12], [59, 47], 0.5),
            Note(Rattle, [0.0, 0.04], [100, 100], 0.2),
        ],
        Deed::Chopped => {
            &[Note(Rattle, [0.0, 0.06], [104, 90], 0.2), Note(Soft, [0.0, 0.07], [60, 50], 0.25)]
        }
        Deed::Broken => {
            &[Note(Rattle, [0.0, 0.45], [108, 72], 0.45), Note(Soft, [0.0, 0.3], [48, 34], 0.45)]
        }
        Deed::KnockedOut => &[
            Note(Soft, [0.0, 0.14], [57, 40], 0.55),
            Note(Bell, [0.02, 0.35], [77, 76], 0.2),
            Note(Soft, [0.2, 0.1], [93, 98], 0.1),
            Note(Soft, [0.33, 0.1], [93, 98], 0.1),
        ],
        Deed::Hit => {
            &[Note(Rattle, [0.0, 0.16], [110, 84], 0.4), Note(Horn, [0.0, 0.3], [55, 38], 0.45)]
        }
        Deed::Won => &[
            Note(Horn, [0.25, 0.14], [67, 67], 0.28),
            Note(Horn, [0.38, 0.14], [72, 72], 0.28),
            Note(Horn, [0.51, 0.14], [76, 76], 0.28),
            Note(Horn, [0.64, 0.9], [79, 79], 0.25),
            Note(Horn, [0.64, 0.9], [72, 72], 0.18),
            Note(Bell, [0.64, 1.1], [88, 88], 0.15),
        ],
        Deed::Lost => &[
            Note(Horn, [0.35, 0.3], [58, 58], 0.28),
            Note(Horn, [0.62, 0.3], [57, 57], 0.28),
            Note(Horn, [0.9, 0.9], [56, 53], 0.3),
        ],
    }
}

/// One sample of a sound, or `None` past its end.
pub fn sample(deed: Deed, index: usize) -> Option<f32> {
    let time = index as f32 / RATE;
    let unfinished =
        notes(deed).iter().filter(|Note(_, [start, length], ..)| time < start + length);
    unfinished.map(|note| note.at(time)).reduce(|a, b| a + b)
}

impl Note {
    fn at(&self, time: f32) -> f32 {
        let Self(voice, [start, length], pitches, loudness) = *self;
        let time = (time - start).max(0.0);
        let [from, to] = pitches.map(|pitch| 440.0 * ((f32::from(pitch) - 69.0) / 12.0).exp2());
        let cycles = time * (from + (to - from) * time / length / 2.0);
        let partial = |multiple: f32| (cycles * multiple * TAU).sin();
        let left = 1.0 - time / length;
        let wave = match voice {
            Voice::Soft => partial(1.0) + 0.15 * partial(2.0),
            Voice::Bell => {
                0.8 * partial(1.0) + 0.3 * left * partial(2.76) + 0.1 * left * partial(5.4)
            }
            Voice::Horn => 0.6 * (1..=6).map(|n| partial(n as f32) / n as f32).sum::<f32>(),
            Voice::Rattle => fastrand::Rng::with_seed((cycles * 2.0) as u64).f32() * 2.0 - 1.0,
        };
        wave * loudness * (time / ATTACK).min(1.0) * left.powf(1.5)
    }
}
