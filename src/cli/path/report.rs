//! Prints a route and its trace, as text or JSON.

use super::Args;
use crate::search::{Entry, NoRoute, Node, Replay, Rounded, Trace, excess};
use serde_json::{Value, json};
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

/// The most lines of each list that a step prints.
const MOST_LINES: usize = 12;

/// A route, whatever it was found on.
pub struct Report {
    pub cost: f64,
    pub expanded: usize,
    pub path: Vec<Value>,
    /// The cost of the shortest route, unless the search guarantees that this is it.
    pub best: Option<f64>,
    /// The route for people to read.
    pub picture: String,
}

/// Prints the outcome of a search. `node` gives a node's JSON: a name, or `[x, y]`.
pub fn print(
    args: &Args,
    outcome: Result<Report, NoRoute>,
    trace: Option<Trace>,
    node: impl Fn(Node) -> Value,
) -> anyhow::Result<ExitCode> {
    if let Err(NoRoute::Unsuited(reason)) = outcome {
        anyhow::bail!("{}: {reason}", args.level.display());
    }
    let mut out = BufWriter::new(io::stdout().lock());
    let replay = trace.map(Replay::new);
    let printed = match args.json {
        true => print_json(&mut out, &outcome, replay, node),
        false => print_text(&mut out, &outcome, replay, node),
    };
    let printed = printed.and_then(|()| out.flush());
    if let Err(reason) = outcome {
        _ = writeln!(io::stderr(), "{}: no route: {reason}", args.level.display());
        return Ok(ExitCode::from(1));
    }
    printed?;
    Ok(ExitCode::SUCCESS)
}

fn name(node: Value) -> String {
    match node {
        Value::String(name) => name,
        tile => format!("({},{})", tile[0], tile[1]),
    }
}

fn print_text(
    out: &mut impl Write,
    outcome: &Result<Report, NoRoute>,
    replay: Option<Replay>,
    node: impl Fn(Node) -> Value,
) -> io::Result<()> {
    let name = |number| name(node(number));
    if let Some(mut replay) = replay {
        let headings = Entry::headings(replay.trace().algorithm());
        for step in 0..=replay.trace().last_step() {
            replay.seek(step);
            writeln!(out, "Step {step}. {}", replay.sentence(name))?;
            let open = replay.open();
            print_list(out, "open", headings, open.len(), open.into_iter(), name)?;
            print_list(out, "closed", headings, replay.closed_count(), replay.closed(), name)?;
            writeln!(out)?;
        }
        if replay.trace().is_cut_short() {
            writeln!(out, "The search went on, but the trace is full.\n")?;
        }
    }
    let Ok(report) = outcome else { return Ok(()) };
    let verdict = match report.best.map(|best| (Rounded(best, 3), excess(report.cost, best))) {
        None => "This route is guaranteed shortest.".into(),
        Some((_, None)) => "This route is shortest, but the search doesn't guarantee that.".into(),
        Some((best, Some(excess))) => format!("That is {excess} more than the shortest, {best}."),
    };
    let (cost, steps, expanded) = (Rounded(report.cost, 3), report.path.len() - 1, report.expanded);
    writeln!(out, "{}\ncost {cost}, steps {steps}, expanded {expanded}\n{verdict}", report.picture)
}

fn print_list(
    out: &mut impl Write,
    title: &str,
    headings: &[&str],
    count: usize,
    entries: impl Iterator<Item = Entry>,
    name: impl Fn(Node) -> String,
) -> io::Result<()> {
    if count == 0 {
        return writeln!(out, "  {title:<7} empty");
    }
    let headings = String::from_iter(headings.iter().map(|heading| format!(" {heading:>8}")));
    writeln!(out, "  {title:<7} {:<12}{headings}  parent", "node")?;
    for entry in entries.take(MOST_LINES) {
        let numbers = entry.numbers().into_iter().map(|cost| format!(" {:>8}", Rounded(cost, 2)));
        let (numbers, parent) =
            (String::from_iter(numbers), entry.parent.map_or("-".into(), &name));
        writeln!(out, "{:10}{:<12}{numbers}  {parent}", "", name(entry.node))?;
    }
    if count > MOST_LINES {
        writeln!(out, "{:10}and {} more", "", count - MOST_LINES)?;
    }
    Ok(())
}

fn print_json(
    out: &mut impl Write,
    outcome: &Result<Report, NoRoute>,
    replay: Option<Replay>,
    node: impl Fn(Node) -> Value,
) -> io::Result<()> {
    let object = match outcome {
        Ok(Report { cost, expanded, path, best, .. }) => json!({
            "cost": cost, "path": path, "expanded": expanded,
            "shortest": best.is_none(), "shortest_cost": best.unwrap_or(*cost),
        }),
        Err(reason) => {
            json!({"cost": null, "path": [], "expanded": null, "error": reason.to_string()})
        }
    };
    let Some(mut replay) = replay else { return writeln!(out, "{object}") };

    // Written step by step, as a long trace would take gigabytes as one value.
    write!(out, "{{\"trace\":[")?;
    for step in 0..=replay.trace().last_step() {
        replay.seek(step);
        let line = |Entry { node: number, f, g, h, g_and_rhs, parent, state }| {
            let state = format!("{state:?}").to_lowercase();
            let mut line = json!({"node": node(number), "f": f, "g": g, "h": h, "parent": parent.map(&node), "state": state});
            g_and_rhs.into_iter().for_each(|costs| line["g_and_rhs"] = json!(costs));
            line
        };
        let record = json!({
            "taken": replay.current().map(&node),
            "changed": replay.changed().map(line).collect::<Value>(),
            "skipped": replay.skipped().iter().copied().map(&node).collect::<Value>(),
            "sentence": replay.sentence(|number| name(node(number))),
        });
        write!(out, "{}{record}", if step == 0 { "" } else { "," })?;
    }
    let (cut_short, other_keys) = (replay.trace().is_cut_short(), &object.to_string()[1..]);
    writeln!(out, "],\"trace_cut_short\":{cut_short},{other_keys}")
}
