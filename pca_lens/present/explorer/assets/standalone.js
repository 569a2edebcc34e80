// The explorer with no server. Its scene has an index for wide screens and one for phones.

import { Explorer } from "./explorer.js";
import { inflated } from "./inflate.js";
import { Scene, unpack } from "./scene.js";

inflated(document.getElementById("scene")).arrayBuffer().then((buffer) => {
  const content = unpack(new Uint8Array(buffer)), scene = new Scene();
  const indexes = /** @type {Record<string, Index>} */ (/** @type {unknown} */ (content.index));
  const phone = matchMedia("(max-width: 640px)");
  const index = () => indexes[phone.matches ? "narrow" : "wide"];
  scene.add(content.parts);
  const explorer = new Explorer(scene, index(), {});
  phone.addEventListener("change", () => (explorer.index = index(), explorer.draw()));
  document.querySelector("main")?.replaceChildren(explorer.root);
  explorer.draw();
});
