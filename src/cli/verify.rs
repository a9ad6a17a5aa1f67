use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use url::Url;

use crate::features::lotteries::draw::record::Record;
use crate::features::lotteries::draw::verify::{Verified, verify};

/// Room for fifty million entrants.
const MAX_DOWNLOAD: u64 = 512 << 20;

pub fn run(source: &str) -> Result<()> {
    let read = |name: &str| {
        read(source, name).with_context(|| format!("cannot read {name} from {source}"))
    };
    let record = Record {
        rules: read("rules.json")?,
        entrants: read("entrants.txt")?,
        proof: read("proof.json")?,
    };
    let Verified {
        rules,
        proof,
        entrants,
    } = verify(&record).context("the draw does not verify")?;

    // Quoted, so that a stranger's text cannot drive the terminal.
    println!(
        "The draw of {:?} verifies, with {entrants} entrants.",
        rules.title
    );
    println!(
        "rules.json    {}\nentrants.txt  {}",
        proof.rules_sha256, proof.entrants_sha256
    );
    for (index, prize) in rules.prizes.iter().enumerate() {
        let holders = Vec::from_iter(proof.holders(index).map(|id| id.to_string()));
        println!(
            "{:?}: {}",
            prize.name,
            if holders.is_empty() {
                "nobody".to_owned()
            } else {
                holders.join(", ")
            }
        );
    }
    for change in &proof.replacements {
        println!("Entrant {} was replaced: {:?}", change.out, change.reason);
    }
    Ok(())
}

fn read(source: &str, name: &str) -> Result<Vec<u8>> {
    let Some(mut url) = Url::parse(source)
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"))
    else {
        let path = Path::new(source);
        return Ok(std::fs::read(if path.is_file() {
            path.with_file_name(name)
        } else {
            path.join(name)
        })?);
    };
    url.set_path(&format!(
        "{}/{name}",
        url.path().trim_end_matches('/').trim_end_matches("/proof")
    ));
    let reply = ureq::get(url.as_str())
        .config()
        .timeout_global(Some(Duration::from_secs(120)))
        .build()
        .call();
    ensure!(
        !matches!(reply, Err(ureq::Error::StatusCode(404))),
        "there is no such lottery, or it is not yet drawn"
    );
    Ok(reply?
        .body_mut()
        .with_config()
        .limit(MAX_DOWNLOAD)
        .read_to_vec()?)
}
