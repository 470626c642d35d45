//! Undo and redo. A step is a whole level, which shares every row that it didn't change.

use crate::level::Level;
use std::collections::VecDeque;

/// The most steps, and roughly the most memory, that undo keeps.
const MAX_STEPS: usize = 500;
const MAX_BYTES: usize = 256 << 20;

struct Step {
    level: Level,
    /// Tells this state from every other, without comparing tiles.
    id: u64,
    /// What it doesn't share with the step before.
    bytes: usize,
}

pub(super) struct History {
    steps: VecDeque<Step>,
    current: usize,
    last_id: u64,
}

impl History {
    pub fn new(level: Level) -> Self {
        Self { steps: [Step { level, id: 0, bytes: 0 }].into(), current: 0, last_id: 0 }
    }

    pub fn level(&self) -> &Level {
        &self.steps[self.current].level
    }

    /// Adds a step in which about `rows` rows changed.
    pub fn push(&mut self, level: Level, rows: usize) {
        let (width, height) = (level.grid().width() as usize, level.grid().height() as usize);
        // A cost and a terrain for each tile, and two pointers for each row.
        let bytes = rows.min(height) * width * 5 + height * 32 + size_of_val(level.markers());
        self.last_id += 1;
        self.steps.truncate(self.current + 1);
        self.steps.push_back(Step { level, id: self.last_id, bytes });
        let too_large =
            |steps: &VecDeque<Step>| steps.iter().map(|s| s.bytes).sum::<usize>() > MAX_BYTES;
        while self.steps.len() > MAX_STEPS || (self.steps.len() > 2 && too_large(&self.steps)) {
            self.steps.pop_front();
        }
        self.current = self.steps.len() - 1;
    }

    pub fn can_undo(&self) -> bool {
        self.current > 0
    }

    pub fn can_redo(&self) -> bool {
        self.current + 1 < self.steps.len()
    }

    pub fn undo(&mut self) {
        self.current -= usize::from(self.can_undo());
    }

    pub fn redo(&mut self) {
        self.current += usize::from(self.can_redo());
    }

    /// Names the present state.
    pub fn id(&self) -> u64 {
        self.steps[self.current].id
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn meadow(width: u32) -> Level {
        Level::new(width, 1).unwrap()
    }

    #[test]
    fn a_new_step_replaces_those_that_were_undone() {
        let mut history = History::new(meadow(1));
        history.push(meadow(2), 1);
        let undone = history.id();
        history.undo();
        assert_eq!(history.level(), &meadow(1));
        history.redo();
        assert_eq!((history.level(), history.id()), (&meadow(2), undone));
        history.undo();
        history.push(meadow(3), 1);
        assert!(!history.can_redo() && history.id() != undone);
    }

    #[test]
    fn the_oldest_steps_are_dropped() {
        let mut history = History::new(meadow(1));
        (2..=600).for_each(|width| history.push(meadow(width), 1));
        (0..600).for_each(|_| history.undo());
        assert_eq!(history.level(), &meadow(101));
    }
}
