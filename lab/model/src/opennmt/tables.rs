//! The tables that OpenNMT-py prints with `-attn_debug`, among its other log lines.

use anyhow::{Result, bail, ensure};

/// The characters that OpenNMT-py keeps of a source token and of an output token.
const HEADER_CHARS: usize = 7;
const LABEL_CHARS: usize = 10;
const END: &str = "</s>";
pub const UNKNOWN: &str = "<unk>";

/// The attention of one input's best hypothesis: a row for each output step.
#[derive(Debug)]
pub struct Table<'a> {
    /// The header's line in the log, from 1.
    pub line: usize,
    /// The source tokens, after whatever the logger put before them.
    header: &'a str,
    labels: Vec<&'a str>,
    sums: Vec<f64>,
    /// Whether the log goes on after the last row.
    followed: bool,
}

pub fn parse(log: &str) -> Result<Vec<Table<'_>>> {
    let mut tables: Vec<Table> = Vec::new();
    let mut header = Some((1, ""));
    for (text, line) in log.lines().zip(1..) {
        let mut fields = text.split_whitespace();
        let label = fields.next();
        let weights = fields.map(weight).collect::<Option<Vec<f64>>>().filter(|w| !w.is_empty());
        let (Some(label), Some(weights)) = (label, weights) else {
            header = label.map(|_| (line, text)).or(header);
            tables.last_mut().into_iter().for_each(|table| table.followed = true);
            continue;
        };
        if let Some((line, header)) = header.take() {
            let sums = vec![0.0; weights.len()];
            tables.push(Table { line, header, labels: Vec::new(), sums, followed: false });
        }
        let Some(table) = tables.last_mut().filter(|table| table.sums.len() == weights.len())
        else {
            bail!("line {line} has another number of weights than the row above");
        };
        let sum: f64 = weights.iter().sum();
        ensure!((sum - 1.0).abs() < 0.01, "the weights on line {line} add up to {sum:.3}, not 1");
        table.sums.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += weight);
        table.labels.push(label);
        table.followed = false;
    }
    Ok(tables)
}

/// Seven decimals, with a star before a row's greatest. No token in a header is this long.
fn weight(field: &str) -> Option<f64> {
    let number = field.trim_start_matches('*');
    let formatted = number.len() == 9 && number.starts_with("0.") | number.starts_with("1.");
    number.parse().ok().filter(|weight: &f64| formatted && *weight <= 1.01 || number == "nan")
}

impl Table<'_> {
    pub fn steps(&self) -> usize {
        self.labels.len()
    }

    pub fn is_for(&self, hypothesis: &[&str]) -> bool {
        let labels = self.labels.strip_suffix(&[END]).unwrap_or(&self.labels).iter().copied();
        labels.eq(hypothesis.iter().map(|token| cut(token, LABEL_CHARS)))
    }

    /// The mean weight of each source token, once the table is known to be for these tokens.
    pub fn mean(&self, source: &[&str]) -> Result<Vec<f64>> {
        ensure!(
            self.sums.len() == source.len(),
            "it has {} columns, but the input has {} tokens",
            self.sums.len(),
            source.len()
        );
        let mut header = self.header.split_whitespace().rev();
        for token in source.iter().rev() {
            // From version 2 on, the header shows what the vocabulary made of a token.
            let fits = |shown| shown == cut(token, HEADER_CHARS) || shown == UNKNOWN;
            ensure!(header.next().is_some_and(fits), "its header lacks the input's `{token}`");
        }
        // A hypothesis that reached the greatest length has no row for its end.
        ensure!(self.labels.ends_with(&[END]) || self.followed, "it is cut short");
        Ok(self.sums.iter().map(|sum| sum / self.steps() as f64).collect())
    }
}

fn cut(token: &str, chars: usize) -> &str {
    token.char_indices().nth(chars).map_or(token, |(end, _)| &token[..end])
}
