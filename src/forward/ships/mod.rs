//! Spaceships that leave a pattern: what they are, where they will be, and whether they can ever meet anything.
//!
//! Escaping gliders would keep many tiles awake, and a pattern has not settled while one may still hit something.
//! Traces, proofs and surveys all use the account here: [`catalogue`] recognises a ship, [`hull`] bounds its flight,
//! and [`escaped`] keeps ships off the plane while nothing can reach them.

mod catalogue;
mod escaped;
mod hull;
mod orbit;

pub(crate) use catalogue::{Catalogue, Ship};
pub(crate) use escaped::Escaped;
pub(crate) use hull::{Hull, Octagon, REACH, Velocity, may_any_meet};
pub(crate) use orbit::Alone;
