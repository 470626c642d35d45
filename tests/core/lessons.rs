//! Lessons: that each makes its point, their files, and their pictures.

use orcstar::{
    Level, Tile,
    lesson::{GraphEdit, Lesson, Problem, Run, Search, export::Format},
    level::{GraphFile, Terrain, read_file},
    search::{Algorithm, Diagonal, Heuristic, Moves},
};
use std::{
    path::Path,
    task::{Context, Poll, Waker},
};

fn finish<T>(work: impl Future<Output = T>) -> T {
    let mut work = std::pin::pin!(work);
    loop {
        if let Poll::Ready(result) = work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return result;
        }
    }
}

fn read(text: impl AsRef<[u8]>) -> Result<Lesson, String> {
    Lesson::read(Path::new("mine.toml"), text.as_ref(), &read_file).map_err(|it| it.to_string())
}

fn built_in(name: &str) -> Lesson {
    read(std::fs::read(format!("assets/{name}.toml")).unwrap()).unwrap()
}

fn run(lesson: &Lesson, side: usize) -> Run {
    let question = lesson.question(side);
    finish(question.record(finish(question.prime())))
}

/// The cost and the nodes expanded of each search.
fn figures(lesson: &Lesson) -> [(f64, usize); 2] {
    [0, 1].map(|side| run(lesson, side).outcome.map(|it| (it.route.cost, it.expanded)).unwrap())
}

#[test]
fn each_stop_of_the_tour_shows_what_its_words_say() {
    let [(wading, _), (by_road, _)] = figures(&built_in("lessons/dijkstra"));
    assert!(by_road < 0.7 * wading);
    let [dijkstra, greedy] = figures(&built_in("lessons/greedy"));
    assert!(greedy.0 > dijkstra.0 && 2 * greedy.1 < dijkstra.1, "{greedy:?}, {dijkstra:?}");
    let [same, astar] = figures(&built_in("lessons/a-star"));
    assert!(same == greedy && astar.0 == dijkstra.0 && astar.1 < dijkstra.1);
    assert_eq!(figures(&built_in("lessons/manhattan-misses")).map(|it| it.0), [8.0, 11.0]);
    let [astar, jumps] = figures(&built_in("lessons/jump-points"));
    assert!((astar.0 - jumps.0).abs() < 1e-6 && 5 * jumps.1 < astar.1);

    let mut korea = built_in("graphs/korea");
    assert_eq!(figures(&korea).map(|it| it.0), [34.0, 39.0]);
    assert_eq!(run(&korea, 1).missed().unwrap().cost, 34.0);
    let daejeon = korea.problem.graph().unwrap().node("Daejeon").unwrap();
    korea.problem.build(GraphEdit::Estimate(daejeon, 19.0)).unwrap();
    assert_eq!(figures(&korea)[1].0, 34.0);
}

#[test]
fn the_repair_lesson_shows_a_saving_as_it_opens_and_for_most_walls_across_the_route() {
    let lesson = built_in("lessons/repair");
    let ([fresh, repaired], repair) = (figures(&lesson), run(&lesson, 1));
    assert!((fresh.0 - repaired.0).abs() < 1e-6);
    assert!(3 * repaired.1 < fresh.1.min(repair.first_time.unwrap()), "{repaired:?}, {fresh:?}");

    let route = repair.outcome.unwrap().route.nodes;
    let saves = |&node: &u32| {
        let mut walled = lesson.clone();
        walled.before = Some(lesson.problem.clone());
        walled.problem.paint([lesson.problem.tile(node)], Terrain::Wall);
        let [fresh, repaired] =
            [0, 1].map(|side| run(&walled, side).outcome.ok().map(|it| it.expanded));
        Some(repaired? < fresh?)
    };
    let savings = Vec::from_iter(route[1..route.len() - 1].iter().filter_map(saves));
    assert!(savings[..10].iter().all(|&it| it), "{savings:?}");
    assert!(3 * savings.iter().filter(|&&it| it).count() > 2 * savings.len(), "{savings:?}");
}

#[test]
fn a_saved_lesson_opens_just_as_it_was() {
    let mut lesson = built_in("lessons/repair");
    lesson.before = Some(lesson.problem.clone());
    // The old start becomes a wall, and the new one stands in mud.
    lesson.problem.paint([Tile::new(0, 0), Tile::new(1, 0)], Terrain::Mud);
    lesson.problem.move_end(0, 0);
    lesson.problem.paint([Tile::new(1, 6)], Terrain::Wall);
    lesson.searches[0] =
        Search { weight: Some(1.1), heuristic: Some(Heuristic::Zero), ..Algorithm::AStar.into() };
    (lesson.moves, lesson.diagonal, lesson.step) = (Moves::CutOne, Diagonal::One, Some(7));
    (lesson.name, lesson.task) = (Some("<b>'''\"서울\"".into()), Some("a\nb".into()));
    let text = lesson.to_toml();
    let again = read(&text).unwrap();
    assert!(text.starts_with("# .  grass"), "{text}");
    assert_eq!(again.to_toml(), text);
    assert_eq!((&again.name, &again.task, again.step), (&lesson.name, &lesson.task, Some(7)));
    assert_eq!((again.searches, again.problem.ends), (lesson.searches, lesson.problem.ends));
    assert_eq!(figures(&again), figures(&lesson));
    assert!(Level::from_bytes("mine.toml", text.as_bytes()).is_ok(), "it is still a level");
}

