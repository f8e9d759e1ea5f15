"""Teaches gdb to show the values of a program that tsirc has compiled with -g.

It only reads memory, so it works on a core file too. The offsets are those of the runtime's `abi` module and of the
cells in its `object` module; `tests/debugging` prints a value of each kind to check them.
"""

import json
import math
import re
import struct
from collections.abc import Iterable, Iterator
from itertools import islice

import gdb

VALUE_TYPES = ("tsir_value", "tsir_result")
DEEPEST = 2
MOST_ITEMS = 100
LONGEST_TEXT = 10_000

SPECIAL, INTERNAL, SYMBOL, BIGINT, STRING, OBJECT = range(0xFFF1, 0xFFF7)
SPECIALS = ["undefined", "null", "false", "true", "<uninitialized>"]
UNDEFINED, EMPTY = SPECIAL << 48, SPECIAL << 48 | 4

FUNCTION, MAP, SET = 3, 28, 29
DENSE_ARRAYS, SPARSE_ARRAY = (4, 5, 6, 7), 33
# How `struct` reads the elements of each kind of typed array.
ELEMENTS = dict(enumerate("bBBhHiIfdeqQ", start=16))
WIDE, ROPE = 1, 2
NEGATIVE_BIGINT, LONG_BIGINT = 1, 2
ACCESSOR, LAZY = 8, 64
PRIVATE_NAME = 2


def read(address: int, size: int) -> bytes:
    return bytes(gdb.selected_inferior().read_memory(address, size)) if size else b""


def word(address: int, size: int = 8) -> int:
    return int.from_bytes(read(address, size), "little")


def tag(bits: int) -> int:
    return bits >> 48


def cell(bits: int) -> int:
    return bits & (1 << 48) - 1


def kind(address: int) -> int:
    return word(address + 1, 1)


def shape(address: int) -> int:
    return word(address) >> 16


def units(address: int, length: int, is_wide: bool) -> str:
    encoding = "utf-16-le" if is_wide else "latin-1"
    return read(address, length << is_wide).decode(encoding, "backslashreplace")


def text(string: int) -> str:
    """The start of a string, which may be a tree of others."""
    pending, found = [string], ""
    while pending and len(found) < LONGEST_TEXT:
        part = pending.pop()
        if kind(part) & ROPE:
            pending += [cell(word(part + 24)), word(part + 16)]
        else:
            found += units(word(part + 16), min(word(part + 8, 4), LONGEST_TEXT), bool(kind(part) & WIDE))
    return found


def quoted(string: int) -> str:
    cut = "..." if word(string + 8, 4) > LONGEST_TEXT else ""
    return json.dumps(text(string)[:LONGEST_TEXT], ensure_ascii=False) + cut


def number(value: float) -> str:
    if not math.isfinite(value):
        return json.dumps(value)
    return f"{value:.0f}" if value.is_integer() and abs(value) < 2**53 else repr(value)


def bigint(address: int) -> str:
    """Its form is where an object has its shape. A small one is 128 bits of two's complement, and a long one a vector."""
    form = shape(address)
    if form != LONG_BIGINT:
        return f"{word(address + 8, 16) - ((form == NEGATIVE_BIGINT) << 128)}n"
    digits, count, sign = struct.unpack("<QQB", read(address + 32, 17))
    return f"{(sign - 1) * word(digits, 8 * count)}n"


def description(symbol: int) -> str:
    return text(word(symbol + 8)) if word(symbol + 8) else ""


def elements(array: int) -> Iterator[tuple[str, int]]:
    """The properties with integer keys that an object keeps in an array of its own."""
    places = (word(array + 16) + 8 * index for index in range(word(array + 24, 4)))
    return ((str(index), place) for index, place in enumerate(places) if word(place) != EMPTY)


def properties(address: int) -> Iterator[tuple[str, int | None]]:
    """The name of each of an object's own properties, and where its value is unless it has a getter."""
    inline, count = word(shape(address) + 96, 4), word(shape(address) + 100, 4)
    entries = word(word(shape(address) + 144) + 32)
    for slot in range(count):
        key, flags = word(entries + 16 * slot), word(entries + 16 * slot + 8, 1)
        if key == EMPTY or flags & LAZY:
            continue
        place = address + 16 + 8 * slot if slot < inline else word(address + 8) + 8 + 8 * (slot - inline)
        if tag(key) == SYMBOL and word(cell(key) + 16, 1) == PRIVATE_NAME:
            name = description(cell(key))
            if name == "elements":
                yield from elements(cell(word(place)))
            if not name.startswith("#"):
                continue
        else:
            name = text(cell(key)) if tag(key) == STRING else f"[{show(key)}]" if tag(key) == SYMBOL else show(key)
        yield name, None if flags & ACCESSOR else place


def own(bits: int, name: str) -> int:
    places = (place for key, place in properties(cell(bits)) if key == name) if tag(bits) == OBJECT else iter(())
    place = next(places, None)
    return UNDEFINED if place is None else word(place)


def function_name(bits: int) -> str:
    name = own(bits, "name")
    if tag(name) == STRING:
        return text(cell(name))
    if tag(bits) != OBJECT or kind(cell(bits)) != FUNCTION or word(cell(bits) + 24) & 1:
        return ""
    info = word(cell(bits) + 24)
    return units(word(info + 8), word(info + 16, 4), bool(word(info + 20, 4)))


