// Treats a double tap, whether by accident or to be sure, as one press.
const DOUBLE_TAP_MS = 800;

let last = { button: null, at: 0 };

/** Call `act` for each press of the button, except the second half of a double tap. */
export function onPressed(button, act) {
  button.addEventListener("click", ({ detail: isPointer }) => {
    const isRepeat = isPointer && last.button === button && Math.abs(Date.now() - last.at) < DOUBLE_TAP_MS;
    if (isRepeat) return;
    last = { button, at: Date.now() };
    act();
  });
}

/** Something else was done meanwhile, so the next press is a new one. */
export function forgetPress() {
  last = { button: null, at: 0 };
}
