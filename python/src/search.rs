//! `back`, `eden` and `reverse`.

use efil::backward::{self, Ancestor, BackOptions, EdenOptions, Forced, Goal, Region, Scope};
use efil::render::{Puzzle, SheetFormat};
use pyo3::prelude::*;

use crate::call::{Answer, Call, answer, covering};
use crate::pattern::NativePattern;
use crate::raised::{Result, invalid};

/// An ancestor's pattern, population and mismatches.
type Found = (NativePattern, u64, u64);

/// The forced cells, the undecided ones and the clues.
type Grids = [Option<NativePattern>; 3];

/// The deepest ancestor on the way, and its depth.
type Deepest = Option<(usize, Found)>;

fn found(Ancestor { pattern, population, mismatches, .. }: Ancestor) -> Found {
    (NativePattern(pattern), population, mismatches)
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
pub fn back(call: &Call) -> Result<(Answer, Vec<Found>, Grids, Deepest)> {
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
    sheet.as_deref().map(SheetFormat::of).transpose()?;
    let target = call.target()?;
    let mut ancestry = call.run(|budget| backward::back(&target, &options, budget))?;
    if let (Some(path), Some(clues), Some(solution)) = (sheet, &ancestry.clues, ancestry.ancestors.first()) {
        Puzzle { target: &target, question: &options, clues, solution: &solution.pattern }.save(&path, &style)?;
    }
    let ancestors = std::mem::take(&mut ancestry.ancestors).into_iter().map(found).collect();
    let deepest = ancestry.deepest.take().map(|deepest| (deepest.generations, found(deepest.ancestor)));
    let forced = ancestry.forced.as_ref();
    let grids = [forced.map(Forced::pattern), forced.map(Forced::undecided), ancestry.clues.as_ref()];
    Ok((
        answer(&covering(&ancestry, ancestry.region))?,
        ancestors,
        grids.map(|grid| grid.cloned().map(NativePattern)),
        deepest,
    ))
}

#[pyfunction]
pub fn nearest(call: &Call) -> Result<Found> {
    let (target, gens, time) = (call.target()?, call.get::<u32>("gens")?, call.get("seconds_per_board")?);
    call.run(|budget| backward::nearest(&target, gens as usize, time, budget)).map(found)
}

/// The verdict, the parent and the orphan.
#[pyfunction]
pub fn eden(call: &Call) -> Result<(Answer, Option<NativePattern>, Option<NativePattern>)> {
    let mut options = EdenOptions::default();
    options.window = call.get("window")?;
    options.proof = call.get("proof")?;
    options.shrink = call.get("shrink")?;
    let target = call.target()?;
    let mut eden = call.run(|budget| backward::eden(&target, &options, budget))?;
    let (parent, orphan) = (eden.parent.take().map(NativePattern), eden.orphan.take().map(NativePattern));
    let region = Region::of_one(target.grid(), if options.window { Scope::Window } else { Scope::Auto });
    Ok((answer(&covering(&eden, region))?, parent, orphan))
}
