//! What a place's till does: receipts' codes, and vouchers.

use actix_web::HttpResponse;
use actix_web::http::StatusCode;
use actix_web::web::{Data, Json, Path};
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::access::PlaceKey;
use super::writing::{ApiAnswer, Writing};
use crate::base::caller::Caller;
use crate::base::config::Config;
use crate::base::error::{Error, Reason, Refusal, Result};
use crate::base::i18n::message;
use crate::features::lotteries::views::roster::Person;
use crate::features::redeeming::found::Found;
use crate::features::redeeming::handover;
use crate::features::visits::codes::receipts::{self, PrintRequest, Printed, ReceiptName};
use crate::features::vouchers::claim::Claim;
use crate::services::rate_limit::{Limit, Limits};
use crate::store::{Reader, Tx};
use crate::web::Db;

#[derive(Deserialize, ToSchema)]
struct NewVisitCode {
    /// Unique at this place for ever, so put the date and the till in it.
    #[schema(min_length = 1, max_length = 100, example = "2031-05-01 till-2 0017")]
    receipt: String,
}

#[derive(Serialize, ToSchema)]
struct VisitCode {
    /// For the diner to type.
    code: String,
    /// For a QR code.
    url: String,
    #[schema(format = DateTime)]
    expires_at: String,
    /// The receipt has been refunded.
    is_void: bool,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum VoucherState {
    Valid,
    Used,
    Expired,
    /// It was taken back, its holder is suspended or deleted, or every place that takes it is closed.
    Void,
}

/// A voucher, or a lottery's prize.
#[derive(Serialize, ToSchema)]
pub struct Voucher {
    state: VoucherState,
    /// What to hand over.
    gift: String,
    /// Their name. A redemption's answer leaves it out.
    #[serde(skip_serializing_if = "Option::is_none")]
    holder: Option<String>,
    #[schema(format = DateTime)]
    expires_at: String,
    #[schema(format = DateTime)]
    used_at: Option<String>,
}

impl Voucher {
    fn load(db: &mut Reader, code: &str, till: &Caller) -> Result<Self> {
        // Its times are not shown on any clock.
        let found = Found::load(db, code, till, &TimeZone::UTC)?.ok_or(Error::NotFound)?;
        Ok(Self {
            state: match found.standing() {
                Claim::Waiting => VoucherState::Valid,
                Claim::Claimed => VoucherState::Used,
                Claim::Expired => VoucherState::Expired,
                Claim::Void => VoucherState::Void,
            },
            gift: found.name,
            holder: match found.holder.person {
                Person::Diner(diner) => Some(diner.name),
                Person::Guest(guest) => Some(guest.name),
                Person::Gone | Person::UnnamedGuest => None,
            },
            expires_at: found.expires_at.timestamp().to_string(),
            used_at: found
                .handed_over
                .map(|done| done.at.timestamp().to_string()),
        })
    }
}

/// A till gets the same codes for a voucher and for a prize.
#[derive(Debug)]
enum NotValid {
    Used,
    Expired,
    Void,
}

impl Refusal for NotValid {
    fn reason(&self) -> Reason {
        Reason::Conflict(message(match self {
            Self::Used => "refused-voucher-used",
            Self::Expired => "refused-voucher-expired",
            Self::Void => "refused-voucher-void",
        }))
    }
}

/// Get a receipt's visit code
#[utoipa::path(post, path = "/visit-codes", tag = "place", request_body = NewVisitCode,
    responses(
        (status = 201, description = "A new code, which lasts two days", body = VisitCode),
        (status = 200, description = "The code that this receipt already has", body = VisitCode),
    ))]
pub async fn make_visit_code(
    PlaceKey(till): PlaceKey,
    config: Data<Config>,
    limits: Data<Limits>,
    writing: Writing,
) -> actix_web::Result<HttpResponse> {
    limits.spend(Limit::Receipt, till.id)?;
    let name = ReceiptName::parse(&writing.json::<NewVisitCode>()?.receipt)?;
    let origin = config.origin();
    let printed = writing.write_with_others(
        PrintRequest {
            place: till.id,
            name,
        },
        move |printed| {
            let (status, receipt) = match printed {
                Printed::New(receipt) => (StatusCode::CREATED, receipt),
                Printed::Again(receipt) => (StatusCode::OK, receipt),
            };
            let code = VisitCode {
                code: receipt.code.to_string(),
                url: format!("{origin}{}", receipt.code.path()),
                expires_at: receipt.expires_at.timestamp().to_string(),
                is_void: receipt.is_void,
            };
            ApiAnswer::new(status, code)
        },
    );
    Ok(printed.await?)
}

/// Void a receipt's code, and its visit if it was spent
#[utoipa::path(delete, path = "/visit-codes/{receipt}", tag = "place", params(("receipt" = String, Path)),
    responses((status = 204, description = "It is void")))]
pub async fn void_visit_code(
    PlaceKey(till): PlaceKey,
    receipt: Path<String>,
    limits: Data<Limits>,
    writing: Writing,
) -> Result<HttpResponse> {
    limits.spend(Limit::Receipt, till.id)?;
    let name = ReceiptName::parse(&receipt)?;
    let voided = writing.write(move |tx| {
        receipts::void(tx, till.id, name, &till)?;
        Ok(ApiAnswer::empty(StatusCode::NO_CONTENT))
    });
    voided.await
}

/// Look a voucher or a prize up
#[utoipa::path(get, path = "/vouchers/{code}", tag = "place", params(("code" = String, Path)),
    responses((status = 200, description = "What the code stands for", body = Voucher)))]
pub async fn get_voucher(
    PlaceKey(till): PlaceKey,
    code: Path<String>,
    limits: Data<Limits>,
    store: Db,
) -> Result<Json<Voucher>> {
    limits.spend(Limit::Redeem, till.id)?;
    store
        .read(move |db| Voucher::load(db, &code, &till))
        .await
        .map(Json)
}

/// Take a voucher, or hand a prize over
#[utoipa::path(post, path = "/vouchers/{code}/redemption", tag = "place", params(("code" = String, Path)),
    responses((status = 201, description = "Hand it over. No other request gets this answer", body = Voucher)))]
pub async fn redeem_voucher(
    PlaceKey(till): PlaceKey,
    code: Path<String>,
    limits: Data<Limits>,
    writing: Writing,
) -> Result<HttpResponse> {
    limits.spend(Limit::Redeem, till.id)?;
    let redeemed = writing.write(move |tx| {
        let look =
            |tx: &mut Tx| Voucher::load(&mut Reader::new(tx.sql, None, tx.now), &code, &till);
        match look(tx)?.state {
            VoucherState::Valid => handover::redeem(tx, &code, &till)?,
            VoucherState::Used => return Err(NotValid::Used.into()),
            VoucherState::Expired => return Err(NotValid::Expired.into()),
            VoucherState::Void => return Err(NotValid::Void.into()),
        };
        // The answer may be kept for a day, and so must not outlive an erasure with a name in it.
        let voucher = Voucher {
            holder: None,
            ..look(tx)?
        };
        Ok(ApiAnswer::new(StatusCode::CREATED, voucher))
    });
    redeemed.await
}
