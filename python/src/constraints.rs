//! Constraints on an ancestor, as `efil._constraints` hands them over.

use efil::Result;
use efil::backward::Constraints;
use pyo3::prelude::*;

use crate::pattern::NativePattern;

#[derive(FromPyObject)]
pub struct ConstraintRequest {
    native_given: Option<Py<NativePattern>>,
    symmetry: Option<String>,
    max_population: Option<u64>,
    max_overlap: Option<u64>,
}

impl ConstraintRequest {
    pub fn parse(&self) -> Result<Constraints> {
        let mut constraints = Constraints::default();
        constraints.given = self.native_given.as_ref().map(|given| given.get().0.clone());
        constraints.symmetry = self.symmetry.as_deref().map(str::parse).transpose()?;
        (constraints.max_population, constraints.max_overlap) = (self.max_population, self.max_overlap);
        Ok(constraints)
    }
}
