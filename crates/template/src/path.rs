use std::fmt;

use cauce_json::{Kind, View};

use crate::value::Value;

/// Names joined by dots. A number indexes a list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Path {
    pub root: String,
    pub rest: Vec<String>,
}

impl Path {
    pub fn parse(text: &str) -> Option<Self> {
        let mut names = text.split('.').map(|name| Self::is_name(name).then(|| name.to_owned()));
        Some(Self { root: names.next()??, rest: names.collect::<Option<_>>()? })
    }

    /// Letters of any script with their marks, digits, `_` and `-`.
    pub fn is_name(name: &str) -> bool {
        let is_mark = cauce_locale::is_combining_mark;
        let fits = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-') || is_mark(c);
        !name.is_empty() && name.chars().all(fits)
    }

    /// Follows the whole path from `item`, as a filter's field is.
    #[inline(always)]
    pub(crate) fn field_of<'a>(&self, item: &Value<'a>) -> Option<View<'a>> {
        let Value::Json(view) = item else { return None };
        let is_plain = self.rest.is_empty() && view.kind() == Kind::Object;
        if is_plain { view.get(&self.root) } else { self.follow(step(*view, &self.root)?) }
    }

    /// Follows the path from the value that its root names.
    #[inline]
    pub(crate) fn follow<'a>(&self, root: View<'a>) -> Option<View<'a>> {
        self.rest.iter().try_fold(root, |view, name| step(view, name))
    }

    /// How many items and fields [`Path::follow`] passes over.
    pub(crate) fn distance(&self, root: View) -> usize {
        let parents = self.rest.iter().scan(Some(root), |view, name| {
            let parent = (*view)?;
            *view = step(parent, name);
            let items = parent.items().take(name.parse().unwrap_or(0)).count();
            Some(items + parent.members().take_while(|(key, _)| !key.is_text(name)).count())
        });
        parents.sum()
    }
}

#[inline]
fn step<'a>(view: View<'a>, name: &str) -> Option<View<'a>> {
    if view.kind() == Kind::List { view.items().nth(name.parse().ok()?) } else { view.get(name) }
}

impl fmt::Display for Path {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.root)?;
        self.rest.iter().try_for_each(|name| write!(out, ".{name}"))
    }
}
