//! Grids of characters and numbers, and pictures of mazes.

use crate::{
    level_files::utf16,
    level_saving::{fuzz_rounds, mutate},
    tiled_maps::drawn,
};
use fastrand::Rng;
use image::{ImageFormat, Rgba, RgbaImage};
use orcstar::level::Level;

const MAZE: &str = "#####/#..../#.#.#/###.#";
/// That maze, as people write it.
const SPELLINGS: [&str; 24] = [
    "#####\n#....\n#.#.#\n###.#\n",
    "#####\n#\n# # #\n### #",
    "    XXXXX\n    X----\n    X-X-X\n    XXX-X",
    "█████\n█    \n█ █ █\n███ █",
    "# # # # #\n# . . . .\n# . # . #\n# # # . #",
    "# # # # #\n#\n#   #   #\n# # #   #",
    "#,#,#,#,#\n#,.,.,.,.\n#,.,#,.,#\n#,#,#,.,#",
    "x;x;x;x;x\nx;;;;\nx;;x;;x\nx;x;x;;x\n;;;;\n",
    "11111\n10000\n10101\n11101",
    "4 5\n11111\n10000\n10101\n11101",
    "My maze\n\n1 1 1 1 1\n1 0 0 0 0\n1 0 1 0 1\n1 1 1 0 1\n0 0\n",
    "1,1,1,1,1,\n1,0,0,0,0,\n1,0,1,0,1,\n1,1,1,0,1",
    "A,B,C,D,E\n1,1,1,1,1\n1,0,0,0,0\n\n1,0,1,0,1\n1,1,1,0,1",
    "1\t1\t1\t1\t1\n1\t0\t0\t0\t0\n1\t0\t1\t0\t1\n1\t1\t1\t0\t1",
    "1.0 1.0 1.0 1.0 1.0\n1.0 0.0 0.0 0.0 0.0\n1.0 0.0 1.0 0.0 1.0\n1.0 1.0 1.0 0.0 1.0",
    "7,7,7,7,-2147483641\n7,-1,-1,-1,-1\n7,-1,0,-1,7\n7,7,7,-1,7",
    "[[1,1,1,1,1],[1,0,0,0,0],[1,0,1,0,1],[1,1,1,0,1]]",
    "[1, 1, 1, 1, 1],\n[1, 0, 0, 0, 0],\n[1, 0, 1, 0, 1],\n[1, 1, 1, 0, 1],",
    "maze = np.array([[1 1 1 1 1]\n [1 0 0 0 0]\n [1 0 1 0 1]\n [1 1 1 0 1]])",
    "int map[4][5] = {\n {1,1,1,1,1}, // top\n {1,0,0,0,0},\n {1,0,1,0,1},\n {1,1,1,0,1}\n};",
    "const map = [\n 1,1,1,1,1,\n 1,0,0,0,0,\n 1,0,1,0,1,\n 1,1,1,0,1,\n];",
    "level = [\n  \"WWWWW\",\n  \"W    \",\n  \"W W W\",\n  \"WWW W\",\n]",
    "[['#','#','#','#','#'],['#',' ',' ',' ',' '],['#',' ','#',' ','#'],['#','#','#',' ','#']]",
    r#"{"size": [5, 4], "grid": [[1,1,1,1,1],[1,0,0,0,0],[1,0,1,0,1],[1,1,1,0,1]]}"#,
];

fn read(path: &str, bytes: impl AsRef<[u8]>) -> String {
    Level::from_bytes(path, bytes.as_ref()).map_or_else(|error| error.to_string(), |it| drawn(&it))
}

#[test]
fn one_maze_is_read_however_it_is_written_and_saved() {
    for text in SPELLINGS {
        for path in ["maze.txt", "maze.CSV", "maze.json", "maze.map", "maze"] {
            assert_eq!(read(path, text), MAZE, "{path}\n{text}");
        }
        assert_eq!(
            read("a.txt", utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes)),
            MAZE,
            "{text}"
        );
    }
}

