//! Asks for routes when they are needed, and takes up the answers.

use super::{
    Body, LongestDetour, NavGrid, Navigator, SearchReport, Searches, Urgent,
    corridor::{Corridor, Fitness, Question},
    edits::{Edits, News},
    navigator::{Answer, Request},
    order::{Destination, Event, Stage, Way},
    steering::{Steering, Surroundings},
    tables::TableUpkeep,
};
use crate::{
    jobs::{Priority, timed},
    motion::{Aim, Course, Effort, has_toll_ahead},
    search::Prices,
};
use bevy::prelude::*;
use std::time::Duration;

/// The most requests in one tick, which keeps a mass order from stalling a frame.
const MOST_PER_TICK: u32 = 2000;
/// With this many searches under way, further routes are left unsmoothed. Each is asked for again
/// once there is time.
const BUSY: u32 = 64;
/// Searches for shortcuts are asked for only as fast as they get done, this many nodes' worth at a
/// time. The later ones then start from where their walkers are, and with repaired tables.
const SHORTCUT_NODES: usize = 300_000;

/// A route is renewed once its target has moved from its end by this share of what is left of it.
const STRAY: f32 = 0.12;

/// How busy the searches were in the last tick.
#[derive(Default)]
pub(super) struct Load {
    under_way: u32,
    /// Whether any walker still waits to search for a shortcut.
    has_hopefuls: bool,
    /// A running mean of the nodes that a search closes.
    expanded: usize,
}

pub(super) fn collect_and_request(
    (surroundings, edits): (Surroundings, Res<Edits>),
    mut searches: ResMut<Searches>,
    mut upkeep: ResMut<TableUpkeep>,
    mut agents: Query<(Entity, &Body, &mut Navigator, &Steering, Has<Urgent>)>,
    limits: Query<&LongestDetour>,
    mut load: Local<Load>,
) {
    let (mut requests, backlog) = ([0; 2], std::mem::take(&mut load.under_way));
    let (had_hopefuls, map) = (std::mem::take(&mut load.has_hopefuls), &*surroundings.map);
    for (entity, body, navigator, steering, urgent) in &mut agents {
        if steering.coasting > 0 || !navigator.order.takes_routes() {
            continue;
        }
        let navigator = navigator.into_inner();
        let Some(goal) = aim(&surroundings, entity, navigator, steering) else {
            navigator.request = None;
            continue;
        };
        if let Some(request) = navigator.request.take_if(|request| searches.is_due(&request.answer))
            && let (Some(course), time) = searches.wait(request.answer)
        {
            let (cost, expanded) = (course.legs.iter().map(|leg| leg.cost).sum(), course.expanded);
            load.expanded = (7 * load.expanded + expanded) / 8;
            for leg in &course.legs {
                upkeep.count_search(
                    body.layer.on(leg.floor),
                    body.size,
                    expanded / course.legs.len(),
                );
            }
            navigator.report = Some(Box::new(SearchReport { cost, expanded, time }));
            take_up(course, request.question, goal, (map, &edits), body, navigator);
        }
        check(goal, (map, &edits), body, navigator);

        load.under_way += u32::from(navigator.request.is_some());
        let has_time = urgent || backlog + requests[0] + requests[1] < BUSY;
        let Some(need) = need(navigator, body, goal, searches.tick(), has_time && !had_hopefuls)
        else {
            continue;
        };
        let is_hopeful =
            navigator.corridor.as_ref().is_some_and(|it| it.fitness == Fitness::Improvable);
        if need == Priority::Refine && is_hopeful && !urgent {
            load.has_hopefuls = true;
            if (backlog + requests[0]) as usize > 4 + SHORTCUT_NODES / (load.expanded + 1000) {
                continue;
            }
        }
        // Counted apart, so that a mass of repaths keeps no order waiting.
        let count = &mut requests[usize::from(need == Priority::Order)];
        let priority = if urgent { Priority::Urgent } else { need };
        let is_asked =
            |request: &Request| request.priority != Priority::Refine || need == Priority::Refine;
        if navigator.request.as_deref().is_some_and(is_asked)
            || (*count >= MOST_PER_TICK && !urgent)
        {
            continue;
        }
        *count += 1;
        let effort =
            if has_time || need == Priority::Refine { Effort::Thorough } else { Effort::Quick };
        let question = Question { goal, tick: searches.tick(), edits: edits.mark(), effort };
        // An order's first route is the cheapest there is. A later one mustn't undo a detour.
        let floors = map.floors().filter(|_| need != Priority::Order);
        let prices =
            floors.map(|it| surroundings.prices(it, body, &navigator.order, steering)).collect();
        let search = search(map, body, question, (prices, LongestDetour::of(entity, &limits)));
        let answer = searches.search(priority, 0, search);
        navigator.request = Some(Box::new(Request { question, priority, answer }));
    }
}

