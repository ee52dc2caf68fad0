//! Work on several cores, where there is enough of it.

use rayon::prelude::*;

/// Fewer small things than this are dealt with sooner than a thread is started.
pub const MANY: usize = 500;

/// Frees something large while the caller goes on. A browser has no second thread to do it.
pub fn drop_aside(large: impl Send + 'static) {
    if cfg!(not(target_arch = "wasm32")) {
        rayon::spawn(|| drop(large));
    }
}

/// Both results. Threads are started only for work that `is_large`.
pub fn both<A: Send, B: Send>(
    is_large: bool,
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    if is_large { rayon::join(first, second) } else { (first(), second()) }
}

/// The results, in order. Starting threads would take longer than most single items do.
pub fn map<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> R + Send + Sync) -> Vec<R> {
    if items.len() > 1 { items.into_par_iter().map(work).collect() } else { items.into_iter().map(work).collect() }
}
