//! The CSV that `grade` writes, a researcher reviews in a spreadsheet, and `report` reads.

use anyhow::{Context, Result, anyhow, bail, ensure};
use std::collections::HashMap;
use std::io::Write;
use std::path::Path;
use unblur_shared::lexer::Language;

/// A file needs the first [`REQUIRED`] of these.
const COLUMNS: [&str; 10] = [
    "task",
    "subject",
    "rank",
    "patch",
    "result",
    "correct",
    "detail",
    "record",
    "source_hash",
    "simulated",
];
const REQUIRED: usize = 6;

/// One patch and what became of it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Grade {
    pub task: String,
    /// A participant's id or a model's name.
    pub subject: String,
    /// From 1. A person's patch has rank 1.
    pub rank: u32,
    pub patch: String,
    pub result: TestResult,
    pub correct: Correct,
    /// Why it got its result, such as the compiler's first error.
    pub detail: String,
    /// The attempt's id, for a person's patch.
    pub record: Option<String>,
    /// The version of the source that it was graded against.
    pub source_hash: Option<String>,
    pub simulated: bool,
    /// The filled cells of columns that the reviewer added, each with its heading.
    pub notes: Vec<(String, String)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TestResult {
    #[default]
    Uncompilable,
    Wrong,
    Timeout,
    Refused,
    Plausible,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Correct {
    Yes,
    #[default]
    No,
    Unreviewed,
}

/// What patches share when one verdict holds for them all: task, version and tokens.
pub type PatchKey = (String, Option<String>, Vec<String>);

impl Grade {
    pub fn key(&self) -> PatchKey {
        // A lone carriage return ends a `//` comment in Java.
        let words = Language::Java.code_words(&self.patch.replace('\r', "\n"));
        (self.task.clone(), self.source_hash.clone(), words)
    }
}

impl TestResult {
    pub const ALL: [Self; 5] =
        [Self::Uncompilable, Self::Wrong, Self::Timeout, Self::Refused, Self::Plausible];

    pub fn name(self) -> &'static str {
        match self {
            Self::Uncompilable => "uncompilable",
            Self::Wrong => "wrong",
            Self::Timeout => "timeout",
            Self::Refused => "refused",
            Self::Plausible => "plausible",
        }
    }
}

impl Correct {
    pub fn name(self) -> &'static str {
        match self {
            Self::Yes => "yes",
            Self::No => "no",
            Self::Unreviewed => "unreviewed",
        }
    }
}

/// Writes the rows so that a spreadsheet shows every cell as it is.
pub fn write(out: &mut dyn Write, grades: &[Grade]) -> Result<()> {
    let mut added: Vec<&str> = Vec::new();
    for (heading, _) in grades.iter().flat_map(|grade| &grade.notes) {
        if !added.contains(&heading.as_str()) {
            added.push(heading);
        }
    }
    let mut bytes = Vec::new();
    csv::Writer::from_writer(&mut bytes)
        .write_record(COLUMNS.iter().chain(&added).map(|heading| as_text(heading)))?;
    // Quoted, since LibreOffice also splits at semicolons, and most patches have one.
    let mut rows =
        csv::WriterBuilder::new().quote_style(csv::QuoteStyle::NonNumeric).from_writer(bytes);
    for grade in grades {
        let cells: [&str; COLUMNS.len()] = [
            &grade.task,
            &grade.subject,
            &grade.rank.to_string(),
            &grade.patch,
            grade.result.name(),
            grade.correct.name(),
            &grade.detail,
            grade.record.as_deref().unwrap_or_default(),
            grade.source_hash.as_deref().unwrap_or_default(),
            if grade.simulated { "yes" } else { "no" },
        ];
        let notes = added.iter().map(|heading| {
            grade.notes.iter().find(|note| note.0 == *heading).map_or("", |note| &note.1)
        });
        rows.write_record(cells.into_iter().chain(notes).map(as_text))?;
    }
    let bytes = rows.into_inner()?;
    if !bytes.is_ascii() {
        // Without this mark Excel takes UTF-8 for its local code page.
        out.write_all("\u{feff}".as_bytes())?;
    }
    Ok(out.write_all(&bytes)?)
}