#[test]
fn a_graph_is_built_saved_and_searched() {
    use GraphEdit::*;
    let mut lesson = Lesson::from(Problem::new_graph());
    let one_way = orcstar::search::Road { from: 2, to: 1, cost: 2.5, one_way: true };
    let edits =
        [Add([4.0, 4.0].into()), Add([6.0, 0.1].into()), Join(0, 2), Join(0, 3), Join(3, 1)];
    for edit in
        edits.into_iter().chain([Remove(2), Road(1, Some(one_way)), Rename(2, "Ford".into())])
    {
        lesson.problem.build(edit).unwrap();
    }
    for refused in [Remove(0), Rename(2, "Goal".into()), Rename(2, " ".into()), Estimate(2, -1.0)] {
        assert!(lesson.problem.build(refused).is_err());
    }
    let text = lesson.to_toml();
    assert!(text.contains(r#"{ name = "Ford", x = 6, y = 0.1 }"#), "{text}");
    let graph = GraphFile::from_bytes("mine.toml", text.as_bytes()).unwrap().graph;
    assert_eq!(graph.roads(), lesson.problem.graph().unwrap().roads());
    assert_eq!(figures(&read(text).unwrap()).map(|it| it.0), [8.5; 2]);
}

#[test]
fn a_mistake_in_the_table_is_named_with_its_line() {
    for (line, cause) in [
        ("start = '1,0'", "one open tile"),
        ("goal = '9,9'", "outside the map"),
        ("searches = []", "one search or two"),
        ("searches = [{ algorithm = 'a-starr' }]", "astar"),
        ("searches = [{ algorithm = 'astar', weight = -1 }]", "`weight`"),
        ("step = -1", "a whole number"),
        ("version = 2", "a later release"),
        ("step\u{a0}= 1", "no-break space"),
        ("step = 1\rtask = 'a'", "line endings"),
        ("moovs = 'four'", "moovs"),
        ("before = { terrain = { lava = '0,0' } }", "no terrain called `lava`"),
    ] {
        let error = read(format!("map = 'P#*'\n[lesson]\n{line}")).err().unwrap();
        assert!(error.contains(cause) && error.contains(":3:"), "{line}: {error}");
    }
}

#[test]
fn the_first_format_of_lessons_still_opens_whole() {
    let lesson = read(include_bytes!("released/lesson.toml")).unwrap();
    let ends = |problem: &Problem| problem.ends.map(|end| problem.tile(end).to_string());
    assert_eq!(ends(&lesson.problem), ["0,1", "4,0"]);
    assert_eq!(ends(lesson.before.as_ref().unwrap()), ["0,0", "4,0"]);
    assert_eq!(lesson.before.unwrap().terrain(Tile::new(2, 0)).unwrap().name, "mud");
    assert_eq!((lesson.moves, lesson.diagonal), (Moves::CutOne, Diagonal::One));
    assert_eq!(
        (lesson.step, lesson.compares, lesson.task.unwrap()),
        (Some(3), false, "Step.".into())
    );
    let second = Search {
        heuristic: Some(Heuristic::Zero),
        weight: Some(1.5),
        ..Algorithm::DStarLite.into()
    };
    assert_eq!(
        lesson.searches,
        [Search { everywhere: true, ..Algorithm::Dijkstra.into() }, second]
    );
}

#[test]
fn pictures_show_the_step_and_text_stays_text() {
    let mut lesson = built_in("lessons/five-by-five");
    lesson.name = Some("<script>&\u{1}".into());
    let mut export = |step, format| {
        lesson.step = step;
        finish(lesson.export(format)).unwrap()
    };
    let svg = String::from_utf8(export(Some(1), Format::Svg)).unwrap();
    assert!(
        svg.contains("&lt;script&gt;&amp;")
            && !svg.contains(['\u{1}'])
            && svg.contains("step 1 of")
    );
    let violet = |png: Vec<u8>| {
        let picture = image::load_from_memory(&png).unwrap().into_rgb8();
        picture.pixels().filter(|it| it[2] > 150 && it[2] - 60 > it[0].max(it[1])).count()
    };
    let [early, late] = [1, 5].map(|step| violet(export(Some(step), Format::Png)));
    assert!(early > 10_000 && late > 3 * early, "{early}, {late}");
    let gif = export(None, Format::Gif);
    let frames = gif::DecodeOptions::new().read_info(&*gif).unwrap().into_iter().count();
    assert_eq!(frames, run(&lesson, 1).last_step() + 1);
}
