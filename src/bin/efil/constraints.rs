//! The flags that say which ancestors are wanted.

use efil::backward::{Constraints, Scope, SymmetryGroup};
use efil::format::{self, Input, ReadOptions};
use efil::{Pattern, Result};

use crate::numbers::whole;
use crate::session::Session;

const HEADING: &str = "Constraints on the earliest generation";

/// What `--window` and `--margin` ask for.
pub fn scope(window: bool, margin: Option<u32>) -> Scope {
    if window { Scope::Window } else { margin.map_or(Scope::Auto, Scope::Margin) }
}

/// Where parents are counted.
#[derive(clap::Args)]
pub struct ScopeFlags {
    /// On the plane, take the parents within M cells of the box [default: 1]
    #[arg(long, value_name = "M", value_parser = whole::<u32>)]
    pub margin: Option<u32>,
    /// On the plane, match only the box: parents are one cell larger on each side
    #[arg(long, conflicts_with = "margin")]
    pub window: bool,
}

#[derive(clap::Args)]
pub struct GivenFlag {
    /// Agree with this grid, in which ? is free, centred on the pattern's box
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    pub given: Option<String>,
}

pub fn load_given(source: &Option<String>, session: &Session) -> Result<Option<Pattern>> {
    source
        .as_ref()
        .map(|source| format::open(Input::Argument(source), &ReadOptions::given(), &session.budget))
        .transpose()
}

#[derive(clap::Args)]
pub struct ConstraintFlags {
    #[command(flatten)]
    given: GivenFlag,
    /// Have this symmetry about the centre: C2, C4, D2| or left-right, D2- or top-bottom, D2\ or diagonal, D2/ or
    /// antidiagonal, D4+, D4x, D8
    #[arg(long, value_name = "G", help_heading = HEADING)]
    symmetry: Option<SymmetryGroup>,
    /// Have at most N live cells
    #[arg(long, value_name = "N", value_parser = whole::<u64>, help_heading = HEADING)]
    max_population: Option<u64>,
    /// Have at most N of the pattern's live cells live already
    #[arg(long, value_name = "N", value_parser = whole::<u64>, help_heading = HEADING)]
    max_overlap: Option<u64>,
}

impl ConstraintFlags {
    pub fn load(&self, session: &Session) -> Result<Constraints> {
        let mut constraints = Constraints::default();
        (constraints.given, constraints.symmetry) = (load_given(&self.given.given, session)?, self.symmetry);
        (constraints.max_population, constraints.max_overlap) = (self.max_population, self.max_overlap);
        Ok(constraints)
    }
}
