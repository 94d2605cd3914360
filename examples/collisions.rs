//! Collides two gliders head on, in every lane and phase of a range, and says what each collision leaves.
//!
//! Run it with `cargo run --release --example collisions`.

use efil::forward::Universe;
use efil::{Budget, Result, Symmetry, format};

const GENERATIONS: u64 = 400;

fn main() -> Result<()> {
    let budget = Budget::default();
    let glider = format::load("glider", &Default::default())?;
    let mut oncoming = Universe::new(&glider.transformed(Symmetry::ROTATE_180)?.translated(16, 16)?)?;
    println!("phase  lane  peak  outcome");
    for phase in 0..4 {
        for lane in -6..=6 {
            let mut universe = Universe::new(&glider.union(&oncoming.snapshot().translated(lane, 0)?)?)?;
            let (mut peak, mut met) = (universe.population(), false);
            for _ in 0..GENERATIONS {
                universe.advance(1, &budget)?;
                met |= universe.population() != 10u8.into();
                peak = peak.max(universe.population());
            }
            let outcome = match universe.bounds() {
                _ if !met => "miss".to_owned(),
                None => "nothing".to_owned(),
                Some(bounds) => format!("{} cells in {}x{}", universe.population(), bounds.width, bounds.height),
            };
            println!("{phase:5} {lane:5} {peak:5}  {outcome}");
        }
        oncoming.advance(1, &budget)?;
    }
    Ok(())
}
