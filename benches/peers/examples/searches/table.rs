//! The results as Markdown.

use crate::solvers::SOLVERS;

/// One solver on one map.
pub struct Cell {
    pub mean_us: f64,
    /// How much dearer than the shortest its routes are in all, if it doesn't promise them.
    pub excess: Option<f64>,
    pub unsolved: usize,
}

/// One map.
pub struct Row {
    pub name: String,
    pub uniform: bool,
    /// One for each of the [`SOLVERS`]: `None` if it did not run.
    pub cells: Vec<Option<Cell>>,
    pub prepare_ms: f64,
    pub bytes_a_tile: f64,
}

/// Prints the uniform maps and their means, then the weighted maps and theirs. A solver that ran
/// on no map gets no column.
pub fn print(rows: &[Row]) {
    let ran = |&column: &usize| rows.iter().any(|row| row.cells[column].is_some());
    let columns: Vec<usize> = (0..SOLVERS.len()).filter(ran).collect();
    let line = |name: &str, cell: &dyn Fn(usize) -> Option<String>, tables: [&str; 2]| {
        let cells = columns.iter().map(|&column| cell(column).unwrap_or("–".into()));
        println!("| {name} | {} | {} |", cells.collect::<Vec<_>>().join(" | "), tables.join(" | "));
    };
    line("map", &|column| Some(SOLVERS[column].title.into()), ["prepare, ms", "bytes a tile"]);
    line("---", &|_| Some("---:".into()), ["---:"; 2]);

    for (kind, uniform) in [("uniform", true), ("weighted", false)] {
        let rows: Vec<&Row> = rows.iter().filter(|row| row.uniform == uniform).collect();
        for row in &rows {
            let tables = [&figure(row.prepare_ms), &figure(row.bytes_a_tile)[..]];
            line(&row.name, &|column| row.cells[column].as_ref().map(Cell::text), tables);
        }
        let mean = |column: usize| {
            let logs = rows.iter().map(|row| Some(row.cells[column].as_ref()?.mean_us.ln()));
            Some((logs.sum::<Option<f64>>()? / rows.len() as f64).exp())
        };
        let ratio = |column| Some(format!("**{}×**", figure(mean(0)? / mean(column)?)));
        if !rows.is_empty() {
            line(&format!("{kind}: geometric mean"), &|column| mean(column).map(figure), [""; 2]);
            line("**times `pathfinding`**", &ratio, [""; 2]);
        }
    }
}

impl Cell {
    fn text(&self) -> String {
        let time = figure(self.mean_us);
        match (self.excess.map(|excess| 100.0 * excess), self.unsolved) {
            (None, _) => time,
            (Some(percent), 0) => format!("{time} ({percent:+.1}%)"),
            (Some(percent), unsolved) => format!("{time} ({percent:+.1}%, {unsolved} unsolved)"),
        }
    }
}

fn figure(value: f64) -> String {
    format!("{value:.0$}", usize::from(value < 100.0))
}
