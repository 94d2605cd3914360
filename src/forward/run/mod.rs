//! A pattern some generations on, by whichever engine is quickest.

mod auto;
mod course;
mod generations;
mod on_tiles;
mod on_tree;
mod race;

use std::str::FromStr;

use num_bigint::BigUint;
use serde::ser::{Serialize, SerializeStruct, Serializer};

use self::course::Course;
pub use self::generations::parse_generations;
use self::on_tiles::OnTiles;
use self::on_tree::OnTree;
use super::dense;
use crate::error::quoted;
use crate::pattern::Body;
use crate::{Budget, Error, Pattern, Result};

/// How to step a pattern. All engines give the same answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// Watches the run, and changes engine when that pays.
    #[default]
    Auto,
    /// Steps every generation, where anything is changing. Quickest for chaos, and for short runs.
    Tiles,
    /// Never works out the same square twice. Quickest for regular patterns, and for long runs. Only on the plane.
    HashLife,
}

impl FromStr for Engine {
    type Err = Error;

    fn from_str(text: &str) -> Result<Engine> {
        match text.to_ascii_lowercase().as_str() {
            "auto" => Ok(Engine::Auto),
            "tiles" => Ok(Engine::Tiles),
            "hashlife" => Ok(Engine::HashLife),
            _ => Err(Error::invalid(format!("{} is not an engine: choose auto, tiles or hashlife", quoted(text)))),
        }
    }
}

/// How far [`run`] goes, and by what means.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RunOptions {
    /// The number of generations to go on by, up to 2^4096.
    pub generations: BigUint,
    /// The engine.
    pub engine: Engine,
}

/// Where a run ended. It is serialized as the pattern's `generation`, `population` and `bbox`, in decimal strings.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// The pattern at the end. Its box is the whole board on a finite grid, and otherwise the live cells' bounds.
    pub pattern: Pattern,
}

impl Serialize for Run {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("Run", 3)?;
        object.serialize_field("generation", &self.pattern.generation().to_string())?;
        object.serialize_field("population", &self.pattern.population().to_string())?;
        object.serialize_field("bbox", &self.pattern.bounds())?;
        object.end()
    }
}

/// Runs `pattern` forward. If the budget runs out, the error says how far the run had come.
///
/// ```
/// use efil::forward::{RunOptions, parse_generations, run};
/// let cells = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
/// let glider = efil::Pattern::from_fn(3, 3, |x, y| Some(cells.contains(&(x, y))))?;
/// let mut options = RunOptions::default();
/// options.generations = parse_generations("4e30")?;
/// let end = run(&glider, &options, &efil::Budget::default())?.pattern;
/// assert_eq!(end.bounds().unwrap().x, 10u128.pow(30).into());
/// # Ok::<(), efil::Error>(())
/// ```
pub fn run(pattern: &Pattern, options: &RunOptions, budget: &Budget) -> Result<Run> {
    pattern.require_specified()?;
    generations::require_within_limit(&options.generations)?;
    let pattern = if pattern.grid().is_plane() {
        on_the_plane(pattern, options, budget)?
    } else if options.engine == Engine::HashLife {
        return Err(Error::invalid(format!("HashLife runs only on the plane, not on the grid {}", pattern.grid())));
    } else {
        dense::run(pattern, &options.generations, budget)?
    };
    Ok(Run { pattern })
}

fn on_the_plane(pattern: &Pattern, options: &RunOptions, budget: &Budget) -> Result<Pattern> {
    if options.generations == BigUint::ZERO {
        return Ok(match pattern.body() {
            Body::Cells(_) => pattern.with_cells(pattern.cells()?.into_owned(), &pattern.frame().corner()),
            Body::Tree(_) => pattern.clone(),
        });
    }
    let course = Course::new(pattern, &options.generations, budget);
    match options.engine {
        Engine::Auto => auto::run(&course),
        Engine::Tiles => OnTiles::new(&course, pattern)?.finish(),
        Engine::HashLife => OnTree::new(&course, pattern)?.finish(),
    }
}

#[cfg(test)]
mod tests;
