//! The tiles that each tool covers.

use crate::{
    grid::Tile,
    level::{Level, Span, Symbol},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tool {
    Brush,
    Line,
    Rectangle,
    Outline,
    Fill,
    /// Paints nothing, but sends the orcs somewhere, to try the level out.
    Walk,
    Patrol,
    Link,
}

impl Tool {
    pub fn paints(self) -> bool {
        !matches!(self, Self::Walk | Self::Patrol | Self::Link)
    }
}

/// A line drawn with a square pen.
pub(super) fn line(from: Tile, to: Tile, pen: i32) -> Vec<Span> {
    let (top, reach) = (from.y.min(to.y) - (pen - 1) / 2, (pen - 1) / 2);
    let mut spans = vec![None::<Span>; ((to.y - from.y).abs() + pen) as usize];
    for tile in from.line_to(to) {
        for y in tile.y - reach..tile.y - reach + pen {
            let x = tile.x - reach..tile.x - reach + pen;
            let span = spans[(y - top) as usize].get_or_insert(Span { y, x: x.clone() });
            span.x = span.x.start.min(x.start)..span.x.end.max(x.end);
        }
    }
    spans.into_iter().flatten().collect()
}

/// The tiles of a rectangle that are within `thickness` of its edge.
pub(super) fn rectangle(from: Tile, to: Tile, thickness: i32) -> Vec<Span> {
    let (left, right) = (from.x.min(to.x), from.x.max(to.x) + 1);
    let (top, bottom) = (from.y.min(to.y), from.y.max(to.y) + 1);
    let mut spans = Vec::new();
    for y in top..bottom {
        if (y - top).min(bottom - 1 - y).min((right - left - 1) / 2) < thickness {
            spans.push(Span { y, x: left..right });
        } else {
            spans.extend([left, right - thickness].map(|x| Span { y, x: x..x + thickness }));
        }
    }
    spans
}

/// The patch of like terrain around a tile. It flows around markers, so that they stay.
pub(super) fn fill(level: &Level, start: Tile) -> Vec<Span> {
    let Some(Symbol::Terrain(terrain)) = level.symbol(start) else { return vec![start.into()] };
    let width = level.grid().width() as usize;
    let index = |x: i32, y: i32| y as usize * width + x as usize;
    let mut done = vec![false; width * level.grid().height() as usize];
    level.markers().iter().for_each(|marker| done[index(marker.tile.x, marker.tile.y)] = true);

    let (mut spans, mut pending) = (Vec::new(), vec![Span::from(start)]);
    while let Some(Span { y, x: mut columns }) = pending.pop() {
        while let Some(x) = columns.next() {
            let fits = |x| level.terrain(Tile::new(x, y)) == Some(terrain) && !done[index(x, y)];
            if fits(x) {
                let first = (0..x).rev().take_while(|&x| fits(x)).last().unwrap_or(x);
                let end = (x..).take_while(|&x| fits(x)).last().unwrap_or(x) + 1;
                done[index(first, y)..index(end, y)].fill(true);
                pending.extend([y - 1, y + 1].map(|y| Span { y, x: first..end }));
                spans.push(Span { y, x: first..end });
                columns.start = end;
            }
        }
    }
    spans
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::level::Terrain;

    fn painted(map: &str, spans: impl Fn(&Level) -> Vec<Span>) -> String {
        let text = format!("map = '''{}'''", map.replace('/', "\n"));
        let mut level = Level::from_bytes("level.toml", text.as_bytes()).unwrap();
        level.paint(spans(&level), Symbol::Terrain(Terrain::Road));
        level.to_toml().split("'''").nth(1).unwrap().trim().replace('\n', "/")
    }

    const FIELD: &str = "...../...../...../.....";

    #[test]
    fn a_line_joins_its_ends_side_to_side() {
        let draw = |from, to, pen| painted(FIELD, |_| line(Tile::from(from), Tile::from(to), pen));
        assert_eq!(draw((0, 0), (4, 2), 1), "==.../.===./...==/.....");
        assert_eq!(draw((1, 3), (1, -5), 2), ".==../.==../.==../.==..");
        assert_eq!(draw((4, 0), (4, 0), 3), "...==/...==/...../.....");
    }

    #[test]
    fn a_rectangle_is_hollow_or_solid_from_any_corner() {
        let draw = |edge| painted(FIELD, |_| rectangle(Tile::new(4, 3), Tile::new(1, 0), edge));
        assert_eq!(draw(1), ".====/.=..=/.=..=/.====");
        assert_eq!(draw(i32::MAX), ".====/.====/.====/.====");
    }

    #[test]
    fn a_fill_turns_corners_but_stops_at_diagonals_and_spares_markers() {
        let filled = painted(".#...#./.#P#.#./...#..#", |level| fill(level, Tile::new(4, 2)));
        assert_eq!(filled, ".#===#./.#P#=#./...#==#");
    }
}
