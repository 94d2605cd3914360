//! The viewer's state, and how it moves through time.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use efil::render::Camera;
use efil::timeline::{Ending, Moved, Timeline};
use efil::{BigInt, Budget, Pattern};

use super::graph::Graph;
use super::job::{Done, Job, Task};

/// Steps a second at the low speeds. Each speed above them doubles the generations in a step.
const RATES: [u32; 6] = [1, 2, 4, 8, 15, 30];
const FIRST_SPEED: usize = 4;
const TOP_SPEED: usize = RATES.len() + 200;
/// A job that is younger than this is not mentioned, and is looked in on often.
const BRIEF: Duration = Duration::from_millis(200);

/// Columns and rows of characters.
pub type Place = (u16, u16);

#[derive(PartialEq)]
pub enum Mode {
    Watching,
    Help,
    /// Asking for a file to save to.
    Naming(String),
    /// Asking whether to replace a file.
    Replacing(PathBuf),
}

pub struct Viewer<'a> {
    /// Gives each job a budget of its own, so that one can be cancelled.
    new_budget: &'a dyn Fn() -> Budget,
    pub timeline: Timeline,
    pub graph: Graph,
    pub camera: Camera,
    /// The size of the part of the screen that shows cells.
    pub field: Place,
    /// Within the field. It is hidden until it is used.
    pub cursor: Option<Place>,
    /// Where the mouse button went down or was last dragged to, and whether it was dragged.
    pub grip: Option<(Place, bool)>,
    pub mode: Mode,
    pub message: String,
    pub has_graph: bool,
    pub is_playing: bool,
    pub is_closed: bool,
    speed: usize,
    /// The generation that the user has asked for.
    wanted: BigInt,
    last_step: Instant,
    job: Option<Job>,
}

impl<'a> Viewer<'a> {
    pub fn new(pattern: Pattern, field: Place, new_budget: &'a dyn Fn() -> Budget) -> Self {
        let camera = Camera::fit(&pattern, field.0, field.1);
        let generation = pattern.generation().clone().into();
        let (timeline, mut graph) = (Timeline::new(pattern, generation, new_budget().memory() / 2), Graph::default());
        graph.note(&timeline);
        Viewer {
            new_budget,
            wanted: timeline.now().clone(),
            timeline,
            graph,
            camera,
            field,
            cursor: None,
            grip: None,
            mode: Mode::Watching,
            message: String::new(),
            has_graph: true,
            is_playing: false,
            is_closed: false,
            speed: FIRST_SPEED,
            last_step: Instant::now(),
            job: None,
        }
    }

    /// Takes in finished work and starts what is due. Says whether the screen has changed.
    pub fn tick(&mut self) -> bool {
        let mut has_changed = self.activity().is_some();
        if let Some(outcome) = self.job.as_mut().and_then(Job::outcome) {
            self.job = None;
            match outcome {
                Ok(Done::Moved(moved)) => self.end_move(moved),
                Ok(Done::Saved(path, None)) => self.stop_saying(format_args!("saved {}", path.display())),
                Ok(Done::Saved(_, Some(caution))) => self.stop_saying(format_args!("saved, but {caution}")),
                Err(error) => self.stop_saying(error),
            }
            has_changed = true;
        }
        if self.job.is_some() {
            return has_changed;
        }
        if self.is_playing && self.last_step.elapsed() >= self.interval() {
            self.wanted = self.timeline.now() + (BigInt::from(1) << self.doublings());
            self.last_step = Instant::now();
        }
        if self.wanted == *self.timeline.now() {
            return has_changed;
        }
        match self.timeline.begin_move(&self.wanted) {
            Ok(Some(work)) => self.send(Task::Move(work)),
            Ok(None) => self.graph.note(&self.timeline),
            Err(error) => self.stop_saying(error),
        }
        has_changed || self.job.is_none()
    }

