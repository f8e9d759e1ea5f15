//! Running programs whose data is very deep, very large or impossible.

use crate::project::{Project, assert_prints};

#[test]
fn a_very_long_list_is_collected_around() {
    assert_prints(
        "type Link = { next: Link | null };
        let head: Link | null = null, length = 0;
        for (let i = 0; i < 5e6; i++) head = { next: head };
        for (let link = head; link; link = link.next) length++;
        console.log(length);",
        "5000000",
    );
}

#[test]
fn a_very_deep_rope_is_read() {
    assert_prints(
        "let left = '', right = '';
        for (let i = 0; i < 5e6; i++) { left += i % 10; right = (i % 10) + right; }
        console.log(left[4999999], right[1], left.length);",
        "9 8 5000000",
    );
}

#[test]
fn very_deep_json_is_parsed_and_printed_unless_that_takes_calls() {
    assert_prints(
        "const deep = JSON.parse('['.repeat(1e6) + ']'.repeat(1e6));
        let depth = 0;
        for (let list = deep; list; list = list[0]) depth++;
        console.log(depth, deep, JSON.stringify(deep).length);
        const text = '{\"a\":1,\"b\":[null,\"c\",'.repeat(1e5) + '{}' + ',[]],\"d\":true}'.repeat(1e5);
        console.log(JSON.stringify(JSON.parse(text)) === text);
        try { JSON.parse(text.slice(0, 2100003) + '?'); } catch (error) { console.log(error instanceof SyntaxError); }
        const ring: { next?: object; no?: undefined } = {};
        let last = ring;
        for (let i = 0; i < 1e5; i++) last = last.next = { no: undefined };
        console.log(JSON.stringify(ring).length);
        last.next = ring;
        try { JSON.stringify(ring); } catch (error) { console.log(error instanceof TypeError); }
        for (const walk of [() => JSON.stringify(deep, (_, it) => it), () => structuredClone(deep), () => deep.flat(1e7)])
          try { walk(); } catch (error) { console.log(error instanceof RangeError); }",
        "1000000 [ [ [ [Array] ] ] ] 2000000\ntrue\ntrue\n900002\ntrue\ntrue\ntrue\ntrue",
    );
}

#[test]
fn a_far_index_takes_no_room() {
    assert_prints(
        "const a: number[] = []; a[4e9] = 1; console.log(a.length, a[4e9], Object.keys(a), a);",
        "4000000001 1 [ '4000000000' ] [ <4000000000 empty items>, 1 ]",
    );
}

#[test]
fn a_far_index_is_searched_for_and_copied_at_once() {
    assert_prints(
        "const a: unknown[] = [7]; a[4e9] = 1; a[3e9] = NaN; a[2e9] = 1;
        console.log(a.includes(NaN), a.includes(undefined), a.includes(7, 1), a.indexOf(1), a.lastIndexOf(1), a.indexOf(NaN));
        console.log(Object.keys([0].concat(a as number[], 5)).join(), Object.keys(a.slice(2e9, 4e9)).join());
        for (const write of [() => a.join(), () => JSON.stringify(a)])
          try { write(); } catch (error) { console.log(error instanceof RangeError); }
        const b: unknown[] = []; b[1e5] = 0;
        Object.defineProperty(b, 1, { get: () => (b[2] = 'added', 0) });
        console.log(b.indexOf('added'));",
        "true true false 2000000000 4000000000 -1\n0,1,2000000001,3000000001,4000000001,4000000002 0,1000000000\ntrue\ntrue\n2",
    );
}

#[test]
fn a_very_long_chain_of_weak_entries_is_kept() {
    assert_prints(
        "const links = [new WeakMap<object, object>(), new WeakMap<object, object>()], first = {};
        for (let i = 0, key = first; i < 5e5; i++) links[i % 2].set(key, (key = {}));
        let length = 0;
        for (let key: object | undefined = first; key; key = links[length++ % 2].get(key));
        console.log(length);",
        "500001",
    );
}

#[test]
fn an_impossible_allocation_throws() {
    assert_prints(
        "const attempts = [
          () => new Array(2 ** 32), () => new ArrayBuffer(2 ** 50), () => new Float64Array(2 ** 45),
          () => 'a'.repeat(2 ** 31), () => ''.padEnd(2 ** 31), () => 1n << 2n ** 40n, () => 3n ** 2n ** 40n,
          () => Array.from({ length: 2 ** 33 }), () => new Array(2 ** 31).join('ab'), () => Buffer.alloc(2 ** 50),
          () => { for (let text = 'ab'; ; ) text += text; },
        ];
        let thrown = 0;
        for (const attempt of attempts) try { attempt(); } catch (error) { thrown += +(error instanceof RangeError); }
        console.log(thrown);",
        "11",
    );
}

#[test]
fn running_out_of_memory_is_a_message_and_a_status() {
    let growth = ["list = [list, i]", "list.push(i)", "map.set(i, i)", "list.push('a'.repeat(1e5).toUpperCase())"];
    let loops: String =
        growth.iter().zip(0..).map(|(it, n)| format!("if (way === '{n}') for (;; i++) {it};\n")).collect();
    let start = "let list: unknown[] = [], i = 0; const map = new Map(), way = process.argv[2]; console.log('started', () => list);";
    let project = Project::new(&[("main.ts", &format!("{start}\n{loops}"))]);
    assert_eq!(project.tsirc("build main.ts -o main").status, Some(0));
    for way in 0..growth.len() {
        let outcome = project.shell(&format!("ulimit -t 60 && ulimit -v 300000 && exec ./main {way}"));
        assert!(outcome.status == Some(134) && outcome.errors.contains("out of memory"), "{way}: {outcome:?}");
        assert_eq!(outcome.out, "started [Function (anonymous)]\n");
    }
}
