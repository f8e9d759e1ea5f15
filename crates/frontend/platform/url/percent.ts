// https://url.spec.whatwg.org/#percent-encoded-bytes

// Each set matches one ASCII character to encode, or a run of characters that are not ASCII.
export const CONTROLS = /[\0-\x1f]|[^\0-~]+/g;
export const FRAGMENT = /[\0- "<>`]|[^\0-~]+/g;
export const QUERY = /[\0- "#<>]|[^\0-~]+/g;
export const SPECIAL_QUERY = /[\0- "#<>']|[^\0-~]+/g;
export const PATH = /[\0- "#<>?^`{}]|[^\0-~]+/g;
export const USERINFO = /[\0- "#<>?^`{}/:;=@[\\\]|]|[^\0-~]+/g;

function encodeAll(characters: string): string {
  const code = characters.charCodeAt(0);
  return code < 0x7f ? `%${code.toString(16).toUpperCase().padStart(2, "0")}` : encodeURIComponent(characters);
}

/** The text must be well formed. */
export const percentEncode = (text: string, set: RegExp): string => text.replace(set, encodeAll);

/** The bytes of a text in an encoding, with each percent sign and its two digits made one byte. */
export function percentDecodeBytes(text: string, encoding: Encoding): Uint8Array {
  const bytes = $Bytes.decode(new Uint8Array($Bytes.encode(text, encoding)), "latin1");
  const decoded = bytes.replace(/%([\da-f]{2})/gi, (_, digits) => String.fromCharCode(parseInt(digits, 16)));
  return new Uint8Array($Bytes.encode(decoded, "latin1"));
}

/** Where the result is not UTF-8, Node takes each unit of the text for a byte, and replaces what is malformed. */
export function percentDecode(text: string): string {
  if (!/%[\da-f]{2}/i.test(text)) return text;
  try {
    return decodeURIComponent(text);
  } catch {
    return $Bytes.decode(percentDecodeBytes(text, "latin1"), "utf8");
  }
}
