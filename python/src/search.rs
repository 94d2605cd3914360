//! `back`, `eden` and `reverse`.

use efil::backward::{self, Ancestor, BackOptions, EdenOptions, Goal, Region, Scope};
use efil::render::{Drawing, Puzzle};
use pyo3::prelude::*;

use crate::answer::Answer;
use crate::call::Call;
use crate::pattern::Wrapped;
use crate::raised::{Result, invalid};

/// The fields of an `efil.Ancestor`.
type Found = (Wrapped, u64, u64);

fn found(Ancestor { pattern, population, mismatches, .. }: Ancestor) -> Found {
    (Wrapped(pattern), population, mismatches)
}

fn goal(call: &Call) -> Result<Goal> {
    let mut limit: Option<u64> = call.get("limit")?;
    let mut asked = Vec::from_iter(call.get::<bool>("random")?.then(|| Goal::Random(limit.take().unwrap_or(1))));
    asked.extend(limit.map(Goal::Several));
    for (name, goal) in
        [("all", Goal::All), ("closest", Goal::Closest), ("forced", Goal::Forced), ("clues", Goal::Clues)]
    {
        asked.extend(call.get::<bool>(name)?.then_some(goal));
    }
    match asked[..] {
        [] | [_] => Ok(asked.pop().unwrap_or_default()),
        _ => Err(invalid("ask for only one of limit, all, closest, forced, clues and random; random may have a limit")),
    }
}

#[pyfunction]
pub fn back(call: &Call) -> Result<Answer> {
    let mut options = BackOptions::default();
    options.generations = call.get::<u32>("gens")? as usize;
    options.scope = call.scope()?;
    options.constraints = call.constraints()?;
    options.goal = goal(call)?;
    options.fewest = call.get("fewest")?;
    options.seed = call.get("seed")?;
    options.spare_clues = call.get("spare")?;
    let (sheet, style) = (call.output("sheet")?, call.style()?);
    if (sheet.is_some() || options.spare_clues > 0) && options.goal != Goal::Clues {
        return Err(invalid("sheet and spare are for a puzzle, so they need clues=True"));
    }
    sheet.as_deref().map(|path| Drawing::Sheet.extension(path)).transpose()?;
    let target = call.target()?;
    let mut ancestry = call.run(|budget| backward::back(&target, &options, budget))?;
    if let (Some(path), Some(clues), Some(solution)) = (sheet, &ancestry.clues, ancestry.ancestors.first()) {
        Puzzle { target: &target, question: &options, clues, solution: &solution.pattern }.save(&path, &style)?;
    }
    // They are taken out first, so that they are not written as JSON too.
    let ancestors = Vec::from_iter(std::mem::take(&mut ancestry.ancestors).into_iter().map(found));
    let deepest = ancestry.deepest.take().map(|deepest| (deepest.generations, found(deepest.ancestor)));
    let forced = ancestry
        .forced
        .take()
        .map(|map| (map.to_string(), Wrapped(map.pattern.clone()), Wrapped(map.undecided.clone())));
    let clues = ancestry.clues.take().map(Wrapped);
    let answer = Answer::partial(&ancestry)?.with("covers", ancestry.region.to_string())?;
    answer.with("ancestors", ancestors)?.with("deepest", deepest)?.with("forced", forced)?.with("clues", clues)
}

#[pyfunction]
pub fn nearest(call: &Call) -> Result<Found> {
    let (target, gens, time) = (call.target()?, call.get::<u32>("gens")?, call.get("seconds_per_board")?);
    call.run(|budget| backward::nearest(&target, gens as usize, time, budget)).map(found)
}

#[pyfunction]
pub fn eden(call: &Call) -> Result<Answer> {
    let mut options = EdenOptions::default();
    options.window = call.get("window")?;
    options.proof = call.get("proof")?;
    options.shrink = call.get("shrink")?;
    let target = call.target()?;
    let mut eden = call.run(|budget| backward::eden(&target, &options, budget))?;
    let (parent, orphan) = (eden.parent.take().map(Wrapped), eden.orphan.take().map(Wrapped));
    let region = Region::of_one(target.grid(), if options.window { Scope::Window } else { Scope::Auto });
    Answer::partial(&eden)?.with("covers", region.to_string())?.with("parent", parent)?.with("orphan", orphan)
}
