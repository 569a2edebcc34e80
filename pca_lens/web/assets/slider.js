// A range input that answers while it is dragged. It reads its own caption from `data`, and
// tells the server only when the value moves into another group, and on release.
const PAUSE_MS = 180;

export default function ({ data, parentElement, setStateValue }) {
  const input = parentElement.querySelector("input");
  const hand = (input.hand ??= { down: false, timer: null, sentAt: 0, serial: null, sent: null });
  const index = (value) => value - data.minimum;

  const draw = () => {
    const at = index(input.valueAsNumber);
    parentElement.querySelector(".value").textContent = data.labels[at];
    parentElement.querySelector(".caption").textContent = data.captions[at];
    input.setAttribute("aria-valuetext", [data.labels[at], data.captions[at]].join(" ").trim());
    input.style.setProperty("--filled", `${(100 * at) / Math.max(data.labels.length - 1, 1)}%`);
  };
  const send = () => {
    clearTimeout(hand.timer);
    hand.timer = null;
    if (input.valueAsNumber === hand.sent) return;
    hand.sent = input.valueAsNumber;
    hand.sentAt = performance.now();
    hand.serial = String(Math.random());
    setStateValue("move", { value: hand.sent, serial: hand.serial });
  };
  // Unthrottled, a quick hand queues more redraws than the page can make.
  const sendSoon = () => {
    const wait = hand.sentAt + PAUSE_MS - performance.now();
    if (wait <= 0) send();
    else hand.timer ??= setTimeout(send, wait);
  };

  parentElement.querySelector("label").textContent = data.label;
  input.min = data.minimum;
  input.max = data.minimum + data.labels.length - 1;
  // The server's value wins, unless the hand has moved on since the server last heard.
  const heard = hand.serial === null || hand.serial === data.serial;
  if (heard && !hand.down && hand.timer === null) {
    input.value = hand.sent = data.value;
    hand.serial = null;
  }
  draw();

  input.onpointerdown = () => (hand.down = true);
  input.onpointerup = input.onpointercancel = input.onblur = () => {
    hand.down = false;
    sendSoon();
  };
  input.onchange = sendSoon;
  input.oninput = () => {
    draw();
    if (data.groups[index(input.valueAsNumber)] !== data.groups[index(hand.sent)]) sendSoon();
  };
}
