//! Both engines at once, on their own threads, until one shows itself the better.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use super::call::Call;
use super::on_tiles::OnTiles;
use super::on_tree::OnTree;
use crate::Result;

/// Runs `tiles` while `go_on` lets them, and gives one of their threads to the tree that `start_tree` makes.
/// Returns the tree if it overtook them.
///
/// Failures only end the race. One that matters comes again when the winner goes on alone.
pub(super) fn race(
    tiles: &mut OnTiles,
    call: &Call,
    mut go_on: impl FnMut(&OnTiles) -> bool,
    start_tree: impl FnOnce() -> Result<OnTree> + Send,
) -> Option<OnTree> {
    let budget = call.budget.clone().with_threads(call.budget.threads() - 1);
    let (over, mark) = (AtomicBool::new(false), Mutex::new(tiles.generation()));
    let is_on = || !over.load(Ordering::Relaxed);
    let chase = || {
        let mut tree = start_tree().ok()?;
        while tree.step(call, 1, |_| is_on()).ok()? {
            if tree.is_finished(call) || tree.generation() > *mark.lock().ok()? {
                return Some(tree);
            }
        }
        None
    };
    let tree = thread::scope(|scope| {
        let chaser = thread::Builder::new().spawn_scoped(scope, || {
            let tree = chase();
            over.store(true, Ordering::Relaxed);
            tree
        });
        let chaser = chaser.ok()?;
        while is_on() && !tiles.is_finished(call) && go_on(tiles) && tiles.slice(call, &budget).is_ok() {
            *mark.lock().expect("nothing panics while holding the lock") = tiles.generation();
        }
        over.store(true, Ordering::Relaxed);
        chaser.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    });
    tree.filter(|_| !tiles.is_finished(call))
}
