//! A private display with the game running on it.

use bevy::math::{UVec2, Vec2};
use image::RgbImage;
use std::{
    fs,
    io::{BufRead, BufReader},
    path::PathBuf,
    process::{Child, Command, Stdio},
    sync::mpsc::{Receiver, channel},
    thread,
    time::{Duration, Instant},
};
use tempfile::TempDir;

/// Far more than anything takes: these tests check what happens, not how soon.
const DEADLINE: Duration = Duration::from_secs(60);

pub struct Desktop {
    /// The game's working directory.
    pub folder: TempDir,
    display: String,
    server: Child,
    game: Option<(Child, Receiver<String>)>,
}

impl Desktop {
    pub fn new() -> Self {
        Self::sized(UVec2::new(1280, 720))
    }

    pub fn sized(size: UVec2) -> Self {
        let mut server = Command::new("Xvfb")
            .args([
                "-displayfd",
                "1",
                "-noreset",
                "-screen",
                "0",
                &format!("{}x{}x24", size.x, size.y),
            ])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .expect("Xvfb is installed");
        let mut number = String::new();
        BufReader::new(server.stdout.take().unwrap()).read_line(&mut number).unwrap();
        Self {
            folder: TempDir::new().unwrap(),
            display: format!(":{}", number.trim()),
            server,
            game: None,
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Saves a level whose rows are separated by `/`.
    pub fn write_level(&self, name: &str, rows: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), format!("map = '''\n{}\n'''\n", rows.replace('/', "\n")))
            .unwrap();
    }

    /// A command that runs on this display, in the game's folder.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.folder)
            .env("DISPLAY", &self.display)
            .env("XDG_DATA_HOME", self.path("data"))
            .env_remove("WAYLAND_DISPLAY");
        command
    }

    pub fn orcstar(&self, args: &[&str]) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_orcstar"));
        command.args(args).env("RUST_LOG", "orcstar=debug").env("NO_COLOR", "1");
        command
    }

    pub fn start(&mut self, args: &[&str]) {
        self.launch(self.orcstar(args));
    }

    /// Starts the game, and returns once it has drawn its panels.
    pub fn launch(&mut self, mut command: Command) {
        if let Some((mut earlier, _)) = self.game.take() {
            _ = earlier.kill().and_then(|()| earlier.wait());
        }
        let mut game = command.stderr(Stdio::piped()).spawn().unwrap();
        let (lines, (sender, log)) =
            (BufReader::new(game.stderr.take().unwrap()).lines(), channel());
        thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
        self.game = Some((game, log));
        self.wait_to_see("the panels' gold text", |picture| {
            count(picture, [0xf4, 0xc4, 0x58]) > 50
        });
        self.xdotool("search --name orcstar windowfocus --sync");
    }

    /// Runs xdotool commands, such as `mousemove 10 10 click 1 key Tab`.
    pub fn xdotool(&self, script: &str) {
        assert!(
            self.command("xdotool").args(script.split_whitespace()).status().unwrap().success()
        );
    }

    pub fn click(&self, at: Vec2) {
        self.xdotool(&format!("mousemove {} {} click 1", at.x as i32, at.y as i32));
    }

    /// Reads the log up to the next line that holds `text`, and returns that line.
    #[track_caller]
    pub fn wait_for(&self, text: &str) -> String {
        let (log, began) = (&self.game.as_ref().expect("the game was started").1, Instant::now());
        loop {
            let line = log.recv_timeout(DEADLINE.saturating_sub(began.elapsed()));
            let line = line.unwrap_or_else(|_| panic!("the game never logged `{text}`"));
            eprintln!("{line}");
            if line.contains(text) {
                return line;
            }
        }
    }

    /// The game's resident memory in megabytes. It fails, with the log, if the game has ended.
    pub fn megabytes(&mut self) -> u64 {
        let (game, log) = self.game.as_mut().expect("the game was started");
        if let Some(status) = game.try_wait().unwrap() {
            panic!("the game ended with {status}:\n{}", log.iter().collect::<Vec<_>>().join("\n"));
        }
        let pages = fs::read_to_string(format!("/proc/{}/statm", game.id())).unwrap();
        pages.split(' ').nth(1).unwrap().parse::<u64>().unwrap() / 256
    }

    pub fn picture(&self) -> RgbImage {
        let output =
            self.command("import").args(["-window", "root", "-quality", "10", "png:-"]).output();
        image::load_from_memory(&output.expect("ImageMagick is installed").stdout)
            .unwrap()
            .into_rgb8()
    }

    /// Returns the first picture of the screen that passes `test`.
    #[track_caller]
    pub fn wait_to_see(&self, what: &str, test: impl Fn(&RgbImage) -> bool) -> RgbImage {
        let began = Instant::now();
        loop {
            let picture = self.picture();
            if test(&picture) {
                return picture;
            }
            assert!(began.elapsed() < DEADLINE, "the screen never showed {what}");
            thread::sleep(Duration::from_millis(150));
        }
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        for process in self.game.iter_mut().map(|(game, _)| game).chain([&mut self.server]) {
            _ = process.kill().and_then(|()| process.wait());
        }
    }
}

/// Whether a pixel has this colour, give or take rounding.
pub fn is_about(pixel: [u8; 3], colour: [u8; 3]) -> bool {
    pixel.iter().zip(colour).all(|(a, b)| a.abs_diff(b) <= 3)
}

/// How many pixels have this colour.
pub fn count(picture: &RgbImage, colour: [u8; 3]) -> usize {
    picture.pixels().filter(|pixel| is_about(pixel.0, colour)).count()
}
