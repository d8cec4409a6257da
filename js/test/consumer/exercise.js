// What each consumer does with the package.
export async function exercise(load, importLibrary) {
  const model = await load(await fetch("/drone.json"));
  const zipped = await model.toBlob({ format: "msgpack", gzip: true });
  const copy = await load(zipped);
  await importLibrary();
  const refusal = (source) => load(source).catch((error) => error.kind);
  return {
    size: copy.size,
    label: copy.lookup("voltage").label,
    errors: [
      await refusal("[{]"),
      await refusal(await fetch("/missing.json")),
      await refusal(zipped.slice(0, -4)),
      await refusal(new Blob([zipped.slice(0, -8), "checksum"])),
    ],
  };
}
