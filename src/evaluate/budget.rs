//! Bounds the time and the stack that evaluation takes.

use std::cell::Cell;

use crate::limits;

/// Shared by all that is evaluated for one configuration.
#[derive(Default)]
pub struct Budget {
    depth: Cell<usize>,
    spent: Cell<usize>,
    spent_on_value: Cell<usize>,
}

impl Budget {
    /// Whether the steps were still to be had.
    pub(super) fn spend(&self, steps: usize) -> bool {
        let is_left =
            self.spent.get() < limits::EVALUATION_STEPS && self.spent_on_value.get() < limits::EXPRESSION_STEPS;
        if is_left {
            self.spent.update(|spent| spent.saturating_add(steps));
            self.spent_on_value.update(|spent| spent.saturating_add(steps));
        }
        is_left
    }

    /// Takes one step, one level deeper.
    pub(super) fn nested<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        (self.depth.get() < limits::EVALUATION_DEPTH && self.spend(1)).then(|| {
            self.depth.update(|depth| depth + 1);
            let result = work();
            self.depth.update(|depth| depth - 1);
            result
        })
    }

    /// Gives one expression an allowance of its own, so that a huge one leaves the others known.
    pub(super) fn apart<T>(&self, work: impl FnOnce() -> T) -> T {
        let outer = self.spent_on_value.take();
        let result = work();
        self.spent_on_value.set(outer);
        result
    }
}
