//! Rule 4: a line whose characters have identity, and the edits that change it.

use crate::limits;
use crate::units::Column;
use std::ops::Range;

/// Replaces `remove` characters at column `at` with `insert`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Edit {
    pub at: Column,
    pub remove: usize,
    pub insert: String,
    /// Empty when all of `insert` is new. After an undo, a redo or a reset it gives, for each
    /// inserted character, its column in the original line, if it had one.
    pub origins: Vec<Option<Column>>,
}

impl Edit {
    pub fn typed(replaced: Range<Column>, text: &str) -> Self {
        Edit {
            at: replaced.start,
            remove: replaced.len(),
            insert: text.into(),
            origins: Vec::new(),
        }
    }

    /// The column just after the inserted text.
    pub fn end(&self) -> Column {
        self.at + self.insert.chars().count()
    }
}

/// Why an edit was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BadEdit {
    ReadOnly,
    OutsideLine,
    LineBreak,
    TooLong,
}

impl BadEdit {
    pub fn reason(self) -> &'static str {
        match self {
            BadEdit::ReadOnly => "the task has no buggy line",
            BadEdit::OutsideLine => "it does not fit the line",
            BadEdit::LineBreak => "it breaks the line in two",
            BadEdit::TooLong => "it makes the line too long",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Line {
    chars: Vec<char>,
    /// Each character's column in the original line; `None` for a typed one.
    origins: Vec<Option<Column>>,
}

impl Line {
    pub fn original(chars: &[char]) -> Self {
        Line { chars: chars.to_vec(), origins: (0..chars.len()).map(Some).collect() }
    }

    pub fn chars(&self) -> &[char] {
        &self.chars
    }

    pub fn text(&self) -> String {
        self.chars.iter().collect()
    }

    /// Applies an edit, or leaves the line as it is.
    pub fn apply(&mut self, edit: &Edit) -> Result<(), BadEdit> {
        let inserted = edit.insert.chars().count();
        let removed = edit.at..edit.at.saturating_add(edit.remove);
        if removed.end > self.chars.len() || ![0, inserted].contains(&edit.origins.len()) {
            return Err(BadEdit::OutsideLine);
        }
        if edit.insert.contains(['\n', '\r']) {
            return Err(BadEdit::LineBreak);
        }
        if self.chars.len() - edit.remove + inserted > limits::LINE_CHARS {
            return Err(BadEdit::TooLong);
        }
        let origins = (0..inserted).map(|i| edit.origins.get(i).copied().flatten());
        self.chars = replaced(&self.chars, &removed, edit.insert.chars());
        self.origins = replaced(&self.origins, &removed, origins);
        Ok(())
    }

    /// The smallest edit that turns this line into `target`, identities included.
    pub fn edit_to(&self, target: &Line) -> Edit {
        let same = |here: usize, there: usize| {
            self.chars[here] == target.chars[there] && self.origins[here] == target.origins[there]
        };
        let (old, new) = (self.chars.len(), target.chars.len());
        let before = (0..old.min(new)).take_while(|&i| same(i, i)).count();
        let after = (1..=old.min(new) - before).take_while(|&i| same(old - i, new - i)).count();
        let origins = &target.origins[before..new - after];
        Edit {
            at: before,
            remove: old - after - before,
            insert: target.chars[before..new - after].iter().collect(),
            origins: if origins.iter().any(Option::is_some) {
                origins.to_vec()
            } else {
                Vec::new()
            },
        }
    }

    /// The original columns of these characters, if all are original and were neighbours.
    pub fn origin_of(&self, columns: Range<Column>) -> Option<Range<Column>> {
        let origins = &self.origins[columns];
        let first = (*origins.first()?)?;
        let end = first.checked_add(origins.len())?;
        origins.iter().copied().eq((first..end).map(Some)).then_some(first..end)
    }
}

fn replaced<T: Copy>(items: &[T], range: &Range<usize>, new: impl Iterator<Item = T>) -> Vec<T> {
    let mut result = items[..range.start].to_vec();
    result.extend(new);
    result.extend_from_slice(&items[range.end..]);
    result
}
