//! A gallery whose filters are plugins in TypeScript, under tokio. It plays an author who edits one while it runs.

mod api;
mod plugin;

use std::error::Error;

use tsir_driver::RunError;

use crate::plugin::Plugin;

const PLUGIN: &str = r#"import { type Details, details, Histogram, WHITE } from "gallery";

export const prepare = (id: number) => details(id);

export function filter({ title, isNegative }: Details, pixels: Uint8Array): string {
    const histogram = new Histogram();
    for (let i = 0; i < pixels.length; i++) histogram.add(pixels[i] = isNegative ? WHITE - pixels[i] : pixels[i]);
    return `${title}, up to ${histogram.brightest}`;
}
"#;

/// Each replaces a part of the plugin.
const EDITS: &[(&str, &str)] = &[
    ("", ""),
    ("WHITE - pixels[i]", "pixels[i] * 2"),
    ("new Histogram()", "new Histogram(256)"),
    ("export const prepare", "import '../secrets.json'; export const prepare"),
    ("const histogram", "process.cwd(); const histogram"),
    ("const histogram", "Array.from({ length: 1e8 }); const histogram"),
    ("const histogram", "while (/^(a+)+$/.test('a'.repeat(99) + '!')); const histogram"),
    ("=> details(id)", "=> ({ title: id })"),
    ("WHITE - pixels[i]", "256"),
    ("const histogram", "if (title) throw new RangeError('too dark'); const histogram"),
];

fn describe(error: &(dyn Error + 'static)) -> String {
    match (error.downcast_ref(), error.downcast_ref::<tsir_driver::Error>()) {
        (Some(RunError::Exception(thrown)), _) => Vec::from_iter(thrown.stack.lines().take(2).map(str::trim)).join(" "),
        (_, Some(error)) if let [first, ..] = error.diagnostics() => format!("line {} is refused", first.line),
        _ => error.to_string(),
    }
}

async fn play() -> Result<Vec<String>, Box<dyn Error>> {
    let root = tempfile::tempdir()?;
    let folder = root.path().join("plugin");
    std::fs::create_dir(&folder)?;
    std::fs::write(root.path().join("secrets.json"), "{}")?;
    let mut plugin = Plugin::in_folder(&folder)?;
    let mut log = Vec::new();
    for (old, new) in EDITS {
        std::fs::write(folder.join("main.ts"), PLUGIN.replacen(old, new, 1))?;
        log.extend(plugin.refresh().await.err().map(|error| describe(&*error)));
        let mut pixels = [5, 100];
        log.push(match plugin.apply(7, &mut pixels).await {
            Ok(caption) => format!("{caption}: {pixels:?}"),
            Err(error) => describe(&*error),
        });
    }
    Ok(log)
}

fn play_on_tokio() -> Result<Vec<String>, Box<dyn Error>> {
    tokio::runtime::Builder::new_current_thread().enable_time().build()?.block_on(play())
}

fn main() -> Result<(), Box<dyn Error>> {
    play_on_tokio().map(|log| println!("{}", log.join("\n")))
}

#[test]
fn it_reloads_and_outlives_each_mistake() {
    let expected = [
        "Moon, up to 250: [250, 155]",
        "Moon, up to 200: [10, 200]",
        "line 6 is refused",
        "Moon, up to 200: [10, 200]",
        "line 3 is refused",
        "Moon, up to 200: [10, 200]",
        "Error: Access to this API has been restricted. `Host::allow_files` allows it at filter (main.ts:6:13)",
        "the program passed its heap's limit",
        "the program passed its time limit",
        "title: invalid type: integer `7`, expected a string",
        "TypeError: arguments[0]: invalid value: integer `256`, expected u8 at filter (main.ts:7:55)",
        "RangeError: too dark at filter (main.ts:6:22)",
    ];
    assert_eq!(play_on_tokio().unwrap(), expected);
}
