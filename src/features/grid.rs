//! The entity grid: the role of each entity in each sentence, and how often roles follow one another.

use crate::language::{Parsed, Role};

/// The most sentences in a segment: a context of four, and the target.
pub const MOST_ROWS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Roles {
    /// Absent, other, object, subject. A topic counts as a subject.
    Original,
    WithTopic,
}

impl Roles {
    pub const fn count(self) -> usize {
        match self {
            Self::Original => 4,
            Self::WithTopic => 5,
        }
    }

    fn index(self, role: Role) -> usize {
        (role as usize).min(self.count() - 1)
    }

    /// Where a sequence of roles is counted: the roles are the digits of a number.
    pub fn transition(self, roles: impl IntoIterator<Item = Role>) -> usize {
        roles.into_iter().fold(0, |index, role| index * self.count() + self.index(role))
    }
}

#[derive(Debug, Default)]
pub struct Grid {
    columns: Vec<[Role; MOST_ROWS]>,
}

impl Grid {
    /// From (entity, row, role). An entity named twice in a row keeps its most salient role.
    pub fn new(mentions: impl Iterator<Item = (u32, usize, Role)>) -> Self {
        let mut mentions: Vec<(u32, usize, Role)> = mentions.collect();
        mentions.sort_unstable_by_key(|mention| mention.0);
        let column = |of_entity: &[(u32, usize, Role)]| {
            let mut roles = [Role::Absent; MOST_ROWS];
            of_entity.iter().for_each(|&(_, row, role)| roles[row] = roles[row].max(role));
            roles
        };
        Self { columns: mentions.chunk_by(|a, b| a.0 == b.0).map(column).collect() }
    }

    pub fn of_nouns<'a>(sentences: impl Iterator<Item = &'a Parsed>) -> Self {
        Self::new(
            sentences
                .enumerate()
                .flat_map(|(row, parsed)| parsed.nouns().map(move |noun| (noun.key, row, noun.role))),
        )
    }

    /// Adds each transition's share of the entities, over the given rows, times `weight`.
    pub fn add_transitions(&self, rows: &[usize], roles: Roles, weight: f32, shares: &mut [f32]) {
        let share = weight / self.columns.len() as f32;
        for column in &self.columns {
            shares[roles.transition(rows.iter().map(|&row| column[row]))] += share;
        }
    }
}
