//! `--link`, `-l` and `-L`.

use tsir_driver::{Capture, Compiler, Host, Options};

use crate::project::Project;

const SCALE: &str = "
    static int factor;
    __attribute__((constructor)) static void start(void) { factor = 3; }
    int scale(int x) { return factor * x; }";

const MAIN: &str = r#"tsir 1
main @start
function @start method "" in "" {
^entry(%callee, %this, %new_target):
  %seven = ts.number 7
  %scaled = ts.call_c "scale", "(i32) -> i32", %seven
  %console = ts.intrinsic "console"
  %log = ts.get_property "log", %console
  %nothing = ts.call "log", %log, %console, %scaled
  ts.return %nothing
}"#;

fn project() -> Project {
    let project = Project::new(&[("scale.c", SCALE), ("main.tsir", MAIN)]);
    project.succeeds("mkdir so a && cc -fPIC -c scale.c && cc -shared scale.o -o so/libscale.so");
    project.succeeds("ar rcs a/libscale.a scale.o");
    project
}

#[test]
fn the_functions_that_the_c_library_does_not_export_are_found() {
    let main = "// @native
        declare function atexit(handler: Opaque): i32;
        declare function pthread_atfork(prepare: Opaque | null, parent: Opaque | null, child: Opaque | null): i32;
        declare function handler(): Opaque;
        console.log(atexit(handler()), pthread_atfork(null, null, null));";
    let handler =
        "int puts(const char *); static void bye(void) { puts(\"bye\"); } void *handler(void) { return bye; }";
    let project = Project::new(&[("main.ts", main), ("handler.c", handler)]);
    project.succeeds("cc -fPIC -c handler.c");
    project.program_prints("--link handler.o main.ts", "0 0\nbye\n");
}

#[test]
fn each_kind_of_input_can_be_named_in_each_way() {
    let project = project();
    for flags in ["--link so/libscale.so", "--link a/libscale.a", "--link scale.o", "-Lso -lscale -lm", "-L a -l scale"]
    {
        project.program_prints(&format!("{flags} main.tsir"), "21\n");
    }
}

#[test]
fn an_executable_finds_a_library_beside_itself_or_where_it_was() {
    let project = project();
    project.prints("mkdir bin && tsirc build main.tsir --link so/libscale.so -o bin/main && bin/main", "21\n");
    project.prints("mkdir moved && mv bin so moved && moved/bin/main", "21\n");
    project.prints("mv moved/bin/main moved/so/libscale.so . && ./main", "21\n");
}

#[test]
fn a_shared_library_is_loaded_without_a_linker() {
    project().prints("CC=no-such-cc tsirc run -Lso -lscale main.tsir", "21\n");
}

#[test]
fn an_image_has_the_libraries_of_its_options() {
    let (project, output) = (project(), Capture::new());
    let options = Options::new().library_folder(project.path("so")).link_library("scale");
    let image = Compiler::new().compile(project.path("main.tsir")).unwrap().image(&options).unwrap();
    image.load(Host::new().allow_c_calls(true).stdout(output.clone())).unwrap();
    assert_eq!(output.take(), "21\n");
}

#[test]
fn bad_inputs_are_refused_by_name() {
    let project = project();
    project.succeeds("head -c 3000 so/libscale.so > cut.so");
    for command in ["run", "build -o main"] {
        for (flags, message) in [
            ("-lscale", "cannot find the library `scale`"),
            ("--link none.so", "cannot link with `none.so`: entity not found"),
            ("--link scale.c", "`scale.c`: it is neither a library nor an object file"),
            ("--link cut.so", "`cut.so`: it is truncated or damaged"),
        ] {
            project.fails(&format!("tsirc {command} {flags} main.tsir"), message);
        }
    }
}
