//! Every published cost, by each of the tuned searches.

use orcstar::{
    Snapshot,
    level::Scenario,
    search::{Algorithm, Heuristic, Options},
};

fn scenarios(kind: &str) -> impl Iterator<Item = Scenario> {
    let folder = format!("{}/../shared/benchmarks/{kind}", env!("CARGO_MANIFEST_DIR"));
    let files = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files: Vec<_> = files.filter(|file| file.extension().unwrap() == "scen").collect();
    assert!(!files.is_empty());
    files.into_iter().flat_map(|file| Scenario::load(file).unwrap())
}

fn assert_all_costs(kind: &str, searches: &[Options]) {
    for scenario in scenarios(kind) {
        let map = Snapshot::of(&scenario.grid);
        for options in searches {
            map.prepare_for(options);
            for problem in &scenario.problems {
                let cost =
                    map.route_with(problem.from, problem.to, options).map(|route| route.cost);
                let name = scenario.map.display();
                assert!(
                    problem.is_solved_by(cost.ok()),
                    "{name}: {problem:?}, {options:?}: {cost:?}"
                );
            }
            assert!(map.table_bytes() <= 64 * scenario.grid.tiles().count());
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn uniform_maps_get_their_published_costs() {
    let searches = [Algorithm::AStar, Algorithm::Jps, Algorithm::Auto];
    assert_all_costs("uniform", &searches.map(Options::from));
}

#[test]
#[ignore = "needs ../shared"]
fn weighted_maps_get_their_published_costs() {
    let landmarks = Options { heuristic: Some(Heuristic::Landmarks), ..Algorithm::AStar.into() };
    assert_all_costs("weighted", &[Algorithm::AStar.into(), Algorithm::Auto.into(), landmarks]);
}

#[test]
#[ignore = "needs ../shared"]
fn changing_maps_get_their_published_costs() {
    for scenario in scenarios("changing") {
        for options in [Algorithm::AStar, Algorithm::Jps, Algorithm::Auto].map(Options::from) {
            let (name, mut grid) = (scenario.map.display(), scenario.grid.clone());
            let mut map = Snapshot::of(&grid);
            map.prepare_for(&options);
            for (index, problem) in scenario.problems.iter().enumerate() {
                if !problem.patches.is_empty() {
                    drop(map);
                    problem.patches.iter().for_each(|patch| patch.lay_on(&mut grid).unwrap());
                    map = Snapshot::of(&grid);
                }
                let cost =
                    map.route_with(problem.from, problem.to, &options).map(|route| route.cost);
                assert!(problem.is_solved_by(cost.ok()), "{name}: {index}, {options:?}: {cost:?}");
            }
        }
    }
}
