//! A task's code as it stands: its lines and their tokens, with the buggy line's edits applied.

use crate::lexer::{Carry, Language};
use crate::line::{BadEdit, Edit, Line};
use crate::record::Task;
use crate::token::Family;
use crate::units::{Column, LineNumber, TokenIndex};
use std::ops::Range;

/// A token as it stands on a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    pub columns: Range<Column>,
    pub family: Family,
    /// `None` for a new or changed token, which earns no attention.
    pub original: Option<TokenIndex>,
}

/// One line's characters and tokens.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Row {
    pub chars: Vec<char>,
    pub pieces: Vec<Piece>,
}

impl Row {
    pub fn text(&self, columns: Range<Column>) -> String {
        self.chars.get(columns).unwrap_or_default().iter().collect()
    }
}

#[derive(Clone, Debug)]
pub struct Code {
    rows: Vec<Row>,
    buggy: Option<Buggy>,
}

#[derive(Clone, Debug)]
struct Buggy {
    number: LineNumber,
    language: Language,
    carry: Carry,
    original: Row,
    line: Line,
}

impl Code {
    /// Lays out the task's own tokens; the original source is not split again.
    pub fn new(task: &Task) -> Self {
        let mut tokens = task.tokens.iter().zip(0..).peekable();
        let mut rows = Vec::new();
        let mut start = 0;
        for text in task.source.split('\n') {
            let mut row = Row { chars: text.chars().collect(), pieces: Vec::new() };
            let end = start + row.chars.len();
            while let Some((token, index)) = tokens.next_if(|(token, _)| token.end.index() <= end) {
                row.pieces.push(Piece {
                    columns: token.start.index() - start..token.end.index() - start,
                    family: token.family,
                    original: Some(TokenIndex(index)),
                });
            }
            rows.push(row);
            start = end + 1;
        }
        let buggy = task.buggy_line.and_then(|number| {
            let original = rows.get(number.index())?.clone();
            let mut carry = Carry::Nothing;
            for row in &rows[..number.index()] {
                task.language.split_line(&row.chars, &mut carry);
            }
            let line = Line::original(&original.chars);
            Some(Buggy { number, language: task.language, carry, original, line })
        });
        Code { rows, buggy }
    }

    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    pub fn row(&self, line: LineNumber) -> Option<&Row> {
        self.rows.get(line.index())
    }

    pub fn buggy_line(&self) -> Option<LineNumber> {
        self.buggy.as_ref().map(|buggy| buggy.number)
    }

    /// The buggy line now.
    pub fn edited(&self) -> Option<&Line> {
        self.buggy.as_ref().map(|buggy| &buggy.line)
    }

    /// The buggy line before any edit.
    pub fn unedited(&self) -> Option<Line> {
        self.buggy.as_ref().map(|buggy| Line::original(&buggy.original.chars))
    }

    pub fn apply(&mut self, edit: &Edit) -> Result<(), BadEdit> {
        let buggy = self.buggy.as_mut().ok_or(BadEdit::ReadOnly)?;
        buggy.line.apply(edit)?;
        self.rows[buggy.number.index()] = buggy.row();
        Ok(())
    }

    /// Puts the buggy line into another state, as a replay does when it seeks.
    pub fn restore(&mut self, line: &Line) {
        if let Some(buggy) = &mut self.buggy {
            buggy.line = line.clone();
            self.rows[buggy.number.index()] = buggy.row();
        }
    }
}

impl Buggy {
    fn row(&self) -> Row {
        let chars = self.line.chars();
        if self.line.origin_of(0..chars.len()) == Some(0..self.original.chars.len()) {
            return self.original.clone();
        }
        let split = self.language.split_line(chars, &mut self.carry.clone());
        let pieces = split.into_iter().map(|(columns, family)| {
            let original = self.line.origin_of(columns.clone()).and_then(|origin| {
                let pieces = &self.original.pieces;
                let next = pieces.partition_point(|piece| piece.columns.start < origin.start);
                pieces.get(next).filter(|piece| piece.columns == origin)?.original
            });
            Piece { columns, family, original }
        });
        Row { chars: chars.to_vec(), pieces: pieces.collect() }
    }
}
