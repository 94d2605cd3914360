//! A solver's reasoning as textual DRAT.
//!
//! CaDiCaL can write this itself, but does not report a write that failed.

use std::cell::RefCell;
use std::io::Write;
use std::rc::Rc;

use cadical_sys::ProofTracer;

/// The steps that have not yet been taken away. Clones share them.
#[derive(Clone, Default)]
pub(super) struct Drat(Rc<RefCell<Vec<u8>>>);

impl Drat {
    pub(super) fn take(&self) -> Vec<u8> {
        self.0.take()
    }

    fn step(&self, prefix: &[u8], clause: &[i32]) {
        let mut text = self.0.borrow_mut();
        text.extend(prefix);
        clause.iter().for_each(|lit| write!(text, "{lit} ").expect("memory takes any write"));
        text.extend(b"0\n");
    }
}

impl ProofTracer for Drat {
    fn add_derived_clause(&mut self, _: i64, _: bool, _: i32, clause: &[i32], _: &[i64]) {
        self.step(b"", clause);
    }

    fn delete_clause(&mut self, _: i64, _: bool, clause: &[i32]) {
        self.step(b"d ", clause);
    }

    // DRAT records none of these.
    fn add_original_clause(&mut self, _: i64, _: bool, _: &[i32], _: bool) {}
    fn weaken_minus(&mut self, _: i64, _: &[i32]) {}
    fn strengthen(&mut self, _: i64) {}
    fn finalize_clause(&mut self, _: i64, _: &[i32]) {}
    fn add_assumption(&mut self, _: i32) {}
    fn add_constraint(&mut self, _: &[i32]) {}
    fn reset_assumptions(&mut self) {}
    fn add_assumption_clause(&mut self, _: i64, _: &[i32], _: &[i64]) {}
    fn conclude_sat(&mut self, _: i32, _: &[i32]) {}
    fn conclude_unsat(&mut self, _: i32, _: &[i64]) {}
    fn conclude_unknown(&mut self, _: &[i32]) {}
}
