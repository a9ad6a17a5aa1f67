//! A few weeks of notes, with their likes and replies.

use anyhow::{Context, anyhow};
use jiff::SignedDuration;
use rand::RngExt;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;

use super::dishes;
use super::people::People;
use crate::base::caller::Caller;
use crate::base::clock::Moment;
use crate::base::error::{InField, Result};
use crate::features::accounts::{Diner, diner};
use crate::features::follows::changes::FollowChange;
use crate::features::notes::access::{Readership, Repliers};
use crate::features::notes::likes::Like;
use crate::features::notes::photos::{Photo, PhotoFile, Photos};
use crate::features::notes::replies::replying;
use crate::features::notes::writing::{self, Content};
use crate::services::pictures::Exposure;
use crate::store::Tx;
use crate::store::sql::batch::Batch;

/// The oldest first: `author | place | dishes | text`. A number as the author is one of the crowd.
/// `> writer | text` replies to the note above it.
const NOTES: &str = include_str!("notes.txt");

pub fn invent(tx: &mut Tx, chance: &mut StdRng, today: Moment, people: &People) -> Result<()> {
    let mei = people.regulars[0];
    let (mut last, mut notes_since) = (
        None,
        NOTES.lines().filter(|line| !line.starts_with('>')).count() as i64,
    );
    for line in NOTES.lines() {
        if let Some((writer, body)) = line
            .strip_prefix('>')
            .and_then(|reply| reply.split_once('|'))
        {
            tx.now = tx.now + SignedDuration::from_mins(4);
            let writer = named(tx, writer.trim())?.id();
            if writer != mei {
                FollowChange::begin(writer, mei).apply(tx)?;
                FollowChange::begin(mei, writer).apply(tx)?;
            }
            replying::write(
                tx,
                writer,
                last.context("the demo begins with a reply")?,
                body.trim(),
            )?;
            continue;
        }
        notes_since -= 1;
        let [author, place, pictured, body] =
            line.splitn(4, '|').map(str::trim).collect::<Vec<_>>()[..]
        else {
            return Err(anyhow!("a note of the demo has too few parts: {line}").into());
        };
        // The newer they are, the closer together.
        tx.now = today - SignedDuration::from_mins(20 + 45 * notes_since * notes_since);
        let account = match author.parse::<usize>() {
            Ok(number) => diner::get(
                tx.sql,
                *people.crowd.get(number).context("the crowd is too small")?,
            )?,
            Err(_) => named(tx, author)?,
        };
        if account.id() != mei {
            FollowChange::begin(mei, account.id()).apply(tx)?;
        }
        let content = Content {
            body: body.to_owned(),
            place: (!place.is_empty())
                .then(|| named(tx, place))
                .transpose()?
                .map(|place| place.id()),
            audience: if account.id() == mei && pictured.is_empty() {
                Readership::Friends
            } else {
                Readership::Everyone
            },
            repliers: Repliers::Everyone,
            photos: Photos(
                pictured
                    .split_whitespace()
                    .map(|dish| store_photo(tx, dish))
                    .collect::<Result<_>>()?,
            ),
        };
        let writer = if account.summary.is_place {
            Caller::admin(people.regulars[1])
        } else {
            Caller::diner(account.id())
        };
        let id = writing::post(tx, &writer, &account.summary, &content)?;
        last = Some(id);
        if content.audience == Readership::Everyone {
            let admirers = chance.random_range(2..12) * (1 + content.photos.0.len());
            for &fan in people.crowd[..90].sample(chance, admirers) {
                Like { note: id, me: fan }.run_alone(tx)?;
            }
        }
    }
    Ok(())
}

fn named(tx: &mut Tx, handle: &str) -> Result<Diner> {
    diner::visible(tx.sql, &handle.parse().in_field("handle")?)
}

fn store_photo(tx: &mut Tx, dish: &str) -> Result<Photo> {
    let file = PhotoFile::from(dishes::store(tx, dish, Exposure::Guarded)?);
    Ok(Photo {
        description: format!("A drawing of {}", dish.replace('_', " ")),
        small: file.clone(),
        large: file,
    })
}
