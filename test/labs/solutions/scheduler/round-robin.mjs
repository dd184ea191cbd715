export default function scheduler(ready, { last }) {
  const bySlot = [...ready].sort((a, b) => a.slot - b.slot);
  return bySlot.find((wave) => last && wave.slot > last.slot) ?? bySlot[0];
}
