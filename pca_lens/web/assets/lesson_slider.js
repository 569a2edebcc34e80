// A lesson's range input, which tells the server of its value while it is dragged.
const PAUSE_MS = 180;

export default function ({ data, parentElement, setStateValue }) {
  const input = parentElement.querySelector("input");
  const hand = (input.hand ??= { down: false, timer: null, sentAt: 0, serial: null, sent: null });

  const draw = () => {
    const place = input.valueAsNumber;
    parentElement.querySelector(".value").textContent = data.labels[place];
    parentElement.querySelector(".caption").textContent = data.captions[place];
    input.setAttribute(
      "aria-valuetext",
      [data.labels[place], data.captions[place]].join(" ").trim(),
    );
    input.style.setProperty("--filled", `${(100 * place) / Math.max(data.labels.length - 1, 1)}%`);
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
  input.max = data.labels.length - 1;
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
  input.oninput = () => {
    draw();
    sendSoon();
  };
}
