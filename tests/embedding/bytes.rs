//! Bytes that are lent, in either direction.

use tsir_driver::{Handle, Host, HostModule, RunError};

use crate::{image, load, thrown};

#[test]
fn lent_bytes_are_written_in_place_and_then_out_of_reach() {
    let source = "let kept = [];
        export function double(bytes) {
            for (let i = 0; i < bytes.length; i++) bytes[i] *= 2;
            kept = [bytes, bytes.subarray(1), new DataView(bytes.buffer)];
        }
        export function later() {
            let sum = 0;
            for (let i = 0; i < 3; i++) sum += (kept[0][i] ?? 0) + (kept[1][i] ?? 0), kept[0][i] = 9;
            try { sum += kept[2].getUint8(0); } catch (error) { return [sum, kept[0].length, error.name]; }
        }
        export const wide = (bytes) => new Float64Array(bytes.buffer).length;";
    let mut it = image(source, &[]).load(Host::new()).unwrap();
    let mut bytes = [1, 2, 3];
    it.lend(&mut bytes, |scope, lent| scope.call::<()>("double", (lent,))).unwrap();
    assert_eq!(it.call("later", ()), Ok((0, 0, "TypeError".to_owned())));
    assert_eq!(bytes, [2, 4, 6]);

    let mut room = [0; 24];
    let aligned = room.as_ptr().align_offset(8);
    let mut wide = |start: usize| it.lend(&mut room[start..][..8], |scope, lent| scope.call::<u8>("wide", (lent,)));
    assert_eq!(wide(aligned), Ok(1));
    assert_eq!(thrown(wide(aligned + 1)).name, "RangeError");
}

#[test]
fn a_host_borrows_the_programs_bytes() {
    let module = HostModule::new("host").function("reverse", |scope, (bytes,): (Handle,)| {
        scope.bytes_mut(&bytes)?.reverse();
        Ok(scope.bytes(&bytes)?[0])
    });
    let source = "import { reverse } from 'host';
        export const all = Uint8Array.of(1, 2, 3, 4), part = () => reverse(all.subarray(1)), wrong = () => reverse({});";
    let mut it = load(source, &module);
    assert_eq!(it.call("part", ()), Ok(4));
    let all: Handle = it.export("all").unwrap();
    assert_eq!(it.bytes(&all), Ok::<_, RunError>(&[1, 4, 3, 2][..]));
    assert_eq!(thrown(it.call::<()>("wrong", ())).name, "TypeError");
}
