//! The options that `tsc` has, and what is wrong with one as a file gives it.

use serde_json::Value;

use crate::diagnostic::Problem;
use crate::hir::Name;

/// The options that take `true` or `false`. Those that [`Options`](super::read::Options) does not read change neither
/// what a program does nor which errors are certain.
const FLAGS: &str = "allowArbitraryExtensions allowImportingTsExtensions allowJs allowSyntheticDefaultImports \
    allowUmdGlobalAccess allowUnreachableCode allowUnusedLabels alwaysStrict assumeChangesOnlyAffectDirectDependencies \
    checkJs composite declaration declarationMap deduplicatePackages diagnostics disableDynamicImportExtensionRewriting \
    disableReferencedProjectLoad disableSizeLimit disableSolutionSearching disableSourceOfProjectReferenceRedirect \
    downlevelIteration emitBOM emitDeclarationOnly emitDecoratorMetadata erasableSyntaxOnly esModuleInterop \
    exactOptionalPropertyTypes experimentalDecorators explainFiles extendedDiagnostics forceConsistentCasingInFileNames \
    importHelpers incremental inlineSourceMap inlineSources isolatedDeclarations isolatedModules keyofStringsOnly \
    libReplacement listEmittedFiles listFiles noCheck noEmit noEmitHelpers noEmitOnError noErrorTruncation \
    noFallthroughCasesInSwitch noImplicitAny noImplicitOverride noImplicitReturns noImplicitThis noImplicitUseStrict noLib \
    noPropertyAccessFromIndexSignature noResolve noStrictGenericChecks noUncheckedIndexedAccess \
    noUncheckedSideEffectImports noUnusedLocals noUnusedParameters preserveConstEnums preserveSymlinks \
    preserveValueImports preserveWatchOutput pretty quiet removeComments resolveJsonModule resolvePackageJsonExports \
    resolvePackageJsonImports rewriteRelativeImportExtensions singleThreaded skipDefaultLibCheck skipLibCheck sourceMap \
    stableTypeOrdering strict strictBindCallApply strictBuiltinIteratorReturn strictFunctionTypes strictNullChecks \
    strictPropertyInitialization stripInternal suppressExcessPropertyErrors suppressImplicitAnyIndexErrors traceResolution \
    useDefineForClassFields useUnknownInCatchVariables verbatimModuleSyntax";

const TEXTS: &str = "baseUrl charset declarationDir generateCpuProfile generateTrace ignoreDeprecations \
    importsNotUsedAsValues jsx jsxFactory jsxFragmentFactory jsxImportSource locale mapRoot module moduleDetection \
    moduleResolution newLine out outDir outFile pprofDir reactNamespace rootDir sourceRoot target tsBuildInfoFile";

const LISTS: &str = "customConditions lib moduleSuffixes plugins rootDirs typeRoots types";

/// The names of options, what a message calls their values, and the test for such a value.
type Kind = (&'static str, &'static str, fn(&Value) -> bool);

const KINDS: [Kind; 5] = [
    (FLAGS, "`true` or `false`", Value::is_boolean),
    (TEXTS, "a string", Value::is_string),
    (LISTS, "a list", Value::is_array),
    ("checkers maxNodeModuleJsDepth", "a number", Value::is_number),
    ("paths", "an object", Value::is_object),
];

/// The values that some options may have, in any case.
const CHOICES: [(&str, &str); 5] = [
    ("importsNotUsedAsValues", "remove preserve error"),
    ("jsx", "preserve react react-jsx react-jsxdev react-native"),
    ("module", "commonjs es6 es2015 es2020 es2022 esnext node16 node18 node20 nodenext none preserve umd"),
    ("moduleDetection", "auto force legacy"),
    ("moduleResolution", "bundler classic node node10 node16 nodenext"),
];

fn has(words: &str, word: &str) -> bool {
    words.split_whitespace().any(|it| it == word)
}

fn nearest<'a>(word: &str, words: impl Iterator<Item = &'a str>) -> Option<Name> {
    crate::spelling::nearest(word, Vec::from_iter(words.map(Name::from)).iter()).cloned()
}

/// What is wrong with one of the `compilerOptions`.
pub(super) fn problem_with<At>(name: &str, value: &Value, at: At) -> Option<Problem<At>> {
    let Some((_, wanted, fits)) = KINDS.iter().find(|kind| has(kind.0, name)) else {
        return Some(match nearest(name, KINDS.iter().flat_map(|kind| kind.0.split_whitespace())) {
            Some(meant) => Problem::new(5025, at, format!("there is no option `{name}`; did you mean `{meant}`?")),
            // It may be one of a later `tsc`.
            None => {
                Problem::new(5023, at, format!("the option `{name}` is unknown, and ignored")).only_warning_if(true)
            }
        });
    };
    if value.is_null() {
        return None;
    } else if !fits(value) {
        return Some(Problem::new(5024, at, format!("the option `{name}` takes {wanted}")));
    }
    let text = value.as_str().unwrap_or_default().to_ascii_lowercase();
    let choices = match (name, &*text) {
        ("target", "es6" | "esnext") => return None,
        ("target", _) if text.strip_prefix("es").is_some_and(|year| year.parse::<u16>().is_ok()) => return None,
        ("target", _) => "es2015 to es2026, or esnext",
        ("module", "amd" | "system") => return None,
        _ => CHOICES.iter().find(|it| it.0 == name && !has(it.1, &text))?.1,
    };
    Some(Problem::new(6046, at, format!("the option `{name}` must be one of: {choices}")))
}

/// What is not supported, if an option's final value would have `tsc` write a program that does something else.
pub(super) fn refusal(name: &str, value: &Value) -> Option<String> {
    let transforms = |plugins: &Vec<Value>| plugins.iter().any(|plugin| plugin.get("transform").is_some());
    match (name, &*value.as_str().unwrap_or_default().to_ascii_lowercase()) {
        ("target", old @ ("es3" | "es5")) => Some(format!("the target `{old}`, or any other before `es2015`,")),
        ("module", kind @ ("amd" | "system")) => Some(format!("the kind of module `{kind}`")),
        ("out" | "outFile", _) if value.is_string() => Some(format!("joining files with `{name}`")),
        ("plugins", _) if value.as_array().is_some_and(transforms) => Some("a plugin that transforms code".into()),
        _ => None,
    }
}

/// What is wrong with a key at the top of a file. Other tools keep their settings there, so any other key is allowed.
pub(super) fn problem_with_key<At>(key: &str, at: At) -> Option<Problem<At>> {
    const KEYS: &str = "compilerOptions exclude extends files include references";
    if KINDS.iter().any(|kind| has(kind.0, key)) {
        let problem = Problem::new(6258, at, format!("`{key}` has no effect outside `compilerOptions`"));
        return Some(problem.only_warning_if(true));
    }
    let meant = nearest(key, KEYS.split_whitespace()).filter(|_| !has(KEYS, key))?;
    Some(Problem::new(5025, at, format!("there is no setting `{key}`; did you mean `{meant}`?")))
}