#[test]
fn starts_and_goals_follow_the_usual_customs() {
    let grids = [
        ("#S.G#", "#P.*#"),
        ("#S.E#", "#P.*#"),
        ("#A B#", "#P.*#"),
        ("#@ $.#", "#P.*.#"),
        ("%%%%%\n%P.G%\n%%%%%", "#####/#P.E#/#####"),
        ("1 1 1 1\n2 0 0 3", "####/P..*"),
        ("#P,,=E#\n#TW~*G#", "#P,,=E#/#TW~*G#"),
        ("wall,grass,mud\nPlayer,water,wall", "#.,/PW#"),
        ("inf,1,0\n0,1,NaN\n0,0,0", "##./.##/..."),
        ("x,y,z\nstart,1,0\n0,1,0\n0,0,0\n0,0,goal", "P#./.#./.../..*"),
        ("+--+\n|S |\n+--+", "####/#P.#/####"),
    ];
    for (text, expected) in grids {
        assert_eq!(read("a.txt", text), expected, "{text}");
    }
}

#[test]
fn what_is_ambiguous_is_named() {
    let warning =
        |text: &str| Level::from_bytes("a.txt", text.as_bytes()).unwrap().warnings().join("\n");
    assert!(warning("5,5,5\n5,8,5").contains("the walls may not be tile:8"));
    assert!(warning("####\n#..\n####").contains("line 2: this row has 3 tiles"));
    assert!(
        warning("Level 1\n###\n#@#\nLevel 2\n###\n#.#").contains("another grid begins on line 5")
    );
    let faults = [
        ("1,1,1\n1,0\n1,1,1".to_owned(), "a.txt:2:1: this row has 2 tiles, but the map is 3 wide"),
        ("[1,1,1,0]".into(), "doesn't say how wide"),
        (
            "Dear reader,\nthis is a letter about mazes, with no maze in it.".into(),
            "no grid of tiles",
        ),
        ("0,1,".repeat(5000), "outside the limits"),
        ("01\n".repeat(50_000), "outside the limits"),
    ];
    for (text, cause) in faults {
        assert!(read("a.txt", &text).contains(cause), "{:.200}", read("a.txt", &text));
    }
}

fn picture(format: ImageFormat, side: u32, colour: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    RgbaImage::from_fn(side, side, |x, y| Rgba(colour(x, y))).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

const SQUARE_MAZE: &str = "#####/#..../#.#.#/#.#.#/###.#";

fn maze_picture(format: ImageFormat, scale: u32, floor: [u8; 4]) -> Vec<u8> {
    let is_wall = |x, y| SQUARE_MAZE.as_bytes()[(y / scale * 6 + x / scale) as usize] == b'#';
    picture(format, 5 * scale, |x, y| if is_wall(x, y) { [20, 20, 30, 255] } else { floor })
}

#[test]
fn a_picture_gives_a_tile_for_each_of_its_squares() {
    for format in [ImageFormat::Png, ImageFormat::Gif, ImageFormat::Bmp] {
        for (scale, floor) in
            [(1, [255; 4]), (7, [200, 200, 200, 255]), (2, [0; 4]), (3, [255, 0, 0, 255])]
        {
            let path = format!("maze.{}", format.extensions_str()[0]);
            assert_eq!(read(&path, maze_picture(format, scale, floor)), SQUARE_MAZE, "{path}");
        }
    }
    let art = picture(ImageFormat::Png, 16, |x, y| [100 + x as u8, 140, 60 + y as u8, 255]);
    assert!(read("tiles.png", art).contains("no black-and-white one of a maze"));
    let mut huge = maze_picture(ImageFormat::Bmp, 1, [255; 4]);
    huge[18..22].copy_from_slice(&60_000_u32.to_le_bytes());
    assert!(read("huge.bmp", huge).contains("outside the limits"));
}

#[test]
fn damaged_grids_and_pictures_are_refused_or_read_but_never_panic() {
    let pictures = [ImageFormat::Png, ImageFormat::Gif, ImageFormat::Bmp]
        .map(|it| ("a.png", maze_picture(it, 2, [255; 4])));
    let files =
        Vec::from_iter(SPELLINGS.map(|text| ("a.txt", text.into())).into_iter().chain(pictures));
    let mut accepted = 0;
    for (seed, (path, bytes)) in (0..fuzz_rounds()).zip(files.iter().cycle()) {
        let Ok(level) = Level::from_bytes(path, &mutate(&mut Rng::with_seed(seed), bytes)) else {
            continue;
        };
        accepted += 1;
        assert_eq!(
            Level::from_bytes("copy.toml", level.to_toml().as_bytes()),
            Ok(level.plain()),
            "seed {seed}"
        );
    }
    assert!(accepted > fuzz_rounds() / 10, "the damage is too heavy to test much");
}
