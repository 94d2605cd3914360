//! What all ancestors share, cell by cell.

use std::fmt::{self, Display, Write};

use serde::{Serialize, Serializer};

use crate::Pattern;
use crate::backward::problem::{Problem, Target};
use crate::pattern::Cells;

/// What is known of one cell, over all ancestors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Certainty {
    /// `.`: it is proved dead in every ancestor.
    Dead,
    /// `O`: it is proved live in every ancestor.
    Live,
    /// `?`: two ancestors were found that differ here.
    Varies,
    /// `~`: the search stopped with neither a proof nor two such ancestors.
    Undecided,
}

/// The region in which ancestors lie, with what is known of each cell.
///
/// It is printed and serialized as rows of `.`, `O`, `?` and `~`.
#[derive(Clone, Debug)]
pub struct Forced {
    /// The region's cells, in reading order.
    pub cells: Vec<Certainty>,
    /// The region as a pattern, in which every cell that is not proved live or dead is `?`.
    pub pattern: Pattern,
    /// The region with the undecided cells live, for [`PictureOptions::greyed`](crate::render::PictureOptions::greyed).
    pub undecided: Pattern,
    width: usize,
}

impl Forced {
    /// `cells` are a problem's free cells, in reading order.
    pub(super) fn new(target: &Target, problem: &Problem, cells: Vec<Certainty>) -> Forced {
        let region = problem.free();
        let those = |wanted: &[Certainty]| {
            region.cells().zip(&cells).filter(|(_, cell)| wanted.contains(cell)).map(|(at, _)| at).collect()
        };
        let boxed = |live, unspecified| target.boxed(region, live, unspecified).expect("the region lies on the grid");
        let unproved = those(&[Certainty::Varies, Certainty::Undecided]);
        let pattern = boxed(those(&[Certainty::Live]), unproved);
        let undecided = boxed(those(&[Certainty::Undecided]), Cells::default());
        Forced { cells, width: region.width as usize, pattern, undecided }
    }
}

impl Display for Forced {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for row in self.cells.chunks(self.width.max(1)) {
            row.iter().try_for_each(|&cell| f.write_char(['.', 'O', '?', '~'][cell as usize]))?;
            f.write_char('\n')?;
        }
        Ok(())
    }
}

impl Serialize for Forced {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
