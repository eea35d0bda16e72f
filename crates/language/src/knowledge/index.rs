//! Which passages hold each term.

use super::terms::Term;

/// A passage's position, and how often it holds a term.
type Posting = (u32, u32);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Index {
    /// Each term's, in order, one term after another.
    postings: Vec<Posting>,
    /// Where each term's start, and how many they are.
    places: Vec<(u32, u32)>,
}

impl Index {
    /// From the terms of each passage, which are all below `terms`.
    pub fn new<'a>(passages: impl Iterator<Item = &'a [Term]> + Clone, terms: usize) -> Self {
        let mut index = Self::with_room(passages.clone(), terms);
        for (position, passage) in (0..).zip(passages) {
            passage.iter().for_each(|term| _ = index.count(*term, position));
        }
        index
    }

    pub fn postings(&self, term: Term) -> &[Posting] {
        let (start, length) = self.places.get(term as usize).copied().unwrap_or_default();
        self.postings.get(start as usize..(start + length) as usize).unwrap_or_default()
    }

    fn with_room<'a>(passages: impl Iterator<Item = &'a [Term]>, terms: usize) -> Self {
        let (mut uses, mut total) = (vec![0; terms], 0);
        for term in passages.flatten() {
            uses.get_mut(*term as usize).into_iter().for_each(|uses| *uses += 1);
        }
        let reserve = |uses: u32| {
            total += uses;
            (total - uses, 0)
        };
        let places = uses.into_iter().map(reserve).collect();
        Self { postings: vec![(0, 0); total as usize], places }
    }

    fn count(&mut self, term: Term, passage: u32) -> Option<()> {
        let (start, length) = self.places.get_mut(term as usize)?;
        let end = (*start + *length) as usize;
        match self.postings.get_mut(*start as usize..end)?.last_mut() {
            Some((last, count)) if *last == passage => *count += 1,
            _ => (*self.postings.get_mut(end)?, *length) = ((passage, 1), *length + 1),
        }
        Some(())
    }
}
