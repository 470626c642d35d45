//! Random input and resizing, in every mode.

use super::desktop::Desktop;
use fastrand::Rng;

/// No Ctrl or Return: this plays and paints, and types no file names.
const KEYS: &str = "Tab Tab e e l n n p r i o f b c m g v q t 1 2 5 6 7 8 9 0 space Escape Escape Left Right Home End plus minus bracketright bracketleft";

fn random_input(rng: &mut Rng, size: &mut (u32, u32)) -> String {
    let mut place = || format!("mousemove {} {}", rng.u32(..size.0), rng.u32(..size.1));
    let (here, there) = (place(), place());
    match rng.u32(..100) {
        0..35 => format!("key {}", rng.choice(KEYS.split(' ').collect::<Vec<_>>()).unwrap()),
        35..65 => format!("{here} click 1"),
        65..85 => format!(
            "{here} mousedown {0} sleep 0.06 {there} sleep 0.06 mouseup {0}",
            [1, 1, 3][rng.usize(..3)]
        ),
        85..96 => format!("{here} click {}", rng.u32(4..=5)),
        _ => {
            *size = (rng.u32(640..=1280), rng.u32(480..=720));
            format!("search --name orcstar windowsize {} {}", size.0, size.1)
        }
    }
}

/// `ORCSTAR_SOAK_INPUTS` sets the length.
#[test]
#[ignore = "needs Xvfb"]
fn random_input_and_resizing_crash_nothing() {
    let inputs = std::env::var("ORCSTAR_SOAK_INPUTS").map_or(200, |inputs| inputs.parse().unwrap());
    let (mut desktop, mut rng, mut size) = (Desktop::new(), Rng::with_seed(inputs), (1280, 720));
    desktop.start(&[]);
    for input in 0..inputs {
        desktop.xdotool(&format!("sleep 0.03 {}", random_input(&mut rng, &mut size)));
        let megabytes = desktop.megabytes();
        assert!(megabytes < 450, "{megabytes} MB after {input} inputs");
        if input % 200 == 0 {
            eprintln!("{input} inputs: {megabytes} MB");
        }
    }
}
