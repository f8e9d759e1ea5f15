use crate::Module;

/// Checks that a function of this kind and body is refused for this reason.
#[track_caller]
fn check_in(kind: &str, body: &str, problem: &str) {
    let text = format!(
        "tsir 1\nmain @f\nfunction @f {kind} \"\" in \"f.ts\" {{\n^entry(%callee, %this, %new_target):\n{}\n}}",
        body.replace(';', "\n")
    );
    let error = Module::parse("test.tsir", &text).unwrap_err();
    assert!(error.to_string().contains(problem), "{error}");
}

#[track_caller]
fn check(body: &str, problem: &str) {
    check_in("plain", body, problem);
}

#[test]
fn ops_must_fit_the_table() {
    check("ts.add %this; ts.unreachable", "in @f, block ^0, `ts.add %this`: it takes 2 operands, but has 1");
    check("ts.call \"f\", %this; ts.unreachable", "it takes at least 2 operands, but has 1");
    check("ts.regexp \"a\"; ts.unreachable", "it takes 2 attributes, but has 1");
    check("%a: float = ts.null; ts.unreachable", "it must have a result of type value");
    check("ts.branch %this -> ^a; ^a:; ts.unreachable", "it takes 2 targets, but has 1");
}

#[test]
fn blocks_must_end_and_edges_fit() {
    check("", "block ^0 is empty");
    check("%a = ts.null", "a block must end with a terminator");
    check("ts.unreachable; ts.unreachable", "must be the last op");
    check("ts.jump -> ^entry(%this, %this, %this)", "no edge may lead to the entry block");
    check("ts.jump -> ^a; ^a(%x):; ts.unreachable", "the number of arguments for ^1 must be 1, not 0");
    check("ts.jump -> ^a(%this); ^a(%x: float):; ts.unreachable", "must be of type float, not value");
}

#[test]
fn definitions_must_dominate_uses() {
    check("%a = ts.not %a; ts.unreachable", "does not dominate");
    check("ts.branch %this -> ^a, ^b; ^a:; %x = ts.null; ts.jump -> ^b; ^b:; ts.return %x", "does not dominate");
    check("ts.return %x; ^dead:; %x = ts.null; ts.unreachable", "does not dominate");
}

#[test]
fn catching_must_be_paired() {
    check("ts.throw %this caught; ts.unreachable", "must be followed by `ts.if_threw`");
    check("%a = ts.null caught; ts.unreachable", "cannot be `caught`");
    check("%a = ts.throw %this; ts.if_threw %a -> ^a, ^a; ^a:; ts.unreachable", "a `caught` op just before");
    check("%a = ts.throw %this caught; ts.if_threw %a -> ^a, ^a; ^a:; ts.unreachable", "must start with `ts.catch`");
    check("ts.jump -> ^a; ^a:; ts.catch; ts.unreachable", "only the first target of `ts.if_threw`");
}

#[test]
fn ops_have_their_own_rules() {
    check("%a = ts.number 0x7ff4000000000001; ts.unreachable", "the only NaN");
    check("%a = ts.bigint \"1e3\"; ts.unreachable", "decimal digits");
    check("%a = ts.load_global @g; ts.unreachable", "there is no global @g");
    check("%a = ts.closure @g; ts.unreachable", "there is no function @g");
    check("%v = ts.variable \"v\"; %a = ts.closure @f, %v; ts.unreachable", "must be 0, not 1");
    check("%a = ts.capture 0, %callee; ts.unreachable", "number of captures is 0");
    check("%a = ts.object \"x\", \"x\", %this, %this; ts.unreachable", "twice");
    check("%a = ts.object \"7\", %this; ts.unreachable", "array index");
    check("ts.throw_error \"Oops\", \"\"; ts.unreachable", "not a built-in error");
    check("ts.call_c \"a b\", \"() -> void\"; ts.unreachable", "cannot name a C function");
    check("ts.call_c \"f\", \"(int) -> void\", %this; ts.unreachable", "`int` is not a C type here");
    check("ts.call_c \"f\", \"(f64) -> void\"; ts.unreachable", "takes 1 arguments, but it has 0");
    check("%a = low.unbox %this; ts.unreachable", "only the built-in passes may make this op");
    check("%a = my.op %this; ts.unreachable", "no linked crate has registered this op");
    check("%a = ts.empty; ts.return %a", "cannot take `ts.empty`");
    check("%a = ts.iteration %this; ts.unreachable", "takes the result of `ts.iterate`");
}

#[test]
fn suspending_needs_a_started_coroutine() {
    check("ts.await %this; ts.unreachable", "cannot be in a function of kind `plain`");
    check_in("async", "ts.return %this", "must come after `ts.start_coroutine`");
    check_in("generator", "ts.start_coroutine; ts.start_coroutine; ts.unreachable", "only one");
}
