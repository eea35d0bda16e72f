//! Sets of code units: what a class, a shorthand or one character matches.

pub const DIGIT: &[(u16, u16)] = &[(0x30, 0x39)];
pub const WORD: &[(u16, u16)] = &[(0x30, 0x39), (0x41, 0x5A), (0x5F, 0x5F), (0x61, 0x7A)];
pub const LINE_END: &[(u16, u16)] = &[(0x0A, 0x0A), (0x0D, 0x0D), (0x2028, 0x2029)];
pub const SPACE: &[(u16, u16)] = &[
    (0x09, 0x0D),
    (0x20, 0x20),
    (0xA0, 0xA0),
    (0x1680, 0x1680),
    (0x2000, 0x200A),
    (0x2028, 0x2029),
    (0x202F, 0x202F),
    (0x205F, 0x205F),
    (0x3000, 0x3000),
    (0xFEFF, 0xFEFF),
];

/// Code units, as inclusive ranges that are ordered and apart.
#[derive(Clone)]
pub struct Set(Vec<(u16, u16)>);

impl Set {
    pub fn new(ranges: impl Into<Vec<(u16, u16)>>) -> Self {
        let mut ranges = ranges.into();
        ranges.sort_unstable();
        ranges.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1.saturating_add(1);
            if touches {
                kept.1 = kept.1.max(next.1);
            }
            touches
        });
        Self(ranges)
    }

    pub fn of(unit: u16) -> Self {
        Self(vec![(unit, unit)])
    }

    pub fn ranges(&self) -> &[(u16, u16)] {
        &self.0
    }

    pub fn complement(&self) -> Self {
        let mut gaps = Vec::new();
        let mut next = Some(0);
        for &(first, last) in &self.0 {
            gaps.extend(next.zip(first.checked_sub(1)));
            next = last.checked_add(1);
        }
        gaps.extend(next.map(|first| (first, u16::MAX)));
        Self(gaps)
    }

    pub fn contains(&self, unit: u16) -> bool {
        let candidate = self.0.partition_point(|&(_, last)| last < unit);
        self.0.get(candidate).is_some_and(|&(first, _)| first <= unit)
    }
}
