//! Showing that no two parts of a growing pattern ever touch. Time here counts whole periods.
//!
//! Two things that move alike, and did not touch in the period that was watched, never do. That covers more than it
//! seems to. Seen from an engine, each copy in its streams takes the place of the one before, so all that moves with
//! the engine and all the copies watched make one scene that never changes. Call it the engine's *frame*. What is left
//! to show is that copies which grow older than any watched miss their own frame, and that frames miss each other.

use std::collections::{BTreeMap, BTreeSet};

use super::components::{Component, Shift};
use super::{Role, Roles, Stream};
use crate::forward::ships::{Hull, Octagon, Velocity, may_any_meet};
use crate::{Budget, Result};

pub(super) fn stay_apart(all: &[Component], roles: &Roles, streams: &[Stream], budget: &Budget) -> Result<bool> {
    let sources: BTreeSet<Shift> = streams.iter().map(|stream| stream.source).collect();
    // Each component's frame, if it has one, and its own shift.
    let place = |(component, role): (&Component, &Option<(Role, Shift)>)| match (*role, component.shift) {
        (Some((Role::Engine, source)), _) => (Some(source), source),
        (role, shift) => {
            let shift = shift.expect("all but engines are free");
            (role.map(|(_, source)| source).or(sources.get(&shift).copied()), shift)
        }
    };
    let places: Vec<(Option<Shift>, Shift)> = all.iter().zip(roles).map(place).collect();

    // In each frame, the oldest copies of each velocity, as they go on from there.
    let mut oldest: BTreeMap<(Shift, Shift), Vec<Octagon>> = BTreeMap::new();
    for stream in streams {
        oldest.entry((stream.source, stream.shift)).or_default().push(all[stream.oldest].bounds);
    }
    let spacing = |(source, shift): (Shift, Shift)| (shift.0 - source.0, shift.1 - source.1);
    let going_on = |key| oldest[&key].iter().map(|&bounds| moving(bounds, spacing(key))).collect::<Vec<_>>();
    let whole_way =
        |key| oldest[&key].iter().map(|bounds| moving(bounds.swept(spacing(key)), (0, 0))).collect::<Vec<_>>();
    for &key @ (source, shift) in oldest.keys() {
        // Between copies of one velocity only the difference in age counts, so the newest stand for all.
        let counts = |&index: &usize| {
            places[index].0 == Some(source) && (places[index].1 != shift || roles[index] != Some((Role::Trail, source)))
        };
        let mut frame: Vec<Hull> =
            (0..all.len()).filter(counts).map(|index| moving(all[index].bounds, (0, 0))).collect();
        if may_any_meet(&mut going_on(key), &mut frame, 1, budget)? {
            return Ok(false);
        }
        for &other in oldest.keys().filter(|other| other.0 == source && other.1 > shift) {
            // Either test alone shows that they miss.
            if may_any_meet(&mut going_on(key), &mut whole_way(other), 1, budget)?
                && may_any_meet(&mut going_on(other), &mut whole_way(key), 1, budget)?
            {
                return Ok(false);
            }
        }
    }

    // By frame, shift, and whether they are the copies still to come.
    let mut classes: BTreeMap<(Option<Shift>, Shift, bool), Vec<Hull>> = BTreeMap::new();
    for (component, &(frame, shift)) in all.iter().zip(&places) {
        classes.entry((frame, shift, false)).or_default().push(moving(component.bounds, shift));
    }
    for &Stream { source, shift, newest, .. } in streams {
        classes.entry((Some(source), shift, true)).or_default().push(Hull::spreading(
            all[newest].bounds,
            source,
            shift,
        ));
    }
    while let Some(((frame, shift, is_to_come), mut ours)) = classes.pop_first() {
        for (other, theirs) in &mut classes {
            let move_alike = shift == other.1 && !is_to_come && !other.2;
            if !move_alike && (frame.is_none() || frame != other.0) && may_any_meet(&mut ours, theirs, 1, budget)? {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

fn moving(bounds: Octagon, shift: Shift) -> Hull {
    Hull::gliding(bounds, Velocity::new(shift, 1), 0)
}
