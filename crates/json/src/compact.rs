//! Compact JSON, which does not depend on how a value was spaced or escaped.

use std::{borrow::Cow, fmt, ops::Range};

use crate::{Kind, View};

impl<'a> View<'a> {
    /// Most JSON is compact already, so the source is copied in runs between the few edits.
    pub(crate) fn compact(self) -> Cow<'a, str> {
        let mut copy = Edited { value: self, text: String::new(), copied: self.span().start };
        let mut end = copy.copied;
        for leaf in self.leaves() {
            copy.drop_spaces(end..leaf.span().start);
            if let Some(spelling) = leaf.respelt() {
                copy.replace(leaf.span(), &spelling);
            }
            end = leaf.span().end;
        }
        copy.drop_spaces(end..self.span().end);
        if copy.copied == self.span().start {
            return self.source().into();
        }
        copy.replace(self.span().end..self.span().end, "");
        copy.text.into()
    }

    /// A text's or a number's usual spelling, if it may have another.
    #[inline]
    fn respelt(self) -> Option<Cow<'a, str>> {
        let has_needless_escape =
            || self.bytes().array_windows().any(|it| matches!(it, b"\\u" | b"\\/"));
        match (self.kind(), self.is_encoded()) {
            (Kind::Text, true) if has_needless_escape() => {
                serde_json::to_string(&self.as_text()).ok().map(Cow::Owned)
            }
            (Kind::Number, false) => self.as_number().filter(|it| it.len() != self.span().len()),
            _ => None,
        }
    }
}

/// A value's source up to `copied`, with its edits. Positions are in the text that was parsed.
struct Edited<'a> {
    value: View<'a>,
    text: String,
    copied: usize,
}

impl Edited<'_> {
    fn replace(&mut self, range: Range<usize>, with: &str) {
        let origin = self.value.span().start;
        self.text.extend(self.value.source().get(self.copied - origin..range.start - origin));
        self.text.push_str(with);
        self.copied = range.end;
    }

    /// From a stretch that has only brackets, commas, colons and spaces.
    #[inline]
    fn drop_spaces(&mut self, stretch: Range<usize>) {
        let (bytes, origin) = (self.value.bytes(), self.value.span().start);
        for at in stretch {
            if bytes.get(at - origin).is_some_and(u8::is_ascii_whitespace) {
                self.replace(at..at + 1, "");
            }
        }
    }
}

impl fmt::Display for View<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.compact())
    }
}
