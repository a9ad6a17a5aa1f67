//! From a form's file to a loose picture.

use std::sync::LazyLock;

use actix_web::web::Bytes;

use super::holding::{Exposure, NewPicture};
use super::{Rendition, Shape, worker};
use crate::base::error::{InField, Result};
use crate::base::gate::Gate;
use crate::base::i18n::message;
use crate::base::ids::DinerId;
use crate::services::rate_limit::{Limit, Limits};
use crate::store::Store;
use crate::web::Upload;

/// Takes the pictures in one diner's form.
pub struct Intake<'a, Fields> {
    form: &'a Upload<Fields>,
    store: &'a Store,
    limits: &'a Limits,
    uploader: DinerId,
}

/// A picture that is stored, and that a write must now hold.
pub struct Loose {
    pub id: String,
    pub width: u32,
    pub height: u32,
}

impl<'a, Fields> Intake<'a, Fields> {
    pub fn new(
        form: &'a Upload<Fields>,
        store: &'a Store,
        limits: &'a Limits,
        uploader: DinerId,
    ) -> Self {
        Self {
            form,
            store,
            limits,
            uploader,
        }
    }

    /// The id of the public picture that was chosen in a field, if one was.
    pub async fn optional(&self, field: &'static str, shape: Shape) -> Result<Option<String>> {
        let Some(file) = self.form.files(field)?.pop() else {
            return Ok(None);
        };
        self.limits.spend(Limit::Upload, self.uploader)?;
        let [rendition] = convert(file, field, [shape]).await?;
        Ok(Some(self.stow(rendition, Exposure::Public).await?.id))
    }

    pub async fn required(&self, field: &'static str, shape: Shape) -> Result<String> {
        let id = self.optional(field, shape).await?;
        id.ok_or(message("problem-picture-format")).in_field(field)
    }

    /// Every picture in a field, each in a small and a large size.
    pub async fn guarded(&self, field: &'static str, sizes: [Shape; 2]) -> Result<Vec<[Loose; 2]>> {
        let mut all = Vec::new();
        for file in self.form.files(field)? {
            let [small, large] = convert(file, field, sizes).await?;
            all.push([
                self.stow(small, Exposure::Guarded).await?,
                self.stow(large, Exposure::Guarded).await?,
            ]);
        }
        Ok(all)
    }

    async fn stow(&self, rendition: Rendition, exposure: Exposure) -> Result<Loose> {
        let Rendition {
            bytes,
            format,
            width,
            height,
        } = rendition;
        let id = format.new_id();
        let picture = NewPicture {
            id: id.clone(),
            bytes,
            exposure,
        };
        picture.store(self.store).await?;
        Ok(Loose { id, width, height })
    }
}

async fn convert<const N: usize>(
    file: Bytes,
    field: &'static str,
    shapes: [Shape; N],
) -> Result<[Rendition; N]> {
    // One at a time: the largest takes a few hundred megabytes to decode.
    static DECODING: LazyLock<Gate> = LazyLock::new(|| Gate::new(1, 16));
    let converted = DECODING.run(move || worker::convert(&file, &shapes));
    let renditions = converted.await??.in_field(field)?;
    Ok(renditions
        .try_into()
        .map_err(|_| anyhow::anyhow!("a rendition is missing"))?)
}
