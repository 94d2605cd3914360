//! The objects of cells that repeat as a whole, on any grid.
//!
//! They are separated on the grid itself. A part is then cut open along empty rows and columns, and laid on the plane.
//! If no cells that touch were parted, and it goes through the same populations there, it is that object.
//! Otherwise it needs the grid's edge.

use std::cmp::Reverse;
use std::sync::Arc;

use crate::forward::objects::separate::{Separation, separate};
use crate::forward::objects::{Classifier, ObjectType, Objects};
use crate::forward::ships::{Alone, REACH};
use crate::forward::trace::{Recurrence, Replay};
use crate::grid::Topology;
use crate::pattern::Cells;
use crate::rule::OFFSETS;
use crate::{Budget, Error, Grid, Limit, Pattern, Result};

/// The widest gaps along each side at which a cut is tried. On a tight grid, the right one may not be the very widest.
const MOST_CUTS: usize = 4;

/// The objects of `cells`, which on `source`'s grid come back after `period`, moved by `shift`.
pub(crate) fn objects(
    source: &Pattern,
    (cells, period, shift): (Cells, u64, (i64, i64)),
    classifier: &mut Classifier,
    budget: &Budget,
) -> Result<Vec<Objects>> {
    /// What a cell of the envelope takes while its islands are found.
    const BYTES_A_CELL: u64 = 64;
    let (grid, mut envelope) = (source.grid(), cells.clone());
    let mut replay = Replay::new(source, cells.clone(), budget)?;
    for _ in 0..period {
        budget.check()?;
        replay.advance(1, budget)?;
        envelope = envelope.union(&replay.cells()?);
    }
    drop(replay);
    budget.afford(BYTES_A_CELL * envelope.population(), "the islands of the ash")?;
    let (mut objects, mut waiting) = (Vec::new(), Vec::new());
    for island in envelope.islands_on(grid, REACH as u32)? {
        budget.check()?;
        let (around, own) =
            (island.bounds().unwrap_or_default().grown(1), island.iter().filter(|&(x, y)| cells.contains(x, y)));
        let is_inside =
            |start: i64, end: i64, side: Option<u64>| side.is_none_or(|side| start >= 0 && end <= side as i64);
        if is_inside(around.x, around.right(), grid.width())
            && is_inside(around.y, around.bottom(), grid.height())
            && shift == (0, 0)
        {
            objects.push(classifier.settled_objects(&own.collect::<Vec<_>>(), period, budget)?);
        } else if shift == (0, 0) {
            waiting.push(own.collect());
        }
    }
    // Where the whole has moved, one island may have taken another's place.
    waiting.extend((shift != (0, 0)).then_some(cells));
    while let Some(part) = waiting.pop() {
        match separate(&part, period, shift, (&source.rule(), grid), budget)? {
            Separation::Parts(parts) | Separation::Division(parts) => waiting.extend(parts),
            Separation::Whole => objects.push(identify(source, part, period, shift, classifier, budget)?),
        }
    }
    Ok(objects)
}

fn identify(
    source: &Pattern,
    part: Cells,
    period: u64,
    shift: (i64, i64),
    classifier: &mut Classifier,
    budget: &Budget,
) -> Result<Objects> {
    let (mut replay, mut populations) = (Replay::new(source, part.clone(), budget)?, vec![part.population()]);
    for _ in 1..period {
        replay.advance(1, budget)?;
        populations.push(replay.population());
    }
    let (mut alone, grid) = (Alone::new(&source.rule()), source.grid());
    let touching = |cells: &Cells, grid: Grid| {
        let around = cells
            .iter()
            .flat_map(|(x, y)| OFFSETS.into_iter().filter_map(move |(dx, dy)| grid.resolve(x + dx, y + dy)));
        around.filter(|&(x, y)| cells.contains(x, y)).count()
    };
    for cells in layouts(&part, grid).into_iter().filter(|cells| touching(cells, Grid::PLANE) == touching(&part, grid))
    {
        let (cells, mut later) = (cells.iter().collect::<Vec<_>>(), populations.iter().cycle().skip(1));
        let orbit = alone.orbit_while(&cells, 2 * period, budget, |tiles| Some(&tiles.population()) == later.next())?;
        // What seems to be a ship on its way to a wall must bounce there.
        let is_blocked =
            |shift: i64, side: Option<u64>| shift != 0 && side.is_some() && grid.topology() == Topology::Walled;
        if let Some(orbit) =
            orbit.filter(|orbit| !is_blocked(orbit.shift.0, grid.width()) && !is_blocked(orbit.shift.1, grid.height()))
        {
            // Ships that take each other's places on a torus are one part, and come apart here.
            let objects = classifier.settled_objects(&cells, orbit.period() as u64, budget)?;
            if objects.len() == 1 || orbit.shift != (0, 0) {
                return Ok(objects);
            }
        }
    }
    let too_long = || Error::gave_up(Limit::Reach, "an object takes 2^63 generations or more to go round the grid");
    let (period, displacement) =
        Recurrence::new(0, part.clone(), period, shift).least_period(source, budget)?.ok_or_else(too_long)?;
    Ok(Arc::new([Arc::new(ObjectType {
        apgcode: None,
        period,
        displacement: classifier.heading(displacement),
        cells: part,
    })]))
}

