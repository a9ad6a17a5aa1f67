//! "Download my data", as one JSON object that is sent piece by piece, and so is never in memory whole.

use std::collections::VecDeque;

use actix_web::web::Bytes;
use futures_util::{Stream, stream};
use serde_json::{Value, json};

use super::feature::Features;
use super::pictures;
use super::tables::{Export, ReadBatch, ReadFields};
use crate::base::error::{Error, Result};
use crate::base::ids::DinerId;
use crate::base::paging::Key;
use crate::store::Store;

/// For a list whose items are small.
pub const ROWS_AT_ONCE: i64 = 500;

/// How [`picture`] is written. No user's text can spell it, as quotes in a string are escaped.
const PICTURES_OPENING: &str = r#"{"$picture":""#;
const PICTURES_CLOSING: &str = r#""}"#;

/// Stands for a picture, which is fetched only when its turn comes to be sent, and becomes a `data:` URL.
pub fn picture(id: &str) -> Value {
    json!({"$picture": id})
}

pub fn download(
    store: Store,
    features: Features,
    diner: DinerId,
) -> impl Stream<Item = Result<Bytes>> {
    let exports = features.tables().filter_map(|table| table.personal);
    let mut pieces: VecDeque<Piece> = exports.map(|(_, export)| Piece::Export(export)).collect();
    pieces.push_front(Piece::Text(format!("{{\n\"id\": {diner}")));
    pieces.push_back(Piece::Text("\n}\n".to_owned()));
    stream::try_unfold((store, pieces), move |(store, mut pieces)| async move {
        while let Some(piece) = pieces.pop_front() {
            let parts = match piece {
                Piece::Text(text) => return Ok(Some((text.into(), (store, pieces)))),
                Piece::Picture(id) => vec![Piece::Text(picture_as_json(&store, id).await?)],
                Piece::Export(export) => begin(&store, diner, export).await?,
                Piece::Batch { read, after } => next_batch(&store, diner, read, after).await?,
            };
            for part in parts.into_iter().rev() {
                pieces.push_front(part);
            }
        }
        Ok(None)
    })
}

/// Something still to be sent. All but text are first turned into other pieces.
enum Piece {
    Text(String),
    Picture(String),
    Export(Export),
    Batch { read: ReadBatch, after: Option<Key> },
}

async fn begin(store: &Store, diner: DinerId, export: Export) -> Result<Vec<Piece>> {
    match export {
        Export::Nothing => Ok(Vec::new()),
        Export::Fields(read) => fields(store, diner, read).await,
        Export::Lists(lists) => {
            let pieces = lists.iter().flat_map(|&(name, read)| {
                [
                    Piece::Text(format!(",\n\"{name}\": [")),
                    Piece::Batch { read, after: None },
                    Piece::Text("\n]".to_owned()),
                ]
            });
            Ok(pieces.collect())
        }
    }
}

async fn fields(store: &Store, diner: DinerId, read: ReadFields) -> Result<Vec<Piece>> {
    let object = store.read(move |db| read(db, diner)).await?;
    let mut json = String::new();
    for (name, value) in serde_json::from_value::<serde_json::Map<_, _>>(object)? {
        json += &format!(",\n\"{name}\": {value}");
    }
    Ok(split_at_pictures(&json))
}

async fn next_batch(
    store: &Store,
    diner: DinerId,
    read: ReadBatch,
    after: Option<Key>,
) -> Result<Vec<Piece>> {
    let items = store.read(move |db| read(db, diner, after)).await?;
    let Some(&(last, _)) = items.last() else {
        return Ok(Vec::new());
    };
    let lines: Vec<String> = items
        .iter()
        .map(|(_, item)| format!("\n  {item}"))
        .collect();
    let separator = if after.is_some() { "," } else { "" };
    let mut pieces = split_at_pictures(&format!("{separator}{}", lines.join(",")));
    pieces.push(Piece::Batch {
        read,
        after: Some(last),
    });
    Ok(pieces)
}

fn split_at_pictures(mut json: &str) -> Vec<Piece> {
    let mut pieces = Vec::new();
    while let Some((before, rest)) = json.split_once(PICTURES_OPENING)
        && let Some((id, after)) = rest.split_once(PICTURES_CLOSING)
    {
        pieces.push(Piece::Text(before.to_owned()));
        pieces.push(Piece::Picture(id.to_owned()));
        json = after;
    }
    pieces.push(Piece::Text(json.to_owned()));
    pieces
}

/// Null for one that has been deleted since the download began.
async fn picture_as_json(store: &Store, id: String) -> Result<String> {
    let url = async {
        let picture = store.read(move |db| pictures::find(db.sql, &id)).await?;
        picture.into_data_url(store).await
    };
    match url.await {
        Ok(url) => Ok(format!("\"{url}\"")),
        Err(Error::NotFound) => Ok("null".to_owned()),
        Err(error) => Err(error),
    }
}
