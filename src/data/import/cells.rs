//! Ids, truth values and dates, as spreadsheets and databases spell them.

use std::ops::Range;

use anyhow::{Result, bail, ensure};
use clap::ValueEnum;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::base::clock::{Moment, days};
use crate::base::i18n::message;
use crate::base::ids::DinerId;
use crate::base::{sheets, text};

/// Ids go into JSON, where larger numbers lose digits.
const MAX_ID: i64 = (1 << 53) - 1;

/// `None` if the cell is not a number at all.
pub fn id(cell: &str) -> Option<Result<DinerId>> {
    let cell = &text::plain(cell);
    // A data frame with one gap in a column writes all of it as decimals.
    let digits = cell.strip_suffix(".0").unwrap_or(cell);
    let is_grouped = digits.split(',').skip(1).all(|group| group.len() == 3);
    let digits = if is_grouped {
        digits.replace(',', "")
    } else {
        digits.to_owned()
    };
    (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())).then(|| {
        let id = digits.parse().ok().filter(|id| (1..=MAX_ID).contains(id));
        id.map(DinerId)
            .ok_or_else(|| message("import-id").with("cell", quoted(cell)).into())
    })
}

/// `field` names the column in a refusal.
pub fn truth(field: &str, cell: &str) -> Result<bool> {
    match text::fold(cell).as_str() {
        "1" | "1.0" | "true" | "t" | "yes" | "y" | "on" | "active" | "是" | "有效" | "\u{1}"
        | "0x01" | "b'1'" => Ok(true),
        "0" | "0.0" | "false" | "f" | "no" | "n" | "off" | "inactive" | "否" | "无效" | "無效"
        | "\0" | "\\0" | "0x00" | "b'0'" => Ok(false),
        "" => bail!(message("import-empty-cell").with("field", field)),
        _ => bail!(
            message("import-truth")
                .with("field", field)
                .with("cell", quoted(cell))
        ),
    }
}

/// What people write in a cell that they have nothing for.
pub fn is_placeholder(cell: &str) -> bool {
    const WORDS: &str = "na none nil null unknown 无 没有 暂无 未知 未填 不详";
    let word = sheets::keyword(cell);
    word.is_empty() || WORDS.split(' ').any(|placeholder| placeholder == word)
}

/// A long number that a spreadsheet has written as 1.38E+10.
pub fn is_rounded(cell: &str) -> bool {
    cell.contains("E+") && cell.parse::<f64>().is_ok()
}

/// The start of a cell, safe to print.
pub fn quoted(cell: &str) -> String {
    format!("{:?}", cell.chars().take(40).collect::<String>())
}

#[derive(Clone, Copy, PartialEq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DateOrder {
    /// Day, month, year
    Dmy,
    /// Month, day, year
    Mdy,
    /// Year, month, day
    Ymd,
}

/// Slashes, dots and dashes have all become dashes by the time these are tried.
const DATES: [(&str, Option<DateOrder>); 15] = [
    ("%Y-%m-%d", None),
    ("%Y年%m月%d日", None),
    ("%d-%m-%Y", Some(DateOrder::Dmy)),
    ("%m-%d-%Y", Some(DateOrder::Mdy)),
    ("%d-%m-%y", Some(DateOrder::Dmy)),
    ("%m-%d-%y", Some(DateOrder::Mdy)),
    ("%y-%m-%d", Some(DateOrder::Ymd)),
    ("%d-%b-%Y", None),
    ("%d-%b-%y", None),
    ("%d %b %Y", None),
    ("%d %B %Y", None),
    ("%b %d %Y", None),
    ("%B %d %Y", None),
    ("%Y%m%d%H%M%S", None),
    ("%Y%m%d%H%M", None),
];
const TIMES: [&str; 6] = [
    "",
    " %H:%M:%S",
    " %H:%M:%S-%f",
    " %H:%M",
    " %I:%M:%S %p",
    " %I:%M %p",
];

pub struct Calendar {
    pub now: Moment,
    pub zone: TimeZone,
    pub order: Option<DateOrder>,
}

impl Calendar {
    pub fn moment(&self, cell: &str) -> Result<Option<Moment>> {
        let cell = &text::plain(cell);
        // MySQL's way of saying that there is no date.
        if is_placeholder(cell) || cell.starts_with("0000-00-00") {
            return Ok(None);
        }
        let with_offset = || {
            cell.replace(" UTC", "Z")
                .replace(" +", "+")
                .replace(" -", "-")
                .parse::<Timestamp>()
        };
        let time = match (cell.parse::<u64>(), cell.len()) {
            (Ok(seconds), 9 | 10) => Timestamp::from_second(seconds as i64)?,
            (Ok(milliseconds), 13) => Timestamp::from_millisecond(milliseconds as i64)?,
            _ => with_offset()
                .or_else(|_| as_javascript_prints(cell))
                .or_else(|_| {
                    self.zone
                        .to_timestamp(self.local(cell)?)
                        .map_err(|_| not_a_date(cell))
                })?,
        };
        // It would outrank whatever the diner does until then. A day allows for a wrong zone.
        ensure!(
            Moment::from(time) < self.now + days(1),
            message("import-date-future").with("cell", quoted(cell))
        );
        Ok(Some(time.into()))
    }