/// The ways to lay `part` on the plane, with the cells before a cut carried across the edge to follow the others.
fn layouts(part: &Cells, grid: Grid) -> Vec<Cells> {
    let (width, height) = (grid.width().unwrap_or(0) as i64, grid.height().unwrap_or(0) as i64);
    let carried = |cells: &Cells, carry: &dyn Fn(i64, i64) -> (i64, i64)| {
        cells.iter().map(|(x, y)| carry(x, y)).collect::<Cells>()
    };
    let beyond = |x, y| grid.resolve(x, y).expect("the edges are joined");
    // Past the first edge crossed, a cell is off the board. The second edge is then a plain one, or the part covers a corner.
    let down = |cells: &Cells, cut: i64| {
        carried(cells, &|x, y| match (y < cut, (0..width).contains(&x)) {
            (false, _) => (x, y),
            (true, true) => (beyond(x, -1).0, y + height),
            (true, false) => (x, y + height),
        })
    };
    let across = |cells: &Cells, cut: i64| {
        carried(cells, &|x, y| match (x < cut, (0..height).contains(&y)) {
            (false, _) => (x, y),
            (true, true) => (x + width, beyond(-1, y).1),
            (true, false) => (x + width, y),
        })
    };
    let rows = |cells: &Cells| cuts(cells.iter().map(|cell| cell.1), height);
    let columns = |cells: &Cells| cuts(cells.iter().map(|cell| cell.0), width);
    let mut layouts = Vec::new();
    match grid.topology() {
        Topology::Walled => layouts.push(part.clone()),
        Topology::Sphere => layouts.extend([
            part.clone(),
            carried(part, &|x, y| if x < y { (y, -1 - x) } else { (x, y) }),
            carried(part, &|x, y| if x > y { (y, 2 * height - 1 - x) } else { (x, y) }),
        ]),
        _ => {
            for cells in rows(part).into_iter().map(|cut| down(part, cut)) {
                layouts.extend(columns(&cells).into_iter().map(|cut| across(&cells, cut)));
            }
            for cells in columns(part).into_iter().map(|cut| across(part, cut)).filter(|_| !grid.is_plain_torus()) {
                layouts.extend(rows(&cells).into_iter().map(|cut| down(&cells, cut)));
            }
        }
    }
    layouts
}

/// The coordinates that follow the widest gaps round a joined side. A side of 0 is endless, and is not cut.
fn cuts(coordinates: impl Iterator<Item = i64>, side: i64) -> Vec<i64> {
    if side == 0 {
        return vec![i64::MIN];
    }
    let mut coordinates: Vec<i64> = coordinates.collect();
    coordinates.sort_unstable();
    let before = coordinates.last().map(|last| last - side).into_iter().chain(coordinates.iter().copied());
    let mut gaps: Vec<_> = coordinates.iter().zip(before).map(|(&at, before)| (Reverse(at - before), at)).collect();
    gaps.sort_unstable();
    gaps.into_iter().take_while(|gap| gap.0.0 > 1).take(MOST_CUTS).map(|gap| gap.1).collect()
}
