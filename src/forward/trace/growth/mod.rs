//! Showing that a pattern grows linearly for ever.
//!
//! The pattern is watched for one period, and split into [`components`]. Those that come back as they were, perhaps
//! moved, are *free*. The others must make up *engines*: sets of components that after the period have become
//! themselves, moved by the engine's shift, and some more. Those more are what it emits, and they must be free. Guns
//! are the engines with no shift.
//!
//! So if no two components ever touch, each period repeats this one with one more copy of what is emitted, by
//! induction. [`clearance`] shows that none do.

mod clearance;
mod components;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use self::components::{Components, Shift, shift_between};
use super::history::RecentPopulations;
use crate::forward::tiles::Tiles;
use crate::pattern::{Cells, Groups};
use crate::{Budget, Result, Rule};

/// The parts of a pattern that grows, each of which repeats after `period`.
pub(crate) struct Machinery {
    pub period: u64,
    pub engines: Vec<GunOrPuffer>,
    /// The components that no engine has left: what the pattern's first generations threw out.
    pub others: Vec<Vec<(i64, i64)>>,
    /// Whether the parts are shown never to meet.
    pub is_proved: bool,
}

pub(crate) struct GunOrPuffer {
    pub cells: Cells,
    pub shift: Shift,
    /// The components that it leaves in a period.
    pub emitted: Vec<Vec<(i64, i64)>>,
}

/// What a component is to the engines with some shift.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Engine,
    /// The latest copy of something that is emitted.
    Emitted,
    /// An earlier copy.
    Trail,
}

type Roles = Vec<Option<(Role, Shift)>>;

/// The copies of one emitted component, by their places among the components.
struct Stream {
    /// The engine's shift, and the copies' own.
    source: Shift,
    shift: Shift,
    newest: usize,
    oldest: usize,
}

impl Machinery {
    /// The cells that are gained in a period, for each phase of it.
    pub(super) fn gains(&self, rule: &Rule, budget: &Budget) -> Result<Vec<u64>> {
        let emitted: Cells = self.engines.iter().flat_map(|engine| &engine.emitted).flatten().copied().collect();
        let mut gains = vec![emitted.population(); self.period as usize];
        Tiles::new(&emitted, rule, budget)?.advance_counting(&mut gains[1..], budget).map(|()| gains)
    }
}

/// Runs `tiles` on by `period`, and returns their machinery if they grow with that period.
pub(super) fn find(
    tiles: &mut Tiles,
    period: u64,
    history: &mut RecentPopulations,
    budget: &Budget,
) -> Result<Option<Machinery>> {
    let all = components::watch(tiles, period, history, budget)?;
    let (mut roles, mut groups): (Roles, _) = (vec![None; all.list.len()], Groups::apart(all.list.len()));
    let mut unfree: Vec<usize> = (0..all.list.len()).filter(|&index| all.list[index].shift.is_none()).collect();
    // A large component has few false matches.
    unfree.sort_by_key(|&index| Reverse(all.list[index].before.len()));
    let mut known = BTreeSet::from([(0, 0)]);
    for seed in unfree {
        budget.check()?;
        if roles[seed].is_some() {
            continue;
        }
        let (x, y) = all.list[seed].before[0];
        let within_light = |&(dx, dy): &Shift| dx.abs().max(dy.abs()) as u64 <= period;
        let others = all.after.keys().map(|cell| (cell.0 - x, cell.1 - y)).filter(within_light);
        let engine = |shift| Some((shift, engine_from(seed, shift, &all, &roles)?));
        let Some((shift, members)) = known.iter().copied().chain(others).find_map(engine) else { return Ok(None) };
        known.insert(shift);
        for (member, role) in members {
            groups.join(seed, member);
            roles[member] = roles[member].filter(|(known, _)| *known == Role::Engine).or(Some((role, shift)));
        }
    }
    let streams = streams(&all, &mut roles);
    if streams.is_empty() {
        return Ok(None);
    }
    let is_proved = clearance::stay_apart(&all.list, &roles, &streams, budget)?;

    let (mut engines, mut others) = (BTreeMap::new(), Vec::new());
    for (index, (component, role)) in all.list.into_iter().zip(roles).enumerate() {
        match role {
            None => others.push(component.before),
            Some((Role::Trail, _)) => {}
            Some((role, shift)) => {
                let (cells, emitted, _) =
                    engines.entry(groups.leader(index)).or_insert((Vec::new(), Vec::new(), shift));
                if role == Role::Engine { cells.extend(component.before) } else { emitted.push(component.before) }
            }
        }
    }
    let mut machinery = Machinery { period, engines: Vec::new(), others, is_proved };
    for (cells, emitted, shift) in engines.into_values() {
        // An engine that emits nothing is an oscillator or a ship whose parts pass gliders to each other.
        if emitted.is_empty() {
            machinery.others.push(cells);
        } else {
            machinery.engines.push(GunOrPuffer { cells: cells.into_iter().collect(), shift, emitted });
        }
    }
    Ok(Some(machinery))
}

/// The least engine with this shift that holds `seed`, and what it emits, unless there is none or it would take a
/// component from an engine with another shift.
///
/// The engine's cells after the period are exactly those of all these members before it, moved by the shift.
fn engine_from(seed: usize, (dx, dy): Shift, all: &Components, roles: &Roles) -> Option<BTreeMap<usize, Role>> {
    let (mut members, mut waiting) = (BTreeMap::new(), vec![(seed, Role::Engine)]);
    while let Some((index, role)) = waiting.pop() {
        if members.get(&index).is_some_and(|&known| known == role || known == Role::Engine) {
            continue;
        }
        roles[index].is_none_or(|(_, shift)| shift == (dx, dy)).then_some(())?;
        for &(x, y) in &all.list[index].before {
            waiting.push((*all.after.get(&(x + dx, y + dy))?, Role::Engine));
        }
        for &(x, y) in all.list[index].after.iter().filter(|_| role == Role::Engine) {
            let heir = *all.before.get(&(x - dx, y - dy))?;
            let leaves = all.list[heir].shift.is_some_and(|shift| shift != (dx, dy));
            waiting.push((heir, if leaves { Role::Emitted } else { Role::Engine }));
        }
        members.insert(index, role);
    }
    Some(members)
}

/// Follows each emitted component to its earlier copies, and gives those their role.
fn streams(all: &Components, roles: &mut Roles) -> Vec<Stream> {
    let mut streams = Vec::new();
    for (newest, component) in all.list.iter().enumerate() {
        let (Some((Role::Emitted, source)), Some(shift)) = (roles[newest], component.shift) else { continue };
        let (spacing, mut oldest) = ((shift.0 - source.0, shift.1 - source.1), newest);
        while let Some(&next) =
            all.before.get(&(all.list[oldest].before[0].0 + spacing.0, all.list[oldest].before[0].1 + spacing.1))
            && roles[next].is_none()
            && shift_between(&all.list[oldest].before, &all.list[next].before) == Some(spacing)
        {
            (roles[next], oldest) = (Some((Role::Trail, source)), next);
        }
        streams.push(Stream { source, shift, newest, oldest });
    }
    streams
}
