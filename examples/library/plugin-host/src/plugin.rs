//! A plugin in a folder, which is loaded anew when its files change.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tsir_driver::{Compiler, Host, HostModule, Image, Instance, Options};

use crate::api::{self, Catalogue, Details};

pub struct Plugin {
    entry: PathBuf,
    gallery: HostModule,
    compiler: Compiler,
    /// The latest version that has compiled.
    instance: Option<Instance>,
}

impl Plugin {
    /// It also writes the declarations that the author's editor needs.
    pub fn in_folder(folder: &Path) -> std::io::Result<Self> {
        let gallery = api::gallery();
        std::fs::write(folder.join("gallery.d.ts"), gallery.declarations())?;
        let mut compiler = Compiler::within(folder);
        compiler.declare(&gallery);
        Ok(Self { entry: folder.join("main.ts"), gallery, compiler, instance: None })
    }

    /// Loads it if it has been edited. If that fails, the earlier version stays.
    pub async fn refresh(&mut self) -> Result<(), Box<dyn Error>> {
        if self.instance.is_none() || self.compiler.has_changed() {
            let image = self.compiler.compile(&self.entry)?.image(&Options::new().heap_limit(16 << 20))?;
            // A host that has no compiler would get the bytes from a file.
            // SAFETY: they have just been made here.
            let image = unsafe { Image::from_bytes(&image.to_bytes())? };
            self.instance = Some(image.load_async(self.host()).await?);
        }
        Ok(())
    }

    fn host(&self) -> Host {
        let catalogue = Catalogue([(7, Details { title: "Moon".into(), is_negative: true })].into());
        Host::new().module(&self.gallery).data(catalogue).time_limit(Duration::from_secs(2))
    }

    /// Has it change a picture in place, and gives its caption for that.
    pub async fn apply(&mut self, id: u32, pixels: &mut [u8]) -> Result<String, Box<dyn Error>> {
        let instance = self.instance.as_mut().ok_or("no version has loaded")?;
        let details: Details = instance.call_async("prepare", (id,)).await?;
        Ok(instance.lend(pixels, |scope, pixels| scope.call("filter", (details, pixels)))?)
    }
}
