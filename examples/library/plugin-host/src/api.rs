//! What plugins can import from `gallery`.

use std::collections::HashMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tsir_driver::ts_rs::TS;
use tsir_driver::{Class, HostClass, HostModule};

/// What the gallery knows of a picture.
#[derive(Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(crate = "tsir_driver::ts_rs")]
pub struct Details {
    pub title: String,
    pub is_negative: bool,
}

/// Each instance has one of its own.
pub struct Catalogue(pub HashMap<u32, Details>);

/// How many pixels have each brightness.
struct Histogram(Vec<u32>);

impl HostClass for Histogram {
    const NAME: &'static str = "Histogram";

    fn define(class: Class<Self>) -> Class<Self> {
        class
            .constructor("", |_, ()| Ok(Self(vec![0; 256])))
            .method("add(brightness)", |_, this, (brightness,): (u8,)| {
                this.0[usize::from(brightness)] += 1;
                Ok(())
            })
            .getter("brightest", |this| this.0.iter().rposition(|&count| count > 0))
    }

    fn size(&self) -> usize {
        size_of_val(&self.0[..])
    }
}

pub fn gallery() -> HostModule {
    HostModule::new("gallery").constant("WHITE", u8::MAX).class::<Histogram>().async_function(
        "details(id)",
        |scope, (id,): (u32,)| {
            let found = scope.data::<Catalogue>().map(|catalogue| catalogue.0.get(&id).cloned());
            async move {
                // It stands for a query of a database.
                tokio::time::sleep(Duration::from_millis(1)).await;
                Ok(found?.ok_or(format!("there is no picture {id}"))?)
            }
        },
    )
}
