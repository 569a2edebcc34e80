// Starts a saved page's compressed scripts, in their order.

import { inflated } from "./inflate.js";

for (const packed of document.querySelectorAll("script.script")) {
  const script = document.createElement("script");
  script.text = await inflated(packed).text();
  document.head.append(script);
}
