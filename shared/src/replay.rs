//! An attempt at any moment: the code, the window, and the visible time so far.

use crate::code::Code;
use crate::event::{EventKind, Unblur};
use crate::line::{Edit, Line};
use crate::record::Attempt;
use crate::units::Ms;
use crate::visibility;
use std::ops::Range;

/// The line is kept after every so many edits, so that seeking replays only a few.
const EDITS_PER_KEPT_LINE: usize = 64;

pub struct Replay {
    code: Code,
    duration: Ms,
    windows: Vec<(Range<Ms>, Unblur)>,
    edits: Vec<(Ms, Edit)>,
    kept_lines: Vec<Line>,
    now: Ms,
    applied_edits: usize,
    /// How many windows have ended, and their time per token.
    ended: usize,
    ended_ms: Vec<u32>,
}

impl Replay {
    /// Starts at 0. The attempt must have passed [`crate::validate`].
    pub fn new(attempt: &Attempt) -> Self {
        let code = Code::new(&attempt.task);
        let (mut edits, mut kept_lines) = (Vec::new(), Vec::new());
        let mut line = code.unedited().unwrap_or_default();
        kept_lines.push(line.clone());
        for event in &attempt.events {
            if let EventKind::Edit(edit, _) = &event.kind {
                let _ = line.apply(edit);
                edits.push((event.t, edit.clone()));
                kept_lines
                    .extend(edits.len().is_multiple_of(EDITS_PER_KEPT_LINE).then(|| line.clone()));
            }
        }
        let windows = visibility::windows(&attempt.events, attempt.duration_ms);
        let mut replay = Replay {
            code,
            duration: attempt.duration_ms,
            windows: windows.map(|(time, window)| (time, window.clone())).collect(),
            edits,
            kept_lines,
            now: Ms(0),
            applied_edits: 0,
            ended: 0,
            ended_ms: vec![0; attempt.task.tokens.len()],
        };
        replay.seek(Ms(0));
        replay
    }

    /// Goes to the moment just after all events stamped `t`. Returns whether the code changed.
    pub fn seek(&mut self, t: Ms) -> bool {
        self.now = t.min(self.duration);
        let ended = self.windows.partition_point(|(time, _)| time.end <= self.now);
        for (time, window) in &self.windows[ended.min(self.ended)..ended.max(self.ended)] {
            let ms = (time.end - time.start).0;
            for token in &window.tokens {
                let total = &mut self.ended_ms[token.index()];
                *total = if ended > self.ended { *total + ms } else { *total - ms };
            }
        }
        self.ended = ended;

        let applied = self.edits.partition_point(|(time, _)| *time <= self.now);
        if applied == std::mem::replace(&mut self.applied_edits, applied) {
            return false;
        }
        let kept = applied / EDITS_PER_KEPT_LINE;
        let mut line = self.kept_lines[kept].clone();
        for (_, edit) in &self.edits[kept * EDITS_PER_KEPT_LINE..applied] {
            let _ = line.apply(edit);
        }
        self.code.restore(&line);
        true
    }

    pub fn now(&self) -> Ms {
        self.now
    }

    pub fn code(&self) -> &Code {
        &self.code
    }

    pub fn window(&self) -> Option<&Unblur> {
        self.open().map(|(_, window)| window)
    }

    /// Each token's visible time up to now.
    pub fn visible_ms(&self) -> Vec<Ms> {
        let mut visible: Vec<Ms> = self.ended_ms.iter().copied().map(Ms).collect();
        if let Some((time, window)) = self.open() {
            window.tokens.iter().for_each(|token| visible[token.index()] += self.now - time.start);
        }
        visible
    }

    fn open(&self) -> Option<&(Range<Ms>, Unblur)> {
        self.windows.get(self.ended).filter(|(time, _)| time.start <= self.now)
    }
}