def class_name(address: int) -> str:
    return function_name(own(word(shape(address) + 80), "constructor"))


def listed(items: Iterable[str]) -> str:
    shown = list(islice(items, MOST_ITEMS + 1))
    return ", ".join(shown[:MOST_ITEMS] + ["..."] * (len(shown) > MOST_ITEMS))


def contents(address: int, depth: int) -> Iterator[str]:
    """An object's elements or entries, and then its properties."""
    if kind(address) in DENSE_ARRAYS:
        for index in range(word(address + 24, 4)):
            element = word(word(address + 16) + 8 * index)
            yield "<empty>" if element == EMPTY else show(element, depth)
    elif code := ELEMENTS.get(kind(address)):
        size, data = struct.calcsize(code), word(address + 32)
        for index in range(word(address + 40, 4)):
            (item,) = struct.unpack(code, read(data + size * index, size))
            yield f"{item}n" if code in "qQ" else number(float(item))
    elif kind(address) in (MAP, SET):
        for index in range(word(address + 52, 4)):
            key, value = struct.unpack("<QQ", read(word(address + 40) + 24 * index, 16))
            if key != EMPTY:
                yield show(key, depth) + (f" => {show(value, depth)}" if kind(address) == MAP else "")
    for name, place in properties(address):
        label = name if re.fullmatch(r"#?[\w$]+|\[.*\]", name) else json.dumps(name, ensure_ascii=False)
        yield f"{label}: {'<accessor>' if place is None else show(word(place), depth)}"


def show_object(bits: int, depth: int) -> str:
    address = cell(bits)
    if kind(address) == FUNCTION:
        return f"[Function {function_name(bits)}]".replace(" ]", "]")
    name, is_list = class_name(address), kind(address) in (*DENSE_ARRAYS, SPARSE_ARRAY, *ELEMENTS)
    prefix = "" if name in ("", "Array" if is_list else "Object") else f"{name} "
    inside = "..." if depth > DEEPEST else listed(contents(address, depth + 1))
    return f"{prefix}[{inside}]" if is_list else f"{prefix}{{{inside}}}"


def show(bits: int, depth: int = 0) -> str:
    if not SPECIAL <= tag(bits) <= OBJECT:
        return number(struct.unpack("<d", bits.to_bytes(8, "little"))[0])
    if tag(bits) == SPECIAL and cell(bits) < len(SPECIALS):
        return SPECIALS[cell(bits)]
    if tag(bits) == STRING:
        return quoted(cell(bits))
    if tag(bits) == BIGINT:
        return bigint(cell(bits))
    if tag(bits) == SYMBOL:
        return f"Symbol({description(cell(bits))})"
    return show_object(bits, depth) if tag(bits) == OBJECT else "<internal>"


def bits_of(value: gdb.Value) -> int:
    """A cast to an integer would convert, and one to an array does not."""
    parts = value.cast(gdb.lookup_type("unsigned char").array(7))
    return sum(int(parts[index]) << 8 * index for index in range(8))


class Printer:
    def __init__(self, value: gdb.Value) -> None:
        self.value = value

    def to_string(self) -> str:
        try:
            return show(bits_of(self.value))
        except gdb.MemoryError:
            return "<unreadable>"


class Get(gdb.Function):
    """$get(VALUE, KEY...): follows own properties and array indexes, as in $get(shapes, 0, "radius")."""

    def __init__(self) -> None:
        super().__init__("get")

    def invoke(self, *arguments: gdb.Value) -> gdb.Value:
        if not arguments or arguments[0].type.name not in VALUE_TYPES:
            raise gdb.GdbError("$get needs one of the program's values first")
        bits = bits_of(arguments[0])
        for key in arguments[1:]:
            bits = member(bits, key_name(key))
        return gdb.Value(bits.to_bytes(8, "little"), gdb.lookup_type("tsir_value"))


def key_name(key: gdb.Value) -> str:
    if key.type.name in VALUE_TYPES:
        bits = bits_of(key)
        return text(cell(bits)) if tag(bits) == STRING else show(bits)
    return key.string() if key.type.code in (gdb.TYPE_CODE_ARRAY, gdb.TYPE_CODE_PTR) else str(int(key))


def member(bits: int, name: str) -> int:
    if tag(bits) == OBJECT:
        address = cell(bits)
        if kind(address) in DENSE_ARRAYS and name == "length":
            return int.from_bytes(struct.pack("<d", word(address + 24, 4)), "little")
        if kind(address) in DENSE_ARRAYS and name.isdecimal() and int(name) < word(address + 24, 4):
            return word(word(address + 16) + 8 * int(name))
        for key, place in properties(address):
            if key == name and place is not None:
                return word(place)
    raise gdb.GdbError(f"{show(bits, DEEPEST + 1)} has no data of its own under `{name}`")


def printer_for(value: gdb.Value) -> Printer | None:
    return Printer(value) if value.type.name in VALUE_TYPES and not value.is_optimized_out else None


gdb.pretty_printers.append(printer_for)
Get()
