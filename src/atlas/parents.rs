//! The boards whose next generation starts with given lines, found a line at a time.

use std::ops::ControlFlow;

use super::stepper::{Bits, WordStepper, subsets};

pub(super) struct Parents<'a> {
    stepper: &'a WordStepper,
    /// For each line, the cells that it is the first to depend on, and the cells up to its end.
    stages: Vec<(Bits, Bits)>,
    /// The cells on which none of the lines depends.
    pub free: Bits,
}

impl<'a> Parents<'a> {
    pub fn new(stepper: &'a WordStepper, lines: i64) -> Self {
        let needed = |lines| stepper.around(stepper.first_lines(lines));
        let stages = (1..=lines).map(|line| (needed(line) & !needed(line - 1), stepper.first_lines(line))).collect();
        Self { stepper, stages, free: stepper.first_lines(stepper.lines) & !needed(lines) }
    }

    /// Visits each such board that has no [`Parents::free`] cell live. Any of those may be added to it.
    pub fn each<B>(&self, start: Bits, visit: &mut impl FnMut(Bits) -> ControlFlow<B>) -> ControlFlow<B> {
        self.extend(&self.stages, 0, start, visit)
    }

    fn extend<B>(
        &self,
        stages: &[(Bits, Bits)],
        board: Bits,
        start: Bits,
        visit: &mut impl FnMut(Bits) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let Some((&(cells, known), later)) = stages.split_first() else { return visit(board) };
        for board in subsets(cells).map(|subset| board | subset) {
            if (self.stepper.step(board) ^ start) & known == 0 {
                self.extend(later, board, start, visit)?;
            }
        }
        ControlFlow::Continue(())
    }
}
