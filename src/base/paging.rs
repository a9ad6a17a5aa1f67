//! Keyset paging: a page starts at a row's key, so a list may change without rows repeating or vanishing.

use std::fmt;

use serde::Deserialize;

pub const PAGE_SIZE: usize = 20;
/// One row more than is shown tells whether there is another page.
pub const ROWS_TO_LOAD: i64 = PAGE_SIZE as i64 + 1;

/// A row's place in a list that runs from the greatest key to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub struct Key {
    pub rank: i64,
    /// Breaks ties: two follows can share a timestamp.
    pub id: i64,
}

impl Key {
    pub fn new(rank: impl Into<i64>, id: impl Into<i64>) -> Self {
        Self {
            rank: rank.into(),
            id: id.into(),
        }
    }

    pub fn of_id(id: impl Into<i64>) -> Self {
        Self::new(0, id)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}_{}", self.rank, self.id)
    }
}

impl TryFrom<String> for Key {
    type Error = std::num::ParseIntError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let (rank, id) = text.split_once('_').unwrap_or((&text, ""));
        Ok(Self {
            rank: rank.parse()?,
            id: id.parse()?,
        })
    }
}

/// Which page is wanted, as a query string has it.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub struct Cursor {
    pub after: Option<Key>,
    pub before: Option<Key>,
}

impl Cursor {
    pub fn is_backward(self) -> bool {
        self.before.is_some()
    }

    /// A key from which going the other way includes the row at `start`.
    fn just_past(self, start: Key) -> Key {
        Key {
            id: start
                .id
                .saturating_add(if self.is_backward() { 1 } else { -1 }),
            ..start
        }
    }

    /// For a list in the order of ids. A first page begins with the row that it was pinned to, if any.
    pub fn or_from(self, pinned: &RowIds) -> Self {
        match (self.key(), pinned.0.first()) {
            (None, Some(top)) => Self {
                after: Some(Key::of_id(top.saturating_add(1))),
                before: None,
            },
            _ => self,
        }
    }

    pub fn key(self) -> Option<Key> {
        self.before.or(self.after)
    }
}

/// Some rows of one page, as a query string has them: `3.17.20`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "String")]
pub struct RowIds(pub Vec<i64>);

impl RowIds {
    pub fn contains(&self, id: impl Into<i64>) -> bool {
        self.0.contains(&id.into())
    }

    /// A field for a query string that goes on, or nothing if there are no rows.
    pub fn as_field(&self, name: &str) -> String {
        if self.0.is_empty() {
            String::new()
        } else {
            format!("{name}={self}&")
        }
    }
}

impl<Id: Into<i64>> FromIterator<Id> for RowIds {
    fn from_iter<Ids: IntoIterator<Item = Id>>(ids: Ids) -> Self {
        Self(
            ids.into_iter()
                .take(2 * PAGE_SIZE)
                .map(Into::into)
                .collect(),
        )
    }
}

impl From<String> for RowIds {
    fn from(text: String) -> Self {
        text.split('.')
            .filter_map(|id| id.parse::<i64>().ok())
            .collect()
    }
}

impl fmt::Display for RowIds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ids: Vec<_> = self.0.iter().map(i64::to_string).collect();
        f.write_str(&ids.join("."))
    }
}

/// The rows that a first page showed out of turn, and that later pages therefore leave out.
#[derive(Deserialize)]
pub struct AlreadyShown {
    #[serde(default)]
    pub shown: RowIds,
}

#[derive(Debug)]
pub struct Page<T> {
    pub items: Vec<T>,
    pub previous: Option<Key>,
    pub next: Option<Key>,
}

impl<T> Page<T> {
    /// From up to [`ROWS_TO_LOAD`] rows, nearest to the cursor first.
    pub fn new(cursor: Cursor, mut items: Vec<T>, key: impl Fn(&T) -> Key) -> Self {
        let onward = items.get(PAGE_SIZE).map(|_| key(&items[PAGE_SIZE - 1]));
        // The way back stays open even when the page has emptied.
        let back = cursor
            .key()
            .map(|start| items.first().map_or(cursor.just_past(start), &key));
        items.truncate(PAGE_SIZE);
        if cursor.is_backward() {
            items.reverse();
            Self {
                items,
                previous: onward,
                next: back,
            }
        } else {
            Self {
                items,
                previous: back,
                next: onward,
            }
        }
    }

    /// Nothing comes before a first page, though [`Cursor::or_from`] began it further down.
    pub fn mark_if_first(&mut self, asked: Cursor) {
        if asked.key().is_none() {
            self.previous = None;
        }
    }

    pub fn empty() -> Self {
        Self {
            items: Vec::new(),
            previous: None,
            next: None,
        }
    }

    /// From a whole list, in any order.
    pub fn slice(cursor: Cursor, mut all: Vec<T>, key: impl Fn(&T) -> Key) -> Self {
        all.sort_unstable_by_key(&key);
        if let Some(start) = cursor.before {
            all.retain(|item| key(item) > start);
        } else {
            all.retain(|item| cursor.after.is_none_or(|start| key(item) < start));
            all.reverse();
        }
        Self::new(cursor, all, key)
    }

    /// Whether the whole list is empty, and not only this page of it.
    pub fn is_empty_list(&self) -> bool {
        self.items.is_empty() && self.previous.is_none() && self.next.is_none()
    }

    /// The first `count` rows of a first page. Its link leads on from there.
    pub fn shortened(mut self, count: usize, key: impl Fn(&T) -> Key) -> Self {
        if self.items.len() > count {
            self.items.truncate(count);
            self.next = self.items.last().map(key);
        }
        self
    }

    pub fn map<U>(self, convert: impl FnMut(T) -> U) -> Page<U> {
        Page {
            items: self.items.into_iter().map(convert).collect(),
            previous: self.previous,
            next: self.next,
        }
    }

    /// The same place in the list, with fuller rows.
    pub fn with<U>(&self, items: Vec<U>) -> Page<U> {
        Page {
            items,
            previous: self.previous,
            next: self.next,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn page(after: Option<Key>, before: Option<Key>) -> Page<i64> {
        Page::slice(Cursor { after, before }, (1..=45).collect(), |id| {
            Key::of_id(*id)
        })
    }

    #[test]
    fn going_back_retraces_going_forward() {
        let first = page(None, None);
        let second = page(first.next, None);
        let last = page(second.next, None);
        assert_eq!((first.previous, last.next), (None, None));
        assert_eq!(last.items, [5, 4, 3, 2, 1]);
        assert_eq!(page(None, last.previous).items, second.items);
        let again = page(None, second.previous);
        assert_eq!((again.items, again.previous), (first.items, None));
    }
}