    fn local(&self, cell: &str) -> Result<DateTime> {
        if let Ok(iso) = cell.parse() {
            return Ok(iso);
        }
        if let Some(local) = from_serial_number(cell) {
            return Ok(local);
        }
        let text = cell.replace(['/', '.'], "-").replace(',', "");
        let dates = DATES.iter().filter(|(_, order)| {
            order
                .zip(self.order)
                .is_none_or(|(its, wanted)| its == wanted)
        });
        let formats = dates.flat_map(|(date, _)| TIMES.map(|time| [date, time].concat()));
        let mut readings = formats
            .filter_map(|format| DateTime::strptime(format, &text).ok())
            .filter(|date| date.year() >= 1900);
        let reading = readings.next().ok_or_else(|| not_a_date(cell))?;
        if readings.any(|other| other != reading) {
            bail!(message("import-date-order").with("cell", quoted(cell)));
        }
        Ok(reading)
    }
}

/// "Tue Aug 04 2020 10:00:00 GMT+0000", which the zone's name may follow in brackets.
fn as_javascript_prints(cell: &str) -> Result<Timestamp, jiff::Error> {
    let unnamed = cell.split_once(" (").map_or(cell, |(time, _name)| time);
    Timestamp::strptime("%a %b %d %Y %H:%M:%S GMT%z", unnamed)
}

/// A spreadsheet's count of days, which a cell shows once it has lost its format.
fn from_serial_number(cell: &str) -> Option<DateTime> {
    const FROM_1954_TO_2064: Range<f64> = 20_000.0..60_000.0;
    let count: f64 = cell
        .parse()
        .ok()
        .filter(|count| FROM_1954_TO_2064.contains(count))?;
    let since_day_zero = SignedDuration::from_secs((count * 86_400.0).round() as i64);
    jiff::civil::date(1899, 12, 30)
        .at(0, 0, 0, 0)
        .checked_add(since_day_zero)
        .ok()
}

/// The order that a date such as 25/03/2021 must be in.
pub fn order_shown_by(cell: &str) -> Option<DateOrder> {
    let plain = text::plain(cell);
    let parts: Vec<_> = plain.split(['/', '.', '-', ' ']).take(3).collect();
    let [first, second, year] = parts[..] else {
        return None;
    };
    match (first.parse().ok()?, second.parse().ok()?, year.len()) {
        (13..=31_u8, 1..=12_u8, 4) => Some(DateOrder::Dmy),
        (1..=12, 13..=31, 4) => Some(DateOrder::Mdy),
        _ => None,
    }
}

fn not_a_date(cell: &str) -> anyhow::Error {
    message("import-date").with("cell", quoted(cell)).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(cell: &str, order: Option<DateOrder>) -> Result<String> {
        let calendar = Calendar {
            now: Timestamp::now().into(),
            zone: TimeZone::get("Asia/Shanghai").unwrap(),
            order,
        };
        Ok(calendar.moment(cell)?.unwrap().timestamp().to_string())
    }

    #[test]
    fn the_usual_spellings_give_the_same_moment() {
        let spellings = "2021-03-14 18:00:00|2021-03-14T18:00|2021/3/14 18:00|2021年3月14日 18:00:00|14.03.2021 18:00|\
                         3/14/2021 6:00 PM|14 Mar 2021 18:00|March 14, 2021 18:00|2021/03/14 18:00:00.000|1615716000|\
                         1615716000000|20210314180000|2021-03-14T10:00:00Z|2021-03-14 11:00:00 +0100|2021-03-14 10:00:00 UTC|\
                         44269.75|Sun Mar 14 2021 18:00:00 GMT+0800 (China Standard Time)";
        for cell in spellings.split('|') {
            assert_eq!(read(cell, None).unwrap(), "2021-03-14T10:00:00Z", "{cell}");
        }
    }

    #[test]
    fn day_and_month_are_never_guessed() {
        assert!(
            read("03/04/2021", None)
                .unwrap_err()
                .to_string()
                .contains("could be swapped")
        );
        assert_eq!(
            read("03/04/2021 8:00", Some(DateOrder::Dmy)).unwrap(),
            "2021-04-03T00:00:00Z"
        );
        assert_eq!(
            read("3/4/21 8:00", Some(DateOrder::Mdy)).unwrap(),
            "2021-03-04T00:00:00Z"
        );
    }
}
