//! The frames of an animation, in one view that holds them all.
//!
//! The pattern is run twice, to find that view and then to draw, so that only one generation is ever held.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::picture::PictureOptions;
use super::scene::Scene;
use super::viewport;
use crate::forward::Universe;
use crate::{Budget, Error, Pattern, Result};

/// Longer runs skip generations evenly. At the quickest pace, this many steps play for over a minute.
const MOST_STEPS: u64 = 2000;
/// Times are in hundredths of a second. The default pace aims at this length.
const WHOLE_TIME: u64 = 800;
const QUICKEST: u64 = 4;
const SLOWEST: u64 = 50;
/// What a frame takes while it is shaded, and while it is painted, compared with the last and compressed.
const DOT_BYTES: u64 = 10;
const PIXEL_BYTES: u64 = 3;

pub(super) struct Animation<'a> {
    start: &'a Pattern,
    options: &'a PictureOptions,
    pub scene: Scene,
    /// The generations between two frames. The last step may be shorter.
    pub stride: BigUint,
}

impl<'a> Animation<'a> {
    pub fn new(start: &'a Pattern, options: &'a PictureOptions, budget: &Budget) -> Result<Self> {
        let mut area = viewport::area(start);
        let mut animation = Animation { start, options, scene: Scene::new(&area, options), stride: 1u8.into() };
        animation.limit_steps(MOST_STEPS);
        animation.play("framing", budget, &mut |pattern, _| {
            area = pattern.bounds().map_or(area.clone(), |bounds| area.union(&bounds));
            Ok(())
        })?;
        animation.scene = Scene::new(&area, options);
        let (width, height) = animation.scene.size();
        let bytes = DOT_BYTES * animation.dots() + PIXEL_BYTES * u64::from(width) * u64::from(height);
        budget.afford(bytes, "a frame of the animation").map(|()| animation)
    }

    /// Keeps only every so many of the frames, and the last, so that there are at most `most` steps.
    pub fn limit_steps(&mut self, most: u64) {
        self.stride *= self.options.generations.div_ceil(&(&self.stride * most)).max(1u8.into());
    }

    pub fn frames(&self) -> u64 {
        self.options.generations.div_ceil(&self.stride).to_u64().expect("the stride bounds the steps") + 1
    }

    pub fn dots(&self) -> u64 {
        (self.scene.viewport.width * self.scene.viewport.height) as u64
    }

    /// How long a frame is shown, in hundredths of a second.
    pub fn delay(&self) -> f64 {
        self.options.fps.map_or((WHOLE_TIME / self.frames()).clamp(QUICKEST, SLOWEST) as f64, |fps| 100.0 / fps)
    }

    /// Shows `visit` each frame's pattern, and whether it is the last, which is also returned.
    pub fn play(
        &self,
        task: &str,
        budget: &Budget,
        visit: &mut dyn FnMut(&Pattern, bool) -> Result<()>,
    ) -> Result<Pattern> {
        let (frames, unwritten) = (self.frames(), |error: Error| error.knowing("no picture was written"));
        // The first frame is the pattern as it is, with its box and its `?` cells.
        let mut pattern = self.start.clone();
        let mut universe = (frames > 1).then(|| Universe::new(self.start)).transpose()?;
        for frame in 0..frames {
            budget.check().map_err(unwritten)?;
            budget.progress(task, frame, Some(frames));
            if let Some(universe) = universe.as_mut().filter(|_| frame > 0) {
                let generation = self.start.generation() + (&self.stride * frame).min(self.options.generations.clone());
                universe.advance_to(&generation, &budget.quiet()).map_err(unwritten)?;
                pattern = universe.snapshot();
            }
            visit(&pattern, frame + 1 == frames)?;
        }
        Ok(pattern)
    }
}
