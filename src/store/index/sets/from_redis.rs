//! The Redis answer to each question.

use std::collections::{HashMap, HashSet};

use redis::{FromRedisValue, Pipeline, RedisResult, Value};

use super::{Answer, Answers, Question, Questions, Set};
use crate::base::ids::DinerId;
use crate::store::index::{Index, Mark, Patience};

/// The answers, and the mark that says whether to believe them.
pub fn answer(index: &Index, questions: &Questions) -> RedisResult<(Mark, Answers)> {
    let mut commands = redis::pipe();
    let mut fans = Vec::from_iter(questions.0.iter().filter_map(may_hold_the_gone));
    fans.sort_unstable();
    fans.dedup();
    for fan in &fans {
        commands.sinter(&[index.key(Set::Follow(*fan)), index.key(Set::Gone)]);
    }
    for question in &questions.0 {
        write(index, question, &mut commands);
    }
    let (mark, replies) = index.read_marked(commands, Patience::Request)?;

    let mut replies = replies.into_iter();
    let gone_among_follows = |(fan, reply)| Ok((fan, HashSet::from_redis_value(reply)?));
    let gone: HashMap<DinerId, HashSet<i64>> =
        fans.into_iter().zip(&mut replies).map(gone_among_follows).collect::<RedisResult<_>>()?;
    let answer = |question| {
        let mut answer = read(question, &mut replies)?;
        if let Some(gone) = may_hold_the_gone(question).map(|fan| &gone[&fan]) {
            answer.count = answer.count.saturating_sub(gone.len() as u64);
            answer.members.retain(|member| !gone.contains(&member.0));
        }
        Ok(answer)
    };
    Ok((mark, Answers(questions.0.iter().map(answer).collect::<RedisResult<_>>()?)))
}

fn write(index: &Index, question: &Question, commands: &mut Pipeline) {
    let key = |set: &Set| index.key(set);
    match question {
        Question::Count(set) => commands.scard(key(set)),
        Question::Among(set, ids) => match ids.as_slice() {
            [] => return,
            [id] => commands.sismember(key(set), id.0),
            ids => commands.smismember(key(set), ids.iter().map(|id| id.0).collect::<Vec<_>>()),
        },
        Question::FollowedIn(diner, set) => commands.sinter(&[key(&Set::Follow(*diner)), key(set)]),
        Question::FollowedNotIn(diner, set) => commands.sdiff(&[key(&Set::Follow(*diner)), key(set)]),
        Question::Sample(set, size) => commands.cmd("SRANDMEMBER").arg(key(set)).arg(size),
    };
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
                ids.iter().zip(found).filter(|(_, is)| *is == Value::Int(1)).map(|(id, _)| *id).collect(),
            )
        }
        _ => Answer::members(Vec::<i64>::from_redis_value(reply())?.into_iter().map(DinerId).collect()),
    })
}

/// The diner whose `follow` set could bring hidden diners into this answer.
fn may_hold_the_gone(question: &Question) -> Option<DinerId> {
    match *question {
        Question::FollowedIn(_, Set::Fans(_) | Set::Entrants(_)) => None,
        Question::FollowedIn(diner, _)
        | Question::FollowedNotIn(diner, _)
        | Question::Count(Set::Follow(diner))
        | Question::Among(Set::Follow(diner), _)
        | Question::Sample(Set::Follow(diner), _) => Some(diner),
        _ => None,
    }
}
