//! Builds the model of a periodic search: the rule's gates, and the conditions that rule out copies.

use life_core::geometry::Transform;

use super::Region;
use super::known_cells::forced_values;
use crate::error::SearchError;
use crate::model::{Comparison, DEAD, FIRST_CELL, Model, ModelBuilder, Variable};
use crate::position::{AXES, Position, add, along, scale};

/// The most symmetries that are worth listing. A solver can follow only a few.
const MAX_SYMMETRIES: usize = 20;

/// `skips_reflections` lets a solver find only one of an answer and its mirror image.
pub(crate) fn build_model(
    region: &Region<'_>,
    max_cells: Option<u64>,
    skips_reflections: bool,
) -> Result<Model, SearchError> {
    let goal = region.goal;
    let mut model = gates(region);
    let mut edges = Vec::new();
    if goal.known.is_some() {
        let values =
            forced_values(goal, &model, |(position, generation)| region.variable(position, generation))?;
        model.fixed.extend((0..).zip(values).filter_map(|(variable, value)| Some((variable, value?))));
    } else {
        // A pattern that is pushed against one side of the box has its mirror image against the other side.
        let is_wanted = |&axis: &usize| !skips_reflections || axis == region.sweep.axis;
        edges.extend(AXES.into_iter().filter(is_wanted).filter_map(|axis| edge(region, axis)));
        model.symmetries = symmetries(region, &edges, max_cells.is_none(), skips_reflections);
    }
    model.limit_population(max_cells);

    let against_dead = |variables: &[Variable]| variables.iter().map(|&variable| [variable, DEAD]).collect();
    model.distinctions.extend(edges.iter().map(|edge| against_dead(edge)));
    if edges.is_empty() {
        model.distinctions.push(against_dead(&Vec::from_iter(FIRST_CELL..model.cells_end)));
    }
    for (delay, shift) in goal.shorter_periods() {
        model.distinctions.push(pair_cells(region, |position| add(position, shift), delay));
    }
    Ok(model)
}

fn gates(region: &Region<'_>) -> Model {
    let goal = region.goal;
    let cell = |position, generation| region.variable(position, generation);
    let mut builder = ModelBuilder::new(&goal.rule, region.row_starts.clone(), 0, cell);
    let reach = region.bounds.widened(goal.rule.range);
    // In a sheared region, the dying cells of a fast ship can trail beyond both the box and that reach.
    let trail = goal.displacement.map(|distance| if region.is_sheared { distance.abs() } else { 0 });
    let around = reach.widened(scale(trail, goal.rule.history_len() / goal.period + 1));
    for position in
        goal.bounds.positions().chain(around.positions().filter(|&own| !goal.bounds.contains(own)))
    {
        builder.add_answer_cell(position);
    }
    builder.model.histories.retain(|(_, history)| history.iter().any(|&variable| variable != DEAD));

    // A dying cell can lie in the box but beyond the reach of the live cells, and counts in the population.
    let beyond = goal.bounds.positions().filter(|&position| !reach.contains(position));
    for position in reach.positions().chain(beyond) {
        let mut images: Vec<_> = goal.images(position).collect();
        images.sort_unstable();
        images.dedup();
        // The gates of a cell's images would repeat its own.
        if images[0] == position {
            (0..goal.period)
                .for_each(|generation| builder.add_transition(position, generation, images.len()));
        }
    }
    // The last generation cannot give birth to a cell beyond its reach.
    for &(position, generation) in &region.cells {
        if generation == 0 && !reach.contains(add(position, goal.displacement)) {
            builder.model.fixed.push((cell(position, 0), false));
        }
    }
    builder.model
}

/// The variables of which one can be assumed live, because a pattern can be pushed along `axis` until one is.
/// `None` if the required symmetry holds the pattern in place.
fn edge(region: &Region<'_>, axis: usize) -> Option<Vec<Variable>> {
    let goal = region.goal;
    let direction = if axis == region.sweep.axis { region.sweep.direction } else { 1 };
    let push = [1, 2]
        .map(|step| along(axis, -direction * step))
        .into_iter()
        .find(|&push| goal.allows_shift(push))?;
    let rank = |cell| region.sweep.rank(goal, cell);
    let first_rank = region.cells.iter().map(|&cell| rank(cell)).min();
    let cells = region.cells.iter().filter(|&&(position, generation)| {
        if region.is_sheared && axis == region.sweep.axis {
            Some(rank((position, generation))) == first_rank
        } else {
            region.variable(add(position, push), generation) == DEAD
        }
    });
    let mut variables: Vec<_> =
        cells.map(|&(position, generation)| region.variable(position, generation)).collect();
    variables.sort_unstable();
    variables.dedup();
    Some(variables)
}

/// Each cell's variable, paired with that of the cell to which `map` takes it, `delay` generations later.
fn pair_cells(region: &Region<'_>, map: impl Fn(Position) -> Position, delay: i64) -> Comparison {
    let pair = |&(position, generation): &(Position, i64)| {
        [region.variable(position, generation), region.variable(map(position), generation + delay)]
    };
    let mut pairs: Vec<_> = region.cells.iter().map(pair).collect();
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}

/// The changes of phase and the reflections that take every solution to another.
fn symmetries(
    region: &Region<'_>,
    edges: &[Vec<Variable>],
    with_phases: bool,
    with_reflections: bool,
) -> Vec<Comparison> {
    let goal = region.goal;
    let reflections = [Transform::IDENTITY, Transform::FLIP_X, Transform::FLIP_Y, Transform::FLIP_Z];
    let reflections = if with_reflections { &reflections[..] } else { &reflections[..1] };
    // A reflection along the sweep compares the first row with the last, which would make every row matter to the end.
    let transforms =
        reflections.iter().map(|reflection| reflection.centred(goal.bounds.sides())).filter(|&own| {
            own.keeps(along(region.sweep.axis, 1)) && own.keeps(goal.displacement) && goal.rule_has(own)
        });
    let delays = 0..if with_phases { goal.period } else { 1 };
    let shifts = delays.filter_map(|delay| Some((delay, goal.shift_after(delay)?)));
    let mut found = Vec::new();
    for (transform, (delay, shift)) in
        transforms.flat_map(|own| shifts.clone().map(move |shift| (own, shift)))
    {
        let pairs = pair_cells(region, |position| add(transform.apply(position), shift), delay);
        if permutes(&pairs, edges) && pairs.iter().any(|[own, image]| own != image) && !found.contains(&pairs)
        {
            found.push(pairs);
        }
        if found.len() == MAX_SYMMETRIES {
            break;
        }
    }
    found
}

/// Whether sorted pairs give each variable one image that is a cell, and keep each edge's variables on that edge.
fn permutes(pairs: &Comparison, edges: &[Vec<Variable>]) -> bool {
    let is_on = |edge: &Vec<Variable>, variable| edge.binary_search(&variable).is_ok();
    pairs.windows(2).all(|two| two[0][0] != two[1][0])
        && pairs.iter().all(|&[own, image]| {
            image != DEAD && edges.iter().all(|edge| is_on(edge, own) == is_on(edge, image))
        })
}
