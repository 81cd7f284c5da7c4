// Putting off the drawing of small changes, which would otherwise hold up the result of a press.

const PUT_OFF = 250; // ms

// A listener that puts off the changes that `canWait`, so that they share a drawing with the next, or follow it.
export function puttingOff(canWait, listener) {
  let [waiting, timer] = [{}, null];
  const tell = () => {
    const changes = waiting;
    [waiting, timer] = [{}, clearTimeout(timer)];
    listener(changes);
  };
  return (changes) => {
    Object.assign(waiting, changes);
    if (canWait(changes)) timer ??= setTimeout(tell, PUT_OFF);
    else tell();
  };
}
