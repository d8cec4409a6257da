// What every entry point exports.

export { notAvailable, type Incoming, type Reference, type UnresolvedReference, type Value } from "./element.js";
export { SysmlError, type ErrorKind } from "./error.js";
export type * from "./generated.js";
export { isModelFile } from "./folder.js";
export { load, type LoadOptions, type Progress } from "./load.js";
export { loadLibrary } from "./load-library.js";
export type { CheckOptions, Model, NewValue, Properties, ReportKind, ReportOptions } from "./model.js";
export type * from "./results.js";
export type { Source } from "./source.js";
export type { WriteOptions } from "./write.js";