/// Where an agent's own route should lead, unless it has no use for one.
#[inline]
fn aim(
    surroundings: &Surroundings,
    agent: Entity,
    navigator: &Navigator,
    steering: &Steering,
) -> Option<Aim> {
    match navigator.order.goal()? {
        Destination::Place(aim) => Some(aim),
        Destination::Entity(_) => {
            let pack = surroundings.packs.get(steering.pack)?;
            pack.takes_routes(steering.is_far).then(|| pack.target.location().into())
        }
        Destination::Post => {
            let post = surroundings.posts.0.get(&agent)?;
            steering.is_far.then(|| post.location().into())
        }
        Destination::Undecided => None,
    }
}

fn search(
    map: &NavGrid,
    body: &Body,
    Question { goal, effort, .. }: Question,
    (prices, longest_detour): (Vec<Prices>, f32),
) -> impl Future<Output = Answer> + use<> {
    let (atlas, size, from) = (map.atlas(body.layer.kind).dormant(), body.size, body.whereabouts());
    async move {
        let (atlas, mut time) = (atlas.wake(), Duration::ZERO);
        // Its state is large, so it takes no room until its turn comes.
        let search = Box::pin(async {
            let mut course = atlas.plan(size, from, goal, effort, &prices).await?;
            let first = &mut course.legs[0].points;
            let legs = first.windows(2).map(|leg| (leg[0], leg[1]));
            if let Some(prices) =
                prices.get(from.0.index()).filter(|prices| has_toll_ahead(legs, prices))
                && let Some(points) =
                    atlas.views(from.0)?.detour(size, first, prices, longest_detour).await
            {
                *first = points;
            }
            Some(course)
        });
        (timed(search, |slice| time += slice).await, time)
    }
}

/// How badly an agent needs a search, if at all. After a moving target that is the sooner the
/// nearer it is.
#[inline]
fn need(
    navigator: &Navigator,
    body: &Body,
    goal: Aim,
    tick: u64,
    has_time: bool,
) -> Option<Priority> {
    let Some(corridor @ Corridor { question: Some(asked), fitness, .. }) =
        navigator.corridor.as_ref()
    else {
        return Some(Priority::Order);
    };
    let remaining = || corridor.remaining(body.position);
    let has_strayed = asked.goal != goal && {
        let (remaining, drift) = (remaining(), asked.goal.middle().distance(goal.middle()));
        asked.goal.floor != goal.floor
            || (tick - asked.tick) as f32 >= (remaining / 2.0).min(60.0)
                && drift >= STRAY * remaining
    };
    let is_rough = has_time && asked.effort == Effort::Quick && remaining() > 0.0;
    match fitness {
        _ if has_strayed => Some(Priority::Repath),
        Fitness::Broken => Some(Priority::Repath),
        Fitness::Improvable => Some(Priority::Refine),
        Fitness::Good => is_rough.then_some(Priority::Refine),
    }
}

/// Holds the route against the latest edits. An agent never stays cut off from a goal that it can
/// reach, not even while the search for the way there is under way.
#[inline]
fn check(goal: Aim, (map, edits): (&NavGrid, &Edits), body: &Body, navigator: &mut Navigator) {
    let Some((asked, corridor)) = navigator.question().zip(navigator.corridor.as_mut()) else {
        // It was following a field, and its pack has dwindled.
        if matches!(navigator.order.stage(), Stage::Unreachable { .. }) {
            navigator.apply(Event::WayLost);
        }
        return;
    };
    let has_news = corridor.check(edits, map, body) || asked.goal != goal;
    let has_stopped = matches!(navigator.order.stage(), Stage::Unreachable { .. });
    // Finding the regions of a new map is no work for the frame.
    if navigator.is_cut_off()
        && (has_news || has_stopped)
        && (edits.news == News::Replaced || map.joins(body, goal))
    {
        navigator.apply(Event::WayLost);
    }
}

/// An answer is about the map and the place of some ticks ago. It is used unless it has since
/// become useless, which keeps an agent going while the map is edited every tick.
fn take_up(
    course: Course,
    question: Question,
    goal: Aim,
    (map, edits): (&NavGrid, &Edits),
    body: &Body,
    navigator: &mut Navigator,
) {
    let mut corridor = Corridor::new(course, question, map.under(body), body);
    let cut_off = corridor.is_cut_off;
    let has_news = corridor.check(edits, map, body) || question.goal != goal;
    let has_opened = cut_off
        && has_news
        && (edits.since(question.edits, body.layer.kind).is_none() || map.joins(body, goal));
    if has_opened || corridor.is_blocked_nearby(map.under(body), body) {
        return;
    }
    match navigator.order.stage() {
        Stage::Unreachable { place }
            if cut_off && corridor.is_last_leg() && corridor.follower.end() == Some(place.end) =>
        {
            corridor.follower.finish();
        }
        _ => navigator.walk(Way::Route { cut_off }),
    }
    navigator.corridor = Some(corridor);
}
