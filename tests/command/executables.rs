//! An executable, once it has been moved away from the files that it was built from.

use crate::project::Project;

/// Builds `app/main.ts` into `moved/program`, removes the sources, and gives the build's warnings.
#[track_caller]
fn build_and_move(project: &Project, options: &str) -> String {
    let built = project.shell(&format!("mkdir moved && tsirc build -O0 app/main.ts {options} -o moved/program"));
    assert_eq!(built.status, Some(0), "{built:?}");
    project.succeeds("rm -r app");
    built.errors
}

#[test]
fn it_stands_in_for_node_only_when_it_starts_itself() {
    let main = r#"
        import { execSync, spawnSync } from "node:child_process";
        import { realpathSync } from "node:fs";
        import { join } from "node:path";
        import { fileURLToPath } from "node:url";
        const [, self, ...words] = process.argv;
        console.log(realpathSync(self) === fileURLToPath(import.meta.url), words.map((it) => it.split("/").pop()));
        if (words.length === 0) {
            const start = (...all: string[]) => spawnSync(process.execPath, all, { encoding: "utf8", env: {} });
            console.log(start(join(import.meta.dirname, "worker.js"), "a").stdout.trim());
            console.log(execSync(`"${process.execPath}" "${self}" b`).toString().trim());
            console.log(start("/nowhere.js").stderr.includes("not part of this executable"));
            console.log(start("-e", "1").stderr.includes("`-e` is not supported"));
        }"#;
    let worker = "console.log('worker', import.meta.main, process.argv[1] === import.meta.filename, process.argv[2]);";
    let project = Project::new(&[("app/main.ts", main), ("app/worker.ts", worker)]);
    assert_eq!(build_and_move(&project, ""), "");
    project.prints("moved/program", "true []\nworker true true a\ntrue [ 'b' ]\ntrue\ntrue\n");
    project.prints(r#""$PWD/moved/program" "$PWD/moved/worker.ts""#, "true [ 'worker.ts' ]\n");
}

#[test]
fn a_forked_module_has_a_channel_to_its_parent() {
    let main = r#"
        import { fork } from "node:child_process";
        const child = fork(new URL("worker.ts", import.meta.url), ["a"]);
        child.on("message", (answer: unknown) => { console.log(answer); child.disconnect(); });
        child.on("exit", (status: unknown) => console.log(status));
        child.send({ count: 1 });"#;
    let worker = "process.on('message', ({ count }: any) => process.send!([count + 1, process.argv[2]]));";
    let project = Project::new(&[("app/main.ts", main), ("app/worker.ts", worker)]);
    assert_eq!(build_and_move(&project, ""), "");
    project.prints("moved/program", "[ 2, 'a' ]\n0\n");
}

#[test]
fn packages_files_travel_and_the_users_do_only_when_asked() {
    let main = r#"
        import { existsSync, readdirSync, readFileSync } from "node:fs";
        import named from "named";
        import roaming from "roaming";
        import motto from "./motto.txt" with { type: "text" };
        import bytes from "./motto.txt" with { type: "bytes" };
        const beside = (name: string) => new URL(name, import.meta.url);
        console.log(named, roaming("deep/b.txt"), motto, bytes.length);
        console.log(readdirSync(beside("./pages")), readFileSync(beside("./pages/a.html"), "utf8"));
        console.log(existsSync(beside("./secret.env")), existsSync(`${import.meta.dirname}/node_modules`));"#;
    let named = r#"const { readFileSync, statSync } = require("fs"), file = require("path").join(__dirname, "a.txt");
        module.exports = `${readFileSync(file)} ${statSync(file).size}`;"#;
    let roaming = r#"const place = { root: __dirname };
        module.exports = (name) => require("fs").readFileSync(`${place.root}/${name}`, "utf8");"#;
    let project = Project::new(&[
        ("app/main.ts", main),
        ("app/motto.txt", "\u{feff}naïve"),
        ("app/pages/a.html", "page"),
        ("app/secret.env", "hunter2"),
        ("app/node_modules/named/index.js", named),
        ("app/node_modules/named/a.txt", "first"),
        ("app/node_modules/named/unused.txt", ""),
        ("app/node_modules/roaming/index.js", roaming),
        ("app/node_modules/roaming/deep/b.txt", "second"),
    ]);
    project.fails("tsirc build app/main.ts --include app/gone -o program", "cannot put `app/gone` in the executable");
    let warnings = build_and_move(&project, "--include app/pages --depfile program.d");
    assert!(warnings.contains("`secret.env` is not in the executable") && !warnings.contains("`pages`"), "{warnings}");
    let used = project.read("program.d");
    assert!(used.contains("named/a.txt") && used.contains("motto.txt") && !used.contains("unused.txt"), "{used}");
    project.prints("moved/program", "first 5 second naïve 9\n[ 'a.html' ] page\nfalse false\n");
    project.write("moved/pages/a.html", "edited");
    project.prints("moved/program | sed -n 2p", "[ 'a.html' ] edited\n");
}

#[test]
fn a_listed_folder_of_modules_is_still_there() {
    let loader = r#"const fs = require("fs"), path = require("path"), folder = path.join(__dirname, "plugins");
        console.log(fs.readdirSync(folder).map((name) => require(path.join(folder, name))));"#;
    let project = Project::new(&[
        ("app/main.ts", "import './loader.cjs';"),
        ("app/loader.cjs", loader),
        ("app/plugins/a.js", "module.exports = 1;"),
        ("app/plugins/b/index.js", "module.exports = 2;"),
    ]);
    assert_eq!(build_and_move(&project, ""), "");
    project.prints("moved/program", "[ 1, 2 ]\n");
}

#[test]
fn it_has_only_the_source_that_can_be_asked_for() {
    let main = "// a remark\nfunction called() { return 'one'; }\nconst shown = (n: number) => n;\nconsole.log(called(), `${shown}`);";
    let project = Project::new(&[("main.ts", main)]);
    let sources = project.shell("tsirc build main.ts --emit ir -o - | grep ^source").out;
    assert!(sources.starts_with(r#"source "(n        ) => n", "#), "{sources}");
    project.program_prints("-O0 main.ts", "one (n        ) => n\n");
}

#[test]
fn it_has_its_workers_and_the_services_that_it_names() {
    let main = "import { Worker } from 'node:worker_threads';
        let turns = 0;
        for (const workerData of [1234.5]) {
          turns++;
          new Worker(new URL('./worker.ts', import.meta.url), { workerData }).on('message', (it) => console.log(it, turns));
        }";
    let worker = "import { parentPort, workerData } from 'node:worker_threads';
        parentPort!.postMessage(workerData.toLocaleString('de'));";
    let project = Project::new(&[("app/main.ts", main), ("app/worker.ts", worker)]);
    build_and_move(&project, "");
    project.prints("moved/program", "1.234,5 1\n");
    project.prints("ulimit -d 2200000; moved/program", "1.234,5 1\n");
}