    fn end_move(&mut self, moved: Moved) {
        let earliest = self.timeline.earliest().clone();
        let ending = self.timeline.end_move(moved);
        let start = self.timeline.start();
        if earliest != *self.timeline.earliest() {
            self.graph.retain(|generation| generation >= start);
        }
        self.graph.note(&self.timeline);
        match ending {
            Ok(Ending::Reached) => {}
            Ok(Ending::NoAncestor(1)) => self.stop_saying("Garden of Eden: this pattern has no parent"),
            Ok(Ending::NoAncestor(depth)) => {
                self.stop_saying(format_args!("proved: the start has no ancestor {depth} generations back"))
            }
            Err(error) => self.stop_saying(error),
        }
    }

    /// How long the viewer can wait for a key before it has something to do.
    pub fn idle_time(&self) -> Duration {
        match &self.job {
            Some(job) if job.age() < BRIEF => Duration::from_millis(2),
            None if self.is_playing => self.interval().saturating_sub(self.last_step.elapsed()).min(BRIEF),
            _ => BRIEF / 2,
        }
    }

    #[cfg(test)]
    pub fn is_settled(&self) -> bool {
        self.job.is_none() && self.wanted == *self.timeline.now()
    }

    /// What a slow job is doing.
    pub fn activity(&self) -> Option<String> {
        let job = self.job.as_ref().filter(|job| job.age() >= BRIEF)?;
        Some(format!(
            "{}... {:.0} s{}",
            job.activity,
            job.age().as_secs_f32(),
            if job.is_save { "" } else { " (Esc stops)" }
        ))
    }

    /// Goes on from the generation last asked for, but never queues more than one search.
    pub fn step(&mut self, by: i8) {
        if self.is_playing || (by > 0 && self.wanted < *self.timeline.earliest()) {
            self.stop();
        }
        self.wanted = (&self.wanted + by).max(self.timeline.earliest() - 1);
    }

    pub fn play_or_pause(&mut self) {
        let was_playing = self.is_playing;
        self.stop();
        self.is_playing = !was_playing;
    }

    pub fn rewind(&mut self) {
        self.stop();
        self.wanted = self.timeline.start().clone();
    }

    /// Pauses, and drops the work in hand.
    pub fn stop(&mut self) {
        self.job.take_if(|job| !job.is_save);
        (self.is_playing, self.wanted) = (false, self.timeline.now().clone());
    }

    pub fn change_speed(&mut self, by: isize) {
        self.speed = self.speed.saturating_add_signed(by).min(TOP_SPEED);
    }

    /// The generations a second that playing aims at.
    pub fn speed(&self) -> String {
        match self.doublings() {
            doublings @ 0..=10 => format!("{}/s", self.rate() << doublings),
            doublings => format!("{} x 2^{doublings}/s", self.rate()),
        }
    }

    pub fn fit(&mut self) {
        self.camera = Camera::fit(self.timeline.pattern(), self.field.0, self.field.1);
    }

    pub fn toggle(&mut self, at: Place) {
        self.stop();
        match self.camera.toggle(self.timeline.pattern(), at.0, at.1) {
            Ok(edited) => self.timeline.edit(edited),
            Err(error) => return self.stop_saying(error),
        }
        self.graph.retain(|generation| (self.timeline.earliest()..self.timeline.now()).contains(&generation));
        self.graph.note(&self.timeline);
    }

    pub fn save(&mut self, path: PathBuf) {
        self.stop();
        self.send(Task::Save(Box::new(self.timeline.pattern().clone()), path));
    }

    fn send(&mut self, task: Task) {
        match Job::start(task, (self.new_budget)()) {
            Ok(job) => self.job = Some(job),
            Err(error) => self.stop_saying(error),
        }
    }

    fn stop_saying(&mut self, message: impl ToString) {
        self.stop();
        self.message = message.to_string();
    }

    fn rate(&self) -> u32 {
        RATES[self.speed.min(RATES.len() - 1)]
    }

    fn doublings(&self) -> usize {
        self.speed.saturating_sub(RATES.len() - 1)
    }

    fn interval(&self) -> Duration {
        Duration::from_secs(1) / self.rate()
    }
}
