//! `tsirc init`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use serde_json::json;
use tsir_frontend::internal::{EDITOR_DECLARATIONS_FILE, editor_declarations};

use crate::show;

const MAIN: &str = r#"const name: string = process.argv[2] ?? "world";
console.log(`Hello, ${name}!`);
"#;

fn files() -> [(&'static str, String); 4] {
    let package = json!({
        "private": true,
        "type": "module",
        "scripts": { "start": "tsirc run main.ts", "build": "tsirc build main.ts -o main" },
        "devDependencies": { "@types/node": "^24" },
    });
    // The browser's `lib` is left out, since it has a `print` of its own.
    let settings = json!({
        "compilerOptions": {
            "target": "es2024",
            "lib": ["esnext"],
            "module": "nodenext",
            "types": ["node"],
            "strict": true,
            "noEmit": true,
            "allowImportingTsExtensions": true,
        },
    });
    [
        ("main.ts", MAIN.into()),
        ("package.json", format!("{package:#}\n")),
        ("tsconfig.json", format!("{settings:#}\n")),
        (EDITOR_DECLARATIONS_FILE, editor_declarations()),
    ]
}

/// Writes those of a project's first files that a folder lacks, and gives the exit status.
pub fn run(folder: &Path) -> u8 {
    for (name, text) in files() {
        let path = folder.join(name);
        let write = |()| File::create_new(&path)?.write_all(text.as_bytes());
        match fs::create_dir_all(folder).and_then(write) {
            Ok(()) => show::say(format!("wrote `{}`", path.display())),
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists && folder.is_dir() => {
                show::say(format!("kept `{}`, which was there already", path.display()));
            }
            Err(error) => {
                show::say(format!("error: cannot write `{}`: {}", path.display(), error.kind()));
                return 1;
            }
        }
    }
    0
}
