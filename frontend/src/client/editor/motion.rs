//! Where the caret goes within a line. `edges` holds the `x` of each column.

use unblur_shared::code::Row;
use unblur_shared::units::Column;

pub fn indentation(row: &Row) -> Column {
    row.pieces.first().map_or(row.chars.len(), |piece| piece.columns.start)
}

/// The columns at which the caret can stand: not before an accent, nor inside a joined emoji.
fn stops(edges: &[f64]) -> impl DoubleEndedIterator<Item = Column> {
    (0..edges.len()).filter(|&column| {
        column == 0 || edges.get(column + 1).is_none_or(|next| *next > edges[column])
    })
}

/// One character on, or `None` at the line's end.
pub fn step(edges: &[f64], column: Column, forward: bool) -> Option<Column> {
    if forward {
        stops(edges).find(|stop| *stop > column)
    } else {
        stops(edges).rfind(|stop| *stop < column)
    }
}

/// To the far side of the next token, or `None` at the line's end.
pub fn jump(row: &Row, column: Column, forward: bool) -> Option<Column> {
    let columns = row.pieces.iter().map(|piece| &piece.columns);
    match forward {
        true => columns.map(|token| token.end).chain([row.chars.len()]).find(|end| *end > column),
        false => columns.map(|token| token.start).rev().chain([0]).find(|start| *start < column),
    }
}

pub fn nearest(edges: &[f64], x: f64) -> Column {
    let closer = |best: Column, stop: Column| {
        if (edges[stop] - x).abs() < (edges[best] - x).abs() { stop } else { best }
    };
    stops(edges).fold(0, closer)
}
