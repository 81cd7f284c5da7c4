// Sparing work whose inputs have not changed, which keeps a press quick on a slow phone.

// A function that gives what `make()` last gave, until one of the `inputs` that this rests on has changed.
export function remembering() {
  let [before, value] = [[], undefined];
  return (inputs, make) => {
    if (inputs.some((each, n) => each !== before[n])) [before, value] = [inputs, make()];
    return value;
  };
}
