//! The arguments that say where ancestors may lie, and which are wanted.

use efil::backward::{Constraints, Scope};

use crate::call::Call;
use crate::raised::{Result, invalid};

impl Call {
    pub fn scope(&self) -> Result<Scope> {
        match (self.get("window")?, self.get::<Option<u32>>("margin")?) {
            (true, Some(_)) => Err(invalid("window and margin exclude each other")),
            (true, None) => Ok(Scope::Window),
            (false, margin) => Ok(margin.map_or(Scope::Auto, Scope::Margin)),
        }
    }

    pub fn constraints(&self) -> Result<Constraints> {
        let mut constraints = Constraints::default();
        constraints.given = self.given()?;
        constraints.symmetry = self.get("symmetry")?;
        constraints.max_population = self.get("max_population")?;
        constraints.max_overlap = self.get("max_overlap")?;
        Ok(constraints)
    }
}
