use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use ureq::Agent;
use url::Url;

use crate::base::fetch;
use crate::features::lotteries::proof::page_check::{self, Agreement};
use crate::features::lotteries::proof::record::{Proof, Record};
use crate::features::lotteries::proof::verify::{Verified, verify};

/// Room for fifty million entrants.
const MAX_ENTRANTS_MEGABYTES: u64 = 512;
/// For the rules, the proof and each page.
const MAX_OTHER_MEGABYTES: u64 = 32;

/// A prize's thousand winners fill ten.
const MOST_PAGES: usize = 10;
/// For each request.
const PATIENCE: Duration = Duration::from_secs(120);

enum Source {
    /// With the lottery's page.
    Site(Agent, Url),
    Folder(PathBuf),
}

pub fn run(given: &str) -> Result<()> {
    let source = Source::of(given);
    let read = |name: &str, most| {
        source
            .read(name, most)
            .with_context(|| format!("cannot read {name} from {given}"))
    };
    let record = Record {
        rules: read("rules.json", MAX_OTHER_MEGABYTES)?,
        entrants: read("entrants.txt", MAX_ENTRANTS_MEGABYTES)?,
        proof: read("proof.json", MAX_OTHER_MEGABYTES)?,
    };
    let verified = verify(&record).context("the draw does not verify")?;
    let mut findings = Vec::new();
    if let Source::Site(..) = source {
        for (name, page) in [("", "lottery's page"), ("proof", "proof page")] {
            findings.push(check_page(
                page,
                source.read_every_page(name),
                &verified.proof,
            )?);
        }
    }
    report(&verified);
    findings.iter().for_each(|finding| println!("{finding}"));
    Ok(())
}

fn check_page(page: &str, html: Result<Vec<u8>>, proof: &Proof) -> Result<String> {
    let html = match html {
        Ok(html) => html,
        Err(why) => return Ok(format!("The {page} was not checked: {why}.")),
    };
    let agreement = page_check::check(&String::from_utf8_lossy(&html), proof);
    Ok(
        match agreement
            .with_context(|| format!("the record is sound, but the {page} contradicts it"))?
        {
            Agreement::Everyone => format!("The numbers on the {page} are the proof's."),
            Agreement::Some { shown, of } => format!(
                "The {page} was only partly checked: it shows {shown} of the {of} winners, and they are the proof's."
            ),
            Agreement::NoNumbers => {
                format!("The {page} was not checked: it shows no winners' numbers.")
            }
        },
    )
}

// Text is quoted, so that a stranger's cannot drive the terminal.
fn report(
    Verified {
        rules,
        proof,
        entrants,
    }: &Verified,
) {
    println!(
        "The draw of {:?} verifies, with {entrants} entrants.",
        rules.title
    );
    println!(
        "rules.json    {}\nentrants.txt  {}",
        proof.rules_sha256, proof.entrants_sha256
    );
    for (index, prize) in rules.prizes.iter().enumerate() {
        let holders: Vec<_> = proof.holders(index).map(|id| id.to_string()).collect();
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
}

impl Source {
    fn of(given: &str) -> Self {
        match Url::parse(given) {
            Ok(mut url) if matches!(url.scheme(), "http" | "https") => {
                let page = url
                    .path()
                    .trim_end_matches('/')
                    .trim_end_matches("/proof")
                    .to_owned();
                url.set_path(&page);
                Self::Site(fetch::agent(PATIENCE), url)
            }
            _ if Path::new(given).is_file() => Self::Folder(Path::new(given).with_file_name("")),
            _ => Self::Folder(given.into()),
        }
    }

    /// All the pages of its winners, end to end.
    fn read_every_page(&self, name: &str) -> Result<Vec<u8>> {
        let mut pages = Vec::new();
        for number in 1..=MOST_PAGES {
            let name = if number == 1 {
                name.to_owned()
            } else {
                format!("{name}?winners={number}")
            };
            let page = self.read(&name, MAX_OTHER_MEGABYTES)?;
            pages.extend(&page);
            if !page_check::has_more_winners(&String::from_utf8_lossy(&page)) {
                break;
            }
        }
        Ok(pages)
    }

    fn read(&self, name: &str, most_megabytes: u64) -> Result<Vec<u8>> {
        let (most, mut bytes) = (most_megabytes << 20, Vec::new());
        self.open(name)?.take(most + 1).read_to_end(&mut bytes)?;
        ensure!(
            bytes.len() as u64 <= most,
            "it is larger than {most_megabytes} MB"
        );
        Ok(bytes)
    }

    fn open(&self, name: &str) -> Result<Box<dyn Read>> {
        let (agent, mut url) = match self {
            Self::Folder(folder) => return Ok(Box::new(File::open(folder.join(name))?)),
            Self::Site(agent, page) => (agent, page.clone()),
        };
        let (name, query) = name
            .split_once('?')
            .map_or((name, None), |(name, query)| (name, Some(query)));
        url.set_query(query);
        url.set_path(format!("{}/{name}", url.path()).trim_end_matches('/'));
        let reply = agent.get(url.as_str()).call();
        ensure!(
            !matches!(reply, Err(ureq::Error::StatusCode(404))),
            "there is no such lottery, or it is not yet drawn"
        );
        Ok(Box::new(reply?.into_body().into_reader()))
    }
}
