//! Graphs, their files, and the worked example.

use fastrand::Rng;
use orcstar::level::GraphFile;
use orcstar::search::{Algorithm, Graph, Heuristic, NoRoute, Options, Replay, Road};

const KOREA: &str = include_str!("../../assets/graphs/korea.toml");

fn read(text: &str) -> Result<GraphFile, String> {
    GraphFile::from_bytes("roads.toml", text.as_bytes()).map_err(|error| error.to_string())
}

/// The cost from Seoul to Busan by the estimates, and the nodes closed with their f.
fn by_estimates(graph: &Graph) -> (f64, Vec<(&str, f64)>) {
    let options = Options { heuristic: Some(Heuristic::Estimates), ..Algorithm::AStar.into() };
    let [from, to] = ["Seoul", "Busan"].map(|name| graph.node(name).unwrap());
    let (route, trace) = graph.trace(from, to, &options);
    let (route, mut replay) = (route.unwrap(), Replay::new(trace));
    assert!(!route.shortest);
    replay.seek(usize::MAX);
    let line = |node: u32, f: f64| (graph.places()[node as usize].name.as_str(), f.round());
    let mut closed: Vec<_> = replay.closed().map(|entry| line(entry.node, entry.f)).collect();
    closed.reverse();
    (route.cost, closed)
}

#[test]
fn an_overestimate_hides_the_best_road_to_busan() {
    let GraphFile { mut graph, start, goal, .. } = read(KOREA).unwrap();
    let best = graph.route(start.unwrap(), goal.unwrap(), &Options::default()).unwrap();
    assert_eq!((best.cost, best.shortest), (34.0, true));

    let closed = vec![("Seoul", 0.0), ("Chungju", 30.0), ("Pohang", 39.0), ("Busan", 39.0)];
    assert_eq!(by_estimates(&graph), (39.0, closed));
    assert!(graph.overestimates(goal.unwrap()).contains(&(graph.node("Daejeon").unwrap(), 19.0)));

    graph.set_estimate(graph.node("Chungju").unwrap(), 40.0).unwrap();
    let closed = vec![("Seoul", 0.0), ("Daejeon", 45.0), ("Daegu", 34.0), ("Busan", 34.0)];
    assert_eq!(by_estimates(&graph), (34.0, closed));
}

#[test]
fn every_search_of_a_random_graph_agrees_with_floyd_warshall() {
    let rng = &mut Rng::with_seed(9);
    for _ in 0..300 {
        let (count, mut graph) = (rng.usize(1..12), Graph::default());
        let mut best = vec![vec![f64::INFINITY; count]; count];
        for (node, row) in best.iter_mut().enumerate() {
            graph.add_node(&format!("n{node}"), [rng.f32() * 90.0, rng.f32()]).unwrap();
            row[node] = 0.0;
        }
        for _ in 0..rng.usize(..3 * count) {
            let (a, b, one_way) = (rng.usize(..count), rng.usize(..count), rng.bool());
            let cost = f64::from(rng.u8(1..40)) / 10.0;
            graph.add_road(Road { from: a as u32, to: b as u32, cost, one_way }).unwrap();
            best[a][b] = best[a][b].min(cost);
            best[b][a] = best[b][a].min(if one_way { f64::INFINITY } else { cost });
        }
        for n in 0..count.pow(3) {
            let (via, a, b) = (n / count / count, n / count % count, n % count);
            best[a][b] = best[a][b].min(best[a][via] + best[via][b]);
        }
        let (from, to) = (rng.usize(..count), rng.usize(..count));
        for (node, row) in (0..).zip(&best) {
            // Never too high, but inconsistent, so that nodes must be reopened.
            graph.set_estimate(node, row[to].min(9.0) * rng.f64()).unwrap();
        }
        let same = |a: Option<f64>, b: f64| a.map_or(b.is_infinite(), |a| (a - b).abs() < 1e-6);
        let all = graph.distances(from as u32);
        assert!(all.iter().zip(&best[from]).all(|(&found, &best)| same(found, best)));

        let inexact = [Algorithm::Greedy, Algorithm::Bfs, Algorithm::WeightedAStar];
        for &algorithm in Algorithm::ALL.iter().filter(|algorithm| !inexact.contains(algorithm)) {
            let heuristic = rng.choice(Heuristic::ALL).copied();
            match graph.route(from as u32, to as u32, &Options { heuristic, ..algorithm.into() }) {
                Err(NoRoute::Unsuited(_)) => {}
                route => {
                    let route = route.ok();
                    assert!(
                        same(route.as_ref().map(|route| route.cost), best[from][to]),
                        "{algorithm}"
                    );
                    assert!(
                        route.is_none_or(|route| route.shortest && route.nodes[0] == from as u32)
                    );
                }
            }
        }
    }
}

#[test]
fn a_graph_reads_the_same_however_it_was_saved() {
    let text = KOREA.replace("Gunsan", "군산 항");
    let clean = read(&text).unwrap();
    let utf16 = ["\u{feff}", &text].concat().encode_utf16().flat_map(u16::to_le_bytes).collect();
    let retyped = [text.replace('\n', "  \r\n\t"), format!("\u{feff}\n\n{text}")];
    for bytes in retyped.map(String::into_bytes).into_iter().chain([utf16]) {
        assert!(GraphFile::is_graph(&bytes));
        assert_eq!(GraphFile::from_bytes("길.TOML", &bytes).unwrap(), clean);
    }
    assert!(!GraphFile::is_graph(include_bytes!("../../assets/lessons/five-by-five.toml")));
}

#[test]
fn a_fault_in_a_graph_is_located_and_named() {
    for (right, wrong, message) in [
        ("cost = 3 ", "cost = -3 ", ":32:45: the road from Daegu to Pohang costs -3"),
        ("cost = 3 ", "cost = 0 ", "Daegu to Pohang costs 0"),
        ("cost = 3 ", "cost = nan ", "Daegu to Pohang costs NaN"),
        ("cost = 3 ", "cost = '3' ", "the cost from Daegu to Pohang is not a number"),
        ("cost = 3 ", "cots = 3 ", "did you mean `cost`?"),
        ("to = \"Gwangju\"", "to = \"Gwanju\"", "did you mean Gwangju?"),
        ("name = \"Daegu\"", "name = \"Seoul\"", "two nodes are called Seoul"),
        ("estimate = 50", "estimate = -50", "the estimate of Gangneung is -50"),
        ("goal = \"Busan\"", "", "no goal"),
        ("x = 2.5", "x = inf", "the x and y of Seoul"),
    ] {
        let error = read(&KOREA.replace(right, wrong)).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn no_damage_to_a_graph_file_causes_a_panic() {
    let (rng, mut survivors) = (&mut Rng::with_seed(10), 0);
    for _ in 0..2000 {
        let mut bytes = KOREA.as_bytes().to_vec();
        for _ in 0..rng.u8(1..3) {
            let place = rng.usize(..bytes.len());
            bytes[place] = *rng.choice(b"09e-.,{}[]\"\n #\xff").unwrap();
        }
        if let Ok(GraphFile { graph, .. }) = GraphFile::from_bytes("roads.toml", &bytes) {
            survivors += usize::from(graph.route(0, 1, &Options::default()).is_ok());
        }
    }
    assert!(survivors > 0);
}
