// What a saved page holds is compressed, and written in base64.

/** @param {Element?} element */
export function inflated(element) {
  const text = atob(element?.textContent ?? ""), bytes = new Uint8Array(text.length);
  for (let place = 0; place < text.length; place++) bytes[place] = text.charCodeAt(place);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")));
}
