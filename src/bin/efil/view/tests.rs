//! The viewer, driven by keys on a screen in memory.

use std::time::Duration;

use crossterm::event::{Event, KeyCode};
use efil::{Budget, format};

use super::viewer::Viewer;
use super::{keys, screen};

fn open(source: &str) -> Viewer<'static> {
    let field = screen::field((80, 24), true);
    Viewer::new(format::load(source, &Default::default()).unwrap(), field, &Budget::default)
}

fn draw(viewer: &mut Viewer<'_>, width: u16, height: u16) -> String {
    let lines = screen::lines(viewer, (width, height), false);
    assert_eq!(lines.len(), usize::from(height.max(1)));
    lines.concat()
}

/// Types `keys`, letting the work of each finish, and returns the screen.
fn press(viewer: &mut Viewer<'_>, keys: &str) -> String {
    for key in keys.chars() {
        keys::handle(viewer, Event::Key(if key == '\n' { KeyCode::Enter } else { KeyCode::Char(key) }.into()));
        while !viewer.is_settled() {
            viewer.tick();
            std::thread::sleep(Duration::from_micros(100));
        }
    }
    draw(viewer, 80, 24)
}

#[test]
fn stepping_back_retraces_history_and_then_finds_a_parent() {
    let mut viewer = open("r-pentomino");
    let start = press(&mut viewer, "g");
    assert!(press(&mut viewer, "...").contains("generation 3  population 9"));
    assert_eq!(press(&mut viewer, ",,,"), start);
    assert!(press(&mut viewer, ",").contains("generation -1"));
    let mut options = efil::forward::RunOptions::default();
    options.generations = 1u8.into();
    let child = efil::forward::run(viewer.timeline.pattern(), &options, &Budget::default()).unwrap().pattern;
    assert_eq!(press(&mut viewer, "r"), start);
    assert_eq!(viewer.camera.lines(&child), viewer.camera.lines(viewer.timeline.pattern()));
}

#[test]
fn a_board_with_no_parent_is_called_a_garden_of_eden() {
    // The one cell of this torus has no neighbours or eight, so it is never live next.
    let screen = press(&mut open("x = 1, y = 1, rule = B3/S23:T1,1 o!"), ",");
    assert!(screen.contains("Garden of Eden") && screen.contains("generation 0"), "{screen}");
}

#[test]
fn generations_that_playing_skipped_can_be_stepped_back_to() {
    let mut viewer = open("glider");
    press(&mut viewer, "]]]]]]]]]]] ");
    while *viewer.timeline.now() == 0.into() {
        viewer.tick();
    }
    let reached = viewer.timeline.now().clone();
    assert_eq!(reached, 1024.into());
    assert!(press(&mut viewer, ",,,,").contains("generation 1020  population 5  paused"));
    assert_eq!(viewer.timeline.pattern().bounds().unwrap().x, 255.into());
}

#[test]
fn an_edit_replaces_the_future_and_saving_asks_before_it_replaces_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved.cells");
    let mut viewer = open("blinker");
    assert!(press(&mut viewer, ".,t.").contains("generation 1  population 0"));
    press(&mut viewer, &format!(",s{}\n", path.display()));
    assert!(std::fs::read_to_string(&path).unwrap().ends_with("\nO.O\n"));
    assert!(press(&mut viewer, &format!("ts{}\nn", path.display())).contains("not saved"));
    assert!(std::fs::read_to_string(&path).unwrap().ends_with("\nO.O\n"));
    press(&mut viewer, &format!("s{}\ny", path.display()));
    assert!(std::fs::read_to_string(&path).unwrap().ends_with("\nOOO\n"));
}

#[test]
fn every_key_works_on_a_screen_of_any_size() {
    for (width, height) in [(0, 0), (1, 1), (3, 2), (1, 30), (7, 4), (200, 17)] {
        let mut viewer = open("glider");
        for key in "?xfhjklt.--f+g]".chars() {
            draw(&mut viewer, width, height);
            keys::handle(&mut viewer, Event::Key(KeyCode::Char(key).into()));
        }
        assert!(press(&mut viewer, "?").contains("toggle a cell"));
    }
}
