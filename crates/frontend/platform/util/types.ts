// `util.types`: the built-in class of a value, whatever its prototype says.

import { materialOf } from "../crypto/keys/material.ts";

const isKeyOf =
  (tag: string) =>
  (value: any): boolean =>
    materialOf(value) !== undefined && value[Symbol.toStringTag] === tag;

const is =
  (...classes: string[]) =>
  (value: unknown): boolean =>
    classes.includes($Platform.classOf(value)!);

export const isArgumentsObject = is("Arguments");
export const isArrayBuffer = is("ArrayBuffer");
export const isAnyArrayBuffer = (value: unknown): boolean => isArrayBuffer(value) || isSharedArrayBuffer(value);
export const isBigIntObject = is("BigInt");
export const isBooleanObject = is("Boolean");
export const isNumberObject = is("Number");
export const isStringObject = is("String");
export const isSymbolObject = is("Symbol");
export const isDataView = is("DataView");
export const isDate = is("Date");
export const isMap = is("Map");
export const isMapIterator = is("MapIterator");
export const isModuleNamespaceObject = is("Module");
export const isNativeError = is("Error");
export const isPromise = is("Promise");
export const isProxy = is("Proxy");
export const isRegExp = is("RegExp");
export const isSet = is("Set");
export const isSetIterator = is("SetIterator");
export const isWeakMap = is("WeakMap");
export const isWeakSet = is("WeakSet");
export const isSharedArrayBuffer = is("SharedArrayBuffer");
export const isExternal = is("External");
export const isKeyObject = isKeyOf("KeyObject");
export const isCryptoKey = isKeyOf("CryptoKey");
export const isUint8Array = is("Uint8Array");
export const isUint8ClampedArray = is("Uint8ClampedArray");
export const isUint16Array = is("Uint16Array");
export const isUint32Array = is("Uint32Array");
export const isInt8Array = is("Int8Array");
export const isInt16Array = is("Int16Array");
export const isInt32Array = is("Int32Array");
export const isFloat16Array = is("Float16Array");
export const isFloat32Array = is("Float32Array");
export const isFloat64Array = is("Float64Array");
export const isBigInt64Array = is("BigInt64Array");
export const isBigUint64Array = is("BigUint64Array");
export const isAsyncFunction = is("AsyncFunction", "AsyncGeneratorFunction");
export const isGeneratorFunction = is("GeneratorFunction", "AsyncGeneratorFunction");
export const isGeneratorObject = is("Generator", "AsyncGenerator");
export const isBoxedPrimitive = is("BigInt", "Boolean", "Number", "String", "Symbol");
export const isArrayBufferView = ArrayBuffer.isView;
export const isTypedArray = (value: unknown): boolean => ArrayBuffer.isView(value) && !isDataView(value);
