//! The Redis answer to each question.

use std::collections::HashSet;

use redis::{Cmd, FromRedisValue, Pipeline, RedisResult, RedisWrite, Value};

use super::family::Hidden;
use super::{Answer, Answers, Question, Questions, Set};
use crate::base::ids::DinerId;
use crate::store::index::{Index, Mark, Urgency};

/// The answers, and the mark that says whether to believe them.
///
/// Subtracting hidden diners takes a command for each set. That is left out where nobody was hidden last time, and the
/// same MULTI says whether that is still so.
pub fn answer(index: &Index, questions: &Questions) -> RedisResult<(Mark, Answers)> {
    let mut hidden_sets = Vec::new();
    for [_, hidden] in questions.0.iter().filter_map(source_of_hidden) {
        if !hidden_sets.contains(&hidden) {
            hidden_sets.push(hidden);
        }
    }
    let mut skipped = hidden_sets.clone();
    skipped.retain(|set| index.empty_sets.has(set.family.name));

    let found = ask(index, questions, &hidden_sets, &skipped)?;
    for set in hidden_sets {
        index
            .empty_sets
            .note(set.family.name, !found.not_empty.contains(&set));
    }
    let found = if skipped.iter().any(|set| found.not_empty.contains(set)) {
        ask(index, questions, &[], &[])?
    } else {
        found
    };
    Ok((found.mark, found.answers))
}

struct Findings {
    mark: Mark,
    answers: Answers,
    /// Of the sets that were checked.
    not_empty: Vec<Set>,
}

/// The answers have the members of the `skipped` sets of hidden diners left in.
fn ask(
    index: &Index,
    questions: &Questions,
    checked: &[Set],
    skipped: &[Set],
) -> RedisResult<Findings> {
    // Questions about one set come together, so looking back is quicker than hashing.
    let mut with_hidden: Vec<[Set; 2]> = Vec::new();
    let mut place_of = |sets| {
        with_hidden
            .iter()
            .rposition(|known| *known == sets)
            .unwrap_or_else(|| {
                with_hidden.push(sets);
                with_hidden.len() - 1
            })
    };
    let sources: Vec<Option<usize>> = questions
        .0
        .iter()
        .map(|question| {
            source_of_hidden(question)
                .filter(|[_, hidden]| !skipped.contains(hidden))
                .map(&mut place_of)
        })
        .collect();
    let mut commands =
        Pipeline::with_capacity(checked.len() + with_hidden.len() + questions.0.len() + 1);
    for set in checked {
        commands.add_command(command(index, "EXISTS", &[*set]));
    }
    for sets in &with_hidden {
        commands.add_command(command(index, "SINTER", sets));
    }
    for question in &questions.0 {
        write(index, question, &mut commands);
    }
    let (mark, replies) = index.read_marked(commands, Urgency::Request)?;

    let mut replies = replies.into_iter();
    let mut not_empty = Vec::new();
    for set in checked {
        if replies.next() != Some(Value::Int(0)) {
            not_empty.push(*set);
        }
    }
    let hidden_in: Vec<HashSet<i64>> = (&mut replies)
        .take(with_hidden.len())
        .map(HashSet::from_redis_value)
        .collect::<Result<_, _>>()?;
    let mut answers = Vec::with_capacity(sources.len());
    for (question, source) in questions.0.iter().zip(sources) {
        let mut answer = read(question, &mut replies)?;
        if let Some(hidden) = source.and_then(|place| hidden_in.get(place)) {
            answer.count = answer.count.saturating_sub(hidden.len() as u64);
            answer.members.retain(|member| !hidden.contains(&member.0));
        }
        answers.push(answer);
    }
    Ok(Findings {
        mark,
        answers: Answers(answers),
        not_empty,
    })
}

fn write(index: &Index, question: &Question, commands: &mut Pipeline) {
    let command = |name: &str, sets: &[Set]| command(index, name, sets);
    match *question {
        Question::Count(set) => commands.add_command(command("SCARD", &[set])),
        Question::Among(set, ref ids) => match ids.as_slice() {
            [] => return,
            [id] => commands.add_command(command("SISMEMBER", &[set])).arg(id.0),
            ids => commands
                .add_command(command("SMISMEMBER", &[set]))
                .arg(ids.iter().map(|id| id.0).collect::<Vec<_>>()),
        },
        Question::Intersection(small, other) => {
            commands.add_command(command("SINTER", &[small, other]))
        }
        Question::Difference(small, other) => {
            commands.add_command(command("SDIFF", &[small, other]))
        }
        Question::Sample(set, size) => commands
            .add_command(command("SRANDMEMBER", &[set]))
            .arg(size),
    };
}

/// A page sends dozens, so each gets its room at once, and its keys are written straight into it.
fn command(index: &Index, name: &str, sets: &[Set]) -> Cmd {
    let mut command = Cmd::with_capacity(3, 96);
    command.arg(name);
    for set in sets {
        command.write_arg_fmt(index.display_key(set));
    }
    command
}

fn read(question: &Question, replies: &mut impl Iterator<Item = Value>) -> RedisResult<Answer> {
    let mut reply = || replies.next().unwrap_or(Value::Nil);
    Ok(match question {
        Question::Count(_) => Answer::count(u64::from_redis_value(reply())?),
        Question::Among(_, ids) if ids.is_empty() => Answer::default(),
        Question::Among(_, ids) => {
            let found = match reply() {
                Value::Array(found) => found,
                one => vec![one],
            };
            Answer::members(
                ids.iter()
                    .zip(found)
                    .filter(|(_, is)| *is == Value::Int(1))
                    .map(|(id, _)| *id)
                    .collect(),
            )
        }
        _ => Answer::members(
            Vec::<i64>::from_redis_value(reply())?
                .into_iter()
                .map(DinerId)
                .collect(),
        ),
    })
}

/// The set that could bring hidden diners into this answer, and the set that says who they are.
fn source_of_hidden(question: &Question) -> Option<[Set; 2]> {
    let set = match *question {
        Question::Intersection(_, other) if other.family.takes_out_hidden() => return None,
        Question::Count(set)
        | Question::Among(set, _)
        | Question::Intersection(set, _)
        | Question::Difference(set, _)
        | Question::Sample(set, _) => set,
    };
    match set.family.hidden {
        Hidden::Subtracted(hidden) => Some([set, hidden.only()]),
        Hidden::TakenOut | Hidden::Kept => None,
    }
}
