//! From a form's file to a loose picture.

use std::num::NonZeroU32;
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::anyhow;
use tokio::time::timeout;

use super::holding::{Exposure, NewPicture};
use super::{Rendition, Shape, worker};
use crate::base::error::{Error, InField, Result};
use crate::base::gate::Gate;
use crate::base::i18n::{Message, message};
use crate::base::ids::DinerId;
use crate::services::presses::Press;
use crate::services::rate_limit::{Limit, Limits};
use crate::web::{Spooled, Upload};

/// One at a time: the largest picture takes a few hundred megabytes to decode.
static DECODING: LazyLock<Gate> = LazyLock::new(|| Gate::new(1, 64));
/// Less than the minute for which a proxy usually waits.
const PATIENCE: Duration = Duration::from_secs(45);

/// Takes the pictures in one diner's form.
pub struct Intake<'a, Fields> {
    form: &'a Upload<Fields>,
    press: &'a Press,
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
        press: &'a Press,
        limits: &'a Limits,
        uploader: DinerId,
    ) -> Self {
        Self {
            form,
            press,
            limits,
            uploader,
        }
    }

    /// The id of the public picture that was chosen in a field, if one was.
    pub async fn optional(&self, field: &'static str, shape: Shape) -> Result<Option<String>> {
        let last: Vec<_> = self.form.files(field)?.pop().into_iter().collect();
        let Some([rendition]) = self.convert(last, field, [shape]).await?.pop() else {
            return Ok(None);
        };
        Ok(Some(self.stow(rendition, Exposure::Public).await?.id))
    }

    pub async fn required(&self, field: &'static str, shape: Shape) -> Result<String> {
        let id = self.optional(field, shape).await?;
        id.ok_or(message("problem-picture-format")).in_field(field)
    }

    /// Every picture in a field, each in a small and a large size.
    pub async fn guarded(&self, field: &'static str, sizes: [Shape; 2]) -> Result<Vec<[Loose; 2]>> {
        let mut all = Vec::new();
        for [small, large] in self.convert(self.form.files(field)?, field, sizes).await? {
            all.push([
                self.stow(small, Exposure::Guarded).await?,
                self.stow(large, Exposure::Guarded).await?,
            ]);
        }
        Ok(all)
    }

    /// The files take one turn together, so that one post is finished before the next is begun.
    async fn convert<const N: usize>(
        &self,
        files: Vec<Spooled>,
        field: &'static str,
        shapes: [Shape; N],
    ) -> Result<Vec<[Rendition; N]>> {
        let Some(count) = NonZeroU32::new(files.len() as u32) else {
            return Ok(Vec::new());
        };
        self.press.refuse_repeat().await?;
        self.limits
            .spend_several(Limit::Upload, self.uploader, count)?;
        let convert_one = move |file: &Spooled| {
            let name_it = |problem: Message| match file.name.as_str() {
                "" => problem,
                name => message("problem-of-file")
                    .with("name", name)
                    .with_message("problem", &problem),
            };
            let renditions = worker::convert(file.open()?, &shapes)?
                .map_err(name_it)
                .in_field(field)?;
            Ok(renditions
                .try_into()
                .map_err(|_| anyhow!("a rendition is missing"))?)
        };
        let converted = DECODING.run(move || files.iter().map(convert_one).collect());
        timeout(PATIENCE, converted)
            .await
            .map_err(|_| Error::Overloaded)??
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
        picture.store(&self.press.store).await?;
        Ok(Loose { id, width, height })
    }
}
