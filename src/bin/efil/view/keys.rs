//! What keys and the mouse do.

use std::path::PathBuf;

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};

use super::viewer::{Mode, Place, Viewer};

pub const HELP: [(&str, &str); 15] = [
    ("space", "play or pause"),
    (". or n", "step forward"),
    (", or b", "step back; before the start, search for an ancestor"),
    ("] and [", "faster and slower"),
    ("r", "return to the start"),
    ("arrows, drag", "pan"),
    ("+ and -, wheel", "zoom in and out"),
    ("f", "fit the pattern"),
    ("h j k l", "move the cursor"),
    ("t, Enter, click", "toggle a cell"),
    ("s", "save as .rle, .cells, .lif, .mc, .png or .svg"),
    ("g", "show or hide the population graph"),
    ("Esc", "stop a run or a search"),
    ("?", "this help"),
    ("q, Ctrl-C", "quit"),
];

/// An arrow moves the view by this share of the screen.
const PAN_SHARE: u16 = 8;

/// Acts on an event, and says whether the screen may have changed.
pub fn handle(viewer: &mut Viewer<'_>, event: Event) -> bool {
    match event {
        Event::Key(key) if !key.is_release() => press(viewer, key),
        Event::Mouse(mouse) if mouse.kind != MouseEventKind::Moved && viewer.mode == Mode::Watching => {
            point(viewer, mouse)
        }
        Event::Resize(..) => {}
        _ => return false,
    }
    true
}

fn press(viewer: &mut Viewer<'_>, key: KeyEvent) {
    let has_control = key.modifiers.contains(KeyModifiers::CONTROL);
    viewer.message.clear();
    match (std::mem::replace(&mut viewer.mode, Mode::Watching), key.code) {
        (_, KeyCode::Char('c')) if has_control => viewer.is_closed = true,
        (Mode::Naming(_), KeyCode::Char('u')) if has_control => viewer.mode = Mode::Naming(String::new()),
        (mode, KeyCode::Char(_)) if has_control => viewer.mode = mode,
        (Mode::Watching, code) => command(viewer, code),
        (Mode::Naming(name), code) => type_name(viewer, name, code),
        (Mode::Replacing(path), KeyCode::Char('y' | 'Y')) => viewer.save(path),
        (Mode::Replacing(_), _) => viewer.message = "not saved".into(),
        (Mode::Help, _) => {}
    }
}

fn command(viewer: &mut Viewer<'_>, code: KeyCode) {
    // Whole cells at the closest zoom, where each takes two columns.
    let across = 2 * i32::from((viewer.field.0 / PAN_SHARE / 2).max(1));
    let down = i32::from((viewer.field.1 / PAN_SHARE).max(1));
    match code {
        KeyCode::Char('q') => viewer.is_closed = true,
        KeyCode::Char('?') | KeyCode::F(1) => viewer.mode = Mode::Help,
        KeyCode::Char(' ') => viewer.play_or_pause(),
        KeyCode::Char('.' | 'n') => viewer.step(1),
        KeyCode::Char(',' | 'b') => viewer.step(-1),
        KeyCode::Char(']') => viewer.change_speed(1),
        KeyCode::Char('[') => viewer.change_speed(-1),
        KeyCode::Char('r') => viewer.rewind(),
        KeyCode::Esc => viewer.stop(),
        KeyCode::Left => viewer.camera.pan(-across, 0),
        KeyCode::Right => viewer.camera.pan(across, 0),
        KeyCode::Up => viewer.camera.pan(0, -down),
        KeyCode::Down => viewer.camera.pan(0, down),
        KeyCode::Char('+' | '=') => viewer.camera.zoom(1),
        KeyCode::Char('-' | '_') => viewer.camera.zoom(-1),
        KeyCode::Char('f') => viewer.fit(),
        KeyCode::Char('g') => viewer.has_graph = !viewer.has_graph,
        KeyCode::Char('h') => drop(move_cursor(viewer, -2, 0)),
        KeyCode::Char('l') => drop(move_cursor(viewer, 2, 0)),
        KeyCode::Char('k') => drop(move_cursor(viewer, 0, -1)),
        KeyCode::Char('j') => drop(move_cursor(viewer, 0, 1)),
        KeyCode::Char('t') | KeyCode::Enter => {
            let cursor = move_cursor(viewer, 0, 0);
            viewer.toggle(cursor);
        }
        KeyCode::Char('s') => {
            viewer.stop();
            viewer.mode = Mode::Naming(String::new());
        }
        _ => {}
    }
}

/// Moves the cursor from where it is, or from the centre. At the field's edge, the view moves instead.
fn move_cursor(viewer: &mut Viewer<'_>, across: i16, down: i16) -> Place {
    let (width, height) = (viewer.field.0 & !1, viewer.field.1);
    let from = viewer.cursor.unwrap_or(((width / 2) & !1, height / 2));
    let moved = |at: u16, by, room| at.checked_add_signed(by).filter(|&at| at < room);
    let to = moved(from.0, across, width).zip(moved(from.1, down, height));
    if to.is_none() {
        viewer.camera.pan(across.into(), down.into());
    }
    *viewer.cursor.insert(to.unwrap_or(from))
}

fn type_name(viewer: &mut Viewer<'_>, mut name: String, code: KeyCode) {
    match code {
        KeyCode::Esc => return,
        KeyCode::Enter => {
            let path = PathBuf::from(if name.trim().is_empty() { default_name(viewer) } else { name });
            return if path.exists() { viewer.mode = Mode::Replacing(path) } else { viewer.save(path) };
        }
        KeyCode::Backspace => drop(name.pop()),
        KeyCode::Char(letter) => name.push(letter),
        _ => {}
    }
    viewer.mode = Mode::Naming(name);
}

pub fn default_name(viewer: &Viewer<'_>) -> String {
    let generation = viewer.timeline.now().to_string();
    if generation.len() > 20 {
        "pattern.mc".into()
    } else {
        format!("generation-{}.rle", generation.replace('-', "minus-"))
    }
}

fn point(viewer: &mut Viewer<'_>, mouse: MouseEvent) {
    // The status line is above the field.
    let at = (mouse.column & !1, mouse.row.saturating_sub(1));
    let is_in_field = (1..=viewer.field.1).contains(&mouse.row);
    match (mouse.kind, viewer.grip) {
        (MouseEventKind::ScrollUp, _) => viewer.camera.zoom(1),
        (MouseEventKind::ScrollDown, _) => viewer.camera.zoom(-1),
        (MouseEventKind::Down(MouseButton::Left), _) => viewer.grip = is_in_field.then_some((at, false)),
        (MouseEventKind::Drag(MouseButton::Left), Some((from, _))) if from != at => {
            viewer.camera.pan(i32::from(from.0) - i32::from(at.0), i32::from(from.1) - i32::from(at.1));
            viewer.grip = Some((at, true));
        }
        (MouseEventKind::Up(MouseButton::Left), Some((from, false))) => {
            viewer.message.clear();
            viewer.toggle(from);
        }
        _ => {}
    }
}