/// Puts an apostrophe before a cell that a spreadsheet would run as a formula or rewrite.
fn as_text(cell: &str) -> String {
    if is_at_risk(cell) { format!("'{cell}") } else { cell.into() }
}

/// Undoes [`as_text`]. Some spreadsheets have dropped the apostrophe already.
fn from_text(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| is_at_risk(rest)).unwrap_or(cell)
}

fn is_at_risk(cell: &str) -> bool {
    let cell = cell.trim_start_matches('\'').trim();
    let is_plain_integer = cell.parse::<u32>().is_ok_and(|number| number.to_string() == cell);
    let is_number_or_date = cell.contains(|c: char| c.is_ascii_digit())
        && cell.chars().all(|c| c.is_ascii_digit() || ".,:/-+eE%$() ".contains(c));
    cell.starts_with(['=', '+', '-', '@'])
        || ["true", "false"].iter().any(|word| cell.eq_ignore_ascii_case(word))
        || is_number_or_date && !is_plain_integer
}

/// Reads the file however a spreadsheet saved it.
///
/// A verdict on one row holds for every plausible row with the same [`Grade::key`].
pub fn read(path: &Path) -> Result<Vec<Grade>> {
    let file = path.display();
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {file}"))?;
    ensure!(!bytes.starts_with(b"PK\x03\x04"), "{file} is a workbook; save it as CSV");
    // Excel's plain "CSV" is in the local code page. A byte-order mark overrides this choice.
    let encoding = match str::from_utf8(&bytes) {
        Ok(_) => encoding_rs::UTF_8,
        Err(_) => encoding_rs::WINDOWS_1252,
    };
    parse(&encoding.decode(&bytes).0).map_err(|error| anyhow!("{file}: {error:#}"))
}

fn parse(text: &str) -> Result<Vec<Grade>> {
    let table = b",;\t|".iter().find_map(|&delimiter| {
        let mut reader = csv::ReaderBuilder::new();
        reader.delimiter(delimiter).has_headers(false).flexible(true);
        let mut rows = reader.from_reader(text.as_bytes()).into_records();
        let header = rows.by_ref().flatten().find_map(|row| Header::new(&row))?;
        Some((header, rows))
    });
    let (header, rows) = table.with_context(|| {
        format!("no row has the headings of a file of grades: {}", COLUMNS[..REQUIRED].join(", "))
    })?;
    header.ensure_unambiguous()?;
    let (mut grades, mut lines) = (Vec::new(), Vec::new());
    for row in rows {
        let row = row?;
        if row.iter().all(|cell| cell.trim().is_empty()) || Header::new(&row).is_some() {
            continue;
        }
        // The reader's position is before any empty lines, and before the `\n` of the last `\r\n`.
        let line = row.position().map_or(0, |position| {
            let skipped = text.as_bytes()[position.byte() as usize..]
                .iter()
                .take_while(|byte| b"\r\n".contains(byte));
            position.line() + skipped.filter(|byte| **byte == b'\n').count() as u64
        });
        grades.push(header.grade(&row).with_context(|| format!("line {line}"))?);
        lines.push(line);
    }
    share_verdicts(&mut grades, &lines)?;
    Ok(grades)
}

fn share_verdicts(grades: &mut [Grade], lines: &[u64]) -> Result<()> {
    let mut verdicts = HashMap::new();
    for (grade, line) in grades.iter().zip(lines) {
        if grade.result == TestResult::Plausible && grade.correct != Correct::Unreviewed {
            let (first, first_line) = *verdicts.entry(grade.key()).or_insert((grade.correct, line));
            ensure!(
                first == grade.correct,
                "lines {first_line} and {line} hold the same patch, `{}`, with opposite verdicts; \
                 make them agree",
                grade.patch.trim()
            );
        }
    }
    for grade in grades.iter_mut().filter(|grade| grade.correct == Correct::Unreviewed) {
        grade.correct = verdicts.get(&grade.key()).map_or(Correct::Unreviewed, |verdict| verdict.0);
    }
    Ok(())
}

