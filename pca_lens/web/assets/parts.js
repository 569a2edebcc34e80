// Hands the explorer parts of its scene. It may not have started yet, so they wait in a list.

/** @param {{data: Uint8Array}} component */
export default function ({ data }) {
  (globalThis.pcaLensParts ??= []).push(data);
  dispatchEvent(new Event("pca-lens-parts"));
}
