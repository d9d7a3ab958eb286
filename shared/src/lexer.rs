//! Rule 1: splitting text into tokens. Any text is accepted, and no token crosses a line end.

mod java;

use crate::token::{Family, Token};
use crate::units::{Column, Offset};
use serde::{Deserialize, Serialize};
use std::ops::Range;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Language {
    #[default]
    Java,
}

/// What an earlier line left open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Carry {
    #[default]
    Nothing,
    Comment,
    Text,
}

impl Language {
    /// Splits one line, given what the lines above left open, and updates that.
    pub fn split_line(self, line: &[char], carry: &mut Carry) -> Vec<(Range<Column>, Family)> {
        match self {
            Language::Java => java::split_line(line, carry),
        }
    }

    pub fn tokenize(self, source: &str) -> Vec<Token> {
        let mut tokens = Vec::new();
        let mut carry = Carry::Nothing;
        let mut line_start = 0;
        for line in source.split('\n') {
            let line: Vec<char> = line.chars().collect();
            let offset = |column| Offset((line_start + column) as u32);
            for (columns, family) in self.split_line(&line, &mut carry) {
                tokens.push(Token {
                    start: offset(columns.start),
                    end: offset(columns.end),
                    family,
                });
            }
            line_start += line.len() + 1;
        }
        tokens
    }

    /// The text of each token that is not a comment: what makes two pieces of code the same.
    pub fn code_words(self, source: &str) -> Vec<String> {
        let chars: Vec<char> = source.chars().collect();
        let code = self.tokenize(source).into_iter().filter(|t| t.family != Family::Comment);
        code.map(|t| chars[t.start.index()..t.end.index()].iter().collect()).collect()
    }
}
