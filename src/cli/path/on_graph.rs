//! `orcstar path` on a graph.

use super::{Args, export, report, report::Report};
use crate::lesson::Problem;
use crate::level::{GraphFile, LevelError, graph_file::find_node};
use crate::search::{Algorithm, Graph, Heuristic, Node, Rounded};
use anyhow::Context;
use serde_json::{Map, json};
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

pub fn run(args: &Args, mut file: GraphFile) -> anyhow::Result<ExitCode> {
    let named = |graph: &Graph, name: &str| {
        let unknown = LevelError::new(&args.level, format_args!("no node is called {name}"));
        find_node(graph, name).map_err(|fix| unknown.with_fix(fix))
    };
    let mut options = args.options();
    for change in &args.estimate {
        let parts = change
            .rsplit_once('=')
            .and_then(|(name, cost)| Some((name, cost.trim().parse().ok()?)));
        let (name, cost) = parts.context("write --estimate as NODE=COST, such as Chungju=40")?;
        file.graph.set_estimate(named(&file.graph, name)?, cost)?;
        options.heuristic = Some(Heuristic::Estimates);
    }

    let graph = &file.graph;
    let end = |flag: &str, name: &Option<String>, default: Option<Node>| match name {
        Some(name) => Ok(named(graph, name)?),
        None => default.with_context(|| format!("this graph needs {flag} and a node's name")),
    };
    let name = |node: Node| graph.places()[node as usize].name.as_str();
    let from = end("--from", &args.from, file.start)?;
    if args.all {
        print_distances(args, graph, from)?;
        return Ok(ExitCode::SUCCESS);
    }
    let to = end("--to", &args.to, file.goal)?;
    let by_estimates = options.graph_heuristic() == Heuristic::Estimates;
    if let Some(goal) = file.goal.filter(|&goal| by_estimates && goal != to) {
        let cause = format_args!("its estimates are to {}, not to {}", name(goal), name(to));
        return Err(LevelError::new(&args.level, cause).with_fix("use another heuristic").into());
    }

    let problem = || Problem { ends: [from, to], ..Problem::of_graph(&file) };
    export::run(args, &file.name, problem, options, &[])?;
    let (route, trace) = match args.trace.then(|| graph.trace(from, to, &options)) {
        Some((route, trace)) => (route, Some(trace)),
        None => (graph.route(from, to, &options), None),
    };
    let outcome = route.and_then(|route| {
        let best =
            (!route.shortest).then(|| graph.route(from, to, &options.exact())).transpose()?;
        let names: Vec<&str> = route.nodes.iter().map(|&node| name(node)).collect();
        let blame = best
            .as_ref()
            .filter(|_| by_estimates && options.algorithm != Algorithm::Greedy)
            .and_then(|best| graph.blame(&route, best));
        Ok(Report {
            cost: route.cost,
            expanded: route.expanded,
            picture: [names.join(" → ")].into_iter().chain(blame).collect::<Vec<_>>().join("\n"),
            path: names.into_iter().map(Into::into).collect(),
            best: best.map(|best| best.cost),
        })
    });
    report::print(args, outcome, trace, |node| name(node).into())
}

fn print_distances(args: &Args, graph: &Graph, from: Node) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    let costs = graph.places().iter().map(|place| &place.name).zip(graph.distances(from));
    if args.json {
        let costs: Map<_, _> = costs.map(|(name, cost)| (name.clone(), cost.into())).collect();
        writeln!(out, "{}", json!({ "distances": costs }))?;
    } else {
        for (name, cost) in costs {
            let cost = cost.map_or("-".into(), |cost| Rounded(cost, 3).to_string());
            writeln!(out, "{cost:>10}  {name}")?;
        }
    }
    out.flush()
}