/// Each column's heading: one of [`COLUMNS`], or as the reviewer wrote it.
struct Header(Vec<String>);

impl Header {
    fn new(row: &csv::StringRecord) -> Option<Self> {
        let heading = |cell: &str| {
            let plain = cell.trim().replace([' ', '-'], "_");
            let known = COLUMNS.into_iter().find(|name| name.eq_ignore_ascii_case(&plain));
            known.unwrap_or(from_text(cell.trim())).to_string()
        };
        let headings: Vec<String> = row.iter().map(heading).collect();
        let has = |name: &&str| headings.iter().any(|heading| heading == name);
        COLUMNS[..REQUIRED].iter().all(has).then_some(Header(headings))
    }

    fn ensure_unambiguous(&self) -> Result<()> {
        for (at, heading) in self.0.iter().enumerate() {
            let repeated = !heading.is_empty() && self.0[..at].contains(heading);
            ensure!(!repeated, "two columns are named `{heading}`; rename one");
        }
        Ok(())
    }

    fn grade(&self, row: &csv::StringRecord) -> Result<Grade> {
        let raw = |name: &str| {
            let at = self.0.iter().position(|heading| heading == name);
            from_text(at.and_then(|at| row.get(at)).unwrap_or_default())
        };
        let cell = |name| raw(name).trim();
        let optional = |name| Some(cell(name).to_string()).filter(|text| !text.is_empty());
        ensure!(!cell("task").is_empty(), "`task` is empty");

        let mut results = TestResult::ALL.into_iter();
        let Some(result) = results.find(|r| r.name().eq_ignore_ascii_case(cell("result"))) else {
            let names = TestResult::ALL.map(TestResult::name).join(", ");
            bail!("`result` is \"{}\"; it must be one of {names}", cell("result"));
        };
        let verdict = cell("correct");
        let is_open = verdict.is_empty() || verdict.eq_ignore_ascii_case("unreviewed");
        let correct = match (yes_or_no(verdict), result) {
            (None, _) if !is_open => {
                bail!("`correct` is \"{verdict}\"; write yes, no or unreviewed")
            }
            (None, TestResult::Plausible) => Correct::Unreviewed,
            (Some(true), TestResult::Plausible) => Correct::Yes,
            (Some(true), _) => bail!("only a plausible patch can be correct; write no"),
            _ => Correct::No,
        };
        // A cell that is formatted as a number is saved as `1.00` or `1,00`, but `1,000` is ambiguous.
        let rank = Some(cell("rank").replace(',', ".")).filter(|rank| !rank.ends_with(".000"));
        let rank = rank.and_then(|rank| rank.parse::<f64>().ok());
        let rank = rank.filter(|rank| f64::from(*rank as u32) == *rank).map(|rank| rank as u32);
        Ok(Grade {
            task: cell("task").into(),
            subject: cell("subject").into(),
            rank: rank
                .with_context(|| format!("`rank` is \"{}\", not a whole number", cell("rank")))?,
            patch: raw("patch").into(),
            result,
            correct,
            detail: cell("detail").into(),
            record: optional("record"),
            source_hash: optional("source_hash").map(|hash| hash.to_lowercase()),
            simulated: yes_or_no(cell("simulated")) == Some(true),
            notes: self.notes(row),
        })
    }

    fn notes(&self, row: &csv::StringRecord) -> Vec<(String, String)> {
        let filled = row.iter().enumerate().filter(|(_, cell)| !cell.trim().is_empty());
        let note = |(at, cell): (usize, &str)| match self.0.get(at).map_or("", String::as_str) {
            heading if COLUMNS.contains(&heading) => None,
            "" => Some((format!("column {}", at + 1), from_text(cell).into())),
            heading => Some((heading.into(), from_text(cell).into())),
        };
        filled.filter_map(note).collect()
    }
}

fn yes_or_no(cell: &str) -> Option<bool> {
    match cell.to_lowercase().as_str() {
        "yes" | "y" | "true" | "1" => Some(true),
        "no" | "n" | "false" | "0" => Some(false),
        _ => None,
    }
}
