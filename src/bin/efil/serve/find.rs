//! A search for still lifes, oscillators and spaceships under the board's rule.

use efil::backward::{self, FindGoal, FindOptions};
use efil::format::{self, Input};
use efil::{Budget, Grid, Result, Rule};
use serde::Deserialize;
use serde_json::json;

use super::command_line::{Answer, CommandLine};
use super::wire::figure;

#[derive(Deserialize)]
pub struct Search {
    period: u32,
    shift: (i64, i64),
    size: (u32, u32),
    symmetry: Option<String>,
    limit: u64,
}

pub fn find(rule: Rule, Search { period, shift, size, symmetry, limit }: Search, budget: &Budget) -> Result<Answer> {
    let mut options = FindOptions::default();
    (options.period, options.shift, options.size, options.goal) = (period, shift, Some(size), FindGoal::Limit(limit));
    options.symmetry = symmetry.map(|name| name.parse()).transpose()?;
    let found = backward::find(rule, Grid::PLANE, &options, budget)?;
    let mut objects = Vec::new();
    for object in &found.objects {
        // What a search found is shown even if it was stopped, and is small.
        let pattern = format::open(Input::Bytes(object.rle.as_bytes()), &Default::default(), &Budget::default())?;
        objects.push(json!({ "object": object, "figure": figure(&pattern) }));
    }
    let symmetry = options.symmetry.map(|symmetry| format!(" --symmetry '{symmetry}'")).unwrap_or_default();
    let ((dx, dy), (width, height)) = (shift, size);
    let line = format!(
        "efil find --rule '{rule}' --period {period} --shift {dx},{dy} --box {width}x{height}{symmetry} --limit {limit}"
    );
    Ok(Answer::new(json!({ "objects": objects, "gave_up": found.gave_up }), CommandLine { line, file: None }))
}
